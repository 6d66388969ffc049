//! Parsers for the values of options. clap puts the option and the value before each message.

use std::num::NonZeroUsize;

use impasto::{Background, Section, glam::DVec3};

/// Far above any machine's cores, and far below what would exhaust it.
const MAX_THREADS: usize = 1024;
const MAX_LINE_WIDTH: f64 = impasto::GeometrySettings::MAX_LINE_WIDTH as f64;

type Parsed<T> = Result<T, String>;

pub fn finite(text: &str) -> Parsed<f64> {
    number(text, "a finite number", f64::is_finite)
}

pub fn positive(text: &str) -> Parsed<f64> {
    number(text, "a number above 0", |value| value > 0.0 && value.is_finite())
}

pub fn share(text: &str) -> Parsed<f32> {
    number(text, "a number from 0 to 1", |value| (0.0..=1.0).contains(&value)).map(|value| value as f32)
}

pub fn fov(text: &str) -> Parsed<f64> {
    number(text, "a field of view between 0 and 180 degrees", |value| value > 0.0 && value < 180.0)
}

pub fn elevation(text: &str) -> Parsed<f64> {
    number(text, "an angle from -90 to 90 degrees", |value| value.abs() <= 90.0)
}

pub fn crease_angle(text: &str) -> Parsed<f64> {
    number(text, "an angle from 0 to 180 degrees", |value| (0.0..=180.0).contains(&value))
}

/// `#RRGGBB`.
pub fn colour(text: &str) -> Parsed<[u8; 3]> {
    match text.parse() {
        Ok(Background::Colour(colour)) => Ok(colour),
        _ => Err("expected a colour, #RRGGBB".into()),
    }
}

pub fn line_width(text: &str) -> Parsed<f32> {
    let expected = format!("a width above 0 and up to {MAX_LINE_WIDTH} pixels");
    number(text, &expected, |value| value > 0.0 && value <= MAX_LINE_WIDTH).map(|value| value as f32)
}

pub fn font_scale(text: &str) -> Parsed<f64> {
    number(text, "a factor from 0.6 to 5", |value| (0.6..=5.0).contains(&value))
}

pub fn threads(text: &str) -> Parsed<NonZeroUsize> {
    let count = text.parse().ok().filter(|count: &NonZeroUsize| count.get() <= MAX_THREADS);
    count.ok_or_else(|| format!("expected a whole number from 1 to {MAX_THREADS}"))
}

/// `X,Y,Z`.
pub fn point(text: &str) -> Parsed<DVec3> {
    let numbers = text.split(',').map(finite).collect::<Parsed<Vec<_>>>().ok();
    let three = numbers.and_then(|numbers| <[f64; 3]>::try_from(numbers).ok());
    three.map(DVec3::from).ok_or_else(|| "expected three finite numbers, X,Y,Z".into())
}

/// `X,Y,Z`, or an axis such as `z` or `-Y`.
pub fn direction(text: &str) -> Parsed<DVec3> {
    let (sign, axis) =
        text.strip_prefix('-').map_or((1.0, text.trim_start_matches('+')), |axis| (-1.0, axis));
    let direction = match axis {
        "x" | "X" => DVec3::X * sign,
        "y" | "Y" => DVec3::Y * sign,
        "z" | "Z" => DVec3::Z * sign,
        _ => point(text).map_err(|expected| expected + ", or an axis such as z or -y")?,
    };
    direction.try_normalize().map(|_| direction).ok_or_else(|| "a direction cannot be zero".into())
}

/// `POINT:DIRECTION`.
pub fn section(text: &str) -> Parsed<Section> {
    let (at, away) = text.split_once(':').ok_or("expected a point and a direction, such as 0,0,0:x")?;
    Ok(Section { point: point(at)?, normal: direction(away)? })
}

/// `NAME=NUMBER`.
pub fn assignment(text: &str) -> Parsed<(String, f64)> {
    let (name, value) = text.rsplit_once('=').ok_or("expected DATAREF=VALUE")?;
    Ok((name.to_owned(), finite(value)?))
}

fn number(text: &str, expected: &str, is_valid: impl Fn(f64) -> bool) -> Parsed<f64> {
    text.trim().parse().ok().filter(|&value| is_valid(value)).ok_or_else(|| format!("expected {expected}"))
}
