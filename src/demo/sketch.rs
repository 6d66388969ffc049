//! Builds a mesh from simple solids. +Y is up, and every solid faces outwards.

use std::{
    f32::consts::{PI, TAU},
    sync::Arc,
};

use glam::{Affine3A, Quat, Vec2, Vec3};
use itertools::iproduct;

use crate::scene::{Bounds, Material, Mesh, MeshData};

/// The faces of a tetrahedron whose corners are four of a cube's, at ±1.
pub const TETRAHEDRON: [[Vec3; 3]; 4] = {
    let [a, b] = [Vec3::ONE, Vec3::new(1.0, -1.0, -1.0)];
    let [c, d] = [Vec3::new(-1.0, 1.0, -1.0), Vec3::new(-1.0, -1.0, 1.0)];
    [[a, b, c], [a, d, b], [a, c, d], [b, d, c]]
};

/// A mesh in the making. Solids take the material and the place that were set last.
#[derive(Debug, Default)]
pub struct Sketch {
    data: MeshData,
    place: Affine3A,
    faces: u32,
    is_faceted: bool,
    is_solid: bool,
}

/// The place whose origin is `from` and whose +Y points to `to`.
pub fn pointing(from: Vec3, to: Vec3) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_arc(Vec3::Y, (to - from).normalize()), from)
}

/// The point of the ground that lies `radius` from the origin, `turns` anticlockwise from +X.
pub fn around(turns: f32, radius: f32) -> Vec3 {
    // The same bits after a whole turn close a solid's seam.
    let (sine, cosine) = (turns.rem_euclid(1.0) * TAU).sin_cos();
    Vec3::new(cosine, 0.0, -sine) * radius
}

impl Sketch {
    /// A sketch whose back faces are never drawn.
    pub fn of_solids() -> Self {
        Self { is_solid: true, ..Self::default() }
    }

    /// Keeps every edge sharp. Otherwise shallow ones are smoothed.
    pub fn faceted(self) -> Self {
        Self { is_faceted: true, ..self }
    }

    pub fn material(&mut self, material: Material) -> &mut Self {
        self.data.materials.push(Material { one_sided: self.is_solid, ..material });
        self
    }

    pub fn place(&mut self, place: Affine3A) -> &mut Self {
        self.place = place;
        self
    }

    /// A convex face, counter-clockwise from its front. A texture lies on it as on a map.
    pub fn polygon(&mut self, corners: impl IntoIterator<Item = Vec3>) -> &mut Self {
        let corners: Vec<_> = corners.into_iter().map(|at| self.vertex(at, Vec2::new(at.x, -at.z))).collect();
        self.face(&corners)
    }

    /// The faces of a grid, given the point at each column and row. A texture spans it once.
    pub fn surface(&mut self, columns: u32, rows: u32, point: impl Fn(u32, u32) -> Vec3) -> &mut Self {
        let first = self.data.positions.len() as u32;
        for (row, column) in iproduct!(0..=rows, 0..=columns) {
            self.vertex(
                point(column, row),
                Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32),
            );
        }
        for (row, column) in iproduct!(0..rows, 0..columns) {
            let low = first + row * (columns + 1) + column;
            self.face(&[low, low + 1, low + columns + 2, low + columns + 1]);
        }
        self
    }

    /// Turns a profile of radii and heights, from the bottom up, about +Y.
    pub fn lathe(&mut self, sides: u32, profile: &[(f32, f32)]) -> &mut Self {
        self.surface(sides, profile.len() as u32 - 1, |side, row| {
            let (radius, height) = profile[row as usize];
            around(side as f32 / sides as f32, radius).with_y(height)
        })
    }

    pub fn ball(&mut self, centre: Vec3, radius: f32, sides: u32) -> &mut Self {
        let rows = sides / 2;
        self.surface(sides, rows, |side, row| {
            let (sine, cosine) = (row as f32 / rows as f32 * PI).sin_cos();
            let ring = if row == rows { 0.0 } else { sine };
            centre + around(side as f32 / sides as f32, ring).with_y(-cosine) * radius
        })
    }

    /// A level square, `radius` each way from the origin, that a texture spans once.
    pub fn decal(&mut self, radius: f32) -> &mut Self {
        self.surface(1, 1, |x, y| Vec3::new(x as f32 - 0.5, 0.0, 0.5 - y as f32) * 2.0 * radius)
    }

    pub fn cuboid(&mut self, min: Vec3, max: Vec3) -> &mut Self {
        const FACES: [[usize; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let corners = Bounds { min: min.into(), max: max.into() }.corners();
        FACES.iter().fold(self, |sketch, face| sketch.polygon(face.map(|corner| corners[corner].as_vec3())))
    }

    /// A closed prism between two points.
    pub fn rod(&mut self, from: Vec3, to: Vec3, radius: f32, sides: u32) -> &mut Self {
        let (place, length) = (self.place, from.distance(to));
        let profile = [(0.0, 0.0), (radius, 0.0), (radius, length), (0.0, length)];
        self.place(place * pointing(from, to)).lathe(sides, &profile).place(place)
    }

    pub fn finish(&mut self) -> Arc<Mesh> {
        let Self { mut data, is_faceted, .. } = std::mem::take(self);
        if is_faceted {
            data.smoothing_of = vec![MeshData::FLAT; data.corners.len()];
        }
        data.corner_uvs = data.corners.clone();
        Arc::new(Mesh::new(data))
    }

    fn vertex(&mut self, position: Vec3, uv: Vec2) -> u32 {
        self.data.positions.push(self.place.transform_point3(position));
        self.data.uvs.push(uv);
        self.data.positions.len() as u32 - 1
    }

    /// Adds a fan of triangles, less those that a pole has pinched shut.
    fn face(&mut self, corners: &[u32]) -> &mut Self {
        for pair in corners[1..].windows(2) {
            let triangle = [corners[0], pair[0], pair[1]];
            let [a, b, c] = triangle.map(|vertex| self.data.positions[vertex as usize]);
            if a != b && b != c && c != a {
                self.primitive(triangle);
            }
        }
        self.faces += 1;
        self
    }

    fn primitive(&mut self, corners: [u32; 3]) {
        self.data.corners.push(corners);
        self.data.material_of.push(self.data.materials.len().saturating_sub(1) as u32);
        self.data.face_of.push(self.faces);
    }
}
