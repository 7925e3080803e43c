//! What `info` and `check` share: going through models, and writing figures.

use std::io::{self, Write};
use std::path::PathBuf;

use super::complain;
use super::view::Reading;
use rastty::load::{self, Loaded};

#[derive(clap::Args)]
pub struct Args {
    /// Files, folders, - for standard input, or built-in names
    #[arg(required = true, value_name = "MODEL", value_hint = clap::ValueHint::AnyPath)]
    pub models: Vec<PathBuf>,
    /// Print one JSON object a line
    #[arg(long)]
    pub json: bool,
}

/// Hands over each model with its name. One that cannot be read is complained of and passed over.
/// Tells whether all could be read.
pub fn each_model(
    paths: &[PathBuf],
    mut visit: impl FnMut(&str, &Loaded) -> io::Result<()>,
) -> io::Result<bool> {
    let mut all_read = true;
    let mut fail = |error| {
        complain(error);
        all_read = false;
    };
    for path in paths {
        let files = if path.is_dir() { load::models_in(path) } else { Ok(vec![path.clone()]) };
        for file in files.map_err(&mut fail).unwrap_or_default() {
            if let Ok(loaded) = Reading::default().load(&file).map_err(&mut fail) {
                loaded.warnings.iter().for_each(complain);
                visit(&file.to_string_lossy(), &loaded)?;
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
