//! Cuts polygons into triangles.
//!
//! Readers store each polygon as a fan, which is right if it is convex. Once positions are known,
//! a fan that folds over itself is cut again by clipping ears in the polygon's fitted plane. A
//! polygon of n corners always keeps n − 2 triangles, so this happens in place.

use earcut::Earcut;
use glam::DVec3;
use rayon::prelude::*;

use super::geometry::Position;
use crate::scene::MeshData;

/// The triangles of a fan over `corners`.
pub(super) fn fan<T: Copy>(corners: &[T]) -> impl Iterator<Item = [T; 3]> {
    corners.windows(2).skip(1).map(|pair| [corners[0], pair[0], pair[1]])
}

/// The triangles of a strip along `corners`, all wound like the first.
pub(super) fn strip<T: Copy>(corners: &[T]) -> impl Iterator<Item = [T; 3]> {
    let triangle = |(place, &[a, b, c]): (usize, &[T; 3])| if place % 2 == 0 { [a, b, c] } else { [a, c, b] };
    corners.array_windows().enumerate().map(triangle)
}

/// Mends every folded fan: each run of triangles with one number in `face_of`.
pub(super) fn unfold(data: &mut MeshData, positions: &[impl Position]) {
    let (faces, corners) = (&data.face_of, &data.corners);
    let starts_polygon =
        |&at: &usize| faces.get(at + 1) == Some(&faces[at]) && (at == 0 || faces[at - 1] != faces[at]);
    let recut = |start: usize| {
        let length = faces[start..].iter().take_while(|&&face| face == faces[start]).count();
        Some((start, cut(&corners[start..start + length], positions)?))
    };
    let cuts: Vec<_> = (0..faces.len()).into_par_iter().filter(starts_polygon).filter_map(recut).collect();
    for list in [&mut data.corners, &mut data.corner_uvs, &mut data.corner_normals] {
        for (start, triangles) in &cuts {
            let Some(fan) = list.get_mut(*start..start + triangles.len()) else { break };
            let outline: Vec<u32> = outline(fan).collect();
            for (slot, triangle) in fan.iter_mut().zip(triangles) {
                *slot = triangle.map(|corner| outline[corner as usize]);
            }
        }
    }
}

fn outline(fan: &[[u32; 3]]) -> impl Iterator<Item = u32> {
    [fan[0][0], fan[0][1]].into_iter().chain(fan.iter().map(|triangle| triangle[2]))
}

/// Better triangles than the fan's, as places in its outline, if it folds.
fn cut(fan: &[[u32; 3]], positions: &[impl Position]) -> Option<Vec<[u32; 3]>> {
    let offset = |vertex: u32| positions[vertex as usize].into() - positions[fan[0][0] as usize].into();
    let areas = || fan.iter().map(|&[_, b, c]| offset(b).cross(offset(c)));
    let normal = areas().sum::<DVec3>();
    if areas().all(|area| area.dot(normal) >= 0.0) {
        return None;
    }
    let (across, up) = normal.try_normalize()?.any_orthonormal_pair();
    let flat = outline(fan).map(offset).map(|point| [point.dot(across), point.dot(up)]);
    let mut indices: Vec<u32> = Vec::new();
    Earcut::new().earcut(flat, &[], &mut indices);
    let mut triangles = indices.as_chunks().0.to_vec();
    // Corners that lie on a straight edge make no ear; triangles of no area stand in for them.
    triangles.resize(fan.len(), [0; 3]);
    Some(triangles)
}
