//! One surface in the scene's coordinates, with every face turned to look out of the material.

use std::ops::ControlFlow;

use glam::DVec3;

use crate::analysis::check::body::Body;
use crate::analysis::check::contacts::tolerance_in;
use crate::analysis::check::solids::BodyVerdict;
use crate::analysis::geometry::bvh::Bvh;
use crate::analysis::geometry::surface::WeldedMesh;
use crate::analysis::geometry::triangle::{self, RayHit, closest_point, intersect_ray};
use crate::scene::Bounds;

pub struct Solid {
    pub surface: WeldedMesh,
    pub tree: Bvh,
    /// It has an inside.
    pub closed: bool,
    /// For each triangle, the solid shell that it belongs to or is a cavity of. Empty if there is one shell.
    pub pieces: Vec<u32>,
}

impl Solid {
    pub fn new(surface: WeldedMesh) -> Self {
        let body = Body::with_tree(surface);
        let (closed, shells) = (body.has_volume(), &body.topology.shells);
        let is_cavity: Vec<_> = match shells.len() {
            0 | 1 => vec![false],
            _ => BodyVerdict::of(&body).verdicts().iter().map(|verdict| verdict.role.sign < 0).collect(),
        };
        // A cavity goes with the smallest solid whose box holds it.
        let boxes = Bvh::new(shells.len(), |shell| shells[shell].bounds);
        let owner = |shell: usize| {
            let (bounds, mut owner) = (shells[shell].bounds, None::<usize>);
            let mut candidates = 0..1000;
            let _ = boxes.overlapping(bounds, &mut |other| {
                let holds = !is_cavity[other] && shells[other].bounds.union(bounds) == shells[other].bounds;
                if holds && owner.is_none_or(|owner| shells[other].volume < shells[owner].volume) {
                    owner = Some(other);
                }
                candidates.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
            });
            owner.unwrap_or(shell)
        };
        let owners: Vec<_> =
            (0..shells.len()).map(|it| if is_cavity[it] { owner(it) } else { it } as u32).collect();

        let (mut surface, topology, tree) = body.into_parts();
        for (number, triangle) in surface.triangles.iter_mut().enumerate() {
            if topology.is_reversed(number) != is_cavity[topology.shell_of(number)] {
                triangle.swap(1, 2);
            }
        }
        let count = if owners.len() > 1 { surface.triangles.len() } else { 0 };
        let pieces = (0..count).map(|number| owners[topology.shell_of(number)]).collect();
        Self { surface, tree, closed, pieces }
    }

    /// A copy of some triangles, which are whole shells.
    pub fn piece(&self, triangles: &[usize]) -> Self {
        let positions = triangles.iter().flat_map(|&number| self.surface.triangle(number)).collect();
        let triangles =
            (0..triangles.len() as u32).map(|number| [0, 1, 2].map(|corner| 3 * number + corner)).collect();
        let surface = WeldedMesh { positions, triangles, ..WeldedMesh::default() };
        Self { tree: surface.tree(), surface, closed: self.closed, pieces: Vec::new() }
    }

    /// Distances under this are rounding.
    pub fn tolerance(&self) -> f64 {
        tolerance_in(self.tree.bounds)
    }

    /// Of length 1, or 0 for a triangle with no area.
    pub fn normal(&self, number: usize) -> DVec3 {
        triangle::normal(self.surface.triangle(number)).normalize_or_zero()
    }

    /// Visits the triangles that a line passes through beyond `from`, roughly in order. `visit`
    /// returns the distance beyond which no more are wanted.
    pub fn cast(
        &self,
        start: DVec3,
        direction: DVec3,
        from: f64,
        mut visit: impl FnMut(usize, RayHit) -> f64,
    ) {
        let mut end = f64::INFINITY;
        self.tree.along(start, direction, from..end, |number| {
            let hit = intersect_ray(start, direction, self.surface.triangle(number));
            if let Some(hit) = hit.filter(|it| it.distance > from && it.distance < end) {
                end = visit(number, hit);
            }
            end
        });
    }

    /// The nearest point of the surface.
    pub fn nearest(&self, to: DVec3) -> DVec3 {
        let (at, mut best) = (Bounds { min: to.as_vec3(), max: to.as_vec3() }, DVec3::INFINITY);
        let visit = |number| {
            let point = closest_point(to, self.surface.triangle(number));
            best = if point.distance_squared(to) < best.distance_squared(to) { point } else { best };
            best.distance_squared(to) as f32
        };
        self.tree.search(f32::INFINITY, |node| node.squared_gaps(at), visit);
        best
    }
}
