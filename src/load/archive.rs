//! The ZIP archives that several formats are.

use std::io::Cursor;

use hashbrown::HashMap;
use zip::ZipArchive;

use super::error::Cause;
use super::progress::Progress;
use super::{input, limits};

pub(super) struct Archive<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// The entries by their [`key`].
    entries: HashMap<String, usize>,
    packed: usize,
    unpacked: u64,
    pub progress: &'a Progress,
}

/// Part names begin with a slash or not, are percent-encoded or not, and ignore letter case.
pub(super) fn key(path: &str) -> String {
    let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
    path.replace('\\', "/").trim_start_matches('/').to_lowercase()
}

impl<'a> Archive<'a> {
    pub fn open(bytes: &'a [u8], progress: &'a Progress) -> Result<Self, Cause> {
        let archive = ZipArchive::new(Cursor::new(bytes));
        let archive = archive.map_err(|_| Cause::Truncated("the ZIP archive has no directory".into()))?;
        let entries =
            archive.file_names_raw().map(|name| key(&String::from_utf8_lossy(name))).zip(0..).collect();
        Ok(Self { archive, entries, packed: bytes.len(), unpacked: 0, progress })
    }

    pub fn has(&self, path: &str) -> bool {
        self.entries.contains_key(&key(path))
    }

    /// The [`key`] of each entry, in no order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    pub fn read(&mut self, path: &str) -> Result<Vec<u8>, Cause> {
        let broken = |error: &dyn std::fmt::Display| Cause::Malformed(format!("{path}: {error}"));
        let index = *self.entries.get(&key(path)).ok_or_else(|| broken(&"not in the archive"))?;
        let entry = self.archive.by_index(index).map_err(|error| broken(&error))?;
        let check = |size: u64| limits::check_unpacked(self.packed, self.unpacked.saturating_add(size));
        // The stated size lets a bomb be refused at once; the true one is checked as it comes.
        let size = entry.size();
        check(size)?;
        let bytes = input::read_while(entry, size as usize, |_, so_far| {
            check(so_far.len() as u64).and(self.progress.check())
        });
        let bytes =
            bytes.map_err(|cause| if let Cause::Io(error) = cause { broken(&error) } else { cause })?;
        self.unpacked += bytes.len() as u64;
        Ok(bytes)
    }
}
