//! Every sort beside its fastest peers: `cargo bench --bench sort [-- FILTER [MODEL…]]`.
//!
//! A row is a film of lists. The contenders take turns at each frame, each answer is checked, and the
//! median frame is printed. Peers are handed their keys already paired with indices; ours pay for that.

mod contenders;
mod films;
mod frames;

use contenders::{Contender, Ours, PEERS};
use films::Film;
use impasto::{Sort, timing::Route};
use itertools::{Itertools, iproduct};

const LENGTHS: [usize; 6] = [100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000];
const MODELS: [&str; 3] = ["demo:still-life", "demo:crowd-100000", "demo:crowd-1000000"];
const STRATEGIES: [Sort; 7] =
    [Sort::Radix, Sort::Auto, Sort::Delta, Sort::ParallelDelta, Sort::Linked, Sort::Radix16, Sort::Std];

fn main() {
    let mut arguments = std::env::args().skip(1).filter(|argument| !argument.starts_with('-'));
    let (filter, mut models) = (arguments.next().unwrap_or_default(), arguments.collect_vec());
    if models.is_empty() {
        models.extend(MODELS.map(str::to_owned));
    }
    let mut tables = Tables { filter, heading: String::new() };
    println!("Nanoseconds an item, on {} threads", rayon::current_num_threads());

    for len in LENGTHS {
        tables.row(&format!("peers random {len}"), against_peers, || films::random(len));
    }
    for model in &models {
        let name = short_name(model);
        tables.row(&format!("peers tiles {name}"), against_peers, || frames::tiles(model, Route::Orbit));
        tables.row(&format!("peers frame {name}"), against_peers, || frames::whole(model, Route::Orbit));
    }
    for len in [100, 1_000, 100_000, 1_000_000] {
        tables.row(&format!("order still {len}"), strategies, || films::still(len));
        tables.row(&format!("order sorted {len}"), strategies, || films::jostled(len, 0.0));
        tables.row(&format!("order nearly-sorted {len}"), strategies, || films::jostled(len, 4.0));
        tables.row(&format!("order jostled {len}"), strategies, || films::jostled(len, 16.0));
        tables.row(&format!("order shuffled {len}"), strategies, || films::random(len));
    }
    for (model, route) in iproduct!(&models, [Route::Creep, Route::Walk, Route::Orbit, Route::Cuts]) {
        let name = short_name(model);
        tables.row(&format!("tiles {route} {name}"), strategies, || frames::tiles(model, route));
        tables.row(&format!("frame {route} {name}"), strategies, || frames::whole(model, route));
    }
    for len in [30, 100] {
        tables.row(&format!("bubble shuffled {len}"), against_bubble, || films::random(len));
    }
}

fn short_name(model: &str) -> &str {
    model.rsplit(['/', ':']).next().unwrap_or(model)
}

fn ours(sorts: &[Sort]) -> Vec<Box<dyn Contender>> {
    sorts.iter().map(|&sort| Box::new(Ours::new(sort)) as _).collect()
}

fn strategies() -> Vec<Box<dyn Contender>> {
    ours(&STRATEGIES)
}

fn against_peers() -> Vec<Box<dyn Contender>> {
    ours(&[Sort::Radix]).into_iter().chain(PEERS.map(|peer| Box::new(peer) as _)).collect()
}

fn against_bubble() -> Vec<Box<dyn Contender>> {
    ours(&[Sort::Radix, Sort::Std]).into_iter().chain([Box::new(contenders::BUBBLE) as _]).collect()
}

/// Prints rows, under a new heading whenever the contenders change.
struct Tables {
    filter: String,
    heading: String,
}

impl Tables {
    fn row(&mut self, name: &str, contenders: fn() -> Vec<Box<dyn Contender>>, film: impl FnOnce() -> Film) {
        if !format!("{name} ").contains(&self.filter) {
            return;
        }
        let mut contenders = contenders();
        let heading = contenders.iter().map(|contender| format!("{:>15}", contender.name())).join("");
        if heading != self.heading {
            println!("\n{:30}{heading}  best other / radix", "");
            self.heading = heading;
        }
        // As in a frame, the sorts are called from one of the pool's threads.
        let film = film();
        let times = rayon::scope(|_| race(&mut contenders, &film));
        let lead = times[1..].iter().copied().fold(f64::INFINITY, f64::min) / times[0];
        println!("{name:30}{}{lead:20.2}", times.iter().map(|time| format!("{time:15.2}")).join(""));
    }
}

/// Each contender's median time for an item, in nanoseconds. The first frame only warms up.
fn race(contenders: &mut [Box<dyn Contender>], film: &Film) -> Vec<f64> {
    let mut times = vec![Vec::new(); contenders.len()];
    for frame in film {
        let items: usize = frame.iter().map(|list| list.keys.len()).sum();
        for (contender, times) in contenders.iter_mut().zip(&mut times) {
            times.push(contender.time(frame).as_secs_f64() * 1e9 / items as f64);
        }
    }
    let median = |times: &mut [f64]| *times.select_nth_unstable_by(times.len() / 2, f64::total_cmp).1;
    times.iter_mut().map(|times| median(&mut times[1..])).collect()
}
