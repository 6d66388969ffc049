//! Turns indexed primitives into clusters.

use std::array;

use glam::Vec2;
use rayon::prelude::*;

use super::{
    CLUSTER_SIZE, Cluster, ClusterBounds, Counts, Lanes, Mesh, MeshData, Shape, batch, cluster::pack_normal,
    clustering, normals::Normals, twins,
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
    pub fn new(data: MeshData) -> Self {
        let (has_twin, normals) = rayon::join(|| twins::find(&data), || Normals::new(&data));
        let order = clustering::order(&data, &normals.facets);
        let batches = order.par_chunk_by(|&a, &b| batch(&data, a) == batch(&data, b));
        let members: Vec<_> =
            batches.flat_map_iter(|batch| batch.chunks(CLUSTER_SIZE).map(Members)).collect();

        let clusters = for_each(&members, |members| members.cluster(&data, &has_twin));
        let triangles = &members[..clusters.partition_point(|cluster| cluster.shape == Shape::Triangle)];
        let packed_normals =
            for_each(triangles, |members| members.corners(|p| normals.of(p).map(pack_normal)));
        let cluster_bounds = members.par_chunks(CLUSTER_SIZE).map(|group| enclose(group, &data, &normals));
        let cluster_bounds = cluster_bounds.collect();
        drop(normals);

        let mut materials = data.materials.clone();
        if clusters.iter().any(|cluster| cluster.material as usize == materials.len()) {
            materials.push(Material::default());
        }
        let textured = if materials.iter().any(|m| m.texture.is_some()) { &members[..] } else { &[] };
        let coloured = if data.colours.is_empty() { &[] } else { &members[..] };
        let count = |shape| {
            let of_shape = clusters.iter().filter(|cluster| cluster.shape == shape);
            of_shape.map(|cluster| u64::from(cluster.lanes.count_ones())).sum()
        };
        let primitives = || (0..data.corners.len()).into_par_iter();
        Self {
            cluster_bounds,
            positions: for_each(&members, |members| members.axes(|p| data.points(p).map(Into::into))),
            normals: packed_normals,
            uvs: for_each(textured, |members| members.axes(|p| uvs(&data, &materials, p).map(Into::into))),
            colours: for_each(coloured, |members| members.corners(|p| colours(&data, p))),
            faces: for_each(&members, |members| Lanes(members.map(|p| data.face(p)))),
            bounds: primitives()
                .map(|p| Bounds::from_iter(data.points(p).map(|point| point.as_dvec3())))
                .reduce(|| Bounds::EMPTY, Bounds::union),
            counts: Counts {
                triangles: count(Shape::Triangle),
                lines: count(Shape::Line),
                points: count(Shape::Point),
            },
            face_count: primitives().map(|p| data.face(p).saturating_add(1)).max().unwrap_or(0),
            clusters,
            materials,
            parts: data.parts,
        }
    }
}

impl Members<'_> {
    /// A value for each lane. Spare lanes repeat the first, so that they compute nothing odd.
    fn map<T: Copy>(self, value: impl Fn(usize) -> T) -> [T; CLUSTER_SIZE] {
        let mut lanes = [value(self.0[0] as usize); CLUSTER_SIZE];
        for (lane, &primitive) in lanes.iter_mut().zip(self.0).skip(1) {
            *lane = value(primitive as usize);
        }
        lanes
    }

    fn corners(self, values: impl Fn(usize) -> [u32; 3]) -> [Lanes<u32>; 3] {
        let lanes = self.map(values);
        array::from_fn(|corner| Lanes::from_fn(|lane| lanes[lane][corner]))
    }

    fn axes<const N: usize>(self, vectors: impl Fn(usize) -> [[f32; N]; 3]) -> [[Lanes<f32>; N]; 3] {
        let lanes = self.map(vectors);
        array::from_fn(|corner| array::from_fn(|axis| Lanes::from_fn(|lane| lanes[lane][corner][axis])))
    }

    fn cluster(self, data: &MeshData, has_twin: &[bool]) -> Cluster {
        let (shape, material) = batch(data, self.0[0]);
        let twins = self.0.iter().rev().fold(0, |bits, &p| bits << 1 | u16::from(has_twin[p as usize]));
        Cluster { shape, material, lanes: u16::MAX >> (CLUSTER_SIZE - self.0.len()), twins }
    }
}

fn for_each<T: Send>(clusters: &[Members<'_>], value: impl Fn(Members<'_>) -> T + Sync) -> Vec<T> {
    clusters.par_iter().map(|&members| value(members)).collect()
}

fn enclose(group: &[Members<'_>], data: &MeshData, normals: &Normals<'_>) -> ClusterBounds {
    let mut bounds = ClusterBounds::default();
    for (lane, members) in group.iter().enumerate() {
        let primitives = members.0.iter().map(|&primitive| primitive as usize);
        let points = primitives.clone().flat_map(|primitive| data.points(primitive));
        bounds.enclose(lane, points, primitives.map(|primitive| normals.facets[primitive].normal));
    }
    bounds
}

fn uvs(data: &MeshData, materials: &[Material], primitive: usize) -> [Vec2; 3] {
    let transform = materials[data.material(primitive) as usize].uv_transform;
    let last = 2 - data.shape(primitive) as usize;
    [0, 1, 2].map(|corner| transform.transform_point2(data.uv(primitive, corner.min(last))))
}

fn colours(data: &MeshData, primitive: usize) -> [u32; 3] {
    data.vertices(primitive).map(|vertex| {
        let [red, green, blue] = data.colours[vertex];
        u32::from_be_bytes([0, red, green, blue])
    })
}
