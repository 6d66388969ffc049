//! Normals, texture coordinates and vertex colours across a tile.
//!
//! An attribute over a corner's divisor is linear on the screen (Heckbert and Moreton, 1991). Its
//! plane comes straight from the homogeneous corners (Olano and Greer, 1997), so a clipped polygon
//! needs no attributes of its own.

use fearless_simd::prelude::*;
use glam::{Vec2, Vec3};

use super::{Coat, Colours, Look, Samples, Shade, attributes::Strips, lights::Light};
use crate::{
    geometry::{Frame, Pack, Placement, TILE_SIDE, Tile},
    scene::{Lanes, Mesh, NORMAL_BITS, Shape},
    simd::{Floats, Ints, Vectors, Words, bits, four, greatest, mask, splat, three},
};

/// A linear function for each lane: its gains for a pixel right and down, and its value at the
/// tile's first sample.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Planes([Lanes<f32>; 3]);

/// The attribute planes of one pack. Only those that its look needs are set.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Surface {
    pub(super) normal: [Planes; 3],
    /// The lanes whose light is the same all over, and that light.
    flat: u16,
    flat_light: [Lanes<f32>; 2],
    /// The plane of 1 over the divisor, by which the others are divided.
    pub(super) weight: Planes,
    pub(super) uv: [Planes; 2],
    /// For u and v, in texels: the cross product of its plane and the weight's.
    slopes: [[Lanes<f32>; 3]; 2],
    /// For cut-outs: [`Self::greatest_stretch`].
    pub(super) most_stretch: Lanes<f32>,
    pub(super) tint: [Planes; 3],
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
        self.flat = u16::MAX;
        if look.needs.light {
            let towards_eye = mask(simd, pack.front).select(splat(simd, 1.0), splat(simd, -1.0));
            let normals = normals(simd, mesh, cluster, shade);
            if shade != Shade::Flat {
                let [a, b, c]: [Words<S>; 3] = three!(corner => mesh.normals[cluster][corner].load(simd));
                self.flat = bits(a.simd_eq(b) & a.simd_eq(c)) & mesh.clusters[cluster].lanes;
            }
            let normals =
                three!(corner => normals[corner].transformed(&placement.normal_matrix) * towards_eye);
            self.normal = three!(axis => weights.planes(three!(corner => normals[corner].axes()[axis])));
            if self.flat != 0 {
                let Light { diffuse, off_highlight } = Light::on(normals[0]);
                self.flat_light = [Lanes::of(diffuse), Lanes::of(off_highlight)];
            }
        }
        if look.needs.texture || look.needs.tint {
            self.weight = Planes(weights.0[0].to_lanes());
        }
        if let Some(texture) = look.texture {
            for (axis, texels) in <[u32; 2]>::from(texture.size()).into_iter().enumerate() {
                let uvs: [Floats<S>; 3] = three!(corner => mesh.uvs[cluster][corner][axis].load(simd));
                self.uv[axis] = weights.planes(uvs);
                self.slopes[axis] =
                    (weights.changes(uvs).cross(weights.0[0]) * splat(simd, texels as f32)).to_lanes();
            }
            if texture.clearance().is_some() {
                self.most_stretch = Lanes::of(self.greatest_stretch(simd));
            }
        }
        if look.needs.tint {
            let corners = [0, 1, if is_stroke { 0 } else { 2 }];
            let tints =
                three!(corner => Colours::unpack(mesh.colours[cluster][corners[corner]].load(simd)).rgb);
            self.tint = three!(channel => weights.planes(three!(corner => tints[corner].axes()[channel])));
        }
    }

    #[inline(always)]
    pub fn coat(&self, lane: usize, samples: u64) -> Coat<'_> {
        Coat { surface: self, lane, samples, is_flat: self.flat >> lane & 1 == 1 }
    }

    /// The light on a flat polygon.
    #[inline(always)]
    pub(super) fn flat_light<S: Simd>(&self, simd: S, lane: usize) -> Light<S> {
        let [diffuse, off_highlight] = &self.flat_light;
        Light { diffuse: splat(simd, diffuse.0[lane]), off_highlight: splat(simd, off_highlight.0[lane]) }
    }

    /// The square of the longest step in texels from a pixel to its neighbour, times the weight to the
    /// fourth. That factor holds nearly all the change across a block, so one place serves for it.
    #[inline(always)]
    pub(super) fn stretch(&self, lane: usize, place: Vec2) -> f32 {
        // These are the quotient rule's numerators.
        let [x, y, z] = three!(axis => Vec2::new(self.slopes[0][axis].0[lane], self.slopes[1][axis].0[lane]));
        let (right, down) = ((z * place.y - y).length_squared(), (z * place.x - x).length_squared());
        if right > down { right } else { down }
    }

    /// Bounds [`Self::stretch`] in the tile, and likewise half the squared width in texels of a 2×2 square
    /// of pixels. That is the greater on a face foreshortened diagonally, where both steps run one way.
    #[inline(always)]
    fn greatest_stretch<S: Simd>(&self, simd: S) -> Floats<S> {
        let [u, v] = [Vectors::load(simd, &self.slopes[0]), Vectors::load(simd, &self.slopes[1])];
        // Each step depends on one coordinate, and is longest at an end of its range.
        let [u_down, u_right, v_down, v_right] = four!(part => {
            let slopes = [u, v][part / 2];
            let at_start = slopes.axes()[part % 2];
            at_start.abs().max((slopes.z * TILE_SIDE as f32 - at_start).abs())
        });
        let width = (u_down + u_right).max(v_down + v_right);
        greatest([
            u_down * u_down + v_down * v_down,
            u_right * u_right + v_right * v_right,
            width * width * 0.5,
        ])
    }
}

impl Planes {
    #[inline(always)]
    pub fn on<S: Simd>(&self, lane: usize, block: &Samples<S>) -> Strips<S> {
        four!(strip => self.at(lane, block.x, block.y[strip]))
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, lane: usize, x: Floats<S>, y: Floats<S>) -> Floats<S> {
        x * self.0[0].0[lane] + self.0[2].0[lane] + y * self.0[1].0[lane]
    }

    #[inline(always)]
    pub fn gradient(&self, lane: usize) -> Vec2 {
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
    fn planes(&self, corners: [Floats<S>; 3]) -> Planes {
        Planes((self.0[0] * corners[0] + self.changes(corners)).to_lanes())
    }

    /// The planes of how much a value differs from the first corner's.
    #[inline(always)]
    fn changes(&self, [a, b, c]: [Floats<S>; 3]) -> Vectors<S> {
        self.0[1] * (b - a) + self.0[2] * (c - a)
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
