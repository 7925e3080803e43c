//! The help overlay: a page for each group of keys, and a search through all of them.

use crossterm::event::{KeyCode, KeyEvent};
use rastty::{Grid, Style};

use super::keymap::{HelpLine, Keymap};

const WIDTH: usize = 72;
const KEYS_WIDTH: usize = 17;

/// The open help.
pub struct Help {
    lines: Vec<HelpLine>,
    /// Counts on past the last page, and wraps when drawn.
    page: isize,
    search: Option<String>,
}

impl Help {
    /// Opens the help in `slot`, or closes it.
    pub fn toggle<A: Copy>(slot: &mut Option<Self>, keymap: &Keymap<A>) {
        *slot = slot.is_none().then(|| Self { lines: keymap.help_lines(), page: 0, search: None });
    }

    /// Takes the keys that page, search and close, and says whether it has. The others can be tried
    /// while it is open.
    pub fn take_key(slot: &mut Option<Self>, key: &KeyEvent) -> bool {
        let Some(help) = slot.as_mut().filter(|_| !key.is_release()) else { return false };
        match (key.code, &mut help.search) {
            (KeyCode::Esc, None) => *slot = None,
            (KeyCode::Esc, search) => *search = None,
            (KeyCode::Char(letter), Some(search)) => {
                search.push(letter);
                help.page = 0;
            }
            (KeyCode::Backspace, Some(search)) => _ = search.pop(),
            (KeyCode::Char('/'), search) => *search = Some(String::new()),
            (KeyCode::Right | KeyCode::Down | KeyCode::PageDown | KeyCode::Tab | KeyCode::Char(' '), _) => {
                help.page += 1;
            }
            (KeyCode::Left | KeyCode::Up | KeyCode::PageUp | KeyCode::BackTab, _) => help.page -= 1,
            _ => return false,
        }
        true
    }

    /// Draws in the middle of the screen.
    pub fn draw(&self, grid: &mut Grid) {
        let lines: Vec<_> = self.lines.iter().filter(|line| self.finds(line)).collect();
        let groups = lines.chunk_by(|a, b| a.group == b.group || self.search.is_some());
        let pages: Vec<_> =
            groups.flat_map(|group| group.chunks(grid.rows().saturating_sub(4).max(1))).collect();
        let number = self.page.rem_euclid(pages.len().max(1) as isize) as usize;
        let page = pages.get(number).copied().unwrap_or_default();

        let width = WIDTH.min(grid.columns());
        let height = pages.iter().map(|page| page.len()).max().unwrap_or(1) + 2;
        let left = (grid.columns() - width) / 2;
        let top = grid.rows().saturating_sub(height + 1) / 2;
        let title = match (&self.search, page.first()) {
            (Some(search), _) => format!("Search: {search}_"),
            (None, first) => first.map_or("", |line| line.group).to_owned(),
        };
        grid.panel(left, top, width, height, &title);
        for (row, line) in (top + 1..).zip(page) {
            grid.text(left + 2, row, &line.keys, Style::ACCENT);
            grid.text(left + 2 + KEYS_WIDTH, row, line.help, Style::PANEL);
        }
        if page.is_empty() {
            grid.text(left + 2, top + 1, "no key does that", Style::DIM);
        }
        let footer =
            format_args!(" {}/{}  ←→ more keys  / search  Esc close ", number + 1, pages.len().max(1));
        grid.text(left + 2, top + height - 1, footer, Style::PANEL);
    }

    fn finds(&self, line: &HelpLine) -> bool {
        match self.search.as_deref() {
            None => true,
            Some(key) if key.chars().count() == 1 => line.keys.split(' ').any(|known| known == key),
            Some(words) => {
                format!("{} {}", line.group, line.help).to_lowercase().contains(&words.to_lowercase())
            }
        }
    }
}
