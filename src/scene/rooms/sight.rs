//! Which rooms can be seen.
//!
//! Sight floods outwards from the camera's room through open portals, and each portal narrows it to
//! that portal's rectangle in the picture, as in Luebke and Georges's "Portals and Mirrors". A camera
//! that is not well inside a room has no walls to trust, and rejects only what is out of view.

use glam::{DMat3, DVec2, DVec3};
use itertools::iproduct;

use super::{RoomId, Rooms};
use crate::scene::{Bounds, Camera, Projection};

/// A camera and its picture.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    camera: Camera,
    basis: DMat3,
    /// Half the picture's width and height at a depth of 1.
    half_size: DVec2,
    margin: f64,
}

/// A part of the picture, as offsets to the right and up at a depth of 1. Its z is 0.
type Rectangle = Bounds;

impl Window {
    /// `size` is in pixels. Nothing is drawn more than `margin` pixels from where it lies.
    pub fn new(camera: &Camera, size: DVec2, margin: f64) -> Self {
        let pixel = 2.0 * camera.half_height_per_depth() / size.y;
        Self { camera: *camera, basis: camera.basis(), half_size: size / 2.0 * pixel, margin: margin * pixel }
    }

    pub fn eye(&self) -> DVec3 {
        self.camera.eye
    }

    fn picture(&self) -> Rectangle {
        let corner = self.half_size.extend(0.0);
        Bounds { min: -corner, max: corner }.grown(self.margin)
    }

    /// How many times larger the picture is at `depth` than at a depth of 1.
    fn scale_at(&self, depth: f64) -> f64 {
        match self.camera.projection {
            Projection::Perspective => depth,
            Projection::Orthographic => self.camera.eye.distance(self.camera.target),
        }
    }

    /// A box around the picture on the near plane, where every ray starts.
    fn ray_starts(&self) -> Bounds {
        let near = self.camera.near;
        let corners = self.picture().corners().map(|corner| (corner * self.scale_at(near)).with_z(near));
        corners.into_iter().map(|corner| self.camera.eye + self.basis.transpose() * corner).collect()
    }

    /// The rectangle around what the near plane leaves of a box.
    fn outline(&self, bounds: Bounds) -> Rectangle {
        let near = self.camera.near;
        let corners = bounds.corners().map(|corner| self.basis * (corner - self.camera.eye));
        let kept = corners.into_iter().filter(|corner| corner.z >= near);
        let cuts = iproduct!(kept.clone(), corners.into_iter().filter(|corner| corner.z < near))
            .map(|(kept, lost)| kept.lerp(lost, (kept.z - near) / (kept.z - lost.z)).with_z(near));
        let points = kept.chain(cuts).map(|point| point.with_z(0.0) / self.scale_at(point.z));
        points.collect::<Rectangle>().grown(self.margin)
    }
}

impl Rooms {
    /// Whether each room may show in the picture. `walls_hide` is false if they are cut open or clear.
    pub(in crate::scene) fn in_sight(&self, window: &Window, walls_hide: bool) -> Vec<bool> {
        let views = match self.holding(window.ray_starts().grown(self.wall)) {
            Some(home) if walls_hide => self.flood(home, window),
            _ => vec![window.picture(); self.rooms.len()],
        };
        let shows = |bounds, view: Rectangle| {
            !view.is_empty() && !window.outline(bounds).intersection(view).is_empty()
        };
        self.rooms.iter().zip(views).map(|(room, view)| shows(room.bounds, view)).collect()
    }

    /// The rectangle through which each room is seen. It ends because rectangles only grow, and
    /// take their sides from a finite set.
    fn flood(&self, home: RoomId, window: &Window) -> Vec<Rectangle> {
        let mut views = vec![Rectangle::EMPTY; self.rooms.len()];
        views[home.index()] = window.picture();
        let mut grown = vec![home];
        while let Some(room) = grown.pop() {
            for (opening, beyond) in self.open_exits(room) {
                let through = window.outline(opening).intersection(views[room.index()]);
                let view = &mut views[beyond.index()];
                if !through.is_empty() && !view.contains(through) {
                    *view = view.union(through);
                    grown.push(beyond);
                }
            }
        }
        views
    }
}
