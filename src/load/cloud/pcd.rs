//! The Point Cloud Library's PCD: as text, in binary rows, or in compressed columns.

use super::columns::{self, Column};
use super::text_rows::Separator;
use crate::load::context::Context;
use crate::load::error::{Cause, excerpt};
use crate::load::input::Input;
use crate::load::numbers::{NumberType, u32_at};
use crate::load::{limits, text};
use crate::parallel;
use crate::scene::{Scene, Up};

/// A value of each point, or several under one name.
struct PcdField {
    name: String,
    kind: NumberType,
    count: usize,
}

impl PcdField {
    fn size(&self) -> usize {
        self.kind.size() * self.count
    }

    /// Blue, green and red are the low bytes of a word, which may pose as a float.
    fn is_packed_color(&self) -> bool {
        matches!(&*self.name, "rgb" | "rgba") && self.size() == 4
    }

    /// `bytes` begins with the first point's values.
    fn columns<'a>(&self, bytes: &'a [u8], stride: usize) -> Vec<Column<'a>> {
        let column = |name: String, place, kind| Column::new(name, bytes, place, stride, kind);
        match self.count {
            // Padding.
            _ if self.name == "_" => Vec::new(),
            _ if self.is_packed_color() => ["blue", "green", "red"]
                .into_iter()
                .zip(0..)
                .map(|(it, place)| column(it.into(), place, NumberType::U8))
                .collect(),
            1 => vec![column(self.name.clone(), 0, self.kind)],
            count => (0..count)
                .map(|nth| column(format!("{}_{nth}", self.name), nth * self.kind.size(), self.kind))
                .collect(),
        }
    }
}

struct PcdHeader {
    attributes: Vec<PcdField>,
    points: usize,
    /// The points are the pixels of a depth camera.
    is_organized: bool,
    encoding: String,
    length: usize,
}

impl PcdHeader {
    fn parse(bytes: &[u8]) -> Result<Self, Cause> {
        let (mut statements, mut length) = (Vec::<Vec<String>>::new(), None);
        for line in text::lines(bytes).take(1000) {
            statements.push(text::decode(line).split_whitespace().map(str::to_owned).collect());
            if line.get(..4).is_some_and(|start| start.eq_ignore_ascii_case(b"DATA")) {
                let start = line.as_ptr().addr() - bytes.as_ptr().addr();
                let end = memchr::memchr(b'\n', &bytes[start..]).or(text::line_end(&bytes[start..]));
                length = Some(end.map_or(bytes.len(), |end| start + end + 1));
                break;
            }
        }
        let length = length.ok_or_else(|| Cause::Truncated("the PCD header has no end".into()))?;
        let values = |keyword: &str| {
            let statement = statements
                .iter()
                .find(|words| words.first().is_some_and(|it| it.eq_ignore_ascii_case(keyword)));
            statement.map_or(&[][..], |words| &words[1..])
        };
        let number = |keyword, place: usize| values(keyword).get(place)?.parse::<usize>().ok();
        let attribute = |(place, name): (usize, &String)| {
            let letter =
                values("type").get(place).map_or("f".to_owned(), |letter| letter.to_ascii_lowercase());
            let kind = NumberType::of(&letter, number("size", place).unwrap_or(4));
            let kind = kind.ok_or_else(|| {
                Cause::Malformed(format!("the field {} has an unknown type", excerpt(name.as_bytes())))
            })?;
            let count = number("count", place).unwrap_or(1);
            limits::FIELDS.check(count).map(|()| PcdField { name: name.clone(), kind, count })
        };
        let attributes: Vec<_> = values("fields")
            .iter()
            .chain(values("columns"))
            .enumerate()
            .map(attribute)
            .collect::<Result<_, _>>()?;
        limits::FIELDS.check(attributes.len().max(attributes.iter().map(|it| it.count).sum()))?;
        let height = number("height", 0).unwrap_or(1);
        let points = number("points", 0).or(number("width", 0).and_then(|width| width.checked_mul(height)));
        let points = points.filter(|_| attributes.iter().any(|it| it.count > 0));
        let points =
            points.ok_or_else(|| Cause::malformed("its header states no fields or no number of points"))?;
        limits::VERTICES.check(points)?;
        // A spinning lidar's points are in rows too, but in far fewer than columns.
        let is_organized = height > 1 && points / height / 4 < height;
        Ok(Self {
            attributes,
            points,
            is_organized,
            encoding: values("data").concat().to_ascii_lowercase(),
            length,
        })
    }
}

