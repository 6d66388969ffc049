//! PLY: meshes and point clouds, as text or in either byte order.

mod body;
mod record;

use glam::{DVec3, Vec2, Vec3};
use ply_rs_bw::ply::{ElementDef, Header};

use super::{
    Cause, Context, Input, LoadError, Quirk, Role,
    geometry::{Geometry, to_byte_colour, to_byte_colours},
    images::Recipe,
    limits,
    polygon::{fan, strip},
};
use crate::{
    Scene,
    scene::{Material, MeshData, Wrap},
};
use body::Body;
use record::{Field, Record};

const NONE: u32 = MeshData::NONE;

/// What the elements have given so far.
#[derive(Default)]
struct Builder {
    data: MeshData,
    positions: Vec<DVec3>,
    /// How many vertices the header promises; faces may come before them.
    vertex_count: usize,
    faces: u32,
    edges: Vec<[u32; 3]>,
    colours: Vec<Vec3>,
    face_colours: Vec<Vec3>,
    face_uvs: Vec<Vec2>,
    outline: Vec<u32>,
}

pub(super) fn read(input: Input<'_>, context: &mut Context<'_>) -> Result<Scene, LoadError> {
    let bytes = input.into_text()?.into_bytes()?;
    let (header, mut body) = Body::open(&bytes)?;
    let vertex_count = header.elements.get("vertex").map_or(0, |element| element.count);
    let mut builder = Builder { vertex_count, ..Builder::default() };
    for element in header.elements.values() {
        builder.read(element, &mut body)?;
    }
    context.warnings = body.into_warnings();
    drop(bytes);
    (context.progress)(0.4);
    let material = material(&header, &builder, context);
    Ok(builder.finish(material, context).into_scene()?)
}

impl Builder {
    fn read(&mut self, element: &ElementDef, body: &mut Body<'_>) -> Result<(), LoadError> {
        let has = |wanted| element.properties.keys().any(|name| Field::named(name) == Some(wanted));
        let [has_normal, has_colour, has_uv] = [Field::NormalX, Field::Green, Field::U].map(has);
        if element.name == "vertex" && !(has(Field::X) && has(Field::Y)) {
            return Err(Cause::malformed("the vertices have no x and y").into());
        }
        body.read(element, |record| {
            match element.name.as_str() {
                "vertex" => {
                    self.positions.push(record.vector(Field::X));
                    self.data.normals.extend(has_normal.then(|| record.vector(Field::NormalX).as_vec3()));
                    self.colours.extend(has_colour.then(|| record.vector(Field::Red).as_vec3()));
                    self.data.uvs.extend(has_uv.then(|| record.vector(Field::U).as_vec3().truncate()));
                }
                "face" => {
                    self.face(record)?;
                    self.face_colours.extend(has_colour.then(|| record.vector(Field::Red).as_vec3()));
                }
                "tristrips" => self.strips(record)?,
                "edge" => {
                    let ends = record.vector(Field::From);
                    self.edges.push([self.index(ends.x)?, self.index(ends.y)?, NONE]);
                }
                _ => {}
            }
            limits::check_counts(self.vertex_count, self.data.corners.len() + self.edges.len())
        })
    }

    fn index(&self, index: f64) -> Result<u32, Cause> {
        let count = self.vertex_count;
        let problem =
            || Cause::Malformed(format!("index {index} is out of range: the file has {count} vertices"));
        (index >= 0.0 && index < count as f64).then_some(index as u32).ok_or_else(problem)
    }

    fn face(&mut self, record: &Record) -> Result<(), Cause> {
        limits::check(record.indices.len() as u64, limits::POLYGON_CORNERS, "corners in a polygon")?;
        self.outline.clear();
        for &index in &record.indices {
            self.outline.push(self.index(index)?);
        }
        let data = &mut self.data;
        if record.uvs.len() == 2 * self.outline.len() {
            let first = self.face_uvs.len() as u32;
            self.face_uvs
                .extend(record.uvs.as_chunks().0.iter().map(|&[u, v]| Vec2::new(u as f32, v as f32)));
            data.corner_uvs.resize(data.corners.len(), [NONE; 3]);
            data.corner_uvs.extend(fan(&Vec::from_iter(first..self.face_uvs.len() as u32)));
        }
        data.corners.extend(fan(&self.outline));
        data.face_of.resize(data.corners.len(), self.faces);
        self.faces += 1;
        Ok(())
    }

    /// Strips of triangles, with −1 between them.
    fn strips(&mut self, record: &Record) -> Result<(), Cause> {
        for [a, b, c] in record.indices.split(|&index| index == -1.0).flat_map(strip) {
            self.data.corners.push([self.index(a)?, self.index(b)?, self.index(c)?]);
            self.data.face_of.push(self.faces);
            self.faces += 1;
        }
        Ok(())
    }

    fn finish(mut self, material: Material, context: &mut Context<'_>) -> Geometry {
        let mut data =
            MeshData { materials: vec![material], colours: to_byte_colours(&self.colours), ..self.data };
        drop(self.colours);
        data.face_of.extend((self.faces..).take(self.edges.len()));
        data.corners.extend(self.edges);
        if data.corners.is_empty() {
            data.corners = (0..self.positions.len() as u32).map(|point| [point, NONE, NONE]).collect();
            data.normals.clear();
        }
        if !data.normals.is_empty() {
            data.corner_normals = data.corners.clone();
        }
        if !self.face_uvs.is_empty() {
            data.uvs = self.face_uvs;
            data.corner_uvs.resize(data.corners.len(), [NONE; 3]);
        } else if !data.uvs.is_empty() {
            data.corner_uvs = data.corners.clone();
        }
        if data.colours.is_empty() && !self.face_colours.is_empty() {
            colour_faces(&mut data, &mut self.positions, &to_byte_colours(&self.face_colours));
        }
        Geometry::new(data, self.positions, &mut context.warnings)
    }
}

/// Gives each primitive vertices of its own, in its face's colour.
fn colour_faces(data: &mut MeshData, positions: &mut Vec<DVec3>, colours: &[[u8; 3]]) {
    let shared = std::mem::take(positions);
    let plain = to_byte_colour(Material::default().colour);
    for (corners, &face) in data.corners.iter_mut().zip(&data.face_of) {
        for corner in corners.iter_mut().filter(|corner| **corner != NONE) {
            positions.push(shared[*corner as usize]);
            *corner = positions.len() as u32 - 1;
        }
        data.colours.resize(positions.len(), *colours.get(face as usize).unwrap_or(&plain));
    }
}

/// Photogrammetry programs name their texture in a comment.
fn material(header: &Header, builder: &Builder, context: &mut Context<'_>) -> Material {
    let mut names = header.comments.iter().filter_map(|comment| comment.strip_prefix("TextureFile "));
    let texture = names.next().and_then(|name| {
        let path = context.finder.find(context.folder(), name.trim().as_bytes());
        context.refer(Role::Texture, name.as_bytes(), path.as_deref());
        if path.is_none() {
            context.warnings.note(Quirk::MissingTexture, None, name);
        }
        let outcome = Recipe { colour: path, mask: None, wrap: Wrap::Repeat }.make();
        outcome.failures.iter().for_each(|why| context.warnings.note(Quirk::BadTexture, None, why));
        outcome.texture
    });
    names.for_each(|name| {
        context.warnings.note(Quirk::NotApplied, None, format!("a further texture, {name}"))
    });
    let has_colours = texture.is_some() || !builder.colours.is_empty() || !builder.face_colours.is_empty();
    if has_colours { Material { texture, ..Material::coloured(Vec3::ONE) } } else { Material::default() }
}
