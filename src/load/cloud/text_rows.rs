//! Lines of text cut into cells, as scanners, scripts and spreadsheets write them.

use crate::load::text;

/// What parts the cells of a line. A space stands for any run of white space.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Separator(pub u8);

impl Separator {
    pub const SPACE: Self = Self(b' ');

    /// The separator that makes a row of numbers of a line, and how many cells that has. Commas come
    /// last, as beside any other they are decimal.
    pub fn of_row(line: &[u8]) -> Option<(Self, usize)> {
        let count = |separator: Self| {
            let is_list = |cell: &[u8]| cell.ends_with(b",");
            let numbers = separator
                .cells(line)
                .filter(|cell| !is_list(cell) && cell_number(cell, false).is_some())
                .count();
            let cells = separator.cells(line).count();
            // A row may have a label or two, where a title has a number or two.
            ((numbers >= 3 || numbers == 2 && cells == 2) && !separator.cells(line).any(is_list))
                .then_some((separator, cells))
        };
        // Where a tab does not part all numbers, it is only white space.
        let is_several = |cell: &[u8]| {
            cell_number(cell, false).is_none() && Self::SPACE.cells(cell).filter_map(text::number).count() > 1
        };
        let is_mixed = Self(b'\t').cells(line).any(is_several);
        b";|\t ,".iter().filter(|&&byte| byte != b'\t' || !is_mixed).find_map(|&byte| count(Self(byte)))
    }

    /// Without their quotes and the space around them.
    pub fn cells(self, mut line: &[u8]) -> impl Iterator<Item = &[u8]> {
        std::iter::from_fn(move || {
            while let [byte @ (b' ' | b'\t'), rest @ ..] = line
                && (*byte != self.0 || self == Self::SPACE)
            {
                line = rest;
            }
            let quoted = match line {
                [] => return None,
                [b'"', rest @ ..] => memchr::memchr(b'"', rest).map_or(0, |end| end + 2),
                _ => 0,
            };
            let is_end = |byte: &u8| *byte == self.0 || (self == Self::SPACE && *byte == b'\t');
            let end = line[quoted..].iter().position(is_end).map_or(line.len(), |end| quoted + end);
            let cell = if quoted > 0 { &line[1..quoted - 1] } else { &line[..end] };
            line = line.get(end + 1..).unwrap_or_default();
            Some(cell.trim_ascii())
        })
    }
}

pub(super) fn is_comment(line: &[u8]) -> bool {
    let is_error = || {
        ["#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?"]
            .iter()
            .any(|it| line.starts_with(it.as_bytes()))
    };
    matches!(line, [b'#' | b'%', ..] | [b'/', b'/', ..]) && !is_error()
}

/// A number, also with the marks between thousands that spreadsheets add. `has_points` says that
/// other cells have a decimal point, so that `1,234` is a thousand and more.
#[inline]
pub(super) fn cell_number(cell: &[u8], has_points: bool) -> Option<f64> {
    fast_float2::parse(cell).ok().or_else(|| grouped_number(cell, has_points)).or_else(|| text::number(cell))
}

#[cold]
fn grouped_number(cell: &[u8], has_points: bool) -> Option<f64> {
    let cell = str::from_utf8(cell).ok().filter(|cell| cell.ends_with(|c: char| c.is_ascii_digit()))?;
    let decimal = if has_points || cell.rfind('.') > cell.rfind(',') { '.' } else { ',' };
    let (whole, fraction) = cell.rsplit_once(decimal).unwrap_or((cell, "0"));
    let groups: Vec<_> = whole.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
    let is_grouped =
        groups[0].trim_start_matches('-').len() <= 3 && groups[1..].iter().all(|group| group.len() == 3);
    format!("{}.{fraction}", groups.concat()).parse().ok().filter(|_| is_grouped)
}

/// Whether the start of a text soon turns into rows of at least three numbers.
pub(in crate::load) fn looks_like_rows(text: &str) -> bool {
    let lines = text::lines(text.as_bytes()).filter(|line| !is_comment(line)).take(12);
    let widths: Vec<_> = lines.map(|line| Separator::of_row(line).map(|it| it.1)).collect();
    widths.windows(2).any(|pair| pair[0] == pair[1] && pair[0] >= Some(3))
}
