//! A monster's body: a tree of nodes, whose meshes all monsters of one colour share.
//!
//! It faces +Z, and each limb hangs from its joint along -Y.

use std::{f64::consts::TAU, sync::Arc};

use glam::{Affine3A, DAffine3, DMat3, DVec3, Vec3, dvec3, vec3};

use super::{herd::Walker, house::raised};
use crate::{
    demo::{
        palette::{self, INK, IVORY},
        sketch::{Sketch, pointing},
    },
    scene::{Mesh, Node, NodeId, Scene},
};

/// Metres walked in two paces.
const STRIDE: f64 = 1.1;
const LEG_BONE: f32 = 0.27;
const ARM_BONE: f32 = 0.38;

/// The meshes of one colour of monster.
pub struct Species {
    shadow: Arc<Mesh>,
    torso: Arc<Mesh>,
    head: Arc<Mesh>,
    arm: [Arc<Mesh>; 2],
    leg: [Arc<Mesh>; 2],
}

/// One monster's nodes. A limb is its upper and lower bone; the right one comes first.
#[derive(Debug)]
pub struct Figure {
    root: NodeId,
    torso: NodeId,
    head: NodeId,
    arms: [[NodeId; 2]; 2],
    legs: [[NodeId; 2]; 2],
}

impl Species {
    pub fn new(colour: Vec3) -> Self {
        let bone = |length: f32, radius: f32| {
            let mut sketch = Sketch::of_solids();
            let profile = [(radius * 0.8, -length), (radius, 0.0)];
            sketch.material(palette::glazed(colour * 0.85)).lathe(10, &profile).ball(
                Vec3::ZERO,
                radius * 1.15,
                10,
            );
            sketch
        };
        let (mut forearm, mut shin) = (bone(ARM_BONE, 0.06), bone(LEG_BONE, 0.08));
        forearm.ball(Vec3::NEG_Y * ARM_BONE, 0.1, 10).material(palette::glazed(IVORY));
        for spread in [-0.5, 0.0, 0.5] {
            spike(&mut forearm, Vec3::NEG_Y * ARM_BONE, vec3(0.0, -1.0, spread) * 0.22, 0.05);
        }
        shin.place(Affine3A::from_scale(vec3(1.0, 0.6, 1.5))).ball(
            vec3(0.0, -LEG_BONE / 0.6, 0.05),
            0.12,
            10,
        );
        Self {
            shadow: Sketch::of_solids().material(palette::shadow()).decal(0.8).finish(),
            torso: torso(colour),
            head: head(colour),
            arm: [bone(ARM_BONE, 0.07).finish(), forearm.finish()],
            leg: [bone(LEG_BONE, 0.1).finish(), shin.finish()],
        }
    }

    pub fn add_to(&self, scene: &mut Scene) -> Figure {
        let root = scene.add(Node::new(self.shadow.clone()));
        let mut joint = |mesh: &Arc<Mesh>, parent, at: DVec3| {
            scene.add(Node::new(mesh.clone()).under(parent).at(DAffine3::from_translation(at)))
        };
        let torso = joint(&self.torso, root, dvec3(0.0, 0.6, 0.0));
        let head = joint(&self.head, torso, dvec3(0.0, 0.82, 0.06));
        let mut limbs = |[upper, lower]: &[Arc<Mesh>; 2], at: DVec3, bone: f32| {
            [-at.x, at.x].map(|x| {
                let upper = joint(upper, torso, at.with_x(x));
                [upper, joint(lower, upper, DVec3::NEG_Y * f64::from(bone))]
            })
        };
        let arms = limbs(&self.arm, dvec3(0.3, 0.52, 0.0), ARM_BONE);
        Figure { root, torso, head, arms, legs: limbs(&self.leg, dvec3(0.19, 0.0, 0.0), LEG_BONE) }
    }
}

