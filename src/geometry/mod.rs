//! Transform, cull, clip, project and cover.
//!
//! [`View`] defines the spaces. [`Bins`] culls clusters and hands them to tiles, where a [`Batch`]
//! sets them up as polygons whose outlines give coverage masks.

mod binning;
mod clip;
mod coverage;
mod culling;
mod frame;
mod packs;
mod placement;
mod plane;
mod polygon;
mod project;
mod projector;
mod setup;
mod size;
mod tile;
mod view;

pub(crate) use binning::{Bins, Visit};
pub(crate) use frame::{ClusterRef, Frame, PrimitiveRef};
pub(crate) use packs::{Pack, Packs, PolygonId};
pub(crate) use placement::Placement;
pub(crate) use plane::DepthPlane;
pub(crate) use polygon::{Polygon, polygons, samples_between};
pub(crate) use project::SUBPIXELS;
pub(crate) use projector::Projector;
pub use setup::DepthKey;
pub(crate) use setup::{Batch, Polygons, SetUp};
pub use size::{Size, SizeError};
pub(crate) use tile::{
    BLOCK_SIDE, BlockRect, CELLS, Grid, STRIPS, TILE_SIDE, Tile, block_corner, block_middle, strip_of,
    strip_samples,
};
pub(crate) use view::View;
pub use view::{Cull, GeometrySettings, Section};
