//! What is written over a room: its captions and the menu of nights.

use std::fmt::{self, Display};

use rastty::{Grid, Style, text_width};

use super::body::Stance;
use super::game::Game;
use super::keys::MENU_KEYS;
use super::room::Room;
use super::world::Night;
use crate::ui::keymap::Keymap;
use crate::ui::text::wrapped;

const MENU_WIDTH: usize = 44;
const MOST_CAPTION_ROWS: usize = 4;

/// The room's credit at the top and, while the art is looked at, its remark above row `rows`.
pub fn captions(grid: &mut Grid, rows: usize, room: &Room, stance: &Stance) {
    if rows < 3 * MOST_CAPTION_ROWS {
        return;
    }
    if !room.credit.is_empty() {
        grid.text(0, 0, format_args!(" {} ", room.credit), Style::ACCENT);
    }
    if room.is_looking_at_art(stance) {
        let lines = wrapped(&room.remark, grid.columns().saturating_sub(4)).take(MOST_CAPTION_ROWS);
        for (line, row) in lines.clone().zip(rows - lines.count()..) {
            let column = grid.columns().saturating_sub(text_width(line) + 2) / 2;
            grid.text(column, row, format_args!(" {line} "), Style::PANEL);
        }
    }
}

pub fn title(night: &Night) -> impl Display {
    fmt::from_fn(move |out| match &night.name {
        Some(name) => write!(out, "Night {}: {name}", night.number),
        None => write!(out, "Night {}", night.number),
    })
}

/// The list of nights, scrolled so that the `chosen` one shows.
pub fn menu(grid: &mut Grid, game: &Game, chosen: usize) {
    let nights = &game.world.nights;
    let shown = nights.len().min(grid.rows().saturating_sub(7).max(1));
    let (left, top) =
        (grid.columns().saturating_sub(MENU_WIDTH) / 2, grid.rows().saturating_sub(shown + 6) / 2);
    grid.panel(left, top, MENU_WIDTH, shown + 5, if game.is_over() { "The night is over" } else { "Nights" });
    let first = chosen.saturating_sub(shown / 2).min(nights.len() - shown);
    for (row, index) in (top + 2..).zip(first..first + shown) {
        let (mark, style) = if index == chosen { ('>', Style::ACCENT) } else { (' ', Style::PANEL) };
        let (name, rooms) = (title(&nights[index]).to_string(), nights[index].rooms.len());
        let name = wrapped(&name, MENU_WIDTH - 16).next().unwrap_or_default();
        grid.text(left + 2, row, format_args!("{mark} {name}"), style);
        let plural = if rooms == 1 { "" } else { "s" };
        grid.text(left + MENU_WIDTH - 11, row, format_args!("{rooms:3} room{plural}"), Style::DIM);
    }
    Keymap::new(MENU_KEYS).draw_hints(grid, left + 3, top + shown + 3);
    grid.text(left + 2, top + shown + 4, format_args!(" seed {} ", game.seed()), Style::DIM);
}
