//! The options that place the camera. What they leave open comes from the subject.

use anyhow::Result;
use impasto::{
    Camera, Subject,
    glam::DVec3,
    scene::{CameraError, Projection},
    timing::Route,
};

use super::values;
use crate::cli::Usage;

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Camera")]
pub struct CameraOptions {
    /// Where the camera stands, in the file's coordinates [default: where the model fills the picture]
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true)]
    eye: Option<DVec3>,

    /// The point that it looks at [default: the model's centre]
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true)]
    target: Option<DVec3>,

    /// The direction that is up, or an axis such as z or -y [default: the format's own]
    #[arg(long, value_name = "X,Y,Z", value_parser = values::direction, allow_hyphen_values = true)]
    up: Option<DVec3>,

    /// Look from this far round the model: 0 is the front and 90 its right [default: 35]
    #[arg(long, value_name = "DEGREES", value_parser = values::finite)]
    #[arg(allow_negative_numbers = true, conflicts_with = "eye")]
    azimuth: Option<f64>,

    /// Look from this far above the model: 90 is straight down [default: 22]
    #[arg(long, value_name = "DEGREES", value_parser = values::elevation)]
    #[arg(allow_negative_numbers = true, conflicts_with = "eye")]
    elevation: Option<f64>,

    /// Magnify the picture, without moving the camera
    #[arg(long, value_name = "FACTOR", value_parser = values::positive, allow_negative_numbers = true)]
    zoom: Option<f64>,

    /// The vertical field of view [default: 35]
    #[arg(long, value_name = "DEGREES", value_parser = values::fov, allow_negative_numbers = true)]
    fov: Option<f64>,

    /// Draw nothing nearer than this [default: 1/10,000 of the way to the target]
    #[arg(long, value_name = "DISTANCE", value_parser = values::positive, allow_negative_numbers = true)]
    near: Option<f64>,

    /// Project orthographically, at the size that perspective gives the target
    #[arg(long)]
    ortho: bool,
}

impl CameraOptions {
    /// The camera for a picture `aspect` times as wide as it is high.
    pub fn aim(&self, subject: &Subject, aspect: f64) -> Result<Camera> {
        let suggested = subject.camera(aspect);
        let mut camera = match self.eye {
            Some(eye) => self.standing_at(eye, suggested),
            None => self.looking_at(subject, suggested, aspect),
        };
        camera.near = self.near.unwrap_or(camera.near);
        if let Some(zoom) = self.zoom {
            camera.fov = 2.0 * (camera.half_height_per_depth() / zoom).atan().to_degrees();
        }
        camera.validate().map_err(|error| Usage(error.to_string()))?;
        Ok(camera)
    }

    /// Cameras that go once round the target. Unless told where to stand, they all stand as far
    /// back as the widest view of the model needs.
    pub fn turntable(&self, subject: &Subject, aspect: f64, frames: u32) -> Result<Vec<Camera>> {
        let orbit = |start| {
            Route::Orbit.about(self.up_axis(subject), start, frames).shots.into_iter().map(|shot| shot.camera)
        };
        let mut start = self.aim(subject, aspect)?;
        if self.eye.is_none() && !subject.has_camera() {
            let (bounds, fov) = (subject.framing_bounds(), self.fov.unwrap_or(Camera::DEFAULT_FOV));
            let framed = orbit(Camera { fov, ..start }).map(|camera| camera.framed(bounds, aspect));
            let distance = framed.map(|camera| camera.eye.distance(camera.target)).fold(0.0, f64::max);
            start.eye = start.target - start.forward() * distance;
        }
        Ok(orbit(start).collect())
    }

    /// The axis that the subject stands on.
    pub fn up_axis(&self, subject: &Subject) -> DVec3 {
        self.up.unwrap_or(subject.scene().up)
    }

    fn standing_at(&self, eye: DVec3, suggested: Camera) -> Camera {
        let target = self.target.unwrap_or(suggested.target);
        let mut camera = self.with_lens(Camera::new(eye, target, self.up.unwrap_or(suggested.up)), suggested);
        if self.up.is_none() && camera.validate() == Err(CameraError::UpAlongSight) {
            let elevation = 90_f64.copysign((eye - target).dot(suggested.up));
            camera.up = Camera::from_angles(0.0, elevation, suggested.up).up;
        }
        camera
    }

    fn looking_at(&self, subject: &Subject, suggested: Camera, aspect: f64) -> Camera {
        let mut camera = suggested;
        if self.azimuth.is_some() || self.elevation.is_some() || self.up.is_some() {
            let azimuth = self.azimuth.unwrap_or(Camera::THREE_QUARTER.0);
            let elevation = self.elevation.unwrap_or(Camera::THREE_QUARTER.1);
            let turned = Camera::from_angles(azimuth, elevation, self.up_axis(subject));
            camera.eye = camera.target + turned.eye * camera.eye.distance(camera.target);
            camera.up = turned.up;
        }
        camera = self.with_lens(camera, suggested);
        if !subject.has_camera() {
            camera = camera.framed(subject.framing_bounds(), aspect);
        }
        match self.target {
            Some(target) => Camera { eye: camera.eye + (target - camera.target), target, ..camera },
            None => camera,
        }
    }

    fn with_lens(&self, camera: Camera, suggested: Camera) -> Camera {
        let projection = if self.ortho { Projection::Orthographic } else { Projection::Perspective };
        Camera { fov: self.fov.unwrap_or(suggested.fov), projection, ..camera }
    }
}
