//! glTF's physically based materials, as near as a colour and a highlight can come to them.

use std::{collections::HashMap, sync::Arc};

use glam::{Affine2, Vec2, Vec3, Vec4, Vec4Swizzles};
use gltf::{
    Document,
    material::AlphaMode,
    texture::{Info, WrappingMode},
};
use itertools::Itertools;
use rayon::prelude::*;

use super::resource::{Buffers, Location, locate};
use crate::{
    load::{Cause, Context, Quirk, Role, images},
    scene::{Material, Texture, Wrap},
};

/// Glass that lets all light through still has to be seen.
const CLEAREST_GLASS: f32 = 0.25;

/// By the material's index in the file; the default material has none.
pub(super) type Looks = HashMap<Option<usize>, Look>;

pub(super) struct Look {
    pub material: Material,
    /// Which texture coordinates its texture uses, if it has one.
    pub uv_set: Option<u32>,
}

/// One way in which an image is used.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Use {
    image: usize,
    wrap: [Wrap; 2],
    has_alpha: bool,
}

enum Source<'a> {
    Buffer(Result<&'a [u8], Cause>),
    Uri(Location<'a>),
}

pub(super) fn read_all(
    document: &Document,
    meshes: &[gltf::Mesh<'_>],
    buffers: &Buffers<'_>,
    context: &mut Context<'_>,
) -> Looks {
    let primitives = meshes.iter().flat_map(|mesh| mesh.primitives());
    let materials: Vec<_> =
        primitives.map(|primitive| primitive.material()).unique_by(|m| m.index()).collect();
    let uses = materials.iter().filter_map(Use::of).unique();
    let sources: Vec<_> =
        uses.filter_map(|used| Some((used, source(document, used.image, buffers, context)?))).collect();
    let decoded: Vec<_> =
        sources.into_par_iter().with_max_len(1).map(|(used, source)| (used, used.decode(source))).collect();
    let mut textures = HashMap::new();
    for (used, texture) in decoded {
        match texture {
            Ok(texture) => _ = textures.insert(used, Arc::new(texture)),
            Err(cause) => {
                context.warnings.note(Quirk::BadTexture, None, format!("image {}: {cause}", used.image))
            }
        }
    }
    let look = |stated| Look::new(stated, Use::of(stated).and_then(|used| textures.get(&used).cloned()));
    materials.iter().map(|stated| (stated.index(), look(stated))).collect()
}

fn source<'a>(
    document: &'a Document,
    image: usize,
    buffers: &'a Buffers<'_>,
    context: &mut Context<'_>,
) -> Option<Source<'a>> {
    let image = &document.as_json().images[image];
    if let Some(view) = image.buffer_view {
        return Some(Source::Buffer(buffers.view(&document.views().nth(view.value())?)));
    }
    let uri = image.uri.as_deref().unwrap_or_default();
    let location = locate(uri, Role::Texture, context);
    if location.is_none() {
        context.warnings.note(Quirk::MissingTexture, None, uri);
    }
    location.map(Source::Uri)
}

impl Use {
    fn of(material: &gltf::Material<'_>) -> Option<Self> {
        let texture = base_colour(material).1?.texture();
        let wrap = [texture.sampler().wrap_s(), texture.sampler().wrap_t()].map(|mode| match mode {
            WrappingMode::ClampToEdge => Wrap::Clamp,
            WrappingMode::MirroredRepeat => Wrap::Mirror,
            WrappingMode::Repeat => Wrap::Repeat,
        });
        Some(Self {
            image: texture.source().index(),
            wrap,
            has_alpha: alpha_mode(material) != AlphaMode::Opaque,
        })
    }

    fn decode(self, source: Source<'_>) -> Result<Texture, Cause> {
        let mut image = match source {
            Source::Buffer(bytes) => images::decode(bytes?)?,
            Source::Uri(location) => images::decode(&location.read()?)?,
        };
        if !self.has_alpha {
            image.pixels_mut().for_each(|pixel| pixel[3] = 255);
        }
        Ok(Texture::new(&image, self.wrap))
    }
}

