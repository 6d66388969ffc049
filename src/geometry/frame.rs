//! A scene under one view.

use std::ops::Range;

use glam::{DVec2, DVec3};

use super::{Cull, Placement, View};
use crate::scene::{Cluster, Material, Mesh, Primitive, Scene, Shape, Sight, Window};

/// What every stage of one frame reads.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub scene: &'a Scene,
    pub view: View,
    /// Every face counts as opaque, whatever its material says.
    pub all_opaque: bool,
}

/// Names one cluster of one node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ClusterRef {
    pub node: u32,
    pub cluster: u32,
}

/// Names one triangle, line or point of one node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct PrimitiveRef {
    pub of: ClusterRef,
    pub lane: u8,
}

impl<'a> Frame<'a> {
    /// Which rooms can be seen. A section plane or added translucency opens their walls.
    pub fn sight(&self) -> Sight {
        let View { camera, size, settings, .. } = &self.view;
        let pixels = DVec2::new(size.width().into(), size.height().into());
        // A sample lies within a pixel of that pixel's centre.
        let margin = f64::from(self.view.stroke_reach(Shape::Point)) + 1.0;
        let walls_hide = settings.section.is_none() && settings.opacity >= 1.0;
        self.scene.sight(&Window::new(camera, pixels, margin), walls_hide)
    }

    /// Where a node puts its mesh, if it is shown and in range.
    #[inline]
    pub fn placement(&self, node: u32) -> Option<Placement> {
        let instance = self.scene.instance(node as usize, self.view.camera.eye)?;
        Some(Placement::new(&instance, &self.view))
    }

    #[inline]
    pub fn mesh(&self, node: u32) -> &'a Mesh {
        self.scene.nodes()[node as usize].mesh().expect("only nodes with meshes are drawn")
    }

    #[inline]
    pub fn primitive(&self, PrimitiveRef { of, lane }: PrimitiveRef) -> Primitive<'a> {
        self.mesh(of.node).primitive(of.cluster as usize, lane.into())
    }

    /// Whether the material hides what lies behind it.
    #[inline]
    pub fn is_opaque(&self, material: &Material) -> bool {
        self.all_opaque || (material.is_opaque() && self.view.settings.opacity >= 1.0)
    }

    /// A bit for each of the cluster's triangles whose back is not drawn.
    #[inline]
    pub fn one_sided(&self, mesh: &Mesh, cluster: &Cluster) -> u16 {
        match self.view.settings.cull {
            Cull::Back => cluster.lanes,
            Cull::Auto if mesh.materials()[cluster.material as usize].one_sided => cluster.lanes,
            Cull::Auto | Cull::None => cluster.twins,
        }
    }

    /// The homogeneous depths that the scene spans beyond the near plane.
    pub fn depth_range(&self) -> Range<f64> {
        let bounds = self.scene.bounds().transformed(&self.view.homogeneous_from(&glam::DAffine3::IDENTITY));
        let [near, far] = [bounds.min, bounds.max].map(|corner: DVec3| corner.z.max(self.view.near));
        near..far
    }
}
