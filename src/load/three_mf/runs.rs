//! The quick way through a model part, nearly all of which is plain tags of vertices and triangles.
//!
//! Runs of such tags are parsed on every core as the part is unpacked. Those that follow each
//! other leave one tag in their place, `<run number="0"/>`, so that the XML reader still decides what it belongs to.

use glam::DVec3;

use super::triangles::Triangles;
use super::xml::TagAttributes;
use crate::load::archive::Archive;
use crate::load::error::Cause;
use crate::load::geometry::Positions;
use crate::load::text::leading_digits;

#[derive(Default)]
pub(super) struct TagRun {
    pub positions: Positions,
    pub triangles: Triangles,
}

impl TagRun {
    #[inline]
    pub fn add_vertex(&mut self, attributes: TagAttributes) -> Option<()> {
        attributes.numbers(*b"xyz").map(|position| self.positions.push(DVec3::from(position)))
    }

    /// Takes the tags at the start of some text, as far as they are plain. Gives the rest.
    fn take<'a>(&mut self, mut text: &'a [u8], with_filaments: bool) -> &'a [u8] {
        while let Some(rest) = self.take_one(text.trim_ascii_start(), with_filaments) {
            text = rest;
        }
        text
    }

    #[inline]
    fn take_one<'a>(&mut self, text: &'a [u8], with_filaments: bool) -> Option<&'a [u8]> {
        if let Some(rest) = text.strip_prefix(b"<vertex ") {
            if let Some((position, rest)) = usual_vertex(rest) {
                self.positions.push(position);
                return Some(rest);
            }
            let (attributes, rest) = split_tag(rest)?;
            self.add_vertex(attributes).map(|()| rest)
        } else {
            let rest = text.strip_prefix(b"<triangle ")?;
            let usual = usual_corners(rest);
            if let Some((corners, [b'/', b'>', rest @ ..] | [b' ', b'/', b'>', rest @ ..])) = usual {
                self.triangles.corners.push(corners);
                return Some(rest);
            }
            let (corners, rest) = usual.map_or(([None; 3], rest), |(it, rest)| (it.map(Some), rest));
            let (attributes, rest) = split_tag(rest)?;
            self.triangles.add(corners, attributes, with_filaments).map(|()| rest)
        }
    }
}

/// What is left of a tag that closes itself, and the text after it.
#[inline]
fn split_tag(text: &[u8]) -> Option<(TagAttributes<'_>, &[u8])> {
    let end = text.iter().position(|&byte| byte == b'>' || byte == b'<').filter(|&end| text[end] == b'>')?;
    Some((TagAttributes(text[..end].strip_suffix(b"/")?), &text[end + 1..]))
}

/// Reads `x="1" y="2" z="3"/>`, as nearly every program writes it.
#[inline]
fn usual_vertex(mut text: &[u8]) -> Option<(DVec3, &[u8])> {
    let mut number = |before: &[u8]| {
        text = text.strip_prefix(before)?;
        let (value, length) = fast_float2::parse_partial(text).ok()?;
        text.split_off(..length).map(|_| value)
    };
    let position = DVec3::new(number(b"x=\"")?, number(b"\" y=\"")?, number(b"\" z=\"")?);
    Some((position, text.strip_prefix(b"\"")?.trim_ascii_start().strip_prefix(b"/>")?))
}

/// Reads `v1="1" v2="2" v3="3"`.
#[inline]
fn usual_corners(text: &[u8]) -> Option<([u32; 3], &[u8])> {
    let (a, text) = leading_digits(text.strip_prefix(b"v1=\"")?)?;
    let (b, text) = leading_digits(text.strip_prefix(b"\" v2=\"")?)?;
    let (c, text) = leading_digits(text.strip_prefix(b"\" v3=\"")?)?;
    Some(([a, b, c], text.strip_prefix(b"\"")?))
}

/// The text of a part without its runs, and those.
pub(super) fn extract(
    archive: &mut Archive,
    path: &str,
    with_filaments: bool,
) -> Result<(Vec<u8>, Vec<Vec<TagRun>>), Cause> {
    // Each piece of other text, and the run after it.
    let split = |_, mut block: &[u8]| {
        let (mut pieces, mut other) = (Vec::new(), Vec::new());
        while !block.is_empty() {
            let mut run = TagRun::default();
            let rest = run.take(block, with_filaments);
            if rest.len() < block.len() {
                pieces.push((std::mem::take(&mut other), Some(run)));
            }
            let next_tag = rest
                .get(1..)
                .and_then(|after| memchr::memchr(b'<', after))
                .map_or(rest.len(), |place| place + 1);
            other.extend_from_slice(&rest[..next_tag]);
            block = &rest[next_tag..];
        }
        pieces.push((other, None));
        pieces
    };
    let (mut text, mut runs, mut follows_run) = (Vec::new(), Vec::<Vec<_>>::new(), false);
    for (other, run) in
        archive.parse_blocks(path, |text| memchr::memrchr(b'<', text), split)?.into_iter().flatten()
    {
        follows_run &= other.trim_ascii().is_empty();
        if !follows_run {
            text.extend(other);
        }
        match (run, runs.last_mut()) {
            (Some(run), Some(last)) if follows_run => last.push(run),
            (Some(run), _) => {
                text.extend(format!("<run number=\"{}\"/>", runs.len()).bytes());
                runs.push(vec![run]);
                follows_run = true;
            }
            (None, _) => {}
        }
    }
    Ok((text, runs))
}
