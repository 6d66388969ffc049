//! Everything that the user chooses about the picture, and the [`View`] that results.

use std::sync::Arc;

use impasto::{
    Camera, Edges, Explain, Section, Settings, Size,
    glam::{DVec2, DVec3},
    scene::{Bounds, Projection},
};
use strum::VariantArray;

use super::{
    guides::{Grid, Guides},
    keys::Change,
    navigation::Navigator,
    pose::{Pose, Poser},
    wording::{figure, on_or_off},
};

const OPACITIES: [f32; 4] = [1.0, 0.6, 0.3, 0.1];
const UP_AXES: [DVec3; 6] = [DVec3::Y, DVec3::Z, DVec3::X, DVec3::NEG_Y, DVec3::NEG_Z, DVec3::NEG_X];
/// A key moves the section through the model in this many steps.
const SECTION_STEPS: f64 = 50.0;
const REPLAY_SECONDS: f64 = 6.0;
/// The turntable's speed, in radians a second.
const SPIN: f64 = 0.5;

/// All that decides a picture. Equal views of a subject look the same.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    /// The subject's name.
    pub model: Arc<str>,
    pub camera: Camera,
    pub settings: Settings,
    pub size: Size,
    pub guides: Guides,
    pub pose: Pose,
}

impl View {
    /// Whether it differs at most in camera and pose, so that their frames' times can be averaged.
    pub fn is_drawn_like(&self, other: &Self) -> bool {
        *self == Self { camera: self.camera, pose: self.pose.clone(), ..other.clone() }
    }
}

pub struct Controls {
    pub settings: Settings,
    pub navigator: Navigator,
    pub poser: Poser,
    pub is_paused: bool,
    is_spinning: bool,
    is_replaying: bool,
    has_grid: bool,
    has_wireframe: bool,
    /// How edges are drawn, whenever they are.
    edge_style: Edges,
}

