//! Jointed figures that walk through a house, tangle their limbs, and turn away when they collide.

mod figure;
mod herd;
mod house;

use glam::{DVec3, dvec3};

use self::{
    figure::{Figure, Species},
    herd::{Herd, STEPS_PER_SECOND},
    house::House,
};
use super::{Demo, Motion, palette::ACCENTS};
use crate::{
    broad_phase,
    scene::{Camera, NodeId, Scene},
};

/// The walk starts again after this many seconds, which bounds the cost of a jump in time.
const PERIOD: f64 = 600.0;

#[derive(Debug)]
struct Monsters {
    house: House,
    herd: Herd,
    figures: Vec<Figure>,
    /// The leaf of each of the house's doors.
    leaves: Vec<NodeId>,
}

/// The house from above, through its one-sided ceilings.
pub fn from_above() -> Demo {
    demo(Camera::new(dvec3(23.5, 14.5, 32.5), dvec3(16.5, 0.0, 20.0), DVec3::Y))
}

/// The house from a corner of one room, where walls and doors shut most others off.
pub fn from_inside() -> Demo {
    demo(Camera { fov: 60.0, ..Camera::new(dvec3(22.6, 1.9, 22.2), dvec3(20.0, 1.2, 20.6), DVec3::Y) })
}

fn demo(camera: Camera) -> Demo {
    let (house, mut scene) = (House::new(), Scene::default());
    let leaves = house.build(&mut scene);
    let herd = Herd::new(&house);
    let species = ACCENTS.map(Species::new);
    let figures =
        species.iter().cycle().take(herd.walkers.len()).map(|kind| kind.add_to(&mut scene)).collect();
    Demo::moving(scene, camera, Monsters { house, herd, figures, leaves })
}

impl Motion for Monsters {
    fn pose(&mut self, seconds: f64, scene: &mut Scene) {
        let steps = (seconds.rem_euclid(PERIOD) * f64::from(STEPS_PER_SECOND)).round() as u32;
        if steps < self.herd.steps {
            self.herd = Herd::new(&self.house);
        }
        while self.herd.steps < steps {
            self.herd.step(&self.house);
        }
        for (figure, walker) in self.figures.iter().zip(&self.herd.walkers) {
            figure.pose(walker, scene);
        }
        for (door, &leaf, &opening) in itertools::izip!(&self.house.doors, &self.leaves, &self.herd.openings)
        {
            scene.node_mut(leaf).transform = door.leaf_place(opening);
            scene.set_open(door.portal, opening > 0.0);
        }
        scene.tag_rooms();
    }

    fn broad_phase(&self) -> Option<broad_phase::Stats> {
        Some(self.herd.broad_phase.stats())
    }
}
