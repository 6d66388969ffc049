//! Frame time against polygon count, to show where one method overtakes another.
//!
//! The scenes are random triangles in a ball, which shrink as they multiply so that the picture is
//! covered equally deep at every count.

use std::time::Duration;

use glam::{DVec3, Vec3};
use serde::Serialize;

use super::{Race, Route, Run};
use crate::{
    Camera, Scene, Settings, Size,
    scene::{Mesh, MeshData},
};

const FRAMES: u32 = 5;
/// An entrant whose first frame took longer than this is not given the next, larger scene.
const PATIENCE: Duration = Duration::from_secs(5);
/// The distance of a triangle's corners from its middle, times the square root of their number.
/// The ball is then about three layers deep.
const REACH: f32 = 4.0;
const SEED: u64 = 1974;

/// One entrant's times.
#[derive(Clone, Debug, Serialize)]
pub struct Curve {
    /// The entrant's name.
    pub name: String,
    /// Polygon counts, and the median frame at each in milliseconds.
    pub points: Vec<(u32, f64)>,
    /// Why there are no more points, if they end early.
    pub stopped: Option<String>,
}

/// Measures entrants on scenes of growing size.
#[derive(Clone, Debug)]
pub struct Scaling {
    entrants: Vec<Settings>,
    curves: Vec<Curve>,
    size: Size,
}

impl Scaling {
    /// Polygon counts that are evenly spread on a logarithmic axis.
    pub const COUNTS: [u32; 11] = [10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000, 300_000, 1_000_000];

    /// Starts a curve for the settings of each of `runs`.
    pub fn new(runs: &[Run], size: Size) -> Self {
        let curve = |run: &Run| Curve { name: run.name(), points: Vec::new(), stopped: None };
        let entrants = runs.iter().map(|run| run.settings).collect();
        Self { entrants, curves: runs.iter().map(curve).collect(), size }
    }

    /// Adds a point to each curve that has not stopped.
    pub fn measure(&mut self, polygons: u32) {
        let going = self.curves.iter_mut().zip(&self.entrants).filter(|(curve, _)| curve.stopped.is_none());
        let (curves, entrants): (Vec<_>, Vec<Settings>) = going.unzip();
        if entrants.is_empty() {
            return;
        }
        let (scene, mut race) = (triangles(polygons), Race::new(&entrants, self.size));
        let start = Camera::new(DVec3::new(0.0, 1.0, 3.8), DVec3::ZERO, DVec3::Y);
        let shots = Route::Orbit.from(start, FRAMES).shots;
        // Each run keeps its own refusal, so the race's adds nothing.
        _ = race.warm_up(&scene, &start);
        _ = shots.iter().rev().try_for_each(|shot| race.frame(&scene, &shot.camera));
        for (curve, run) in curves.into_iter().zip(race.runs()) {
            let summary = run.summary();
            if summary.refusal.is_none() {
                curve.points.push((polygons, summary.total_ms.p50));
            }
            let is_slow = run.first_frame > Some(PATIENCE) && polygons < Self::COUNTS[Self::COUNTS.len() - 1];
            let slow = || format!("its first frame of {polygons} polygons took over {PATIENCE:?}");
            curve.stopped = summary.refusal.or_else(|| is_slow.then(slow));
        }
    }

    /// The curves so far.
    pub fn curves(&self) -> &[Curve] {
        &self.curves
    }
}

fn triangles(count: u32) -> Scene {
    let mut random = fastrand::Rng::with_seed(SEED);
    let cube = std::iter::repeat_with(|| Vec3::from(std::array::from_fn(|_| random.f32() * 2.0 - 1.0)));
    let mut ball = cube.filter(|point| point.length_squared() <= 1.0);
    let mut next = || ball.next().expect("the points never end");
    let reach = (REACH / (count as f32).sqrt()).min(1.0);
    let mut data = MeshData::default();
    for triangle in 0..count {
        let (middle, (across, along)) = (next(), next().normalize_or(Vec3::Z).any_orthonormal_pair());
        let corner = |turn: f32| middle + reach * (across * turn.cos() + along * turn.sin());
        data.positions.extend([0.0, 120.0, 240.0].map(f32::to_radians).map(corner));
        data.corners.push([0, 1, 2].map(|corner| triangle * 3 + corner));
    }
    data.smoothing_of = vec![MeshData::FLAT; count as usize];
    Mesh::new(data).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Background, Method};

    #[test]
    fn each_entrant_gets_a_point_for_each_count() {
        let entrants =
            [Method::Painter, Method::Zbuffer].map(|method| Settings { method, ..Settings::default() });
        let size = Size::new(64, 48).unwrap();
        let mut scaling = Scaling::new(Race::new(&entrants, size).runs(), size);
        scaling.measure(10);
        scaling.measure(300);
        for (curve, name) in scaling.curves().iter().zip(["painter/auto", "zbuffer"]) {
            assert_eq!(curve.name, name);
            assert!(curve.points.iter().map(|point| point.0).eq([10, 300]));
        }
    }

    #[test]
    fn the_picture_is_as_full_at_any_count() {
        let covered = |count| {
            let settings = Settings { background: Background::Transparent, ..Settings::default() };
            let mut race = Race::new(&[settings], Size::new(64, 64).unwrap());
            race.frame(&triangles(count), &Camera::new(DVec3::Z * 3.8, DVec3::ZERO, DVec3::Y)).unwrap();
            race.picture().pixels().iter().filter(|&&pixel| pixel != 0).count() as f64
        };
        assert!((0.8..1.25).contains(&(covered(1000) / covered(30_000))));
    }
}
