//! Small scenes and cameras, made from a seed.

use fastrand::Rng;
use impasto::{
    Background, Camera, Scene, Settings, Shade, Size,
    glam::{DVec3, Vec3},
    scene::{Material, Mesh, MeshData},
};

/// Odd sides leave part tiles and part blocks.
pub fn size() -> Size {
    Size::new(139, 101).unwrap()
}

pub fn on_black(shade: Shade) -> Settings {
    Settings { shade, background: Background::Colour([0; 3]), ..Settings::default() }
}

pub fn point(rng: &mut Rng) -> Vec3 {
    Vec3::from([(); 3].map(|()| rng.f32() * 2.0 - 1.0))
}

/// Primitives of one to three corners, each with a material of its own.
pub fn mesh(primitives: impl IntoIterator<Item = (Vec<Vec3>, Material)>) -> Mesh {
    let mut data = MeshData::default();
    for (corners, material) in primitives {
        let first = data.positions.len();
        data.corners.push(
            [0, 1, 2]
                .map(|index| if index < corners.len() { (first + index) as u32 } else { MeshData::NONE }),
        );
        data.material_of.push(data.materials.len() as u32);
        data.positions.extend(corners);
        data.materials.push(material);
    }
    Mesh::new(data)
}

/// Loose triangles from a speck to larger than the scene, most of which pierce others.
pub fn soup_data(rng: &mut Rng, count: u32, opacities: &[f32]) -> MeshData {
    let material = |&opacity: &f32| Material { opacity, ..Material::coloured(point(rng).abs()) };
    let mut data = MeshData { materials: opacities.iter().map(material).collect(), ..MeshData::default() };
    for triangle in 0..count {
        let (centre, reach) = (point(rng), 0.02 + 2.0 * rng.f32().powi(4));
        data.positions.extend([(); 3].map(|()| centre + point(rng) * reach));
        data.corners.push([0, 1, 2].map(|corner| 3 * triangle + corner));
        data.material_of.push(rng.u32(..opacities.len() as u32));
    }
    data
}

pub fn soup(rng: &mut Rng, count: u32, opacities: &[f32]) -> Scene {
    Mesh::new(soup_data(rng, count, opacities)).into()
}

/// A camera outside the soup or in the thick of it, where the near plane cuts it.
pub fn camera(rng: &mut Rng) -> Camera {
    let eye = point(rng).normalize() * (0.2 + 4.0 * rng.f32());
    let near = [1e-6, 0.01, 0.3][rng.usize(..3)];
    Camera {
        fov: 20.0 + 90.0 * rng.f64(),
        near,
        ..Camera::new(eye.into(), (point(rng) * 0.1).into(), DVec3::Y)
    }
}

/// Looks at the plane z = 0 from the front, and shows about -1 to 1 of it from bottom to top.
pub fn head_on() -> Camera {
    Camera::new(DVec3::Z * 3.2, DVec3::ZERO, DVec3::Y)
}
