//! From a name on the command line to a model, with the options that apply to its kind of file.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rastty::analysis;
use rastty::load::{self, Loaded, Progress};

use super::contents::Document;
use super::convert::convert;
use super::folders::{builtin_name, is_stream, name_of, name_of_all, natural_order};
use crate::messages::{warn, with_bar};
use crate::options::layers::OptionLayers;
use crate::options::reading::ReadOptions;

/// Reads files, standard input and built-in models. Each error is one line, which names the file.
#[derive(Clone, Default)]
pub struct Loader {
    pub options: Arc<OptionLayers>,
    /// What was read from pipes, which cannot be read again.
    kept: HashMap<PathBuf, Arc<Loaded>>,
    /// Whether a key has asked for the other of a robot's two sets of shapes. Clones share it.
    pub swaps_shapes: Arc<AtomicBool>,
}

impl Loader {
    pub fn new(options: OptionLayers) -> Self {
        Self { options: Arc::new(options), ..Self::default() }
    }

    /// A loader that has read the pipes among `paths`, and can give them again and again.
    pub fn keeping_streams<'a>(&self, paths: impl IntoIterator<Item = &'a PathBuf>) -> anyhow::Result<Self> {
        let mut loader = self.clone();
        for path in paths.into_iter().filter(|path| is_stream(path)) {
            let loaded = with_loading_bar(|progress| loader.read(path, progress))?;
            loader.kept.insert(path.clone(), Arc::new(loaded));
        }
        Ok(loader)
    }
    /// The models in a folder, with those that a converter can read, in the order that people count.
    pub fn models_in(&self, folder: &Path) -> Result<Vec<PathBuf>, String> {
        let preferences = &self.options.preferences;
        let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let is_convertible =
            |path: &PathBuf| preferences.converter_for(path).is_some() && !name_of(path).starts_with('.');
        let mut paths: Vec<_> = entries.filter(is_convertible).collect();
        match load::models_in(folder) {
            Ok(models) => paths.extend(models),
            Err(error) if paths.is_empty() => return Err(error.to_string()),
            Err(_) => {}
        }
        paths.sort_by(|a, b| natural_order(a, b));
        paths.dedup();
        Ok(paths)
    }

    /// Each folder gives way to its models. One that has none stays, and fails like any bad file.
    pub fn expand(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        let models = |path: &PathBuf| path.is_dir().then(|| self.models_in(path).ok()).flatten();
        paths.iter().flat_map(|path| models(path).unwrap_or_else(|| vec![path.clone()])).collect()
    }

    /// Reads all that a file holds.
    pub fn read(&self, path: &Path, progress: &Progress) -> Result<Loaded, String> {
        self.read_with(path, self.load_options(path, progress))
    }

    /// The same for a picture, where a slicer's plates side by side would be specks.
    fn read_to_show(&self, path: &Path, progress: &Progress) -> Result<Loaded, String> {
        self.read_with(path, load::Options { one_plate: true, ..self.load_options(path, progress) })
    }

    fn load_options(&self, path: &Path, progress: &Progress) -> load::Options {
        let mut options = self.options.for_file::<ReadOptions>(path).for_load(progress);
        options.collision ^= self.swaps_shapes.load(Ordering::Relaxed);
        options
    }

    fn read_with(&self, path: &Path, options: load::Options) -> Result<Loaded, String> {
        if let Some(loaded) = self.kept.get(path) {
            return Ok(Loaded::clone(loaded));
        }
        if path.is_dir() {
            self.models_in(path)?;
        }
        if let Some(converter) = self.options.preferences.converter_for(path) {
            return convert(converter, path, &options)
                .map_err(|error| format!("{}: {error:#}", path.display()));
        }
        let loaded = match builtin_name(path).and_then(|name| Some((name, rastty::builtin(name)?))) {
            Some((name, loaded)) => load::builtin::with_options(name, loaded, &options),
            None => {
                crate::memory::note_file(path);
                load::open(path, &options)
            }
        };
        loaded.map_err(|error| error.to_string())
    }

    /// Reads a model and makes it ready to show.
    pub fn open(&self, path: &Path, progress: &Progress) -> Result<Document, String> {
        let mut loaded = self.read_to_show(path, progress)?;
        loaded.files.extend(self.options.preferences.path.clone());
        Document::of_file(path, loaded, self.options.for_file(path))
    }

    /// Reads several models into one scene, where each keeps its own coordinates.
    pub fn open_together(&self, paths: &[PathBuf], progress: &Progress) -> Result<Document, String> {
        let names: Vec<_> = paths.iter().map(|path| name_of(path)).collect();
        let are_distinct = names.iter().collect::<HashSet<_>>().len() == names.len();
        let named = paths.iter().zip(names).map(|(path, name)| {
            Ok((
                if are_distinct { name } else { path.display().to_string() },
                self.read_to_show(path, progress)?,
            ))
        });
        let (mut loaded, parts) =
            analysis::join(named.collect::<Result<_, String>>()?).ok_or("there is no model")?;
        loaded.files.extend(self.options.preferences.path.clone());
        Document::of_parts(name_of_all(paths), loaded, parts, self.options.for_file(&paths[0]))
    }

    /// [`Loader::open`], with its progress and its warnings on standard error.
    pub fn open_with_progress(&self, path: &Path) -> anyhow::Result<Document> {
        let document = with_loading_bar(|progress| self.open(path, progress))?;
        document.warnings.iter().for_each(warn);
        Ok(document)
    }
}

/// Runs a load, with a bar on standard error if it takes long.
pub fn with_loading_bar<T>(load: impl FnOnce(&Progress) -> Result<T, String>) -> anyhow::Result<T> {
    let progress = Progress::default();
    with_bar("loading", || progress.fraction(), || load(&progress)).map_err(anyhow::Error::msg)
}
