//! A mesh as a file or a program states it.

use glam::{Vec2, Vec3, Vec3A};

use crate::scene::Material;

/// What kind of thing a primitive is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// Three corners, counter-clockwise when seen from the front.
    #[default]
    Triangle,
    /// Two ends, drawn a fixed number of pixels wide.
    Line,
    /// One position, drawn a fixed number of pixels wide.
    Point,
}

impl Shape {
    /// 3, 2 or 1.
    pub fn corner_count(self) -> usize {
        3 - self as usize
    }
}

/// A named run of faces, such as an OBJ object. It lasts until the next one starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// The name in the file.
    pub name: String,
    /// The number of its first face.
    pub first_face: u32,
}

/// Indexed primitives, from which a [`Mesh`](super::Mesh) is built.
///
/// Each list that describes the primitives is as long as `corners`, or empty for its default.
#[derive(Clone, Debug, Default)]
pub struct MeshData {
    /// Keep these near the origin, and put a large offset in the node's transform.
    pub positions: Vec<Vec3>,
    /// An sRGB colour for each position, or none at all.
    pub colours: Vec<[u8; 3]>,
    /// Normals, of any length.
    pub normals: Vec<Vec3>,
    /// Texture coordinates, with v up.
    pub uvs: Vec<Vec2>,
    /// The materials; a plain grey stands in for any that is missing.
    pub materials: Vec<Material>,
    /// Named runs of faces, in order.
    pub parts: Vec<Part>,

    /// Each primitive's positions. A line ends in one [`Self::NONE`], a point in two.
    pub corners: Vec<[u32; 3]>,
    /// Each corner's normal. One that is out of range, zero or not finite is computed instead.
    pub corner_normals: Vec<[u32; 3]>,
    /// Each corner's texture coordinates. Out of range means (0, 0).
    pub corner_uvs: Vec<[u32; 3]>,
    /// Each primitive's material. The default is the first.
    pub material_of: Vec<u32>,
    /// The number of the face that each primitive is cut from. The default is its own index.
    pub face_of: Vec<u32>,
    /// Each primitive's smoothing group, for computed normals: [`Self::FLAT`], a group's number,
    /// or the default, [`Self::BY_CREASE`].
    pub smoothing_of: Vec<u32>,
}

impl MeshData {
    /// The index of nothing.
    pub const NONE: u32 = u32::MAX;
    /// The smoothing group of faces that are never smoothed.
    pub const FLAT: u32 = 0;
    /// The smoothing group of faces that are smoothed wherever they meet at a shallow angle.
    pub const BY_CREASE: u32 = u32::MAX;

    #[inline(always)]
    pub(super) fn shape(&self, primitive: usize) -> Shape {
        match self.corners[primitive] {
            [_, Self::NONE, _] => Shape::Point,
            [_, _, Self::NONE] => Shape::Line,
            _ => Shape::Triangle,
        }
    }

    /// The primitive's position indices, with a line's or a point's last one repeated.
    #[inline(always)]
    pub(super) fn vertices(&self, primitive: usize) -> [usize; 3] {
        let [a, b, c] = self.corners[primitive];
        let b = if b == Self::NONE { a } else { b };
        [a as usize, b as usize, if c == Self::NONE { b } else { c } as usize]
    }

    #[inline(always)]
    pub(super) fn points(&self, primitive: usize) -> [Vec3A; 3] {
        let [a, b, c] = self.vertices(primitive);
        [self.positions[a].into(), self.positions[b].into(), self.positions[c].into()]
    }

    /// Primitives share a cluster only if this is the same for them. Lines and points sort last.
    #[inline(always)]
    pub(super) fn batch(&self, primitive: usize) -> (Shape, u32) {
        (self.shape(primitive), self.material(primitive))
    }

    #[inline(always)]
    pub(super) fn material(&self, primitive: usize) -> u32 {
        self.material_of.get(primitive).map_or(0, |&index| index.min(self.materials.len() as u32))
    }

    #[inline(always)]
    pub(super) fn face(&self, primitive: usize) -> u32 {
        self.face_of.get(primitive).copied().unwrap_or(primitive as u32)
    }

    #[inline(always)]
    pub(super) fn smoothing(&self, primitive: usize) -> u32 {
        self.smoothing_of.get(primitive).copied().unwrap_or(Self::BY_CREASE)
    }

    #[inline(always)]
    pub(super) fn stated_normal(&self, primitive: usize, corner: usize) -> Option<Vec3A> {
        Vec3A::from(*self.normals.get(self.corner_normals.get(primitive)?[corner] as usize)?).try_normalize()
    }

    #[inline(always)]
    pub(super) fn uv(&self, primitive: usize, corner: usize) -> Vec2 {
        let stated = self.corner_uvs.get(primitive).and_then(|uvs| self.uvs.get(uvs[corner] as usize));
        stated.copied().filter(|uv| uv.is_finite()).unwrap_or_default()
    }
}

/// The same for equal positions, whatever the sign of their zeros.
#[inline(always)]
pub(super) fn position_key(position: Vec3) -> [u32; 3] {
    bytemuck::cast(position + 0.0)
}

/// A hash of [`position_key`] that is good in its high bits.
#[inline(always)]
pub(super) fn position_hash(position: Vec3) -> u64 {
    /// 2⁶⁴ over the golden ratio.
    const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |value: u64| (value ^ value >> 32).wrapping_mul(SCATTER);
    let [x, y, z] = position_key(position);
    mix(mix(u64::from(x) << 32 | u64::from(y)) ^ u64::from(z))
}
