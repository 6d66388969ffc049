//! Soft, tinted shadows on the ground, worked out once by the renderer itself.
//!
//! Shearing a mesh along a ray of light and looking straight down shows what that light would
//! cast. The mean over a disc of rays is sharp where things touch the ground and soft elsewhere.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec2, DVec3, Vec2, Vec3, dvec3};
use image::{Rgb32FImage, imageops};

use crate::{
    Background, Framebuffer, Renderer, Settings, Shade, Size,
    scene::{Camera, Mesh, Node, Projection, Scene},
};

const TEXELS: u32 = 384;
const RAYS: u32 = 16;
/// The radius of the lamp, as a share of its height.
const SOFTNESS: f64 = 0.11;
/// The turn between one ray and the next that spreads them most evenly, in radians.
const GOLDEN_ANGLE: f64 = 2.399_963;
/// How strongly glass colours the light that it lets through.
const TINT: f32 = 2.4;

/// The share of red, green and blue light that reaches each point of a square of ground.
pub struct Shadows(Rgb32FImage);

impl Shadows {
    /// The square reaches `radius` from the origin. A shadow falls `slant` along x and z for each
    /// unit of height.
    pub fn cast(mesh: &Arc<Mesh>, radius: f64, slant: DVec2) -> Self {
        let above = Camera::new(DVec3::Y * radius, DVec3::ZERO, DVec3::NEG_Z);
        let camera = Camera { fov: 90.0, projection: Projection::Orthographic, ..above };
        let settings =
            Settings { shade: Shade::Unlit, background: Background::Transparent, ..Settings::default() };
        let mut picture = Framebuffer::new(Size::new(TEXELS, TEXELS).expect("the size is a small constant"));
        let (mut renderer, mut scene) = (Renderer::default(), Scene::default());
        let caster = scene.add(Node::new(mesh.clone()));

        let mut light = Rgb32FImage::new(TEXELS, TEXELS);
        for ray in (0..RAYS).map(f64::from) {
            let slant =
                slant + DVec2::from_angle(ray * GOLDEN_ANGLE) * SOFTNESS * (ray / f64::from(RAYS)).sqrt();
            let shear = DMat3::from_cols(DVec3::X, dvec3(slant.x, 0.5, slant.y), DVec3::Z);
            scene.node_mut(caster).transform = DAffine3::from_mat3(shear);
            renderer.render(&scene, &camera, &settings, &mut picture).expect("the camera is valid");
            for (sum, &pixel) in light.pixels_mut().zip(picture.pixels()) {
                sum.0 = (Vec3::from(sum.0) + transmitted(pixel) / RAYS as f32).into();
            }
        }
        Self(light)
    }

    /// The light at texture coordinates that span the square, with v along -Z.
    pub fn at(&self, uv: Vec2) -> Vec3 {
        imageops::sample_bilinear(&self.0, uv.x, 1.0 - uv.y).map_or(Vec3::ONE, |light| light.0.into())
    }
}

/// What passes through whatever drew a premultiplied pixel.
fn transmitted(pixel: u32) -> Vec3 {
    let [alpha, colour @ ..] = pixel.to_be_bytes().map(|byte| f32::from(byte) / 255.0);
    ((1.0 + Vec3::from(colour) * TINT) * (1.0 - alpha)).min(Vec3::ONE)
}
