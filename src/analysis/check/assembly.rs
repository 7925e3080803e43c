//! Placed bodies that are looked at together, with their shells numbered through.

use std::ops::{ControlFlow, Range};

use glam::{DAffine3, DVec3};

use super::body::Body;
use super::contacts::{Budget, Contacts, tolerance_in};
use super::topology::Shell;
use crate::analysis::geometry::bvh::{Bvh, grown, moved};
use crate::analysis::geometry::triangle::{self, contact, intersect_ray};
use crate::parallel;
use crate::scene::Bounds;

pub struct Assembly<'a> {
    pub members: Vec<Member<'a>>,
    /// Over the members.
    tree: Bvh,
}

pub struct Member<'a> {
    pub body: &'a Body,
    pub to_scene: DAffine3,
    to_body: DAffine3,
    /// How much larger its volumes are in the scene.
    pub scale: f64,
    /// The assembly's numbers for the body's shells.
    pub shells: Range<usize>,
    bounds: Bounds,
}

/// A line's passage through a shell that encloses something.
#[derive(Clone, Copy)]
pub struct ShellHit {
    pub distance: f64,
    pub member: usize,
    pub triangle: usize,
    pub shell: usize,
    /// 1 on the way into the shell and -1 on the way out, however its faces are wound.
    pub step: i32,
    /// The area that the triangle turns to the line, in the scene.
    pub projected_area: f64,
}

impl<'a> Assembly<'a> {
    pub fn new(placed: impl IntoIterator<Item = (&'a Body, DAffine3)>) -> Self {
        let mut shells = 0..0;
        let member = |(body, to_scene): (&'a Body, DAffine3)| {
            shells = shells.end..shells.end + body.topology.shells.len();
            let (scale, bounds) =
                (to_scene.matrix3.determinant().abs(), moved(body.tree().bounds, &to_scene));
            Member { body, to_scene, to_body: to_scene.inverse(), scale, shells: shells.clone(), bounds }
        };
        let members: Vec<_> = placed.into_iter().map(member).collect();
        Self { tree: Bvh::new(members.len(), |member| members[member].bounds), members }
    }

    /// In the order of their numbers.
    pub fn shells(&self) -> impl Iterator<Item = (&Member<'a>, &'a Shell)> + Clone {
        self.members
            .iter()
            .flat_map(|member| member.body.topology.shells.iter().map(move |shell| (member, shell)))
    }

    /// Visits the hits of a line from `from` on, roughly in order. `direction` has length 1, and
    /// `visit` returns the distance beyond which no more are wanted.
    pub fn cast(&self, start: DVec3, direction: DVec3, from: f64, mut visit: impl FnMut(ShellHit) -> f64) {
        let mut end = f64::INFINITY;
        self.tree.along(start, direction, from..end, |number| {
            let Member { body, to_body, scale, shells, .. } = &self.members[number];
            let (start, direction) = (to_body.transform_point3(start), to_body.transform_vector3(direction));
            body.tree().along(start, direction, from..end, |triangle| {
                let shell = body.topology.shell_of(triangle);
                if let Some(hit) = intersect_ray(start, direction, body.surface.triangle(triangle))
                    && (from..end).contains(&hit.distance)
                    && body.topology.shells[shell].encloses()
                {
                    end = end.min(visit(ShellHit {
                        distance: hit.distance,
                        member: number,
                        triangle,
                        shell: shells.start + shell,
                        step: if (hit.facing < 0.0) != body.topology.is_reversed(triangle) { 1 } else { -1 },
                        projected_area: scale * hit.facing.abs() / 2.0,
                    }));
                }
                end
            });
            end
        });
    }

    /// Whether each member's box meets another's.
    pub fn has_neighbours(&self) -> Vec<bool> {
        let has_neighbour = |(number, member): (usize, &Member)| {
            let mut stop_at_other =
                |other| if other == number { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
            self.tree.overlapping(member.bounds, &mut stop_at_other).is_break()
        };
        self.members.iter().enumerate().map(has_neighbour).collect()
    }

    /// Where different members meet.
    pub fn contacts(&self) -> Contacts {
        let budget = Budget::for_triangles(0);
        let search = |(number, member): (usize, &Member)| {
            let (mut contacts, mut tally) = (Contacts::default(), 0);
            let _ = self.tree.overlapping(member.bounds, &mut |other| match other > number {
                true => {
                    member.meet(&self.members[other], &mut contacts, |cost| budget.spend(&mut tally, cost))
                }
                false => budget.spend(&mut tally, 1),
            });
            contacts
        };
        let unless_spent =
            |number: usize| (!budget.is_spent()).then(|| search((number, &self.members[number])));
        Contacts::merge(parallel::flat_map(self.members.len(), unless_spent), &budget)
    }
}

impl Member<'_> {
    /// The box around one of its shells, in the scene.
    pub fn bounds_of(&self, shell: &Shell) -> Bounds {
        moved(shell.bounds, &self.to_scene)
    }

    fn meet(
        &self,
        other: &Self,
        contacts: &mut Contacts,
        mut spend: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let tolerance = tolerance_in(self.bounds.union(other.bounds));
        let to_other = other.to_body * self.to_scene;
        let margin = (0.1 * tolerance / other.scale.cbrt()) as f32;
        let reach = moved(grown(other.body.tree().bounds, margin), &(self.to_body * other.to_scene));
        let placed = |member: &Self, number: usize| {
            member.body.surface.triangle(number).map(|corner| member.to_scene.transform_point3(corner))
        };
        self.body.tree().overlapping(reach, &mut |first| {
            // Searching the other tree costs about as much as several pairs.
            spend(8)?;
            let corners = self.body.surface.triangle(first).map(|corner| to_other.transform_point3(corner));
            other.body.tree().overlapping(grown(triangle::bounds(corners), margin), &mut |second| {
                let shells = [(self, first), (other, second)]
                    .map(|(member, triangle)| member.shells.start + member.body.topology.shell_of(triangle));
                spend(contacts.add(shells, contact(placed(self, first), placed(other, second), tolerance)))
            })
        })
    }
}
