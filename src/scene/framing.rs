//! How large a scene is, and what of it a view should hold.

use glam::{Affine3A, Vec3, Vec3A};
use rayon::prelude::*;

use super::{Bounds, Mesh, Pose, Scene};

/// About how many vertices tell where the bulk of a scene lies.
const SAMPLES: usize = 3000;
/// At most one in this many vertices, on each side, or primitives can be stray.
const RARITY: usize = 50;
/// Moments at which a clip is looked at, beside its keys.
const MOMENTS: usize = 32;
/// Vertices and nodes that may be moved in all to follow the clips, so that loading stays quick.
const MOTION_BUDGET: usize = 4_000_000;
/// Vertices in one job.
const BATCH: usize = 1 << 15;

impl Scene {
    /// The exact box around what is drawn while no clip plays.
    pub fn bounds(&self) -> Bounds {
        Survey::new(self).bounds(&Pose::rest(self), EVERYWHERE, |_| true)
    }

    /// The box that a view should hold: [`Scene::frame`], or else one that follows the motion of
    /// every clip and leaves out stray far points.
    pub fn framing(&self) -> Bounds {
        if let Some(frame) = self.frame {
            return frame;
        }
        let (survey, rest) = (Survey::new(self), Pose::rest(self));
        let mut bounds = survey.bounds(&rest, EVERYWHERE, |_| true);
        if let Some(body) = survey.body(&rest, bounds) {
            bounds = survey.bounds(&rest, body, |_| true);
        }

        let moments = self.moments();
        let deformed: usize = rest.deformed.iter().flatten().map(|it| it.positions.len()).sum();
        let cost = self.nodes.len() + self.instances.len() + deformed + survey.total / 8;
        let step = moments.len().div_ceil((MOTION_BUDGET / cost.max(1)).max(4)).max(1);
        let mut pose = Pose::default();
        for &(clip, seconds) in moments.iter().step_by(step) {
            pose.update(self, Some(clip), seconds);
            let moved = |i: usize| pose.deformed[i].is_some() || pose.transforms[i] != rest.transforms[i];
            bounds = bounds.union(survey.bounds(&pose, EVERYWHERE, moved));
        }
        bounds
    }

    /// Even steps through each clip, and the keys of its longest curve, where motion turns round.
    fn moments(&self) -> Vec<(usize, f32)> {
        let mut moments = Vec::new();
        for (number, clip) in self.clips.iter().enumerate() {
            let motions = clip.tracks.iter().filter_map(|track| track.motion.as_ref());
            let weights = clip.tracks.iter().flat_map(|track| &track.weights).map(|curve| &curve.times);
            let curves = motions.flat_map(|(s, r, t)| [&s.times, &r.times, &t.times]).chain(weights);
            let keys = curves.max_by_key(|times| times.len()).map_or(&[][..], |times| times);
            let keys = keys.iter().step_by(keys.len() / (2 * MOMENTS) + 1).copied();
            let steps = (0..=MOMENTS).map(|step| clip.duration * (step as f32 / MOMENTS as f32));
            moments.extend(steps.chain(keys).map(|seconds| (number, seconds)));
        }
        moments
    }
}

/// Holds every finite point.
const EVERYWHERE: Bounds = Bounds { min: Vec3::MIN, max: Vec3::MAX };

/// The vertices that a scene draws.
struct Survey<'a> {
    scene: &'a Scene,
    /// For each vertex of each mesh, whether anything refers to it.
    drawn: Vec<Vec<bool>>,
    /// The vertices of all instances.
    total: usize,
}

impl<'a> Survey<'a> {
    fn new(scene: &'a Scene) -> Self {
        let mark = |mesh: &Mesh| {
            let mut drawn = vec![false; mesh.positions.len()];
            for list in mesh.drawn_indices() {
                list.iter().for_each(|&index| drawn[index as usize] = true);
            }
            drawn
        };
        let total = scene.instances.iter().map(|instance| scene.meshes[instance.mesh].positions.len()).sum();
        Self { scene, drawn: scene.meshes.par_iter().map(mark).collect(), total }
    }

