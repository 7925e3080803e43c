//! Text STL, read in pieces side by side.

use std::ops::Range;

use glam::DVec3;
use rayon::prelude::*;

use super::solids::Solids;
use crate::load::context::Context;
use crate::load::error::Cause;
use crate::load::geometry::Positions;
use crate::load::limits;
use crate::load::text::{self, Words};
use crate::scene::weld::weld;

/// Whole facets.
#[derive(Default)]
struct Piece {
    corners: Positions,
    /// The solids that begin here, each after so many of the piece's triangles.
    names: Vec<(usize, String)>,
    /// Whether a solid is open at its end, if it says.
    in_solid: Option<bool>,
}

pub(super) fn read(text: &str, context: &mut Context) -> Result<Solids, Cause> {
    let after_facet = |rest: &[u8]| {
        let end = memchr::memmem::find(rest, b"endfacet").or_else(|| memchr::memmem::find(rest, b"ENDFACET"));
        end.map(|start| start + "endfacet".len())
    };
    let (bytes, ranges) = (text.as_bytes(), text::pieces(text.as_bytes(), 0, after_facet));
    let step = context.progress.steps(ranges.len());
    let pieces: Vec<_> =
        ranges.into_par_iter().map(|range| step().and_then(|()| read_piece(bytes, range))).collect();

    let (mut soup, mut solids, mut in_solid) = (Positions::default(), Solids::default(), false);
    let number = |names: &[String]| names.len().saturating_sub(1) as u32;
    for piece in pieces {
        let piece = piece?;
        for (triangles, name) in piece.names {
            solids.faces.parts.resize(soup.len() / 3 + triangles, number(&solids.names));
            solids.names.push(name);
        }
        soup.append(piece.corners);
        in_solid = piece.in_solid.unwrap_or(in_solid);
    }
    solids.faces.parts.resize(soup.len() / 3, number(&solids.names));
    limits::INSTANCES.check(solids.names.len())?;

    let last_word = text.split_whitespace().next_back().unwrap_or_default();
    if text.trim_end_matches('\0').contains('\0') {
        context.leave_out("it has binary data after its text, which is not understood");
    } else if in_solid && !last_word.eq_ignore_ascii_case("endfacet") {
        return Err(Cause::Truncated("it has no `endsolid`".into()));
    } else if in_solid {
        context.leave_out("no `endsolid`, so the file may be cut short");
    }
    let (origin, soup) = soup.finish();
    let (positions, corners) = weld(soup.len(), |corner| soup[corner]);
    Ok(Solids { origin, positions, corners, ..solids })
}

fn read_piece(text: &[u8], range: Range<usize>) -> Result<Piece, Cause> {
    let mut words = Words::starting_at(&text[..range.end], range.start);
    let (mut piece, mut polygon, mut in_facet) = (Piece::default(), Vec::new(), false);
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
                piece.names.push((piece.corners.len() / 3, String::from_utf8_lossy(name).into_owned()));
            }
        }
    }
    if in_facet { Err(Cause::Truncated("it ends within a facet".into())) } else { Ok(piece) }
}
