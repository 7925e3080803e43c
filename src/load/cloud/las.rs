//! LAS and LAZ, after the ASPRS's "LAS Specification 1.4".

use std::borrow::Cow;
use std::ops::Range;

use super::columns::{self, Column};
use super::laz;
use crate::load::context::Context;
use crate::load::error::Cause;
use crate::load::input::Input;
use crate::load::numbers::NumberType::{self, F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};
use crate::load::{limits, text};
use crate::parallel;
use crate::scene::Scene;

/// The size of a record in each point format, and where its time, colour and infrared stand.
const FORMATS: [(usize, [Option<usize>; 3]); 11] = [
    (20, [None, None, None]),
    (28, [Some(20), None, None]),
    (26, [None, Some(20), None]),
    (34, [Some(20), Some(28), None]),
    (57, [Some(20), None, None]),
    (63, [Some(20), Some(28), None]),
    (30, [Some(22), None, None]),
    (36, [Some(22), Some(30), None]),
    (38, [Some(22), Some(30), Some(36)]),
    (59, [Some(22), None, None]),
    (67, [Some(22), Some(30), Some(36)]),
];

/// A value's name, its place in a record, its type, and its bits if it has not all.
type Value = (&'static str, usize, NumberType, Option<Range<u32>>);

/// What formats 0 to 5 share.
const EARLY_VALUES: [Value; 12] = [
    ("intensity", 12, U16, None),
    ("classification", 15, U8, Some(0..5)),
    ("return_number", 14, U8, Some(0..3)),
    ("number_of_returns", 14, U8, Some(3..6)),
    ("scan_direction_flag", 14, U8, Some(6..7)),
    ("edge_of_flight_line", 14, U8, Some(7..8)),
    ("synthetic", 15, U8, Some(5..6)),
    ("key_point", 15, U8, Some(6..7)),
    ("withheld", 15, U8, Some(7..8)),
    ("scan_angle", 16, I8, None),
    ("user_data", 17, U8, None),
    ("point_source_id", 18, U16, None),
];

/// What formats 6 to 10 share.
const LATE_VALUES: [Value; 14] = [
    ("intensity", 12, U16, None),
    ("classification", 16, U8, None),
    ("return_number", 14, U8, Some(0..4)),
    ("number_of_returns", 14, U8, Some(4..8)),
    ("synthetic", 15, U8, Some(0..1)),
    ("key_point", 15, U8, Some(1..2)),
    ("withheld", 15, U8, Some(2..3)),
    ("overlap", 15, U8, Some(3..4)),
    ("scanner_channel", 15, U8, Some(4..6)),
    ("scan_direction_flag", 15, U8, Some(6..7)),
    ("edge_of_flight_line", 15, U8, Some(7..8)),
    ("user_data", 17, U8, None),
    ("scan_angle", 18, I16, None),
    ("point_source_id", 20, U16, None),
];

const CLASSES: [&str; 23] = [
    "never classified",
    "unclassified",
    "ground",
    "low vegetation",
    "medium vegetation",
    "high vegetation",
    "building",
    "low noise",
    "key point",
    "water",
    "rail",
    "road",
    "overlap",
    "wire guard",
    "wire conductor",
    "transmission tower",
    "wire connector",
    "bridge deck",
    "high noise",
    "overhead structure",
    "ignored ground",
    "snow",
    "temporal exclusion",
];

fn number(bytes: &[u8], place: usize, kind: NumberType) -> Result<f64, Cause> {
    let number = bytes.get(place..).and_then(|rest| kind.read(rest, false));
    number.ok_or_else(|| Cause::Truncated("it ends within the LAS header".into()))
}

pub(in crate::load) fn read(input: Input, context: &mut Context) -> Result<Scene, Cause> {
    let bytes = input.whole(context.progress)?;
    let whole = |place, kind| number(&bytes, place, kind).map(|number| number as usize);
    let (header_size, start, format, stride) =
        (whole(94, U16)?, whole(96, U32)?, whole(104, U8)?, whole(105, U16)?);
    let later_count = if whole(25, U8)? >= 4 && header_size >= 255 { whole(247, U64)? } else { 0 };
    let stated = if later_count > 0 { later_count } else { whole(107, U32)? };
    // LAZ sets one of the top two bits.
    let (is_packed, format) = (format >= 64, format & 63);
    let layout = FORMATS.get(format).filter(|layout| layout.0 <= stride);
    let &(standard_size, [time, color, infrared]) = layout.ok_or_else(|| {
        Cause::Malformed(format!("it has the unknown point format {format}, of {stride} bytes"))
    })?;
    let described =
        bytes.get(header_size..start).ok_or_else(|| Cause::Truncated("it ends before its points".into()))?;
    limits::VERTICES.check(stated)?;

    let records = if is_packed {
        let layout = find_record(described, b"laszip encoded", 22204)
            .ok_or_else(|| Cause::malformed("it does not say how it is compressed"))?;
        Cow::from(laz::unpack(&bytes, start, layout, stated, stride, context.progress)?)
    } else {
        Cow::from(&bytes[start..])
    };
    let count = stated.min(records.len() / stride);
    if count < stated {
        context.leave_out(format!("its header states {stated} points, and it holds {count}"));
    }

    let column = |name: &str, place, kind| Column::new(name, &records, place, stride, kind);
    let mut columns = Vec::new();
    for (name, place, kind, bits) in if format < 6 { &EARLY_VALUES[..] } else { &LATE_VALUES } {
        let labels = if *name == "classification" { CLASSES.map(str::to_owned).into() } else { Vec::new() };
        let scale = if *kind == I16 { 0.006 } else { 1.0 };
        columns.push(Column { bits: bits.clone(), labels, scale, ..column(name, *place, *kind) });
    }
    columns.extend(time.map(|place| column("gps_time", place, F64)));
    columns.extend(infrared.map(|place| column("nir", place, U16)));
    // Every record has room for values that few scanners fill in.
    columns.retain(|it| {
        matches!(&*it.name, "intensity" | "classification")
            || !parallel::all(count, 1 << 14, |mut rows| rows.all(|row| it.get(row) == 0.0))
    });
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        let [scale, offset] = [131, 155].map(|place| number(&bytes, place + 8 * axis, F64));
        columns.push(Column { scale: scale?, offset: offset?, ..column(name, 4 * axis, I32) });
    }
    for (channel, name) in ["red", "green", "blue"].into_iter().enumerate() {
        columns.extend(color.map(|place| column(name, place + 2 * channel, U16)));
    }
    let descriptions = find_record(described, b"LASF_Spec", 4).unwrap_or_default();
    columns.extend(extra_columns(descriptions, standard_size..stride, column)?);
    columns::scene_of(count, columns, context)
}

