//! What a terminal can do.

use crate::cells::{ColorDepth, Format, Mode};

/// What a terminal can do.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Capabilities {
    /// Columns and rows, if there is a terminal.
    pub size: Option<[usize; 2]>,
}

impl Capabilities {
    /// What the environment tells. It sends no query and never waits, so it suits pipes and files.
    pub fn from_environment() -> Self {
        Self { size: crossterm::terminal::size().ok().map(|(columns, rows)| [columns.into(), rows.into()]) }
    }

    /// For standard output: asks the terminal if that is one, and otherwise only the environment.
    pub fn detect() -> Self {
        Self::from_environment()
    }

    /// Whether standard output is a terminal that can run the viewer.
    pub fn is_interactive() -> bool {
        std::io::IsTerminal::is_terminal(&std::io::stdout())
    }

    /// The format to draw in, where `None` leaves the choice to the terminal.
    pub fn format(&self, mode: Option<Mode>, depth: Option<ColorDepth>) -> Format {
        Format { mode: mode.unwrap_or_default(), depth: depth.unwrap_or_default(), ..Format::default() }
    }
}
