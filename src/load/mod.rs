//! From files to a [`Scene`].
//!
//! ```no_run
//! let loaded = rastty::load::open("bunny.obj", &Default::default())?;
//! println!("{} triangles", loaded.counts.triangles);
//! # Ok::<(), rastty::load::Error>(())
//! ```

pub mod builtin;
mod context;
mod error;
mod files;
mod format;
mod geometry;
#[cfg(feature = "gltf")]
mod gltf;
mod images;
mod input;
pub mod limits;
mod obj;
mod ply;
mod progress;
mod stl;
mod text;
#[cfg(feature = "3mf")]
mod three_mf;

pub use crate::scene::normals::compute_normals;
pub use error::{Cause, Error, printable};
pub use files::models_in;
pub use format::Format;
pub use images::{decode_image, open_image};
pub use progress::Progress;

use std::path::{Path, PathBuf};

use crate::scene::Scene;
use context::Context;
use files::Folder;
use input::Input;

/// How to load.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// An image to use as the colour of every mesh that has texture coordinates.
    pub texture: Option<PathBuf>,
    /// Lets another thread follow the load, or end it.
    pub progress: Progress,
}

/// A model, and what was learnt while reading it.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// What there is to draw. Never empty.
    pub scene: Scene,
    /// What the file turned out to be.
    pub format: Format,
    /// The unit of length, where the format states one, such as "mm".
    pub unit: Option<&'static str>,
    /// What the file states, before anything was dropped.
    pub counts: Counts,
    /// What is missing from the picture, one printable line each.
    pub warnings: Vec<String>,
    /// Why the file was only partly read, one line each. They are among the warnings too.
    pub incomplete: Vec<String>,
    /// Why the surfaces do not bound the true volume, if they do not.
    pub volume_unknown: Option<String>,
    /// The textures that could not be found or read. They are among the warnings too.
    pub missing_textures: Vec<String>,
    /// The model's own file and those that it refers to, also where they are missing.
    pub files: Vec<PathBuf>,
}

/// How much a file holds. A mesh that is placed twice counts twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// A polygon of n corners counts as n - 2.
    pub triangles: u64,
    /// Line segments.
    pub lines: u64,
    /// Vertices that are drawn as dots.
    pub points: u64,
    /// Vertices of any kind.
    pub vertices: u64,
}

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
    let folder = Folder::on_disk(path.parent().unwrap_or(Path::new("")));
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
    let mut context = Context::new(name, folder, &options.progress);
    let (format, mut scene) = parse(name, input, &mut context).map_err(|cause| cause.in_file(name))?;
    if let Some(path) = &options.texture {
        context.files.push(path.clone());
        paint(&mut scene, path, &mut context)?;
    }
    Ok(context.finish(format, scene))
}

fn parse(name: &Path, input: Input, context: &mut Context) -> Result<(Format, Scene), Cause> {
    let input = input.unpacked(context.progress)?;
    let format = Format::detect(name, &input.head()?, input.len())?;
    let scene = match format {
        Format::Obj => obj::read(input.whole(context.progress)?, context),
        Format::Stl => stl::read(input, context),
        Format::Ply => ply::read(input, context),
        #[cfg(feature = "gltf")]
        Format::Gltf => gltf::read(&input.whole(context.progress)?, context),
        #[cfg(feature = "3mf")]
        Format::ThreeMf => three_mf::read(&input.whole(context.progress)?, context),
        _ => Err(Cause::Unsupported(format!("it is {format}, and this build lacks that feature"))),
    };
    // A reader that was cut short reports whatever it then met.
    context.progress.check()?;
    let scene = scene?;
    scene.validate().map_err(Cause::malformed)?;
    if scene.instances.iter().all(|instance| scene.meshes[instance.mesh].is_empty()) {
        return Err(Cause::NoGeometry(match context.counts.triangles {
            0 => "it has no faces, lines or points",
            _ => "none of its triangles has an area",
        }));
    }
    Ok((format, scene))
}

/// Puts the image at `path` on every mesh that has texture coordinates.
fn paint(scene: &mut Scene, path: &Path, context: &mut Context) -> Result<(), Error> {
    let image = open_image(path)?;
    let painted = images::material_of(&image, scene.images.len());
    let mut mapped = scene.meshes.iter_mut().filter(|mesh| !mesh.uvs[0].is_empty()).peekable();
    if mapped.peek().is_none() {
        context.warn(format!("no texture coordinates, so {} is not used", image.name));
        return Ok(());
    }
    for mesh in mapped {
        mesh.material = scene.materials.len();
        mesh.colors = Vec::new();
    }
    scene.images.push(image.into());
    scene.materials.push(painted);
    Ok(())
}
