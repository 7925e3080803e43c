//! From COLLADA's channels, which drive single numbers of a node's steps, to clips. A node's whole
//! transform is sampled at the keys of its channels.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Quat, Vec3};
use hashbrown::HashMap;

use super::document::{ColladaDocument, ElementRef, NumberRows};
use super::nodes::VisualScene;
use super::transforms::{self, TransformStep};
use crate::load::error::Cause;
use crate::scene::{Clip, Curve, Interpolation, Track};

/// How often curves and turns are sampled between their keys, up to [`MOST_BETWEEN`] times.
const SAMPLES_A_SECOND: f32 = 30.0;
const MOST_BETWEEN: f32 = 64.0;

struct ColladaChannel<'a> {
    /// The id of a node, or of the weights of morph targets.
    id: &'a str,
    /// The step of the node.
    sid: &'a str,
    /// The first number that it drives.
    first: usize,
    times: Vec<f32>,
    values: NumberRows,
    kinds: Vec<&'a str>,
    /// The handles before and after each key of a Bézier curve.
    handles: Option<[NumberRows; 2]>,
}

impl<'a> ColladaChannel<'a> {
    fn read(document: &ColladaDocument<'a>, channel: ElementRef<'a>) -> Result<Self, Cause> {
        let sampler = document.follow(channel, "source", "sampler")?;
        let numbers = |semantic| document.numbers(document.input(sampler, semantic)?);
        let (times, values) = (numbers("INPUT")?, numbers("OUTPUT")?);
        document.spend(64 + 4 * times.len())?;
        let times: Vec<_> =
            (0..times.len().min(values.len())).filter_map(|key| times.get::<1>(key)).flatten().collect();
        if !times.is_sorted() || !times.iter().all(|time| time.is_finite()) {
            return Err(Cause::malformed("the times of a sampler do not rise"));
        }
        let target = channel.attribute("target").unwrap_or_default();
        let (id, path) = target
            .rsplit_once('/')
            .unwrap_or_else(|| target.split_at(target.find('(').unwrap_or(target.len())));
        let (sid, member) = path.split_at(path.find(['.', '(']).unwrap_or(path.len()));
        // The entries of a matrix are written as (column)(row).
        let places: Vec<u8> = member.split(['(', ')']).filter_map(|place| place.parse().ok()).collect();
        let first = match (member, &places[..]) {
            (_, &[place]) => place.into(),
            (_, &[column, row]) => 4 * usize::from(row) + usize::from(column),
            (".Y", _) => 1,
            (".Z", _) => 2,
            (".ANGLE", _) => 3,
            _ => 0,
        };
        let kinds =
            document.input(sampler, "INTERPOLATION").and_then(|it| document.names(it)).unwrap_or_default();
        let handles = numbers("IN_TANGENT").ok().zip(numbers("OUT_TANGENT").ok()).map(Into::into);
        Ok(Self { id, sid, first, times, values, kinds, handles })
    }

    /// Writes its numbers for a moment over those that it drives.
    fn apply(&self, time: f32, numbers: &mut [f32]) {
        let next = self.times.partition_point(|&key| key <= time);
        let [from, to] = [next.saturating_sub(1), next.min(self.times.len() - 1)];
        let kind = self.kinds.get(from).copied().unwrap_or("LINEAR");
        let t = if from == to || kind == "STEP" {
            0.0
        } else {
            (time - self.times[from]) / (self.times[to] - self.times[from])
        };
        let keys = self.values.row(from).into_iter().flatten().zip(self.values.row(to).into_iter().flatten());
        for (place, (number, (&start, &end))) in numbers.iter_mut().skip(self.first).zip(keys).enumerate() {
            // A handle is a time and a value. Its time is taken to be a third of the way, as it mostly is.
            let handle =
                |side: usize, key| self.handles.as_ref()?[side].row(key)?.get(2 * place + 1).copied();
            *number = match handle(1, from).zip(handle(0, to)).filter(|_| kind == "BEZIER") {
                Some((leaving, arriving)) => {
                    let s = 1.0 - t;
                    s * s * (s * start + 3.0 * t * leaving) + t * t * (3.0 * s * arriving + t * end)
                }
                None => start + (end - start) * t,
            };
        }
    }

    /// Its keys, and enough moments between them to follow it by straight lines.
    fn moments(&self) -> impl Iterator<Item = f32> {
        let spans = self.times.windows(2).enumerate().flat_map(|(key, pair)| {
            let (span, is_step) = (pair[1] - pair[0], self.kinds.get(key) == Some(&"STEP"));
            let parts = if self.values.stride == 16 || is_step {
                1.0
            } else {
                (span * SAMPLES_A_SECOND).round().clamp(1.0, MOST_BETWEEN)
            };
            let even = (0..parts as usize).map(move |part| pair[0] + span * part as f32 / parts);
            even.chain(is_step.then_some(pair[1] - span / 1000.0))
        });
        spans.chain(self.times.last().copied())
    }
}

