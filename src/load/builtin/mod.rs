//! The models that are built into the program.

mod torus;

use std::path::Path;

use super::context::Context;
use super::error::Error;
use super::format::Format;
use super::loaded::{Counts, Loaded};
use super::open::{apply_options, from_bytes};
use super::options::Options;
use super::references::Folder;

/// The names that [`builtin`](crate::builtin()) knows.
pub const NAMES: [&str; 5] = ["torus", "cube", "boxes", "plane", "deer"];

/// A model that is built into the library, by one of its [names](crate::BUILTIN_NAMES).
pub fn open(name: &str) -> Option<Loaded> {
    macro_rules! files {
        ($name:literal) => {
            (
                include_str!(concat!("../../../models/", $name, ".obj")),
                include_str!(concat!("../../../models/", $name, ".mtl")),
            )
        };
    }
    let mut loaded = match name {
        "torus" => torus(),
        "cube" => parse(name, files!("cube"))?,
        "boxes" => parse(name, files!("boxes"))?,
        "plane" => parse(name, files!("plane"))?,
        "deer" => parse(name, files!("deer"))?,
        _ => return None,
    };
    // They are all closed, so no back face can be seen.
    loaded.scene.materials.iter_mut().for_each(|material| material.single_sided = true);
    Some(loaded)
}

/// Puts the options' texture, if there is one, on a built-in model.
pub fn with_options(name: &str, mut loaded: Loaded, options: &Options) -> Result<Loaded, Error> {
    let scene = std::mem::take(&mut loaded.scene);
    let mut context = Context::new(Path::new(name), Folder::InMemory(&[]), options);
    context.loaded = loaded;
    apply_options(scene, context)
}

fn parse(name: &str, (obj, mtl): (&str, &str)) -> Option<Loaded> {
    let companions = [(&*format!("{name}.mtl"), mtl.as_bytes())];
    from_bytes(&format!("{name}.obj"), obj.as_bytes(), &companions, &Options::default()).ok()
}

fn torus() -> Loaded {
    let scene = torus::scene();
    Loaded { counts: Counts::of(&scene.meshes[0]), scene, ..Loaded::new(Format::BuiltIn) }
}
