//! Normals, texture coordinates and vertex colours across a tile.
//!
//! An attribute over a corner's divisor is linear on the screen (Heckbert and Moreton, 1991). Its
//! plane comes straight from the homogeneous corners (Olano and Greer, 1997), so a clipped polygon
//! needs no attributes of its own.

use std::ops::BitOr;

use fearless_simd::prelude::*;
use glam::{Vec2, Vec3};

use super::{Colours, Look, Shade, sampler::Footprints};
use crate::{
    geometry::{Frame, Pack, Placement, Tile},
    scene::{Lanes, Mesh, NORMAL_BITS, Shape},
    simd::{Floats, Ints, Mask, Vectors, Words, mask, splat, three},
};

/// Which attributes are in use.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Needs {
    pub light: bool,
    pub texture: bool,
    pub tint: bool,
}

/// What shading needs to know of sixteen pixels.
#[derive(Clone, Copy)]
pub(crate) struct Attributes<S: Simd> {
    /// Of any length.
    pub normal: Vectors<S>,
    pub texture: Footprints<S>,
    /// The vertex colour, packed.
    pub tint: Words<S>,
}

/// A linear function for each lane: its gains for a pixel right and down, and its value at the
/// tile's first sample.
#[derive(Clone, Copy, Debug, Default)]
struct Planes([Lanes<f32>; 3]);

/// The attribute planes of one pack. Only those that its look needs are set.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Surface {
    normal: [Planes; 3],
    /// The plane of 1 over the divisor, by which the others are divided.
    weight: Planes,
    uv: [Planes; 2],
    tint: [Planes; 3],
}

/// The planes of the sum of all corners' weights, and of the second's and the third's.
struct Weights<S: Simd>([Vectors<S>; 3]);

impl Surface {
    #[inline(always)]
    pub fn set<S: Simd>(
        &mut self,
        simd: S,
        (frame, tile): (&Frame<'_>, Tile),
        (pack, placement): (Pack, &Placement),
        (look, shade): (&Look<'_>, Shade),
    ) {
        let (mesh, cluster) = (frame.mesh(pack.of.node), pack.of.cluster as usize);
        let is_stroke = mesh.clusters[cluster].shape != Shape::Triangle;
        let weights = Weights::new(frame, tile, placement.corners(simd, &mesh.positions[cluster]), is_stroke);
        if look.needs.light {
            let towards_eye = mask(simd, pack.front).select(splat(simd, 1.0), splat(simd, -1.0));
            let normals = normals(simd, mesh, cluster, shade);
            let normals =
                three!(corner => normals[corner].transformed(&placement.normal_matrix) * towards_eye);
            self.normal = three!(axis => weights.planes(three!(corner => normals[corner].axes()[axis])));
        }
        if look.needs.texture || look.needs.tint {
            self.weight = Planes(weights.0[0].to_lanes());
        }
        if let Some(texture) = look.texture {
            for (axis, texels) in <[u32; 2]>::from(texture.size()).into_iter().enumerate() {
                let uvs: [Floats<S>; 3] = three!(corner => mesh.uvs[cluster][corner][axis].load(simd));
                self.uv[axis] = weights.planes(three!(corner => uvs[corner] * texels as f32));
            }
        }
        if look.needs.tint {
            let corners = [0, 1, if is_stroke { 0 } else { 2 }];
            let tints =
                three!(corner => Colours::unpack(mesh.colours[cluster][corners[corner]].load(simd)).rgb);
            self.tint = three!(channel => weights.planes(three!(corner => tints[corner].axes()[channel])));
        }
    }

    /// Overwrites the `needs` of the pixels in `mask` with one polygon's. `x` and `y` are counted
    /// from the tile's first sample.
    #[inline(always)]
    pub fn paint<S: Simd>(
        &self,
        lane: usize,
        needs: Needs,
        [x, y]: [Ints<S>; 2],
        mask: Mask<S>,
        onto: &mut Attributes<S>,
    ) {
        self.paint_between(lane, needs, [x.to_float(), y.to_float()], mask, onto);
    }

    /// The same for places that may lie between samples.
    #[inline(always)]
    pub(super) fn paint_between<S: Simd>(
        &self,
        lane: usize,
        needs: Needs,
        [x, y]: [Floats<S>; 2],
        mask: Mask<S>,
        onto: &mut Attributes<S>,
    ) {
        onto.normal = Vectors::select(
            mask,
            Vectors::new(three!(axis => self.normal[axis].at(lane, x, y))),
            onto.normal,
        );
        if !(needs.texture || needs.tint) {
            return;
        }
        let divisor = self.weight.at(lane, x, y).recip();
        if needs.texture {
            let (u, v) = (self.uv[0].at(lane, x, y) * divisor, self.uv[1].at(lane, x, y) * divisor);
            // The quotient rule, but for a last factor of the divisor.
            let [of_u, of_v, of_weight] =
                [self.uv[0].gradient(lane), self.uv[1].gradient(lane), self.weight.gradient(lane)];
            let (u_right, v_right) = (u * of_weight.x - of_u.x, v * of_weight.x - of_v.x);
            let (u_down, v_down) = (u * of_weight.y - of_u.y, v * of_weight.y - of_v.y);
            let longest = (u_right * u_right + v_right * v_right).max(u_down * u_down + v_down * v_down);
            onto.texture = Footprints {
                u: mask.select(u, onto.texture.u),
                v: mask.select(v, onto.texture.v),
                step_squared: mask.select(longest * divisor * divisor, onto.texture.step_squared),
            };
        }
        if needs.tint {
            let tint = three!(channel => (self.tint[channel].at(lane, x, y) * divisor).max(0.0).min(255.0));
            onto.tint = mask.select(Colours::opaque(Vectors::new(tint)).pack(), onto.tint);
        }
    }
}

impl<S: Simd> Attributes<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        let zero = splat(simd, 0.0);
        let texture = Footprints { u: zero, v: zero, step_squared: zero };
        Self { normal: Vectors::new([zero; 3]), texture, tint: zero.to_bits() }
    }

    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self, needs: Needs) {
        self.normal = other.normal;
        if needs.texture {
            self.texture = other.texture;
        }
        if needs.tint {
            self.tint = other.tint;
        }
    }
}

