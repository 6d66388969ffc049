//! Feature edges: silhouettes, creases, borders, and the lines where surfaces pierce each other.
//!
//! They are found in the world, hidden or not, and join the scene as ordinary lines. So pictures,
//! drawings and the viewer all show the same edges, and hide them by the rule that hides faces.
//! Only silhouettes depend on the camera; the rest is kept until a node moves.

mod hinges;
mod piercing;
mod surface;
#[cfg(test)]
mod tests;

use std::{borrow::Cow, sync::Arc};

use glam::{DAffine3, DVec3, U8Vec3};

use self::{hinges::Hinges, surface::Surface};
use crate::{
    budget::TooMuchWork,
    geometry::Section,
    scene::{Camera, Material, Mesh, MeshData, Node, Scene},
};

/// Which feature edges are drawn, and in what colour. They are as wide as other lines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edges {
    /// Faces that meet at a greater angle than this, in degrees, have a crease between them.
    pub crease_angle: f64,
    /// Red, green and blue.
    pub colour: [u8; 3],
}

impl Default for Edges {
    fn default() -> Self {
        // Just under the angle at which computed normals stop being smoothed, so that every sharp
        // edge of a shaded picture has a line, and clear of the 30° and 45° that regular prisms have.
        Self { crease_angle: 39.0, colour: [0; 3] }
    }
}

/// A line's ends in a [`Surface`]'s coordinates.
type Segment = [DVec3; 2];
/// A mesh, and where a node puts it.
type Placed = (Arc<Mesh>, DAffine3);

/// Finds edges, and remembers those that do not depend on the camera.
#[derive(Debug, Default)]
pub(crate) struct EdgeFinder(Option<Found>);

#[derive(Debug)]
struct Found {
    placed: Vec<Placed>,
    style: Edges,
    surface: Surface,
    hinges: Hinges,
    /// Creases, borders and piercings.
    steady: Arc<Mesh>,
}

impl EdgeFinder {
    /// The scene with its edges in further nodes, after all its own; with no style, the scene as it is.
    pub fn outlined<'a>(
        &mut self,
        scene: &'a Scene,
        (camera, section): (&Camera, Option<Section>),
        style: Option<Edges>,
    ) -> Result<Cow<'a, Scene>, TooMuchWork> {
        let Some(style) = style else { return Ok(Cow::Borrowed(scene)) };
        let placed = placed(scene, camera.eye);
        let kept = self.0.take().filter(|found| found.is_of(&placed, style));
        let found = self.0.insert(kept.map_or_else(|| Found::new(placed, style), Ok)?);
        let mut passing = found.hinges.silhouettes(&found.surface, camera);
        passing.extend(section.iter().flat_map(|&section| piercing::by_section(&found.surface, section)));

        let mut outlined = scene.clone();
        for lines in [found.steady.clone(), line_mesh(&passing, style)] {
            outlined.add(Node::new(lines).at(DAffine3::from_translation(found.surface.origin)));
        }
        Ok(Cow::Owned(outlined))
    }
}

impl Found {
    fn new(placed: Vec<Placed>, style: Edges) -> Result<Self, TooMuchWork> {
        let surface = Surface::new(&placed)?;
        let (hinges, mut steady) = Hinges::new(&surface, style.crease_angle.to_radians())?;
        steady.extend(piercing::between_faces(&surface)?);
        Ok(Self { placed, style, surface, hinges, steady: line_mesh(&steady, style) })
    }

    fn is_of(&self, placed: &[Placed], style: Edges) -> bool {
        let is_same = |(old, new): (&Placed, &Placed)| Arc::ptr_eq(&old.0, &new.0) && old.1 == new.1;
        self.style == style
            && self.placed.len() == placed.len()
            && self.placed.iter().zip(placed).all(is_same)
    }
}

fn placed(scene: &Scene, eye: DVec3) -> Vec<Placed> {
    let with_faces = |(index, node): (usize, &Node)| {
        let mesh = node.mesh().filter(|mesh| mesh.counts().triangles > 0)?;
        Some((mesh.clone(), scene.instance(index, eye)?.to_world))
    };
    scene.nodes().iter().enumerate().filter_map(with_faces).collect()
}

fn line_mesh(segments: &[Segment], style: Edges) -> Arc<Mesh> {
    let colour = U8Vec3::from(style.colour).as_vec3() / 255.0;
    Arc::new(Mesh::new(MeshData {
        positions: segments.as_flattened().iter().map(|end| end.as_vec3()).collect(),
        corners: (0..segments.len() as u32).map(|line| [2 * line, 2 * line + 1, MeshData::NONE]).collect(),
        // Edges stay solid when the frame's opacity makes the faces clear.
        materials: vec![Material { opacity: f32::MAX, layer: i8::MAX, ..Material::coloured(colour) }],
        ..MeshData::default()
    }))
}
