use super::*;
use crate::{
    Framebuffer, Settings, Shade, Size,
    demo::{self, Demo},
    geometry::{BLOCK_SIDE, Bins, CELLS, TILE_SIDE, block_corner},
    overlap::Piece,
    paint::for_each_canvas,
    simd::{dispatch, set_bits},
};

#[test]
fn the_order_of_the_pieces_makes_the_picture() {
    let (demo, settings) =
        (Demo::open(demo::DEFAULT).unwrap(), Settings { shade: Shade::Id, ..Settings::default() });
    let mut picture = Framebuffer::new(Size::new(TILE_SIDE as u32, TILE_SIDE as u32).unwrap());
    let (frame, level) =
        (&settings.frame(demo.scene(), &demo.camera(), picture.size()), settings.instructions.level());
    let (grid, mut bins) = (Grid::new(picture.size(), picture.rows()), Bins::default());
    bins.fill(frame, &grid, level);
    let set_up = SetUp { frame, bins: &bins, key: settings.key, least_key: 0.0, margins: [1.0; 3] };
    let job =
        Job { set_up, grid, sort: Sort::Radix, turn: 0.0, overlap: true, style: &settings.style(frame) };
    let mut kept = Vec::<Worker>::new();
    for_each_canvas(
        &mut picture,
        &mut Vec::new(),
        &mut kept,
        |_| false,
        |memory, index, worker, canvas| {
            dispatch!(level, simd => worker.draw(simd, &job, index, memory, canvas));
        },
    );

    let Worker { order, packs, .. } = &kept[0];
    let wrong_pixels = |is_reversed: bool| {
        let mut ids = vec![0; CELLS * CELLS];
        for (index, block) in order.blocks.iter().enumerate() {
            let mut pieces: Vec<Piece> = block.opaque().iter().rev().copied().collect();
            if is_reversed {
                pieces.reverse();
            }
            for (piece, sample) in
                pieces.iter().flat_map(|piece| set_bits(piece.mask).map(move |bit| (piece, bit)))
            {
                let (x, y) = block_corner(index);
                let place = (y as usize + sample / BLOCK_SIDE) * TILE_SIDE + x as usize + sample % BLOCK_SIDE;
                ids[place] = 1 + packs.face(frame, piece.polygon);
            }
        }
        ids.iter().zip(picture.pixels()).filter(|&(id, pixel)| *id != pixel & 0xff_ffff).count()
    };
    assert_eq!(wrong_pixels(false), 0);
    assert!(wrong_pixels(true) > 200);
}
