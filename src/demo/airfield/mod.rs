//! An airfield at dusk with 8,000 detailed lights, nearly all of which are out of range and cost
//! next to nothing. Lengths are in metres, and the runways point along -Z.

mod lights;
mod scenery;

use glam::{DAffine3, DQuat, DVec3, dvec3};

use super::{Demo, Motion};
use crate::scene::{Camera, Node, NodeId, Scene};

/// The x of each runway's centre line.
const RUNWAYS: [f32; 4] = [0.0, 800.0, -800.0, -1600.0];
const RUNWAY_LENGTH: f32 = 3000.0;
const RUNWAY_HALF_WIDTH: f32 = 22.5;
/// From a runway's centre line to its taxiway's.
const TAXIWAY: f32 = -75.0;
const TAXIWAY_HALF_WIDTH: f32 = 11.0;

/// An airliner that takes off, again and again.
#[derive(Debug)]
struct Departure(NodeId);

pub fn demo() -> Demo {
    let mut scene = Scene::default();
    scene.add(Node::new(scenery::sky()));
    scene.add(Node::new(scenery::ground()));
    let airliner = scene.add(Node::new(scenery::airliner()));
    lights::add_to(&mut scene);
    let camera = Camera::new(dvec3(17.0, 3.2, 11.0), dvec3(4.0, 2.0, -20.0), DVec3::Y);
    Demo::moving(scene, Camera { fov: 42.0, ..camera }, Departure(airliner))
}

impl Motion for Departure {
    fn pose(&mut self, seconds: f64, scene: &mut Scene) {
        const PERIOD: f64 = 50.0;
        const ACCELERATION: f64 = 2.4;
        const ROLL: f64 = 700.0;
        const CLIMB: f64 = 0.18;
        let run = ACCELERATION * seconds.rem_euclid(PERIOD).powi(2) / 2.0;
        // The path is a hyperbola, which bends smoothly from the runway into the climb.
        let (flown, bend) = ((run - ROLL).max(0.0), 150.0);
        let height = CLIMB * (flown.hypot(bend) - bend);
        let pitch = DQuat::from_rotation_x(CLIMB * flown / flown.hypot(bend));
        scene.node_mut(self.0).transform =
            DAffine3::from_rotation_translation(pitch, dvec3(0.0, height, -48.0 - run));
    }
}
