//! What the shells of a scene add up to.

use std::ops::Range;

use glam::{DAffine3, DVec3};

use super::assembly::Assembly;
use super::body::{Body, Placement};
use super::contacts::Contacts;
use super::nesting::{ShellRole, roles};
use super::report::Found;
use super::union::union;

/// The most shells that are compared with each other across instances.
const MOST_SHELLS: usize = 4_000_000;

#[derive(Clone, Copy, Default)]
pub struct ShellVerdict {
    pub role: ShellRole,
    /// It is a solid that shares some of its space with another.
    pub overlaps: bool,
    /// It is a solid wholly inside another.
    pub nested: bool,
}

/// On an [`Assembly`].
#[derive(Default)]
struct Verdict {
    shells: Vec<ShellVerdict>,
    volume: f64,
    estimated: bool,
}

impl Verdict {
    /// `searches` has all contacts, each with the shells that were searched for them.
    fn of<'a>(assembly: &Assembly, searches: impl Iterator<Item = (Range<usize>, &'a Contacts)>) -> Self {
        let count = assembly.members.last().map_or(0, |member| member.shells.end);
        let (mut touching, mut overlaps) = (vec![false; count], vec![false; count]);
        for (shells, contacts) in searches {
            contacts.touching.iter().for_each(|shell| touching[shells.start + shell] = true);
            contacts.crossing.iter().for_each(|shell| overlaps[shells.start + shell] = true);
            touching[shells].iter_mut().for_each(|it| *it |= contacts.unfinished);
        }
        touching
            .iter_mut()
            .zip(assembly.shells())
            .for_each(|(touching, (_, shell))| *touching |= shell.pinched);

        let roles = roles(assembly, &touching);
        let union = union(assembly, &roles, &touching);
        union.overlapping.iter().for_each(|&shell| overlaps[shell] = true);
        let verdict = |shell: usize| {
            let role = roles[shell];
            let nested = role.sign > 0 && role.depth > 0 && !touching[shell];
            ShellVerdict { role, overlaps: role.sign > 0 && overlaps[shell] && !nested, nested }
        };
        Self { shells: (0..count).map(verdict).collect(), volume: union.volume, estimated: union.estimated }
    }
}

/// A body by itself.
pub struct BodyVerdict {
    pub contacts: Contacts,
    verdict: Verdict,
}

impl BodyVerdict {
    pub fn of(body: &Body) -> Self {
        let contacts = body.contacts();
        let assembly = Assembly::new([(body, DAffine3::IDENTITY)]);
        let verdict = Verdict::of(&assembly, [(0..body.topology.shells.len(), &contacts)].into_iter());
        Self { contacts, verdict }
    }

    /// On each of its shells.
    pub fn verdicts(&self) -> &[ShellVerdict] {
        &self.verdict.shells
    }
}

/// Placed bodies together. Only those whose boxes meet are looked at again.
pub struct Solids<'a> {
    own_verdicts: &'a [BodyVerdict],
    placements: &'a [&'a Placement],
    /// For each placement that has neighbours, where its shells are in `joint_verdict`.
    joint_shells: Vec<Option<Range<usize>>>,
    joint_verdict: Verdict,
    /// Where placements pass through each other, in the scene.
    pub crossings: Found<[DVec3; 2]>,
    /// Not every contact between placements was looked for.
    pub unfinished: bool,
    /// `None` if there are too many shells to compare.
    pub volume: Option<f64>,
    pub estimated: bool,
}

impl<'a> Solids<'a> {
    pub fn of(bodies: &'a [Body], own_verdicts: &'a [BodyVerdict], placements: &'a [&'a Placement]) -> Self {
        let assemble =
            |some: &[&Placement]| Assembly::new(some.iter().map(|it| (&bodies[it.body], it.to_scene)));
        let mut has_neighbours = assemble(placements).has_neighbours();
        let mut with_neighbours: Vec<_> =
            placements.iter().zip(&has_neighbours).filter(|it| *it.1).map(|it| *it.0).collect();
        let too_many = with_neighbours.iter().map(|it| bodies[it.body].topology.shells.len()).sum::<usize>()
            > MOST_SHELLS;
        if too_many {
            with_neighbours.clear();
            has_neighbours.fill(false);
        }

        let assembly = assemble(&with_neighbours);
        let between = assembly.contacts();
        let own = assembly.members.iter().zip(&with_neighbours);
        let own = own.map(|(member, it)| (member.shells.clone(), &own_verdicts[it.body].contacts));
        let joint_verdict = Verdict::of(&assembly, own.chain([(0..assembly.shells().count(), &between)]));

        let (mut volume, mut estimated) = (joint_verdict.volume, joint_verdict.estimated);
        let mut members = assembly.members.iter();
        let mut place = |(placement, has_neighbours): (&&Placement, bool)| {
            if has_neighbours {
                return members.next().map(|member| member.shells.clone());
            }
            let verdict = &own_verdicts[placement.body].verdict;
            volume += verdict.volume * placement.to_scene.matrix3.determinant().abs();
            estimated |= verdict.estimated;
            None
        };
        let joint_shells = placements.iter().zip(has_neighbours).map(&mut place).collect();
        let unfinished = too_many || between.unfinished;
        let volume = (!too_many).then_some(volume);
        Self {
            own_verdicts,
            placements,
            joint_shells,
            joint_verdict,
            crossings: between.crossings,
            unfinished,
            volume,
            estimated,
        }
    }

    /// On the shells of one of the placements.
    pub fn verdicts(&self, placement: usize) -> &[ShellVerdict] {
        match self.joint_shells[placement].clone() {
            Some(shells) => &self.joint_verdict.shells[shells],
            None => self.own_verdicts[self.placements[placement].body].verdicts(),
        }
    }
}
