//! Turns indexed primitives into clusters.
//!
//! Each list of the mesh is filled in a pass of its own, after which what it came from is freed:
//! the peak of a whole load is here.

use std::ops::Range;

use glam::{Vec2, Vec4};
use rayon::prelude::*;

use super::{
    CLUSTER_SIZE, Cluster, ClusterBounds, Counts, Lanes, Mesh, MeshData, Shape,
    cluster::cone,
    clustering,
    normals::{Facet, Smoothed},
    twins,
};
use crate::scene::{Bounds, Material};

/// The primitives of one cluster.
#[derive(Clone, Copy)]
struct Members<'a>(&'a [u32]);

impl Mesh {
    /// Builds a mesh, computing the normals that `data` lacks.
    ///
    /// # Panics
    /// If a primitive names a position that is out of range, or `colours` is shorter than
    /// `positions` without being empty. Positions in use must be finite.
    pub fn new(mut data: MeshData) -> Self {
        let facets: Vec<_> = (0..data.corners.len()).into_par_iter().map(|p| Facet::new(&data, p)).collect();
        let ((order, runs), (smoothed, has_twin)) = rayon::join(
            || clustering::order(&data, &facets),
            || (Smoothed::new(&data, &facets), twins::find(&data)),
        );
        let members = |run: Range<u32>| Members(&order[run.start as usize..run.end as usize]);
        let members: Vec<_> = runs.into_iter().map(members).collect();
        let clusters = for_each(&members, |members| members.cluster(&data, &has_twin));

        let triangles = &members[..clusters.partition_point(|cluster| cluster.shape == Shape::Triangle)];
        let normals =
            for_each(triangles, |members| members.lanes(|p| smoothed.or_stated(p, &data, facets[p])));
        let cones =
            for_each(&members, |members| cone(members.0.iter().map(|&p| facets[p as usize].normal())));
        drop((facets, smoothed, has_twin));
        (data.normals, data.corner_normals, data.smoothing_of) = Default::default();

        let mut materials = data.materials.clone();
        if clusters.iter().any(|cluster| cluster.material as usize == materials.len()) {
            materials.push(Material::default());
        }
        let textured = if materials.iter().any(|m| m.texture.is_some()) { &members[..] } else { &[] };
        let uvs = for_each(textured, |members| members.axes(|p| uvs(&data, &materials, p).map(Into::into)));
        (data.uvs, data.corner_uvs, data.material_of) = Default::default();

        let positions = for_each(&members, |members| members.axes(|p| data.points(p).map(Into::into)));
        let (cluster_bounds, boxes): (_, Vec<Bounds>) = positions
            .par_chunks(CLUSTER_SIZE)
            .zip(cones.par_chunks(CLUSTER_SIZE))
            .map(|(positions, cones)| enclose(positions, cones))
            .unzip();
        let coloured = if data.colours.is_empty() { &[] } else { &members[..] };
        let last_face = data.face_of.iter().copied().max().or((data.corners.len() as u32).checked_sub(1));
        Self {
            colours: for_each(coloured, |members| members.lanes(|p| colours(&data, p))),
            faces: for_each(&members, |members| members.lanes(|p| [data.face(p)])[0]),
            bounds: boxes.into_iter().collect(),
            counts: count(&clusters),
            face_count: last_face.map_or(0, |face| face.saturating_add(1)),
            parts: data.parts,
            cluster_bounds,
            positions,
            normals,
            uvs,
            clusters,
            materials,
        }
    }
}

impl Members<'_> {
    /// The primitive in each lane. Spare lanes repeat the first, so that they compute nothing odd.
    #[inline(always)]
    fn by_lane(self) -> impl Iterator<Item = (usize, usize)> {
        (0..CLUSTER_SIZE).map(move |lane| (lane, *self.0.get(lane).unwrap_or(&self.0[0]) as usize))
    }

    #[inline(always)]
    fn lanes<const N: usize>(self, values: impl Fn(usize) -> [u32; N]) -> [Lanes<u32>; N] {
        let mut lanes = [Lanes::default(); N];
        for (lane, primitive) in self.by_lane() {
            lanes.iter_mut().zip(values(primitive)).for_each(|(lanes, value)| lanes.0[lane] = value);
        }
        lanes
    }

    #[inline(always)]
    fn axes<const N: usize>(self, vectors: impl Fn(usize) -> [[f32; N]; 3]) -> [[Lanes<f32>; N]; 3] {
        let mut lanes = [[Lanes::default(); N]; 3];
        for (lane, primitive) in self.by_lane() {
            let values = vectors(primitive);
            lanes
                .as_flattened_mut()
                .iter_mut()
                .zip(values.as_flattened())
                .for_each(|(to, &from)| to.0[lane] = from);
        }
        lanes
    }

    fn cluster(self, data: &MeshData, has_twin: &[bool]) -> Cluster {
        let (shape, material) = data.batch(self.0[0] as usize);
        let twins = self.0.iter().rev().fold(0, |bits, &p| bits << 1 | u16::from(has_twin[p as usize]));
        Cluster { shape, material, lanes: u16::MAX >> (CLUSTER_SIZE - self.0.len()), twins }
    }
}

fn for_each<T: Send>(clusters: &[Members<'_>], value: impl Fn(Members<'_>) -> T + Sync) -> Vec<T> {
    clusters.par_iter().map(|&members| value(members)).collect()
}

/// The bounds of each cluster in a group, and of them all.
fn enclose(positions: &[[[Lanes<f32>; 3]; 3]], cones: &[Vec4]) -> (ClusterBounds, Bounds) {
    let mut lanes = ClusterBounds::default();
    cones.iter().enumerate().for_each(|(lane, &cone)| lanes.set_cone(lane, cone));
    let all = positions.iter().enumerate().map(|(lane, corners)| lanes.enclose(lane, corners)).collect();
    (lanes, all)
}

fn count(clusters: &[Cluster]) -> Counts {
    let count = |shape| {
        let of_shape = clusters.iter().filter(|cluster| cluster.shape == shape);
        of_shape.map(|cluster| u64::from(cluster.lanes.count_ones())).sum()
    };
    Counts { triangles: count(Shape::Triangle), lines: count(Shape::Line), points: count(Shape::Point) }
}

#[inline]
fn uvs(data: &MeshData, materials: &[Material], primitive: usize) -> [Vec2; 3] {
    let transform = materials[data.material(primitive) as usize].uv_transform;
    let last = data.shape(primitive).corner_count() - 1;
    [0, 1, 2].map(|corner| transform.transform_point2(data.uv(primitive, corner.min(last))))
}

#[inline]
fn colours(data: &MeshData, primitive: usize) -> [u32; 3] {
    data.vertices(primitive).map(|vertex| {
        let [red, green, blue] = data.colours[vertex];
        u32::from_be_bytes([0, red, green, blue])
    })
}
