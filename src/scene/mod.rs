//! What there is to draw: nodes that place shared meshes, and the camera that looks at them.

mod bounds;
mod camera;
mod material;
mod mesh;
mod node;
mod rooms;
mod tags;
#[cfg(test)]
mod tests;
mod texture;
mod walk;

use std::{iter, ops::Range, sync::Arc};

use glam::{DAffine3, DVec3};
use rayon::prelude::*;

pub use bounds::Bounds;
pub use camera::{Camera, CameraError, Projection};
pub use material::Material;
pub(crate) use mesh::{CLUSTER_SIZE, Cluster, ClusterBounds, Lanes, NORMAL_BITS};
pub use mesh::{Counts, Mesh, MeshData, Part, Primitive, Shape};
pub use node::{Node, NodeId};
pub(crate) use rooms::Window;
pub use rooms::{PortalId, RoomId, Rooms};
pub(crate) use texture::{Cells, Level, Pyramid, Quads};
pub use texture::{Texture, Wrap};
pub(crate) use walk::Sight;

use self::{rooms::Tag, walk::Walk};

/// A hierarchy of [`Node`]s. Transforms may change between frames; meshes do not.
///
/// ```
/// use std::sync::Arc;
///
/// use impasto::{glam::{DAffine3, DVec3, Vec3}, scene::{Mesh, MeshData, Node, Scene}};
///
/// let positions = vec![Vec3::ZERO, Vec3::X, Vec3::Y];
/// let blade = Arc::new(Mesh::new(MeshData { positions, corners: vec![[0, 1, 2]], ..MeshData::default() }));
///
/// // A rotor that is drawn within 500 units, with a second blade that is drawn only within 50.
/// let mut scene = Scene::default();
/// let rotor = scene.add(Node::new(blade.clone()).within(0.0..500.0));
/// scene.add(Node::new(blade).under(rotor).at(DAffine3::from_rotation_z(3.0)).within(0.0..50.0));
///
/// scene.node_mut(rotor).transform = DAffine3::from_translation(DVec3::Z * 7.0);
/// assert_eq!((scene.counts().triangles, scene.bounds().centre().z), (2, 7.0));
/// ```
#[derive(Clone, Debug)]
pub struct Scene {
    nodes: Vec<Node>,
    /// How much the nodes before each one hold, and at the end, all of them.
    starts: Vec<Start>,
    /// Where the run of descendants that follows each node ends, or [`Self::GROWING`].
    family_ends: Vec<u32>,
    rooms: Rooms,
    /// Where the first nodes stand. Only a root's tag is ever set.
    tags: Vec<Tag>,
    /// The direction that the format or the author calls up.
    pub up: DVec3,
}

/// Where a node's faces and clusters start in the scene's numbering, which no frame changes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Start {
    pub face: u32,
    pub cluster: u32,
}

/// A mesh where one node puts it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Instance<'a> {
    pub mesh: &'a Mesh,
    pub to_world: DAffine3,
    /// The node's index.
    pub node: usize,
    pub start: Start,
}

impl Instance<'_> {
    fn bounds(&self) -> Bounds {
        self.mesh.bounds().transformed(&self.to_world)
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            nodes: Vec::new(),
            starts: vec![Start::default()],
            family_ends: Vec::new(),
            rooms: Rooms::default(),
            tags: Vec::new(),
            up: DVec3::Y,
        }
    }
}

impl From<Mesh> for Scene {
    fn from(mesh: Mesh) -> Self {
        let mut scene = Self::default();
        scene.add(Node::new(Arc::new(mesh)));
        scene
    }
}

impl Scene {
    /// The most clusters that all nodes together may place: each polygon needs a 32-bit id.
    pub const MAX_CLUSTERS: usize = 1 << 25;
    /// The end of a family that the next node may still join.
    const GROWING: u32 = u32::MAX;

