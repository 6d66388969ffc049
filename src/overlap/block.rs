//! The ordered pieces of one block.
//!
//! Lists run from the near end to the far end, and are painted from the far end. Polygons arrive
//! nearest first, so a new piece usually belongs at the far end, or is hidden and dropped.

use std::hint::select_unpredictable;

use super::{OverlapCounts, stack::Stack};
use crate::geometry::{CELLS, PolygonId};

/// A polygon's samples in one block.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Piece {
    pub mask: u64,
    pub polygon: PolygonId,
    /// Bounds on its nearness. The near one has a margin for ties.
    pub near: f32,
    pub far: f32,
    /// In a block's translucent list: the least `far` up to it.
    pub farthest_yet: f32,
}

/// The plane-side test of one piece: the samples of its block where it is in front of another.
pub(super) trait PlaneSide {
    fn in_front_of(&mut self, other: PolygonId) -> u64;
}

#[derive(Debug, Default)]
#[repr(C)]
pub(crate) struct Block {
    /// The samples of all opaque pieces.
    covered: u64,
    /// No opaque piece reaches farther.
    farthest: f32,
    /// The samples that the tests moved forward, by swapping and by splitting.
    pub repairs: [u64; 2],
    /// The samples of all translucent pieces.
    glazed: u64,
    /// Translucent pieces. None has a sample behind an opaque piece.
    glass: Vec<Piece>,
    /// Each shows in a sample at least, but for one that has just arrived.
    opaque: Stack<Piece, { CELLS + 1 }>,
}

impl Block {
    #[inline(always)]
    pub fn clear(&mut self) {
        (self.covered, self.farthest, self.repairs, self.glazed) = (0, f32::INFINITY, [0; 2], 0);
        self.opaque.truncate(0);
        self.glass.clear();
    }

    /// The opaque pieces, nearest first.
    #[inline(always)]
    pub fn opaque(&self) -> &[Piece] {
        &self.opaque
    }

    /// The translucent pieces, nearest first. They all lie in front of the opaque ones.
    #[inline(always)]
    pub fn glass(&self) -> &[Piece] {
        &self.glass
    }

    #[inline(always)]
    pub fn covered(&self) -> u64 {
        self.covered
    }

    /// Whatever has less nearness than this is hidden in the whole block.
    #[inline(always)]
    pub fn horizon(&self) -> f32 {
        select_unpredictable(self.covered == u64::MAX, self.farthest, 0.0)
    }

    /// Puts a piece behind all others, untested.
    #[inline(always)]
    pub fn lay_behind(&mut self, piece: Piece, is_opaque: bool) {
        let shown = piece.mask & !self.covered;
        if is_opaque {
            self.opaque.push_if(shown != 0, piece);
            self.covered |= piece.mask;
            self.farthest =
                select_unpredictable((shown != 0) & (piece.far < self.farthest), piece.far, self.farthest);
        } else if shown != 0 {
            self.glass.push(Piece { mask: shown, ..piece });
        }
    }

    /// Finds an opaque piece's place. All must come before the first translucent one.
    #[inline(always)]
    pub(super) fn settle_opaque(
        &mut self,
        piece: Piece,
        test: &mut impl PlaneSide,
        counts: &mut OverlapCounts,
    ) {
        let (won, place) = self.win_from_opaque(&piece, test, counts);
        if won == 0 {
            return self.lay_behind(piece, true);
        }
        // What lies behind an opaque piece is dropped, so a split leaves one part.
        let mask = won | (piece.mask & !self.covered);
        self.count_repair(won, mask == piece.mask, counts);
        self.insert_opaque(place, Piece { mask, ..piece });
    }

