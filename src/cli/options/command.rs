//! From a view back to the options that draw it.

use std::{fmt::Display, path::Path};

use impasto::{
    Background, Camera, Edges, GeometrySettings, Settings, Size, Subject, glam::DVec3, scene::Projection,
};
use itertools::Itertools;

use super::SMOOTH_SAMPLES;

/// The `impasto render` command that draws this view to `output`, quoted for a POSIX shell.
pub fn render_command(
    subject: &Subject,
    camera: &Camera,
    settings: &Settings,
    size: Size,
    output: &Path,
) -> String {
    let mut words = Words(vec!["impasto".into(), "render".into()]);
    words.0.extend(subject.arguments().iter().map(|model| operand(model)));
    words.0.extend(["-o".into(), operand(output)]);
    words.add("size", size);
    words.add_pose(subject);
    words.add_camera(camera);
    words.add_settings(settings);
    words.0.iter().map(|word| quoted(word)).join(" ")
}

struct Words(Vec<String>);

impl Words {
    fn add(&mut self, option: &str, value: impl Display) {
        self.0.extend([format!("--{option}"), value.to_string()]);
    }

    fn add_some(&mut self, option: &str, value: Option<impl Display>) {
        if let Some(value) = value {
            self.add(option, value);
        }
    }

    fn add_changed<T: Display + PartialEq>(&mut self, option: &str, value: T, default: T) {
        self.add_some(option, (value != default).then_some(value));
    }

    fn add_pose(&mut self, subject: &Subject) {
        self.add_changed("time", subject.time(), 0.0);
        self.add_some("lod", subject.pinned_lod());
        for (dataref, value) in subject.values() {
            self.0.push(format!("--set={dataref}={value}"));
        }
    }

    fn add_camera(&mut self, camera: &Camera) {
        let Camera { eye, target, up, fov, near, projection } = *camera;
        for (option, vector) in [("eye", eye), ("target", target), ("up", up)] {
            self.add(option, commas(vector));
        }
        self.add("fov", fov);
        self.add("near", near);
        if projection == Projection::Orthographic {
            self.0.push("--ortho".into());
        }
    }

    fn add_edges(&mut self, edges: Edges) {
        let (default, written) = (Edges::default(), Background::Colour);
        self.0.push("--edges".into());
        self.add_changed("crease-angle", edges.crease_angle, default.crease_angle);
        self.add_changed("edge-colour", written(edges.colour), written(default.colour));
    }

    fn add_settings(&mut self, settings: &Settings) {
        let default = Settings::default();
        let GeometrySettings { cull, opacity, section, line_width } = settings.geometry;
        self.add_changed("method", settings.method, default.method);
        self.add_changed("sort", settings.sort, default.sort);
        self.add_changed("key", settings.key, default.key);
        self.add_some("overlap", (!settings.overlap).then_some("off"));
        self.add_changed("cull", cull, default.geometry.cull);
        self.add_changed("opacity", opacity, default.geometry.opacity);
        self.add_some("section", section.map(|cut| format!("{}:{}", commas(cut.point), commas(cut.normal))));
        self.add_changed("line-width", line_width, default.geometry.line_width);
        self.add_changed("shade", settings.shade, default.shade);
        settings.edges.into_iter().for_each(|edges| self.add_edges(edges));
        self.add_changed("aa", settings.samples, SMOOTH_SAMPLES);
        self.add_changed("background", settings.background, default.background);
        self.add_some("explain", settings.explain);
        self.add_some("replay", settings.replay);
        self.add_changed("instructions", settings.instructions, default.instructions);
    }
}

fn commas(vector: DVec3) -> String {
    vector.to_array().iter().join(",")
}

/// A path that cannot be taken for an option.
fn operand(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.starts_with('-') && text != "-" { format!("./{text}") } else { text.into_owned() }
}

/// Coordinates stay bare, to be read and edited: shlex would quote their commas.
fn quoted(word: &str) -> String {
    let is_numbers = !word.is_empty() && word.chars().all(|c| c.is_ascii_digit() || ",.-:".contains(c));
    match shlex::Quoter::new().allow_nul(true).quote(word) {
        Ok(quoted) if !is_numbers => quoted.into_owned(),
        _ => word.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::cli::options::Options;

    #[derive(Parser)]
    struct Line {
        words: Vec<std::path::PathBuf>,
        #[arg(short)]
        output: std::path::PathBuf,
        #[command(flatten)]
        options: Options,
    }

    #[test]
    fn the_command_parses_back_to_the_same_view() {
        let parse = |line: &str| Line::parse_from(shlex::split(line).unwrap());
        let first = parse(
            "impasto -o a --size 31x17 --azimuth -100.1 --zoom 1.3 --ortho --sort delta --key far --overlap off \
             --cull back --opacity 0.3 --section -1,0,1e-9:-y --line-width 3 --shade flat --aa 5 \
             --background '#010203' --explain order --replay 0.25 --instructions avx2",
        );
        let subject = Subject::open(&[], &|_| {}).unwrap();
        let view = |Line { options, .. }: &Line| {
            (options.camera(&subject).unwrap(), options.settings().unwrap(), options.size)
        };
        let (camera, settings, size) = view(&first);
        let second =
            parse(&render_command(&subject, &camera, &settings, size, Path::new("-it's $(a) b.png")));
        assert_eq!(view(&second), (camera, settings, size));
        assert_eq!(second.words[1..], *subject.arguments());
        assert_eq!(second.output, Path::new("./-it's $(a) b.png"));
    }
}
