//! What `info`, `check` and `diff` share: arguments, and writing figures.

use std::io::{self, Write};
use std::path::PathBuf;

use rastty::load;

use crate::options::reading::ReadOptions;

/// The exit status when every file could be read, and one breaks a rule.
pub const BROKEN_RULE: u8 = 3;

#[derive(clap::Args)]
pub struct ReportArgs {
    /// Files, folders, - for standard input, or built-in names
    #[arg(required = true, value_name = "MODEL", value_hint = clap::ValueHint::AnyPath)]
    pub models: Vec<PathBuf>,
    /// Print one JSON object a line
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    reading: ReadOptions,
}

/// Writes one line. JSON lets some control characters stand, which a terminal might act on.
pub fn write_json(out: &mut impl Write, value: &serde_json::Value) -> io::Result<()> {
    writeln!(out, "{}", load::printable(value))
}

/// For a command whose status is its answer, which must not turn to success when `head` has seen enough.
pub fn print(text: &str) -> io::Result<()> {
    let written = io::stdout().write_all(text.as_bytes());
    written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}
