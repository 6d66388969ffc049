//! The material that a state gives.

use std::{path::PathBuf, sync::Arc};

use glam::Vec3;

use super::{
    program::{Program, TextureName},
    state::{Settings, Slot, State},
};
use crate::{
    load::{
        Context, Quirk, Role,
        images::{self, Recipe},
    },
    scene::{Material, Texture, Wrap},
};

/// Stands in for the simulator's live instrument panel.
const PANEL: Vec3 = Vec3::new(0.16, 0.22, 0.27);
const DEFAULT_CUTOFF: f32 = 0.5;

pub(super) struct Looks<'a> {
    settings: &'a Settings,
    texture: Option<Arc<Texture>>,
    draped_texture: Option<Arc<Texture>>,
}

impl<'a> Looks<'a> {
    pub fn new(program: &'a Program, context: &mut Context<'_>) -> Self {
        // The night texture is looked for, so that `info` can tell of it, but a viewer shows the day.
        let [day, draped, _night] = ["TEXTURE", "TEXTURE_DRAPED", "TEXTURE_LIT"].map(|keyword| {
            let named = program.textures.iter().find(|texture| texture.keyword == keyword.as_bytes())?;
            let path = find(named, context);
            if path.is_none() && keyword != "TEXTURE_LIT" {
                context.warnings.note(Quirk::MissingTexture, named.line, &named.name);
            }
            Some((Recipe { colour: path, mask: None, wrap: Wrap::Repeat }, named.line))
        });
        let outcomes = images::make_all(day.iter().chain(&draped).map(|(recipe, _)| recipe));
        let [texture, draped_texture] = [&day, &draped].map(|wanted| {
            let (recipe, line) = wanted.as_ref()?;
            outcomes[recipe]
                .failures
                .iter()
                .for_each(|why| context.warnings.note(Quirk::BadTexture, *line, why));
            outcomes[recipe].texture.clone()
        });
        Self { settings: &program.settings, draped_texture: draped_texture.or(texture.clone()), texture }
    }

    pub fn material(&self, state: &State) -> Material {
        let setting = |slot| self.settings.get(state, slot);
        let number = |slot| setting(slot).and_then(|setting| setting.numbers.first().copied());
        let colour = |slot| setting(slot).map(|setting| Vec3::from_slice(&setting.numbers).saturate());
        let plain = Material::default();
        let texture = if state.has(Slot::Draped) { &self.draped_texture } else { &self.texture };
        let texture = texture.clone().filter(|_| !state.has(Slot::Cockpit));
        let base = match texture {
            Some(_) => Vec3::ONE,
            None if state.has(Slot::Cockpit) => PANEL,
            None => plain.colour,
        };
        // The simulator's emission is multiplied by the texture, which leaving it unlit comes nearest to.
        let emission = colour(Slot::Emission).unwrap_or_default();
        let is_cut_out = setting(Slot::Cutoff).is_some_and(|setting| setting.text.starts_with("no_blend"));
        let attributes = state.changes(State::default()).filter_map(setting).map(|setting| &setting.text);
        Material {
            name: itertools::join(attributes, ", "),
            colour: base * colour(Slot::Diffuse).unwrap_or(Vec3::ONE),
            specular: Vec3::splat(0.5 * number(Slot::Shiny).unwrap_or(0.0).clamp(0.0, 1.0)),
            emission: if texture.is_some() { Vec3::ZERO } else { emission * base },
            unlit: texture.is_some() && emission.max_element() >= 0.5,
            alpha_cutoff: is_cut_out.then(|| number(Slot::Cutoff).unwrap_or(DEFAULT_CUTOFF)),
            one_sided: !state.has(Slot::TwoSided),
            layer: if state.has(Slot::Draped) { -1 } else { state.has(Slot::Offset).into() },
            texture,
            ..plain
        }
    }
}

/// The simulator drops the stated extension and tries its own.
fn find(texture: &TextureName, context: &mut Context<'_>) -> Option<PathBuf> {
    let name = &texture.name[..];
    let extension = name.iter().rev().take(5).position(|&byte| byte == b'.').map_or(0, |length| length + 1);
    let stem = &name[..name.len() - extension];
    let candidates = [b".dds", b".png", b".bmp"].map(|extension| [stem, extension].concat());
    let mut names = candidates.iter().map(Vec::as_slice).chain([name]);
    let path = names.find_map(|name| context.finder.find(context.folder(), name));
    context.refer(Role::Texture, name, path.as_deref());
    path
}
