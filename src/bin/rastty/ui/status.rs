//! The status line: what matters most stays when the screen is narrow.

use std::fmt::Display;

use rastty::{Grid, Mode, Style, text_width};

use super::keymap::Keymap;
use super::text::Tail;
use crate::session::FrameMetrics;

/// The columns that a long name may be cut to.
const SHORTEST_NAME: usize = 14;

/// How soon an item gives way, the first soonest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Spare,
    Low,
    Middle,
    High,
    Highest,
}

struct StatusItem {
    text: String,
    style: Style,
    priority: Priority,
    at_right: bool,
}

/// A name, and the items that follow it.
pub struct StatusLine<'a> {
    name: &'a str,
    items: Vec<StatusItem>,
}

impl<'a> StatusLine<'a> {
    pub fn new(name: &'a str) -> Self {
        Self { name, items: Vec::new() }
    }

    pub fn add(&mut self, text: impl Display, style: Style, priority: Priority) {
        self.items.push(StatusItem { text: format!(" {text}"), style, priority, at_right: false });
    }

    /// Names an action's key at the right.
    pub fn hint<A: Copy>(&mut self, keymap: &Keymap<A>, action: &str, text: &str, priority: Priority) {
        let item =
            |key| StatusItem { text: format!(" {key} {text} "), style: Style::DIM, priority, at_right: true };
        self.items.extend(keymap.keys_of(action).next().map(item));
    }

    /// Adds the frame figures while the picture moves, the mode, and the keys for a sharper one and help.
    pub fn add_session<A: Copy>(&mut self, keymap: &Keymap<A>, metrics: &FrameMetrics, mode: Mode) {
        if metrics.frames_per_second > 0.0 {
            self.add(format_args!(" {metrics}"), Style::PANEL, Priority::Middle);
        }
        match mode {
            Mode::Half => self.add("half", Style::DIM, Priority::Spare),
            _ => self.add(mode.name(), Style::ACCENT, Priority::High),
        }
        if metrics.can_be_sharper {
            self.hint(keymap, "mode", "sharper", Priority::Low);
        }
        self.hint(keymap, "help", "help", Priority::Highest);
    }

    /// Fills the last row.
    pub fn draw(mut self, grid: &mut Grid) {
        let columns = grid.columns();
        let row = grid.rows().saturating_sub(1);
        let width = |items: &[StatusItem]| items.iter().map(|item| text_width(&item.text)).sum::<usize>();
        let name_width = |items: &[StatusItem]| match items.iter().any(|item| item.priority <= Priority::Low)
        {
            true => text_width(self.name),
            false => text_width(self.name).min(SHORTEST_NAME),
        };
        while 1 + name_width(&self.items) + width(&self.items) > columns {
            let Some(least) = (0..self.items.len()).rev().min_by_key(|&item| self.items[item].priority)
            else {
                break;
            };
            self.items.remove(least);
        }
        grid.fill(0, row, columns, 1, Style::PANEL);
        let room = columns.saturating_sub(1 + width(&self.items));
        let (right, left): (Vec<_>, Vec<_>) = self.items.into_iter().partition(|item| item.at_right);
        let after_name = grid.text(1, row, Tail(self.name, room), Style::ACCENT);
        for (start, items) in [(after_name, &left), (columns.saturating_sub(width(&right)), &right)] {
            items.iter().fold(start, |at, item| grid.text(at, row, &item.text, item.style));
        }
    }
}
