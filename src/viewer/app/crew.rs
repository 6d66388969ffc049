//! The studio's and the loader's threads, and the channels to and from them.

use std::{
    iter,
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use anyhow::{Result, ensure};

use crate::viewer::{
    Host, Launch,
    loader::{Loader, Request},
    report::{Report, Reporter},
    studio::{Order, Studio},
};

/// Dropping it lets each thread end after its present task, without waiting for that.
pub struct Crew {
    orders: Sender<Order>,
    requests: Sender<Request>,
    reports: Receiver<Report>,
    threads: [JoinHandle<()>; 2],
}

impl Crew {
    /// Starts the threads, and with them the loading of the first model.
    pub fn start(launch: &Launch, host: &Arc<dyn Host>) -> Self {
        let (reporter, reports) = mpsc::channel();
        let (orders, order_queue) = mpsc::channel();
        let (requests, request_queue) = mpsc::channel();
        let reporter = Reporter(reporter);
        let loader = Loader::new(launch, host.clone(), reporter.clone());
        let studio = Studio { launch: launch.clone(), host: host.clone(), orders: order_queue, reporter };
        let threads = [thread::spawn(move || loader.run(&request_queue)), thread::spawn(|| studio.run())];
        Self { orders, requests, reports, threads }
    }

    pub fn order(&self, order: Order) {
        _ = self.orders.send(order);
    }

    pub fn request(&self, request: Request) {
        _ = self.requests.send(request);
    }

    /// All the reports that there are, after waiting for the first. Fails if a thread has panicked.
    pub fn reports(&self, patience: Duration) -> Result<Vec<Report>> {
        ensure!(!self.threads.iter().any(JoinHandle::is_finished), "the viewer lost one of its threads");
        Ok(iter::chain(self.reports.recv_timeout(patience), self.reports.try_iter()).collect())
    }
}
