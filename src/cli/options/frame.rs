//! The options that say how a frame is drawn: one for each field of [`Settings`].

use anyhow::{Result, bail};
use clap::ArgAction;
use impasto::{
    Background, Cull, DepthKey, Edges, Explain, GeometrySettings, InstructionSet, Method, Section, Settings,
    Shade, Sort,
};

use super::values;
use crate::cli::{Usage, console};

const VISIBILITY: &str = "Visibility";

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Switch {
    On,
    Off,
}

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Picture")]
pub struct FrameOptions {
    /// How faces are coloured [default: smooth, but flat for SVG and PDF]
    #[arg(long, value_name = "NAME")]
    shade: Option<Shade>,

    /// Samples a pixel; 1 is no anti-aliasing [default: 8 for render, otherwise 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(Settings::MAX_SAMPLES)))]
    aa: Option<u32>,

    /// What shows where nothing is drawn [default: #24272e, but transparent for --lines-only]
    #[arg(long, value_name = "#RRGGBB|transparent")]
    background: Option<Background>,

    /// Multiply every material's opacity, to see inside a model
    #[arg(long, value_name = "0..1", value_parser = values::share, allow_negative_numbers = true)]
    #[arg(default_value_t = GeometrySettings::default().opacity)]
    opacity: f32,

    /// Cut away what lies in a direction from a point, such as 0,0,0:x or 0,1,0:1,1,0
    #[arg(long, value_name = "POINT:DIRECTION", value_parser = values::section, allow_hyphen_values = true)]
    section: Option<Section>,

    /// The width of lines; points are twice as wide
    #[arg(long, value_name = "PIXELS", value_parser = values::line_width, allow_negative_numbers = true)]
    #[arg(default_value_t = GeometrySettings::default().line_width)]
    line_width: f32,

    /// Draw silhouettes, creases and the lines where surfaces pierce each other
    #[arg(long)]
    edges: bool,

    /// Faces that meet at a greater angle have a crease; implies --edges [default: 39]
    #[arg(long, value_name = "DEGREES", value_parser = values::crease_angle, allow_negative_numbers = true)]
    crease_angle: Option<f64>,

    /// The colour of edges; implies --edges [default: #000000]
    #[arg(long, value_name = "#RRGGBB", value_parser = values::colour, alias = "edge-color")]
    edge_colour: Option<[u8; 3]>,

    /// How polygons are sorted by depth; bench --compare takes a list [default: auto]
    #[arg(long, value_name = "NAME", value_delimiter = ',', action = ArgAction::Set)]
    #[arg(help_heading = VISIBILITY)]
    pub sort: Vec<Sort>,

    /// Off paints in sorted order alone, errors and all
    #[arg(long, value_name = "on|off", default_value = "on", hide_possible_values = true)]
    #[arg(help_heading = VISIBILITY)]
    overlap: Switch,

    /// Which of a polygon's depths it is sorted by
    #[arg(long, value_name = "NAME", default_value_t, help_heading = VISIBILITY)]
    key: DepthKey,

    /// How visible surfaces are found; bench --compare takes a list [default: painter]
    #[arg(long, value_name = "NAME", value_delimiter = ',', action = ArgAction::Set)]
    #[arg(help_heading = VISIBILITY)]
    pub method: Vec<Method>,

    /// Which back faces are left out; the front is counter-clockwise
    #[arg(long, value_name = "NAME", default_value_t, help_heading = VISIBILITY)]
    cull: Cull,

    /// Show how the painter worked, in place of the picture
    #[arg(long, value_name = "NAME", help_heading = VISIBILITY)]
    explain: Option<Explain>,

    /// Stop the painter this far through the frame
    #[arg(long, value_name = "0..1", value_parser = values::share, allow_negative_numbers = true)]
    #[arg(help_heading = VISIBILITY)]
    replay: Option<f32>,

    /// The widest vector instructions to use; the picture is the same with each
    #[arg(long, value_name = "NAME", default_value_t, help_heading = VISIBILITY)]
    instructions: InstructionSet,
}

impl FrameOptions {
    /// The settings that were asked for. `defaults` gives the shading, samples, background and edges.
    pub fn settings(&self, defaults: Settings) -> Result<Settings> {
        if self.sort.len() > 1 || self.method.len() > 1 {
            bail!(Usage("only `bench --compare` takes a list of sorts or methods".into()));
        }
        let settings = self.first_settings(defaults);
        settings.caveats().for_each(console::warn);
        Ok(settings)
    }

    /// The same, with the first of several sorts or methods.
    pub fn first_settings(&self, defaults: Settings) -> Settings {
        let Self { cull, opacity, section, line_width, .. } = *self;
        Settings {
            method: self.method.first().copied().unwrap_or_default(),
            sort: self.sort.first().copied().unwrap_or_default(),
            key: self.key,
            overlap: self.overlap == Switch::On,
            geometry: GeometrySettings { cull, opacity, section, line_width },
            shade: self.shade.unwrap_or(defaults.shade),
            edges: self.edges(defaults.edges),
            samples: self.aa.unwrap_or(defaults.samples),
            background: self.background.unwrap_or(defaults.background),
            explain: self.explain,
            replay: self.replay,
            instructions: self.instructions,
        }
    }

    fn edges(&self, default: Option<Edges>) -> Option<Edges> {
        let is_asked = self.edges || self.crease_angle.is_some() || self.edge_colour.is_some();
        let usual = default.or(is_asked.then(Edges::default))?;
        Some(Edges {
            crease_angle: self.crease_angle.unwrap_or(usual.crease_angle),
            colour: self.edge_colour.unwrap_or(usual.colour),
        })
    }
}
