//! How the user moves the camera.
//!
//! Every move is a rotation, a shift or a scaling of the whole camera about some point, so a valid
//! camera stays valid, even looking straight down. Places in the picture are in pixels.

#[cfg(test)]
mod tests;

use std::f64::consts::{FRAC_PI_2, PI};

use impasto::{
    Camera, Size,
    glam::{DQuat, DVec2, DVec3},
    scene::{Bounds, Projection},
};

/// A drag over the picture's height orbits this far.
const ORBIT_PER_HEIGHT: f64 = 1.25 * PI;
/// The share of the distance that is left after one notch of the wheel.
const ZOOM_PER_NOTCH: f64 = 0.87;
/// How far in and out the zoom goes, in radii of the model. The near end is about what `f32` resolves.
const ZOOM_LIMITS: (f64, f64) = (1e-6, 1e4);
/// The eye and the target must differ by this share of their coordinates, to give a steady direction.
const LEAST_SEPARATION: f64 = 1e-11;
/// Walking crosses the model in about eight seconds.
const RADII_PER_SECOND: f64 = 0.25;

/// The camera, and what its moves are measured against.
#[derive(Clone, Debug)]
pub struct Navigator {
    pub camera: Camera,
    /// Whether a drag looks around from where the eye is, rather than orbiting.
    pub is_walking: bool,
    /// The model's box.
    pub bounds: Bounds,
    /// The unit axis of the turntable.
    up: DVec3,
    /// The point that orbits go round, if it is not the camera's target.
    pivot: Option<DVec3>,
    /// The first view.
    home: Camera,
    /// Whether the scene was composed for that view, which then need not hold all of it.
    pub is_composed: bool,
}

impl Navigator {
    /// `camera` must be valid. If it leans, its own up is kept instead of `up`, so that no move jolts it.
    pub fn new(camera: Camera, up: DVec3, bounds: Bounds) -> Self {
        let leans = camera.basis().row(0).dot(up.normalize()).abs() > 1e-6;
        let up = if leans { camera.up } else { up }.normalize();
        Self { camera, is_walking: false, bounds, up, pivot: None, home: camera, is_composed: false }
    }

    pub fn up(&self) -> DVec3 {
        self.up
    }

    /// Stands the model on another axis.
    pub fn set_up(&mut self, up: DVec3, size: Size) {
        self.up = up;
        self.view_from(Camera::THREE_QUARTER, size);
        (self.home, self.is_composed) = (self.camera, false);
    }

    /// Frames the model from where it was first seen.
    pub fn frame(&mut self, size: Size) {
        self.pivot = None;
        let home = Camera { projection: self.camera.projection, ..self.home };
        self.accept(if self.is_composed { home } else { home.framed(self.bounds, size.aspect()) });
    }

    /// Frames the model from the positive side of `axis` or, if it is seen from there, from the other.
    pub fn view_along(&mut self, axis: DVec3, size: Size) {
        let side = if self.camera.forward().abs_diff_eq(-axis, 1e-6) { -axis } else { axis };
        let [front, right] = [0.0, 90.0].map(|azimuth| Camera::from_angles(azimuth, 0.0, self.up).eye);
        let elevation = side.dot(self.up).clamp(-1.0, 1.0).asin();
        let azimuth = if elevation.cos() < 1e-6 { 0.0 } else { side.dot(right).atan2(side.dot(front)) };
        self.view_from((azimuth.to_degrees(), elevation.to_degrees()), size);
    }

    /// Makes orbits go round `point`, or round the target again. The picture does not change.
    pub fn set_pivot(&mut self, point: Option<DVec3>) {
        self.pivot = point;
        let Camera { eye, projection, .. } = self.camera;
        // Pans and zooms work at the target's depth. An orthographic picture would change scale with it.
        if let (Some(point), Projection::Perspective) = (point, projection) {
            let forward = self.camera.forward();
            let depth = (point - eye).dot(forward).max(self.camera.near);
            self.accept(Camera { target: eye + forward * depth, ..self.camera });
        }
    }

    /// Orbits, or looks around while walking.
    pub fn turn(&mut self, drag: DVec2, size: Size) {
        let per_height = if self.is_walking { 2.0 * self.camera.fov.to_radians() } else { ORBIT_PER_HEIGHT };
        self.rotate(drag * per_height / f64::from(size.height()));
    }

    /// Turns right and down by these angles, but never over a pole.
    pub fn rotate(&mut self, angles: DVec2) {
        let Camera { eye, target, .. } = self.camera;
        let [right, above, forward] = self.axes();
        let elevation = (-forward.dot(self.up)).atan2(above.dot(self.up));
        let rise = (elevation + angles.y).clamp(-FRAC_PI_2, FRAC_PI_2) - elevation;
        let rotation = DQuat::from_axis_angle(self.up, -angles.x) * DQuat::from_axis_angle(right, -rise);
        let centre = if self.is_walking { eye } else { self.pivot.unwrap_or(target) };
        let [eye, target] = [eye, target].map(|point| centre + rotation * (point - centre));
        // The turntable's own axis reads better in a printed command, and serves away from the poles.
        let up = if (elevation + rise).cos() > 1e-3 { self.up } else { rotation * above };
        self.accept(Camera { eye, target, up, ..self.camera });
    }

