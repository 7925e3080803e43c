//! An XML document as a tree. Entities that it declares are neither fetched nor expanded.

use std::borrow::Cow;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::error::{Cause, excerpt};
use super::limits::Limit;
use super::text::Words;

#[derive(Default)]
pub(super) struct XmlElement<'a> {
    /// With its prefix, if it has one.
    pub name: String,
    attributes: Vec<(String, String)>,
    text: Cow<'a, str>,
    pub children: Vec<Self>,
}

/// The outermost element, if no more than `most_levels` nest.
pub(super) fn parse(text: &str, most_levels: u64) -> Result<XmlElement<'_>, Cause> {
    let mut reader = Reader::from_str(text);
    let mut open: Vec<XmlElement> = Vec::new();
    loop {
        let event = reader.read_event().map_err(|error| {
            Words::starting_at(text.as_bytes(), text.len().min(reader.error_position() as usize))
                .malformed(&error.to_string())
        })?;
        let closed = match (event, open.last_mut()) {
            (Event::Start(tag), _) => {
                open.push(XmlElement::of(&tag));
                Limit { what: "levels of XML elements", most: most_levels }.check(open.len())?;
                None
            }
            (Event::Empty(tag), _) => Some(XmlElement::of(&tag)),
            (Event::End(_), _) => open.pop(),
            (Event::Eof, _) => return Err(Cause::Truncated("its XML has no end".into())),
            (event, Some(element)) => {
                element.add_text(event);
                None
            }
            _ => None,
        };
        match (closed, open.last_mut()) {
            (Some(element), Some(parent)) => parent.children.push(element),
            (Some(root), None) => return Ok(root),
            (None, _) => {}
        }
    }
}

impl<'a> XmlElement<'a> {
    fn of(tag: &BytesStart) -> Self {
        let mut attributes = tag.attributes();
        let attributes = attributes.with_checks(false).map_while(Result::ok).take(64).map(|it| {
            (
                it.key.0.to_owned(),
                it.normalized_value(XmlVersion::Implicit1_0).unwrap_or(it.value.clone()).into_owned(),
            )
        });
        Self { name: tag.name().0.to_owned(), attributes: attributes.collect(), ..Self::default() }
    }

    fn add_text(&mut self, event: Event<'a>) {
        let more = match event {
            Event::Text(text) => text.into_inner(),
            Event::CData(text) => text.into_inner(),
            Event::GeneralRef(name) => {
                let escaped = format!("&{};", name.into_inner());
                quick_xml::escape::unescape(&escaped).unwrap_or_default().into_owned().into()
            }
            _ => return,
        };
        if self.children.is_empty() {
            self.text += more;
        }
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|attribute| attribute.0 == name).map(|attribute| attribute.1.trim())
    }

    /// The text before its first child.
    pub fn text(&self) -> &str {
        self.text.trim()
    }

    pub fn all<'s>(&'s self, name: &'s str) -> impl DoubleEndedIterator<Item = &'s Self> + Clone {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The first element at a path such as `technique_common/accessor`. The empty path is itself.
    pub fn find(&self, path: &str) -> Option<&Self> {
        path.split_terminator('/')
            .try_fold(self, |element, name| element.children.iter().find(|child| child.name == name))
    }

    /// Itself and all elements inside it, in the document's order.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut stack = vec![self];
        std::iter::from_fn(move || stack.pop().inspect(|element| stack.extend(element.children.iter().rev())))
    }
}

/// The numbers in some text, parted by white space.
pub(super) fn numbers(text: &str) -> impl Iterator<Item = Result<f64, Cause>> {
    Words::starting_at(text.as_bytes(), 0).map(|word| {
        super::text::number(word)
            .ok_or_else(|| Cause::Malformed(format!("{} is not a number", excerpt(word))))
    })
}
