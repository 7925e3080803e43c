//! Looking for the file that a reference means.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf, Prefix};

use hashbrown::HashMap;

use super::boundary::{Boundary, FileKind};
use super::spelling;
use crate::load::error::Cause;
use crate::load::input;
use crate::load::progress::Progress;

/// A file that may be read.
pub(in crate::load) enum Located<'a> {
    OnDisk(PathBuf),
    InMemory(&'a str, &'a [u8]),
}

impl<'a> Located<'a> {
    pub fn read(&self, progress: &Progress) -> Result<Cow<'a, [u8]>, Cause> {
        match self {
            Self::OnDisk(path) => Ok(input::read_regular(path, u64::MAX, progress)?.into()),
            Self::InMemory(_, bytes) => Ok(Cow::Borrowed(bytes)),
        }
    }
}

/// Where the files that a model refers to are looked for.
pub(in crate::load) enum Folder<'a> {
    OnDisk(Disk),
    InMemory(&'a [(&'a str, &'a [u8])]),
}

pub(in crate::load) struct Disk {
    root: PathBuf,
    boundary: Boundary,
    /// The names in each folder, by their [`spelling::fold`].
    listings: HashMap<PathBuf, HashMap<String, OsString>>,
}

impl<'a> Folder<'a> {
    pub fn of_model(model: &Path, allowed: &[PathBuf]) -> Self {
        let root = model.parent().unwrap_or(Path::new("")).to_owned();
        Self::OnDisk(Disk { root, boundary: Boundary::around(model, allowed), listings: HashMap::new() })
    }

    /// The folder of a file that was found from this one.
    pub fn of_found(&self, found: &Located, allowed: &[PathBuf]) -> Self {
        match (self, found) {
            (_, Located::OnDisk(path)) => Self::of_model(path, allowed),
            (Self::InMemory(files), _) => Self::InMemory(files),
            (Self::OnDisk(_), _) => Self::InMemory(&[]),
        }
    }

    /// Adds the paths that the reference may mean to `meant`, whether or not they can be read.
    pub fn find(
        &mut self,
        reference: &str,
        kind: FileKind,
        meant: &mut Vec<PathBuf>,
    ) -> Result<Located<'a>, Cause> {
        let found = match self {
            Self::OnDisk(disk) => disk.find(reference, kind, meant)?.map(Located::OnDisk),
            Self::InMemory(files) => {
                let named = |wanted: &str| files.iter().find(|file| file.0.eq_ignore_ascii_case(wanted));
                let file = named(reference).or_else(|| named(steps(reference).last()?));
                file.map(|&(name, bytes)| Located::InMemory(name, bytes))
            }
        };
        found.ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "no such file beside the model").into())
    }
}

impl Disk {
    fn find(
        &mut self,
        reference: &str,
        kind: FileKind,
        meant: &mut Vec<PathBuf>,
    ) -> Result<Option<PathBuf>, Cause> {
        let absolute = Path::new(reference.strip_prefix("file://").unwrap_or(reference));
        let absolute = Some(absolute.to_owned()).filter(|path| is_local_and_absolute(path) && path.is_file());
        meant.extend(absolute.clone());

        let (root, listings) = (&self.root, &mut self.listings);
        let spellings = spelling::alternatives(reference);
        let routes = spellings.iter().flat_map(|spelling| routes(spelling));
        let mut refused = None;
        for path in routes.filter_map(|route| follow(root, &route, listings)).chain(absolute) {
            meant.push(path.clone());
            match path.canonicalize() {
                Ok(real) if self.boundary.admits(&real, kind) => return Ok(Some(path)),
                real => refused = refused.or(real.ok()),
            }
        }
        if let Some(file) = refused {
            return Err(Cause::Forbidden(file.parent().unwrap_or(&file).to_owned()));
        }
        // Where it would be found, if it were to appear.
        let steps = steps(reference);
        meant.extend(steps.last().map(|name| root.join(name)));
        meant.extend((steps.len() > 1).then(|| root.join(steps.join("/"))));
        Ok(None)
    }
}

/// The ways from the model's folder to try. A reference is often a path on its author's machine,
/// so ever shorter tails of it are among them.
fn routes(reference: &str) -> Vec<Vec<&str>> {
    let steps = steps(reference);
    let Some(&name) = steps.last() else { return Vec::new() };
    let mut routes = Vec::new();
    // A ROS package is some folder above, or lies in one. Its folder may have another name.
    if reference.starts_with("package://") || reference.starts_with("model://") {
        for levels in 0..8 {
            routes.extend([&steps[..], &steps[1..]].map(|rest| [&vec![".."; levels], rest].concat()));
        }
    }
    routes.extend((0..steps.len()).map(|start| steps[start..].to_vec()));
    routes.extend([vec!["textures", name], vec!["..", "textures", name]]);
    routes
}

fn follow(
    root: &Path,
    route: &[&str],
    listings: &mut HashMap<PathBuf, HashMap<String, OsString>>,
) -> Option<PathBuf> {
    let descend = |folder: PathBuf, step: &&str| {
        let exact = folder.join(step);
        if exact.exists() {
            return Some(exact);
        }
        let listing = listings.entry_ref(&folder).or_insert_with(|| list(&folder));
        listing.get(&spelling::fold(step)).map(|name| folder.join(name))
    };
    route.iter().try_fold(root.to_owned(), descend).filter(|path| path.is_file())
}

/// Merely asking after a path such as `\\host\share` would make Windows call that host.
fn is_local_and_absolute(path: &Path) -> bool {
    path.is_absolute()
        && match path.components().next() {
            Some(Component::Prefix(prefix)) => matches!(prefix.kind(), Prefix::Disk(_)),
            _ => true,
        }
}

/// The last names along a path of any system, without its drive or scheme.
pub(in crate::load) fn steps(reference: &str) -> Vec<&str> {
    let names = reference.rsplit(['/', '\\']).filter(|&step| !matches!(step, "" | "."));
    let is_drive = |step: &str| step.ends_with(':') || (cfg!(windows) && step.contains(':'));
    let mut steps: Vec<_> = names.take_while(|step| !is_drive(step)).take(32).collect();
    steps.reverse();
    steps
}

fn list(folder: &Path) -> HashMap<String, OsString> {
    let mut names = HashMap::new();
    for name in fs::read_dir(folder.join(".")).into_iter().flatten().flatten().map(|entry| entry.file_name())
    {
        let readings = spelling::readings(name.as_encoded_bytes());
        for reading in readings.take(if name.to_str().is_some() { 1 } else { usize::MAX }) {
            names.insert(spelling::fold(&reading), name.clone());
        }
    }
    names
}
