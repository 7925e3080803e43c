//! The volume of the union of solids, in which nothing counts twice.
//!
//! A shell that touches nothing adds or removes all its volume or none. The others are added up as
//! if they did not overlap, and that sum is corrected along parallel lines: each line finds the
//! length that it really spends inside. The lines pass through points on the surface, so thin and
//! scattered parts get their share, and each is weighted by how likely it was to be chosen.

use glam::DVec3;
use hashbrown::HashMap;

use super::assembly::Assembly;
use super::body::Body;
use super::contacts::tolerance_in;
use super::nesting::ShellRole;
use crate::analysis::geometry::sampling::{ASKEW, Distribution, point_in, stratified};
use crate::analysis::geometry::triangle;
use crate::parallel;

/// The lines of the first, second and last round. The first finds what a line costs, and the second
/// whether enough overlaps to need the last.
const LINES: [usize; 3] = if cfg!(fuzzing) { [8, 16, 32] } else { [256, 1 << 13, 1 << 17] };
/// The hits that a round may take.
const MOST_HITS: usize = 4_000_000;
/// The innermost solids around a point that are kept track of. A heap of them would take time by its square.
const MOST_AROUND: usize = 32;

pub struct Union {
    pub volume: f64,
    /// It has been corrected by sampling.
    pub estimated: bool,
    /// Shells that were seen to share space with another solid.
    pub overlapping: Vec<usize>,
}

/// What one line measured, times the area that it stands for.
#[derive(Default)]
struct Chord {
    /// The length inside, by the shells that touch.
    inside: f64,
    /// The same if they did not overlap.
    summed: f64,
    hits: usize,
    overlapping: Option<[usize; 2]>,
}

pub fn union(assembly: &Assembly, roles: &[ShellRole], touching: &[bool]) -> Union {
    // How each shell counts in the sum. Inside a solid, another one adds nothing.
    let count = |(role, &touching): (&ShellRole, &bool)| match (role.sign, role.depth) {
        _ if touching => role.sign,
        (1, 0) | (-1, 1) => role.sign,
        _ => 0,
    };
    let counts: Vec<_> = roles.iter().zip(touching).map(count).collect();
    let volumes = assembly
        .shells()
        .zip(&counts)
        .map(|((member, shell), &it)| member.scale * shell.volume * f64::from(it));
    let touching_volume: f64 = volumes.clone().zip(touching).filter(|it| *it.1).map(|it| it.0).sum();
    let mut union = Union { volume: volumes.sum::<f64>() + 0.0, estimated: false, overlapping: Vec::new() };
    let Some(sampler) = Sampler::new(assembly, roles, touching, &counts) else { return union };

    let mut chords = sampler.round(LINES[0]);
    let affordable = MOST_HITS * LINES[0] / chords.iter().map(|chord| chord.hits).sum::<usize>().max(1);
    let correction = |chords: &[Chord]| match chords.iter().any(|chord| chord.inside != chord.summed) {
        true => regression_estimate(chords, touching_volume) - touching_volume,
        false => 0.0,
    };
    for lines in [LINES[1], LINES[2]] {
        if (lines == LINES[1] || correction(&chords).abs() > 0.001 * union.volume)
            && affordable > chords.len()
        {
            chords = sampler.round(lines.min(affordable));
        }
    }
    let correction = correction(&chords);
    union.overlapping = chords.iter().filter_map(|chord| chord.overlapping).flatten().collect();
    union.estimated = correction.abs() > 1e-5 * union.volume;
    union.volume += correction;
    union
}

/// The mean of `inside`. The true mean of `summed` is known, so it serves as a control variate.
fn regression_estimate(chords: &[Chord], true_summed: f64) -> f64 {
    let mean = |value: &dyn Fn(&Chord) -> f64| chords.iter().map(value).sum::<f64>() / chords.len() as f64;
    let (inside, summed) = (mean(&|it| it.inside), mean(&|it| it.summed));
    let slope =
        mean(&|it| (it.inside - inside) * (it.summed - summed)) / mean(&|it| (it.summed - summed).powi(2));
    inside + if slope.is_finite() { slope } else { 1.0 } * (true_summed - summed)
}

struct Sampler<'a> {
    assembly: &'a Assembly<'a>,
    roles: &'a [ShellRole],
    touching: &'a [bool],
    counts: &'a [i32],
    /// For each shell.
    tolerances: Vec<f64>,
    members: Distribution,
    /// The triangles of each body by area, and the shells that they are taken from: those that touch
    /// something in any of its placements.
    bodies: Vec<(Distribution, Vec<bool>)>,
    /// For each member, its entry in `bodies`.
    body_numbers: Vec<usize>,
}

