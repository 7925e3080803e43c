//! The rows of a PLY file, in any of its three encodings.

use super::header::{Element, Kind, Role};
use crate::load::text::Words;
use crate::load::{Cause, Progress};

/// One vertex, face or edge.
#[derive(Default)]
pub(super) struct Row {
    values: [f64; Role::Unused as usize + 1],
    /// A negative number comes out as `u32::MAX`.
    pub corners: Vec<u32>,
    pub corner_uvs: Vec<f32>,
}

impl Row {
    #[inline]
    pub fn get<const N: usize>(&self, roles: [Role; N]) -> [f64; N] {
        std::array::from_fn(|i| self.values[roles[i] as usize])
    }
}

#[inline]
pub(super) fn index(value: f64) -> u32 {
    u32::try_from(value as i64).unwrap_or(u32::MAX)
}

/// A stream of numbers.
pub(super) trait Numbers: Clone {
    fn next(&mut self, kind: Kind) -> Result<f64, Cause>;

    /// The fewest bytes that a number can take.
    fn least_size(kind: Kind) -> usize;

    fn bytes_left(&self) -> usize;

    fn list_length(&mut self, kind: Kind, _first_in_row: bool) -> Result<f64, Cause> {
        self.next(kind)
    }

    fn end_row(&mut self) {}

    /// Checks that the rest of the file can hold an element, before memory is reserved for it.
    fn check_room(&self, element: &Element) -> Result<(), Cause> {
        // A list that is declared last is sometimes left out of the rows.
        let needed = element.properties.iter().enumerate().filter(|(i, it)| it.length.is_none() || *i == 0);
        let row: usize = needed.map(|(_, it)| Self::least_size(it.length.unwrap_or(it.kind))).sum();
        if row.saturating_mul(element.count) > self.bytes_left() + 1 {
            let Element { count, name, .. } = element;
            return Err(Cause::Truncated(format!(
                "it has no room for the {count} rows of `{name}` in its header"
            )));
        }
        Ok(())
    }

    /// Hands over each row of an element. `total` is the size of all elements, for the progress.
    #[inline]
    fn read(
        &mut self,
        element: &Element,
        (progress, total): (&Progress, usize),
        mut take: impl FnMut(&Row) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        let mut row = Row::default();
        for step in 0..if element.properties.is_empty() { 0 } else { element.count } {
            for (place, property) in element.properties.iter().enumerate() {
                let Some(length) = property.length else {
                    row.values[property.role as usize] = self.next(property.kind)?;
                    continue;
                };
                let length = self.list_length(length, place == 0)? as u32;
                match property.role {
                    Role::Corners => self.list(length, property.kind, &mut row.corners, index)?,
                    Role::CornerUvs => {
                        self.list(length, property.kind, &mut row.corner_uvs, |value| value as f32)?
                    }
                    _ => self.list(length, property.kind, &mut Vec::new(), drop)?,
                }
            }
            self.end_row();
            take(&row)?;
            progress.report_sometimes(step, total - self.bytes_left(), total)?;
        }
        Ok(())
    }

    #[inline]
    fn list<T>(
        &mut self,
        length: u32,
        kind: Kind,
        list: &mut Vec<T>,
        convert: impl Fn(f64) -> T,
    ) -> Result<(), Cause> {
        list.clear();
        for _ in 0..length {
            list.push(convert(self.next(kind)?));
        }
        Ok(())
    }
}

impl Numbers for Words<'_> {
    #[inline]
    fn next(&mut self, _: Kind) -> Result<f64, Cause> {
        self.number()
    }

    fn least_size(_: Kind) -> usize {
        2
    }

    fn bytes_left(&self) -> usize {
        Words::bytes_left(self)
    }

    #[inline]
    fn list_length(&mut self, _: Kind, first_in_row: bool) -> Result<f64, Cause> {
        if !first_in_row && self.at_line_end() { Ok(0.0) } else { self.number() }
    }

    #[inline]
    fn end_row(&mut self) {
        self.rest_of_line();
    }
}

#[derive(Clone)]
pub(super) struct Binary<'a, const BIG_ENDIAN: bool>(pub &'a [u8]);

impl<const BIG_ENDIAN: bool> Binary<'_, BIG_ENDIAN> {
    /// The next bytes, lowest first.
    #[inline(always)]
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (&(mut bytes), rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        if BIG_ENDIAN {
            bytes.reverse();
        }
        Some(bytes)
    }

    #[inline(always)]
    fn decode(&mut self, kind: Kind) -> Option<f64> {
        Some(match kind {
            Kind::I8 => i8::from_le_bytes(self.take()?).into(),
            Kind::U8 => u8::from_le_bytes(self.take()?).into(),
            Kind::I16 => i16::from_le_bytes(self.take()?).into(),
            Kind::U16 => u16::from_le_bytes(self.take()?).into(),
            Kind::I32 => i32::from_le_bytes(self.take()?).into(),
            Kind::U32 => u32::from_le_bytes(self.take()?).into(),
            Kind::I64 => i64::from_le_bytes(self.take()?) as f64,
            Kind::F32 => f32::from_le_bytes(self.take()?).into(),
            Kind::F64 => f64::from_le_bytes(self.take()?),
        })
    }
}

/// The number that `bytes` begins with.
#[inline(always)]
pub(super) fn number<const BIG_ENDIAN: bool>(bytes: &[u8], kind: Kind) -> f64 {
    Binary::<BIG_ENDIAN>(bytes).decode(kind).unwrap_or(f64::NAN)
}

#[cold]
fn cut_short() -> Cause {
    Cause::Truncated("it has fewer rows than its header states".into())
}

impl<const BIG_ENDIAN: bool> Numbers for Binary<'_, BIG_ENDIAN> {
    #[inline(always)]
    fn next(&mut self, kind: Kind) -> Result<f64, Cause> {
        self.decode(kind).ok_or_else(cut_short)
    }

    fn least_size(kind: Kind) -> usize {
        kind.size()
    }

    fn bytes_left(&self) -> usize {
        self.0.len()
    }
}
