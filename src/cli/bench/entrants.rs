//! Which sorts and methods take part.

use anyhow::Result;
use impasto::{Method, Settings, Sort};
use itertools::{Itertools, iproduct};
use strum::VariantArray;

use crate::cli::options::Options;

/// What is compared where no list is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Field {
    Sorts,
    Methods,
}

/// The painter with each sort, and each other method once.
pub fn choose(options: &Options, compare: Option<Field>) -> Result<Vec<Settings>> {
    let Some(field) = compare else { return Ok(vec![options.settings()?]) };
    let shared = options.frame.first_settings(Settings::default());
    let methods = match &options.frame.method[..] {
        [] if field == Field::Methods => Method::VARIANTS,
        [] => &[shared.method],
        listed => listed,
    };
    let sorts = match &options.frame.sort[..] {
        [] if methods == [Method::Painter] => Sort::VARIANTS,
        [] => &[shared.sort],
        listed => listed,
    };
    let pairs =
        iproduct!(methods, sorts).filter(|&(&method, &sort)| method == Method::Painter || sort == sorts[0]);
    Ok(pairs.map(|(&method, &sort)| Settings { method, sort, ..shared }).collect_vec())
}
