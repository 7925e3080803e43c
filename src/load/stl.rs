//! STL, binary and text. The stored normals are often zero or wrong, so they are not read.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use glam::{DVec3, Vec3};

use super::context::Context;
use super::geometry::{self, Faces, Positions};
use super::input::Input;
use super::text::Words;
use super::{Cause, Counts, Progress, format, limits, progress};
use crate::scene::weld::{try_weld, weld};
use crate::scene::{Material, Mesh, Scene, Up};

/// Free text and the count.
const HEADER: usize = 84;
/// A normal, three corners and two spare bytes.
const RECORD: usize = 50;

/// What either encoding gives.
#[derive(Default)]
struct Solids {
    origin: DVec3,
    positions: Vec<Vec3>,
    corners: Vec<u32>,
    faces: Faces,
    names: Vec<String>,
}

pub(super) fn read(input: Input, context: &mut Context) -> Result<Scene, Cause> {
    let head = input.piece(0..input.len().min(512))?.into_owned();
    // Binary files often begin with "solid" too. Their count has a zero byte, or else fits.
    let words = format::text(&head).to_ascii_lowercase();
    let is_text = !format::fits_binary_stl(&head, input.len())
        && !words.contains('\0')
        && (words.contains("solid") || words.contains("facet"));
    let solids = match is_text {
        true => read_text(&format::text(&input.whole(context.progress)?), context)?,
        false => read_binary(&head, input, context.progress)?,
    };
    context.progress.report(progress::FINISHING, 0, 1)?;

    let Solids { origin, positions, corners, faces, names } = solids;
    let (triangles, vertices) = (corners.len() as u64 / 3, positions.len() as u64);
    context.count(Counts { triangles, vertices, ..Counts::default() })?;
    let mesh = Mesh { positions, triangles: geometry::regroup(corners), ..Mesh::default() };
    let mut scene = Scene { origin, up: Up::Z, ..Scene::default() };
    for (solid, mesh) in faces.finish(mesh) {
        let name = names.get(solid as usize).filter(|name| !name.is_empty()).cloned();
        let material = geometry::plain_material(&mesh);
        scene.add(&name.unwrap_or_else(|| context.stem()), mesh, material);
    }
    Ok(scene)
}

fn read_binary(head: &[u8], input: Input, progress: &Progress) -> Result<Solids, Cause> {
    let stated =
        format::stl_count(head).ok_or_else(|| Cause::Truncated("it ends within the STL header".into()))?;
    let (held, spare) = ((input.len() - HEADER) / RECORD, (input.len() - HEADER) % RECORD);
    // A program that streams its output cannot go back to fill in the count.
    let count = if stated == 0 && spare == 0 { held } else { stated };
    if count > held {
        return Err(Cause::Truncated(format!("its header states {stated} triangles, and it holds {held}")));
    }
    limits::TRIANGLES.check(count)?;

    let records =
        |range: Range<usize>| input.piece(HEADER + range.start * RECORD..HEADER + range.end * RECORD);
    let magics =
        memchr::memmem::find(&head[..80], b"COLOR=").and_then(|at| head[at + 6..].first_chunk::<3>());
    let (done, is_colored) = (AtomicUsize::new(0), AtomicBool::new(false));
    let (positions, corners) = try_weld(count * 3, |corners| {
        progress.report(progress::PARSING, done.fetch_add(corners.len(), Relaxed), count * 3)?;
        let bytes = records(corners.start / 3..corners.end / 3)?;
        let records = bytes.as_chunks::<RECORD>().0;
        is_colored.fetch_or(records.iter().any(|record| color(record, magics.is_some()).is_some()), Relaxed);
        let triangles: Vec<[Vec3; 3]> = records.iter().map(corners_of).collect();
        Ok::<_, Cause>(triangles.into_flattened())
    })?;

    let mut faces = Faces::default();
    if is_colored.into_inner() {
        let plain = magics.map_or(geometry::vertex_color(&Material::default()), |&[r, g, b]| [r, g, b, 255]);
        let paint = |record| [color(record, magics.is_some()).unwrap_or(plain); 3];
        faces.colors = records(0..count)?.as_chunks().0.iter().map(paint).collect();
    }
    let (origin, positions) = Positions::exact(positions).finish();
    Ok(Solids { origin, positions, corners, faces, names: Vec::new() })
}

#[inline]
fn corners_of(record: &[u8; RECORD]) -> [Vec3; 3] {
    bytemuck::cast(bytemuck::pod_read_unaligned::<[u32; 9]>(&record[12..48]).map(u32::from_le))
}

/// The spare bytes may hold a 15-bit colour. Magics says so in the header, puts red lowest and
/// clears the top bit; VisCAM puts blue lowest and sets it.
#[inline]
fn color(record: &[u8; RECORD], is_magics: bool) -> Option<[u8; 4]> {
    let word = u16::from_le_bytes([record[48], record[49]]);
    let channel = |shift: u16| ((word >> shift & 31) * 255 / 31) as u8;
    match (is_magics, word) {
        (true, 1..0x8000) => Some([channel(0), channel(5), channel(10), 255]),
        (false, 0x8001..=0xfffe) => Some([channel(10), channel(5), channel(0), 255]),
        _ => None,
    }
}

fn read_text(text: &str, context: &mut Context) -> Result<Solids, Cause> {
    let mut words = Words::starting_at(text.as_bytes(), 0);
    let (mut soup, mut polygon, mut solids) = (Positions::default(), Vec::new(), Solids::default());
    let (mut in_facet, mut in_solid) = (false, false);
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
                [polygon[0], pair[0], pair[1]].into_iter().for_each(|corner| soup.push(corner));
                solids.faces.parts.push(solids.names.len().saturating_sub(1) as u32);
            }
            polygon.clear();
            in_facet = false;
            context.progress.report_sometimes(soup.len() / 3, text.len() - words.bytes_left(), text.len())?;
        } else if is("solid") || is("endsolid") || is("end") && words.next_is(&["solid"]) {
            in_solid = is("solid");
            let name = words.name_before("facet");
            if in_solid {
                solids.names.push(String::from_utf8_lossy(name).into_owned());
                limits::INSTANCES.check(solids.names.len())?;
            }
        }
    }
    if in_facet {
        return Err(Cause::Truncated("it ends within a facet".into()));
    } else if in_solid
        && !text.split_whitespace().next_back().is_some_and(|last| last.eq_ignore_ascii_case("endfacet"))
    {
        return Err(Cause::Truncated("it has no `endsolid`".into()));
    } else if in_solid {
        context.warn("no `endsolid`, so the file may be cut short");
    }
    let (origin, soup) = soup.finish();
    let (positions, corners) = weld(soup.len(), |corner| soup[corner]);
    Ok(Solids { origin, positions, corners, ..solids })
}
