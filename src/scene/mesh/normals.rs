//! Corner normals: the stated ones, or else the area-weighted mean of the faces smoothed together.

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::data::{MeshData, Shape, position_key};

/// The cosine of 40°. A 12-sided prism looks round, and an octagonal one keeps its edges.
const CREASE_COSINE: f32 = 0.766;
/// Around the hub of a larger fan the faces are sampled, which keeps the work linear.
const MOST_NEIGHBOURS: usize = 64;

/// Each primitive's unit normal and area.
#[derive(Clone, Copy)]
pub(super) struct Facet {
    pub normal: Vec3,
    area: f32,
}

pub(super) struct Normals<'a> {
    data: &'a MeshData,
    pub facets: Vec<Facet>,
    /// Empty if every normal is stated.
    fans: Fans,
}

/// The triangles around each position. Equal positions count as one, so seams do not show.
#[derive(Default)]
struct Fans {
    fan_of_vertex: Vec<u32>,
    starts: Vec<u32>,
    triangles: Vec<u32>,
}

impl<'a> Normals<'a> {
    pub fn new(data: &'a MeshData) -> Self {
        let primitives = || (0..data.corners.len()).into_par_iter();
        let facet = |primitive| {
            let (normal, area) = data.area_normal(primitive).normalize_and_length();
            Facet { normal: if area > 0.0 { normal.as_vec3() } else { Vec3::ZERO }, area: area as f32 }
        };
        let needs_fans = |primitive| {
            data.shape(primitive) == Shape::Triangle
                && data.smoothing(primitive) != MeshData::FLAT
                && (0..3).any(|corner| data.stated_normal(primitive, corner).is_none())
        };
        let (fans, facets) = rayon::join(
            || if primitives().any(needs_fans) { Fans::new(data) } else { Fans::default() },
            || primitives().map(facet).collect(),
        );
        Self { data, facets, fans }
    }

    /// Unit normals on the front of a triangle, whichever side the file put them.
    pub fn of(&self, triangle: usize) -> [Vec3; 3] {
        let normals = [0, 1, 2].map(|corner| {
            self.data.stated_normal(triangle, corner).unwrap_or_else(|| self.smoothed(triangle, corner))
        });
        let behind = normals.iter().sum::<Vec3>().dot(self.facets[triangle].normal) < 0.0;
        if behind { normals.map(|normal| -normal) } else { normals }
    }

    fn smoothed(&self, triangle: usize, corner: usize) -> Vec3 {
        let (own, group) = (self.facets[triangle].normal, self.data.smoothing(triangle));
        if group == MeshData::FLAT {
            return own;
        }
        let fan = self.fans.around(self.data.corners[triangle][corner]);
        let mut sum = glam::DVec3::ZERO;
        for &other in fan.iter().step_by(fan.len().div_ceil(MOST_NEIGHBOURS)) {
            let facet = self.facets[other as usize];
            let joins = self.data.smoothing(other as usize) == group
                && (group != MeshData::BY_CREASE || facet.normal.dot(own) > CREASE_COSINE);
            sum += (facet.normal * if joins { facet.area } else { 0.0 }).as_dvec3();
        }
        sum.try_normalize().map_or(own, |normal| normal.as_vec3())
    }
}

impl Fans {
    fn new(data: &MeshData) -> Self {
        let mut fans = FxHashMap::with_capacity_and_hasher(data.positions.len(), Default::default());
        let fan_of = |&position| {
            let next = fans.len() as u32;
            *fans.entry(position_key(position)).or_insert(next)
        };
        let fan_of_vertex: Vec<u32> = data.positions.iter().map(fan_of).collect();
        let mut starts = vec![0; fans.len() + 1];
        drop(fans);

        let triangles =
            || data.corners.iter().enumerate().filter(|(_, corners)| corners[2] != MeshData::NONE);
        for &vertex in triangles().flat_map(|(_, corners)| corners) {
            starts[fan_of_vertex[vertex as usize] as usize] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        // Filling each fan from its end leaves its start behind.
        let mut members = vec![0; total as usize];
        for (triangle, corners) in triangles() {
            for &vertex in corners {
                let start = &mut starts[fan_of_vertex[vertex as usize] as usize];
                *start -= 1;
                members[*start as usize] = triangle as u32;
            }
        }
        Self { fan_of_vertex, starts, triangles: members }
    }

    fn around(&self, vertex: u32) -> &[u32] {
        let fan = self.fan_of_vertex[vertex as usize] as usize;
        &self.triangles[self.starts[fan] as usize..self.starts[fan + 1] as usize]
    }
}
