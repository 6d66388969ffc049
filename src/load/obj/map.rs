//! A texture statement's options and file name, such as `-s 2 2 1 old brick.png -clamp on`.

use glam::{Affine2, Vec2};

use crate::{load::text::as_number, scene::Wrap};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Map {
    pub file: Vec<u8>,
    pub transform: Affine2,
    pub wrap: Wrap,
}

impl Map {
    pub fn parse(mut text: &[u8]) -> Option<Self> {
        let (mut scale, mut offset, mut wrap) = (Vec2::ONE, Vec2::ZERO, Wrap::Repeat);
        let mut file = Vec::new();
        while !text.is_empty() {
            let spaced_word = text;
            match &take_word(&mut text).to_ascii_lowercase()[..] {
                b"-s" => take_numbers(&mut text, &mut scale),
                b"-o" => take_numbers(&mut text, &mut offset),
                b"-t" | b"-mm" | b"-bm" | b"-boost" | b"-texres" => {
                    take_numbers(&mut text, &mut Vec2::default())
                }
                b"-clamp" if take_word(&mut text).eq_ignore_ascii_case(b"on") => wrap = Wrap::Clamp,
                b"-clamp" => wrap = Wrap::Repeat,
                b"-blendu" | b"-blendv" | b"-cc" | b"-imfchan" | b"-type" | b"-colorspace" => {
                    take_word(&mut text);
                }
                _ => file.extend(&spaced_word[..spaced_word.len() - text.len()]),
            }
        }
        let transform = Affine2::from_scale_angle_translation(scale, 0.0, offset);
        (!file.is_empty()).then(|| Self { file: file.trim_ascii().to_vec(), transform, wrap })
    }
}

fn take_word<'a>(text: &mut &'a [u8]) -> &'a [u8] {
    let rest = text.trim_ascii_start();
    let word;
    (word, *text) = rest.split_at(rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len()));
    word
}

/// Takes up to three numbers, and keeps the first two.
fn take_numbers(text: &mut &[u8], values: &mut Vec2) {
    for axis in 0..3 {
        let mut rest = *text;
        let Some(value) = as_number(take_word(&mut rest)) else { return };
        *text = rest;
        if axis < 2 {
            values[axis] = value;
        }
    }
}
