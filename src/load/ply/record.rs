//! One vertex, face or edge, whatever types and names its properties have.

use glam::DVec3;
use ply_rs_bw::ply::{Property, PropertyAccess, PropertyAccessResult};
use smallvec::SmallVec;
use strum::EnumCount;

/// The properties that we draw. Those that make a vector follow each other.
#[derive(Clone, Copy, PartialEq, Eq, EnumCount)]
pub(super) enum Field {
    X,
    Y,
    Z,
    NormalX,
    NormalY,
    NormalZ,
    Red,
    Green,
    Blue,
    U,
    V,
    From,
    To,
    Indices,
    Uvs,
}

#[derive(Default)]
pub(super) struct Record {
    scalars: [f64; Field::COUNT],
    pub indices: SmallVec<[f64; 4]>,
    pub uvs: Vec<f64>,
}

impl Field {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "x" => Self::X,
            "y" => Self::Y,
            "z" => Self::Z,
            "nx" | "normal_x" => Self::NormalX,
            "ny" | "normal_y" => Self::NormalY,
            "nz" | "normal_z" => Self::NormalZ,
            "red" | "r" | "diffuse_red" => Self::Red,
            "green" | "g" | "diffuse_green" => Self::Green,
            "blue" | "b" | "diffuse_blue" => Self::Blue,
            "s" | "u" | "texture_u" | "texture_s" => Self::U,
            "t" | "v" | "texture_v" | "texture_t" => Self::V,
            "vertex1" => Self::From,
            "vertex2" => Self::To,
            "vertex_indices" | "vertex_index" => Self::Indices,
            "texcoord" => Self::Uvs,
            _ => return None,
        })
    }
}

impl Record {
    /// Three fields, from `first` on.
    pub fn vector(&self, first: Field) -> DVec3 {
        DVec3::from_slice(&self.scalars[first as usize..])
    }

    /// Sets a scalar, or adds to a list.
    pub fn put(&mut self, field: Field, value: f64) {
        match field {
            Field::Indices => self.indices.push(value),
            Field::Uvs => self.uvs.push(value),
            _ => self.scalars[field as usize] = value,
        }
    }

    fn put_all(&mut self, field: Field, values: Vec<impl Into<f64>>) {
        values.into_iter().for_each(|value| self.put(field, value.into()));
    }
}

impl PropertyAccess for Record {
    fn new() -> Self {
        Self::default()
    }

    #[inline(always)]
    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        let Some(field) = Field::named(name) else { return PropertyAccessResult::Ignored };
        match property {
            Property::Char(value) => self.put(field, value.into()),
            Property::UChar(value) => self.put(field, value.into()),
            Property::Short(value) => self.put(field, value.into()),
            Property::UShort(value) => self.put(field, value.into()),
            Property::Int(value) => self.put(field, value.into()),
            Property::UInt(value) => self.put(field, value.into()),
            Property::Float(value) => self.put(field, value.into()),
            Property::Double(value) => self.put(field, value),
            Property::ListChar(values) => self.put_all(field, values),
            Property::ListUChar(values) => self.put_all(field, values),
            Property::ListShort(values) => self.put_all(field, values),
            Property::ListUShort(values) => self.put_all(field, values),
            Property::ListInt(values) => self.put_all(field, values),
            Property::ListUInt(values) => self.put_all(field, values),
            Property::ListFloat(values) => self.put_all(field, values),
            Property::ListDouble(values) => self.put_all(field, values),
        }
        PropertyAccessResult::Set
    }
}