pub(in crate::load) fn read(input: Input, context: &mut Context) -> Result<Scene, Cause> {
    let bytes = input.without_mark(context.progress)?.whole(context.progress)?;
    let mut header = PcdHeader::parse(&bytes)?;
    let (body, is_compressed) = (&bytes[header.length..], header.encoding == "binary_compressed");
    let row_size = |header: &PcdHeader| header.attributes.iter().map(PcdField::size).sum::<usize>();
    let decoded = match &*header.encoding {
        "ascii" => rows_of_text(&bytes, &mut header)?,
        "binary" => Vec::new(),
        "binary_compressed" => unpack(body, header.points * row_size(&header))?,
        other => {
            return Err(Cause::Malformed(format!(
                "its data is in the unknown form {}",
                excerpt(other.as_bytes())
            )));
        }
    };
    let (data, stride) = (if header.encoding == "binary" { body } else { &decoded }, row_size(&header));
    let count = header.points.min(data.len() / stride);
    if count < header.points {
        context.leave_out(format!("its header states {} points, and it holds {count}", header.points));
    }

    let (mut columns, mut start) = (Vec::new(), 0);
    for attribute in &header.attributes {
        let bytes = data.get(start..).unwrap_or_default();
        columns.extend(attribute.columns(bytes, if is_compressed { attribute.size() } else { stride }));
        start += attribute.size() * if is_compressed { count } else { 1 };
    }
    if header.is_organized {
        context.up = Up::NegY;
    }
    columns::scene_of(count, columns, context)
}

/// Turns text into binary rows, and changes the header's types to suit. A last row that is cut short
/// is dropped.
fn rows_of_text(text: &[u8], header: &mut PcdHeader) -> Result<Vec<u8>, Cause> {
    let write_row = |line: &[u8], rows: &mut Vec<u8>| {
        let mut cells = Separator::SPACE.cells(line);
        for attribute in &header.attributes {
            for _ in 0..attribute.count {
                let number = text::number(cells.next()?)?;
                if attribute.is_packed_color() && attribute.count == 1 {
                    // Some writers print the word, and some the float that has its bits.
                    rows.extend(
                        if number.fract() == 0.0 && (0.0..=u32::MAX.into()).contains(&number) {
                            number as u32
                        } else {
                            (number as f32).to_bits()
                        }
                        .to_le_bytes(),
                    );
                } else {
                    rows.extend(number.to_le_bytes());
                }
            }
        }
        Some(())
    };
    let end = text.trim_ascii_end().as_ptr_range().end.addr();
    let read_piece = |range| {
        let mut rows = Vec::new();
        for line in text::lines(&text[range]) {
            if write_row(line, &mut rows).is_none() && line.as_ptr_range().end.addr() != end {
                return Err(Cause::Malformed(format!("cannot read the row {}", excerpt(line))));
            }
        }
        Ok(rows)
    };
    let pieces = parallel::try_collect(text::pieces(text, header.length).into_iter(), read_piece)?;
    for attribute in header.attributes.iter_mut().filter(|it| !(it.is_packed_color() && it.count == 1)) {
        attribute.kind = NumberType::F64;
    }
    Ok(pieces.concat())
}

/// Undoes LZF, after the packed and the unpacked size. A control byte below 32 counts bytes that
/// follow as they are. Any other begins the length and the distance of bytes to repeat.
fn unpack(body: &[u8], size: usize) -> Result<Vec<u8>, Cause> {
    let packed = u32_at(body, 0).and_then(|length| body.get(8..)?.get(..length as usize));
    let mut packed =
        packed.ok_or_else(|| Cause::Truncated("it is smaller than its compressed data".into()))?;
    limits::check_unpacked(packed.len(), size as u64)?;
    let mut bytes = Vec::with_capacity(size);
    let mut step = |bytes: &mut Vec<u8>| {
        let control = usize::from(*packed.split_off_first()?);
        if control < 32 {
            bytes.extend_from_slice(packed.split_off(..=control)?);
            return Some(());
        }
        let more = if control >> 5 == 7 { usize::from(*packed.split_off_first()?) } else { 0 };
        let start =
            bytes.len().checked_sub(((control & 31) << 8 | usize::from(*packed.split_off_first()?)) + 1)?;
        // What is repeated may run on into the repetition itself.
        (start..start + (control >> 5) + more + 2).for_each(|place| bytes.push(bytes[place]));
        Some(())
    };
    while bytes.len() < size {
        step(&mut bytes).ok_or_else(|| Cause::malformed("its compressed data is broken"))?;
    }
    Ok(bytes)
}
