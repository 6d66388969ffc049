//! From the world to the picture.
//!
//! The *screen* has x to the right and y down, in pixels from the picture's top left corner, with
//! pixel centres at halves. Its third coordinate is *nearness*: positive, greater for nearer
//! points, and linear across the picture of any plane. In perspective it is 1 / depth.
//!
//! Before the division a point is *homogeneous*, (x, y, depth), with x and y measured from the
//! picture's centre. Depth is in units of the scene's distance, which keeps products within `f32`
//! for scenes of any size.

use glam::{DAffine3, DMat3, DVec2, DVec3};

use super::Size;
use crate::scene::{Bounds, Camera, Projection, Shape};

/// Which back faces are left out. The front of a face is counter-clockwise.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, strum::Display, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Cull {
    /// Show both sides, unless the file's format says that a face has one.
    #[default]
    Auto,
    /// Leave out every back face.
    Back,
    /// Show both sides of every face.
    None,
}

/// A plane that cuts the scene open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Section {
    /// Any point of the plane.
    pub point: DVec3,
    /// Points to the side that is cut away.
    pub normal: DVec3,
}

/// What decides which polygons a frame has, besides the scene and the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GeometrySettings {
    /// Which back faces are left out.
    pub cull: Cull,
    /// Multiplies every material's opacity, to see inside a model.
    pub opacity: f32,
    /// A plane that cuts the scene open.
    pub section: Option<Section>,
    /// The width of lines, in pixels. Points are twice as wide.
    pub line_width: f32,
}

impl GeometrySettings {
    /// The widest line, in pixels: a broad stroke even on a poster, and within the room of the guard band.
    pub const MAX_LINE_WIDTH: f32 = 256.0;
}

impl Default for GeometrySettings {
    fn default() -> Self {
        Self { cull: Cull::Auto, opacity: 1.0, section: None, line_width: 1.5 }
    }
}

/// A camera and a picture, as the stages need them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    pub camera: Camera,
    pub size: Size,
    pub settings: GeometrySettings,
    /// Turns a world direction into right, up and forward.
    pub basis: DMat3,
    /// Turns an offset from the eye into a homogeneous point.
    pub to_homogeneous: DMat3,
    /// Where the homogeneous origin lies on the screen: the picture's centre, unless it is shifted.
    pub centre: DVec2,
    /// The share of its nearness that a face at 45° to the eye gains for each pixel, at most.
    pub nearness_per_pixel: f32,
    /// The near plane's homogeneous depth.
    pub near: f64,
    /// The world's units in one of homogeneous depth.
    pub depth_unit: f64,
}

impl View {
    /// Orthographic nearness is this less the depth, which is at most 1.
    pub const ORTHOGRAPHIC_NEARNESS: f64 = 2.0;
    /// Closer than this, nearness would leave the range of `f32`.
    const LEAST_NEAR: f64 = 1e-12;

    /// `camera` must be valid. `bounds` encloses the scene, and is needed only if orthographic.
    pub fn new(
        camera: &Camera,
        size: Size,
        settings: GeometrySettings,
        bounds: impl FnOnce() -> Bounds,
    ) -> Self {
        let distance = camera.eye.distance(camera.target);
        let focal = f64::from(size.height()) / 2.0 / camera.half_height_per_depth();
        let (depth_unit, pixels_per_unit) = match camera.projection {
            Projection::Perspective => (distance, focal / distance),
            Projection::Orthographic => {
                let bounds = bounds();
                ((bounds.centre().distance(camera.eye) + bounds.radius()).max(distance), focal / distance)
            }
        };
        let scale = DVec3::new(pixels_per_unit, -pixels_per_unit, depth_unit.recip());
        Self {
            camera: *camera,
            size,
            settings,
            basis: camera.basis(),
            nearness_per_pixel: (distance / (focal * depth_unit)) as f32,
            to_homogeneous: DMat3::from_diagonal(scale) * camera.basis(),
            centre: DVec2::new(size.width().into(), size.height().into()) / 2.0,
            near: (camera.near / depth_unit).max(Self::LEAST_NEAR),
            depth_unit,
        }
    }

    /// The same view, with each pixel sampled `offset` away from its centre.
    pub fn sampled_at(self, offset: DVec2) -> Self {
        Self { centre: self.centre - offset, ..self }
    }

    /// Half the width of a line or a point, in pixels.
    #[inline]
    pub fn stroke_radius(&self, shape: Shape) -> f32 {
        let width = self.settings.line_width.clamp(0.0, GeometrySettings::MAX_LINE_WIDTH);
        match shape {
            Shape::Triangle => 0.0,
            Shape::Line => width / 2.0,
            Shape::Point => width,
        }
    }

    /// How far the corner of a line's or a point's rectangle lies from its end, in pixels.
    #[inline]
    pub fn stroke_reach(&self, shape: Shape) -> f32 {
        self.stroke_radius(shape) * std::f32::consts::SQRT_2
    }

    #[inline]
    pub fn is_perspective(&self) -> bool {
        self.camera.projection == Projection::Perspective
    }

    /// From a mesh's coordinates to homogeneous ones.
    #[inline]
    pub fn homogeneous_from(&self, to_world: &DAffine3) -> DAffine3 {
        let offset = to_world.translation - self.camera.eye;
        DAffine3::from_mat3_translation(self.to_homogeneous * to_world.matrix3, self.to_homogeneous * offset)
    }

    /// What a homogeneous point is divided by, and the nearness that it has before that.
    #[inline]
    pub fn divisor_and_nearness(&self, depth: f64) -> (f64, f64) {
        if self.is_perspective() { (depth, 1.0) } else { (1.0, Self::ORTHOGRAPHIC_NEARNESS - depth) }
    }

    /// A homogeneous point's place on the screen, and its nearness.
    #[inline]
    pub fn to_screen(self, point: DVec3) -> DVec3 {
        let (divisor, nearness) = self.divisor_and_nearness(point.z);
        point.with_z(nearness) / divisor + self.centre.extend(0.0)
    }

    /// The homogeneous point at a place on the screen and a nearness.
    pub fn to_homogeneous_point(self, screen: DVec3) -> DVec3 {
        let from_centre = screen.truncate() - self.centre;
        if self.is_perspective() {
            from_centre.extend(1.0) / screen.z
        } else {
            from_centre.extend(Self::ORTHOGRAPHIC_NEARNESS - screen.z)
        }
    }

    /// The world's point at a place on the screen and a nearness.
    pub fn to_world(self, screen: DVec3) -> DVec3 {
        self.camera.eye + self.to_homogeneous.inverse() * self.to_homogeneous_point(screen)
    }
}
