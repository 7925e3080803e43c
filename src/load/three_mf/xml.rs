//! The XML of a 3MF file, tag by tag.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::load::error::{Cause, excerpt};
use crate::load::progress::Progress;
use crate::load::text;

/// What to read after a tag.
pub(super) enum Next {
    Children,
    Sibling,
}

/// Hands over each opening tag of an XML part.
pub(super) fn read(
    path: &str,
    bytes: &[u8],
    progress: &Progress,
    mut visit: impl FnMut(&OpeningTag) -> Result<Next, Cause>,
) -> Result<(), Cause> {
    let text = text::decode(bytes);
    let broken = |error| Cause::Malformed(format!("{path}: {error}"));
    let mut reader = Reader::from_str(&text);
    let mut depth = 0_usize;
    loop {
        match reader.read_event().map_err(broken)? {
            Event::Start(start) => {
                let tag = OpeningTag { start, rest: reader.get_ref() };
                match visit(&tag)? {
                    Next::Children => depth += 1,
                    Next::Sibling => _ = reader.read_to_end(tag.start.name()).map_err(broken)?,
                }
            }
            Event::Empty(start) => _ = visit(&OpeningTag { start, rest: &[] })?,
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::Eof if depth > 0 => return Err(Cause::Truncated(format!("{path} has no end"))),
            Event::Eof => break,
            _ => {}
        }
        progress.check()?;
    }
    Ok(())
}

/// An opening tag.
pub(super) struct OpeningTag<'a> {
    start: BytesStart<'a>,
    /// The text after it, unless it closes itself.
    rest: &'a [u8],
}

impl OpeningTag<'_> {
    /// Without the prefix, which each file chooses for itself.
    pub fn name(&self) -> &str {
        self.start.local_name().into_inner()
    }

    pub fn prefix(&self) -> &str {
        self.start.name().into_inner().split_once(':').map_or("", |parts| parts.0)
    }

    pub fn attributes(&self) -> TagAttributes<'_> {
        TagAttributes(&self.start.as_bytes()[self.start.name().into_inner().len()..])
    }

    /// An attribute as text; empty if absent.
    pub fn text(&self, name: &str) -> String {
        let mut attributes = self.start.attributes();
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

    /// The text up to the next tag.
    pub fn content(&self) -> &[u8] {
        self.rest[..memchr::memchr(b'<', self.rest).unwrap_or(0)].trim_ascii()
    }

    #[cold]
    pub fn unreadable(&self) -> Cause {
        Cause::Malformed(format!("cannot read the element {}", excerpt(self.start.as_bytes())))
    }
}

/// The names and the raw values of a tag's attributes.
pub(super) struct TagAttributes<'a>(pub &'a [u8]);

impl<'a> Iterator for TagAttributes<'a> {
    type Item = (&'a [u8], &'a [u8]);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (name, rest) = self.0.split_at(self.0.iter().position(|&byte| byte == b'=')?);
        let (quote, rest) = rest[1..].trim_ascii_start().split_first()?;
        let (value, rest) = rest.split_at(rest.iter().position(|byte| byte == quote)?);
        self.0 = &rest[1..];
        Some((name.trim_ascii(), value.trim_ascii()))
    }
}

impl TagAttributes<'_> {
    /// The numbers whose names are these single letters.
    #[inline]
    pub fn numbers<const N: usize>(self, letters: [u8; N]) -> Option<[f64; N]> {
        let mut numbers = [None; N];
        for (name, value) in self {
            if let Some(place) = letters.iter().position(|&letter| name == [letter]) {
                numbers[place] = text::number(value);
            }
        }
        numbers.iter().all(Option::is_some).then(|| numbers.map(Option::unwrap_or_default))
    }
}
