//! X-Plane's OBJ8.
//!
//! A file is tables of vertices and indices, then commands that draw slices of them under changing
//! state. Parsing runs the commands once, into a program whose every batch knows its whole state.
//! From that come the scene's nodes, the rig that poses them, and the [`Report`] for authors.

mod advice;
mod animation;
mod look;
mod nodes;
mod parse;
mod program;
mod report;
mod rig;
mod state;

pub use animation::Dataref;
pub use report::{LodReport, Report};
pub(super) use rig::Rig;
pub use state::Cost;

use super::{Context, Input, LoadError, Quirk, text::Scanner};
use crate::Scene;
use program::Program;

/// Whether a text opens with the three lines `A` or `I`, a version, and `OBJ`.
pub(super) fn has_header(text: &[u8]) -> bool {
    header(&mut Scanner::new(text)).is_some()
}

/// Reads the header, and gives its version.
fn header<'a>(scanner: &mut Scanner<'a>) -> Option<&'a [u8]> {
    let words = [(); 3].map(|()| {
        scanner.skip_empty_lines();
        let word = scanner.word();
        scanner.next_line();
        word
    });
    matches!(words, [b"A" | b"I", _, b"OBJ"]).then_some(words[1])
}

pub(super) fn read(input: Input<'_>, context: &mut Context<'_>) -> Result<Scene, LoadError> {
    let program: Program = parse::program(&input.into_text()?.into_bytes()?, &mut context.warnings)?;
    (context.progress)(0.5);
    let looks = look::Looks::new(&program, context);
    let (scene, rig) = nodes::build(&program, &looks)?;
    if scene.bounds().is_empty() {
        context.warnings.note(Quirk::AllHidden, None, "");
    }
    context.xplane = Some((rig, Report::new(&program, context.path)));
    Ok(scene)
}
