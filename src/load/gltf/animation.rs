//! From glTF animations to clips.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use glam::{Quat, Vec3};

use super::buffers::Buffers;
use super::schema::{Animation, GltfDocument, GltfKeys, item};
use crate::load::context::Context;
use crate::load::error::Cause;
use crate::scene::{Clip, Curve, Interpolation, Track};

/// Makes ordinary channels of the pointers that lead to a node's motion or weights.
pub(super) fn follow_pointers(document: &mut GltfDocument, context: &mut Context) {
    let channels = document.animations.iter_mut().flat_map(|animation| &mut animation.channels);
    for target in channels.map(|channel| &mut channel.target).filter(|target| target.path == "pointer") {
        let pointer = &target.extensions.pointer.pointer;
        match pointer.strip_prefix("/nodes/").and_then(|rest| rest.split_once('/')) {
            Some((node, path @ ("translation" | "rotation" | "scale" | "weights"))) => {
                target.node = node.parse().ok();
                target.path = path.to_owned();
            }
            _ => {
                target.node = None;
                context.warn(format!(
                    "the animation of {} is left out",
                    pointer.rsplit('/').next().unwrap_or_default()
                ));
            }
        }
    }
}

/// `numbers` has the scene's number for each of the document's nodes.
pub(super) fn clips(data: &Buffers, numbers: &[usize]) -> Result<Vec<Clip>, Cause> {
    data.document.animations.iter().map(|animation| clip(data, animation, numbers)).collect()
}

fn clip(data: &Buffers, animation: &Animation, numbers: &[usize]) -> Result<Clip, Cause> {
    let (mut tracks, mut timelines) = (BTreeMap::new(), BTreeMap::new());
    for channel in &animation.channels {
        let keys = item(&animation.samplers, channel.sampler, "animation sampler")?;
        let times = match timelines.entry(keys.input) {
            Entry::Occupied(known) => &*known.into_mut(),
            Entry::Vacant(new) => new.insert(times(data, keys.input)?),
        };
        let Some(target) = channel.target.node else { continue };
        let node = *item(numbers, target, "node")?;

        let track = tracks.entry(node).or_insert_with(|| Track { node, ..Track::default() });
        if channel.target.path == "weights" {
            let weights = data.floats::<1>(keys.output)?.into_flattened();
            // The weights of all targets stand together at each key.
            let targets = weights.len() / (times.len() * interpolation(keys).values_per_key());
            let one = |target| curve(keys, times, weights.iter().copied().skip(target).step_by(targets));
            data.spend(targets, size_of::<Curve<f32>>())?;
            track.weights = (0..targets).map(one).collect::<Result<_, _>>()?;
            continue;
        }
        let (scale, rotation, translation) = track.motion.get_or_insert_with(|| {
            let (scale, rotation, translation) = data.document.nodes[target].scale_rotation_translation();
            (
                Curve::constant(scale.as_vec3()),
                Curve::constant(rotation.as_quat()),
                Curve::constant(translation.as_vec3()),
            )
        });
        let vectors = || curve(keys, times, data.floats(keys.output)?.into_iter().map(Vec3::from));
        match channel.target.path.as_str() {
            "scale" => *scale = vectors()?,
            "translation" => *translation = vectors()?,
            "rotation" => {
                *rotation = curve(keys, times, data.floats(keys.output)?.into_iter().map(Quat::from_array))?
            }
            _ => {}
        }
    }
    Ok(Clip {
        name: animation.name.clone().unwrap_or_default(),
        duration: timelines.values().filter_map(|times| times.last().copied()).fold(0.0, f32::max),
        tracks: tracks.into_values().collect(),
    })
}

fn times(data: &Buffers, accessor: usize) -> Result<Arc<[f32]>, Cause> {
    let times = data.floats::<1>(accessor)?.into_flattened();
    if times.is_empty() || !times.is_sorted() || !times.iter().all(|time| time.is_finite()) {
        return Err(Cause::Malformed(format!("the times in accessor {accessor} do not rise")));
    }
    Ok(times.into())
}

fn interpolation(keys: &GltfKeys) -> Interpolation {
    match keys.interpolation.as_str() {
        "STEP" => Interpolation::Step,
        "CUBICSPLINE" => Interpolation::Cubic,
        _ => Interpolation::Linear,
    }
}

fn curve<T>(keys: &GltfKeys, times: &Arc<[f32]>, values: impl Iterator<Item = T>) -> Result<Curve<T>, Cause> {
    let interpolation = interpolation(keys);
    let needed = times.len() * interpolation.values_per_key();
    let values: Arc<[T]> = values.take(needed).collect();
    if values.len() < needed {
        return Err(Cause::Malformed(format!(
            "accessor {} has fewer values than there are keys",
            keys.output
        )));
    }
    Ok(Curve { times: Arc::clone(times), values, interpolation })
}
