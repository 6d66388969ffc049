//! What the rival methods share: surfaces listed by tile, a sheet on which to note what shows where,
//! and the faces of a still scene for those that build a tree.

mod counts;
mod fragment;
mod job;
mod refusal;
mod share;
mod sheet;
mod stack;
mod surface;
mod world;

pub use counts::MethodCounts;
pub(super) use fragment::{Fragment, Halves, Knife, Plane, Side};
pub(super) use job::TileJob;
pub(crate) use job::{Job, Work, Workshop};
pub use refusal::Refusal;
pub(super) use sheet::Sheet;
pub(super) use stack::Stack;
pub(super) use surface::{Overlap, Surface, sample};
pub(super) use world::{Face, World, WorldView};
