//! Where a model comes from.

use std::path::{Path, PathBuf};

use super::exhibit::Setup;
use super::subject::Subject;
use rastty::load;

/// An entry of a playlist.
#[derive(Clone)]
pub enum Source {
    /// A file or a built-in name, read each time that it is shown.
    Path(PathBuf),
    /// What cannot be read twice, such as standard input.
    Ready(Box<Subject>),
}

impl Source {
    pub fn name(&self) -> String {
        match self {
            Self::Path(path) => name_of(path),
            Self::Ready(subject) => subject.name.clone(),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Path(path) => Some(path),
            Self::Ready(_) => None,
        }
    }

    /// The error is one line, which names the file.
    pub fn read(&self, options: &load::Options, setup: &Setup) -> Result<Subject, String> {
        match self {
            Self::Path(path) => {
                let loaded = open(path, options).map_err(|error| error.to_string())?;
                Subject::of_file(path, loaded, setup)
            }
            Self::Ready(subject) => Ok(*subject.clone()),
        }
    }
}

/// The built-in model that a path names, unless a file has that name.
pub fn builtin_name(path: &Path) -> Option<&'static str> {
    load::builtin::NAMES.into_iter().find(|&name| path.as_os_str() == name && !path.exists())
}

/// Loads a file, standard input or a built-in model.
pub fn open(path: &Path, options: &load::Options) -> Result<load::Loaded, load::Error> {
    match builtin_name(path).and_then(|name| Some((name, load::builtin::open(name)?))) {
        Some((name, loaded)) => load::builtin::dress(name, loaded, options),
        None => load::open(path, options),
    }
}

pub fn name_of(path: &Path) -> String {
    match path.file_name().unwrap_or(path.as_os_str()).to_string_lossy() {
        name if name == "-" => "stdin".into(),
        name => name.into_owned(),
    }
}