pub(super) fn clips<'a>(
    document: &ColladaDocument<'a>,
    placed: &VisualScene<'a>,
) -> Result<Vec<Clip>, Cause> {
    let mut by_id = HashMap::<_, Vec<_>>::new();
    for (element, node) in placed.elements.iter().zip(1..) {
        by_id.entry(element.attribute("id").unwrap_or_default()).or_default().push(node);
    }
    let mut clips = Vec::new();
    let stated =
        document.root.all("library_animation_clips").flat_map(|library| library.all("animation_clip"));
    for source in stated {
        let animations =
            source.all("instance_animation").filter_map(|it| document.follow(it, "url", "animation").ok());
        let span = ["start", "end"]
            .map(|name| source.attribute(name)?.parse().ok().filter(|it: &f32| it.is_finite()));
        let name = source.attribute("name").or(source.attribute("id")).unwrap_or_default().to_owned();
        clips.push(Clip { name, ..clip(document, placed, &by_id, animations, span)? });
    }
    if clips.is_empty() {
        clips.push(clip(document, placed, &by_id, document.root.all("library_animations"), [None; 2])?);
    }
    clips.retain(|clip| !clip.tracks.is_empty());
    Ok(clips)
}

fn clip<'a>(
    document: &ColladaDocument<'a>,
    placed: &VisualScene<'a>,
    by_id: &HashMap<&str, Vec<usize>>,
    animations: impl Iterator<Item = ElementRef<'a>>,
    [start, end]: [Option<f32>; 2],
) -> Result<Clip, Cause> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for element in animations.flat_map(|animation| animation.descendants()) {
        document.spend(16)?;
        let channel =
            (element.name == "channel").then(|| ColladaChannel::read(document, element)).transpose()?;
        channel
            .filter(|it| !it.times.is_empty())
            .into_iter()
            .for_each(|it| groups.entry(it.id).or_default().push(it));
    }
    let keys = || groups.values().flatten().flat_map(|channel| channel.times.iter().copied());
    let start = start.unwrap_or_else(|| keys().reduce(f32::min).unwrap_or(0.0));
    let end = end.filter(|&end| end > start).unwrap_or_else(|| keys().fold(start, f32::max));

    let mut tracks = BTreeMap::new();
    for (id, channels) in &groups {
        document.spend(channels.iter().map(|channel| 4 * channel.moments().count()).sum())?;
        let inside =
            channels.iter().flat_map(ColladaChannel::moments).filter(|time| (start..end).contains(time));
        let mut moments: Vec<_> = inside.chain([start, end]).collect();
        moments.sort_by(f32::total_cmp);
        moments.dedup();
        let times: Arc<[f32]> = moments.iter().map(|moment| moment - start).collect();
        for &node in by_id.get(id).into_iter().flatten() {
            let steps = transforms::steps(placed.elements[node - 1]);
            document.spend(moments.len() * (64 + channels.len() * (1 + steps.len())))?;
            let track = tracks.entry(node).or_insert_with(|| Track { node, ..Track::default() });
            track.motion = Some(motion(steps, channels, &moments, &times));
        }
        for &node in placed.morphed.get(id).into_iter().flatten() {
            let first = placed.scene.instances.partition_point(|instance| instance.node < node);
            let at_rest = placed.scene.instances.get(first).map_or(&[][..], |instance| &instance.weights);
            document.spend(moments.len() * (channels.len() + 8 * at_rest.len()))?;
            let at = |&moment: &f32| {
                let mut weights = at_rest.to_vec();
                channels.iter().for_each(|channel| channel.apply(moment, &mut weights));
                weights
            };
            let rows: Vec<_> = moments.iter().map(at).collect();
            let track = tracks.entry(node).or_insert_with(|| Track { node, ..Track::default() });
            track.weights =
                (0..at_rest.len()).map(|target| curve(&times, rows.iter().map(|row| row[target]))).collect();
        }
    }
    Ok(Clip {
        name: String::new(),
        duration: (end - start).min(f32::MAX),
        tracks: tracks.into_values().collect(),
    })
}

fn motion(
    mut steps: Vec<TransformStep>,
    channels: &[ColladaChannel],
    moments: &[f32],
    times: &Arc<[f32]>,
) -> (Curve<Vec3>, Curve<Quat>, Curve<Vec3>) {
    let at = |&moment: &f32| {
        for channel in channels {
            steps
                .iter_mut()
                .filter(|step| step.sid == channel.sid)
                .for_each(|step| channel.apply(moment, &mut step.numbers));
        }
        transforms::product(&steps).to_scale_rotation_translation()
    };
    let keys: Vec<_> = moments.iter().map(at).collect();
    (
        curve(times, keys.iter().map(|key| key.0)),
        curve(times, keys.iter().map(|key| key.1)),
        curve(times, keys.iter().map(|key| key.2)),
    )
}

fn curve<T>(times: &Arc<[f32]>, values: impl Iterator<Item = T>) -> Curve<T> {
    Curve { times: Arc::clone(times), values: values.collect(), interpolation: Interpolation::Linear }
}
