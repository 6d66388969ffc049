//! The overlay's colours.

use super::canvas::Colour;

pub const CARD: Colour = 0x10_1218;
pub const CARD_OPACITY: f32 = 0.86;
/// Of [`BRIGHT`], behind bars and graphs.
pub const WELL_OPACITY: f32 = 0.07;
/// Of [`BRIGHT`], for thin lines.
pub const RULE_OPACITY: f32 = 0.16;

pub const BRIGHT: Colour = 0xf4_f5f7;
pub const TEXT: Colour = 0xd3_d7de;
pub const DIM: Colour = 0x92_9aa8;
pub const ACCENT: Colour = 0xf2_b95c;
pub const STATE: Colour = 0x7c_c7f2;
pub const ALARM: Colour = 0xff_7d73;

/// The stages, in the frame's order.
pub const STAGES: [Colour; 5] = [0x9a_8cf0, 0x5a_a9f0, 0xf2_b95c, 0xf0_7f9b, 0x5c_cfa6];
/// The overlap tests, cheapest first, then swaps and splits as the view of repairs shows them.
pub const DECISIONS: [Colour; 6] = [0x5a_a9f0, 0x5a_a9f0, 0x5a_a9f0, 0x5a_a9f0, 0xf2_b95c, 0xe8_6ad8];