    /// Finds a translucent piece's place, or the places of its parts, among the `reach` farthest.
    #[inline(always)]
    pub(super) fn settle_glass(
        &mut self,
        piece: Piece,
        reach: usize,
        test: &mut impl PlaneSide,
        counts: &mut OverlapCounts,
    ) {
        let (won, _) = self.win_from_opaque(&piece, test, counts);
        let shown = won | (piece.mask & !self.covered);
        // Walk from the far end. `settled` samples have met a piece that is in front of them, and stay
        // at `place`; `doubtful` ones may yet have to pass another.
        let (mut place, mut settled, mut doubtful) = (self.glass.len(), 0, shown & self.glazed);
        let unmet = shown & !self.glazed;
        self.glazed |= shown;
        for index in (self.glass.len().saturating_sub(reach)..self.glass.len()).rev() {
            let other = self.glass[index];
            if (doubtful == 0) | (piece.near < other.farthest_yet) {
                break;
            }
            let common = doubtful & other.mask;
            let passing = in_front(&piece, &other, common, test, counts);
            (settled, doubtful) = (settled | (common & !passing), doubtful & !(common & !passing));
            if passing != 0 {
                self.count_repair(passing, settled == 0, counts);
                if settled != 0 {
                    self.insert_glass(place, Piece { mask: settled, ..piece });
                }
                (place, settled) = (index, 0);
            }
        }
        if shown != 0 {
            self.insert_glass(place, Piece { mask: settled | doubtful | unmet, ..piece });
        }
    }

    /// The samples where a piece is in front of the opaque piece that shows there, and the place of
    /// the nearest piece that it beats.
    #[inline(always)]
    fn win_from_opaque(
        &self,
        piece: &Piece,
        test: &mut impl PlaneSide,
        counts: &mut OverlapCounts,
    ) -> (u64, usize) {
        let mut doubtful = piece.mask & self.covered;
        let is_beyond = piece.near < self.farthest;
        if (doubtful == 0) | is_beyond {
            let is_first = self.covered == 0;
            counts.by_rectangle += u64::from(is_first);
            counts.by_depth_extent += u64::from(!is_first & is_beyond);
            counts.by_projection += u64::from(!is_beyond);
            return (0, 0);
        }
        let (mut won, mut place) = (0, usize::MAX);
        for (index, other) in self.opaque.iter().enumerate() {
            let passing = in_front(piece, other, doubtful & other.mask, test, counts);
            if passing != 0 {
                (won, place) = (won | passing, place.min(index));
            }
            doubtful &= !other.mask;
            if doubtful == 0 {
                break;
            }
        }
        (won, place)
    }

    /// Inserts a piece, and drops those behind it that are now painted over entirely.
    #[inline(always)]
    fn insert_opaque(&mut self, place: usize, piece: Piece) {
        let (mut covered, mut farthest, mut kept, mut carried) = (0, f32::INFINITY, 0, piece);
        self.opaque.push_if(true, piece);
        for index in 0..self.opaque.len() {
            let piece = if index < place {
                self.opaque[index]
            } else {
                std::mem::replace(&mut carried, self.opaque[index])
            };
            let shows = piece.mask & !covered != 0;
            self.opaque[kept] = piece;
            kept += usize::from(shows);
            farthest = select_unpredictable(shows & (piece.far < farthest), piece.far, farthest);
            covered |= piece.mask;
        }
        self.opaque.truncate(kept);
        (self.covered, self.farthest) = (covered, farthest);
    }

    #[inline(always)]
    fn insert_glass(&mut self, place: usize, piece: Piece) {
        let least = |farthest: f32| select_unpredictable(piece.far < farthest, piece.far, farthest);
        let before = place.checked_sub(1).map_or(f32::INFINITY, |last| self.glass[last].farthest_yet);
        let mut carried = Piece { farthest_yet: least(before), ..piece };
        for later in &mut self.glass[place..] {
            carried = std::mem::replace(later, carried);
            carried.farthest_yet = least(carried.farthest_yet);
        }
        self.glass.push(carried);
    }

    #[inline(always)]
    fn count_repair(&mut self, moved: u64, is_whole: bool, counts: &mut OverlapCounts) {
        self.repairs[usize::from(!is_whole)] |= moved;
        counts.swaps += u64::from(is_whole);
        counts.splits += u64::from(!is_whole);
    }
}

/// Those of the samples that two pieces have in `common` where the first is in front.
#[inline(always)]
fn in_front(
    piece: &Piece,
    other: &Piece,
    common: u64,
    test: &mut impl PlaneSide,
    counts: &mut OverlapCounts,
) -> u64 {
    if common == 0 {
        0
    } else if piece.near < other.far {
        counts.by_depth_extent += 1;
        0
    } else if other.near < piece.far {
        common
    } else {
        let passing = common & test.in_front_of(other.polygon);
        counts.by_plane_side += u64::from(passing == 0);
        passing
    }
}
