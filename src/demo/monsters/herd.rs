//! Where the monsters go: a simulation in fixed steps, so that it repeats.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Vec2, Vec3};
use itertools::{Itertools, iproduct};

use super::house::{self, House, PEDESTAL, raised};
use crate::{
    broad_phase::{Body, BroadPhase},
    scene::Rooms,
};

pub const STEPS_PER_SECOND: u32 = 60;
const STEP: f32 = 1.0 / STEPS_PER_SECOND as f32;
const WALKERS_PER_ROOM: u32 = 4;
/// A body's radius in metres. Arms reach twice as far, so those of neighbours tangle.
const RADIUS: f32 = 0.45;
/// Radians a second.
const TURN_RATE: f32 = 4.0;
/// A door opens while a walker is this many metres from it, in [`DOOR_SECONDS`].
const DOOR_RANGE: f32 = 1.7;
const DOOR_SECONDS: f32 = 0.4;
/// How far before and beyond a door a walker aims, so as to meet it squarely.
const APPROACH: f32 = 1.3;
/// How long a walker tries for a goal, and how long it retreats from a collision, in seconds.
const PATIENCE: f32 = 10.0;
const RETREAT: f32 = 1.2;

#[derive(Debug)]
pub struct Herd {
    pub walkers: Vec<Walker>,
    /// How far each of the house's doors is open, from 0 to 1.
    pub openings: Vec<f32>,
    pub steps: u32,
    pub broad_phase: BroadPhase,
    rooms: Rooms,
    /// The walkers, then the pedestals.
    bodies: Vec<Body>,
    rng: Rng,
}

#[derive(Debug)]
pub struct Walker {
    pub at: Vec2,
    /// A unit vector.
    pub facing: Vec2,
    /// Metres walked.
    pub distance: f32,
    /// Rises to 1 while it retreats, and falls back to 0.
    pub fright: f32,
    speed: f32,
    goal: Goal,
    /// Seconds until it gives up its goal.
    patience: f32,
}

#[derive(Clone, Copy, Debug)]
enum Goal {
    /// Reach one point, then the other, on the far side of a door.
    Door([Vec2; 2]),
    Point(Vec2),
    /// Retreat in a direction.
    Away(Vec2),
}

impl Herd {
    pub fn new(house: &House) -> Self {
        let mut rng = Rng::with_seed(7);
        let walkers = iproduct!(house::middles(), 0..WALKERS_PER_ROOM).map(|(middle, place)| {
            let angle = (place as f32 + rng.f32() * 0.6) / WALKERS_PER_ROOM as f32 * TAU;
            Walker::new(middle + Vec2::from_angle(angle) * (1.5 + rng.f32() * 1.3), &mut rng)
        });
        let (walkers, rooms) = (walkers.collect_vec(), house.rooms.clone());
        let pedestals = house::middles().map(|at| Body { moved: false, ..body(at, PEDESTAL, &rooms) });
        let bodies = walkers.iter().map(|walker| body(walker.at, RADIUS, &rooms)).chain(pedestals).collect();
        let openings = vec![0.0; house.doors.len()];
        Self { walkers, openings, steps: 0, broad_phase: BroadPhase::default(), rooms, bodies, rng }
    }

    pub fn step(&mut self, house: &House) {
        for (walker, its_body) in self.walkers.iter_mut().zip(&mut self.bodies) {
            walker.walk(&mut self.rng);
            *its_body = body(walker.at, RADIUS, &self.rooms);
        }
        for (door, opening) in house.doors.iter().zip(&mut self.openings) {
            let is_wanted = self.walkers.iter().any(|walker| walker.at.distance(door.middle) < DOOR_RANGE);
            *opening = eased(*opening, is_wanted, DOOR_SECONDS);
            self.rooms.set_open(door.portal, *opening > 0.0);
        }
        for &[one, other] in self.broad_phase.pairs(&self.bodies, &self.rooms) {
            for [walker, obstacle] in [[one, other], [other, one]] {
                if let Some(walker) = self.walkers.get_mut(walker as usize) {
                    walker.meet(&self.bodies[obstacle as usize]);
                }
            }
        }
        self.steps += 1;
    }
}

impl Walker {
    fn new(at: Vec2, rng: &mut Rng) -> Self {
        let (facing, distance) = (Vec2::from_angle(rng.f32() * TAU), rng.f32() * 10.0);
        let speed = 0.8 + rng.f32() * 0.5;
        Self { at, facing, distance, fright: 0.0, speed, goal: Goal::Point(at), patience: 0.0 }
    }

    fn walk(&mut self, rng: &mut Rng) {
        self.patience -= STEP;
        let way = match self.goal {
            Goal::Door([point, _]) | Goal::Point(point) => point - self.at,
            Goal::Away(direction) => direction,
        };
        if way.length() < RADIUS || self.patience <= 0.0 {
            (self.goal, self.patience) = (self.next_goal(rng), PATIENCE);
        } else {
            self.facing = self.facing.rotate_towards(way, TURN_RATE * STEP).normalize();
        }
        self.at = house::clear_of_walls(self.at + self.facing * self.speed * STEP, RADIUS);
        self.distance += self.speed * STEP;
        self.fright = eased(self.fright, matches!(self.goal, Goal::Away(_)), RETREAT / 4.0);
    }

    fn next_goal(&self, rng: &mut Rng) -> Goal {
        match self.goal {
            Goal::Door([_, beyond]) if self.patience > 0.0 => Goal::Point(beyond),
            _ => rng
                .choice(house::exits(self.at).collect_vec())
                .map_or(self.goal, |(door, out)| Goal::Door([door - out * APPROACH, door + out * APPROACH])),
        }
    }

    /// The narrow phase: bodies are round, so boxes that overlap need not touch.
    fn meet(&mut self, obstacle: &Body) {
        let centre = obstacle.min.midpoint(obstacle.max);
        let (away, distance) = (self.at - Vec2::new(centre.x, centre.z)).normalize_and_length();
        let depth = RADIUS + (obstacle.max.x - centre.x) - distance;
        if depth > 0.0 {
            self.at += away * depth / 2.0;
            (self.goal, self.patience) = (Goal::Away(away), RETREAT);
        }
    }
}

fn body(at: Vec2, radius: f32, rooms: &Rooms) -> Body {
    let centre = raised(at, radius);
    Body { room: rooms.at(centre.into()), ..Body::around(centre, Vec3::splat(radius)) }
}

/// A share from 0 to 1, one step on its way up or down. The whole way takes `seconds`.
fn eased(share: f32, rises: bool, seconds: f32) -> f32 {
    (share + if rises { STEP } else { -STEP } / seconds).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn walkers_change_rooms_and_turn_away_rather_than_pass_through_one_another() {
        let house = House::new();
        let mut herd = Herd::new(&house);
        let homes = herd.bodies.iter().map(|body| body.room).collect_vec();
        let mut frights = 0;
        for _ in 0..30 * STEPS_PER_SECOND {
            herd.step(&house);
            frights += herd.walkers.iter().filter(|walker| walker.patience == RETREAT).count();
            for [one, other] in herd.walkers.iter().array_combinations() {
                assert!(one.at.distance(other.at) > 1.5 * RADIUS, "step {}", herd.steps);
            }
        }
        assert!(frights > herd.walkers.len());
        assert!(herd.bodies.iter().all(|body| body.room.is_some()));
        let travellers = herd.bodies.iter().zip(homes).filter(|(body, home)| body.room != *home).count();
        assert!(travellers > herd.walkers.len() / 4, "{travellers}");
    }
}
