//! The rival methods' counters.

use std::ops::AddAssign;

/// How much work a rival method's frame was. Each method leaves the others' counters at zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MethodCounts {
    /// Samples tested against the depth buffer.
    pub depth_tests: u64,
    /// Samples that the depth buffer, the BSP tree or the octree painted, overdraw included.
    pub writes: u64,
    /// Nodes of the BSP tree, the octree or the ray caster's hierarchy.
    pub nodes: u64,
    /// The pieces that building the BSP tree or the octree cut the faces into.
    pub fragments: u64,
    /// The octree's cells in view.
    pub cells: u64,
    /// Crossings of an active edge and a scan line.
    pub crossings: u64,
    /// Spans of scan lines that were settled.
    pub spans: u64,
    /// Areas that Warnock's method looked at.
    pub areas: u64,
    /// Rays that met the scene's bounds.
    pub rays: u64,
    /// Tests of a ray against a triangle.
    pub ray_tests: u64,
}

impl MethodCounts {
    /// Each counter's name and value.
    pub fn named(&self) -> [(&'static str, u64); 10] {
        [
            ("depth_tests", self.depth_tests),
            ("writes", self.writes),
            ("nodes", self.nodes),
            ("fragments", self.fragments),
            ("cells", self.cells),
            ("crossings", self.crossings),
            ("spans", self.spans),
            ("areas", self.areas),
            ("rays", self.rays),
            ("ray_tests", self.ray_tests),
        ]
    }
}

impl AddAssign for MethodCounts {
    fn add_assign(&mut self, more: Self) {
        self.depth_tests += more.depth_tests;
        self.writes += more.writes;
        self.nodes += more.nodes;
        self.fragments += more.fragments;
        self.cells += more.cells;
        self.crossings += more.crossings;
        self.spans += more.spans;
        self.areas += more.areas;
        self.rays += more.rays;
        self.ray_tests += more.ray_tests;
    }
}