impl Planes {
    #[inline(always)]
    fn at<S: Simd>(&self, lane: usize, x: Floats<S>, y: Floats<S>) -> Floats<S> {
        x * self.0[0].0[lane] + self.0[2].0[lane] + y * self.0[1].0[lane]
    }

    #[inline(always)]
    fn gradient(&self, lane: usize) -> Vec2 {
        Vec2::new(self.0[0].0[lane], self.0[1].0[lane])
    }
}

impl<S: Simd> Weights<S> {
    #[inline(always)]
    fn new(frame: &Frame<'_>, tile: Tile, corners: [Vectors<S>; 3], is_stroke: bool) -> Self {
        let (simd, origin) = (corners[0].x.simd, (tile.first_sample() - frame.view.centre).as_vec2());
        let [a, b, c] = three!(corner => {
            let Vectors { x, y, z } = corners[corner];
            let divisor = if frame.view.is_perspective() { z } else { splat(simd, 1.0) };
            Vectors::new([x - divisor * origin.x, y - divisor * origin.y, divisor])
        });
        // A line's third corner lies straight across from its first.
        let (to_b, to_c) = (b - a, if is_stroke { a.cross(b) * Vec3::new(1.0, 1.0, 0.0) } else { c - a });
        let planes = [to_b.cross(to_c), to_c.cross(a), a.cross(to_b)];
        let scale = planes[0].dot(a).recip();
        // With no area to spread over, the first corner's values hold everywhere.
        let level = three!(plane => Vectors::splat(simd, if plane == 0 { Vec3::Z } else { Vec3::ZERO }));
        Self(three!(plane => Vectors::select(scale.is_finite(), planes[plane] * scale, level[plane])))
    }

    #[inline(always)]
    fn planes(&self, [a, b, c]: [Floats<S>; 3]) -> Planes {
        Planes((self.0[0] * a + self.0[1] * (b - a) + self.0[2] * (c - a)).to_lanes())
    }
}

/// Each corner's normal in the mesh's coordinates, all of one length.
#[inline(always)]
fn normals<S: Simd>(simd: S, mesh: &Mesh, cluster: usize, shade: Shade) -> [Vectors<S>; 3] {
    if shade == Shade::Flat {
        let [a, b, c] = three!(corner => Vectors::load(simd, &mesh.positions[cluster][corner]));
        return [(b - a).normalised().cross((c - a).normalised()).normalised(); 3];
    }
    three!(corner => {
        let packed: Ints<S> = mesh.normals[cluster][corner].load::<S, Words<S>>(simd).bitcast();
        Vectors::new(three!(axis => ((packed << (32 - NORMAL_BITS * (axis as u32 + 1))) >> (32 - NORMAL_BITS)).to_float()))
    })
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
