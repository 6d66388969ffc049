//! What each key does. The key handler, the help screen and the notices all read this one table.

use impasto::{Sort, vector::Format};

use super::{
    export::Export,
    input::Key::{self, Char, Function},
};

/// What a key asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Something about the picture.
    Change(Change),
    Capture,
    RecordPath,
    /// Go this many models on through the folder.
    Step(isize),
    Reload,
    Export(Export),
    Help,
    HideOverlay,
    /// Make the overlay this many steps larger.
    ScaleOverlay(i32),
    Quit,
}

/// A change to what is drawn, or how. Most step to the next of several choices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Sort(Sort),
    Overlap,
    DepthKey,
    Method,
    Explain,
    Replay,
    Shade,
    Opacity,
    Cull,
    Edges,
    Wireframe,
    Grid,
    Section,
    MoveSection(f64),
    Frame,
    ViewAlong(usize),
    Projection,
    UpAxis,
    Walk,
    Spin,
    Pause,
    Dataref,
    MoveDataref(f64),
    Sweep,
    Lod,
}

impl Action {
    /// Whether holding the key does it again and again.
    pub fn repeats(self) -> bool {
        matches!(
            self,
            Self::Step(_)
                | Self::ScaleOverlay(_)
                | Self::Change(Change::MoveSection(_) | Change::MoveDataref(_))
        )
    }
}

/// One line of the help screen.
pub struct Entry {
    /// The keys, as they are shown.
    pub keys: &'static str,
    pub label: &'static str,
    /// Empty for the mouse and for held keys, which [`Input`](super::input::Input) turns into gestures.
    pub bindings: &'static [(Key, Action)],
}

const fn entry(keys: &'static str, label: &'static str, bindings: &'static [(Key, Action)]) -> Entry {
    Entry { keys, label, bindings }
}

use Action::Change as Do;

