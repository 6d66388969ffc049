//! Drawings, as resvg shows them, held against our own pictures.

mod faces;
mod lines;

use impasto::{
    Camera, GeometrySettings, Scene, Settings, Size,
    vector::{Drawing, Format, Page},
};
use resvg::{
    tiny_skia::{Pixmap, Transform},
    usvg::Tree,
};

use crate::{made::size, oracle::render};

/// Premultiplied red, green, blue and alpha.
type Pixel = [u8; 4];

fn svg_of(scene: &Scene, camera: &Camera, settings: &Settings, page: &Page) -> String {
    let mut svg = Vec::new();
    Drawing::new(scene, camera, settings, page, &|_| {}).unwrap().write(Format::Svg, &mut svg).unwrap();
    String::from_utf8(svg).unwrap()
}

fn parse(svg: &str) -> Tree {
    Tree::from_str(svg, &Default::default(), &Default::default()).unwrap()
}

fn rasterise(svg: &str, zoom: u32) -> Vec<Pixel> {
    let tree = parse(svg);
    let size = tree.size().to_int_size();
    let mut pixmap = Pixmap::new(size.width() * zoom, size.height() * zoom).unwrap();
    resvg::render(&tree, Transform::from_scale(zoom as f32, zoom as f32), &mut pixmap.as_mut());
    pixmap.data().as_chunks().0.to_vec()
}

fn difference(a: Pixel, b: Pixel) -> u8 {
    a.into_iter().zip(b).map(|(a, b)| a.abs_diff(b)).max().unwrap()
}

/// Asserts that a drawing, magnified, has the picture's colour within `tolerance` wherever that
/// hardly changes across a pixel and its neighbours. That leaves out only how edges are smoothed.
#[track_caller]
fn assert_like_picture(scene: &Scene, camera: &Camera, settings: &Settings, zoom: u32, tolerance: u8) {
    let drawn = rasterise(&svg_of(scene, camera, settings, &Page::new(size())), zoom);
    let large = Size::new(size().width() * zoom, size().height() * zoom).unwrap();
    let geometry =
        GeometrySettings { line_width: settings.geometry.line_width * zoom as f32, ..settings.geometry };
    let picture = render(scene, camera, &Settings { samples: 8, geometry, ..*settings }, large);
    let expected: Vec<Pixel> =
        picture.pixels().iter().map(|pixel| pixel.rotate_left(8).to_be_bytes()).collect();

    let width = large.width() as usize;
    let is_steady = |&at: &usize| {
        let around =
            [at - width, at, at + width].into_iter().flat_map(|middle| &expected[middle - 1..=middle + 1]);
        around.into_iter().all(|&pixel| difference(pixel, expected[at]) <= tolerance / 2)
    };
    let steady = Vec::from_iter((width + 1..expected.len() - width - 1).filter(is_steady));
    let wrong = steady.iter().filter(|&&at| difference(drawn[at], expected[at]) > tolerance).count();
    assert!(steady.len() > expected.len() / 8, "too little of the picture is steady to judge by");
    // A sliver between the picture's samples shows in the drawing alone.
    assert!(wrong <= steady.len() / 2000, "{wrong} of {} pixels are wrong at {zoom}×", steady.len());
}
