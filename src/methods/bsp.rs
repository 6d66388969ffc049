//! The binary space partitioning tree (Fuchs, Kedem and Naylor, 1980).
//!
//! A plane parts the faces into those above it and those below, cutting any that lie across it, and each
//! side is parted again. Nothing on the far side of a plane can hide anything on the eye's side. So from
//! any eye, painting the far side, then the faces on the plane, then the near side is exact, and no depth
//! is ever compared. The price is paid once, in building the tree and in the fragments that it makes.

use glam::{DVec3, DVec4};
use smallvec::SmallVec;

use super::{
    Job, Refusal,
    common::{Fragment, Halves, Knife, Plane, Side, Surface, TileJob, WorldView},
};

/// Faces whose planes are tried for each node, and the fragments that each is tried on.
const CANDIDATES: usize = 5;
const TRIAL: usize = 48;
/// With more fragments than this, planes that hold no face are tried too. On a convex body every
/// face has all the others behind it, so faces' planes alone would make the tree a list.
const FEW: usize = 24;
/// A cut is as bad as this many more fragments on the fuller side.
const CUT_COST: usize = 3;
/// Subtrees of more fragments than this are built side by side.
pub(super) const WORTH_A_THREAD: usize = 2_000;
/// Subtrees at this depth are walked side by side.
const WALKED_APART: usize = 10;

pub(crate) fn draw(job: &mut Job<'_>) -> Result<(), Refusal> {
    let built = job.tree(|world| {
        let knife = Knife::new(world);
        Ok((Tree::new(&knife, knife.whole_faces(), 0)?, knife.fragments()))
    })?;
    let (world, (tree, fragments)) = &*built;
    let (view, mut steps) = (WorldView::new(world, &job.frame, &job.grid), Vec::new());
    tree.walk(view.eye, WALKED_APART, &mut |step| steps.push(step));
    job.list(&steps, |steps, surfaces| steps.iter().for_each(|step| step.list(&view, surfaces)))?;
    (job.work.counts.nodes, job.work.counts.fragments) = (tree.nodes().into(), *fragments as u64);
    job.paint_tiles(paint_in_order)
}

/// Paints a tile's surfaces as they were listed, each over those before it.
pub(super) fn paint_in_order(job: &mut TileJob<'_>) {
    for (surface, id) in job.surfaces.iter().zip(0..) {
        job.counts.writes += job.sheet.paint(id, surface, job.tile);
    }
}

/// A tree, which may be empty.
pub(super) struct Tree(Option<Box<Node>>);

struct Node {
    plane: Plane,
    on: SmallVec<[Fragment; 1]>,
    above: Tree,
    below: Tree,
    /// In this subtree.
    nodes: u32,
}

/// Part of a walk.
pub(super) enum Step<'a> {
    Coplanar(&'a [Fragment]),
    Subtree(&'a Tree),
}

impl Tree {
    pub fn new(knife: &Knife<'_>, fragments: Vec<Fragment>, depth: usize) -> Result<Self, Refusal> {
        if fragments.is_empty() {
            return Ok(Self(None));
        } else if depth > Refusal::DEEPEST {
            return Err(Refusal::Tree);
        }
        let plane = choose_plane(knife, &fragments);
        let Halves { on, above, below } = knife.part(&plane, fragments)?;
        let grow = |fragments| Self::new(knife, fragments, depth + 1);
        let (above, below) = if above.len().min(below.len()) > WORTH_A_THREAD {
            rayon::join(|| grow(above), || grow(below))
        } else {
            (Ok(grow(above)?), grow(below))
        };
        let (above, below) = (above?, below?);
        Ok(Self(Some(Box::new(Node { plane, on, nodes: 1 + above.nodes() + below.nodes(), above, below }))))
    }

    pub fn nodes(&self) -> u32 {
        self.0.as_ref().map_or(0, |node| node.nodes)
    }

    /// Visits the top `levels` of the tree, and the subtrees under them, back to front.
    fn walk<'a>(&'a self, eye: DVec4, levels: usize, visit: &mut dyn FnMut(Step<'a>)) {
        let Some(node) = &self.0 else { return };
        let Some(levels) = levels.checked_sub(1) else { return visit(Step::Subtree(self)) };
        let (far, near) =
            if node.plane.is_below(eye) { (&node.below, &node.above) } else { (&node.above, &node.below) };
        far.walk(eye, levels, visit);
        visit(Step::Coplanar(&node.on));
        near.walk(eye, levels, visit);
    }
}

impl Step<'_> {
    /// Appends what is in view, back to front.
    pub fn list(&self, view: &WorldView<'_>, surfaces: &mut Vec<Surface>) {
        match *self {
            Self::Coplanar(fragments) => {
                let first = surfaces.len();
                fragments.iter().for_each(|fragment| view.add(fragment, surfaces));
                surfaces[first..].sort_by_key(|surface| surface.contender.precedence);
            }
            Self::Subtree(tree) => tree.walk(view.eye, usize::MAX, &mut |step| step.list(view, surfaces)),
        }
    }
}

