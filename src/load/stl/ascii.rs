//! Text STL, read in pieces side by side.

use glam::DVec3;

use super::solids::StlContents;
use crate::load::blocks::parse_blocks;
use crate::load::context::Context;
use crate::load::error::Cause;
use crate::load::geometry::Positions;
use crate::load::input::Input;
use crate::load::text::{self, Words};
use crate::load::{limits, progress};
use crate::scene::weld::weld;

/// Whole facets.
#[derive(Default)]
struct ParsedFacets {
    corners: Positions,
    /// The solids that begin here, each after so many of the piece's triangles.
    names: Vec<(usize, String)>,
    /// Whether a solid is open at its end, if it says.
    in_solid: Option<bool>,
    has_binary: bool,
}

pub(super) fn read(input: &Input, context: &mut Context) -> Result<StlContents, Cause> {
    let after_facet = |text: &[u8]| {
        let end =
            memchr::memmem::rfind(text, b"endfacet").or_else(|| memchr::memmem::rfind(text, b"ENDFACET"));
        end.map(|start| start + "endfacet".len())
    };
    let progress = context.progress;
    let report = |done| progress.report(progress::PARSING, done, input.len());
    let parse =
        |start, block: &[u8]| read_piece(block, 0).map_err(|cause| (start..start + block.len(), cause));
    let pieces = parse_blocks(input.stream()?, report, after_facet, parse)?;

    let total = pieces.iter().flatten().map(|piece| piece.corners.len()).sum();
    let (mut soup, mut solids) = (Positions::exact(Vec::with_capacity(total)), StlContents::default());
    let (mut in_solid, mut has_binary) = (false, false);
    let number = |names: &[String]| names.len().saturating_sub(1) as u32;
    for piece in pieces {
        let piece = match piece {
            Ok(piece) => piece,
            // Only the text before it can tell the number of the line.
            Err((range, cause)) => {
                return Err(read_piece(&input.piece(0..range.end)?, range.start).err().unwrap_or(cause));
            }
        };
        has_binary |= piece.has_binary;
        for (triangles, name) in piece.names {
            solids.faces.parts.resize(soup.len() / 3 + triangles, number(&solids.names));
            solids.names.push(name);
        }
        soup.append(piece.corners);
        in_solid = piece.in_solid.unwrap_or(in_solid);
    }
    solids.faces.parts.resize(soup.len() / 3, number(&solids.names));
    limits::INSTANCES.check(solids.names.len())?;

    let tail = input.piece(input.len().saturating_sub(256)..input.len())?;
    if has_binary {
        context.leave_out("it has binary data after its text, which is not understood");
    } else if in_solid && !tail.trim_ascii_end().to_ascii_lowercase().ends_with(b"endfacet") {
        return Err(Cause::Truncated("it has no `endsolid`".into()));
    } else if in_solid {
        context.leave_out("no `endsolid`, so the file may be cut short");
    }
    let (origin, soup) = soup.finish();
    let (positions, corners) = weld(soup.len(), |corner| soup[corner]);
    Ok(StlContents { origin, positions, corners, ..solids })
}

fn read_piece(text: &[u8], start: usize) -> Result<ParsedFacets, Cause> {
    let mut words = Words::starting_at(text, start);
    let (mut piece, mut polygon, mut in_facet) = (ParsedFacets::default(), Vec::new(), false);
    // Some writers end a text with zeros.
    piece.has_binary = memchr::memchr(0, text)
        .is_some_and(|zero| text[zero..].trim_ascii_end().iter().any(|&byte| byte != 0));
    while let Some(word) = words.next() {
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword.as_bytes());
        if is("vertex") {
            polygon.push(DVec3::new(words.number()?, words.number()?, words.number()?));
            in_facet = true;
        } else if is("facet") {
            in_facet = true;
        } else if is("endloop") || is("endfacet") || is("end") && words.next_is(&["loop", "facet"]) {
            if let 1 | 2 = polygon.len() {
                return Err(words.malformed("a facet has fewer than three vertices"));
            }
            for pair in polygon.windows(2).skip(1) {
                [polygon[0], pair[0], pair[1]].into_iter().for_each(|corner| piece.corners.push(corner));
            }
            polygon.clear();
            in_facet = false;
        } else if is("solid") || is("endsolid") || is("end") && words.next_is(&["solid"]) {
            piece.in_solid = Some(is("solid"));
            let name = words.name_before("facet");
            if is("solid") {
                piece.names.push((piece.corners.len() / 3, text::decode(name).into_owned()));
            }
        }
    }
    if in_facet { Err(Cause::Truncated("it ends within a facet".into())) } else { Ok(piece) }
}
