//! One table of key bindings, for both dispatch and help.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use rastty::{Grid, Style, text_width};

/// A key as a table names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// A character, in its own letter case.
    Char(char),
    /// Any other key, without Shift.
    Plain(KeyCode),
    /// Any other key, with Shift.
    Shift(KeyCode),
}

impl Key {
    /// The key of an event, unless Ctrl or Alt is held. Shift-Tab is `Plain(KeyCode::BackTab)`.
    pub fn of(event: &KeyEvent) -> Option<Self> {
        // Windows reports AltGr as both.
        let chord = event.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT);
        (chord.bits().count_ones() != 1).then(|| match event.code {
            KeyCode::Char(character) => Self::Char(character),
            code if code != KeyCode::BackTab && event.modifiers.contains(KeyModifiers::SHIFT) => {
                Self::Shift(code)
            }
            code => Self::Plain(code),
        })
    }
}

/// One line of help, and the keys that it stands for.
pub struct Binding<A: 'static> {
    /// The keys as the help shows them.
    pub label: &'static str,
    /// What they do. A binding without help is not shown.
    pub help: &'static str,
    /// Each key and its action; empty for a line about the mouse.
    pub keys: &'static [(Key, A)],
}

/// A [`Binding`], briefly enough for a table.
pub const fn bind<A>(label: &'static str, help: &'static str, keys: &'static [(Key, A)]) -> Binding<A> {
    Binding { label, help, keys }
}

/// Bindings in titled groups.
pub struct Keymap<A: 'static>(pub &'static [(&'static str, &'static [Binding<A>])]);

impl<A: Copy> Keymap<A> {
    /// The bindings of every group.
    pub fn bindings(&self) -> impl Iterator<Item = &'static Binding<A>> {
        self.0.iter().flat_map(|(_, group)| *group)
    }

    /// What a key does.
    pub fn action(&self, event: &KeyEvent) -> Option<A> {
        let pressed = Key::of(event)?;
        let mut keys = self.bindings().flat_map(|binding| binding.keys);
        keys.find(|(key, _)| *key == pressed).map(|&(_, action)| action)
    }

    /// The lines of help: a label with its text, or a title with none.
    fn lines(&self) -> impl Iterator<Item = (&'static str, &'static str)> + Clone {
        self.0.iter().flat_map(|&(title, group)| {
            let shown = group.iter().filter(|binding| !binding.help.is_empty());
            [(title, "")].into_iter().chain(shown.map(|binding| (binding.label, binding.help)))
        })
    }

    /// The lines that start at `first` and fit in `height`, with no title left alone at the end.
    fn column(&self, first: usize, height: usize) -> Column {
        let lines = self.lines().skip(first);
        let ends_in_title = lines.clone().nth(height - 1).is_some_and(|(_, help)| help.is_empty());
        let lines = lines.take(if ends_in_title && height > 1 { height - 1 } else { height });
        let keys = lines.clone().filter(|(_, help)| !help.is_empty());
        let labels = keys.clone().map(|(label, _)| text_width(label)).max().unwrap_or(0);
        let helps = keys.map(|(_, help)| text_width(help)).max().unwrap_or(0);
        Column { first, count: lines.count(), labels, width: labels + 1 + helps }
    }

    fn columns(&self, height: usize) -> impl Iterator<Item = Column> {
        let next = move |last: &Column| Some(self.column(last.first + last.count, height));
        std::iter::successors(Some(self.column(0, height)), next).take_while(|column| column.count > 0)
    }

    /// Draws the help in the middle of the screen, in as few columns as hold it, and returns
    /// whether all of it fitted.
    pub fn draw_help(&self, grid: &mut Grid) -> bool {
        const GAP: usize = 2;
        let tallest = grid.rows().saturating_sub(3).max(1);
        let fewest = self.columns(tallest).count();
        let height = (1..tallest).find(|&height| self.columns(height).count() <= fewest).unwrap_or(tallest);
        let width = self.columns(height).map(|column| column.width + GAP).sum::<usize>() + 4 - GAP;
        let left = grid.columns().saturating_sub(width) / 2;
        let top = grid.rows().saturating_sub(height + 3) / 2;
        grid.panel(left, top, width, height + 2, "Keys");
        self.columns(height).fold(left + 2, |at, column| {
            for (line, (label, help)) in self.lines().skip(column.first).take(column.count).enumerate() {
                grid.text(
                    at,
                    top + 1 + line,
                    label,
                    if help.is_empty() { Style::DIM } else { Style::ACCENT },
                );
                grid.text(at + column.labels + 1, top + 1 + line, help, Style::PANEL);
            }
            at + column.width + GAP
        });
        width <= grid.columns() && height + 2 <= grid.rows()
    }
}

/// A run of lines of help, set side by side with the others.
struct Column {
    first: usize,
    count: usize,
    labels: usize,
    width: usize,
}