impl Figure {
    /// Walks with swinging arms, which a fright throws up.
    pub fn pose(&self, walker: &Walker, scene: &mut Scene) {
        let (phase, fright) = (f64::from(walker.distance) / STRIDE * TAU, f64::from(walker.fright));
        let heading = DMat3::from_rotation_y(walker.facing.x.atan2(walker.facing.y).into());
        scene.node_mut(self.root).transform =
            DAffine3::from_mat3_translation(heading, raised(walker.at, 0.0).into());
        let mut turn = |node, pitch: f64, roll: f64| {
            scene.node_mut(node).transform.matrix3 =
                DMat3::from_rotation_x(pitch) * DMat3::from_rotation_z(roll);
        };
        turn(self.torso, 0.1 - 0.25 * fright, 0.09 * phase.cos());
        turn(self.head, -0.2, -0.16 * phase.cos());
        for (side, [upper_arm, forearm], [thigh, shin]) in itertools::izip!([-1.0, 1.0], self.arms, self.legs)
        {
            let (swing, lift) = (side * phase.sin(), (-side * phase.cos()).max(0.0));
            turn(thigh, 0.55 * swing - 0.25, 0.0);
            turn(shin, 0.15 + 0.9 * lift, 0.0);
            turn(upper_arm, -0.7 * swing, side * (0.85 + 1.2 * fright));
            turn(forearm, -0.7 - 0.3 * swing, side * 0.4 * fright);
        }
    }
}

/// A cone whose foot is at `from`.
fn spike(sketch: &mut Sketch, from: Vec3, reach: Vec3, radius: f32) {
    sketch.place(pointing(from, from + reach)).lathe(10, &[(radius, 0.0), (0.0, reach.length())]);
}

fn torso(colour: Vec3) -> Arc<Mesh> {
    let mut sketch = Sketch::of_solids();
    sketch.place(Affine3A::from_scale(vec3(1.0, 1.15, 0.9)));
    sketch.material(palette::glazed(colour)).ball(Vec3::Y * 0.25, 0.38, 20);
    sketch.material(palette::matte(colour.lerp(IVORY, 0.6))).ball(vec3(0.0, 0.2, 0.21), 0.24, 20);
    sketch.material(palette::glazed(colour * 0.85));
    spike(&mut sketch, vec3(0.0, 0.1, -0.2), vec3(0.0, -0.15, -0.65), 0.16);
    sketch.material(palette::glazed(IVORY));
    for rise in [0.0, 0.45, 0.9] {
        let out = Vec3::NEG_Z.rotate_x(rise);
        spike(&mut sketch, Vec3::Y * 0.29 + out * 0.3, out * 0.24, 0.08);
    }
    sketch.finish()
}

fn head(colour: Vec3) -> Arc<Mesh> {
    let mut sketch = Sketch::of_solids();
    sketch.place(Affine3A::from_scale(vec3(1.2, 0.95, 1.0))).material(palette::glazed(colour)).ball(
        Vec3::ZERO,
        0.29,
        20,
    );
    sketch.place(Affine3A::from_scale(vec3(1.5, 0.55, 1.0))).material(palette::glazed(INK));
    sketch.ball(vec3(0.0, -0.17, 0.17), 0.125, 12).place(Affine3A::IDENTITY);
    for side in [-1.0, 1.0] {
        sketch.ball(vec3(side * 0.125, 0.12, 0.295), 0.05, 10);
    }
    sketch.material(palette::glazed(IVORY));
    for side in [-1.0, 1.0] {
        sketch.place(Affine3A::IDENTITY).ball(vec3(side * 0.12, 0.1, 0.22), 0.11, 12);
        spike(&mut sketch, vec3(side * 0.2, 0.15, 0.0), vec3(side * 0.17, 0.32, 0.0), 0.08);
        spike(&mut sketch, vec3(side * 0.08, -0.13, 0.26), vec3(0.0, 0.1, 0.04), 0.028);
    }
    sketch.finish()
}
