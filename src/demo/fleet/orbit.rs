//! Motion under one body's gravity.
//!
//! Kepler's ellipse solves Newton's law for any moment at once, so the fleet can jump in time and
//! never drifts, as it would if it were integrated in steps.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Affine3A, Mat3A, Quat, Vec2, Vec3A};

/// The planet's mass times the constant of gravity. A ship that skimmed it would circle in 5 minutes.
const GRAVITY: f64 = 4.4e-4;
const MAX_ECCENTRICITY: f32 = 0.012;
/// In radians.
const MAX_INCLINATION: f32 = 0.02;

/// A nearly circular ellipse with a focus at the origin.
#[derive(Clone, Copy, Debug)]
pub struct Orbit {
    /// From the ellipse's centre to its nearest point to the planet.
    major: Vec3A,
    /// From the centre to where a ship is a quarter turn later.
    minor: Vec3A,
    pole: Vec3A,
    eccentricity: f32,
    /// The mean anomaly's rate, in radians a second.
    rate: f64,
}

impl Orbit {
    /// An orbit near the plane y = 0, whose semi-major axis is `radius`.
    pub fn random(radius: f32, rng: &mut Rng) -> Self {
        let [node, periapsis] = [(); 2].map(|()| Quat::from_rotation_y(rng.f32() * TAU));
        let turn = node * Quat::from_rotation_x(rng.f32() * MAX_INCLINATION) * periapsis;
        let eccentricity = rng.f32() * MAX_ECCENTRICITY;
        Self {
            major: turn * Vec3A::X * radius,
            minor: turn * Vec3A::NEG_Z * radius * (1.0 - eccentricity * eccentricity).sqrt(),
            pole: turn * Vec3A::Y,
            eccentricity,
            rate: (GRAVITY / f64::from(radius).powi(3)).sqrt(),
        }
    }

    /// The cosine and sine of the angle that the mean anomaly gains in `seconds`.
    pub fn advance(&self, seconds: f64) -> Vec2 {
        glam::DVec2::from_angle(self.rate * seconds).as_vec2()
    }

    /// Where a ship is, flying along its +Z, given its mean anomaly's cosine and sine.
    #[inline]
    pub fn place(&self, mean: Vec2) -> Affine3A {
        // The series for Kepler's equation errs by the cube of the eccentricity: 1e-6 radians here.
        let lead = self.eccentricity * mean.y * (1.0 + self.eccentricity * mean.x);
        let eccentric = mean.rotate(Vec2::new(1.0 - lead * lead / 2.0, lead));
        let forward = (self.minor * eccentric.x - self.major * eccentric.y).normalize();
        Affine3A {
            matrix3: Mat3A::from_cols(self.pole.cross(forward), self.pole, forward),
            translation: self.major * (eccentric.x - self.eccentricity) + self.minor * eccentric.y,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ship_goes_where_newtons_law_takes_it() {
        const STEP: f64 = 0.01;
        let mut rng = Rng::with_seed(1);
        for radius in [1.3, 1.8, 2.4] {
            let orbit = Orbit::random(radius, &mut rng);
            let place = |seconds| orbit.place(orbit.advance(seconds));
            // The speed at the start follows from the orbit's energy.
            let mut at = place(0.0).translation.as_dvec3();
            let speed = (GRAVITY * (2.0 / at.length() - 1.0 / f64::from(radius))).sqrt();
            let mut velocity = place(0.0).z_axis.as_dvec3() * speed;
            for _ in 0..20_000 {
                at += velocity * STEP / 2.0;
                velocity -= at * GRAVITY / at.length().powi(3) * STEP;
                at += velocity * STEP / 2.0;
            }
            assert!(at.distance(place(200.0).translation.as_dvec3()) < 1e-5, "radius {radius}");
        }
    }
}
