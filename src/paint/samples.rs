//! Anti-aliasing: the mean of whole frames, each sampled at another place within the pixels.
//!
//! Every sample sees exactly one surface, so there are no seams, which blending edges by their
//! coverage would leave.

use glam::DVec2;
use rayon::prelude::*;

use super::Framebuffer;

/// Pixels for one task.
const RUN: usize = 1 << 14;
const EVEN_BYTES: u32 = 0x00ff_00ff;

/// `count` places around a pixel's centre, no two in one column or row: the lattice whose points
/// lie farthest apart.
pub(crate) fn sample_offsets(count: u32) -> impl Iterator<Item = DVec2> {
    let wrapped = move |steps: u32| (steps % count).min(count - steps % count);
    let clearance =
        |stride: &u32| (1..count).map(|index| wrapped(index).pow(2) + wrapped(index * stride).pow(2)).min();
    let keeps_rows_apart = |stride: &u32| (1..count).all(|index| wrapped(index * stride) != 0);
    let stride = (1..count).filter(keeps_rows_apart).max_by_key(clearance).unwrap_or(0);
    (0..count).map(move |index| {
        // Four samples have no good lattice; theirs is the rotated grid.
        let row = if count == 4 { [1, 3, 0, 2][index as usize] } else { index * stride % count };
        (DVec2::new(index.into(), row.into()) + 0.5) / f64::from(count) - 0.5
    })
}

/// Each pixel's channels, summed over up to 256 frames: blue and red, then green and alpha.
#[derive(Debug, Default)]
pub(crate) struct SampleSums(Vec<[u32; 2]>);

impl SampleSums {
    /// Takes in frame number `index` of `count`. After the last, `picture` holds the mean.
    pub fn add(&mut self, picture: &mut Framebuffer, index: u32, count: u32) {
        if count == 1 {
            return;
        }
        self.0.resize(picture.pixels().len(), [0; 2]);
        let kept = if index == 0 { 0 } else { u32::MAX };
        let per_count = (count as f32).recip();
        let mean = |sum: u32| ((sum & 0xffff) as f32 * per_count + 0.5) as u32;
        self.0.par_chunks_mut(RUN).zip(picture.pixels_mut().par_chunks_mut(RUN)).for_each(
            |(sums, pixels)| {
                for ([even, odd], pixel) in sums.iter_mut().zip(&*pixels) {
                    (*even, *odd) =
                        ((*even & kept) + (pixel & EVEN_BYTES), (*odd & kept) + (pixel >> 8 & EVEN_BYTES));
                }
                if index + 1 == count {
                    for (&[even, odd], pixel) in sums.iter().zip(pixels) {
                        *pixel = mean(even) | mean(odd) << 8 | mean(even >> 16) << 16 | mean(odd >> 16) << 24;
                    }
                }
            },
        );
    }
}
