//! Sets the scene for a view, changing only what differs from the last, and draws it.

use std::mem;

use impasto::{FrameStats, Framebuffer, Method, RenderError, Renderer, Scene, Subject, glam::DVec2};

use super::{
    controls::View,
    guides::{Guides, Wireframes},
    pick::Pick,
    pose::Pose,
    report::Frame,
};

/// A subject, posed and with its guides, and the renderer that remembers its last frame.
pub struct Stage {
    subject: Subject,
    renderer: Renderer,
    /// What the renderer last drew by.
    method: Method,
    pose: Option<Pose>,
    /// The subject's scene as it is posed, with guides.
    dressed: Option<(Guides, Scene)>,
    wireframes: Wireframes,
}

impl Stage {
    pub fn new(subject: Subject) -> Self {
        Self {
            subject,
            renderer: Renderer::default(),
            method: Method::default(),
            pose: None,
            dressed: None,
            wireframes: Wireframes::default(),
        }
    }

    pub fn draw(&mut self, view: &View, picture: &mut Framebuffer) -> Result<FrameStats, RenderError> {
        self.draw_while(view, picture, &mut || true)
    }

    pub fn draw_while(
        &mut self,
        view: &View,
        picture: &mut Framebuffer,
        is_wanted: &mut dyn FnMut() -> bool,
    ) -> Result<FrameStats, RenderError> {
        self.arrange(view);
        // A method's tree and lists can take a gigabyte.
        if mem::replace(&mut self.method, view.settings.method) != self.method {
            self.renderer = Renderer::default();
        }
        let scene = self.dressed.as_ref().map_or(self.subject.scene(), |(_, scene)| scene);
        self.renderer.render_while(scene, &view.camera, &view.settings, picture, is_wanted)
    }

    pub fn frame(&mut self, view: View, spare: Option<Framebuffer>) -> Frame {
        let spare = spare.filter(|spare| spare.size() == view.size);
        let mut picture = spare.unwrap_or_else(|| Framebuffer::new(view.size));
        let outcome = self.draw(&view, &mut picture);
        if outcome.is_err() {
            picture.pixels_mut().fill(view.settings.background.pixel());
        }
        Frame { view, picture, outcome }
    }

    /// Guides are looked through.
    pub fn pick(&mut self, view: &View, place: DVec2) -> Option<Pick> {
        let (View { camera, settings, size, pose, .. }, pixel) = (view, place.as_uvec2());
        Renderer::pick(self.posed(pose).scene(), camera, settings, *size, pixel.x, pixel.y).map(Pick::from)
    }

    pub fn posed(&mut self, pose: &Pose) -> &Subject {
        if self.pose.as_ref() != Some(pose) {
            pose.apply(&mut self.subject);
            (self.pose, self.dressed) = (Some(pose.clone()), None);
        }
        &self.subject
    }

    fn arrange(&mut self, view: &View) {
        self.posed(&view.pose);
        self.dressed.take_if(|(guides, _)| *guides != view.guides);
        if self.dressed.is_none() && view.guides != Guides::default() {
            self.dressed =
                Some((view.guides, view.guides.added_to(self.subject.scene(), &mut self.wireframes)));
        }
    }
}
