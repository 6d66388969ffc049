//! A ray caster, slow and obviously right, that every fast path is held against.

use impasto::{
    Camera, Cull, Framebuffer, Renderer, Scene, Settings, Shade, Size,
    glam::{DAffine3, DVec2, DVec3, Vec3},
    scene::{Node, Projection, Shape},
};

/// Snapping moves an edge by less than this many pixels.
const SLACK: f64 = 1.0 / 100.0;
const SHIFTS: [[f64; 2]; 5] =
    [[0.0, 0.0], [SLACK, SLACK], [-SLACK, SLACK], [SLACK, -SLACK], [-SLACK, -SLACK]];
/// Depths within this ratio may come in either order.
const TIE: f64 = 2e-5;

#[derive(Clone, Copy)]
struct Triangle {
    /// Right, up and forward from the eye.
    corners: [DVec3; 3],
    id: u32,
    colour: Vec3,
    opacity: f32,
    is_one_sided: bool,
}

pub struct Oracle {
    triangles: Vec<Triangle>,
    /// The ids of lines and points, which have no area to cast rays at.
    strokes: Vec<u32>,
    camera: Camera,
    settings: Settings,
    size: Size,
}

/// Draws a picture with a new renderer.
pub fn render(scene: &Scene, camera: &Camera, settings: &Settings, size: Size) -> Framebuffer {
    let mut picture = Framebuffer::new(size);
    Renderer::default().render(scene, camera, settings, &mut picture).unwrap();
    picture
}

impl Oracle {
    pub fn new(scene: &Scene, camera: &Camera, settings: &Settings, size: Size) -> Self {
        let (mut triangles, mut strokes, mut first_id) = (Vec::new(), Vec::new(), 1);
        for node in scene.nodes() {
            let Some(mesh) = node.mesh() else { continue };
            if let Some(to_world) = placed(scene, node, camera.eye) {
                for primitive in mesh.primitives() {
                    let (material, id) = (primitive.material(), first_id + primitive.face());
                    let to_view = |corner: Vec3| {
                        camera.basis() * (to_world.transform_point3(corner.into()) - camera.eye)
                    };
                    let mut corners = primitive.corners().map(to_view);
                    if to_world.matrix3.determinant() < 0.0 {
                        corners.reverse();
                    }
                    let cull = settings.geometry.cull;
                    let is_one_sided = primitive.has_twin()
                        || cull == Cull::Back
                        || (cull == Cull::Auto && material.one_sided);
                    let opacity = material.opacity * settings.geometry.opacity;
                    match primitive.shape() {
                        Shape::Triangle => triangles.push(Triangle {
                            corners,
                            id,
                            colour: material.colour,
                            opacity,
                            is_one_sided,
                        }),
                        Shape::Line | Shape::Point => strokes.push(id),
                    }
                }
            }
            first_id += mesh.primitives().map(|primitive| primitive.face() + 1).max().unwrap_or(0);
        }
        Self { triangles, strokes, camera: *camera, settings: *settings, size }
    }

    /// How many pixels are wrong in a picture that is shaded by id, or else unlit on black.
    pub fn wrong_pixels(&self, picture: &Framebuffer) -> usize {
        let mut wrong = 0;
        for (y, row) in picture.pixels().chunks(self.size.width() as usize).enumerate() {
            let in_row: Vec<_> =
                self.triangles.iter().filter(|triangle| self.may_reach_row(triangle, y as f64)).collect();
            for (x, &pixel) in row.iter().enumerate() {
                let centre = DVec2::new(x as f64, y as f64) + 0.5;
                let mut around =
                    SHIFTS.iter().map(|&shift| self.layers(&in_row, centre + DVec2::from(shift)));
                let is_right = if self.settings.shade == Shade::Id {
                    let id = pixel & 0xff_ffff;
                    self.strokes.contains(&id) || around.any(|layers| is_nearest(id, &layers))
                } else {
                    let colours: Vec<_> = around.map(|layers| blended(&layers)).collect();
                    let drawn = Vec3::from([16, 8, 0].map(|shift| f32::from((pixel >> shift) as u8)));
                    let is_steady = colours.iter().all(|colour| colour.abs_diff_eq(colours[0], 0.01));
                    drawn.abs_diff_eq(colours[0], 1.5)
                        || !is_steady
                        || in_row.iter().any(|triangle| self.grazes(triangle, centre))
                };
                wrong += usize::from(!is_right);
            }
        }
        wrong
    }

