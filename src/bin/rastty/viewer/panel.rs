//! The side panel: the file's facts, and its objects to hide or show alone.

use rastty::{Grid, Model, Style};

use crate::ui::keymap::{KeyTable, Keymap, bind};
use crate::ui::text::Tail;

const WIDTH: usize = 35;
const LABEL_WIDTH: usize = 11;

/// What a key asks of the open panel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PanelAction {
    Move(isize),
    Hide,
    Alone,
}

/// While the panel is open, these come first.
#[rustfmt::skip]
pub const PANEL_KEYS: KeyTable<PanelAction> = &[("", &[
    bind("choose", &[("up", "up", PanelAction::Move(-1)), ("down", "down", PanelAction::Move(1))]),
    bind("", &[("page-up", "pageup", PanelAction::Move(-10)), ("page-down", "pagedown", PanelAction::Move(10))]),
    bind("hide", &[("hide", "enter", PanelAction::Hide)]),
    bind("alone", &[("alone", "/", PanelAction::Alone)]),
])];

pub struct Panel {
    facts: Vec<(&'static str, String)>,
    chosen: usize,
    /// The object on the list's first row.
    scroll: usize,
    /// Where the list was last drawn: its first column, first row and number of rows.
    list: [usize; 3],
}

impl Panel {
    pub fn new(facts: Vec<(&'static str, String)>) -> Self {
        Self { facts, chosen: 0, scroll: 0, list: [0; 3] }
    }

    /// The share of a screen's width that the model gives up, unless that would leave it too little.
    pub fn share_of(columns: usize) -> f32 {
        if columns >= 2 * WIDTH { WIDTH as f32 / columns as f32 } else { 0.0 }
    }

    pub fn apply(&mut self, action: PanelAction, hidden: &mut [bool]) {
        let Some(last) = hidden.len().checked_sub(1) else { return };
        let chosen = self.chosen.min(last);
        match action {
            PanelAction::Move(by) => self.chosen = chosen.saturating_add_signed(by).min(last),
            PanelAction::Hide => hidden[chosen] ^= true,
            PanelAction::Alone => {
                let is_alone =
                    hidden.iter().enumerate().all(|(object, &hidden)| hidden == (object != chosen));
                hidden.fill(!is_alone);
                hidden[chosen] = false;
            }
        }
    }

    /// Chooses the object on a cell, if the list is there.
    pub fn point_at(&mut self, column: usize, row: usize) -> bool {
        let [left, top, rows] = self.list;
        let on_list = column >= left && (top..top + rows).contains(&row);
        if on_list {
            self.chosen = self.scroll + row - top;
        }
        on_list
    }

    /// Draws at the right of a picture `rows` high.
    pub fn draw(&mut self, grid: &mut Grid, rows: usize, name: &str, model: &Model) {
        let objects = &model.scene().objects;
        let left = grid.columns().saturating_sub(WIDTH);
        let top = self.facts.len() + 2;
        let shown = objects.len().min(rows.saturating_sub(top + 1).max(1));
        grid.panel(left, 0, WIDTH, top + shown + 1, "");
        grid.text(left + 2, 0, format_args!(" {} ", Tail(name, WIDTH - 6)), Style::ACCENT);
        for (row, (label, value)) in (1..).zip(&self.facts) {
            grid.text(left + 2, row, label, Style::DIM);
            grid.text(left + 2 + LABEL_WIDTH, row, value, Style::PANEL);
        }
        grid.text(left + 2, top - 1, "objects", Style::DIM);
        grid.text(left + 2 + LABEL_WIDTH, top - 1, objects.len(), Style::PANEL);

        self.scroll = self.scroll.min(self.chosen).max((self.chosen + 1).saturating_sub(shown.max(1)));
        self.scroll = self.scroll.min(objects.len() - shown);
        self.list = [left, top, shown];
        for (row, object) in (top..top + shown).zip(self.scroll..) {
            let (tick, style) = if model.hidden[object] { (' ', Style::DIM) } else { ('x', Style::PANEL) };
            let (pointer, style) = if object == self.chosen { ('>', Style::ACCENT) } else { (' ', style) };
            let at = grid.text(left + 2, row, format_args!("{pointer} [{tick}] "), style);
            match objects[object].as_str() {
                "" => grid.text(at, row, format_args!("object {}", object + 1), style),
                name => grid.text(at, row, Tail(name, WIDTH - 10), style),
            };
        }
        Keymap::new(PANEL_KEYS).draw_hints(grid, left + 1, top + shown);
    }
}