/// Of a few planes, the one that parts a sample of the fragments most evenly and cuts the fewest.
fn choose_plane(knife: &Knife<'_>, fragments: &[Fragment]) -> Plane {
    if let [only] = fragments {
        return knife.planes[only.face as usize];
    }
    let spread = |count: usize| fragments.iter().step_by(fragments.len().div_ceil(count));
    let tally = |plane: &Plane| {
        let mut tally = [0; 4];
        spread(TRIAL).for_each(|fragment| tally[knife.side(plane, &fragment.corners) as usize] += 1);
        [Side::Above, Side::Below, Side::Across].map(|side| tally[side as usize])
    };
    let cost = |[above, below, across]: [usize; 3]| above.max(below) + CUT_COST * across;
    let costed = spread(CANDIDATES).map(|fragment| (tally(&knife.planes[fragment.face as usize]), fragment));
    let (sides, best) = costed.min_by_key(|&(sides, _)| cost(sides)).expect("there are fragments");

    let is_lopsided = sides[0].min(sides[1]) == 0 && sides[0].max(sides[1]) > FEW;
    let free = (fragments.len() > FEW).then(|| {
        axial_planes(spread(TRIAL)).into_iter().chain(spread(CANDIDATES).map(|on| standing_plane(knife, on)))
    });
    let useful =
        free.into_iter().flatten().map(|plane| (tally(&plane), plane)).filter(|(s, _)| s[0] * s[1] > 0);
    match useful.min_by_key(|&(sides, _)| cost(sides)) {
        Some((free_sides, plane)) if is_lopsided || cost(free_sides) < cost(sides) => plane,
        _ => common_plane(knife, fragments, best),
    }
}

/// A plane across each axis, through the middle of a sample.
fn axial_planes<'a>(sample: impl Iterator<Item = &'a Fragment>) -> [Plane; 3] {
    let mut points: SmallVec<[DVec3; TRIAL]> = sample.map(|fragment| fragment.corners[0]).collect();
    let middle = points.len() / 2;
    [0, 1, 2].map(|axis| {
        Plane::new(
            DVec3::AXES[axis],
            *points.select_nth_unstable_by(middle, |a, b| a[axis].total_cmp(&b[axis])).1,
        )
    })
}

/// The plane that stands on a face's longest edge. It parts a cylinder or a cone along its sides.
fn standing_plane(knife: &Knife<'_>, fragment: &Fragment) -> Plane {
    let [a, b, c] = knife.world.faces[fragment.face as usize].corners;
    let longest = DVec3::new(a.distance(b), b.distance(c), c.distance(a)).max_position();
    let (from, to) = [(a, b), (b, c), (c, a)][longest];
    Plane::new(knife.planes[fragment.face as usize].normal().cross(to - from), from)
}

/// The plane of a fragment, fitted to all the faces that share it. Files round their coordinates, so a
/// small face's own plane would stray from a floor that it lies on, and part the floor from its decals.
fn common_plane(knife: &Knife<'_>, fragments: &[Fragment], chosen: &Fragment) -> Plane {
    const PARALLEL: f64 = 1.0 - 1e-6;
    let is_on = |plane: &Plane, fragment: &Fragment| knife.side(plane, &fragment.corners) == Side::On;
    let own = knife.planes[chosen.face as usize];
    let (mut normal, mut moment) = (DVec3::ZERO, DVec4::ZERO);
    for other in fragments {
        let plane = &knife.planes[other.face as usize];
        let alignment = plane.normal().dot(own.normal());
        if alignment.abs() > PARALLEL && (is_on(&own, other) || is_on(plane, chosen)) {
            let face = &knife.world.faces[other.face as usize];
            normal += face.area() * alignment.signum();
            moment += (face.corners.iter().sum::<DVec3>() / 3.0).extend(1.0) * face.area().length();
        }
    }
    let fitted = Plane::new(normal, moment.truncate() / moment.w);
    if moment.w > 0.0 && is_on(&fitted, chosen) { fitted } else { own }
}
