//! Wavefront OBJ.
//!
//! The file streams through in blocks of whole lines. Blocks are parsed in parallel, each knowing
//! nothing of those before it, while one thread joins the last batch in order and reads the next.
//! The text is therefore never in memory as a whole, and each block is handled while in cache.

mod assembly;
mod block;
mod index;
mod map;
mod materials;
mod mtl;

use rayon::prelude::*;

use super::{Cause, Context, Input, LoadError, Quirk, blocks::Blocks, geometry::Geometry};
use crate::Scene;
use assembly::Assembly;
use block::Block;

/// Enough that threads seldom wait for a batch's last block, and few enough to stay in cache.
const BLOCKS_PER_THREAD: usize = 8;
/// About how much of a load is parsing.
const PARSING_SHARE: f32 = 0.4;

pub(super) fn read(input: Input<'_>, context: &mut Context<'_>) -> Result<Scene, LoadError> {
    Ok(geometry(input, context)?.into_scene()?)
}

pub(super) fn geometry(input: Input<'_>, context: &mut Context<'_>) -> Result<Geometry, LoadError> {
    let input = input.into_text()?;
    let size = input.size.map_or(f32::INFINITY, |size| size.max(1) as f32);
    let mut blocks = Blocks::new(input.into_reader());
    let batch = BLOCKS_PER_THREAD * rayon::current_num_threads();
    let mut assembly = Assembly::default();
    let (mut texts, mut parsed) = (blocks.take(batch)?, Vec::new());
    while !(texts.is_empty() && parsed.is_empty()) {
        let join_and_read = || -> Result<_, LoadError> {
            parsed.into_iter().try_for_each(|block| assembly.append(block))?;
            Ok(blocks.take(batch)?)
        };
        let parse = || texts.into_par_iter().with_max_len(1).map(|text| Block::parse(&text)).collect();
        let next;
        (next, parsed) = rayon::join(join_and_read, parse);
        texts = next?;
        (context.progress)(PARSING_SHARE * blocks.bytes_read as f32 / size);
    }
    if blocks.is_truncated {
        assembly.warnings.note(Quirk::Truncated, assembly.lines + 1, "");
    }
    if assembly.is_empty() && assembly.warnings.has(Quirk::FreeForm) {
        let advice = "it holds only free-form curves or surfaces; export it as polygons";
        return Err(Cause::Unsupported(advice.into()).into());
    }
    assembly.finish(context)
}
