//! The thread that owns the subject and the renderer: it draws, picks and exports.
//!
//! When no order has come for a moment, it draws the last view again with anti-aliasing. Any order
//! cuts that short, so that the first frame of a drag is not kept waiting.

use std::{
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError},
    },
    time::Duration,
};

use impasto::{Framebuffer, RenderError, Settings, Subject, glam::DVec2};

use super::{
    Host, Launch,
    controls::View,
    export::Export,
    report::{Report, Reporter},
    stage::Stage,
};

/// A view has come to rest after this long.
const REST: Duration = Duration::from_millis(150);

pub enum Order {
    /// Must come first.
    Open(Box<Subject>),
    /// With a picture that is no longer needed, to draw into.
    Draw(View, Option<Framebuffer>),
    Pick(View, DVec2),
    Export(View, Export),
}

pub struct Studio {
    pub launch: Launch,
    pub host: Arc<dyn Host>,
    pub orders: Receiver<Order>,
    pub reporter: Reporter,
}

impl Studio {
    /// Works until nobody is left to give orders.
    pub fn run(self) {
        let Ok(Order::Open(subject)) = self.orders.recv() else { return };
        let mut stage = Stage::new(*subject);
        let mut rough = None;
        while let Some(order) = self.next_order(&mut stage, &mut rough) {
            match order {
                Order::Open(subject) => (stage, rough) = (Stage::new(*subject), None),
                Order::Draw(view, spare) => {
                    let frame = stage.frame(view, spare);
                    rough = frame.outcome.is_ok().then(|| frame.view.clone());
                    self.reporter.send(Report::Drawn(Box::new(frame)));
                }
                Order::Pick(view, place) => self.reporter.send(Report::Picked(stage.pick(&view, place))),
                Order::Export(view, export) => {
                    let outcome = export.write(&mut stage, self.at_rest(view), &self);
                    self.reporter.send(Report::Exported(outcome));
                }
            }
        }
    }

    /// Waits for an order, and refines the `rough` view meanwhile.
    fn next_order(&self, stage: &mut Stage, rough: &mut Option<View>) -> Option<Order> {
        if let Some(view) = rough.as_ref().filter(|view| view.settings.samples < self.launch.samples_at_rest)
        {
            match self.orders.recv_timeout(REST) {
                Err(RecvTimeoutError::Timeout) => {}
                order => return order.ok(),
            }
            let (mut picture, mut interruption) = (Framebuffer::new(view.size), None);
            let outcome = stage.draw_while(&self.at_rest(view.clone()), &mut picture, &mut || {
                interruption = self.orders.try_recv().ok();
                interruption.is_none()
            });
            match outcome {
                Ok(_) => self.reporter.send(Report::Refined(picture)),
                Err(RenderError::Abandoned) => return interruption,
                Err(_) => {}
            }
            *rough = None;
        }
        self.orders.recv().ok()
    }

    fn at_rest(&self, view: View) -> View {
        View { settings: Settings { samples: self.launch.samples_at_rest, ..view.settings }, ..view }
    }
}