impl Look {
    fn new(stated: &gltf::Material<'_>, texture: Option<Arc<Texture>>) -> Self {
        let (colour, info) = base_colour(stated);
        let transform = info.as_ref().and_then(Info::texture_transform);
        let uv_set = transform.as_ref().and_then(|t| t.tex_coord()).or(info.as_ref().map(Info::tex_coord));
        let placement = transform.map_or(Affine2::IDENTITY, |t| {
            Affine2::from_scale_angle_translation(t.scale().into(), -t.rotation(), t.offset().into())
        });
        let cutoff = stated.alpha_cutoff().unwrap_or(0.5);
        let (opacity, alpha_cutoff) = match alpha_mode(stated) {
            AlphaMode::Opaque => (1.0, None),
            AlphaMode::Blend => (colour.w.clamp(0.0, 1.0), None),
            AlphaMode::Mask if colour.w < cutoff => (0.0, None),
            AlphaMode::Mask => (1.0, Some(cutoff / colour.w.max(f32::MIN_POSITIVE))),
        };
        let smoothness = 1.0 - stated.pbr_metallic_roughness().roughness_factor().clamp(0.0, 1.0);
        let emission = if stated.emissive_texture().is_some() { [0.0; 3] } else { stated.emissive_factor() };
        let material = Material {
            name: stated.name().unwrap_or_default().into(),
            colour: to_srgb(colour.xyz()),
            opacity: opacity * (1.0 - (1.0 - CLEAREST_GLASS) * transmission(stated)),
            specular: Vec3::splat(0.04 + 0.4 * smoothness),
            shininess: 8.0 + 120.0 * smoothness * smoothness,
            emission: to_srgb(emission.into()),
            // The format's v runs down the image, and ours up.
            uv_transform: Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y)
                * placement,
            alpha_cutoff,
            one_sided: stated.index().is_some() && !stated.double_sided(),
            unlit: stated.unlit() || only_glows(stated),
            texture,
            ..Material::default()
        };
        Self { uv_set: uv_set.filter(|_| material.texture.is_some()), material }
    }
}

/// A mask that cuts nothing out is opaque, and its clear texels keep their colours.
fn alpha_mode(material: &gltf::Material<'_>) -> AlphaMode {
    match material.alpha_mode() {
        AlphaMode::Mask if material.alpha_cutoff() == Some(0.0) => AlphaMode::Opaque,
        mode => mode,
    }
}

fn base_colour<'a>(material: &gltf::Material<'a>) -> (Vec4, Option<Info<'a>>) {
    let metallic = material.pbr_metallic_roughness();
    match material.pbr_specular_glossiness() {
        _ if only_glows(material) => (
            Vec3::from(material.emissive_factor()).extend(metallic.base_color_factor()[3]),
            material.emissive_texture(),
        ),
        Some(glossy) => (glossy.diffuse_factor().into(), glossy.diffuse_texture()),
        None => (metallic.base_color_factor().into(), metallic.base_color_texture()),
    }
}

/// Baked scenes and scans put their picture in the emissive texture, over black.
fn only_glows(material: &gltf::Material<'_>) -> bool {
    let is_black = material.pbr_metallic_roughness().base_color_factor()[..3] == [0.0; 3];
    is_black && material.emissive_texture().is_some()
}

fn transmission(material: &gltf::Material<'_>) -> f32 {
    let extension = material.extension_value("KHR_materials_transmission");
    extension.and_then(|values| values["transmissionFactor"].as_f64()).unwrap_or(0.0).clamp(0.0, 1.0) as f32
}

/// The format's factors and vertex colours are linear.
pub(super) fn to_srgb(linear: Vec3) -> Vec3 {
    linear
        .saturate()
        .map(|value| if value <= 0.003_130_8 { 12.92 * value } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 })
}
