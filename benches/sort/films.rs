//! Synthetic lists, frame after frame.

use fastrand::Rng;

/// One list in one frame.
pub struct List {
    pub keys: Vec<u32>,
    pub ids: Vec<u32>,
    pub turn: f32,
}

/// Frames, each of the same number of lists.
pub type Film = Vec<Vec<List>>;

/// A frame has enough short lists to make this many items, so that no branch predictor learns them.
const ITEMS_A_FRAME: usize = 100_000;

/// Every frame has new keys, random in all 32 bits.
pub fn random(len: usize) -> Film {
    film(len, |rng, _, _| rng.u32(..))
}

/// Every frame is the same.
pub fn still(len: usize) -> Film {
    film(len, |_, _, home| home)
}

/// Every key changes in every frame, and strays from its home by up to `places` places.
pub fn jostled(len: usize, places: f64) -> Film {
    let reach = (places * f64::from(u32::MAX / 2) / len as f64) as u32;
    film(len, |rng, frame, home| home / 2 + frame + rng.u32(0..=reach))
}

/// `key` is given the frame's number, and a random number that belongs to the item.
fn film(len: usize, key: impl Fn(&mut Rng, u32, u32) -> u32) -> Film {
    let mut rng = Rng::with_seed(1);
    let mut list = |frame, list| {
        let mut homes = Rng::with_seed(100 + list as u64);
        let keys = (0..len).map(|_| key(&mut rng, frame, homes.u32(..))).collect();
        List { keys, ids: (0..len as u32).collect(), turn: 0.0 }
    };
    let frames = (12_000_000 / len).clamp(4, 32) as u32;
    (0..frames).map(|frame| (0..ITEMS_A_FRAME.div_ceil(len)).map(|at| list(frame, at)).collect()).collect()
}
