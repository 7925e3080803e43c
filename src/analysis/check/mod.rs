//! Would a slicer take the model for the solid that was meant?
//!
//! Each object becomes a [`body`], whose [`topology`] finds its shells and its open edges. A search
//! for [`contacts`] tells which shells cross or touch. [`nesting`] then sorts solids from cavities,
//! and [`union`] adds them up.

pub(super) mod assembly;
pub(super) mod body;
pub(super) mod contacts;
mod nesting;
pub(super) mod report;
pub(super) mod solids;
pub(super) mod topology;
mod union;

use glam::{DVec3, Vec3};

use super::area::instance_areas;
use super::geometry::bvh::moved;
use crate::load::Loaded;
use crate::parallel;
use crate::scene::{Bounds, Pose, Scene};
use body::{Body, Placement, bodies_of};
use report::{Finding, ObjectReport, Report};
use solids::{BodyVerdict, ShellVerdict, Solids};

/// Looks for what would keep a model from being printed: in each object by itself, and then in the
/// whole. Within an object, vertices at one position count as one.
pub fn check(scene: &Scene) -> Report {
    check_beside_sheets(scene, &[])
}

/// `sheets` are objects that are not meant to enclose anything, so the rest has a volume though they are open.
fn check_beside_sheets(scene: &Scene, sheets: &[usize]) -> Report {
    let pose = Pose::rest(scene);
    let (bodies, placements) = bodies_of(scene, &pose, Body::with_tree);
    let own_verdicts: Vec<_> = parallel::map(&bodies, BodyVerdict::of);
    let placements: Vec<_> = placements.iter().collect();
    let solids = Solids::of(&bodies, &own_verdicts, &placements);

    let mut report = Report::default();
    let holes: Vec<_> = bodies.iter().map(|body| body.topology.holes()).collect();
    let mut tallies = vec![ObjectTally::default(); scene.objects.len()];
    for (number, &placement) in placements.iter().enumerate() {
        let body = &bodies[placement.body];
        report.holes += holes[placement.body];
        let sound = add_findings(
            &mut report,
            body,
            &own_verdicts[placement.body],
            placement,
            solids.verdicts(number),
        );
        let objects = placement.instances.iter().map(|&instance| scene.instances[instance].object);
        let is_shared = objects.clone().min() != objects.clone().max();
        for object in objects {
            tallies[object].add(placement, sound, body.topology.is_closed(), is_shared);
        }
    }
    for (instance, area) in scene.instances.iter().zip(instance_areas(scene, &pose)) {
        tallies[instance.object].area += area;
        report.area += area;
    }

    let volume_of = |some: &[&Placement]| match some.len() == placements.len() {
        _ if !some.iter().all(|placement| bodies[placement.body].has_volume()) => None,
        _ if some.is_empty() => None,
        true => solids.volume,
        false => Solids::of(&bodies, &own_verdicts, some).volume,
    };
    let object_report = |(object, tally): (usize, &ObjectTally)| ObjectReport {
        object,
        sound: !tally.has_defect,
        closed: !tally.is_open,
        area: tally.area,
        volume: (!tally.is_shared).then(|| volume_of(&tally.placements)).flatten(),
    };
    report.objects = parallel::flat_map(tallies.len(), |it| {
        (!tallies[it].placements.is_empty()).then(|| object_report((it, &tallies[it])))
    });
    report.closed = report.components > 0 && report.objects.iter().all(|object| object.closed);
    report.watertight = report.closed && report.non_manifold_edges.count == 0;
    let is_open_sheet = |it: &Placement| {
        !bodies[it.body].has_volume()
            && it.instances.iter().all(|&it| sheets.binary_search(&scene.instances[it].object).is_ok())
    };
    report.volume =
        volume_of(&placements.iter().copied().filter(|it| !is_open_sheet(it)).collect::<Vec<_>>());
    report.volume_is_estimate = report.volume.is_some() && solids.estimated;
    report.search_unfinished = solids.unfinished || own_verdicts.iter().any(|it| it.contacts.unfinished);
    let crossings = solids.crossings.places.iter().map(|ends| ends.map(|end| end.as_vec3()));
    report.crossings.add(solids.crossings.count, crossings);
    report
}

/// [`check`], and what reading the file has shown. One that was not read in full is never sound.
pub fn check_file(loaded: &Loaded) -> Report {
    let mut report = check_beside_sheets(&loaded.scene, &loaded.sheets);
    report.file_findings = file_findings(loaded);
    if loaded.volume_unknown.is_some() {
        report.volume = None;
        report.objects.iter_mut().for_each(|object| object.volume = None);
    }
    report
}

