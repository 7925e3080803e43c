//! The rows of a PLY file, in any of its three encodings.

use glam::Vec2;

use super::header::{PlyElement, Role};
use crate::load::error::Cause;
use crate::load::numbers::NumberType;
use crate::load::progress::Progress;
use crate::load::text::Words;

/// One vertex, face or edge.
#[derive(Default)]
pub(super) struct Row {
    values: [f64; Role::Unused as usize + 1],
    /// A negative number comes out as `u32::MAX`.
    pub corners: Vec<u32>,
    pub corner_uvs: Vec<f32>,
    pub fields: Vec<f64>,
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

pub(super) fn from_top([u, v]: [f32; 2]) -> Vec2 {
    Vec2::new(u, 1.0 - v)
}

pub(super) fn missing_vertex(vertices: usize) -> Cause {
    Cause::Malformed(format!("a face or an edge refers to a vertex beyond the {vertices} in the file"))
}

/// A stream of numbers.
pub(super) trait Numbers: Clone + Send {
    fn next(&mut self, kind: NumberType) -> Result<f64, Cause>;

    /// The fewest bytes that a number can take.
    fn least_size(kind: NumberType) -> usize;

    fn bytes_left(&self) -> usize;

    fn bytes_read(&self, total: usize) -> usize {
        total - self.bytes_left()
    }

    fn list_length(&mut self, kind: NumberType, _first_in_row: bool) -> Result<f64, Cause> {
        self.next(kind)
    }

    fn end_row(&mut self) {}

    /// Takes the next rows as streams of their own, each with its count, where they can be found
    /// without reading them.
    fn split_off_rows(&mut self, _count: usize) -> Option<Vec<(Self, usize)>> {
        None
    }

    /// Checks that the rest of the file can hold an element, before memory is reserved for it.
    fn check_room(&self, element: &PlyElement) -> Result<(), Cause> {
        // A list that is declared last is sometimes left out of the rows.
        let needed = element.properties.iter().enumerate().filter(|(i, it)| it.length.is_none() || *i == 0);
        let row: usize = needed.map(|(_, it)| Self::least_size(it.length.unwrap_or(it.kind))).sum();
        if row.saturating_mul(element.count) > self.bytes_left() + 1 {
            let PlyElement { count, name, .. } = element;
            return Err(Cause::Truncated(format!(
                "it has no room for the {count} rows of `{name}` in its header"
            )));
        }
        Ok(())
    }

    /// Hands over `count` rows of an element. `total` is the size of all elements, for the progress.
    #[inline]
    fn read(
        &mut self,
        element: &PlyElement,
        count: usize,
        (progress, total): (&Progress, usize),
        mut take: impl FnMut(&Row) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        let mut row = Row::default();
        for step in 0..if element.properties.is_empty() { 0 } else { count } {
            row.fields.clear();
            for (place, property) in element.properties.iter().enumerate() {
                let Some(length) = property.length else {
                    let value = self.next(property.kind)?;
                    row.values[property.role as usize] = value;
                    if property.role == Role::Field {
                        row.fields.push(value);
                    }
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
            progress.report_sometimes(step, self.bytes_read(total), total)?;
        }
        Ok(())
    }

    #[inline]
    fn list<T>(
        &mut self,
        length: u32,
        kind: NumberType,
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
    fn next(&mut self, kind: NumberType) -> Result<f64, Cause> {
        if kind.is_float() { self.number() } else { self.likely_whole_number() }
    }

    fn least_size(_: NumberType) -> usize {
        2
    }

    fn bytes_left(&self) -> usize {
        Words::bytes_left(self)
    }

    fn bytes_read(&self, _: usize) -> usize {
        Words::bytes_read(self)
    }

    #[inline]
    fn list_length(&mut self, _: NumberType, first_in_row: bool) -> Result<f64, Cause> {
        if !first_in_row && self.at_line_end() { Ok(0.0) } else { self.likely_whole_number() }
    }

    #[inline]
    fn end_row(&mut self) {
        self.rest_of_line();
    }

    /// A row is nearly always a line. If one is more, its run ends too early, and fails.
    fn split_off_rows(&mut self, count: usize) -> Option<Vec<(Self, usize)>> {
        const RUN: usize = 1 << 13;
        let lengths = (0..count).step_by(RUN).map(|first| RUN.min(count - first));
        lengths.map(|length| Some((self.split_off_lines(length)?, length))).collect()
    }
}

#[derive(Clone)]
pub(super) struct Binary<'a, const BIG_ENDIAN: bool>(pub &'a [u8]);

#[cold]
fn cut_short() -> Cause {
    Cause::Truncated("it has fewer rows than its header states".into())
}

impl<const BIG_ENDIAN: bool> Numbers for Binary<'_, BIG_ENDIAN> {
    #[inline(always)]
    fn next(&mut self, kind: NumberType) -> Result<f64, Cause> {
        let number = kind.read(self.0, BIG_ENDIAN).ok_or_else(cut_short)?;
        self.0 = &self.0[kind.size()..];
        Ok(number)
    }

    fn least_size(kind: NumberType) -> usize {
        kind.size()
    }

    fn bytes_left(&self) -> usize {
        self.0.len()
    }
}
