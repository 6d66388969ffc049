use fastrand::Rng;
use glam::DVec3;
use itertools::Itertools;
use strum::VariantArray;

use super::*;
use crate::scene::Bounds;

/// Rooms in a row, some of whose doors are closed.
fn corridor(rng: &mut Rng, count: u32) -> Rooms {
    let mut rooms = Rooms::default();
    let cell = |x: u32| Bounds { min: DVec3::X * f64::from(x), max: DVec3::X * f64::from(x) + 1.0 };
    for x in 0..count {
        rooms.add(cell(x));
    }
    for (one, other) in rooms.ids().tuple_windows() {
        let door = rooms.join(one, other, cell(0));
        rooms.set_open(door, rng.bool());
    }
    rooms
}

/// On a coarse grid about zero, so that many boxes start level or only touch.
fn scatter(rng: &mut Rng, count: usize, rooms: &Rooms) -> Vec<Body> {
    let body = |_| {
        let mut grid =
            |range: std::ops::Range<i8>| Vec3::from([(); 3].map(|()| f32::from(rng.i8(range.clone()))));
        let (centre, half_size) = (grid(-30..30), grid(0..5));
        let room = rooms.ids().nth(rng.usize(..=rooms.ids().len()));
        Body { moved: rng.bool(), room, ..Body::around(centre, half_size) }
    };
    (0..count).map(body).collect()
}

fn brute_force(bodies: &[Body], rooms: &Rooms) -> Vec<[u32; 2]> {
    let can_meet = |a: &Body, b: &Body| match (a.room, b.room) {
        (Some(one), Some(other)) => one == other || rooms.adjoining(one).contains(&other),
        _ => true,
    };
    let collide = |a: &Body, b: &Body| a.overlaps(b) && (a.moved || b.moved) && can_meet(a, b);
    let pairs = (0..bodies.len() as u32).array_combinations();
    pairs.filter(|&[a, b]| collide(&bodies[a as usize], &bodies[b as usize])).collect()
}

#[test]
fn every_sort_finds_what_brute_force_does_step_after_step() {
    for (seed, &sort) in itertools::iproduct!(0..6, Sort::VARIANTS) {
        let mut rng = Rng::with_seed(seed);
        let rooms = corridor(&mut rng, seed as u32);
        let mut bodies = scatter(&mut rng, 400, &rooms);
        let mut broad_phase = BroadPhase::new(sort);
        for step in 0..4 {
            let expected = brute_force(&bodies, &rooms);
            assert!(!expected.is_empty());
            assert_eq!(broad_phase.pairs(&bodies, &rooms), expected, "seed {seed}, {sort}, step {step}");
            bodies.truncate(bodies.len() - rng.usize(..20));
            for body in bodies.iter_mut().filter(|body| body.moved) {
                let shift = Vec3::X * (rng.f32() - 0.5);
                (body.min, body.max) = (body.min + shift, body.max + shift);
            }
        }
    }
}

#[test]
fn pairs_are_found_across_tasks() {
    let rooms = Rooms::default();
    let bodies = scatter(&mut Rng::with_seed(1), BODIES_PER_TASK + 500, &rooms);
    assert_eq!(BroadPhase::default().pairs(&bodies, &rooms), brute_force(&bodies, &rooms));
}

#[test]
fn still_bodies_and_closed_doors_cost_no_checks() {
    let mut rooms = Rooms::default();
    let [hall, study] = [0.0, 1.0].map(|x| rooms.add(Bounds { min: DVec3::X * x, max: DVec3::X * x + 1.0 }));
    let door = rooms.join(hall, study, Bounds { min: DVec3::X, max: DVec3::ONE });
    let body = |room, moved| Body { moved, room: Some(room), ..Body::around(Vec3::X, Vec3::ONE) };
    let bodies = [body(hall, false), body(hall, false), body(hall, false), body(study, true)];
    let mut broad_phase = BroadPhase::default();
    for (is_open, checks) in [(true, 3), (false, 0)] {
        rooms.set_open(door, is_open);
        broad_phase.pairs(&bodies, &rooms);
        assert_eq!(broad_phase.stats().checks, checks);
    }
}

#[test]
fn boxes_without_end_or_place_do_no_harm() {
    let bodies = [
        Body::around(Vec3::ZERO, Vec3::INFINITY),
        Body::around(Vec3::NAN, Vec3::ONE),
        Body::around(Vec3::splat(-1e30), Vec3::ONE),
    ];
    let mut broad_phase = BroadPhase::default();
    assert_eq!(broad_phase.pairs(&bodies, &Rooms::default()), [[0, 2]]);
    assert!(broad_phase.pairs(&[], &Rooms::default()).is_empty());
}
