//! What a file lists but cannot be drawn.

use crate::parallel;
use crate::scene::{Mesh, edges, plainly_has_area};

/// Sets aside the triangles that have no area, and drops what is not finite. `all_have_area` is what
/// `complete_normals` gave, which spares a pass through the vertices.
pub(in crate::load) fn drop_degenerate(mesh: &mut Mesh, all_have_area: bool) {
    // A triangle that is flat at rest may open up when it moves.
    let moves = !mesh.morphs.is_empty() || !mesh.influences.is_empty();
    mesh.pad_diagonals();
    let Mesh { positions, triangles, lines, diagonals, points, degenerate, .. } = mesh;
    let at = |index: u32| positions[index as usize];
    let has_area = |&triangle: &[u32; 3]| {
        plainly_has_area(edges(positions, triangle)) || {
            let [a, b, c] = triangle.map(|index| at(index).as_dvec3());
            let squared = (b - a).cross(c - a).length_squared();
            squared.is_finite() && (squared > 0.0 || moves)
        }
    };
    let unsure = if all_have_area { 0 } else { triangles.len() };
    let flat = parallel::batches(unsure, 1 << 14, |batch| {
        batch.filter(|&it| !has_area(&triangles[it])).collect::<Vec<_>>()
    })
    .concat();
    degenerate.extend(flat.iter().map(|&it| triangles[it]));
    remove(triangles, &flat);
    remove(diagonals, &flat);
    lines.retain(|line| line.iter().all(|&index| at(index).is_finite()));
    if !parallel::all(points.len(), 1 << 16, |batch| points[batch].iter().all(|&index| at(index).is_finite()))
    {
        points.retain(|&index| at(index).is_finite());
    }
}

/// Takes out the items at some rising places, unless there are no items.
fn remove<T: Copy>(items: &mut Vec<T>, places: &[usize]) {
    if items.is_empty() {
        return;
    }
    for (removed, &place) in places.iter().enumerate() {
        let end = places.get(removed + 1).copied().unwrap_or(items.len());
        items.copy_within(place + 1..end, place - removed);
    }
    items.truncate(items.len() - places.len());
}
