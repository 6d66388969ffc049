//! The scene's triangles in the world, for the methods that build a tree once and use it from any view.

use std::{
    any::{Any, TypeId},
    sync::Arc,
    time::{Duration, Instant},
};

use glam::{DAffine3, DVec3, DVec4};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::{Fragment, Refusal, Surface};
use crate::{
    geometry::{ClusterRef, Frame, Grid, Placement, Polygon, PrimitiveRef, Projector, samples_between},
    scene::{Bounds, Mesh, Shape},
    simd::set_bits,
};

/// Every triangle that is drawn and has an area.
#[derive(Debug)]
pub struct World {
    pub faces: Vec<Face>,
    pub bounds: Bounds,
}

#[derive(Clone, Copy, Debug)]
pub struct Face {
    pub corners: [DVec3; 3],
    pub name: PrimitiveRef,
}

/// A node that is drawn. Holding its mesh keeps another from taking the same address.
#[derive(Debug)]
struct Placed {
    node: u32,
    mesh: Arc<Mesh>,
    to_world: DAffine3,
}

type AnyTree = Arc<dyn Any + Send + Sync>;

/// The last tree that was asked for, or the reason that there is none.
#[derive(Debug, Default)]
pub(super) struct Built {
    pose: Vec<Placed>,
    tree: Option<(TypeId, Result<AnyTree, Refusal>)>,
    pub took: Duration,
}

impl PartialEq for Placed {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node && Arc::ptr_eq(&self.mesh, &other.mesh) && self.to_world == other.to_world
    }
}

impl Built {
    pub fn tree<T: Send + Sync + 'static>(
        &mut self,
        frame: &Frame<'_>,
        build: impl FnOnce(&World) -> Result<T, Refusal>,
    ) -> Result<Arc<(World, T)>, Refusal> {
        let placed = frame.scene.nodes().iter().zip(0..).filter_map(|(entry, node)| {
            let mesh = entry.mesh().filter(|mesh| mesh.counts().triangles > 0)?;
            let to_world = frame.scene.instance(node as usize, frame.view.camera.eye)?.to_world;
            Some(Placed { node, mesh: mesh.clone(), to_world })
        });
        let pose = Vec::from_iter(placed);
        self.tree.take_if(|(kind, _)| *kind != TypeId::of::<T>() || pose != self.pose);
        self.pose = pose;
        let (_, tree) = self.tree.get_or_insert_with(|| {
            let start = Instant::now();
            let tree = World::new(&self.pose).and_then(|world| build(&world).map(|tree| (world, tree)));
            self.took = start.elapsed();
            (TypeId::of::<T>(), tree.map(|tree| Arc::new(tree) as _))
        });
        Ok(tree.clone()?.downcast().expect("the tree is of this type"))
    }
}

impl World {
    fn new(pose: &[Placed]) -> Result<Self, Refusal> {
        let triangles = pose.iter().map(|placed| placed.mesh.counts().triangles).sum();
        Refusal::check_primitives(triangles, Refusal::MOST_IN_TREE)?;
        let mut faces = Vec::with_capacity(triangles as usize);
        for Placed { node, mesh, to_world } in pose {
            for (cluster, index) in mesh.clusters.iter().zip(0..).filter(|(c, _)| c.shape == Shape::Triangle)
            {
                let face = |lane: usize| Face {
                    corners: (mesh.primitive(index as usize, lane).corners())
                        .map(|corner| to_world.transform_point3(corner.as_dvec3())),
                    name: PrimitiveRef { of: ClusterRef { node: *node, cluster: index }, lane: lane as u8 },
                };
                faces.extend(
                    set_bits(cluster.lanes).map(face).filter(|face| face.area().length().is_normal()),
                );
            }
        }
        Ok(Self { bounds: faces.iter().flat_map(|face| face.corners).collect(), faces })
    }
}

impl Face {
    /// Its normal, as long as twice its area.
    pub fn area(&self) -> DVec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a)
    }
}

/// Brings the faces of a [`World`] to the screen, in any order.
pub struct WorldView<'a> {
    /// The eye in homogeneous coordinates: at infinity if the view is orthographic.
    pub eye: DVec4,
    world: &'a World,
    frame: Frame<'a>,
    projector: Projector<'a>,
    to_homogeneous: DAffine3,
    /// By node.
    placements: Vec<Option<Placement>>,
}

impl<'a> WorldView<'a> {
    pub fn new(world: &'a World, frame: &Frame<'a>, grid: &Grid) -> Self {
        let (camera, nodes) = (frame.view.camera, 0..frame.scene.nodes().len() as u32);
        Self {
            eye: if frame.view.is_perspective() {
                camera.eye.extend(1.0)
            } else {
                -camera.forward().extend(0.0)
            },
            world,
            frame: *frame,
            projector: Projector::new(frame, grid),
            to_homogeneous: frame.view.homogeneous_from(&DAffine3::IDENTITY),
            placements: nodes.into_par_iter().map(|node| frame.placement(node)).collect(),
        }
    }

    /// Whether any of a box may be in view.
    pub fn may_see(&self, bounds: &Bounds) -> bool {
        !self
            .projector
            .rules_out(&bounds.corners().map(|corner| self.to_homogeneous.transform_point3(corner)))
    }

    /// What is in view of one face.
    pub fn surface(&self, face: u32) -> Option<Surface> {
        let (placement, name) = self.placed(face)?;
        Surface::new(&self.frame, self.projector.polygon(placement, name)?)
    }

    /// Appends what is in view of one fragment.
    pub fn add(&self, fragment: &Fragment, surfaces: &mut Vec<Surface>) {
        let mut ring = SmallVec::<[DVec3; 4]>::from_slice(&fragment.corners);
        ring.iter_mut().for_each(|corner| *corner = self.to_homogeneous.transform_point3(*corner));
        if ring.iter().all(|&corner| self.projector.holds(corner)) {
            surfaces.extend(self.part(fragment.face, ring));
        } else if !self.projector.rules_out(&ring) {
            let fan = ring[1..].windows(2).map(|edge| self.projector.clip(&[ring[0], edge[0], edge[1]]));
            surfaces.extend(fan.filter_map(|ring| self.part(fragment.face, SmallVec::from_slice(&ring))));
        }
    }

    /// The part of a face within a ring of homogeneous points, which are in view.
    #[inline(always)]
    fn part(&self, face: u32, mut corners: SmallVec<[DVec3; 4]>) -> Option<Surface> {
        let (mut low, mut high) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        for corner in &mut corners {
            *corner = self.frame.view.to_screen(*corner);
            (low, high) = (low.min(*corner), high.max(*corner));
        }
        // The face is looked up last, as most fragments of a dense mesh hold no sample.
        if samples_between(low.x, high.x).is_empty() || samples_between(low.y, high.y).is_empty() {
            return None;
        }
        let (placement, name) = self.placed(face)?;
        Surface::new(
            &self.frame,
            Polygon { corners, ..Polygon::without_ring(&self.frame, placement, name)?.0 },
        )
    }

    #[inline]
    fn placed(&self, face: u32) -> Option<(&Placement, PrimitiveRef)> {
        let name = self.world.faces[face as usize].name;
        Some((self.placements[name.of.node as usize].as_ref()?, name))
    }
}
