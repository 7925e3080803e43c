//! From FBX's stacks of layered curves, which ufbx bakes into plain keys, to clips.

use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::convert::{rotation, vector};
use super::meshes;
use crate::load::error::Cause;
use crate::scene::{Clip, Curve, Interpolation, Track};

fn curve<T>(keys: impl Iterator<Item = (f64, T)>) -> Option<Curve<T>> {
    let (times, values): (Vec<_>, Vec<_>) = keys.map(|(time, value)| (time as f32, value)).unzip();
    (!times.is_empty()).then(|| Curve {
        times: times.into(),
        values: values.into(),
        interpolation: Interpolation::Linear,
    })
}

/// `numbers` has the scene's number for each of the file's nodes. All clips share `memory` bytes.
pub(super) fn clips(source: &ufbx::Scene, numbers: &[usize], memory: usize) -> Result<Vec<Clip>, Cause> {
    let allocator = || ufbx::AllocatorOpts {
        memory_limit: (memory / source.anim_stacks.len()).max(1),
        ..Default::default()
    };
    let mut clips = Vec::new();
    for stack in source.anim_stacks.iter() {
        let options = ufbx::BakeOpts {
            temp_allocator: allocator(),
            result_allocator: allocator(),
            trim_start_time: true,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(source, &stack.anim, options)
            .map_err(|error| Cause::malformed(&*error.description))?;
        let mut tracks = BTreeMap::new();
        for moving in baked.nodes.iter() {
            let vectors =
                |keys: &[ufbx::BakedVec3]| curve(keys.iter().map(|key| (key.time, vector(key.value))));
            let rotations = curve(moving.rotation_keys.iter().map(|key| (key.time, rotation(key.value))));
            let motion =
                || Some((vectors(&moving.scale_keys)?, rotations?, vectors(&moving.translation_keys)?));
            let node = numbers[moving.typed_id as usize];
            tracks.insert(node, Track { node, motion: motion(), weights: Vec::new() });
        }

        let percentages = baked.elements.iter().filter_map(|element| {
            let keys = &element.props.iter().find(|it| it.name == "DeformPercent")?.keys;
            Some((element.element_id, curve(keys.iter().map(|key| (key.time, key.value.x as f32 / 100.0)))?))
        });
        let weights: HashMap<_, _> = percentages.collect();
        for (holder, mesh) in
            source.nodes.iter().filter(|_| !weights.is_empty()).filter_map(|it| Some((it, it.mesh.as_ref()?)))
        {
            if meshes::channels(mesh).any(|channel| weights.contains_key(&channel.element.element_id)) {
                let of = |it: &ufbx::BlendChannel| {
                    weights.get(&it.element.element_id).cloned().unwrap_or(Curve::constant(it.weight as f32))
                };
                let node = numbers[holder.element.typed_id as usize];
                tracks.entry(node).or_insert_with(|| Track { node, ..Track::default() }).weights =
                    meshes::channels(mesh).map(of).collect();
            }
        }
        let duration = [baked.playback_duration, baked.key_time_max]
            .map(|it| it as f32)
            .into_iter()
            .find(|it| it.is_normal() && *it > 0.0);
        if !tracks.is_empty() {
            clips.push(Clip {
                name: stack.element.name.to_string(),
                duration: duration.unwrap_or(0.0),
                tracks: tracks.into_values().collect(),
            });
        }
    }
    Ok(clips)
}