    /// The box around those vertices of the `chosen` instances that lie `within`.
    fn bounds(&self, pose: &Pose, within: Bounds, chosen: impl Fn(usize) -> bool + Sync) -> Bounds {
        let (low, high) = (Vec3A::from(within.min), Vec3A::from(within.max));
        let of_instance = |instance: usize| {
            let transform = Affine3A::from_mat4(pose.transforms[instance]);
            let of_batch = move |(positions, drawn): (&[Vec3], &[bool])| {
                let (mut min, mut max) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
                for (&position, &drawn) in positions.iter().zip(drawn) {
                    let point = transform.transform_point3a(position.into());
                    if drawn && (point.cmpge(low) & point.cmple(high)).all() {
                        (min, max) = (min.min(point), max.max(point));
                    }
                }
                Bounds { min: min.into(), max: max.into() }
            };
            let drawn = self.drawn[self.scene.instances[instance].mesh].par_chunks(BATCH);
            pose.positions(self.scene, instance).par_chunks(BATCH).zip(drawn).map(of_batch)
        };
        let instances = (0..self.scene.instances.len()).into_par_iter().filter(|&instance| chosen(instance));
        instances.flat_map(of_instance).reduce(|| Bounds::EMPTY, Bounds::union)
    }

    /// Drawn vertices, taken evenly from all instances.
    fn sample(&self, pose: &Pose) -> Vec<Vec3> {
        // An odd step does not fall in with the corners of quads and boxes.
        let (step, mut next, mut points) = ((self.total / SAMPLES) | 1, 0, Vec::new());
        for (number, instance) in self.scene.instances.iter().enumerate() {
            let positions = pose.positions(self.scene, number);
            while next < positions.len() {
                let point = pose.transforms[number].transform_point3(positions[next]);
                points.extend((self.drawn[instance.mesh][next] && point.is_finite()).then_some(point));
                next += step;
            }
            next -= positions.len();
        }
        points
    }

    /// A generous box around the bulk of the scene, if something lies outside it and is stray.
    fn body(&self, pose: &Pose, whole: Bounds) -> Option<Bounds> {
        let mut points = Some(self.sample(pose)).filter(|points| points.len() > 8)?;
        let ranks = [points.len() / RARITY + 1, points.len() - 2 - points.len() / RARITY];
        let ends = [0, 1, 2].map(|axis| {
            ranks.map(|rank| points.select_nth_unstable_by(rank, |a, b| a[axis].total_cmp(&b[axis])).1[axis])
        });
        let [min, max] = [0, 1].map(|end| Vec3::from(ends.map(|ends| ends[end])));
        let side = (max - min).max_element();
        // A mesh has long thin parts more often than a scanned cloud, so it gets more room.
        let meshes = || self.scene.instances.iter().map(|instance| &self.scene.meshes[instance.mesh]);
        let primitives: usize = meshes().map(|mesh| mesh.triangles.len() + mesh.lines.len()).sum();
        let reach = side * if primitives == 0 && self.total >= SAMPLES { 1.0 } else { 4.0 };
        let body = Bounds { min: min - reach, max: max + reach };
        if side == 0.0 || body.union(whole) == body {
            return None;
        }

        // A spike or a crumb is stray. A floor, whose long edges lie wholly outside, is meant, and
        // so is the tip of a cone, which many faces lead to.
        let reaching_out = |instance: usize| {
            let mesh = &self.scene.meshes[self.scene.instances[instance].mesh];
            let (positions, transform) = (pose.positions(self.scene, instance), pose.transforms[instance]);
            let triangles = mesh.triangles.par_iter().copied();
            triangles.chain(mesh.lines.par_iter().map(|&[a, b]| [a, b, b])).with_min_len(BATCH).map(
                move |it| {
                    let corners = it.map(|index| transform.transform_point3(positions[index as usize]));
                    let outside = corners.map(|corner| !body.contains(corner));
                    let is_long = |(a, b): (usize, usize)| {
                        outside[a] && outside[b] && corners[a].distance(corners[b]) > side / 2.0
                    };
                    let is_meant = [(0, 1), (1, 2), (2, 0)].into_iter().any(is_long);
                    if is_meant { primitives } else { usize::from(outside.contains(&true)) }
                },
            )
        };
        let instances = (0..self.scene.instances.len()).into_par_iter();
        let strays = instances.flat_map(reaching_out).reduce(|| 0, usize::saturating_add);
        (strays <= primitives / RARITY).then_some(body)
    }
}
