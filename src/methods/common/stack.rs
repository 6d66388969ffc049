//! What shows at one point, of the surfaces that cover it.

use std::ops::Range;

use glam::DVec2;

use super::{Sheet, Surface};

/// The nearest opaque surface, and the translucent ones in front of it.
#[derive(Debug, Default)]
pub struct Stack {
    opaque: Option<u32>,
    /// Back to front.
    glass: Vec<u32>,
}

impl PartialEq for Stack {
    /// Most have no glass, and comparing two empty vectors calls `memcmp`, which is slow on them.
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.opaque == other.opaque && self.glass.iter().eq(&other.glass)
    }
}

impl Stack {
    /// Orders the `covering` surfaces, which `surface` looks up by number.
    #[inline]
    pub fn settle<'a>(&mut self, covering: &[u32], surface: impl Fn(u32) -> &'a Surface, point: DVec2) {
        let is_in_front = |a: u32, b: u32| surface(a).is_in_front(surface(b), point);
        let is_opaque = |id: &u32| surface(*id).polygon.is_opaque;
        let nearer = |best, next| if is_in_front(next, best) { next } else { best };
        self.opaque = covering.iter().copied().filter(is_opaque).reduce(nearer);
        self.glass.clear();
        for &id in covering.iter().filter(|id| !is_opaque(id)) {
            if self.opaque.is_none_or(|opaque| is_in_front(id, opaque)) {
                // Ties make the rule not quite transitive, on which a library sort may panic.
                self.glass.insert(self.glass.partition_point(|&other| is_in_front(id, other)), id);
            }
        }
    }

    /// Paints it along part of a row.
    #[inline]
    pub fn paint(&self, sheet: &mut Sheet, row: u32, columns: Range<u32>) {
        if let Some(id) = self.opaque {
            sheet.cover(id, row, columns.clone());
        }
        self.glass.iter().for_each(|&id| sheet.glaze(id, row, columns.clone()));
    }
}
