//! Peels translucent polygons into layers, by how many others lie in front.
//!
//! Nothing in a layer overlaps, so it can be painted solid, seams closed, and blended once. A surface
//! passes from one layer to the next only behind the rim of another, where there is an edge anyway.

use crate::{
    budget::{Budget, TooMuchWork},
    overlap::whole::{Fragment, Stage, Verdict},
};

/// What shows through less than this cannot change a colour's byte.
const LEAST_CLEARNESS: f32 = 1.0 / 512.0;
/// In one cell. Each takes about 300 bytes.
const MOST_PARTS: u64 = 2_000_000;

/// Cuts the visible parts of a cell's translucent polygons until each has one depth.
pub(super) fn peel(
    stage: &Stage,
    translucent: Vec<(Fragment, Vec<Fragment>)>,
    opacities: &[u8],
) -> Result<Vec<Fragment>, TooMuchWork> {
    let (wholes, parts): (Vec<_>, Vec<_>) = translucent.into_iter().unzip();
    let deepest = deepest(wholes.iter().map(|whole| opacities[whole.polygon as usize]));
    let (mut peeled, mut covered) = (Vec::new(), Vec::new());
    let budget = Budget::new(MOST_PARTS, "parts of translucent faces in one place");
    for (whole, mut parts) in wholes.iter().zip(parts) {
        let mut tests = wholes.len();
        for other in wholes.iter().filter(|other| other.polygon != whole.polygon) {
            let crossing = match stage.judge_neighbour(whole, other) {
                Verdict::Apart | Verdict::InFront => continue,
                Verdict::Behind => None,
                Verdict::Piercing(line) => Some(line),
            };
            tests += parts.len();
            other.carve_from(&mut parts, crossing, |ring, depth| {
                let deeper = || Fragment { depth: depth + 1, ..Fragment::new(whole.polygon, ring.clone()) };
                covered.extend((depth < deepest).then(deeper));
            });
            parts.append(&mut covered);
            if parts.is_empty() {
                break;
            }
        }
        stage.tests.spend(tests)?;
        budget.spend(parts.len())?;
        peeled.append(&mut parts);
    }
    Ok(peeled)
}

/// How many layers may lie in front of one that still shows, if all are as clear as the clearest.
fn deepest(opacities: impl Iterator<Item = u8>) -> u16 {
    let clearness = 1.0 - f32::from(opacities.min().unwrap_or(u8::MAX)) / 255.0;
    LEAST_CLEARNESS.log(clearness) as u16
}
