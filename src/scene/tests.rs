use fastrand::Rng;
use glam::{DVec2, Vec3, dvec3};
use itertools::Itertools;

use super::*;

fn triangle() -> Arc<Mesh> {
    let positions = vec![Vec3::ZERO, Vec3::X, Vec3::Y];
    Arc::new(Mesh::new(MeshData { positions, corners: vec![[0, 1, 2]], ..MeshData::default() }))
}

fn at(x: f64, z: f64) -> DAffine3 {
    DAffine3::from_translation(dvec3(x, 1.0, z))
}

fn drawn(scene: &Scene, camera: &Camera, walls_hide: bool) -> Vec<usize> {
    let sight = scene.sight(&Window::new(camera, DVec2::splat(100.0), 1.0), walls_hide);
    scene.instances(0..scene.nodes.len(), &sight).map(|placed| placed.node).collect()
}

fn looking(from: f64, to: f64) -> Camera {
    Camera::new(dvec3(from, 2.0, 5.0), dvec3(to, 2.0, 5.0), DVec3::Y)
}

/// Three rooms in a row along x, with a triangle in each. The second door is off to one side.
fn suite() -> (Scene, [PortalId; 2], [NodeId; 3]) {
    let (mut scene, mut rooms) = (Scene::default(), Rooms::with_walls(0.25));
    let starts = [0.0, 10.0, 20.0];
    let [a, b, c] = starts.map(|x| rooms.add(Bounds { min: DVec3::X * x, max: dvec3(x + 10.0, 4.0, 10.0) }));
    let hole = |x, z| Bounds { min: dvec3(x, 0.0, z), max: dvec3(x, 3.0, z + 1.0) };
    let doors = [rooms.join(a, b, hole(10.0, 4.5)), rooms.join(b, c, hole(20.0, 7.0))];
    let nodes = starts.map(|x| scene.add(Node::new(triangle()).at(at(x + 5.0, 5.0))));
    scene.set_rooms(rooms);
    (scene, doors, nodes)
}

#[test]
fn sight_passes_only_through_open_portals_that_line_up() {
    let (mut scene, doors, _) = suite();
    assert_eq!(drawn(&scene, &looking(1.0, 30.0), true), [0, 1]);
    assert_eq!(drawn(&scene, &looking(9.0, 30.0), true), [0, 1, 2]);
    assert_eq!(drawn(&scene, &looking(9.0, 0.0), true), [0]);
    scene.set_open(doors[0], false);
    assert_eq!(drawn(&scene, &looking(9.0, 30.0), true), [0]);
}

#[test]
fn walls_that_cannot_be_trusted_reject_only_what_is_out_of_view() {
    let (mut scene, doors, _) = suite();
    doors.into_iter().for_each(|door| scene.set_open(door, false));
    assert_eq!(drawn(&scene, &looking(15.0, 30.0), true), [1]);
    assert_eq!(drawn(&scene, &looking(15.0, 30.0), false), [1, 2], "clear walls");
    assert_eq!(drawn(&scene, &looking(19.9, 30.0), true), [1, 2], "inside a wall");
    assert_eq!(drawn(&scene, &looking(-5.0, 30.0), true), [0, 1, 2], "outdoors");
    assert_eq!(drawn(&scene, &Camera { near: 6.0, ..looking(15.0, 30.0) }, true), [2], "clipped wall");
}

#[test]
fn an_object_takes_its_children_from_room_to_room() {
    let (mut scene, doors, [_, walker, _]) = suite();
    let camera = looking(1.0, 30.0);
    scene.set_open(doors[0], false);
    let hat = scene.add(Node::new(triangle()).under(walker));
    for (x, room, shown) in [(15.0, 1, &[0][..]), (9.5, 0, &[0, 1, 3]), (5.0, 0, &[0, 1, 3]), (25.0, 2, &[0])]
    {
        scene.node_mut(walker).transform = at(x, 5.0);
        assert_eq!(drawn(&scene, &camera, true), [0, 1, 3], "untagged at {x}");
        scene.tag_rooms();
        assert_eq!(scene.room_of(hat).map(RoomId::index), Some(room));
        assert_eq!(drawn(&scene, &camera, true), shown, "tagged at {x}");
    }
    scene.node_mut(hat).transform = at(-20.0, 0.0);
    scene.tag_rooms();
    assert_eq!(scene.room_of(walker), None, "it spans three rooms");
    assert_eq!(drawn(&scene, &camera, true), [0, 1, 3]);
}

#[test]
fn any_run_of_any_forest_places_what_each_nodes_own_ancestry_says() {
    fn place(scene: &Scene, index: usize) -> Option<DAffine3> {
        let node = &scene.nodes[index];
        let parent = node.parent.map_or(Some(DAffine3::IDENTITY), |parent| place(scene, parent.index()))?;
        Some(parent * node.transform)
            .filter(|to| node.visible && node.range.contains(&to.translation.length()))
    }
    let (mesh, sight) = (triangle(), Sight { eye: DVec3::ZERO, rooms: Vec::new() });
    for seed in 0..200 {
        let (mut rng, mut scene) = (Rng::with_seed(seed), Scene::default());
        for index in 0..60_u32 {
            let node = if rng.u8(..4) == 0 { Node::group() } else { Node::new(mesh.clone()) };
            let parent = index.checked_sub(rng.u32(1..5)).filter(|_| rng.u8(..6) > 0).map(NodeId);
            let node = node.at(at(rng.f64(), rng.f64())).within(rng.f64()..rng.f64() * 40.0);
            scene.add(Node { parent, visible: rng.u8(..10) > 0, ..node });
        }
        let run = rng.usize(..30)..rng.usize(30..=60);
        let with_meshes = run.clone().filter(|&index| scene.nodes[index].mesh.is_some());
        let expected = with_meshes.filter_map(|index| Some((index, place(&scene, index)?))).collect_vec();
        let walked = scene.instances(run, &sight).map(|placed| (placed.node, placed.to_world)).collect_vec();
        assert_eq!(walked, expected, "seed {seed}");
    }
}
