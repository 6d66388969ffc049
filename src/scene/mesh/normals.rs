//! Corner normals: the stated ones, or else the area-weighted mean of the faces smoothed together.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use arrayvec::ArrayVec;
use glam::{Vec3A, Vec4};
use rayon::prelude::*;

use super::{
    cluster::pack_normal,
    data::{MeshData, Shape},
    fans::Fans,
};

/// The cosine of 40°. A 12-sided prism looks round, and an octagonal one keeps its edges.
const CREASE_COSINE: f32 = 0.766;
/// The cosine of half that: faces this near to their mean have no crease between them.
const HALF_CREASE_COSINE: f32 = 0.94;
/// Around the hub of a larger fan the faces are sampled, which keeps the work linear.
const MOST_NEIGHBOURS: usize = 64;

/// A primitive's unit normal, then twice its area. Both are zero if it has no area.
#[derive(Clone, Copy)]
pub(super) struct Facet(Vec4);

/// A face as one of its corners sees it.
#[derive(Clone, Copy)]
struct Neighbour {
    normal: Vec3A,
    weighted: Vec3A,
    group: u32,
}

/// A packed normal for each corner, or nothing at all if none has to be smoothed. Each is written
/// once, by whichever thread has its fan.
pub(super) struct Smoothed(Vec<AtomicU32>);

impl Facet {
    #[inline]
    pub fn new(data: &MeshData, primitive: usize) -> Self {
        let [a, b, c] = data.points(primitive);
        let across = (b.as_dvec3() - a.as_dvec3()).cross(c.as_dvec3() - a.as_dvec3());
        let area = across.length();
        Self(if area > 0.0 { (across * area.recip()).as_vec3().extend(area as f32) } else { Vec4::ZERO })
    }

    #[inline(always)]
    pub fn normal(self) -> Vec3A {
        Vec3A::from_vec4(self.0)
    }
}

impl Smoothed {
    pub fn new(data: &MeshData, facets: &[Facet]) -> Self {
        let is_needed = |primitive| {
            data.shape(primitive) == Shape::Triangle
                && data.smoothing(primitive) != MeshData::FLAT
                && (0..3).any(|corner| data.stated_normal(primitive, corner).is_none())
        };
        if !(0..facets.len()).into_par_iter().any(is_needed) {
            return Self(Vec::new());
        }
        let fans = Fans::new(data);
        let normals = Self((0..3 * facets.len()).into_par_iter().map(|_| AtomicU32::new(0)).collect());
        fans.par_iter().for_each(|fan| normals.smooth(fan, data, facets));
        normals
    }

    /// Packed unit normals on the front of a triangle, whichever side the file put them.
    #[inline]
    pub fn or_stated(&self, triangle: usize, data: &MeshData, facet: Facet) -> [u32; 3] {
        let stated = |corner| data.stated_normal(triangle, corner);
        let stated = [stated(0), stated(1), stated(2)];
        let is_behind = stated.iter().flatten().sum::<Vec3A>().dot(facet.normal()) < 0.0;
        let normal = |corner: usize| match (stated[corner], self.0.get(3 * triangle + corner)) {
            (Some(normal), _) => pack_normal(if is_behind { -normal } else { normal }),
            (None, Some(smoothed)) => smoothed.load(Relaxed),
            (None, None) => pack_normal(facet.normal()),
        };
        [normal(0), normal(1), normal(2)]
    }

    fn smooth(&self, fan: &[u32], data: &MeshData, facets: &[Facet]) {
        let sample = || fan.iter().step_by(1 + fan.len() / MOST_NEIGHBOURS);
        // Weights relative to the largest face stay in range whatever the model's scale.
        let largest =
            sample().fold(f32::MIN_POSITIVE, |most, &corner| most.max(facets[corner as usize / 3].0.w));
        let neighbour = |&corner: &u32| {
            let (facet, group) = (facets[corner as usize / 3], data.smoothing(corner as usize / 3));
            Neighbour { normal: facet.normal(), weighted: facet.normal() * (facet.0.w / largest), group }
        };
        let mut neighbours = ArrayVec::<Neighbour, MOST_NEIGHBOURS>::new();
        neighbours.extend(sample().map(neighbour));
        if neighbours.len() == fan.len()
            && let Some(normal) = shared_normal(&neighbours)
        {
            let packed = pack_normal(normal);
            return fan.iter().for_each(|&corner| self.0[corner as usize].store(packed, Relaxed));
        }
        for corner in fan {
            self.0[*corner as usize].store(pack_normal(neighbour(corner).normal_among(&neighbours)), Relaxed);
        }
    }
}

/// The one normal of a fan that is smooth all round, as most are.
#[inline]
fn shared_normal(fan: &[Neighbour]) -> Option<Vec3A> {
    let group = fan.first()?.group;
    let mean = fan.iter().map(|face| face.weighted).sum::<Vec3A>().try_normalize()?;
    let least = if group == MeshData::BY_CREASE { HALF_CREASE_COSINE } else { 0.0 };
    let joins = |all, face: &Neighbour| all & (face.group == group) & (face.normal.dot(mean) > least);
    fan.iter().fold(group != MeshData::FLAT, joins).then_some(mean)
}

impl Neighbour {
    #[inline]
    fn normal_among(self, fan: &[Self]) -> Vec3A {
        if self.group == MeshData::FLAT {
            return self.normal;
        }
        let least = Vec3A::splat(if self.group == MeshData::BY_CREASE { CREASE_COSINE } else { f32::MIN });
        let share = |face: &Self| {
            Vec3A::select(face.normal.dot_into_vec(self.normal).cmpgt(least), face.weighted, Vec3A::ZERO)
        };
        let sum: Vec3A = fan.iter().filter(|face| face.group == self.group).map(share).sum();
        sum.try_normalize().filter(|mean| mean.dot(self.normal) > 0.0).unwrap_or(self.normal)
    }
}
