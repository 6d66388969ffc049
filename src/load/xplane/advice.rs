//! Advice for authors, after Laminar Research's notes on the performance of OBJ files.

use super::{
    program::{Batch, Kind, Program, Section},
    report::LodReport,
    state::Slot,
};

/// An object is lost in the picture well before it is this many times its own size away: at 1920
/// pixels across 60°, it is then under one pixel.
const SIZES_TO_VANISH: f64 = 2000.0;
/// The notes put the cost of a shader change at about this many extra triangles.
const SHADER_CHANGE_TRIANGLES: u64 = 100;
/// The notes' example of a mesh that needs a second level is five times this.
const HEAVY_TRIANGLES: u64 = 100_000;

pub(super) fn give(program: &Program, lods: &[LodReport]) -> Vec<String> {
    let mut advice: Vec<String> = far_end(program, lods).into_iter().collect();
    if let [only] = lods
        && only.triangles >= HEAVY_TRIANGLES
    {
        advice.push(format!(
            "{} triangles in one level of detail: add a second, simpler one for the distance",
            only.triangles
        ));
    }
    for (lod, section) in program.sections.iter().enumerate() {
        let tips = [two_sided(section), flat(section), cockpit(section)].into_iter().flatten();
        advice.extend(tips.map(|tip| if lods.len() > 1 { format!("LOD {lod}: {tip}") } else { tip }));
    }
    advice
}

fn far_end(program: &Program, lods: &[LodReport]) -> Option<String> {
    let Some(far) = lods.iter().filter_map(|lod| lod.far).reduce(f64::max) else {
        return Some("no far LOD: state one with ATTR_LOD, since an object beyond it costs nothing".into());
    };
    let positions = program.vertices.iter().map(|vertex| vertex.position.as_dvec3());
    let size = 2.0 * positions.collect::<crate::scene::Bounds>().radius();
    let enough = (size * SIZES_TO_VANISH).ceil();
    // Lights are seen from much farther than what carries them.
    let has_far_surface = lods.iter().any(|lod| lod.triangles > 0 && lod.far.is_some_and(|far| far > enough));
    has_far_surface.then(|| {
        format!("the far LOD of {far} m is huge: an object {size:.1} m across is under a pixel by {enough} m")
    })
}

fn triangles(section: &Section) -> Vec<&Batch> {
    section.batches().filter(|batch| batch.kind == Kind::Triangles).collect()
}

/// The number of triangles in each unbroken run that has the slot set.
fn runs_with(section: &Section, slot: Slot) -> Vec<u64> {
    let batches = triangles(section);
    let runs = batches.chunk_by(|a, b| a.state.has(slot) == b.state.has(slot));
    runs.filter(|run| run[0].state.has(slot))
        .map(|run| run.iter().map(|batch| batch.primitives()).sum())
        .collect()
}

fn two_sided(section: &Section) -> Option<String> {
    let is_mixed = triangles(section).iter().any(|batch| !batch.state.has(Slot::TwoSided));
    let small = runs_with(section, Slot::TwoSided).into_iter().filter(|&run| run <= SHADER_CHANGE_TRIANGLES);
    let total: u64 = small.sum();
    (is_mixed && total > 0).then(|| {
        format!(
            "{total} triangles in small two-sided batches: write each twice, reversed, and drop ATTR_no_cull"
        )
    })
}

fn flat(section: &Section) -> Option<String> {
    let total: u64 = runs_with(section, Slot::Flat).into_iter().sum();
    (total > 0)
        .then(|| format!("ATTR_shade_flat on {total} triangles: give their vertices flat normals instead"))
}

fn cockpit(section: &Section) -> Option<String> {
    let switches = runs_with(section, Slot::Cockpit).len();
    (switches > 1)
        .then(|| format!("switches to the cockpit texture {switches} times: draw all its triangles together"))
}
