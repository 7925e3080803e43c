//! Binary STL: a header with a count, and a record for each triangle.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use glam::Vec3;

use super::colors::Convention;
use super::solids::StlContents;
use crate::load::context::Context;
use crate::load::error::Cause;
use crate::load::geometry::{self, Positions};
use crate::load::input::Input;
use crate::load::numbers::u32_at;
use crate::load::{limits, progress};
use crate::scene::Material;
use crate::scene::weld::try_weld;

/// Free text and the count.
const HEADER: usize = 84;
/// A normal, three corners and two spare bytes.
const RECORD: usize = 50;

fn stated_count(header: &[u8]) -> Option<usize> {
    u32_at(header, 80).map(|count| count as usize)
}

/// The header of a binary STL may say anything at all, but its count fits the file's length.
pub(in crate::load) fn count_fits(head: &[u8], length: usize) -> bool {
    stated_count(head).is_some_and(|count| {
        count > 0 && (count..count.saturating_add(3)).contains(&((length - HEADER) / RECORD))
    })
}

/// The triangles that follow one header.
struct RecordRun {
    start: usize,
    /// Their numbers in the whole file.
    triangles: Range<usize>,
}

pub(super) fn read(head: &[u8], input: Input, context: &mut Context) -> Result<StlContents, Cause> {
    let sections = sections(head, &input, context)?;
    let count = sections.last().map_or(0, |last| last.triangles.end);
    limits::TRIANGLES.check(count)?;

    let (convention, progress) = (Convention::of(&head[..80]), context.progress);
    let spare = |record: &[u8; RECORD]| u16::from_le_bytes([record[48], record[49]]);
    let (done, is_colored) = (AtomicUsize::new(0), AtomicBool::new(false));
    let (positions, corners) = try_weld(count * 3, &|corners| {
        progress.report(progress::PARSING, done.fetch_add(corners.len(), Relaxed), count * 3)?;
        let bytes = records(&input, &sections, corners.start / 3..corners.end / 3)?;
        let records = bytes.as_chunks::<RECORD>().0;
        is_colored.fetch_or(records.iter().any(|record| convention.shows_color(spare(record))), Relaxed);
        let triangles: Vec<[Vec3; 3]> = records.iter().map(corners_of).collect();
        Ok::<_, Cause>(triangles.into_flattened())
    })?;

    let (origin, positions) = Positions::exact(positions).finish();
    let mut solids = StlContents {
        origin,
        positions,
        corners,
        color: convention.object_color(),
        ..StlContents::default()
    };
    if is_colored.into_inner() {
        let plain = geometry::vertex_color(
            &solids.color.take().map_or_else(Material::default, geometry::colored_material),
        );
        let paint = |record| [convention.face_color(spare(record)).unwrap_or(plain); 3];
        solids.faces.colors = records(&input, &sections, 0..count)?.as_chunks().0.iter().map(paint).collect();
    }
    if sections.len() > 1 {
        for (section, number) in sections.iter().zip(0..) {
            solids.faces.parts.resize(section.triangles.end, number);
            solids.names.push(format!("{} {}", context.stem(), number + 1));
        }
    }
    Ok(solids)
}

/// Finds all triangles, also where the count is too low or whole files were joined end to end.
fn sections(head: &[u8], input: &Input, context: &mut Context) -> Result<Vec<RecordRun>, Cause> {
    let mut stated =
        stated_count(head).ok_or_else(|| Cause::Truncated("it ends within the STL header".into()))?;
    let (mut sections, mut start, mut first) = (Vec::new(), HEADER, 0);
    loop {
        let held = (input.len() - start) / RECORD;
        if stated > held {
            return Err(Cause::Truncated(format!(
                "its header states {stated} triangles, and it holds {held}"
            )));
        }
        let end = start + stated * RECORD;
        let rest = input.piece(end..input.len().min(end + HEADER + 4 * RECORD))?;
        let are_triangles = |bytes: &[u8]| bytes.len() >= RECORD && look_like_triangles(bytes.as_chunks().0);
        let left = input.len() - end;
        let next = stated_count(&rest)
            .filter(|&count| count > 0 && count <= (left - HEADER) / RECORD)
            .filter(|&count| are_triangles(&rest[HEADER..rest.len().min(HEADER + count * RECORD)]))
            .filter(|&count| {
                !left.is_multiple_of(RECORD) || !are_triangles(&rest) || count * RECORD + HEADER == left
            });
        let count = if next.is_none() && are_triangles(&rest) { held } else { stated };
        sections.push(RecordRun { start, triangles: first..first + count });
        limits::INSTANCES.check(sections.len())?;
        if let Some(next) = next {
            context.warn("it is several STL files joined, of which other programs may read only the first");
            (stated, start, first) = (next, end + HEADER, first + count);
            continue;
        }
        // A program that streams its output cannot go back to fill in the count, and leaves zero.
        if count > stated && stated > 0 {
            context.warn(format!("its header states {stated} triangles, and it holds {count}"));
        }
        if count > stated && !left.is_multiple_of(RECORD) {
            context.leave_out("it ends within a triangle, so it may be cut short");
        } else if count == stated && left >= HEADER + RECORD && rest.iter().any(|&byte| byte != rest[0]) {
            context.leave_out(format!("the {left} bytes after its last triangle are not understood"));
        }
        return Ok(sections);
    }
}

/// Text and padding give huge, tiny or equal numbers.
fn look_like_triangles(records: &[[u8; RECORD]]) -> bool {
    let is_text = |record: &[u8; RECORD]| {
        record.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
    };
    let is_usual = |value: &f32| *value == 0.0 || (1e-30..1e12).contains(&value.abs());
    records
        .iter()
        .all(|it| !is_text(it) && corners_of(it).iter().all(|corner| corner.to_array().iter().all(is_usual)))
        && records.iter().map(corners_of).any(|[a, b, c]| a != b || b != c)
}

fn records<'a>(
    input: &'a Input,
    sections: &[RecordRun],
    wanted: Range<usize>,
) -> Result<Cow<'a, [u8]>, Cause> {
    let first = sections.partition_point(|section| section.triangles.end <= wanted.start);
    let mut bytes = Cow::from(&[][..]);
    for RecordRun { start, triangles } in
        sections[first..].iter().take_while(|it| it.triangles.start < wanted.end)
    {
        let place = |triangle: usize| {
            start + (triangle.clamp(triangles.start, triangles.end) - triangles.start) * RECORD
        };
        let piece = input.piece(place(wanted.start)..place(wanted.end))?;
        if bytes.is_empty() { bytes = piece } else { bytes.to_mut().extend_from_slice(&piece) }
    }
    Ok(bytes)
}

#[inline]
fn corners_of(record: &[u8; RECORD]) -> [Vec3; 3] {
    bytemuck::cast(bytemuck::pod_read_unaligned::<[u32; 9]>(&record[12..48]).map(u32::from_le))
}