impl<'a> Sampler<'a> {
    /// `None` if no shell touches another.
    fn new(
        assembly: &'a Assembly,
        roles: &'a [ShellRole],
        touching: &'a [bool],
        counts: &'a [i32],
    ) -> Option<Self> {
        let is_sampled = |shell: usize| touching[shell] && roles[shell].sign != 0;
        (0..roles.len()).find(|&shell| is_sampled(shell))?;
        let (mut numbers, mut bodies, mut body_numbers) = (HashMap::new(), Vec::new(), Vec::new());
        for member in &assembly.members {
            let number = *numbers.entry(std::ptr::from_ref(member.body)).or_insert_with(|| {
                bodies.push((member.body, vec![false; member.shells.len()]));
                bodies.len() - 1
            });
            bodies[number]
                .1
                .iter_mut()
                .zip(member.shells.clone())
                .for_each(|(flag, shell)| *flag |= is_sampled(shell));
            body_numbers.push(number);
        }
        let by_area = |(body, shells): (&Body, Vec<bool>)| {
            let area = |number| match shells[body.topology.shell_of(number)] {
                true => triangle::area(body.surface.triangle(number)),
                false => 0.0,
            };
            (Distribution::new((0..body.surface.triangles.len()).map(area)), shells)
        };
        let bodies: Vec<_> = bodies.into_iter().map(by_area).collect();
        let tolerances =
            assembly.shells().map(|(member, shell)| tolerance_in(member.bounds_of(shell))).collect();
        let mut sampler = Self {
            assembly,
            roles,
            touching,
            counts,
            tolerances,
            members: Distribution::new([]),
            bodies,
            body_numbers,
        };
        let weight =
            |member| sampler.area_weight(member) * sampler.bodies[sampler.body_numbers[member]].0.total();
        sampler.members = Distribution::new((0..assembly.members.len()).map(weight));
        Some(sampler)
    }

    /// What a unit of a member's own area weighs.
    fn area_weight(&self, member: usize) -> f64 {
        let member = &self.assembly.members[member];
        if self.touching[member.shells.clone()].contains(&true) { member.scale.cbrt().powi(2) } else { 0.0 }
    }

    fn round(&self, lines: usize) -> Vec<Chord> {
        let weights: Vec<_> =
            (0..self.assembly.members.len()).map(|member| self.area_weight(member)).collect();
        let measure = |line: usize| {
            let [share, across] = stratified(line, lines);
            let (number, share) = self.members.pick(share);
            let (triangle, outward) = self.bodies[self.body_numbers[number]].0.pick(share);
            let member = &self.assembly.members[number];
            let start = point_in(member.body.surface.triangle(triangle), [outward, across]);
            self.chord(member.to_scene.transform_point3(start), &weights)
        };
        parallel::flat_map(lines, measure)
    }

    /// `None` for a line that has met an edge exactly, and does not come out as it went in.
    fn chord(&self, start: DVec3, weights: &[f64]) -> Option<Chord> {
        let mut hits = Vec::new();
        self.assembly.cast(start, ASKEW.normalize(), f64::NEG_INFINITY, |hit| {
            hits.push(hit);
            f64::INFINITY
        });
        hits.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance));

        let mut chord = Chord { hits: hits.len(), ..Chord::default() };
        let (mut depth, mut counted, mut counted_touching, mut excess) = (0, 0, 0, 0.0);
        let mut solids_around = Vec::new();
        let mut density = 0.0;
        for (place, hit) in hits.iter().enumerate() {
            let sign = self.roles[hit.shell].sign;
            depth += hit.step * sign;
            counted += hit.step * self.counts[hit.shell];
            counted_touching += if self.touching[hit.shell] { hit.step * sign } else { 0 };
            if sign > 0 && hit.step > 0 {
                if solids_around.len() == MOST_AROUND {
                    solids_around.remove(0);
                }
                solids_around.push(hit.shell);
            } else if let Some(place) =
                (sign > 0).then(|| solids_around.iter().rposition(|&it| it == hit.shell)).flatten()
            {
                solids_around.remove(place);
            }
            let length = hits.get(place + 1).map_or(0.0, |next| next.distance - hit.distance);
            chord.summed += f64::from(counted_touching) * length;

            let member = &self.assembly.members[hit.member];
            if self.bodies[self.body_numbers[hit.member]].1[hit.shell - member.shells.start] {
                let area = triangle::area(member.body.surface.triangle(hit.triangle));
                density += weights[hit.member] * area / (hit.projected_area * self.members.total());
            }
            // Faces that lie on each other come in either order, and a slanting line stretches the gap.
            if length > 10.0 * self.tolerances[hit.shell] {
                // Slicers fill wherever the winding number is not zero.
                excess += f64::from(counted - i32::from(depth != 0)) * length;
                if let [.., outer, inner] = solids_around[..]
                    && depth > 1
                    && outer != inner
                    && self.touching[inner]
                {
                    chord.overlapping = Some([outer, inner]);
                }
            }
        }
        chord.inside = (chord.summed - excess) / density;
        chord.summed /= density;
        (depth == 0 && density > 0.0).then_some(chord)
    }
}
