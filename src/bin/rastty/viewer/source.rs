//! An entry of a playlist.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rastty::load::Progress;

use crate::document::contents::Document;
use crate::document::folders::{name_of, name_of_all};
use crate::document::loader::Loader;

type ReadDocument = dyn Fn(&Progress) -> Result<Document, String> + Send + Sync;

/// A way to get a document, as often as it is shown.
#[derive(Clone)]
pub struct ModelSource {
    pub name: String,
    /// The files that it is read from, as the user named them.
    pub paths: Vec<PathBuf>,
    /// What stands for it on a command line, after `rastty`.
    pub arguments: Vec<String>,
    read: Arc<ReadDocument>,
}

impl ModelSource {
    /// `word` is the command or the option that goes before the paths.
    pub fn new(
        name: String,
        word: Option<&str>,
        paths: Vec<PathBuf>,
        read: impl Fn(&Progress) -> Result<Document, String> + Send + Sync + 'static,
    ) -> Self {
        let argument = |path: &PathBuf| match path.to_string_lossy() {
            name if name.starts_with('-') && name != "-" => format!("./{name}"),
            name => name.into_owned(),
        };
        let arguments = word.map(str::to_owned).into_iter().chain(paths.iter().map(argument)).collect();
        Self { name, paths, arguments, read: Arc::new(read) }
    }

    /// A file or a built-in name.
    pub fn file(path: &Path, loader: &Loader) -> Self {
        let loader = loader.clone();
        let file = path.to_owned();
        Self::new(name_of(path), None, vec![path.to_owned()], move |progress| loader.open(&file, progress))
    }

    /// Several in one scene.
    pub fn together(sources: &[Self], loader: &Loader) -> Self {
        let paths: Vec<_> = sources.iter().flat_map(|source| source.paths.clone()).collect();
        let loader = loader.clone();
        Self::new(name_of_all(&paths), Some("--together"), paths.clone(), move |progress| {
            loader.open_together(&paths, progress)
        })
    }

    /// What cannot be read twice, such as standard input.
    pub fn ready(document: Document) -> Self {
        let mut source = Self::new(document.name.clone(), None, Vec::new(), move |_| Ok(document.clone()));
        source.arguments.push("-".into());
        source
    }

    /// The error is one line, which names the file.
    pub fn read(&self, progress: &Progress) -> Result<Document, String> {
        (self.read)(progress)
    }
}
