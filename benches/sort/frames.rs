//! The lists that the painter really sorts, captured along a camera path.

use impasto::{Framebuffer, Renderer, Settings, Size, Sort, Subject, timing::Route};
use itertools::Itertools;

use crate::films::{Film, List};

/// The frames captured, from the start of a path of `PATH` frames.
const FRAMES: usize = 16;
const PATH: u32 = 360;
const FRAME_SECONDS: f64 = 1.0 / 60.0;

/// Each tile's list, for a model file or a `demo:NAME`. With no overlap tests, a tile has only one.
pub fn tiles(model: &str, route: Route) -> Film {
    let mut subject = Subject::open(&[model.into()], &|_| {}).expect("the model opens");
    let (size, settings) = (
        Size::new(1920, 1080).unwrap(),
        Settings { sort: Sort::Delta, overlap: false, ..Settings::default() },
    );
    let (mut renderer, mut picture) = (Renderer::default(), Framebuffer::new(size));
    let shots = route.from(subject.camera(size.aspect()), PATH).shots;
    let turn = shots[0].camera.forward().angle_between(shots[1].camera.forward()) as f32;
    let frame = |(frame, shot): (usize, &impasto::timing::Shot)| {
        subject.set_time(frame as f64 * FRAME_SECONDS);
        renderer.render(subject.scene(), &shot.camera, &settings, &mut picture).expect("the camera is valid");
        let tables = renderer.sorted_lists();
        tables.map(|table| List { keys: table.keys.to_vec(), ids: table.ids.to_vec(), turn }).collect()
    };
    shots.iter().take(FRAMES).enumerate().map(frame).collect()
}

/// The same polygons as one list for the whole picture.
pub fn whole(model: &str, route: Route) -> Film {
    let join = |tiles: Vec<List>| {
        let items = tiles.iter().flat_map(|tile| tile.ids.iter().zip(&tile.keys)).sorted_unstable();
        let (ids, keys) = items.dedup_by(|a, b| a.0 == b.0).unzip();
        vec![List { keys, ids, turn: tiles[0].turn }]
    };
    tiles(model, route).into_iter().map(join).collect()
}
