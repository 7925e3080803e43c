//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::exit::{self, Cleanup};

/// Fails if `path` is one of `inputs`, by any name or link, or is where standard input comes from.
pub fn refuse_inputs(path: &Path, inputs: &[PathBuf]) -> io::Result<()> {
    // Opening a pipe to compare it would wait for its other end.
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let output = handle(path);
    let place = place_of(path);
    let is_output = |input: &&PathBuf| {
        (output.is_some() && handle(input) == output) || (place.is_some() && place_of(input) == place)
    };
    let name = match inputs.iter().find(is_output) {
        Some(input) => input.as_path(),
        None if output.is_some() && Handle::stdin().ok() == output => Path::new("standard input"),
        None => return Ok(()),
    };
    Err(io::Error::other(format!(
        "it would replace {}, which this command reads; choose another name",
        name.display()
    )))
}

/// Where a file is or would be. A model may refer to one that is missing.
fn place_of(path: &Path) -> Option<PathBuf> {
    let whole = std::path::absolute(path).ok()?;
    fs::canonicalize(path)
        .ok()
        .or_else(|| Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?)))
}

/// Replaces `path` with what `write` produces. On any failure an existing file stays as it was.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // Renaming over a pipe or a device would destroy it.
        return fill(&File::create(path)?, write);
    }
    // A link stays a link, and its target is replaced.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let (draft, _cleanup) = draft_in(path.parent().unwrap_or(Path::new("")))?;
    if let Some(metadata) = existing {
        if metadata.permissions().readonly() {
            return Err(ErrorKind::PermissionDenied.into());
        }
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    fill(draft.as_file(), write)?;
    draft.persist(path)?;
    Ok(())
}

/// Writes to the first of `STEM-1.png`, `STEM-2.png`, ... in `folder` that does not exist yet.
pub fn create_numbered(
    folder: &Path,
    stem: &str,
    extension: &str,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<PathBuf> {
    let (mut draft, _cleanup) = draft_in(folder)?;
    fill(draft.as_file(), write)?;
    let mut number = 1_u64;
    loop {
        let path = folder.join(format!("{stem}-{number}.{extension}"));
        match draft.persist_noclobber(&path) {
            Ok(_) => return Ok(path),
            Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => draft = taken.file,
            Err(failed) => return Err(failed.error),
        }
        number += 1;
    }
}

/// A hidden file with ordinary permissions, removed when it is dropped or the process is ended.
fn draft_in(folder: &Path) -> io::Result<(NamedTempFile, Cleanup)> {
    exit::clean_up_on_signals();
    let draft = tempfile::Builder::new().prefix(".rastty-").make_in(folder, |path| {
        let name = path.to_owned();
        let cleanup = Cleanup::new(move || drop(fs::remove_file(&name)));
        Ok((File::create_new(path)?, cleanup))
    })?;
    let ((file, cleanup), path) = draft.into_parts();
    Ok((NamedTempFile::from_parts(file, path), cleanup))
}

fn fill(file: &File, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut buffered = BufWriter::with_capacity(1 << 16, file);
    write(&mut buffered)?;
    buffered.flush()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_disk_leaves_the_old_file_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("picture.png");
        fs::write(&path, "old").unwrap();
        let result = replace(&path, |out| {
            out.write_all(&[0; 100_000])?;
            Err(ErrorKind::StorageFull.into())
        });
        assert_eq!(result.unwrap_err().kind(), ErrorKind::StorageFull);
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn numbered_files_never_overwrite() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("part-1.png"), "old").unwrap();
        let path = create_numbered(folder.path(), "part", "png", |out| out.write_all(b"new")).unwrap();
        assert_eq!(path, folder.path().join("part-2.png"));
        assert_eq!(fs::read_to_string(folder.path().join("part-1.png")).unwrap(), "old");
        assert_eq!(fs::read_to_string(path).unwrap(), "new");
    }
}
