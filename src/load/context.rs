//! What every format's reader has at hand.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::files::Folder;
use super::{Cause, Counts, Format, Loaded, Progress, limits, printable, progress};
use crate::scene::Scene;

/// More warnings than this say nothing new.
const MOST_WARNINGS: usize = 20;

pub(super) struct Context<'a> {
    name: &'a Path,
    folder: Folder<'a>,
    warnings: Vec<String>,
    texels: u64,
    pub progress: &'a Progress,
    pub files: Vec<PathBuf>,
    pub counts: Counts,
    pub unit: Option<&'static str>,
}

impl<'a> Context<'a> {
    pub fn new(name: &'a Path, folder: Folder<'a>, progress: &'a Progress) -> Self {
        let (warnings, files, counts) = Default::default();
        Self { name, folder, warnings, texels: 0, progress, files, counts, unit: None }
    }

    /// A name for an object that the file leaves unnamed.
    pub fn stem(&self) -> String {
        self.name.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn warn(&mut self, message: impl Display) {
        let line = printable(format_args!("{}: {message}", self.name.display()));
        if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&line) {
            self.warnings.push(line);
        }
    }

    /// Adds to the counts, within the limits.
    pub fn count(&mut self, more: Counts) -> Result<(), Cause> {
        let counts = &mut self.counts;
        counts.triangles = counts.triangles.saturating_add(more.triangles);
        counts.lines = counts.lines.saturating_add(more.lines);
        counts.points = counts.points.saturating_add(more.points);
        counts.vertices = counts.vertices.saturating_add(more.vertices);
        limits::TRIANGLES.check(counts.triangles)?;
        limits::VERTICES.check(counts.vertices.max(counts.lines).max(counts.points))
    }

    /// Accounts for an image that is about to be made.
    pub fn reserve_texels(&mut self, count: usize) -> Result<(), Cause> {
        self.texels += count as u64;
        limits::TEXELS.check(self.texels)
    }

    /// Where the file that the model calls `reference` is, if anywhere.
    pub fn find(&mut self, reference: &str) -> Option<PathBuf> {
        self.folder.find(reference)
    }

    /// Reads a file that the model refers to.
    pub fn read(&mut self, reference: &str) -> Result<Cow<'a, [u8]>, Cause> {
        let found = self.find(reference);
        self.files.extend(self.folder.path_to_watch(reference, found.as_deref()));
        let missing = || std::io::Error::new(std::io::ErrorKind::NotFound, "no such file beside the model");
        self.folder.read(&found.ok_or_else(missing)?, self.progress)
    }

    pub fn finish(mut self, format: Format, scene: Scene) -> Loaded {
        // Too late to cancel: the work is done.
        let _ = self.progress.report(progress::FINISHING, 1, 1);
        self.files.sort();
        self.files.dedup();
        Loaded {
            scene,
            format,
            unit: self.unit,
            counts: self.counts,
            warnings: self.warnings,
            incomplete: Vec::new(),
            volume_unknown: None,
            missing_textures: Vec::new(),
            files: self.files,
        }
    }
}
