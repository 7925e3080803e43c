//! Which shells are solids, and which are cavities.
//!
//! A cavity lies inside a solid and is wound the other way. One that is wound the same way is a
//! second solid inside the first. What a shell lies in is counted along a ray, which may stop at the
//! first larger shell that touches nothing, since what is around that one is known. So shells in
//! shells cost one step each.

use glam::DVec3;

use super::assembly::{Assembly, Member, ShellHit};
use super::contacts::tolerance_in;
use crate::analysis::geometry::sampling::{ASKEW, point_in};
use crate::analysis::geometry::triangle;
use crate::parallel;
use crate::scene::Bounds;

/// A shell that touches others is probed at this many triangles, as it may stick out of them.
const PROBES: usize = 6;
/// The hits that the probes of such shells share, as in a heap each would meet all the others.
const SHARED_HITS: usize = 8_000_000;
/// The hits that one probe may take in any case.
const OWN_HITS: usize = 128;

/// What a shell is, and what is around it.
#[derive(Clone, Copy, Default)]
pub struct ShellRole {
    /// 1 for a solid, -1 for a cavity, and 0 for a shell that encloses nothing.
    pub sign: i32,
    /// The solids around it, less the cavities.
    pub depth: i32,
    /// The same, by the way that their faces are wound.
    winding: i32,
}

/// `touching` tells which shells may touch or cross others.
pub fn roles(assembly: &Assembly, touching: &[bool]) -> Vec<ShellRole> {
    let shells: Vec<_> = assembly.shells().collect();
    let volume = |number: usize| shells[number].0.scale * shells[number].1.volume;
    let mut order: Vec<_> = (0..shells.len()).filter(|&number| shells[number].1.encloses()).collect();
    order.sort_by(|&a, &b| volume(b).total_cmp(&volume(a)));
    let mut ranks = vec![0; shells.len()];
    order.iter().enumerate().for_each(|(rank, &number)| ranks[number] = rank);

    let any_inward = order.iter().any(|&number| shells[number].1.is_inward());
    let probe_member = |member: &Member| -> Vec<Vec<Vec<ShellHit>>> {
        let probe_shell = |(number, triangles): (usize, [Option<usize>; PROBES])| {
            let count = match touching[number] {
                _ if ranks[number] == 0 => 0,
                // Without cavities it is a solid wherever it lies.
                true if !any_inward => 0,
                true => PROBES,
                false => 1,
            };
            let probe = |&triangle: &usize| larger_shells_met(assembly, member, triangle, &ranks, touching);
            triangles.iter().flatten().take(count).map(probe).collect()
        };
        let outermost = outermost_triangles(member);
        parallel::flat_map(outermost.len(), |shell| {
            [probe_shell((member.shells.start + shell, outermost[shell]))]
        })
    };
    let probes: Vec<_> = match order.len() {
        0 | 1 => vec![Vec::new(); shells.len()],
        _ => parallel::flat_map(assembly.members.len(), |member| probe_member(&assembly.members[member])),
    };

    let open =
        shells.iter().filter(|(_, shell)| !shell.closed).map(|(member, shell)| member.bounds_of(shell));
    let open = open.fold(Bounds::EMPTY, Bounds::union);
    let mut roles = vec![ShellRole::default(); shells.len()];
    let wound = |number: usize| if shells[number].1.is_inward() { -1 } else { 1 };
    for number in order {
        let surroundings = |hits: &Vec<ShellHit>| {
            let mut around = ShellRole::default();
            for hit in hits {
                let met = roles[hit.shell];
                // From outside, the last shell adds only what is around it.
                let (step, beyond) = if touching[hit.shell] {
                    (hit.step, ShellRole::default())
                } else {
                    (hit.step.min(0), met)
                };
                around.depth += beyond.depth - step * met.sign;
                around.winding += beyond.winding - step * wound(hit.shell);
            }
            around
        };
        let mut role = probes[number].iter().map(surroundings).min_by_key(|it| it.depth).unwrap_or_default();
        let (member, shell) = shells[number];
        let bounds = member.bounds_of(shell);
        if role.depth <= 0 && shell.is_inward() && open.contains(bounds.min) && open.contains(bounds.max) {
            // It may be a cavity of a solid that has a hole.
            (role.depth, role.winding) = (1, 1);
        }
        let is_cavity = role.depth > 0 && shell.is_inward() == (role.winding >= 0);
        roles[number] = ShellRole { sign: if is_cavity { -1 } else { 1 }, ..role };
    }
    roles
}

/// For each shell, the triangles that lie furthest out in six directions.
fn outermost_triangles(member: &Member) -> Vec<[Option<usize>; PROBES]> {
    let (second, third) = ASKEW.normalize().any_orthonormal_pair();
    let directions: [DVec3; PROBES] = [ASKEW, -ASKEW, second, -second, third, -third];
    let mut best = vec![[(f64::NEG_INFINITY, None); PROBES]; member.shells.len()];
    for number in 0..member.body.surface.triangles.len() {
        let corners = member.body.surface.triangle(number);
        for (best, direction) in best[member.body.topology.shell_of(number)].iter_mut().zip(directions) {
            let reach = triangle::centroid(corners).dot(direction);
            if reach > best.0 && triangle::area(corners) > 0.0 {
                *best = (reach, Some(number));
            }
        }
    }
    best.into_iter().map(|best| best.map(|it| it.1)).collect()
}

/// The hits on larger shells of a ray that leaves a shell through one of its triangles.
fn larger_shells_met(
    assembly: &Assembly,
    member: &Member,
    number: usize,
    ranks: &[usize],
    touching: &[bool],
) -> Vec<ShellHit> {
    let (topology, corners) = (&member.body.topology, member.body.surface.triangle(number));
    let shell = member.shells.start + topology.shell_of(number);
    let outward =
        triangle::normal(corners).normalize() * if topology.is_reversed(number) { -1.0 } else { 1.0 };
    // A face that lies on another shell's is on neither side of it, so the ray starts a little inside.
    let inset = if touching[shell] { 2.0 * tolerance_in(triangle::bounds(corners)) } else { 0.0 };
    let start = member.to_scene.transform_point3(point_in(corners, [0.41, 0.47]) - outward * inset);
    let direction = member.to_scene.transform_vector3(outward + 0.3 * ASKEW).normalize();

    let (mut hits, mut end) = (Vec::new(), f64::INFINITY);
    let share = (SHARED_HITS / (PROBES * ranks.len())).max(OWN_HITS);
    let mut allowed = 0..if touching[shell] { share } else { usize::MAX };
    assembly.cast(start, direction, 0.0, |hit| {
        if allowed.next().is_none() {
            return f64::NEG_INFINITY;
        }
        if ranks[hit.shell] < ranks[shell] {
            hits.push(hit);
            end = if touching[hit.shell] { end } else { hit.distance };
        }
        end
    });
    hits.retain(|hit| hit.distance <= end);
    hits
}
