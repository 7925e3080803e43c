//! The ZIP archives that several formats are.

use std::fmt::Display;
use std::io::{Cursor, Read};

use hashbrown::HashMap;
use zip::ZipArchive;

use super::blocks;
use super::error::Cause;
use super::progress::{self, Progress};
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
        self.unpack(path, |entry, size, go_on| {
            input::read_while(entry, size, |_, so_far| go_on(so_far.len()))
        })
    }

    /// Parses an entry as it is unpacked; see [`blocks::parse_blocks`].
    pub fn parse_blocks<T: Send>(
        &mut self,
        path: &str,
        last_cut: impl Fn(&[u8]) -> Option<usize> + Send,
        parse: impl Fn(usize, &[u8]) -> T + Sync,
    ) -> Result<Vec<T>, Cause> {
        let progress = self.progress;
        self.unpack(path, |entry, size, go_on| {
            // A small entry would fill the bar at once.
            let report =
                |so_far| go_on(so_far).and(progress.report(progress::PARSING, so_far, size.max(1 << 22)));
            blocks::parse_blocks(entry, report, last_cut, parse)
        })
    }

    /// Hands `read` an entry, its stated size, and a check to call with the bytes that it has read.
    fn unpack<T>(
        &mut self,
        path: &str,
        read: impl FnOnce(
            &mut (dyn Read + Send),
            usize,
            &(dyn Fn(usize) -> Result<(), Cause> + Sync),
        ) -> Result<T, Cause>,
    ) -> Result<T, Cause> {
        let broken = |error: &dyn Display| Cause::Malformed(format!("{path}: {error}"));
        let index = *self.entries.get(&key(path)).ok_or_else(|| broken(&"not in the archive"))?;
        let mut entry = self.archive.by_index(index).map_err(|error| broken(&error))?;
        // The stated size lets a bomb be refused at once, and the entry is held to it.
        let size = entry.size();
        self.unpacked = self.unpacked.saturating_add(size);
        limits::check_unpacked(self.packed, self.unpacked)?;
        let progress = self.progress;
        let go_on = |so_far: usize| {
            if so_far as u64 > size { Err(broken(&"it is larger than it states")) } else { progress.check() }
        };
        read(&mut entry, size as usize, &go_on)
            .map_err(|cause| if let Cause::Io(error) = cause { broken(&error) } else { cause })
    }
}
