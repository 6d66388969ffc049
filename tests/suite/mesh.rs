//! What building a mesh keeps, and what it works out.

use impasto::{
    glam::{Vec3, vec3},
    scene::{Material, Mesh, MeshData},
};

/// A flat grid of squares, with its triangles in a random order.
fn shuffled_grid(side: u32) -> MeshData {
    let grid = |side| (0..side).flat_map(move |row| (0..side).map(move |column| (row, column)));
    let square = |(row, column): (u32, u32)| {
        let (near, far) = (row * (side + 1) + column, (row + 1) * (side + 1) + column);
        [[near, near + 1, far + 1], [near, far + 1, far]]
    };
    let mut corners: Vec<_> = grid(side).flat_map(square).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut corners);
    let positions = grid(side + 1).map(|(row, column)| vec3(column as f32, row as f32, 0.0)).collect();
    MeshData { positions, corners, ..MeshData::default() }
}

#[test]
fn every_primitive_is_kept_once_with_its_own_material() {
    let mut random = fastrand::Rng::with_seed(2);
    // Few distinct coordinates make ties and faces with no area.
    for (count, steps) in [(1, 9), (17, 9), (257, 1), (700, 3), (20_000, 2), (20_000, 1000)] {
        let positions: Vec<Vec3> =
            (0..300).map(|_| [(); 3].map(|()| random.u32(..steps) as f32).into()).collect();
        let corners: Vec<_> = (0..count).map(|_| [(); 3].map(|()| random.u32(..300))).collect();
        let material_of: Vec<_> = (0..count).map(|_| random.u32(..2)).collect();
        let materials = vec![Material::coloured(Vec3::ZERO), Material::coloured(Vec3::ONE)];
        let data = MeshData { positions, corners, material_of, materials, ..MeshData::default() };
        let mesh = Mesh::new(data.clone());
        let mut faces = Vec::new();
        for primitive in mesh.primitives() {
            let face = primitive.face() as usize;
            assert_eq!(primitive.corners(), data.corners[face].map(|vertex| data.positions[vertex as usize]));
            assert_eq!(primitive.material().colour.x, data.material_of[face] as f32);
            faces.push(face);
        }
        faces.sort_unstable();
        assert!(faces.into_iter().eq(0..count));
    }
}

#[test]
fn clusters_are_compact_whatever_the_order_of_the_file() {
    let mesh = Mesh::new(shuffled_grid(100));
    let corners: Vec<Vec3> = mesh.primitives().flat_map(|primitive| primitive.corners()).collect();
    let box_area = |cluster: &[Vec3]| {
        let (low, high) =
            cluster.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &p| (low.min(p), high.max(p)));
        (high - low).truncate().element_product()
    };
    let covered: f32 = corners.chunks(3 * 16).map(box_area).sum();
    assert_eq!(mesh.cluster_count(), 20_000 / 16);
    assert!(covered < 1.8 * 100.0 * 100.0, "the boxes cover {covered}");
}

#[test]
fn only_a_reversed_copy_is_a_twin() {
    let mut data = shuffled_grid(30);
    let (count, [a, b, c]) = (data.corners.len() as u32, data.corners[7]);
    data.positions.push(data.positions[a as usize] * vec3(1.0, 1.0, -1.0));
    data.corners.extend([data.corners[3], [b, data.positions.len() as u32 - 1, c]]);
    let mesh = Mesh::new(data);
    let mut twins: Vec<_> = mesh.primitives().filter(|p| p.has_twin()).map(|p| p.face()).collect();
    twins.sort_unstable();
    assert_eq!(twins, [7, count + 1]);
}

#[test]
fn a_prism_of_loose_triangles_is_round_with_flat_ends_at_any_scale() {
    const SIDES: u32 = 200;
    for scale in [1e-12, 1.0, 1e12] {
        let rim = |side: u32, z: f32| {
            let (sine, cosine) = (std::f32::consts::TAU * (side % SIDES) as f32 / SIDES as f32).sin_cos();
            vec3(cosine, sine, z)
        };
        let slice = |side: u32| {
            let [a, b, c, d] = [rim(side, 0.0), rim(side + 1, 0.0), rim(side + 1, 1.0), rim(side, 1.0)];
            [a, b, c, a, c, d, Vec3::Z, d, c].map(|corner| corner * scale)
        };
        let corners = (0..3 * SIDES).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner)).collect();
        let mesh = Mesh::new(MeshData {
            positions: (0..SIDES).flat_map(slice).collect(),
            corners,
            ..MeshData::default()
        });
        for triangle in mesh.primitives() {
            for (corner, normal) in triangle.corners().into_iter().zip(triangle.normals().unwrap()) {
                let expected = if triangle.face() % 3 == 2 { Vec3::Z } else { (corner / scale).with_z(0.0) };
                assert!(normal.distance(expected) < 0.008, "{normal} for {expected}");
            }
        }
    }
}
