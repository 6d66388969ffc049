//! Area subdivision (Warnock, 1969).
//!
//! Look at an area of the picture. Forget the surfaces that miss it, and those that lie behind an opaque
//! one that surrounds it. If what is left is simple, draw it. If not, look at each quarter of the area
//! with the shorter list. One pixel is always simple, so the work gathers along edges, and large plain
//! areas cost almost nothing. Each tile is one first area.

use std::ops::Range;

use glam::{DVec2, UVec2};

use super::{
    Job, Refusal,
    common::{Overlap, Stack, TileJob, sample},
};
use crate::geometry::Tile;

pub(crate) fn draw(job: &mut Job<'_>) -> Result<(), Refusal> {
    job.list_scene()?;
    job.paint_tiles(|job| {
        let (tile, all) = (job.tile, 0..job.surfaces.len());
        let partial = all.clone().map(|id| id as u32).collect();
        Subdivision { job, partial, surrounding: Vec::new(), stacks: Default::default() }.look(
            tile,
            all,
            0..0,
        );
    })
}

/// The lists of the areas that are being looked at lie end to end, each after its parent's.
struct Subdivision<'a, 'b> {
    job: &'a mut TileJob<'b>,
    /// Surfaces that cover part of an area.
    partial: Vec<u32>,
    /// Surfaces that cover all of it, and so all of its quarters.
    surrounding: Vec<u32>,
    stacks: [Stack; 2],
}

impl Subdivision<'_, '_> {
    /// Draws an area, given its parent's two lists.
    fn look(&mut self, area: Tile, partial: Range<usize>, surrounding: Range<usize>) {
        self.job.counts.areas += 1;
        let (first_partial, first_surrounding) = (self.partial.len(), self.surrounding.len());
        self.surrounding.extend_from_within(surrounding);
        for place in partial {
            let id = self.partial[place];
            match self.job.surfaces[id as usize].overlap(area) {
                Overlap::Disjoint => {}
                Overlap::Partial => self.partial.push(id),
                Overlap::Surrounding => self.surrounding.push(id),
            }
        }
        if area.size != UVec2::ONE {
            self.forget_hidden(area, first_partial, first_surrounding);
        }
        let (partial, surrounding) =
            (first_partial..self.partial.len(), first_surrounding..self.surrounding.len());
        if !self.draw_if_simple(area, partial.clone(), surrounding.clone()) {
            quarters(area).for_each(|quarter| self.look(quarter, partial.clone(), surrounding.clone()));
        }
        self.partial.truncate(first_partial);
        self.surrounding.truncate(first_surrounding);
    }

    /// Drops from the area's lists what lies behind its nearest opaque surrounder at all four corners.
    fn forget_hidden(&mut self, area: Tile, first_partial: usize, first_surrounding: usize) {
        let (surface, corners) = (|id: u32| self.job.surfaces[id as usize], corners(area));
        let opaque =
            self.surrounding[first_surrounding..].iter().filter(|&&id| surface(id).polygon.is_opaque);
        let nearer =
            |best, next| if surface(next).is_in_front(surface(best), corners[0]) { next } else { best };
        let Some(hider) = opaque.copied().reduce(nearer) else { return };
        let is_hidden = |&mut id: &mut u32| {
            id != hider && corners.iter().all(|&corner| surface(hider).is_in_front(surface(id), corner))
        };
        self.partial.extract_if(first_partial.., is_hidden).for_each(drop);
        self.surrounding.extract_if(first_surrounding.., is_hidden).for_each(drop);
    }

    /// An area is simple if its surrounders show in one order at all four corners, and at most one
    /// other surface reaches into it, in front of them all.
    fn draw_if_simple(&mut self, area: Tile, partial: Range<usize>, surrounding: Range<usize>) -> bool {
        let (surface, corners) = (|id: u32| self.job.surfaces[id as usize], corners(area));
        let (partial, surrounding) = (&self.partial[partial], &self.surrounding[surrounding]);
        let is_foremost = |&id: &u32| {
            let hides =
                |&other: &u32| corners.iter().all(|&corner| surface(id).is_in_front(surface(other), corner));
            surrounding.iter().all(hides)
        };
        if partial.len() > 1 || !partial.iter().all(is_foremost) {
            return false;
        }
        let [stack, other] = &mut self.stacks;
        stack.settle(surrounding, surface, corners[0]);
        let differs = |&corner: &DVec2| {
            other.settle(surrounding, surface, corner);
            other != stack
        };
        if surrounding.len() > 1 && area.size != UVec2::ONE && corners[1..].iter().any(differs) {
            return false;
        }
        let (low, high) = (area.corner, area.corner + area.size);
        (low.y..high.y).for_each(|row| stack.paint(self.job.sheet, row, low.x..high.x));
        if let [id] = *partial {
            self.job.sheet.paint(id, surface(id), area);
        }
        true
    }
}

/// An area's outermost samples.
fn corners(area: Tile) -> [DVec2; 4] {
    let (low, high) = (area.corner, area.corner + area.size - 1);
    [sample(low.x, low.y), sample(high.x, low.y), sample(low.x, high.y), sample(high.x, high.y)]
}

/// An area's quarters, or its halves if it is one pixel thin.
fn quarters(area: Tile) -> impl Iterator<Item = Tile> {
    let half = area.size / 2;
    let quarter =
        move |which: UVec2| Tile { corner: area.corner + half * which, size: half + (area.size % 2) * which };
    let quarters = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].into_iter().map(quarter);
    quarters.filter(|quarter| quarter.size.min_element() > 0)
}
