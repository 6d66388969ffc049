//! Convex parts of faces, and cutting them by planes.

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{DVec3, DVec4};
use smallvec::SmallVec;

use super::{Refusal, World};
use crate::overlap::TIE;

/// A convex part of one face, in the world.
#[derive(Debug)]
pub struct Fragment {
    pub corners: SmallVec<[DVec3; 4]>,
    pub face: u32,
}

/// A unit normal, and the height of the origin.
#[derive(Clone, Copy, Debug)]
pub struct Plane(DVec4);

/// Where a fragment lies to a plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    On,
    Above,
    Below,
    Across,
}

/// Fragments that a plane has parted.
#[derive(Debug, Default)]
pub struct Halves {
    pub on: SmallVec<[Fragment; 1]>,
    pub above: Vec<Fragment>,
    pub below: Vec<Fragment>,
}

impl Plane {
    /// `normal` may be of any length but zero.
    pub fn new(normal: DVec3, point: DVec3) -> Self {
        let normal = normal.normalize();
        Self(normal.extend(-normal.dot(point)))
    }

    pub fn normal(&self) -> DVec3 {
        self.0.truncate()
    }

    #[inline]
    pub fn height(&self, point: DVec3) -> f64 {
        self.normal().dot(point) + self.0.w
    }

    /// Whether a homogeneous point lies on the side that the normal points to.
    #[inline]
    pub fn is_below(&self, point: DVec4) -> bool {
        self.0.dot(point) > 0.0
    }
}

/// Cuts one world's fragments, on any number of threads, until there are too many.
pub struct Knife<'a> {
    pub world: &'a World,
    /// Each face's plane.
    pub planes: Vec<Plane>,
    /// A corner this close to a plane lies on it. The coplanar rule ties depths within a ratio, but a
    /// tree serves every view, so the scene's radius stands in for the depth.
    tolerance: f64,
    fragments: AtomicUsize,
}

impl<'a> Knife<'a> {
    pub fn new(world: &'a World) -> Self {
        let planes = world.faces.iter().map(|face| Plane::new(face.area(), face.corners[0])).collect();
        Self { world, planes, tolerance: TIE * world.bounds.radius(), fragments: world.faces.len().into() }
    }

    /// Every face, uncut.
    pub fn whole_faces(&self) -> Vec<Fragment> {
        let faces = self.world.faces.iter().zip(0..);
        faces.map(|(whole, face)| Fragment { corners: SmallVec::from_slice(&whole.corners), face }).collect()
    }

    /// How many fragments there are by now.
    pub fn fragments(&self) -> usize {
        self.fragments.load(Ordering::Relaxed)
    }

    #[inline]
    pub fn side(&self, plane: &Plane, corners: &[DVec3]) -> Side {
        let sides = corners.iter().map(|&corner| plane.height(corner)).fold(0, |sides, height| {
            sides | usize::from(height > self.tolerance) | usize::from(height < -self.tolerance) << 1
        });
        [Side::On, Side::Above, Side::Below, Side::Across][sides]
    }

    /// Parts fragments by a plane, cutting those that lie across it.
    pub fn part(&self, plane: &Plane, mut fragments: Vec<Fragment>) -> Result<Halves, Refusal> {
        let (mut on, mut below, mut cuts) = (SmallVec::new(), Vec::new(), 0);
        // What lies above stays where it is, which saves moving half of the fragments.
        fragments.retain_mut(|fragment| {
            let side = self.side(plane, &fragment.corners);
            let mut take =
                || Fragment { corners: std::mem::take(&mut fragment.corners), face: fragment.face };
            match side {
                Side::On => on.push(take()),
                Side::Above => {}
                Side::Below => below.push(take()),
                Side::Across => {
                    below.push(self.cut_off_below(plane, fragment));
                    cuts += 1;
                }
            }
            matches!(side, Side::Above | Side::Across)
        });
        if cuts > 0 && self.fragments.fetch_add(cuts, Ordering::Relaxed) + cuts > Refusal::MOST_FRAGMENTS {
            return Err(Refusal::Tree);
        }
        Ok(Halves { on, above: fragments, below })
    }

    fn cut_off_below(&self, plane: &Plane, fragment: &mut Fragment) -> Fragment {
        let (ring, mut below) = (std::mem::take(&mut fragment.corners), SmallVec::new());
        for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            let (start, end) = (plane.height(from), plane.height(to));
            if start >= -self.tolerance {
                fragment.corners.push(from);
            }
            if start <= self.tolerance {
                below.push(from);
            }
            if start.min(end) < -self.tolerance && start.max(end) > self.tolerance {
                let crossing = from + (to - from) * (start / (start - end));
                fragment.corners.push(crossing);
                below.push(crossing);
            }
        }
        Fragment { corners: below, face: fragment.face }
    }
}
