//! Gaussian splats in PLY: as trainers write them, and as PlayCanvas compresses them.

use std::f32::consts::SQRT_2;

use glam::{Vec3, Vec4};

use super::header::{Encoding, PlyElement, PlyHeader};
use super::table::{RowSlot, Table};
use crate::load::context::Context;
use crate::load::error::Cause;
use crate::load::input::Input;
use crate::load::numbers::NumberType;
use crate::load::splats::gather::{Splat, display_color, from_smallest_three, gather, sigmoid};
use crate::load::text::Words;
use crate::scene::Scene;

/// The splats that share their ranges in a compressed file.
const CHUNK: usize = 256;

pub(super) fn are_in(header: &PlyHeader) -> bool {
    let has = |name| header.elements.iter().any(|it| it.name == "vertex" && it.named(name).is_some());
    let has_faces = header.elements.iter().any(|it| it.name == "face" && it.count > 0);
    !has_faces
        && (["x", "scale_0", "scale_1", "rot_3", "opacity", "f_dc_0"].into_iter().all(has)
            || has("packed_rotation"))
}

pub(super) fn read(header: &PlyHeader, input: &Input, context: &mut Context) -> Result<Scene, Cause> {
    if header.encoding == Encoding::Text {
        let (header, input) = as_binary(header, input)?;
        return read(&header, &input, context);
    }
    let tables = Table::all(header, input, context.progress);
    let tables = tables.ok_or_else(|| Cause::Truncated("it has fewer rows than its header states".into()))?;
    let table = |name: &str| tables.iter().find(|table| table.element.name == name);
    let vertices = table("vertex").ok_or(Cause::NoGeometry("it has no splats"))?;
    match table("chunk") {
        Some(chunks) => read_compressed(chunks, vertices, table("sh"), context),
        None => read_trained(vertices, context),
    }
}

/// Hardly any splats are saved as text, so they are not given a reader of their own.
fn as_binary(header: &PlyHeader, input: &Input) -> Result<(PlyHeader, Input<'static>), Cause> {
    let text = input.piece(0..input.len())?;
    let (mut words, mut bytes) = (Words::starting_at(&text, header.length), Vec::new());
    let mut elements: Vec<PlyElement> = header.elements.clone();
    for element in &mut elements {
        element.properties.iter_mut().for_each(|property| property.kind = NumberType::F64);
        for _ in 0..element.count.saturating_mul(element.properties.len()) {
            bytes.extend(words.number()?.to_le_bytes());
        }
    }
    Ok((
        PlyHeader { encoding: Encoding::LittleEndian, elements, length: 0, ..header.clone() },
        Input::Memory(bytes.into()),
    ))
}

fn columns<const N: usize>(table: &Table, names: [&str; N]) -> Result<[RowSlot; N], Cause> {
    let mut columns = [(0, NumberType::U8); N];
    for (column, name) in columns.iter_mut().zip(names) {
        *column =
            table.column(name).ok_or_else(|| Cause::Malformed(format!("its splats have no `{name}`")))?;
    }
    Ok(columns)
}

/// The columns of red, green and blue for each harmonic. A file has all of red first.
fn harmonic_columns(table: &Table) -> Vec<[RowSlot; 3]> {
    let all: Vec<_> = (0..72).map_while(|number| table.column(&format!("f_rest_{number}"))).collect();
    let each = all.len() / 3;
    (0..each).map(|number| [0, 1, 2].map(|channel| all[channel * each + number])).collect()
}

