//! Fitting text to the screen.

use std::fmt::{self, Display};

use rastty::{Grid, Style, text_width};

/// Writes a message on up to six rows that end above `row`, and returns the first of them.
pub fn draw_message(grid: &mut Grid, row: usize, text: &str, style: Style) -> usize {
    let lines = wrapped(text, grid.columns().saturating_sub(2));
    let first = row.saturating_sub(lines.clone().take(6).count());
    for (line, row) in lines.zip(first..row) {
        grid.text(0, row, format_args!(" {line} "), style);
    }
    first
}

/// A text in lines of at most `width` columns.
pub fn wrapped(mut rest: &str, width: usize) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || {
        let line;
        (line, rest) = rest.split_at(line_break(rest, width.max(1)));
        (!line.is_empty()).then(|| line.trim_end())
    })
}

/// Where the first line of a text ends: after a space, if there is one.
fn line_break(text: &str, width: usize) -> usize {
    let mut used = 0;
    let overflow = text.char_indices().find(|&(_, character)| {
        used += text_width(character);
        used > width
    });
    overflow.map_or(text.len(), |(at, _)| text[..at].rfind(' ').map_or(at, |space| space + 1))
}

/// The end of a text, in at most so many columns. Names mostly differ at the end.
pub struct Tail<'a>(pub &'a str, pub usize);

impl Display for Tail<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self(text, width) = *self;
        if text_width(text) <= width {
            return out.write_str(text);
        }
        let mut used = 1;
        let kept = text.char_indices().rev().take_while(|&(_, character)| {
            used += text_width(character);
            used <= width
        });
        write!(out, "…{}", &text[kept.last().map_or(text.len(), |(at, _)| at)..])
    }
}
