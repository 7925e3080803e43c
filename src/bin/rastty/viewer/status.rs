//! The status line, and the lines of text that stack above it.

use std::fmt::{self, Arguments, Display};

use super::look;
use crate::session::{Figures, Keymap};
use rastty::Settings;
use rastty::{Grid, Style, text_width};

pub const HINT: &str = " ? help ";
/// The columns that a long name may be cut to.
const SHORTEST_NAME: usize = 10;

/// What the status line tells.
pub struct Status<'a> {
    pub name: &'a str,
    /// The model's number in the list, from 1, and the length of the list.
    pub place: (usize, usize),
    pub settings: &'a Settings,
    /// Other switches that are on.
    pub switches: &'a [(&'a str, bool)],
    pub figures: &'a Figures,
}

impl Status<'_> {
    /// Fills the last row. Settings at their defaults are shown only while there is room.
    pub fn draw(&self, grid: &mut Grid) {
        let (row, columns) = (grid.rows().saturating_sub(1), grid.columns());
        let stats = self.figures.stats;
        let about = if stats.simplified { "~" } else { "" };
        let (drawn, total) = (Count(stats.triangles_drawn), Count(stats.triangles));
        let figures = format_args!("  {}  {about}{drawn}/{total} tris ", self.figures);
        let mode = grid.format().mode.name();
        let words = |word: &mut dyn FnMut(Arguments, bool)| {
            self.switches
                .iter()
                .filter(|(_, on)| *on)
                .for_each(|(name, _)| word(format_args!("{name}"), true));
            look::describe(self.settings, word);
            word(format_args!("{mode}"), mode != "half");
        };
        let (number, count) = self.place;
        let place = fmt::from_fn(|out| if count > 1 { write!(out, " {number}/{count}") } else { Ok(()) });
        let mut needed = 1 + text_width(&place) + text_width(figures);
        words(&mut |text, changed| needed += if changed { 1 + text_width(text) } else { 0 });
        let room = columns.saturating_sub(needed + HINT.len()).max(SHORTEST_NAME);

        grid.fill(0, row, columns, 1, Style::PANEL);
        let mut at = grid.text(1, row, Tail(self.name, room), Style::ACCENT);
        let mut spare = columns.checked_sub(needed + at - 1 + HINT.len());
        if spare.is_some() {
            grid.text(columns - HINT.len(), row, HINT, Style::DIM);
        }
        at = grid.text(at, row, &place, Style::DIM);
        at = grid.text(at, row, figures, Style::PANEL);
        words(&mut |text, changed| {
            if changed {
                at = grid.text(at + 1, row, text, Style::ACCENT);
            } else if let Some(left) = spare.and_then(|spare| spare.checked_sub(1 + text_width(text))) {
                spare = Some(left);
                at = grid.text(at + 1, row, text, Style::DIM);
            }
        });
    }
}

/// Writes a keymap on one row, and returns the column after it.
pub fn hints<A: Copy>(keymap: &Keymap<A>, grid: &mut Grid, column: usize, row: usize) -> usize {
    keymap.bindings().fold(column, |at, binding| {
        let at = grid.text(at, row, format_args!(" {}", binding.label), Style::ACCENT);
        grid.text(at, row, format_args!(" {} ", binding.help), Style::DIM)
    })
}

/// Writes a message on up to three rows that end above `row`, and returns the first of them.
pub fn message(grid: &mut Grid, row: usize, text: &str, style: Style) -> usize {
    let lines = wrapped(text, grid.columns().saturating_sub(2));
    let first = row.saturating_sub(lines.clone().take(3).count());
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

/// A count in at most five columns.
struct Count(usize);

impl Display for Count {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            count @ ..100_000 => write!(out, "{count}"),
            count @ ..999_500 => write!(out, "{:.0}k", count as f64 / 1e3),
            count => write!(out, "{:.1}M", count as f64 / 1e6),
        }
    }
}