/// The part of [`check_file`] that takes no work.
pub fn file_findings(loaded: &Loaded) -> Vec<Finding> {
    let incomplete = loaded.incomplete.iter().cloned().map(Finding::Incomplete);
    let missing = loaded.missing_textures.iter().cloned().map(Finding::MissingTexture);
    incomplete.chain(loaded.unwelded.then_some(Finding::Unwelded)).chain(missing).collect()
}

/// [`Report::volume`] alone, which takes less work if there is none.
pub(super) fn volume(scene: &Scene) -> Option<f64> {
    let (bodies, placements) = bodies_of(scene, &Pose::rest(scene), Body::new);
    if placements.is_empty() || !bodies.iter().all(Body::has_volume) {
        return None;
    }
    let own_verdicts: Vec<_> = parallel::map(&bodies, BodyVerdict::of);
    Solids::of(&bodies, &own_verdicts, &placements.iter().collect::<Vec<_>>()).volume
}

#[derive(Clone, Default)]
struct ObjectTally<'a> {
    placements: Vec<&'a Placement>,
    area: f64,
    has_defect: bool,
    is_open: bool,
    /// One of its bodies takes in other objects.
    is_shared: bool,
}

impl<'a> ObjectTally<'a> {
    fn add(&mut self, placement: &'a Placement, sound: bool, closed: bool, is_shared: bool) {
        if !self.placements.last().is_some_and(|&last| std::ptr::eq(last, placement)) {
            self.placements.push(placement);
        }
        self.has_defect |= !sound;
        self.is_open |= !closed;
        self.is_shared |= is_shared;
    }
}

/// Adds what is found in one placement of a body, and tells whether none of it is a defect.
fn add_findings(
    report: &mut Report,
    body: &Body,
    own: &BodyVerdict,
    placement: &Placement,
    verdicts: &[ShellVerdict],
) -> bool {
    let Body { surface, topology, .. } = body;
    let place = |point: DVec3| -> Vec3 { placement.to_scene.transform_point3(point).as_vec3() };
    let face = |corners: [u32; 3]| surface.at(corners).map(place);
    for (found, edges) in [
        (&mut report.boundary_edges, &topology.boundary_edges),
        (&mut report.non_manifold_edges, &topology.non_manifold_edges),
        (&mut report.unbalanced_edges, &topology.unbalanced_edges),
    ] {
        found.add(edges.len(), edges.iter().map(|&edge| surface.at(edge).map(place)));
    }
    for (found, crossings) in [
        (&mut report.self_intersections, &own.contacts.self_crossings),
        (&mut report.crossings, &own.contacts.crossings),
    ] {
        found.add(crossings.count, crossings.places.iter().map(|ends| ends.map(place)));
    }
    let vertices =
        topology.non_manifold_vertices.iter().map(|&vertex| place(surface.positions[vertex as usize]));
    report.non_manifold_vertices.add(vertices.len(), vertices);
    let slivers = topology.slivers.iter().map(|&number| surface.triangles[number as usize]);
    let degenerate = surface.collapsed.iter().copied().chain(slivers);
    report.degenerate_faces.add(surface.collapsed.len() + topology.slivers.len(), degenerate.map(face));

    report.components += topology.shells.len();
    let mut flipped = 0;
    for (shell, verdict) in topology.shells.iter().zip(verdicts) {
        flipped += if verdict.role.sign < 0 { shell.triangles - shell.reversed } else { shell.reversed };
        let bounds = || moved(shell.bounds, &placement.to_scene);
        report.overlapping_solids.add(verdict.overlaps.into(), std::iter::once_with(bounds));
        report.nested_solids.add(verdict.nested.into(), std::iter::once_with(bounds));
    }
    let is_flipped =
        |&number: &usize| topology.is_reversed(number) != (verdicts[topology.shell_of(number)].role.sign < 0);
    let twisted = topology.twisted.iter().map(|&number| number as usize).filter(|number| !is_flipped(number));
    flipped += twisted.clone().count();
    let faces = twisted.chain((0..surface.triangles.len()).filter(is_flipped));
    report.flipped_faces.add(flipped, faces.map(|number| face(surface.triangles[number])));

    let is_flat = body.has_volume() && !topology.shells.iter().any(|shell| shell.encloses());
    if is_flat {
        report.flat_objects.push(Bounds::around(surface.positions.iter().copied().map(place)));
    }
    topology.is_closed() && flipped == 0 && !is_flat
}
