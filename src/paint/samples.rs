//! Anti-aliasing: the mean of whole frames, each sampled at another place within the pixels.
//!
//! Every sample sees exactly one surface, so there are no seams, which blending edges by their
//! coverage would leave.

use fearless_simd::Level;
use glam::DVec2;
use rayon::prelude::*;

use super::Framebuffer;
use crate::simd::dispatch;

/// Channels for one task.
const RUN: usize = 1 << 15;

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

/// Each channel of each pixel, summed over up to 256 frames.
#[derive(Debug, Default)]
pub(crate) struct SampleSums(Vec<u16>);

impl SampleSums {
    /// Takes in frame number `index` of `count`. After the last, `picture` holds the mean.
    pub fn add(&mut self, picture: &mut Framebuffer, (index, count): (u32, u32), level: Level) {
        if count == 1 {
            return;
        }
        let channels: &mut [u8] = bytemuck::cast_slice_mut(picture.pixels_mut());
        self.0.resize(channels.len(), 0);
        let (kept, per_count) = (if index == 0 { 0 } else { u16::MAX }, (count as f32).recip());
        self.0.par_chunks_mut(RUN).zip(channels.par_chunks_mut(RUN)).for_each(|(sums, channels)| {
            dispatch!(level, _ => {
                for (sum, channel) in sums.iter_mut().zip(&*channels) {
                    *sum = (*sum & kept) + u16::from(*channel);
                }
                if index + 1 == count {
                    for (sum, channel) in sums.iter().zip(channels) {
                        // Adding 2²³ rounds, and leaves the whole number in a float's low bits.
                        *channel = (f32::from(*sum) * per_count + (1 << 23) as f32).to_bits() as u8;
                    }
                }
            });
        });
    }
}