    /// Adds a node. Its faces count as later in the file than all before them.
    ///
    /// # Panics
    /// If its parent is not in this scene yet, or the scene grows past [`Self::MAX_CLUSTERS`].
    pub fn add(&mut self, node: Node) -> NodeId {
        assert!(node.parent.is_none_or(|parent| parent.index() < self.nodes.len()), "unknown parent node");
        let start = self.starts[self.nodes.len()];
        let (faces, clusters) = node.mesh.as_ref().map_or((0, 0), |m| (m.face_count(), m.cluster_count()));
        assert!(start.cluster as usize + clusters <= Self::MAX_CLUSTERS, "the scene is too large");
        self.starts
            .push(Start { face: start.face.saturating_add(faces), cluster: start.cluster + clusters as u32 });
        self.close_families(node.parent);
        self.family_ends.push(Self::GROWING);
        if let Some(parent) = node.parent {
            self.untag(parent);
        }
        self.nodes.push(node);
        NodeId(self.nodes.len() as u32 - 1)
    }

    /// Adds every node of another scene, but not its rooms.
    pub fn append(&mut self, other: Self) {
        let offset = self.nodes.len() as u32;
        for node in other.nodes {
            self.add(Node { parent: node.parent.map(|parent| NodeId(parent.0 + offset)), ..node });
        }
    }

    /// The nodes, parents before their children.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The name of each of the [nodes](Self::nodes).
    pub fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    /// The nodes, to move or hide.
    pub fn nodes_mut(&mut self) -> &mut [Node] {
        self.tags.clear();
        &mut self.nodes
    }

    /// One node, to move or hide.
    pub fn node_mut(&mut self, id: NodeId) -> &mut Node {
        self.untag(id);
        &mut self.nodes[id.index()]
    }

    /// A box around everything that is not hidden, at any level of detail.
    pub fn bounds(&self) -> Bounds {
        const NODES_PER_TASK: usize = 4096;
        let task = |first: usize| -> Bounds {
            self.shown(first..self.nodes.len().min(first + NODES_PER_TASK))
                .map(|placed| placed.bounds())
                .collect()
        };
        let firsts = (0..self.nodes.len()).into_par_iter().step_by(NODES_PER_TASK);
        firsts.map(task).reduce(|| Bounds::EMPTY, Bounds::union)
    }

    /// How many primitives the nodes place that are not hidden, at all levels of detail together.
    pub fn counts(&self) -> Counts {
        self.shown(0..self.nodes.len()).map(|placed| placed.mesh.counts()).sum()
    }

    /// What the node at `index` draws when seen from `eye`.
    pub(crate) fn instance(&self, index: usize, eye: DVec3) -> Option<Instance<'_>> {
        self.instances(index..index + 1, &Sight { eye, rooms: Vec::new() }).next()
    }

    /// What a frame can see through `window`. `walls_hide` is false if they are cut open or clear.
    pub(crate) fn sight(&self, window: &Window, walls_hide: bool) -> Sight {
        Sight { eye: window.eye(), rooms: self.rooms.in_sight(window, walls_hide) }
    }

    /// What a run of nodes draws. Threads may each take a run of their own.
    pub(crate) fn instances(&self, nodes: Range<usize>, sight: &Sight) -> impl Iterator<Item = Instance<'_>> {
        Walk::new(self, nodes, Some(sight))
    }

    /// Where each node starts in the scene's numbering, and one entry more for the end.
    pub(crate) fn starts(&self) -> &[Start] {
        &self.starts
    }

    fn shown(&self, nodes: Range<usize>) -> impl Iterator<Item = Instance<'_>> {
        Walk::new(self, nodes, None)
    }

    /// A node's index, then its parent's, and so on up to its root.
    fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        iter::successors(Some(index), |&index| self.nodes[index].parent.map(NodeId::index))
    }

    /// Ends each family that a new child of `parent` is no part of.
    fn close_families(&mut self, parent: Option<NodeId>) {
        let end = self.nodes.len() as u32;
        let mut growing = end.checked_sub(1).map(NodeId);
        while let Some(id) = growing.filter(|&id| Some(id) != parent && self.family_ends[id.index()] > end) {
            self.family_ends[id.index()] = end;
            growing = self.nodes[id.index()].parent;
        }
    }
}
