//! Numbers, states and paths as the user reads them.

use std::path::Path;

/// A number of any size to six figures, or to a thousandth where that is finer, as on a map.
pub fn figure(value: f64) -> String {
    let decimals = if (1e2..1e9).contains(&value.abs()) { value.abs().log10() as usize + 3 } else { 5 };
    let rounded = format!("{value:.decimals$e}").parse().unwrap_or(value) + 0.0;
    let is_short = rounded == 0.0 || (1e-4..1e9).contains(&rounded.abs());
    if is_short { rounded.to_string() } else { format!("{rounded:e}") }
}

pub fn frames(count: u64) -> String {
    format!("{count} frame{}", if count == 1 { "" } else { "s" })
}

/// A path with its folder, since a window does not show which one is current.
pub fn in_full(path: &Path) -> String {
    std::path::absolute(path).as_deref().unwrap_or(path).display().to_string()
}

pub fn on_or_off(is_on: bool) -> String {
    if is_on { "on" } else { "off" }.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_short_at_any_size() {
        let values = [-0.0, 0.1 + 0.2, 1.0 / 3.0, -5_432_109.876_54, 2e-9 / 3.0, 1e12];
        assert_eq!(values.map(figure), ["0", "0.3", "0.333333", "-5432109.877", "6.66667e-10", "1e12"]);
    }
}
