//! Finding models, and the files that they refer to.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use hashbrown::HashMap;

use super::{Cause, Error, Format, Progress, input};

/// The models in a folder and its subfolders, judged by their extensions, in the order of their
/// names. Hidden files and links to folders are passed over. Finding none is an error.
pub fn models_in(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error> {
    let folder = folder.as_ref();
    let mut models = Vec::new();
    collect_models(folder, &mut models).map_err(|error| Cause::Io(error).in_file(folder))?;
    if models.is_empty() {
        return Err(Cause::NoGeometry("the folder has no OBJ, STL, PLY, glTF or 3MF file").in_file(folder));
    }
    Ok(models)
}

fn collect_models(folder: &Path, models: &mut Vec<PathBuf>) -> io::Result<()> {
    let mut entries: Vec<_> = fs::read_dir(folder)?.flatten().collect();
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let is_folder = |entry: &fs::DirEntry| entry.file_type().is_ok_and(|kind| kind.is_dir());
    entries.sort_by_cached_key(|entry| (is_folder(entry), entry.file_name().to_ascii_lowercase()));
    for entry in entries {
        let path = entry.path();
        if is_folder(&entry) {
            // One locked subfolder does not hide the rest.
            let _ = collect_models(&path, models);
        } else if Format::of_path(&path).is_some() && path.is_file() {
            models.push(path);
        }
    }
    Ok(())
}

/// Reads a regular file. Anything else is not even opened, as opening a pipe can block.
pub(super) fn read_regular(path: &Path, progress: &Progress) -> Result<Vec<u8>, Cause> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file").into());
    }
    input::read_all(File::open(path)?.take(metadata.len()), metadata.len(), progress)
}

/// Where the files that a model refers to are looked for.
pub(super) enum Folder<'a> {
    OnDisk { root: &'a Path, listings: HashMap<PathBuf, HashMap<String, OsString>> },
    InMemory(&'a [(&'a str, &'a [u8])]),
}

impl<'a> Folder<'a> {
    pub fn on_disk(root: &'a Path) -> Self {
        Self::OnDisk { root, listings: HashMap::new() }
    }

    /// A reference is often a path on its author's machine, so ever shorter tails of it are tried,
    /// in any letter case. Each starts from the model's folder, whatever root or host it names.
    pub fn find(&mut self, reference: &str) -> Option<PathBuf> {
        let steps = steps(reference);
        let name = *steps.last()?;
        let (root, listings) = match self {
            Self::OnDisk { root, listings } => (*root, listings),
            Self::InMemory(files) => {
                let named = |wanted: &str| files.iter().find(|file| file.0.eq_ignore_ascii_case(wanted));
                return named(reference).or_else(|| named(name)).map(|file| file.0.into());
            }
        };
        let mut descend = |folder: PathBuf, step: &&str| {
            let exact = folder.join(step);
            if exact.exists() {
                return Some(exact);
            }
            let listing = listings.entry_ref(&folder).or_insert_with(|| list(&folder));
            listing.get(&step.to_lowercase()).map(|name| folder.join(name))
        };
        let usual = [&["textures", name][..], &["..", "textures", name]];
        let mut tails = (0..steps.len()).map(|start| &steps[start..]).chain(usual);
        tails.find_map(|tail| {
            tail.iter().try_fold(root.to_owned(), &mut descend).filter(|path| path.is_file())
        })
    }

    /// The path whose change would change the model: where the file is, or else should be.
    pub fn path_to_watch(&self, reference: &str, found: Option<&Path>) -> Option<PathBuf> {
        let Self::OnDisk { root, .. } = self else { return None };
        found.map(Path::to_owned).or_else(|| Some(root.join(steps(reference).last()?)))
    }

    /// Reads what [`Folder::find`] found.
    pub fn read(&self, path: &Path, progress: &Progress) -> Result<Cow<'a, [u8]>, Cause> {
        match self {
            Self::OnDisk { .. } => Ok(read_regular(path, progress)?.into()),
            Self::InMemory(files) => {
                Ok(files.iter().find(|file| Path::new(file.0) == path).map_or(&[][..], |file| file.1).into())
            }
        }
    }
}

/// The last names along a path of any system, without its drive or scheme.
pub(super) fn steps(reference: &str) -> Vec<&str> {
    let names = reference.rsplit(['/', '\\']).filter(|&step| !matches!(step, "" | "."));
    let is_drive = |step: &str| step.ends_with(':') || (cfg!(windows) && step.contains(':'));
    let mut steps: Vec<_> = names.take_while(|step| !is_drive(step)).take(32).collect();
    steps.reverse();
    steps
}

/// The names in a folder, by their lower case.
fn list(folder: &Path) -> HashMap<String, OsString> {
    let entries = fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
    entries.map(|entry| (entry.file_name().to_string_lossy().to_lowercase(), entry.file_name())).collect()
}
