//! glTF 2, as JSON or GLB.

mod accessors;
mod animation;
mod buffers;
mod cameras_and_lights;
mod codecs;
mod maps;
mod materials;
#[cfg(feature = "meshopt")]
mod meshopt;
mod nodes;
mod primitives;
mod schema;
mod specular;

use serde_json::Value;

use super::context::Context;
use super::error::Cause;
use super::input::Input;
use super::text;
use crate::scene::Scene;
use buffers::Buffers;
use schema::{GltfDocument, Versioned};

/// Required extensions that are read, or that only refine how surfaces look.
const KNOWN_EXTENSIONS: [&str; 12] = [
    "KHR_materials_",
    "KHR_lights_",
    "KHR_texture_",
    "KHR_animation_pointer",
    "KHR_node_visibility",
    "KHR_mesh_quantization",
    "KHR_draco_mesh_compression",
    "KHR_meshopt_compression",
    "EXT_meshopt_compression",
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "MSFT_texture_dds",
];
/// Extensions that change the picture, and are left out.
const UNDRAWN_EXTENSIONS: [&str; 9] = [
    "KHR_materials_anisotropy",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_iridescence",
    "KHR_materials_volume",
    "KHR_gaussian_splatting",
    "EXT_lights_image_based",
    "EXT_lights_ies",
    "VRMC_materials_mtoon",
];

pub(super) fn read(input: Input, context: &mut Context) -> Result<Scene, Cause> {
    let bytes = &*input.whole(context.progress)?;
    let (json, binary) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
    let mut document = parse(&text::decode(json))?;
    for name in &document.extensions_required {
        if !KNOWN_EXTENSIONS.iter().any(|known| name.starts_with(known)) {
            context.leave_out(format!("the extension {name} is not supported, so the model may look wrong"));
        }
    }
    let undrawn =
        UNDRAWN_EXTENSIONS.into_iter().filter(|name| document.extensions_used.iter().any(|it| it == name));
    if let names @ [_, ..] = &undrawn.collect::<Vec<_>>()[..] {
        context.warn(format!("drawn without {}", names.join(", ")));
    }
    animation::follow_pointers(&mut document, context);

    let name = |(scene, number): (&schema::GltfScene, usize)| {
        scene.name.clone().unwrap_or(format!("scene {number}"))
    };
    let names = document.scenes.iter().zip(1..).map(name).collect();
    let usual = Some(document.scene).filter(|&index| index < document.scenes.len());
    let tree = nodes::NodeTree::new(&document, context.choose_scene(names, usual, "scene")?)?;
    let data = Buffers::read(&document, bytes.len(), binary, context)?;
    let mut scene = Scene::default();
    let placed = tree.place(&data, &mut scene, context)?;
    materials::read(&data, &mut scene, context)?;
    scene.clips = animation::clips(&data, &placed).unwrap_or_else(|cause| {
        context.warn(format!("the animations are left out: {cause}"));
        Vec::new()
    });
    Ok(scene)
}

fn parse(json: &str) -> Result<GltfDocument, Cause> {
    let json = json.trim_end_matches('\0');
    let version_1 = || {
        let version = serde_json::from_str::<Versioned>(json).ok().and_then(|it| it.asset.version);
        version.is_some_and(|version| version.to_string().trim_start_matches('"').starts_with('1'))
    };
    let document = serde_json::from_str::<GltfDocument>(json).or_else(|error| {
        let mended =
            serde_json::from_str(json).and_then(|value| serde_json::from_value(normalize_json(value)));
        mended.map_err(|_| error)
    });
    match document {
        Ok(GltfDocument { asset: None, meshes, .. }) if meshes.is_empty() => {
            Err(Cause::Foreign("it is JSON, but not glTF"))
        }
        Ok(document) => Ok(document),
        Err(error) if error.is_eof() => Err(Cause::Truncated("its JSON has no end".into())),
        Err(_) if version_1() => Err(old_version()),
        Err(error) => Err(Cause::Malformed(format!("bad glTF: {error}"))),
    }
}

/// Undoes what exporters' JSON libraries do: null or -1 for what is absent, and 3.0 for 3.
fn normalize_json(value: Value) -> Value {
    let is_absent =
        |key: &str, value: &Value| value.is_null() || (*value == -1 && !matches!(key, "rotation" | "scale"));
    match value {
        Value::Object(members) => {
            let present = members.into_iter().filter(|(key, value)| !is_absent(key, value));
            present.map(|(key, value)| (key, normalize_json(value))).collect()
        }
        Value::Array(items) => items.into_iter().map(normalize_json).collect(),
        _ => value.as_f64().filter(|&it| it == it as u32 as f64).map_or(value, |whole| (whole as u32).into()),
    }
}

fn old_version() -> Cause {
    Cause::Unsupported("this is glTF 1; only glTF 2 can be read".into())
}

/// The JSON chunk and the binary one.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), Cause> {
    let cut_short = || Cause::Truncated("it is smaller than its GLB header states".into());
    let word = |at: usize| {
        let word = bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(cut_short)?;
        Ok::<_, Cause>(u32::from_le_bytes(*word) as usize)
    };
    if word(4)? < 2 {
        return Err(old_version());
    }
    let (end, mut at, mut json, mut binary) = (word(8)?, 12, None, None);
    while at + 8 <= end && binary.is_none() {
        let length = word(at)?;
        let chunk = bytes.get(at + 8..).and_then(|rest| rest.get(..length)).ok_or_else(cut_short)?;
        match &bytes[at + 4..at + 8] {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = Some(chunk),
            _ => {}
        }
        at += 8 + length;
    }
    Ok((json.ok_or_else(|| Cause::malformed("the GLB file has no JSON chunk"))?, binary))
}
