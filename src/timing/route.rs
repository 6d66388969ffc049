//! Camera paths that tell the sorts apart.
//!
//! Depth order changes when the view turns, and not when it only moves. So the routes differ in how
//! far it turns between frames: from not at all, where last frame's order is the answer, to a
//! random cut, where that order is of no use.

use glam::{DQuat, DVec3};

use super::{CameraPath, Shot};
use crate::Camera;

/// The turn between frames of a creep, in degrees: a fifth of a pixel at the edge of a full HD model.
const CREEP: f64 = 0.02;
/// How much of the way to the target a walk covers. Most of the scene stays in view.
const WALKED_SHARE: f64 = 0.5;
/// Just short of a half turn, so that the order is nearly reversed but not exactly.
const CUT: f64 = 179.9;
const RANDOM_SEED: u64 = 1972;
/// How far above or below the level a random view is, at most, in degrees.
const RANDOM_ELEVATION: f64 = 60.0;

/// A way for the camera to move.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, strum::Display, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Route {
    /// The same view in every frame.
    Still,
    /// Round the target by 0.02° a frame.
    Creep,
    /// Once round the target.
    #[default]
    Orbit,
    /// Half way to the target, without turning.
    Walk,
    /// Nearly a half turn between frames.
    Cuts,
    /// From a new direction in every frame, the same in every run.
    Random,
}

impl Route {
    /// The route's cameras, beginning with `start` and turning about its own up.
    pub fn from(self, start: Camera, frames: u32) -> CameraPath {
        self.about(start.up, start, frames)
    }

    /// The same about another axis, which a camera that looks straight down needs.
    pub fn about(self, up: DVec3, start: Camera, frames: u32) -> CameraPath {
        let mut random = fastrand::Rng::with_seed(RANDOM_SEED);
        let mut camera = |frame: f64| match self {
            Self::Still => start,
            Self::Creep => turned(start, up, CREEP * frame),
            Self::Orbit => turned(start, up, 360.0 * frame / f64::from(frames)),
            Self::Walk => walked(start, WALKED_SHARE * frame / f64::from(frames)),
            Self::Cuts => turned(start, up, CUT * frame),
            Self::Random if frame == 0.0 => start,
            Self::Random => {
                let elevation = (random.f64() * 2.0 - 1.0) * RANDOM_ELEVATION;
                let direction = Camera::from_angles(random.f64() * 360.0, elevation, up).eye;
                Camera { eye: start.target + direction * start.eye.distance(start.target), up, ..start }
            }
        };
        CameraPath {
            shots: (0..frames).map(|frame| Shot { camera: camera(frame.into()), time: None }).collect(),
        }
    }
}

fn turned(camera: Camera, axis: DVec3, degrees: f64) -> Camera {
    let turn = DQuat::from_axis_angle(axis.normalize(), degrees.to_radians());
    // Adding the change leaves an unturned camera as it is, to the last bit.
    let eye = camera.eye + (turn * (camera.eye - camera.target) - (camera.eye - camera.target));
    Camera { eye, up: if camera.up == axis { axis } else { turn * camera.up }, ..camera }
}

fn walked(camera: Camera, share: f64) -> Camera {
    let step: DVec3 = (camera.target - camera.eye) * share;
    Camera { eye: camera.eye + step, target: camera.target + step, ..camera }
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;

    fn level_camera() -> Camera {
        Camera::new(DVec3::new(1.0, 2.0, 7.0), DVec3::new(0.3, 2.0, 0.1), DVec3::Y)
    }

    fn turns(route: Route) -> Vec<f64> {
        let shots = route.from(level_camera(), 8).shots;
        let turn = |[a, b]: &[Shot; 2]| a.camera.forward().angle_between(b.camera.forward()).to_degrees();
        shots.array_windows().map(turn).collect()
    }

    #[test]
    fn each_route_turns_as_far_as_it_says() {
        use Route::*;
        for (route, degrees) in [(Still, 0.0), (Creep, 0.02), (Orbit, 45.0), (Walk, 0.0), (Cuts, 179.9)] {
            assert!(turns(route).iter().all(|turn| (turn - degrees).abs() < 1e-4), "{route}");
        }
        assert!(turns(Random).iter().sum::<f64>() > 7.0 * 45.0);
    }

    #[test]
    fn a_view_from_above_spins_and_does_not_tumble() {
        let above = Camera::from_angles(0.0, 90.0, DVec3::Y);
        let half_way = Route::Orbit.about(DVec3::Y, above, 4).shots[2].camera;
        assert!(half_way.eye.abs_diff_eq(above.eye, 1e-9) && half_way.up.abs_diff_eq(-above.up, 1e-9));
    }

    #[test]
    fn routes_begin_at_the_start_and_repeat() {
        for route in Route::VARIANTS {
            let path = route.from(level_camera(), 50);
            assert_eq!(path.shots[0].camera, level_camera());
            assert_eq!(path, route.from(level_camera(), 50));
            assert!(path.shots.iter().all(|shot| shot.camera.validate().is_ok()));
        }
    }
}
