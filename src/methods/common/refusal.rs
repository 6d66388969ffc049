//! The limits past which a method declines a frame, rather than take minutes or gigabytes.

use crate::budget::TooMuchWork;

/// Why a method declined a frame. The limits count work, not time, so the same frame is always refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// The scene places too many primitives.
    #[error("it takes up to {most} primitives, and the scene has {count}")]
    Primitives {
        /// How many there are.
        count: u64,
        /// How many the method takes.
        most: u64,
    },
    /// Building a tree would cut the faces into too many pieces.
    #[error("its tree would have over {} fragments, or be over {} deep", Self::MOST_FRAGMENTS, Self::DEEPEST)]
    Tree,
    /// Too many faces lie behind one another.
    #[error("about {0} faces would be tested at each pixel")]
    Layers(u64),
    /// Too many translucent lines or points lie behind one another.
    #[error("over {} translucent lines or points lie in one pixel", Self::MOST_STACKED)]
    Stack,
    /// Whole polygons overlap each other too often.
    #[error(transparent)]
    Tangle(#[from] TooMuchWork),
}

impl Refusal {
    /// A listed primitive takes about 200 bytes.
    pub(crate) const MOST_LISTED: u64 = 8_000_000;
    /// A tree of this many triangles takes a few seconds to build.
    pub(crate) const MOST_IN_TREE: u64 = 2_000_000;
    /// A fragment and its node take about 250 bytes.
    pub(crate) const MOST_FRAGMENTS: usize = 5_000_000;
    /// Keeps recursion well within a thread's stack.
    pub(crate) const DEEPEST: usize = 300;
    /// Putting a line among others takes time in proportion, and each layer 16 KB.
    pub(crate) const MOST_STACKED: usize = 2_000;

    pub(crate) fn check_primitives(count: u64, most: u64) -> Result<(), Self> {
        if count > most { Err(Self::Primitives { count, most }) } else { Ok(()) }
    }

    /// Refuses `tests` of a face at a sample if they would take many seconds, unless that is only
    /// because the picture is large.
    pub(crate) fn check_layers(tests: f64, pixels: f64) -> Result<(), Self> {
        const MOST_TESTS: f64 = 1e9;
        const MOST_LAYERS: f64 = 200.0;
        let layers = tests / pixels;
        if tests > MOST_TESTS && layers > MOST_LAYERS { Err(Self::Layers(layers as u64)) } else { Ok(()) }
    }
}
