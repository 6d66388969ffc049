//! What no opaque polygon hides, in one cell.
//!
//! Polygons come nearest first. Each is tested against the fragments that have survived so far, and
//! whichever is behind loses the overlap. So every point has one owner at every step, even where
//! ties make the rule go round in a circle, and polygons that are hidden cost nothing afterwards.

use super::{Cell, Cut, Fragment, Line, Rect, Ring, Stage, Verdict};
use crate::budget::TooMuchWork;

/// The visible parts of a cell's polygons.
#[derive(Debug, Default)]
pub(crate) struct Visible {
    /// These do not overlap.
    pub opaque: Vec<Fragment>,
    /// Each translucent polygon's part in the cell, with what shows of that.
    pub translucent: Vec<(Fragment, Vec<Fragment>)>,
}

/// Knows when a cell's opaque fragments hide all that is still to come.
struct Horizon {
    cell_area: f64,
    /// The least nearness of any fragment so far.
    farthest: f64,
    /// Whether they fill the cell, if that has been found since the last came.
    is_closed: Option<bool>,
}

impl Horizon {
    /// A smaller gap, in square pixels, is only the rounding of a sum.
    const LEAST_GAP: f64 = 1e-7;

    fn new(cell: Rect) -> Self {
        Self { cell_area: cell.size().element_product(), farthest: f64::INFINITY, is_closed: Some(false) }
    }

    fn lower_to(&mut self, nearness: f64) {
        (self.farthest, self.is_closed) = (self.farthest.min(nearness), None);
    }

    fn hides(&mut self, nearness: f64, fragments: &[Fragment]) -> bool {
        let gap = || self.cell_area - fragments.iter().map(|fragment| fragment.ring.area()).sum::<f64>();
        nearness < self.farthest && *self.is_closed.get_or_insert_with(|| gap() < Self::LEAST_GAP)
    }
}

impl Stage {
    pub fn visible(&self, cell: &Cell) -> Result<Visible, TooMuchWork> {
        let (mut visible, mut parts) = (Visible::default(), Vec::new());
        let mut horizon = Horizon::new(cell.rect);
        for is_opaque in [true, false] {
            for &member in cell.members.iter().filter(|&&member| self.polygon(member).is_opaque == is_opaque)
            {
                if horizon.hides(self.nearness_in(member, &cell.rect)[1], &visible.opaque) {
                    break;
                }
                let Some(newcomer) = self.part_in(member, &cell.rect) else { continue };
                self.contest(&newcomer, &mut visible.opaque, &mut parts)?;
                if is_opaque {
                    parts.iter().for_each(|part| horizon.lower_to(self.nearness_in(member, &part.rect)[0]));
                    visible.opaque.append(&mut parts);
                } else if !parts.is_empty() {
                    visible.translucent.push((newcomer, std::mem::take(&mut parts)));
                }
            }
        }
        Ok(visible)
    }

    /// Fills `parts` with what `owners` leave of a newcomer. If that is opaque, they lose what it hides.
    fn contest(
        &self,
        newcomer: &Fragment,
        owners: &mut Vec<Fragment>,
        parts: &mut Vec<Fragment>,
    ) -> Result<(), TooMuchWork> {
        let (is_opaque, mut tests) = (self.polygon(newcomer.polygon).is_opaque, owners.len());
        parts.push(newcomer.clone());
        // Carving moves only later owners, or adds them, so going backwards meets each once.
        for index in (0..owners.len()).rev() {
            if !newcomer.rect.meets(&owners[index].rect) {
                continue;
            }
            let verdict = self.judge_neighbour(newcomer, &owners[index]);
            let crossing = if let Verdict::Piercing(line) = verdict { Some(line) } else { None };
            if matches!(verdict, Verdict::Behind | Verdict::Piercing(_)) {
                tests += parts.len();
                owners[index].carve_from(parts, crossing, |_, _| {});
            }
            if is_opaque && matches!(verdict, Verdict::InFront | Verdict::Piercing(_)) {
                newcomer.carve(owners, index, crossing.map(Line::flipped), |_, _| {});
            }
            if parts.is_empty() {
                break;
            }
        }
        self.tests.spend(tests)
    }
}

impl Fragment {
    /// Cuts out of `parts` what this covers on the inside of `crossing`, and shows `covered` each such
    /// ring, with its depth.
    pub fn carve_from(
        &self,
        parts: &mut Vec<Self>,
        crossing: Option<Line>,
        mut covered: impl FnMut(&Ring, u16),
    ) {
        for index in (0..parts.len()).rev() {
            if self.rect.meets(&parts[index].rect) && !self.ring.is_apart_from(&parts[index].ring) {
                self.carve(parts, index, crossing, &mut covered);
            }
        }
    }

    /// Replaces one part by what this leaves of it, and shows `covered` the rest.
    fn carve(
        &self,
        parts: &mut Vec<Self>,
        index: usize,
        crossing: Option<Line>,
        covered: impl FnOnce(&Ring, u16),
    ) {
        // Rings are large, so what is left is cut from one of these into the other, and never moved.
        let (count, mut rings) = (parts.len(), [Ring::default(), Ring::default()]);
        let [mut rest, mut spare] = rings.each_mut();
        let Self { polygon, depth, .. } = parts[index];
        for line in crossing.into_iter().chain(self.ring.lines()) {
            let is_whole = parts.len() == count;
            match if is_whole { &parts[index].ring } else { &*rest }.against(&line) {
                Cut::Inside => {}
                Cut::Across => {
                    parts.push(Self { rect: self.rect, polygon, depth, ring: Ring::default() });
                    let [earlier @ .., outside] = &mut parts[..] else { return };
                    let part = if is_whole { &earlier[index].ring } else { &*rest };
                    part.cut_into(&line.flipped(), &mut outside.ring);
                    outside.rect = Rect::around(outside.ring.corners());
                    part.cut_into(&line, spare);
                    std::mem::swap(&mut rest, &mut spare);
                }
                // Nothing is covered after all, so the part stays whole.
                Cut::Outside => {
                    return parts.truncate(count);
                }
            }
        }
        covered(if parts.len() == count { &parts[index].ring } else { rest }, depth);
        parts.swap_remove(index);
    }
}
