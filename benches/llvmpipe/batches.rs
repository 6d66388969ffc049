//! A scene as a careful OpenGL program would hold it: one indexed buffer for each material.

use glam::{DAffine3, DVec3};
use impasto::{
    Scene,
    scene::{Material, Node, Shape},
};
use rustc_hash::FxHashMap;

/// Position, normal and texture coordinates.
pub type Vertex = [f32; 8];

pub struct Batch<'a> {
    pub material: &'a Material,
    pub vertices: Vec<Vertex>,
    /// Neighbouring triangles are together, which suits the vertex cache.
    pub indices: Vec<u32>,
    index_of: FxHashMap<[u32; 8], u32>,
}

/// The triangles that are drawn from `eye`, placed relative to `origin`.
pub fn batches(scene: &Scene, eye: DVec3, origin: DVec3) -> Vec<Batch<'_>> {
    let (mut batches, mut batch_of) = (Vec::new(), FxHashMap::default());
    for node in scene.nodes() {
        let (Some(mesh), Some(to_world)) = (node.mesh(), placed(scene, node, eye)) else { continue };
        for triangle in mesh.primitives().filter(|primitive| primitive.shape() == Shape::Triangle) {
            let material = triangle.material();
            let place = *batch_of.entry(std::ptr::from_ref(material)).or_insert_with(|| {
                batches.push(Batch {
                    material,
                    vertices: Vec::new(),
                    indices: Vec::new(),
                    index_of: FxHashMap::default(),
                });
                batches.len() - 1
            });
            let (normals, uvs) = (triangle.normals().unwrap_or_default(), triangle.uvs().unwrap_or_default());
            for (corner, normal, uv) in itertools::izip!(triangle.corners(), normals, uvs) {
                let position = (to_world.transform_point3(corner.into()) - origin).as_vec3();
                let normal = to_world.transform_vector3(normal.into()).as_vec3();
                batches[place].add([
                    position.x,
                    position.y,
                    position.z,
                    normal.x,
                    normal.y,
                    normal.z,
                    uv.x,
                    1.0 - uv.y,
                ]);
            }
        }
    }
    batches
}

impl Batch<'_> {
    fn add(&mut self, vertex: Vertex) {
        self.indices.push(*self.index_of.entry(vertex.map(f32::to_bits)).or_insert_with(|| {
            self.vertices.push(vertex);
            self.vertices.len() as u32 - 1
        }));
    }
}

fn placed(scene: &Scene, node: &Node, eye: DVec3) -> Option<DAffine3> {
    let parent = node
        .parent()
        .map_or(Some(DAffine3::IDENTITY), |id| placed(scene, &scene.nodes()[id.index()], eye))?;
    Some(parent * node.transform)
        .filter(|to_world| node.visible && node.range.contains(&to_world.translation.distance(eye)))
}
