//! One place in the scene's hierarchy.

use std::{ops::Range, sync::Arc};

use glam::{DAffine3, DVec3};

use super::Mesh;

/// Names a node in its [`Scene`](super::Scene).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    /// The node's place in [`Scene::nodes`](super::Scene::nodes).
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Places a mesh, or a group of child nodes.
#[derive(Clone, Debug)]
pub struct Node {
    /// From the node's own coordinates to its parent's, or to the world's.
    pub transform: DAffine3,
    /// A hidden node hides its children too.
    pub visible: bool,
    /// The node and its children are drawn while the eye is this far from the node's origin.
    /// Levels of detail are nodes whose ranges adjoin; they may share a mesh.
    pub range: Range<f64>,
    pub(super) parent: Option<NodeId>,
    pub(super) mesh: Option<Arc<Mesh>>,
}

impl Node {
    const ANY_DISTANCE: Range<f64> = 0.0..f64::INFINITY;

    /// A node that draws `mesh`.
    pub fn new(mesh: Arc<Mesh>) -> Self {
        Self { mesh: Some(mesh), ..Self::group() }
    }

    /// A node that only carries its children.
    pub fn group() -> Self {
        Self {
            transform: DAffine3::IDENTITY,
            visible: true,
            range: Self::ANY_DISTANCE,
            parent: None,
            mesh: None,
        }
    }

    /// The same node with another transform.
    pub fn at(self, transform: DAffine3) -> Self {
        Self { transform, ..self }
    }

    /// The same node as a child of `parent`.
    pub fn under(self, parent: NodeId) -> Self {
        Self { parent: Some(parent), ..self }
    }

    /// The same node, drawn only within a range of distances.
    pub fn within(self, range: Range<f64>) -> Self {
        Self { range, ..self }
    }

    /// The node that carries this one.
    pub fn parent(&self) -> Option<NodeId> {
        self.parent
    }

    /// What the node draws.
    pub fn mesh(&self) -> Option<&Arc<Mesh>> {
        self.mesh.as_ref()
    }

    #[inline]
    pub(super) fn is_in_range(&self, origin: DVec3, eye: DVec3) -> bool {
        self.range == Self::ANY_DISTANCE || self.range.contains(&origin.distance(eye))
    }
}
