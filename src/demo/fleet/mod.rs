//! 200,000 ships in orbit around a planet, with a flare wherever two come too close.
//!
//! Every ship is a node of its own and moves every frame. The planet's radius is the unit of length.

mod meshes;
mod orbit;

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{DAffine3, DVec3, Vec2, Vec3, dvec3};
use rayon::prelude::*;

use self::orbit::Orbit;
use super::{Demo, Motion, palette::ACCENTS};
use crate::{
    broad_phase::{self, Body, BroadPhase},
    scene::{Camera, Node, Rooms, Scene},
    sort::Sort,
};

const SHIPS: usize = 200_000;
/// Ships that follow one another along one orbit.
const CONVOY: usize = 50;
const SHIP_LENGTH: f32 = 0.004;
/// The least and greatest radius of each ring of orbits.
const RINGS: [(f32, f32); ACCENTS.len()] = [(1.3, 1.45), (1.5, 1.7), (1.74, 1.9), (2.0, 2.16), (2.2, 2.4)];
/// More than the pairs of any moment.
const FLARES: usize = 4000;

/// The scene's nodes are the ships, then the flares, then the planet.
#[derive(Debug)]
struct Fleet {
    /// One for each convoy.
    orbits: Vec<Orbit>,
    /// The cosine and sine of each ship's mean anomaly at time 0.
    phases: Vec<Vec2>,
    bodies: Vec<Body>,
    broad_phase: BroadPhase,
}

pub fn demo() -> Demo {
    let (mut scene, mut rng) = (Scene::default(), Rng::with_seed(3));
    let (mut orbits, mut phases) = (Vec::new(), Vec::new());
    for ((inner, outer), colour) in RINGS.into_iter().zip(ACCENTS) {
        let ship = meshes::ship(colour, SHIP_LENGTH);
        for _ in 0..SHIPS / CONVOY / RINGS.len() {
            let (radius, head) = (inner + (outer - inner) * rng.f32(), rng.f32() * TAU);
            let spacing = SHIP_LENGTH * (2.5 + 3.0 * rng.f32()) / radius;
            orbits.push(Orbit::random(radius, &mut rng));
            for place in 0..CONVOY {
                phases.push(Vec2::from_angle(head + place as f32 * spacing));
                scene.add(Node::new(ship.clone()));
            }
        }
    }
    let flare = meshes::flare(SHIP_LENGTH);
    for _ in 0..FLARES {
        scene.add(Node::new(flare.clone()));
    }
    scene.add(Node::new(meshes::planet()));

    let bodies = vec![Body::around(Vec3::ZERO, Vec3::ZERO); SHIPS];
    // Ships pass dozens of others in a frame, which is more than a delta sort gains from.
    let broad_phase = BroadPhase::new(Sort::Radix);
    let camera = Camera::new(dvec3(0.5, 0.055, 2.3), dvec3(0.55, 0.0, 0.0), dvec3(0.22, 1.0, 0.0));
    Demo::moving(scene, Camera { fov: 55.0, ..camera }, Fleet { orbits, phases, bodies, broad_phase })
}

impl Motion for Fleet {
    fn pose(&mut self, seconds: f64, scene: &mut Scene) {
        let (ships, rest) = scene.nodes_mut().split_at_mut(SHIPS);
        let convoys = (
            ships.par_chunks_mut(CONVOY),
            self.bodies.par_chunks_mut(CONVOY),
            self.phases.par_chunks(CONVOY),
            &self.orbits,
        );
        convoys.into_par_iter().for_each(|(ships, bodies, phases, orbit)| {
            let advance = orbit.advance(seconds);
            for (ship, body, &phase) in itertools::izip!(ships, bodies, phases) {
                let place = orbit.place(advance.rotate(phase));
                ship.transform = place.as_daffine3();
                *body = Body::around(place.translation.into(), Vec3::splat(SHIP_LENGTH / 4.0));
            }
        });

        let mut pairs = self.broad_phase.pairs(&self.bodies, &Rooms::default()).iter();
        for flare in &mut rest[..FLARES] {
            let ends = pairs.next().map(|pair| pair.map(|ship| ships[ship as usize].transform.translation));
            flare.visible = ends.is_some();
            flare.transform =
                DAffine3::from_translation(ends.map_or(DVec3::ZERO, |[one, other]| one.midpoint(other)));
        }
    }

    fn broad_phase(&self) -> Option<broad_phase::Stats> {
        Some(self.broad_phase.stats())
    }
}
