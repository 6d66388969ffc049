//! Triangles, lines and points, cut into clusters once so that every frame is quick.

mod build;
mod cluster;
mod clustering;
mod data;
mod fans;
mod normals;
mod twins;

use glam::{Vec2, Vec3};

pub(crate) use cluster::{CLUSTER_SIZE, Cluster, ClusterBounds, Lanes, NORMAL_BITS};
pub use data::{MeshData, Part, Shape};

use super::{Bounds, Material};
use crate::simd::{prefetch, three};

/// Primitives with their materials, ready to draw. Nodes share one through an `Arc`.
#[derive(Clone, Debug)]
pub struct Mesh {
    pub(crate) clusters: Vec<Cluster>,
    /// One entry for every [`CLUSTER_SIZE`] clusters.
    pub(crate) cluster_bounds: Vec<ClusterBounds>,
    /// By cluster, corner and axis. A line or a point repeats its last corner.
    pub(crate) positions: Vec<[[Lanes<f32>; 3]; 3]>,
    /// By cluster and corner; see [`NORMAL_BITS`]. Only triangles have them, and they come first.
    pub(crate) normals: Vec<[Lanes<u32>; 3]>,
    /// By cluster, corner and axis; empty if no material has a texture.
    pub(crate) uvs: Vec<[[Lanes<f32>; 2]; 3]>,
    /// `0xRRGGBB` by cluster and corner; empty if the vertices have no colours.
    pub(crate) colours: Vec<[Lanes<u32>; 3]>,
    pub(crate) faces: Vec<Lanes<u32>>,
    materials: Vec<Material>,
    parts: Vec<Part>,
    bounds: Bounds,
    counts: Counts,
    face_count: u32,
}

/// How many primitives there are of each shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Counts {
    /// Triangles, after polygons are cut into them.
    pub triangles: u64,
    /// Line segments.
    pub lines: u64,
    /// Points.
    pub points: u64,
}

/// One triangle, line or point of a [`Mesh`]. A line or a point repeats its last corner.
#[derive(Clone, Copy, Debug)]
pub struct Primitive<'a> {
    mesh: &'a Mesh,
    cluster: usize,
    lane: usize,
}

impl Mesh {
    /// A box around every primitive.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// How many primitives it holds.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// The materials.
    pub fn materials(&self) -> &[Material] {
        &self.materials
    }

    /// The named runs of faces.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// Every primitive, with neighbours together rather than in the file's order.
    pub fn primitives(&self) -> impl Iterator<Item = Primitive<'_>> {
        (0..self.clusters.len()).flat_map(|cluster| self.primitives_of(cluster))
    }

    pub(crate) fn primitives_of(&self, cluster: usize) -> impl Iterator<Item = Primitive<'_>> {
        (0..self.clusters[cluster].lanes.count_ones() as usize).map(move |lane| self.primitive(cluster, lane))
    }

    pub(crate) fn primitive(&self, cluster: usize, lane: usize) -> Primitive<'_> {
        Primitive { mesh: self, cluster, lane }
    }

    /// Asks for what setting up a cluster will read.
    #[inline(always)]
    pub(crate) fn prefetch_positions(&self, cluster: usize) {
        prefetch(&self.positions[cluster]);
        prefetch(&self.clusters[cluster]);
    }

    /// Asks for what shading a cluster will read besides.
    #[inline(always)]
    pub(crate) fn prefetch_attributes(&self, cluster: usize) {
        self.normals.get(cluster).inspect(|&normals| prefetch(normals));
        self.uvs.get(cluster).inspect(|&uvs| prefetch(uvs));
    }

    /// One more than the highest face number.
    pub(crate) fn face_count(&self) -> u32 {
        self.face_count
    }

    /// How much of [`Scene::MAX_CLUSTERS`](super::Scene::MAX_CLUSTERS) each node of this mesh takes.
    pub fn cluster_count(&self) -> usize {
        self.clusters.len()
    }
}

impl<'a> Primitive<'a> {
    /// Triangle, line or point.
    pub fn shape(&self) -> Shape {
        self.mesh.clusters[self.cluster].shape
    }

    /// The corners, in the mesh's coordinates.
    #[inline]
    pub fn corners(&self) -> [Vec3; 3] {
        let (corners, lane) = (&self.mesh.positions[self.cluster], self.lane % CLUSTER_SIZE);
        three!(corner => Vec3::from(three!(axis => corners[corner][axis].0[lane])))
    }

    /// A triangle's unit normals, on its front.
    pub fn normals(&self) -> Option<[Vec3; 3]> {
        let packed = self.mesh.normals.get(self.cluster)?;
        Some(packed.each_ref().map(|corner| cluster::unpack_normal(corner.0[self.lane])))
    }

    /// The texture coordinates, if the mesh has any texture.
    pub fn uvs(&self) -> Option<[Vec2; 3]> {
        let corners = self.mesh.uvs.get(self.cluster)?;
        Some(corners.each_ref().map(|[u, v]| Vec2::new(u.0[self.lane], v.0[self.lane])))
    }

    /// The vertex colours, if the mesh has any.
    pub fn colours(&self) -> Option<[[u8; 3]; 3]> {
        let corners = self.mesh.colours.get(self.cluster)?;
        Some(corners.each_ref().map(|corner| [16, 8, 0].map(|shift| (corner.0[self.lane] >> shift) as u8)))
    }

    /// The material.
    pub fn material(&self) -> &'a Material {
        &self.mesh.materials[self.mesh.clusters[self.cluster].material as usize]
    }

    /// The number of the face that it was cut from: that face's place in the file.
    pub fn face(&self) -> u32 {
        self.mesh.faces[self.cluster].0[self.lane]
    }

    /// The named run of faces that it belongs to.
    pub fn part(&self) -> Option<&'a Part> {
        let parts = &self.mesh.parts;
        parts[..parts.partition_point(|part| part.first_face <= self.face())].last()
    }

    /// Whether a copy of this triangle faces the other way, so that its own back is never drawn.
    pub fn has_twin(&self) -> bool {
        self.mesh.clusters[self.cluster].twins >> self.lane & 1 == 1
    }
}

impl std::iter::Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), |sum, more| Self {
            triangles: sum.triangles + more.triangles,
            lines: sum.lines + more.lines,
            points: sum.points + more.points,
        })
    }
}