    /// Slides the camera so that what lies at the target's depth follows the pointer.
    pub fn pan(&mut self, drag: DVec2, size: Size) {
        self.shift(-self.across_target_plane(drag, size));
    }

    /// Zooms in, keeping what is at `place` there. While walking it steps towards it instead.
    pub fn zoom(&mut self, notches: f64, place: DVec2, size: Size) {
        let Camera { eye, target, projection, .. } = self.camera;
        let anchor = target + self.across_target_plane(place - middle(size), size);
        if self.is_walking {
            let stride = self.radius() * RADII_PER_SECOND / 8.0;
            return self.shift((anchor - eye).normalize() * notches * stride);
        }
        let reach = self.reach();
        let [least, most] = [ZOOM_LIMITS.0, ZOOM_LIMITS.1].map(|radii| radii * self.radius() / reach);
        let scale = ZOOM_PER_NOTCH.powf(notches).clamp(least.min(1.0), most.max(1.0));
        // An orthographic eye gains nothing by going nearer, and would only cut into the model.
        let clearance = match projection {
            Projection::Perspective => 0.0,
            Projection::Orthographic => {
                self.distance().min(target.distance(self.bounds.centre()) + 2.0 * self.radius())
            }
        };
        self.stand_off(anchor.lerp(target, scale), reach * scale, clearance);
    }

    /// Keeps the picture's scale at the target.
    pub fn switch_projection(&mut self) {
        self.stand_off(self.camera.target, self.reach(), 0.0);
        self.camera.projection = match self.camera.projection {
            Projection::Perspective => Projection::Orthographic,
            Projection::Orthographic => Projection::Perspective,
        };
    }

    /// Moves right, up and forwards for some seconds: on the level while walking, or else as the camera points.
    pub fn walk(&mut self, pace: DVec3, seconds: f64) {
        let [right, _, forward] = self.axes();
        let ahead = if self.is_walking { self.up.cross(right) } else { forward };
        let velocity =
            (right * pace.x + self.up * pace.y + ahead * pace.z) * self.radius() * RADII_PER_SECOND;
        self.shift(velocity * seconds);
    }

    fn view_from(&mut self, (azimuth, elevation): (f64, f64), size: Size) {
        let (fov, projection) = (self.home.fov, self.camera.projection);
        let camera = Camera { fov, projection, ..Camera::from_angles(azimuth, elevation, self.up) };
        self.pivot = None;
        self.accept(camera.framed(self.bounds, size.aspect()));
    }

    /// Shows `target` as the first view's lens would from `reach` away, but from `clearance` at the least.
    fn stand_off(&mut self, target: DVec3, reach: f64, clearance: f64) {
        let distance = reach.max(clearance);
        let narrowed = 2.0 * (self.home.half_height_per_depth() * reach / distance).atan().to_degrees();
        self.accept(Camera {
            eye: target - self.camera.forward() * distance,
            target,
            fov: if distance > reach { narrowed } else { self.home.fov },
            near: self.camera.near * distance / self.distance(),
            ..self.camera
        });
    }

    /// From how far the first view's lens would show the target as large as it is now.
    fn reach(&self) -> f64 {
        self.distance() * self.camera.half_height_per_depth() / self.home.half_height_per_depth()
    }

    fn shift(&mut self, offset: DVec3) {
        let Camera { eye, target, .. } = self.camera;
        self.accept(Camera { eye: eye + offset, target: target + offset, ..self.camera });
    }

    /// Takes the move, unless rounding has spoilt the camera.
    fn accept(&mut self, camera: Camera) {
        let is_resolved = camera.eye.distance(camera.target) > camera.target.length() * LEAST_SEPARATION;
        if is_resolved && camera.validate().is_ok() {
            self.camera = camera;
        }
    }

    /// The offset at the target's depth that spans these pixels.
    fn across_target_plane(&self, pixels: DVec2, size: Size) -> DVec3 {
        let [right, above, _] = self.axes();
        let per_pixel = self.distance() * self.camera.half_height_per_depth() / middle(size).y;
        (right * pixels.x - above * pixels.y) * per_pixel
    }

    fn axes(&self) -> [DVec3; 3] {
        let basis = self.camera.basis();
        [0, 1, 2].map(|axis| basis.row(axis))
    }

    fn distance(&self) -> f64 {
        self.camera.eye.distance(self.camera.target)
    }

    fn radius(&self) -> f64 {
        radius(self.bounds)
    }
}

/// The length that a model's moves and guides are measured in: 1, if the model has no size.
pub fn radius(bounds: Bounds) -> f64 {
    Some(bounds.radius()).filter(|&radius| radius > 0.0).unwrap_or(1.0)
}

/// Where a point lies in `camera`'s picture, unless it is behind the eye.
pub fn project(point: DVec3, camera: &Camera, size: Size) -> Option<DVec2> {
    let seen = camera.basis() * (point - camera.eye);
    let depth = match camera.projection {
        Projection::Perspective => seen.z,
        Projection::Orthographic => camera.eye.distance(camera.target),
    };
    let pixels_per_unit = middle(size).y / (depth * camera.half_height_per_depth());
    (seen.z > 0.0).then(|| middle(size) + DVec2::new(seen.x, -seen.y) * pixels_per_unit)
}

fn middle(size: Size) -> DVec2 {
    DVec2::new(size.width().into(), size.height().into()) / 2.0
}