fn read_trained(table: &Table, context: &mut Context) -> Result<Scene, Cause> {
    let position = columns(table, ["x", "y", "z"])?;
    let color = columns(table, ["f_dc_0", "f_dc_1", "f_dc_2"])?;
    let rotation = columns(table, ["rot_1", "rot_2", "rot_3", "rot_0"])?;
    let [scale_0, scale_1, opacity] = columns(table, ["scale_0", "scale_1", "opacity"])?;
    // Surfels are flat, and have no third scale.
    let scale_2 = table.column("scale_2");
    let harmonics = harmonic_columns(table);
    gather(table.element.count, harmonics.len(), context, |range, emit| {
        let mut splat = Splat::default();
        for row in table.rows(range.start, range.len())?.chunks_exact(table.stride) {
            let get = |column| table.float(row, column);
            splat.position = position.map(get).into();
            splat.scale = Vec3::new(get(scale_0), get(scale_1), scale_2.map_or(-16.0, get)).exp();
            splat.rotation = rotation.map(get).into();
            splat.color = display_color(color.map(get).into());
            splat.opacity = sigmoid(get(opacity));
            splat
                .harmonics
                .iter_mut()
                .zip(&harmonics)
                .for_each(|(values, &[r, g, b])| *values = [get(r), get(g), get(b)]);
            emit(&splat);
        }
        Ok(())
    })
}

/// Each attribute is packed in 32 bits, as fractions of a range that its chunk states.
fn read_compressed(
    chunks: &Table,
    table: &Table,
    rest: Option<&Table>,
    context: &mut Context,
) -> Result<Scene, Cause> {
    let count = table.element.count;
    if chunks.element.count < count.div_ceil(CHUNK) || rest.is_some_and(|rest| rest.element.count < count) {
        return Err(Cause::malformed("it has too few chunks or harmonics for its splats"));
    }
    let packed = columns(table, ["packed_position", "packed_rotation", "packed_scale", "packed_color"])?;
    let range_of = |names: [&str; 3]| {
        let [min, max] = ["min", "max"].map(|end| {
            columns(chunks, names.map(|name| format!("{end}_{name}")).each_ref().map(String::as_str))
        });
        Ok::<_, Cause>([min?, max?])
    };
    let (positions, scales) = (range_of(["x", "y", "z"])?, range_of(["scale_x", "scale_y", "scale_z"])?);
    // Early files have no range for colours.
    let colors = range_of(["r", "g", "b"]).ok();
    let harmonics = rest.map(harmonic_columns).unwrap_or_default();
    let all_chunks = chunks.rows(0, count.div_ceil(CHUNK))?;

    let fraction = |bits: u32, shift: u32, width: u32| {
        (bits >> shift & ((1 << width) - 1)) as f32 / ((1 << width) - 1) as f32
    };
    let vector = |bits: u32| Vec3::new(fraction(bits, 21, 11), fraction(bits, 11, 10), fraction(bits, 0, 11));
    gather(count, harmonics.len(), context, |range, emit| {
        let rows = table.rows(range.start, range.len())?;
        let rest_rows = rest.map(|rest| rest.rows(range.start, range.len())).transpose()?.unwrap_or_default();
        let mut splat = Splat::default();
        for (place, row) in rows.chunks_exact(table.stride).enumerate() {
            let chunk = &all_chunks[(range.start + place) / CHUNK * chunks.stride..];
            let within = |range: [[RowSlot; 3]; 2], shares: Vec3| {
                let [min, max] = range.map(|end| Vec3::from(end.map(|column| chunks.float(chunk, column))));
                min + (max - min) * shares
            };
            let [position, rotation, scale, color] = packed.map(|column| table.number(row, column) as u32);
            splat.position = within(positions, vector(position));
            splat.scale = within(scales, vector(scale)).exp();
            let smallest = [20, 10, 0].map(|shift| (fraction(rotation, shift, 10) - 0.5) * SQRT_2);
            let [w, x, y, z] = from_smallest_three(smallest, (rotation >> 30) as usize);
            splat.rotation = Vec4::new(x, y, z, w);
            let shares = [24, 16, 8].map(|shift| fraction(color, shift, 8)).into();
            splat.color = colors.map_or(shares, |range| within(range, shares));
            splat.opacity = fraction(color, 0, 8);
            if let Some(rest) = rest {
                let value =
                    |column| (rest.float(&rest_rows[place * rest.stride..], column) + 0.5) / 32.0 - 4.0;
                splat
                    .harmonics
                    .iter_mut()
                    .zip(&harmonics)
                    .for_each(|(values, columns)| *values = columns.map(value));
            }
            emit(&splat);
        }
        Ok(())
    })
}
