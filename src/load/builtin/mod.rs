//! The models that are built into the program.

mod torus;

use std::path::Path;

use super::{Context, Counts, Error, Folder, Format, Loaded, Options, from_bytes, paint};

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
pub fn dress(name: &str, mut loaded: Loaded, options: &Options) -> Result<Loaded, Error> {
    let Some(texture) = &options.texture else { return Ok(loaded) };
    let mut context = Context::new(Path::new(name), Folder::InMemory(&[]), &options.progress);
    (context.counts, context.files) = (loaded.counts, vec![texture.clone()]);
    paint(&mut loaded.scene, texture, &mut context)?;
    Ok(context.finish(loaded.format, loaded.scene))
}

fn parse(name: &str, (obj, mtl): (&str, &str)) -> Option<Loaded> {
    let companions = [(&*format!("{name}.mtl"), mtl.as_bytes())];
    from_bytes(&format!("{name}.obj"), obj.as_bytes(), &companions, &Options::default()).ok()
}

fn torus() -> Loaded {
    let scene = torus::scene();
    let [triangles, vertices] =
        [scene.meshes[0].triangles.len(), scene.meshes[0].positions.len()].map(|n| n as u64);
    let counts = Counts { triangles, vertices, ..Counts::default() };
    Loaded {
        scene,
        format: Format::BuiltIn,
        unit: None,
        counts,
        warnings: Vec::new(),
        incomplete: Vec::new(),
        volume_unknown: None,
        missing_textures: Vec::new(),
        files: Vec::new(),
    }
}
