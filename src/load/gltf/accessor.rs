//! Reads any element of an accessor, of any type.
//!
//! The library's own readers panic on a type that they do not expect, which includes every quantised
//! mesh, and they cannot pick the few vertices that one primitive uses out of a large shared buffer.

use std::collections::HashMap;

use gltf::{
    accessor::{DataType, sparse::IndexType},
    buffer::View,
};

use super::resource::Buffers;
use crate::load::Cause;

/// An accessor whose every element is known to lie inside its buffer.
pub(super) struct Accessor<'a> {
    pub count: usize,
    /// Without it, elements are zero.
    dense: Option<Elements<'a>>,
    /// The elements that are replaced, and where their values are in the list beside them.
    sparse: Option<(HashMap<usize, usize>, Elements<'a>)>,
}

#[derive(Clone, Copy)]
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    kind: DataType,
    components: usize,
    is_normalised: bool,
}

impl<'a> Accessor<'a> {
    pub fn new(accessor: &gltf::Accessor<'_>, buffers: &'a Buffers<'_>) -> Result<Self, Cause> {
        let place = |view: View<'_>, offset: usize, count: usize, kind: DataType, components: usize| {
            let size = kind.size() * components;
            let stride = view.stride().unwrap_or(size);
            let length =
                count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
            let Some(bytes) = buffers.view(&view)?.get(offset..).and_then(|rest| rest.get(..length)) else {
                let index = accessor.index();
                return Err(Cause::Malformed(format!(
                    "accessor {index} claims more than its buffer view holds"
                )));
            };
            Ok(Elements { bytes, stride, kind, components, is_normalised: accessor.normalized() })
        };
        let (count, kind, components) =
            (accessor.count(), accessor.data_type(), accessor.dimensions().multiplicity());
        let dense = accessor.view().map(|view| place(view, accessor.offset(), count, kind, components));
        let sparse = accessor.sparse().map(|sparse| {
            let (indices, values, count) = (sparse.indices(), sparse.values(), sparse.count());
            let index_kind = match indices.index_type() {
                IndexType::U8 => DataType::U8,
                IndexType::U16 => DataType::U16,
                IndexType::U32 => DataType::U32,
            };
            let indices = Elements {
                is_normalised: false,
                ..place(indices.view(), indices.offset(), count, index_kind, 1)?
            };
            let values = place(values.view(), values.offset(), count, kind, components)?;
            Ok::<_, Cause>(((0..count).map(|at| (indices.get::<1>(at)[0] as usize, at)).collect(), values))
        });
        Ok(Self { count, dense: dense.transpose()?, sparse: sparse.transpose()? })
    }

    /// The first `N` components of an element. Whatever the accessor lacks is zero.
    pub fn get<const N: usize>(&self, index: usize) -> [f64; N] {
        if let Some((places, values)) = &self.sparse
            && let Some(&at) = places.get(&index)
        {
            return values.get(at);
        }
        self.dense.filter(|_| index < self.count).map_or([0.0; N], |elements| elements.get(index))
    }
}

impl Elements<'_> {
    #[inline]
    fn get<const N: usize>(&self, index: usize) -> [f64; N] {
        std::array::from_fn(|component| {
            let at = index * self.stride + component * self.kind.size();
            if component < self.components { self.number(&self.bytes[at..]) } else { 0.0 }
        })
    }

    #[inline]
    fn number(&self, bytes: &[u8]) -> f64 {
        let (value, full): (f64, f64) = match self.kind {
            DataType::I8 => ((bytes[0] as i8).into(), i8::MAX.into()),
            DataType::U8 => (bytes[0].into(), u8::MAX.into()),
            DataType::I16 => (i16::from_le_bytes([bytes[0], bytes[1]]).into(), i16::MAX.into()),
            DataType::U16 => (u16::from_le_bytes([bytes[0], bytes[1]]).into(), u16::MAX.into()),
            DataType::U32 => return u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            DataType::F32 => return f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        };
        if self.is_normalised { (value / full).max(-1.0) } else { value }
    }
}
