//! The octree, walked back to front (Meagher, 1982).
//!
//! The scene's cube is cut into eighths, and each crowded eighth again, faces and all. Which corner of a
//! cell is nearest the eye gives a back-to-front order of its eighths, with no depths compared, and a
//! cell that is out of view is skipped whole.
//!
//! The classic octree goes down to voxels of one colour, which is not exact for polygons. Here a cell
//! stops at a few fragments, and a small BSP tree orders those.

use glam::{BVec3, DVec3};
use rayon::prelude::*;

use super::{
    Job, Refusal,
    bsp::{self, Step, Tree},
    common::{Fragment, Halves, Knife, Plane, WorldView},
};
use crate::scene::Bounds;

/// A cell with more fragments is cut again. Smaller cells cut more faces; larger ones have deeper trees.
const CROWDED: usize = 48;
/// Faces that meet at a point, or lie on one another, never thin out. Their cells stop at this depth.
const DEEPEST: usize = 12;

pub(crate) fn draw(job: &mut Job<'_>) -> Result<(), Refusal> {
    let built = job.tree(|world| {
        let (knife, centre) = (Knife::new(world), world.bounds.centre());
        let cube = Bounds { min: centre, max: centre }.grown(world.bounds.size().max_element() / 2.0);
        Ok((Cell::new(&knife, cube, knife.whole_faces(), 0)?, knife.fragments()))
    })?;
    let (world, (root, fragments)) = &*built;
    let (view, mut leaves) = (WorldView::new(world, &job.frame, &job.grid), Vec::new());
    root.walk(&view, &mut leaves);
    job.list(&leaves, |leaves, surfaces| {
        leaves.iter().for_each(|leaf| Step::Subtree(leaf).list(&view, surfaces))
    })?;
    let counts = &mut job.work.counts;
    (counts.nodes, counts.fragments, counts.cells) = (root.cells, *fragments as u64, leaves.len() as u64);
    job.paint_tiles(bsp::paint_in_order)
}

struct Cell {
    bounds: Bounds,
    contents: Contents,
    /// This one and all within it.
    cells: u64,
}

enum Contents {
    Leaf(Tree),
    /// An eighth's number has a bit for each axis on which it is the higher half.
    Eighths(Vec<Cell>),
}

impl Cell {
    fn new(
        knife: &Knife<'_>,
        bounds: Bounds,
        fragments: Vec<Fragment>,
        depth: usize,
    ) -> Result<Self, Refusal> {
        let count = fragments.len();
        if count <= CROWDED || depth >= DEEPEST {
            return Ok(Self { bounds, contents: Contents::Leaf(Tree::new(knife, fragments, 0)?), cells: 1 });
        }
        let parts = cut_in_eight(knife, bounds.centre(), fragments)?;
        // Faces that span the cell are only multiplied by cutting it further.
        let is_futile = parts.iter().map(Vec::len).sum::<usize>() > 3 * count;
        let depth = if is_futile { DEEPEST } else { depth + 1 };
        let grow = |(number, part)| Self::new(knife, eighth(&bounds, number), part, depth);
        let eighths: Vec<Self> = if count > bsp::WORTH_A_THREAD {
            parts.into_par_iter().enumerate().map(grow).collect::<Result<_, _>>()?
        } else {
            parts.into_iter().enumerate().map(grow).collect::<Result<_, _>>()?
        };
        let cells = 1 + eighths.iter().map(|eighth| eighth.cells).sum::<u64>();
        Ok(Self { bounds, contents: Contents::Eighths(eighths), cells })
    }

    /// Appends the leaves in view, back to front.
    fn walk<'a>(&'a self, view: &WorldView<'_>, leaves: &mut Vec<&'a Tree>) {
        match &self.contents {
            Contents::Leaf(tree) if tree.nodes() > 0 && view.may_see(&self.bounds) => leaves.push(tree),
            Contents::Eighths(eighths) if view.may_see(&self.bounds) => {
                let nearest = view.eye.truncate().cmpgt(self.bounds.centre() * view.eye.w).bitmask() as usize;
                // An eighth can hide only those that differ from the nearest in all its bits and more.
                (0..8).rev().for_each(|away| eighths[nearest ^ away].walk(view, leaves));
            }
            _ => {}
        }
    }
}

fn eighth(bounds: &Bounds, number: usize) -> Bounds {
    let (is_high, centre) = (BVec3::from([1, 2, 4].map(|axis| number & axis != 0)), bounds.centre());
    Bounds {
        min: DVec3::select(is_high, centre, bounds.min),
        max: DVec3::select(is_high, bounds.max, centre),
    }
}

/// The fragments of each eighth. Those that lie between two go to the higher.
fn cut_in_eight(
    knife: &Knife<'_>,
    centre: DVec3,
    fragments: Vec<Fragment>,
) -> Result<Vec<Vec<Fragment>>, Refusal> {
    let mut parts = vec![fragments];
    for axis in [DVec3::Z, DVec3::Y, DVec3::X] {
        for part in std::mem::take(&mut parts) {
            let Halves { on, mut above, below } = knife.part(&Plane::new(axis, centre), part)?;
            above.extend(on);
            parts.extend([below, above]);
        }
    }
    Ok(parts)
}