impl Controls {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            navigator: Navigator::new(Camera::from_angles(0.0, 0.0, DVec3::Y), DVec3::Y, Bounds::EMPTY),
            poser: Poser::default(),
            is_paused: false,
            is_spinning: false,
            is_replaying: false,
            has_grid: false,
            has_wireframe: false,
            edge_style: settings.edges.unwrap_or_default(),
        }
    }

    pub fn view(&self, model: Arc<str>, size: Size) -> View {
        let guides = Guides { grid: self.grid(), wireframe: self.has_wireframe };
        let (camera, pose) = (self.navigator.camera, self.poser.pose.clone());
        View { model, camera, settings: self.settings, size, guides, pose }
    }

    /// Moves whatever moves by itself.
    pub fn advance(&mut self, seconds: f64) {
        if self.is_paused {
            return;
        }
        self.poser.advance(seconds);
        if self.is_spinning {
            self.navigator.rotate(DVec2::new(SPIN * seconds, 0.0));
        }
        if self.is_replaying {
            let painted = self.settings.replay.map(|share| share + (seconds / REPLAY_SECONDS) as f32);
            self.settings.replay = painted.filter(|&share| share < 1.0);
            self.is_replaying = self.settings.replay.is_some();
        }
    }

    pub fn apply(&mut self, change: Change, size: Size) {
        let Self { settings, navigator, poser, .. } = self;
        match change {
            Change::Sort(sort) => settings.sort = sort,
            Change::Overlap => settings.overlap ^= true,
            Change::DepthKey => settings.key = next(settings.key),
            Change::Method => settings.method = next(settings.method),
            Change::Explain => settings.explain = after(settings.explain, Explain::VARIANTS),
            Change::Replay => {
                self.is_replaying = settings.replay.is_none();
                self.is_paused &= !self.is_replaying;
                settings.replay = self.is_replaying.then_some(0.0);
            }
            Change::Shade => settings.shade = next(settings.shade),
            Change::Opacity => {
                settings.geometry.opacity = after(Some(settings.geometry.opacity), &OPACITIES).unwrap_or(1.0);
            }
            Change::Cull => settings.geometry.cull = next(settings.geometry.cull),
            Change::Edges => settings.edges = settings.edges.xor(Some(self.edge_style)),
            Change::Wireframe => self.has_wireframe ^= true,
            Change::Grid => self.has_grid ^= true,
            Change::Section => self.next_section(),
            Change::MoveSection(steps) => self.move_section(steps),
            Change::Frame => navigator.frame(size),
            Change::ViewAlong(axis) => navigator.view_along(DVec3::AXES[axis], size),
            Change::Projection => navigator.switch_projection(),
            Change::UpAxis => {
                navigator.set_up(after(Some(navigator.up()), &UP_AXES).unwrap_or(DVec3::Y), size)
            }
            Change::Walk => {
                navigator.is_walking ^= true;
                navigator.camera.projection = Projection::Perspective;
            }
            Change::Spin => self.is_spinning ^= true,
            Change::Pause => self.is_paused ^= true,
            Change::Dataref => poser.next_dataref(),
            Change::MoveDataref(steps) => poser.step_dataref(steps),
            Change::Sweep => poser.toggle_sweep(),
            Change::Lod => poser.next_lod(),
        }
    }

    /// How the thing that `change` changes now stands, if it has a state.
    pub fn state(&self, change: Change) -> Option<String> {
        let Self { settings, navigator, poser, .. } = self;
        let or_off = |state: Option<String>| state.unwrap_or("off".into());
        let or_none = |state: Option<String>| state.unwrap_or("none".into());
        let section = settings.geometry.section;
        Some(match change {
            Change::Sort(sort) => return (settings.sort == sort).then(|| "in use".into()),
            Change::Overlap => on_or_off(settings.overlap),
            Change::DepthKey => settings.key.to_string(),
            Change::Method => settings.method.to_string(),
            Change::Explain => or_off(settings.explain.map(|explain| explain.to_string())),
            Change::Replay => on_or_off(settings.replay.is_some()),
            Change::Shade => settings.shade.to_string(),
            Change::Opacity => settings.geometry.opacity.to_string(),
            Change::Cull => settings.geometry.cull.to_string(),
            Change::Edges => on_or_off(settings.edges.is_some()),
            Change::Wireframe => on_or_off(self.has_wireframe),
            Change::Grid => or_off(self.grid().map(|grid| format!("every {}", figure(grid.spacing())))),
            Change::Section => or_off(section.map(|cut| axis_name(cut.normal.abs()).into())),
            Change::MoveSection(_) => {
                or_off(section.map(|cut| figure(cut.point.dot(cut.normal.abs().normalize()))))
            }
            Change::Frame | Change::ViewAlong(_) => return None,
            Change::Projection => format!("{:?}", navigator.camera.projection).to_lowercase(),
            Change::UpAxis => axis_name(navigator.up()).into(),
            Change::Walk => on_or_off(navigator.is_walking),
            Change::Spin => on_or_off(self.is_spinning),
            Change::Pause => on_or_off(self.is_paused),
            Change::Dataref => or_none(poser.dataref().map(|(name, _)| name.into())),
            Change::MoveDataref(_) => or_none(poser.dataref().map(|(_, value)| figure(value))),
            Change::Sweep => on_or_off(poser.is_sweeping()),
            Change::Lod => or_none(poser.lod()),
        })
    }

    fn grid(&self) -> Option<Grid> {
        let (bounds, up) = (self.navigator.bounds, self.navigator.up());
        self.has_grid.then_some(Grid { bounds, up, background: self.settings.background })
    }

    /// Cuts through the model's centre across X, Y and Z in turn, taking away the side that faces the eye.
    fn next_section(&mut self) {
        let section = &mut self.settings.geometry.section;
        let point = self.navigator.bounds.centre();
        let facing = -self.navigator.camera.forward();
        let axis = after(section.map(|cut| cut.normal.abs()), &DVec3::AXES);
        *section = axis.map(|axis| Section { point, normal: axis * facing.dot(axis).signum() + 0.0 });
    }

    /// Cuts deeper, but never past the model.
    fn move_section(&mut self, steps: f64) {
        let Some(Section { point, normal }) = &mut self.settings.geometry.section else { return };
        let (bounds, outwards) = (self.navigator.bounds, normal.normalize());
        let reach = bounds.size().dot(outwards.abs()) / 2.0;
        let offset = (*point - bounds.centre()).dot(outwards);
        *point += outwards * ((offset - steps * 2.0 * reach / SECTION_STEPS).clamp(-reach, reach) - offset);
    }
}

/// The first choice after none, and none after the last.
fn after<T: Copy + PartialEq>(current: Option<T>, choices: &[T]) -> Option<T> {
    let index =
        current.map_or(Some(0), |current| Some(choices.iter().position(|&choice| choice == current)? + 1));
    choices.get(index?).copied()
}

fn next<T: Copy + PartialEq + VariantArray>(current: T) -> T {
    after(Some(current), T::VARIANTS).unwrap_or(T::VARIANTS[0])
}

fn axis_name(direction: DVec3) -> &'static str {
    let index = UP_AXES.iter().position(|&axis| axis == direction.normalize());
    index.map_or("oblique", |index| ["Y", "Z", "X", "-Y", "-Z", "-X"][index])
}