    /// Where the ray through a place in the picture starts, and its step for each unit of depth.
    fn ray(&self, place: DVec2) -> (DVec3, DVec3) {
        let half = DVec2::new(self.size.width().into(), self.size.height().into()) / 2.0;
        let slope = (place - half) * DVec2::new(1.0, -1.0) / half.y * self.camera.half_height_per_depth();
        match self.camera.projection {
            Projection::Perspective => (DVec3::ZERO, slope.extend(1.0)),
            Projection::Orthographic => {
                ((slope * self.camera.eye.distance(self.camera.target)).extend(0.0), DVec3::Z)
            }
        }
    }

    fn may_reach_row(&self, triangle: &Triangle, row: f64) -> bool {
        let height_over = |y: f64, corner: &DVec3| {
            let (start, step) = self.ray(DVec2::new(0.0, y));
            corner.y - (start.y + step.y * corner.z)
        };
        let corners = triangle.corners.iter();
        corners.clone().any(|corner| height_over(row, corner) <= 0.0)
            && corners.clone().any(|corner| height_over(row + 1.0, corner) >= 0.0)
    }

    /// What a ray meets, with its depth, nearest first.
    fn layers(&self, triangles: &[&Triangle], place: DVec2) -> Vec<(f64, Triangle)> {
        let (start, step) = self.ray(place);
        let meet = |triangle: &&Triangle| {
            let [a, b, c] = triangle.corners.map(|corner| corner - start);
            let sides = [a.cross(b), b.cross(c), c.cross(a)].map(|edge| edge.dot(step));
            // Right, up and forward are left-handed, so a front face's sides are positive.
            let is_inside = sides.iter().all(|&side| side > 0.0)
                || (!triangle.is_one_sided && sides.iter().all(|&side| side < 0.0));
            let depth = a.cross(b).dot(c) / sides.iter().sum::<f64>();
            (is_inside && depth >= self.camera.near && !self.is_cut_away(start + step * depth))
                .then_some((depth, **triangle))
        };
        let mut layers: Vec<_> = triangles.iter().filter_map(meet).collect();
        layers.sort_by(|a, b| a.0.total_cmp(&b.0));
        layers
    }

    /// Whether a place is on a triangle's outline. A tip or a sliver can be too thin for any of the
    /// shifted rays to meet, and still be snapped onto the sample.
    fn grazes(&self, triangle: &Triangle, place: DVec2) -> bool {
        let sides = |place| {
            let (start, step) = self.ray(place);
            let [a, b, c] = triangle.corners.map(|corner| corner - start);
            DVec3::from([a.cross(b), b.cross(c), c.cross(a)].map(|edge| edge.dot(step)))
        };
        let here = sides(place);
        let pixels = here / ((sides(place + DVec2::X) - here).abs() + (sides(place + DVec2::Y) - here).abs());
        pixels.min_element().abs() < SLACK || pixels.max_element().abs() < SLACK
    }

    fn is_cut_away(&self, in_view: DVec3) -> bool {
        let point = self.camera.eye + self.camera.basis().transpose() * in_view;
        self.settings.geometry.section.is_some_and(|section| section.normal.dot(point - section.point) > 0.0)
    }
}

/// A node's transform to the world, if it is drawn.
fn placed(scene: &Scene, node: &Node, eye: DVec3) -> Option<DAffine3> {
    let parent = node
        .parent()
        .map_or(Some(DAffine3::IDENTITY), |id| placed(scene, &scene.nodes()[id.index()], eye))?;
    let to_world = parent * node.transform;
    (node.visible && node.range.contains(&to_world.translation.distance(eye))).then_some(to_world)
}

fn is_nearest(id: u32, layers: &[(f64, Triangle)]) -> bool {
    let Some(&(nearest, _)) = layers.first() else { return id == 0 };
    layers.iter().any(|(depth, triangle)| triangle.id == id && *depth <= nearest * (1.0 + TIE))
}

fn blended(layers: &[(f64, Triangle)]) -> Vec3 {
    layers
        .iter()
        .rev()
        .fold(Vec3::ZERO, |behind, (_, layer)| behind.lerp(layer.colour * 255.0, layer.opacity))
}
