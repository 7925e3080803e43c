//! From a body's exact faces to triangles.
//!
//! The [`edges`] are divided first, so that neighbouring faces share their points. Each [`face`] is
//! then laid out as a [`chart`] in its surface's parameters, where its [`region`] is triangulated.
//! Last, the faces of each shell get one [`orientation`].

mod chart;
mod division;
mod edges;
mod face;
mod orientation;
mod region;

use glam::{DVec2, DVec3};
use hashbrown::HashMap;

use super::brep::Brep;
use super::exchange::Fault;
use super::geometry::surface::FaceSurface;
use super::patch::FacePatch;
use super::units::Units;
use crate::parallel;
use division::MeshTolerance;
use edges::EdgeArc;
use face::{EdgeChains, EdgeNotes};

/// Edges that are close enough for their chords to cross get more points, at most so many times.
const REFINEMENTS: u8 = 3;

/// One result for each face. `go_on` is asked before each, and may end the work.
pub fn patches(brep: &Brep, units: Units, go_on: impl Fn() -> bool + Sync) -> Vec<Result<FacePatch, Fault>> {
    let arcs = parallel::map(&brep.edges, |edge| EdgeArc::of(edge, &brep.vertices, units));
    let tolerance = MeshTolerance::for_size(diagonal(brep, &arcs, units));
    let mut edge_chains =
        EdgeChains { points: brep.vertices.clone(), chains: vec![Ok(Vec::new()); arcs.len()] };
    let mut patches: Vec<_> = brep.faces.iter().map(|_| Ok(FacePatch::default())).collect();
    let mut rims = vec![Vec::new(); brep.faces.len()];
    let mut doublings = vec![0; arcs.len()];
    let mut is_stale = vec![true; arcs.len()];

    for round in 0..=REFINEMENTS {
        let divide = |edge: usize| -> Result<_, Fault> {
            let (Some(arc), Some(curve)) = (arcs[edge].as_ref()?, brep.edges[edge].curve) else {
                return Ok(Vec::new());
            };
            curve.all().spend(0)?;
            let points = arc.inner_points(tolerance.doubled(doublings[edge]));
            curve.all().spend(1000 * points.len()).map(|()| points)
        };
        let divided = parallel::flat_map(arcs.len(), |edge| is_stale[edge].then(|| (edge, divide(edge))));
        for (edge, inner) in divided {
            let ([start, end], first) = (brep.edges[edge].ends, edge_chains.points.len() as u32);
            edge_chains.chains[edge] = inner.map(|inner| {
                edge_chains.points.extend(inner);
                [start].into_iter().chain(first..edge_chains.points.len() as u32).chain([end]).collect()
            });
        }

        let mesh_if_stale = |number: usize| {
            let face = &brep.faces[number];
            let is_due = round == 0 || face.loops.iter().flatten().any(|it| is_stale[it.edge]);
            (is_due && go_on()).then(|| {
                let mut notes = EdgeNotes::default();
                let patch = face::tessellate(face, &edge_chains, units, tolerance, &mut notes);
                (number, patch.map_err(|fault| format!("{}: {fault}", face.entity)), notes)
            })
        };
        let meshed = parallel::flat_map(brep.faces.len(), mesh_if_stale);
        is_stale.fill(false);
        for (number, patch, notes) in meshed {
            (patches[number], rims[number]) = (patch, notes.rim);
            notes.crossing.into_iter().for_each(|edge| is_stale[edge] = matches!(arcs[edge], Ok(Some(_))));
        }
        doublings
            .iter_mut()
            .zip(&is_stale)
            .for_each(|(doublings, &is_stale)| *doublings += u8::from(is_stale));
    }
    orientation::orient(brep, &rims, &mut patches);
    remove_flaps(&mut patches.iter_mut().flatten().collect::<Vec<_>>());
    // The sides of facets are not the edges of a model.
    if brep.edges.iter().all(|edge| edge.curve.is_none()) {
        patches.iter_mut().flatten().for_each(|patch| patch.edges.clear());
    }
    patches
}

/// Two faces that meet at a curved edge may both cut across the same bend of it. Their triangles
/// then lie back to back, and the surface is closed without them.
fn remove_flaps(patches: &mut [&mut FacePatch]) {
    let (mut seen, mut flaps) = (HashMap::new(), Vec::new());
    for (number, patch) in patches.iter().enumerate() {
        let mut is_on_edge = vec![false; patch.positions.len()];
        patch.edges.as_flattened().iter().for_each(|&vertex| is_on_edge[vertex as usize] = true);
        for (place, triangle) in
            patch.triangles.iter().enumerate().filter(|it| it.1.iter().all(|&it| is_on_edge[it as usize]))
        {
            let mut corners =
                triangle.map(|vertex| patch.positions[vertex as usize].to_array().map(f64::to_bits));
            let lowest = (0..3).min_by_key(|&corner| corners[corner]).unwrap_or(0);
            corners.rotate_left(lowest);
            match seen.remove(&[corners[0], corners[2], corners[1]]) {
                Some(other) => flaps.extend([other, (number, place)]),
                None => _ = seen.insert(corners, (number, place)),
            }
        }
    }
    flaps.sort_unstable();
    flaps.into_iter().rev().for_each(|(number, place)| _ = patches[number].triangles.swap_remove(place));
}

/// Of the box around a body, roughly.
fn diagonal(brep: &Brep, arcs: &[Result<Option<EdgeArc>, Fault>], units: Units) -> f64 {
    let mut points: Vec<_> = arcs
        .iter()
        .flatten()
        .flatten()
        .flat_map(EdgeArc::sketch)
        .chain(brep.vertices.iter().copied())
        .collect();
    // A whole ball or ring has no edges to go by.
    let unbounded = brep.faces.iter().filter(|face| face.loops.is_empty()).filter_map(|face| face.surface);
    for surface in unbounded.flat_map(|entity| FaceSurface::read(entity, units, &[], 0.0)) {
        let [low, high] =
            [0, 1].map(|end| DVec2::from_array(surface.parameters.map(|parameter| parameter.range[end])));
        let shares = (0..16).map(|it| DVec2::new(f64::from(it % 4), f64::from(it / 4)) / 4.0);
        points.extend(shares.map(|share| surface.at(low + (high - low) * share)[0]));
    }
    let finite = points.into_iter().filter(|point| point.is_finite());
    let (min, max) =
        finite.fold((DVec3::MAX, DVec3::MIN), |(min, max), point| (min.min(point), max.max(point)));
    (max - min).max(DVec3::splat(1e-12)).length()
}
