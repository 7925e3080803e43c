use std::sync::mpsc::{Receiver, Sender, channel};

use alacritty_terminal::event::{Event, EventListener};
use alacritty_terminal::grid::Dimensions;
use alacritty_terminal::index::{Column, Line};
use alacritty_terminal::term::cell::Flags;
use alacritty_terminal::term::test::TermSize;
use alacritty_terminal::term::{Config, Term, TermMode};
use alacritty_terminal::vte::ansi::{Color, Processor, Rgb};

/// A colour as the emulator holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Paint {
    DefaultForeground,
    DefaultBackground,
    Indexed(u8),
    Rgb([u8; 3]),
}

/// A cell as the emulator holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shown {
    pub glyph: char,
    pub foreground: Paint,
    pub background: Paint,
}

struct Replies(Sender<String>);

impl EventListener for Replies {
    fn send_event(&self, event: Event) {
        let _ = match event {
            Event::PtyWrite(reply) => self.0.send(reply),
            Event::ColorRequest(_, reply) => self.0.send(reply(Rgb::default())),
            _ => Ok(()),
        };
    }
}

/// Alacritty, without its window.
pub struct Emulator {
    term: Term<Replies>,
    parser: Processor,
    replies: Receiver<String>,
}

impl Emulator {
    pub fn new(columns: usize, rows: usize) -> Self {
        let (sender, replies) = channel();
        let config = Config { kitty_keyboard: true, ..Config::default() };
        let term = Term::new(config, &TermSize::new(columns, rows), Replies(sender));
        Self { term, parser: Processor::new(), replies }
    }

    /// Plays bytes, and returns what the terminal answers.
    pub fn play(&mut self, bytes: &[u8]) -> String {
        self.parser.advance(&mut self.term, bytes);
        self.replies.try_iter().collect()
    }

    pub fn resize(&mut self, columns: usize, rows: usize) {
        self.term.resize(TermSize::new(columns, rows));
    }

    pub fn cell(&self, column: usize, row: usize) -> Shown {
        let cell = &self.term.grid()[Line(row as i32)][Column(column)];
        let paint = |color| match color {
            Color::Spec(Rgb { r, g, b }) => Paint::Rgb([r, g, b]),
            Color::Indexed(index) => Paint::Indexed(index),
            Color::Named(name) => match name as usize {
                index @ ..16 => Paint::Indexed(index as u8),
                256 => Paint::DefaultForeground,
                _ => Paint::DefaultBackground,
            },
        };
        let glyph = if cell.flags.contains(Flags::WIDE_CHAR_SPACER) { '\0' } else { cell.c };
        Shown { glyph, foreground: paint(cell.fg), background: paint(cell.bg) }
    }

    /// The upper and lower half of each cell above the last row, where half blocks show a picture.
    pub fn picture(&self) -> Vec<[Paint; 2]> {
        let cells = (0..self.term.screen_lines() - 1).flat_map(|row| self.row(row));
        let halves = |Shown { glyph, foreground, background }| match glyph {
            '▀' => [foreground, background],
            '▄' => [background, foreground],
            '█' => [foreground; 2],
            _ => [background; 2],
        };
        cells.map(halves).collect()
    }

    /// The characters on the screen, a line for each row.
    pub fn text(&self) -> String {
        let line =
            |row| self.row(row).map(|cell| cell.glyph).filter(|&glyph| glyph != '\0').collect::<String>();
        (0..self.term.screen_lines()).map(|row| line(row).trim_end().to_owned() + "\n").collect()
    }

    fn row(&self, row: usize) -> impl Iterator<Item = Shown> {
        (0..self.term.columns()).map(move |column| self.cell(column, row))
    }

    /// Whether the screen, cursor, wrapping, mouse and keyboard are as a shell expects them.
    pub fn is_restored(&self) -> bool {
        *self.term.mode() == TermMode::default()
    }

    pub fn reports_key_releases(&self) -> bool {
        self.term.mode().contains(TermMode::REPORT_EVENT_TYPES)
    }
}
