//! Finding the models in a folder.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::error::{Cause, Error};
use super::format::Format;

/// The models in a folder and its subfolders, judged by their extensions, in the order of their
/// names. Hidden files and links to folders are passed over. Finding none is an error.
pub fn models_in(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error> {
    let folder = folder.as_ref();
    let mut models = Vec::new();
    collect_models(folder, &mut models).map_err(|error| Cause::Io(error).in_file(folder))?;
    if models.is_empty() {
        return Err(Cause::NoGeometry("the folder has no file of a known format").in_file(folder));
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