/// The content of one of the variable-length records that follow the header.
fn find_record<'a>(mut records: &'a [u8], owner: &[u8], id: u16) -> Option<&'a [u8]> {
    loop {
        let header = records.split_off(..54)?;
        let content = records.split_off(..U16.read(&header[20..], false)? as usize)?;
        if header[2..].starts_with(owner) && header[18..20] == id.to_le_bytes() {
            return Some(content);
        }
    }
}

/// The values that a file adds to its records, in the bytes of `room`.
fn extra_columns<'a>(
    descriptions: &[u8],
    mut room: Range<usize>,
    column: impl Fn(&str, usize, NumberType) -> Column<'a>,
) -> Result<Vec<Column<'a>>, Cause> {
    const HAS_SCALE: u8 = 8;
    const HAS_OFFSET: u8 = 16;
    let mut columns = Vec::new();
    for description in descriptions.chunks_exact(192) {
        let (code, options) = (usize::from(description[2]), description[3]);
        let name = text::decode(description[4..36].split(|&byte| byte == 0).next().unwrap_or_default());
        // Type 0 is so many bytes of no meaning, and those past 10 are pairs and triples.
        let Some(code) = code.checked_sub(1) else {
            room.start += usize::from(options);
            continue;
        };
        let (kind, parts) =
            ([U8, I8, U16, I16, U32, I32, U64, I64, F32, F64][code % 10], (code / 10 + 1).min(3));
        for part in 0..parts {
            if room.start + kind.size() > room.end {
                return Ok(columns);
            }
            let stated = |flag, place, usual| {
                if options & flag == 0 { Ok(usual) } else { number(description, place + 8 * part, F64) }
            };
            let name = if parts == 1 { name.to_string() } else { format!("{name}_{part}") };
            columns.push(Column {
                scale: stated(HAS_SCALE, 112, 1.0)?,
                offset: stated(HAS_OFFSET, 136, 0.0)?,
                ..column(&name, room.start, kind)
            });
            room.start += kind.size();
        }
    }
    Ok(columns)
}
