//! The painter's rivals: other ways to find visible surfaces, one a file.
//!
//! Each is a function that takes a [`Job`]. They share the painter's culling, clipping, coplanar rule,
//! tiles and shading, so a comparison between them is of visibility alone. `common/` holds what
//! they need besides, and the painter uses none of it.

pub(crate) mod bsp;
mod common;
pub(crate) mod newell;
pub(crate) mod octree;
pub(crate) mod raycast;
pub(crate) mod scanline;
pub(crate) mod warnock;
pub(crate) mod zbuffer;

pub(crate) use common::{Job, Work, Workshop};
pub use common::{MethodCounts, Refusal};