/// Every key, in named groups.
#[rustfmt::skip]
pub const GROUPS: &[(&str, &[Entry])] = &[
    ("Sort", &[
        entry("1", "auto", &[(Char('1'), Do(Change::Sort(Sort::Auto)))]),
        entry("2", "radix", &[(Char('2'), Do(Change::Sort(Sort::Radix)))]),
        entry("3", "delta", &[(Char('3'), Do(Change::Sort(Sort::Delta)))]),
        entry("4", "parallel-delta", &[(Char('4'), Do(Change::Sort(Sort::ParallelDelta)))]),
        entry("5", "hierarchical", &[(Char('5'), Do(Change::Sort(Sort::Hierarchical)))]),
        entry("6", "radix16", &[(Char('6'), Do(Change::Sort(Sort::Radix16)))]),
        entry("7", "linked", &[(Char('7'), Do(Change::Sort(Sort::Linked)))]),
        entry("8", "std", &[(Char('8'), Do(Change::Sort(Sort::Std)))]),
        entry("9", "none", &[(Char('9'), Do(Change::Sort(Sort::None)))]),
    ]),
    ("Visibility", &[
        entry("O", "overlap tests", &[(Char('O'), Do(Change::Overlap))]),
        entry("K", "depth key", &[(Char('K'), Do(Change::DepthKey))]),
        entry("M", "method", &[(Char('M'), Do(Change::Method))]),
        entry("I", "explain", &[(Char('I'), Do(Change::Explain))]),
        entry("R", "slow replay", &[(Char('R'), Do(Change::Replay))]),
    ]),
    ("Measure", &[
        entry("T", "capture timings", &[(Char('T'), Action::Capture)]),
        entry("J", "record camera path", &[(Char('J'), Action::RecordPath)]),
        entry("N", "turntable", &[(Char('N'), Do(Change::Spin))]),
    ]),
    ("Camera", &[
        entry("drag", "orbit", &[]),
        entry("middle", "pan (or Shift+drag)", &[]),
        entry("wheel", "zoom (or right drag)", &[]),
        entry("click", "name a face, orbit round it", &[]),
        entry("Enter", "frame the model", &[(Key::Enter, Do(Change::Frame))]),
        entry("X Y Z", "look along an axis", &[
            (Char('X'), Do(Change::ViewAlong(0))),
            (Char('Y'), Do(Change::ViewAlong(1))),
            (Char('Z'), Do(Change::ViewAlong(2))),
        ]),
        entry("V", "projection", &[(Char('V'), Do(Change::Projection))]),
        entry("U", "up axis", &[(Char('U'), Do(Change::UpAxis))]),
        entry("Tab", "walk mode", &[(Key::Tab, Do(Change::Walk))]),
        entry("WASD", "move (Shift runs)", &[]),
        entry("PgUp", "rise (PgDn sinks)", &[]),
    ]),
    ("Picture", &[
        entry("L", "shading", &[(Char('L'), Do(Change::Shade))]),
        entry("P", "opacity", &[(Char('P'), Do(Change::Opacity))]),
        entry("B", "back-face culling", &[(Char('B'), Do(Change::Cull))]),
        entry("E", "edges", &[(Char('E'), Do(Change::Edges))]),
        entry("F", "wireframe", &[(Char('F'), Do(Change::Wireframe))]),
        entry("G", "grid and axes", &[(Char('G'), Do(Change::Grid))]),
        entry("C", "section", &[(Char('C'), Do(Change::Section))]),
        entry("[ ]", "move section", &[
            (Char('['), Do(Change::MoveSection(-1.0))),
            (Char(']'), Do(Change::MoveSection(1.0))),
        ]),
    ]),
    ("Motion", &[
        entry("Space", "pause", &[(Char(' '), Do(Change::Pause))]),
        entry(";", "dataref", &[(Char(';'), Do(Change::Dataref))]),
        entry(", .", "its value", &[
            (Char(','), Do(Change::MoveDataref(-1.0))),
            (Char('.'), Do(Change::MoveDataref(1.0))),
        ]),
        entry("/", "sweep it", &[(Char('/'), Do(Change::Sweep))]),
        entry("0", "level of detail", &[(Char('0'), Do(Change::Lod))]),
    ]),
    ("Files", &[
        entry("← →", "other models", &[(Key::Left, Action::Step(-1)), (Key::Right, Action::Step(1))]),
        entry("↑ F5", "reload", &[(Key::Up, Action::Reload), (Function(5), Action::Reload)]),
        entry("F2", "export as SVG", &[(Function(2), Action::Export(Export::Drawing(Format::Svg)))]),
        entry("F3", "export as PDF", &[(Function(3), Action::Export(Export::Drawing(Format::Pdf)))]),
        entry("F12", "screenshot", &[(Function(12), Action::Export(Export::Screenshot))]),
    ]),
    ("Window", &[
        entry("H ?", "these keys", &[(Char('H'), Action::Help), (Char('?'), Action::Help)]),
        entry("Q", "hide the overlay", &[(Char('Q'), Action::HideOverlay)]),
        entry("+ -", "text size", &[
            (Char('+'), Action::ScaleOverlay(1)),
            (Char('='), Action::ScaleOverlay(1)),
            (Char('-'), Action::ScaleOverlay(-1)),
        ]),
        entry("Esc", "quit", &[(Key::Escape, Action::Quit)]),
    ]),
];

/// Every key that does something, with its line of the help screen.
pub fn bindings() -> impl Iterator<Item = (Key, Action, &'static Entry)> {
    let entries = GROUPS.iter().flat_map(|&(_, entries)| entries);
    entries.flat_map(|entry| entry.bindings.iter().map(move |&(key, action)| (key, action, entry)))
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use strum::VariantArray;

    use super::*;

    #[test]
    fn no_key_does_two_things() {
        let walking = "WASD".chars().map(Char);
        let keys = bindings().map(|(key, ..)| key).chain(walking).collect_vec();
        for (index, key) in keys.iter().enumerate() {
            assert!(!keys[..index].contains(key), "{key:?}");
        }
    }

    #[test]
    fn digits_choose_the_sorts_in_their_order() {
        for (digit, &sort) in ('1'..='9').zip_eq(Sort::VARIANTS) {
            let (_, action, entry) = bindings().find(|&(key, ..)| key == Char(digit)).unwrap();
            assert_eq!((action, entry.label), (Do(Change::Sort(sort)), sort.to_string().as_str()));
        }
    }
}
