//! STL, binary and text. The stored normals are often zero or wrong, so they are not read.

use std::borrow::Cow;

use glam::{DVec3, Vec3};

use super::context::Context;
use super::geometry::{self, Faces, Positions};
use super::text::Words;
use super::{Cause, Counts, format, limits, progress};
use crate::scene::weld::weld;
use crate::scene::{Material, Mesh, Scene, Up};

/// A normal, three corners and two spare bytes.
type Record = [u8; 50];

/// What either encoding gives.
#[derive(Default)]
struct Solids {
    origin: DVec3,
    positions: Vec<Vec3>,
    corners: Vec<u32>,
    faces: Faces,
    names: Vec<String>,
}

pub(super) fn read(bytes: Cow<[u8]>, context: &mut Context) -> Result<Scene, Cause> {
    // Binary files often begin with "solid" too. Their count has a zero byte, or else fits exactly.
    let head = format::text(&bytes[..bytes.len().min(512)]).to_ascii_lowercase();
    let is_text = format::stl_size(&bytes) != Some(bytes.len() as u64)
        && !head.contains('\0')
        && (head.contains("solid") || head.contains("facet"));
    let solids =
        if is_text { read_text(&format::text(&bytes), context) } else { read_binary(&bytes, context) }?;
    drop(bytes);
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

fn read_binary(bytes: &[u8], context: &Context) -> Result<Solids, Cause> {
    let size =
        format::stl_size(bytes).ok_or_else(|| Cause::Truncated("it ends within the STL header".into()))?;
    let (header, (records, rest)) = (&bytes[..80], bytes[84..].as_chunks::<50>());
    let records = match ((size - 84) / 50) as usize {
        // A program that streams its output cannot go back to fill in the count.
        0 if rest.is_empty() => records,
        stated => records.get(..stated).ok_or_else(|| {
            Cause::Truncated(format!("its header states {stated} triangles, and it holds {}", records.len()))
        })?,
    };
    limits::TRIANGLES.check(records.len())?;
    context.progress.check()?;

    let (positions, corners) = weld(records.len() * 3, |corner| {
        let coordinates = records[corner / 3].as_chunks::<12>().0[1 + corner % 3].as_chunks().0;
        Vec3::from_array(std::array::from_fn(|axis| f32::from_le_bytes(coordinates[axis])))
    });
    let (origin, positions) = Positions::exact(positions).finish();
    let faces = Faces { colors: colors(header, records), ..Faces::default() };
    Ok(Solids { origin, positions, corners, faces, names: Vec::new() })
}

/// The spare bytes may hold a 15-bit colour. Magics says so in the header, puts red lowest and
/// clears the top bit; VisCAM puts blue lowest and sets it.
fn colors(header: &[u8], records: &[Record]) -> Vec<[[u8; 4]; 3]> {
    let magics = memchr::memmem::find(header, b"COLOR=").and_then(|at| header[at + 6..].first_chunk::<3>());
    let color = |record: &Record| {
        let word = u16::from_le_bytes([record[48], record[49]]);
        let channel = |shift: u16| ((word >> shift & 31) * 255 / 31) as u8;
        match (magics, word) {
            (Some(_), 1..0x8000) => Some([channel(0), channel(5), channel(10), 255]),
            (None, 0x8001..=0xfffe) => Some([channel(10), channel(5), channel(0), 255]),
            _ => None,
        }
    };
    // Looking at a sample spares plain files a second pass through memory.
    if records.iter().step_by(records.len() / 4096 + 1).all(|record| color(record).is_none()) {
        return Vec::new();
    }
    let plain = magics.map_or(geometry::vertex_color(&Material::default()), |&[r, g, b]| [r, g, b, 255]);
    records.iter().map(|record| [color(record).unwrap_or(plain); 3]).collect()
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
