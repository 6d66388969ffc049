//! Where the picture is taken from.

use glam::{DMat3, DVec3};
use serde::{Deserialize, Serialize};

use super::Bounds;

/// How depth affects size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Projection {
    /// Far things are small.
    #[default]
    Perspective,
    /// Everything has the size that perspective would give it at the target.
    Orthographic,
}

/// A right-handed camera in the scene's own coordinates. There is no far plane.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    /// Where the camera stands.
    pub eye: DVec3,
    /// The point in the middle of the picture.
    pub target: DVec3,
    /// A direction that points up in the picture.
    pub up: DVec3,
    /// The vertical field of view, in degrees.
    pub fov: f64,
    /// Nothing nearer than this depth is drawn.
    pub near: f64,
    /// Perspective, unless stated.
    #[serde(default)]
    pub projection: Projection,
}

/// Why a camera cannot take a picture.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum CameraError {
    /// A coordinate is infinite, not a number, or too large to square.
    #[error("the camera's eye, target and up must be finite")]
    NotFinite,
    /// The camera looks nowhere.
    #[error("the camera's eye and target are the same point")]
    EyeAtTarget,
    /// No direction in the picture is up.
    #[error("the camera's up is zero or lies along its line of sight")]
    UpAlongSight,
    /// The field of view is not an angle that a flat picture can span.
    #[error("the field of view must lie between 0 and 180 degrees, not {0}")]
    Fov(f64),
    /// The near plane is not in front of the eye.
    #[error("the near distance must be above 0, not {0}")]
    Near(f64),
}

impl Camera {
    /// The field of view unless one is chosen, in degrees.
    pub const DEFAULT_FOV: f64 = 35.0;
    /// The azimuth and elevation of the three-quarter view, in degrees.
    pub const THREE_QUARTER: (f64, f64) = (35.0, 22.0);
    /// No depth buffer loses precision to a close near plane, so it can be very close.
    const NEAR_PER_DISTANCE: f64 = 1e-4;
    /// The share of the picture that a framed model spans.
    const FRAMED_SHARE: f64 = 0.92;

    /// A perspective camera with the default field of view and a close near plane.
    pub fn new(eye: DVec3, target: DVec3, up: DVec3) -> Self {
        let near = eye.distance(target) * Self::NEAR_PER_DISTANCE;
        Self { eye, target, up, fov: Self::DEFAULT_FOV, near, projection: Projection::Perspective }
    }

    /// A camera that looks at the origin from one unit away. An azimuth of 0 is the front, which is
    /// +Z when +Y is up and -Y when +Z is up; 90 is the right. Angles are in degrees.
    pub fn from_angles(azimuth: f64, elevation: f64, up: DVec3) -> Self {
        let up = up.normalize_or(DVec3::Y);
        let front = DVec3::X.cross(up).normalize_or(DVec3::Z);
        let level = DMat3::from_axis_angle(up, azimuth.to_radians()) * front;
        let (rise, run) = elevation.to_radians().sin_cos();
        let at_pole = run.abs() < 1e-6;
        Self::new(level * run + up * rise, DVec3::ZERO, if at_pole { -level * rise } else { up })
    }

    /// A three-quarter view of `bounds`, for a picture `aspect` times as wide as it is high.
    pub fn framing(bounds: Bounds, up: DVec3, aspect: f64) -> Self {
        Self::from_angles(Self::THREE_QUARTER.0, Self::THREE_QUARTER.1, up).framed(bounds, aspect)
    }

    /// The camera moved, without turning, until `bounds` just fits its picture.
    pub fn framed(self, bounds: Bounds, aspect: f64) -> Self {
        let (basis, target) = (self.basis(), bounds.centre());
        let slope = self.half_height_per_depth() * Self::FRAMED_SHARE;
        let half = if bounds.radius() > 0.0 { bounds.size() / 2.0 } else { DVec3::ONE };
        let signs = [-1.0, 1.0];
        let distance = itertools::iproduct!(signs, signs, signs)
            .map(|(x, y, z)| {
                let corner = basis * (half * DVec3::new(x, y, z));
                let fit = (corner.x.abs() / aspect).max(corner.y.abs()) / slope;
                if self.projection == Projection::Perspective { fit - corner.z } else { fit }
            })
            .fold(half.length() * 1.05, f64::max);
        let near = distance * Self::NEAR_PER_DISTANCE;
        Self { eye: target - self.forward() * distance, target, near, ..self }
    }

    /// Checks that the camera can take a picture.
    pub fn validate(&self) -> Result<(), CameraError> {
        if !(self.eye.length() + self.target.length() + self.up.length()).is_finite() {
            Err(CameraError::NotFinite)
        } else if self.eye.distance(self.target) == 0.0 {
            Err(CameraError::EyeAtTarget)
        } else if self.forward().cross(self.up.normalize_or_zero()).length() < 1e-12 {
            Err(CameraError::UpAlongSight)
        } else if !(self.fov > 0.0 && self.fov < 180.0) {
            Err(CameraError::Fov(self.fov))
        } else if !(self.near > 0.0 && self.near.is_finite()) {
            Err(CameraError::Near(self.near))
        } else {
            Ok(())
        }
    }

    /// The unit direction of sight.
    pub fn forward(&self) -> DVec3 {
        (self.target - self.eye).normalize()
    }

    /// Turns a world direction into its shares of right, up and forward.
    pub fn basis(&self) -> DMat3 {
        let forward = self.forward();
        let right = forward.cross(self.up).normalize();
        DMat3::from_cols(right, right.cross(forward), forward).transpose()
    }

    /// Half the picture's height at a depth of 1.
    pub fn half_height_per_depth(&self) -> f64 {
        (self.fov.to_radians() / 2.0).tan()
    }
}
