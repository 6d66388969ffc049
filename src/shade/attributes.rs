//! What shading needs to know of a block's pixels.
//!
//! Polygons overwrite each other with values that are linear on the screen. Only what is left is
//! divided, lit and textured, so a pixel costs that once, however often it is painted.

use std::ops::BitOr;

use fearless_simd::prelude::*;
use glam::Vec2;

use super::{
    Colours, Surface,
    lights::{Light, Lighting},
    sampler::Footprints,
};
use crate::{
    geometry::{STRIPS, block_corner, block_middle, strip_of, strip_samples},
    simd::{Floats, Vectors, Words, four, mask, splat, three},
};

/// Which attributes are in use.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Needs {
    pub light: bool,
    pub texture: bool,
    pub tint: bool,
}

/// Those of sixteen pixels.
#[derive(Clone, Copy)]
pub(crate) struct Attributes<S: Simd> {
    pub(super) lighting: Lighting<S>,
    pub texture: Footprints<S>,
    /// The vertex colour, packed.
    pub tint: Words<S>,
}

/// Some samples of one polygon, which is a lane of its surface.
#[derive(Clone, Copy)]
pub(crate) struct Coat<'a> {
    pub surface: &'a Surface,
    pub lane: usize,
    pub samples: u64,
    /// Whether the light is known to be the same all over it.
    pub is_flat: bool,
}

/// Where a block's samples lie, from the tile's first. Its strips share their columns.
#[derive(Clone, Copy)]
pub(crate) struct Samples<S: Simd> {
    pub(super) x: Floats<S>,
    pub(super) y: Strips<S>,
    pub(super) middle: Vec2,
}

/// One value for each sample of a block.
pub(super) type Strips<S> = [Floats<S>; STRIPS];

impl<S: Simd> Samples<S> {
    #[inline(always)]
    pub fn of_block(simd: S, block: usize) -> Self {
        let ([x, y], (left, top)) = (strip_samples(simd, 0, 0), block_corner(block));
        let corner = Vec2::new(left as f32, top as f32);
        Self {
            x: x.to_float::<Floats<S>>() + corner.x,
            y: four!(strip => (y + 2 * strip as i32).to_float::<Floats<S>>() + corner.y),
            middle: block_middle(block),
        }
    }
}

impl<S: Simd> Attributes<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        let zero = splat(simd, 0.0);
        let texture = Footprints { u: zero, v: zero, step_squared: zero };
        Self { lighting: Lighting::Normals(Vectors::new([zero; 3])), texture, tint: zero.to_bits() }
    }

    /// Sets what `block` needs from coats that come back to front. Each kind of attribute has a pass
    /// of its own, in which it fits the registers.
    #[inline(always)]
    pub fn paint<'a>(
        block: &mut [Self; STRIPS],
        needs: Needs,
        at: &Samples<S>,
        coats: impl Iterator<Item = Coat<'a>> + Clone,
    ) {
        let blank = [splat(at.x.simd, 0.0); STRIPS];
        if needs.light && coats.clone().all(|coat| coat.is_flat) {
            let [mut diffuse, mut off_highlight] = [blank; 2];
            for Coat { surface, lane, samples, .. } in coats.clone() {
                let light = surface.flat_light(at.x.simd, lane);
                overwrite(&mut diffuse, [light.diffuse; STRIPS], samples);
                overwrite(&mut off_highlight, [light.off_highlight; STRIPS], samples);
            }
            four!(strip => {
                let light = Light { diffuse: diffuse[strip], off_highlight: off_highlight[strip] };
                block[strip].lighting = Lighting::Found(light);
            });
        } else if needs.light {
            let mut normal = [blank; 3];
            for coat in coats.clone() {
                three!(axis => overwrite(&mut normal[axis], coat.surface.normal[axis].on(coat.lane, at), coat.samples));
            }
            four!(strip => {
                let normals = Vectors::new(three!(axis => normal[axis][strip]));
                block[strip].lighting = Lighting::Normals(normals);
            });
        }
        if needs.texture {
            let [mut u, mut v, mut weight, mut stretch] = [blank; 4];
            for Coat { surface, lane, samples, .. } in coats.clone() {
                overwrite(&mut u, surface.uv[0].on(lane, at), samples);
                overwrite(&mut v, surface.uv[1].on(lane, at), samples);
                overwrite(&mut weight, surface.weight.on(lane, at), samples);
                overwrite(
                    &mut stretch,
                    [splat(at.x.simd, surface.stretch(lane, at.middle)); STRIPS],
                    samples,
                );
            }
            four!(strip => {
                let divisor = weight[strip].recip();
                let step_squared = stretch[strip] * (divisor * divisor) * (divisor * divisor);
                block[strip].texture = Footprints { u: u[strip] * divisor, v: v[strip] * divisor, step_squared };
            });
        }
        if needs.tint {
            let (mut tint, mut weight) = ([blank; 3], blank);
            for Coat { surface, lane, samples, .. } in coats {
                three!(channel => overwrite(&mut tint[channel], surface.tint[channel].on(lane, at), samples));
                overwrite(&mut weight, surface.weight.on(lane, at), samples);
            }
            four!(strip => {
                let divisor = weight[strip].recip();
                let tint = three!(channel => (tint[channel][strip] * divisor).max(0.0).min(255.0));
                block[strip].tint = Colours::opaque(Vectors::new(tint)).pack();
            });
        }
    }
}

#[inline(always)]
fn overwrite<S: Simd>(old: &mut Strips<S>, new: Strips<S>, samples: u64) {
    *old = four!(strip => mask(new[0].simd, strip_of(samples, strip)).select(new[strip], old[strip]));
}

impl BitOr for Needs {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            light: self.light | other.light,
            texture: self.texture | other.texture,
            tint: self.tint | other.tint,
        }
    }
}
