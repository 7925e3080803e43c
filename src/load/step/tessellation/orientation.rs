//! Turning the faces of a shell to agree with each other, and to look out of their solid.
//!
//! Writers get a sense wrong now and then, and differ on which way the shell of a void faces.

use crate::load::step::brep::{Brep, EdgeUse};
use crate::load::step::exchange::Fault;
use crate::load::step::patch::FacePatch;

/// `rims` has the edges around each of the `patches`, in the way that its triangles run along them.
pub fn orient(brep: &Brep, rims: &[Vec<EdgeUse>], patches: &mut [Result<FacePatch, Fault>]) {
    let mut users = vec![Vec::new(); brep.edges.len()];
    for (face, rim) in rims.iter().enumerate() {
        rim.iter().for_each(|it| users[it.edge].push((face, it.forward)));
    }
    // Whether each face disagrees with the first of its shell.
    let mut is_turned = vec![None; rims.len()];
    for first in 0..rims.len() {
        if is_turned[first].is_some() {
            continue;
        }
        is_turned[first] = Some(false);
        let (mut shell, mut next, mut is_closed) = (vec![(first, false)], 0, true);
        while let Some(&(face, turned)) = shell.get(next) {
            for edge in &rims[face] {
                is_closed &= users[edge.edge].len() == 2;
                let [a, b] = users[edge.edge][..] else { continue };
                let (other, forward) = if a.0 == face { b } else { a };
                if is_turned[other].is_none() {
                    shell.push((other, *is_turned[other].insert(turned != (forward == edge.forward))));
                }
            }
            next += 1;
        }

        let meshed =
            || shell.iter().filter_map(|&(face, turned)| Some((patches[face].as_ref().ok()?, turned)));
        let apex = meshed().find_map(|(patch, _)| patch.positions.first().copied()).unwrap_or_default();
        let weight = |(patch, turned): (&FacePatch, bool)| {
            let cone = |corners: &[u32; 3]| {
                let [a, b, c] = corners.map(|vertex| patch.positions[vertex as usize] - apex);
                a.dot(b.cross(c))
            };
            // A closed shell goes by its volume, and an open one by most of its faces.
            let own = if is_closed { patch.triangles.iter().map(cone).sum() } else { 1.0 };
            if turned { -own } else { own }
        };
        let first_is_wrong =
            (meshed().map(weight).sum::<f64>() < 0.0) != (is_closed && brep.faces[first].bounds_void);
        for &(face, _) in shell.iter().filter(|it| it.1 != first_is_wrong) {
            patches[face].iter_mut().for_each(FacePatch::turn_over);
        }
    }
}
