//! What `info`, `check` and `diff` share: going through models, and writing figures.

use std::io::{self, Write};
use std::path::PathBuf;

use glam::DVec3;
use rastty::load::{self, Loaded};

use crate::document::loader::{Loader, with_loading_bar};
use crate::messages::complain;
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

/// Hands over each model with its name. One that cannot be read is complained of and passed over.
/// Tells whether all could be read.
pub fn each_model(
    paths: &[PathBuf],
    loader: &Loader,
    mut visit: impl FnMut(&str, &Loaded) -> io::Result<()>,
) -> io::Result<bool> {
    let mut all_read = true;
    for file in loader.expand(paths) {
        match with_loading_bar(|progress| loader.read(&file, progress)) {
            Ok(loaded) => {
                loaded.warnings.iter().for_each(complain);
                visit(&file.to_string_lossy(), &loaded)?;
            }
            Err(error) => {
                complain(error);
                all_read = false;
            }
        }
    }
    Ok(all_read)
}

/// Writes one line. JSON lets some control characters stand, which a terminal might act on.
pub fn write_json(out: &mut impl Write, value: &serde_json::Value) -> io::Result<()> {
    writeln!(out, "{}", load::printable(value))
}

/// A measurement to six digits.
pub fn figure(value: f64) -> String {
    with_decimals(value, 5.0 - value.abs().log10().floor())
}

/// Rounds to at most so many decimals, and drops trailing zeros.
pub fn with_decimals(value: f64, decimals: f64) -> String {
    let rounded = format!("{value:.*}", decimals.clamp(0.0, 30.0) as usize);
    (rounded.parse().unwrap_or(value) + 0.0).to_string()
}

/// A measurement to four digits, for one that is sampled or only a guide.
pub fn brief(value: f64) -> String {
    with_decimals(value, 3.0 - value.abs().log10().floor())
}

/// A point, as closely as it takes to find it on a model of this size.
pub fn place(point: DVec3, size: f64) -> String {
    point.to_array().map(|value| with_decimals(value, 3.0 - size.log10().floor())).join(", ")
}

/// For a command whose status is its answer, which must not turn to success when `head` has seen enough.
pub fn print(text: &str) -> io::Result<()> {
    let written = io::stdout().write_all(text.as_bytes());
    written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}
