//! The ZIP archive that a 3MF file is, and the XML in it.

use std::borrow::Cow;
use std::io::Cursor;

use hashbrown::HashMap;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use zip::ZipArchive;

use crate::load::error::excerpt;
use crate::load::{Cause, Progress, format, input, limits, text};

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// The entries by their [`key`].
    entries: HashMap<String, usize>,
    packed: usize,
    unpacked: u64,
    progress: &'a Progress,
}

/// Part names begin with a slash or not, are percent-encoded or not, and ignore letter case.
pub(super) fn key(path: &str) -> String {
    let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
    path.replace('\\', "/").trim_start_matches('/').to_lowercase()
}

impl<'a> Package<'a> {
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

    pub fn has_name_ending(&self, ending: &str) -> bool {
        self.entries.keys().any(|name| name.ends_with(ending))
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

    /// Hands over each opening tag of an XML part.
    pub fn read_xml(
        &mut self,
        path: &str,
        mut visit: impl FnMut(&Tag) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        let bytes = self.read(path)?;
        let text = format::text(&bytes);
        let mut reader = Reader::from_str(&text);
        let mut depth = 0_usize;
        for step in 0.. {
            match reader.read_event().map_err(|error| Cause::Malformed(format!("{path}: {error}")))? {
                Event::Start(tag) => {
                    depth += 1;
                    visit(&Tag(tag))?;
                }
                Event::Empty(tag) => visit(&Tag(tag))?,
                Event::End(_) => depth = depth.saturating_sub(1),
                Event::Eof if depth > 0 => return Err(Cause::Truncated(format!("{path} has no end"))),
                Event::Eof => break,
                _ => {}
            }
            self.progress.report_sometimes(step, reader.buffer_position() as usize, text.len())?;
        }
        Ok(())
    }
}

/// An opening tag. Names are taken without their prefixes, which each file chooses for itself.
pub(super) struct Tag<'a>(BytesStart<'a>);

impl Tag<'_> {
    pub fn name(&self) -> &str {
        self.0.local_name().into_inner()
    }

    /// The raw values of several attributes, in one pass.
    #[inline]
    pub fn values<const N: usize>(&self, names: [&str; N]) -> [Option<Cow<'_, str>>; N] {
        let mut values = [const { None }; N];
        for attribute in self.0.attributes().with_checks(false).map_while(Result::ok) {
            if let Some(place) = names.iter().position(|&name| name == attribute.key.0) {
                values[place] = Some(attribute.value);
            }
        }
        values
    }

    /// An attribute as text; empty if absent.
    pub fn text(&self, name: &str) -> String {
        let mut attributes = self.0.attributes();
        let mut attributes = attributes.with_checks(false).map_while(Result::ok);
        let found = attributes.find(|attribute| attribute.key.local_name().into_inner() == name);
        found.map_or_else(String::new, |it| {
            it.normalized_value(XmlVersion::Implicit1_0).unwrap_or(it.value.clone()).into()
        })
    }

    /// An attribute that has to be a whole number.
    pub fn index(&self, name: &str) -> Result<u32, Cause> {
        self.text(name).trim().parse().map_err(|_| self.unreadable())
    }

    /// Attributes that have to be numbers.
    #[inline]
    pub fn numbers<const N: usize>(&self, names: [&str; N]) -> Result<[f64; N], Cause> {
        let mut numbers = [0.0; N];
        for (number, value) in numbers.iter_mut().zip(self.values(names)) {
            *number = value
                .and_then(|value| text::number(value.as_bytes().trim_ascii()))
                .ok_or_else(|| self.unreadable())?;
        }
        Ok(numbers)
    }

    #[cold]
    pub fn unreadable(&self) -> Cause {
        Cause::Malformed(format!("cannot read the element {}", excerpt(self.0.as_bytes())))
    }
}
