//! The attributes in force. Each `ATTR_` command sets one slot, which keeps its value until the next.

use std::collections::HashMap;

use strum::{EnumCount, VariantArray};

/// What it costs the simulator to change something between batches, dearest first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, strum::Display, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Cost {
    /// Between triangles, lines, lights and smoke.
    Primitive,
    /// To or from the cockpit texture.
    Cockpit,
    /// Two sides, polygon offset, blending, shininess, light level and the like.
    Shader,
    /// A colour of the material.
    Material,
    /// A transform, or a test that hides or shows.
    Animation,
    /// Which physical mesh the triangles belong to.
    Cheap,
}

#[derive(Clone, Copy, PartialEq, Eq, EnumCount, VariantArray)]
pub(super) enum Slot {
    Cockpit,
    TwoSided,
    Offset,
    Cutoff,
    Shiny,
    LightLevel,
    NoDepth,
    Flat,
    Draped,
    Diffuse,
    Emission,
    Specular,
    Ambient,
    Undrawn,
    Hard,
    Solid,
    NoShadow,
    Manipulator,
}

/// For each slot, the index of its setting, or none for its default.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct State([Option<u32>; Slot::COUNT]);

/// Every distinct attribute command in a file.
#[derive(Default)]
pub(super) struct Settings {
    list: Vec<Setting>,
    by_text: HashMap<String, u32>,
}

pub(super) struct Setting {
    /// The command, with its numbers in their shortest form.
    pub text: String,
    pub numbers: Vec<f32>,
}

impl Slot {
    pub const MATERIAL: [Self; 5] =
        [Self::Shiny, Self::Diffuse, Self::Emission, Self::Specular, Self::Ambient];

    /// The slot that `ATTR_name` sets, and how many numbers it must have.
    pub fn of(name: &str) -> Option<(Self, usize)> {
        let restores = |slot: &&Self| slot.default_text() == name;
        Some(match name {
            "cockpit" | "cockpit_region" | "cockpit_device" | "cockpit_lit_only" | "cockpit_hud" => {
                (Self::Cockpit, 0)
            }
            "no_cull" | "nocull" => (Self::TwoSided, 0),
            "poly_os" => (Self::Offset, 1),
            "no_blend" | "shadow_blend" => (Self::Cutoff, 0),
            "shiny_rat" => (Self::Shiny, 1),
            "light_level" => (Self::LightLevel, 0),
            "no_depth" => (Self::NoDepth, 0),
            "shade_flat" => (Self::Flat, 0),
            "draped" => (Self::Draped, 0),
            "diffuse_rgb" => (Self::Diffuse, 3),
            "emission_rgb" => (Self::Emission, 3),
            "specular_rgb" => (Self::Specular, 3),
            "ambient_rgb" => (Self::Ambient, 3),
            "draw_disable" => (Self::Undrawn, 0),
            "hard" | "hard_deck" => (Self::Hard, 0),
            "solid_camera" => (Self::Solid, 0),
            "no_shadow" => (Self::NoShadow, 0),
            _ if name.starts_with("manip_") => (Self::Manipulator, 0),
            _ => (*Self::VARIANTS.iter().find(restores)?, 0),
        })
    }

    /// The command, less its `ATTR_`, that puts the slot back as it starts.
    pub fn default_text(self) -> &'static str {
        match self {
            Self::Cockpit => "no_cockpit",
            Self::TwoSided => "cull",
            Self::Offset => "poly_os 0",
            Self::Cutoff => "blend",
            Self::Shiny => "shiny_rat 0",
            Self::LightLevel => "light_level_reset",
            Self::NoDepth => "depth",
            Self::Flat => "shade_smooth",
            Self::Draped => "no_draped",
            Self::Diffuse => "diffuse_rgb 1 1 1",
            Self::Emission => "emission_rgb 0 0 0",
            Self::Specular => "specular_rgb 0 0 0",
            Self::Ambient => "ambient_rgb 1 1 1",
            Self::Undrawn => "draw_enable",
            Self::Hard => "no_hard",
            Self::Solid => "no_solid_camera",
            Self::NoShadow => "shadow",
            Self::Manipulator => "manip_none",
        }
    }

    pub fn cost(self) -> Cost {
        match self {
            Self::Cockpit => Cost::Cockpit,
            Self::Diffuse | Self::Emission | Self::Specular | Self::Ambient => Cost::Material,
            Self::Undrawn | Self::Hard | Self::Solid | Self::NoShadow | Self::Manipulator => Cost::Cheap,
            _ => Cost::Shader,
        }
    }
}

impl State {
    /// Whether the slot is away from its default.
    pub fn has(&self, slot: Slot) -> bool {
        self.0[slot as usize].is_some()
    }

    pub fn copy(&mut self, slot: Slot, from: &Self) {
        self.0[slot as usize] = from.0[slot as usize];
    }

    /// The slots in which two states differ, dearest first.
    pub fn changes(self, other: Self) -> impl Iterator<Item = Slot> {
        Slot::VARIANTS.iter().copied().filter(move |&slot| self.0[slot as usize] != other.0[slot as usize])
    }

    /// The same state without the slots that leave a drawn surface as it is.
    pub fn visible_part(mut self) -> Self {
        let unseen = |slot: &&Slot| slot.cost() == Cost::Cheap || **slot == Slot::LightLevel;
        Slot::VARIANTS.iter().filter(unseen).for_each(|&slot| self.0[slot as usize] = None);
        self
    }
}

impl Settings {
    pub fn set(&mut self, state: &mut State, slot: Slot, setting: Setting) {
        state.0[slot as usize] = (setting.text != slot.default_text()).then(|| {
            *self.by_text.entry(setting.text.clone()).or_insert_with(|| {
                self.list.push(setting);
                self.list.len() as u32 - 1
            })
        });
    }

    pub fn get(&self, state: &State, slot: Slot) -> Option<&Setting> {
        state.0[slot as usize].map(|index| &self.list[index as usize])
    }
}
