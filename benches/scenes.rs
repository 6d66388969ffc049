//! The moving scenes, on one core and on two: `cargo bench --bench scenes [FILTER]`.
//!
//! Each figure is the median over two seconds of the scene, at 60 steps a second and 1280×720.

use std::time::{Duration, Instant};

use impasto::{
    Camera, Framebuffer, Renderer, Scene, Settings, Size, Sort,
    broad_phase::{Body, BroadPhase},
    demo::Demo,
    glam::{DAffine3, Vec3},
    scene::{NodeId, Rooms},
};

const FRAMES: u32 = 120;
const FRAMES_PER_SECOND: f64 = 60.0;

fn main() {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let benchmarks: [(&str, fn()); 4] =
        [("fleet", fleet), ("broad-phase", broad_phase), ("airfield", airfield), ("monsters", monsters)];
    for (name, run) in benchmarks.into_iter().filter(|(name, _)| name.contains(&filter)) {
        for threads in [1, 2] {
            println!("{name}, {threads} of 2 threads");
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads start").install(run);
        }
    }
}

fn fleet() {
    let (mut demo, mut painter) = (open("fleet"), Painter::new());
    let rows = ["update", "sort", "update and sort", "sweep", "draw", "whole frame"];
    report(rows, |seconds| {
        let step = time(|| demo.set_time(seconds));
        let stats = demo.broad_phase().expect("the fleet has a broad phase");
        let (sorted, draw) = (step - stats.sweep_time, painter.draw(demo.scene(), &demo.camera()));
        [sorted - stats.sort_time, stats.sort_time, sorted, stats.sweep_time, draw, step + draw]
    });
}

/// What each sort takes to order the fleet's nodes along x.
fn broad_phase() {
    const SORTS: [Sort; 6] =
        [Sort::Auto, Sort::Radix, Sort::Delta, Sort::ParallelDelta, Sort::Linked, Sort::Std];
    let (mut demo, mut phases) = (open("fleet"), SORTS.map(BroadPhase::new));
    report(SORTS, |seconds| {
        demo.set_time(seconds);
        let origins = demo.scene().nodes().iter().map(|node| node.transform.translation.as_vec3());
        let bodies: Vec<_> =
            origins.filter(|&at| at != Vec3::ZERO).map(|at| Body::around(at, Vec3::ZERO)).collect();
        phases.each_mut().map(|phase| {
            phase.pairs(&bodies, &Rooms::default());
            phase.stats().sort_time
        })
    });
}

/// The airfield beside a copy from which the lights that are out of range have been taken.
fn airfield() {
    let demo = open("airfield");
    let (scene, camera) = (demo.scene(), demo.camera());
    // For each node that is kept: its name in the copy, and its place in the world.
    let (mut near, mut kept) = (Scene::default(), Vec::<Option<(NodeId, DAffine3)>>::new());
    for node in scene.nodes() {
        let placed = match node.parent() {
            None => Some((node.clone(), node.transform)),
            Some(parent) => {
                kept[parent.index()].map(|(id, place)| (node.clone().under(id), place * node.transform))
            }
        };
        let in_range =
            placed.filter(|(node, place)| node.range.contains(&place.translation.distance(camera.eye)));
        kept.push(in_range.map(|(node, place)| (near.add(node), place)));
    }
    compare([("every light", scene), ("only those in range", &near)], &camera);
}

/// The house from inside, beside a copy that has no floor plan.
fn monsters() {
    let (mut demo, mut painters) = (open("monsters-inside"), [Painter::new(), Painter::new()]);
    report(["step", "draw", "draw without rooms"], |seconds| {
        let step = time(|| demo.set_time(seconds));
        let mut open_plan = demo.scene().clone();
        open_plan.set_rooms(Rooms::default());
        [step, painters[0].draw(demo.scene(), &demo.camera()), painters[1].draw(&open_plan, &demo.camera())]
    });
}

fn compare(scenes: [(&str, &Scene); 2], camera: &Camera) {
    let mut painter = Painter::new();
    let [more, less] = report(scenes.map(|(name, _)| name), |_| {
        scenes.map(|(_, scene)| {
            // The first frame lets the sorts and the caches settle on this scene.
            painter.draw(scene, camera);
            painter.draw(scene, camera)
        })
    });
    println!("  {:22}{:8.1} %", "difference", (more.div_duration_f64(less) - 1.0) * 100.0);
}

/// Prints and returns the median of each time that `frame` measures.
fn report<const N: usize>(
    names: [impl ToString; N],
    mut frame: impl FnMut(f64) -> [Duration; N],
) -> [Duration; N] {
    let mut frames: Vec<_> = (1..=FRAMES).map(|index| frame(f64::from(index) / FRAMES_PER_SECOND)).collect();
    std::array::from_fn(|row| {
        frames.sort_by_key(|times| times[row]);
        let median = frames[frames.len() / 2][row];
        println!("  {:22}{:8.2} ms", names[row].to_string(), median.as_secs_f64() * 1e3);
        median
    })
}

fn open(name: &str) -> Demo {
    Demo::open(name).expect("the scene is built in")
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

struct Painter(Renderer, Framebuffer);

impl Painter {
    fn new() -> Self {
        Self(Renderer::default(), Framebuffer::new(Size::new(1280, 720).expect("the size is valid")))
    }

    fn draw(&mut self, scene: &Scene, camera: &Camera) -> Duration {
        self.0.render(scene, camera, &Settings::default(), &mut self.1).expect("the camera is valid").total
    }
}
