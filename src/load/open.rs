//! A load from its start to its end.

use std::path::Path;

use super::context::Context;
use super::error::{Cause, Error};
use super::input::Input;
use super::loaded::Loaded;
use super::options::Options;
use super::references::Folder;
use super::{exposure, table, textures};
use crate::scene::Scene;

/// Loads a model of any known format, which may be gzipped. The path `-` is standard input.
pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Loaded, Error> {
    let path = path.as_ref();
    let piped = path == Path::new("-");
    let name = if piped { Path::new("standard input") } else { path };
    let input = if piped {
        Input::of_stream(std::io::stdin().lock(), &options.progress)
    } else {
        Input::open(path, &options.progress)
    };
    let moved =
        options.folder.as_ref().map(|folder| folder.join(path.file_name().unwrap_or(path.as_os_str())));
    let folder = Folder::of_model(moved.as_deref().unwrap_or(path), &options.allowed_folders);
    let mut loaded = load(name, input.map_err(|cause| cause.in_file(name))?, folder, options)?;
    if !piped {
        loaded.files.insert(0, path.to_owned());
    }
    Ok(loaded)
}

/// Loads a model from memory. `name` appears in messages and may hint at the format. References
/// to materials, buffers and textures are looked up among `companions`, by name, and never on disk.
pub fn from_bytes(
    name: &str,
    bytes: &[u8],
    companions: &[(&str, &[u8])],
    options: &Options,
) -> Result<Loaded, Error> {
    load(Path::new(name), Input::Memory(bytes.into()), Folder::InMemory(companions), options)
}

fn load(name: &Path, input: Input, folder: Folder, options: &Options) -> Result<Loaded, Error> {
    let mut context = Context::new(name, folder, options);
    let scene = table::read(input, &mut context).map_err(|cause| cause.in_file(name))?;
    apply_options(scene, context)
}

/// Does what the options ask of a scene of any format.
pub(super) fn apply_options(mut scene: Scene, mut context: Context) -> Result<Loaded, Error> {
    let options = context.options;
    set_joints(&mut scene, &mut context).map_err(|cause| cause.in_file(context.name))?;
    exposure::expose(&mut scene);
    if let Some(path) = &options.texture {
        textures::paint(&mut scene, path, &mut context).map_err(|cause| cause.in_file(path))?;
    }
    if options.scene.as_ref().is_some_and(|it| it != "all" && it != "1") && context.loaded.scenes.is_empty() {
        context.warn("it has only one scene, which is shown");
    }
    textures::settle_alpha(&mut scene);
    Ok(context.finish(scene))
}

fn set_joints(scene: &mut Scene, context: &mut Context) -> Result<(), Cause> {
    for (name, value) in &context.options.joints {
        if scene.joints.is_empty() {
            context.warn("it has no joints to set");
            continue;
        }
        let Some(index) = scene.joints.iter().position(|joint| joint.name == *name) else {
            let known: Vec<_> = scene.joints.iter().map(|joint| &*joint.name).take(64).collect();
            return Err(Cause::Unsupported(format!("it has no joint `{name}`, only {}", known.join(", "))));
        };
        if let Some(mimic) = scene.joints[index].mimic {
            return Err(Cause::Unsupported(format!(
                "the joint {name} follows {}; set that",
                scene.joints[mimic.leader].name
            )));
        }
        let joint = &mut scene.joints[index];
        joint.value = joint.clamp(*value);
        if joint.value != *value {
            context.warn(format!("the joint {name} stops at its limit of {}", joint.value));
        }
    }
    Ok(())
}
