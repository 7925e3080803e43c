//! The side panel: pages of facts, and of things to hide or to move.

use crossterm::event::MouseButton;
use rastty::{Grid, Style};

use super::pages::{PanelAction, PanelPage, PanelRow};
use crate::document::contents::Document;
use crate::ui::key::Key;
use crate::ui::labels::ink;
use crate::ui::text::wrapped;

const WIDTH: usize = 38;
const LABEL_WIDTH: usize = 11;

pub struct Panel {
    pages: Vec<PanelPage>,
    pub page: PanelPage,
    facts: Vec<(&'static str, String)>,
    chosen: usize,
    /// The index of the list's first row.
    scroll: usize,
    /// Where the list was last drawn: its first column, first row and number of rows.
    list: [usize; 3],
}

impl Panel {
    pub fn new(document: &Document) -> Self {
        let pages = PanelPage::all_for(document);
        Self { page: pages[0], pages, facts: document.facts(), chosen: 0, scroll: 0, list: [0; 3] }
    }

    /// Follows a new document or a new colouring, and stays on its page if that is still there.
    pub fn refresh(&mut self, document: &Document) {
        let earlier = std::mem::replace(self, Self::new(document));
        if self.pages.contains(&earlier.page) {
            self.page = earlier.page;
            self.chosen = earlier.chosen.min(self.page.count(document).saturating_sub(1));
            self.scroll = earlier.scroll;
        }
    }

    /// The share of a screen's width that the model gives up, unless that would leave it too little.
    pub fn share_of(columns: usize) -> f32 {
        if columns >= 2 * WIDTH { WIDTH as f32 / columns as f32 } else { 0.0 }
    }

    /// The group to pick out in the picture.
    pub fn highlight(&self, document: &Document) -> Option<usize> {
        (self.page == PanelPage::Objects && document.groups().count() > 1 && document.comparison.is_none())
            .then_some(self.chosen)
    }

    pub fn apply(&mut self, action: PanelAction, document: &mut Document) {
        let count = self.page.count(document);
        match action {
            PanelAction::NextPage => {
                self.page = *self
                    .pages
                    .iter()
                    .skip_while(|&&page| page != self.page)
                    .nth(1)
                    .unwrap_or(&self.pages[0]);
                self.chosen = 0;
                self.scroll = 0;
            }
            PanelAction::Move(by) if self.page == PanelPage::Print => {
                self.scroll = self.scroll.saturating_add_signed(by)
            }
            PanelAction::Move(by) => {
                self.chosen = self.chosen.saturating_add_signed(by).min(count.saturating_sub(1))
            }
            _ if self.chosen < count => self.page.apply(action, self.chosen, document),
            _ => {}
        }
    }

    /// What a click on a cell asks for, if the panel is there. A row of the list becomes the chosen one.
    pub fn click(&mut self, [column, row]: [usize; 2], button: MouseButton) -> Option<PanelAction> {
        let [left, top, rows] = self.list;
        match row {
            _ if column < left || row >= top + rows => None,
            0 => Some(PanelAction::NextPage),
            _ if row < top || self.page == PanelPage::Print => Some(PanelAction::Move(0)),
            _ => {
                self.chosen = self.scroll + row - top;
                Some(if button == MouseButton::Right { PanelAction::Alone } else { PanelAction::Hide })
            }
        }
    }

    /// Draws at the right of a picture `rows` high. `page_key` turns to the next page.
    pub fn draw(&mut self, grid: &mut Grid, rows: usize, document: &Document, page_key: Option<Key>) {
        let left = grid.columns().saturating_sub(WIDTH);
        let facts = if self.page == PanelPage::Objects { &self.facts[..] } else { &[] };
        let text = if self.page == PanelPage::Print { answer_lines(document) } else { Vec::new() };
        let count = self.page.count(document) + text.len();
        let top = facts.len() + 1;
        let shown = count.min(rows.saturating_sub(top + 1).max(1));
        grid.panel(left, 0, WIDTH, top + shown + 1, "");
        let mut at = left + 1;
        for &page in &self.pages {
            at = grid.text(
                at,
                0,
                format_args!(" {}", page.title()),
                if page == self.page { Style::ACCENT } else { Style::DIM },
            );
        }
        at = grid.text(at, 0, ' ', Style::DIM);
        if let Some(key) = page_key.filter(|_| self.pages.len() > 1 && at + 7 < left + WIDTH) {
            grid.text(at, 0, format_args!("({key} next)"), Style::DIM);
        }
        for (row, (label, value)) in (1..).zip(facts) {
            grid.text(left + 2, row, label, Style::DIM);
            grid.text(left + 2 + LABEL_WIDTH, row, value, Style::PANEL);
        }

        if text.is_empty() {
            self.scroll = self.scroll.clamp((self.chosen + 1).saturating_sub(shown.max(1)), self.chosen);
        }
        self.scroll = self.scroll.min(count - shown);
        self.list = [left, top, shown];
        for (row, index) in (top..top + shown).zip(self.scroll..) {
            if let Some((line, style)) = text.get(index) {
                grid.text(left + 2, row, line, *style);
                continue;
            }
            let PanelRow { text, is_dim, swatch } = self.page.row(document, index, WIDTH - 7);
            let style = if index == self.chosen {
                Style::ACCENT
            } else if is_dim {
                Style::DIM
            } else {
                Style::PANEL
            };
            grid.text(left + 1, row, if index == self.chosen { '>' } else { ' ' }, style);
            let at = swatch.map_or(left + 3, |color| grid.text(left + 3, row, "■ ", ink(color)));
            grid.text(at, row, text, style);
        }
        let after_hints = self.page.keymap().draw_hints(grid, left + 1, top + shown);
        if self.scroll + shown < count && after_hints + 9 < left + WIDTH {
            grid.text(left + WIDTH - 9, top + shown, " ↓ more ", Style::DIM);
        }
    }
}

/// A printer's questions and their answers, cut to the panel's width.
fn answer_lines(document: &Document) -> Vec<(String, Style)> {
    let Some(answers) = document.answers.get() else { return vec![("measuring…".into(), Style::DIM)] };
    let mut lines = Vec::new();
    for (question, answer) in &answers.rows {
        lines.push((question.to_string(), Style::DIM));
        lines.extend(wrapped(answer, WIDTH - 5).map(|line| (format!(" {line}"), Style::PANEL)));
    }
    lines
}
