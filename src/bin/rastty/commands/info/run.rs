//! Reads each file and prints its description.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use serde_json::json;

use super::json::facts;
use super::text::describe;
use crate::commands::report::{self, ReportArgs};
use crate::document::loader::{Loader, with_loading_bar};
use crate::messages::{notify, warn};

pub fn run(args: &ReportArgs, loader: &Loader) -> Result<ExitCode> {
    let mut out = io::stdout().lock();
    let (mut gap, mut status) = ("", ExitCode::SUCCESS);
    for path in loader.expand(&args.models) {
        let name = path.to_string_lossy();
        match with_loading_bar(|progress| loader.read(&path, progress)) {
            Ok(loaded) => {
                loaded.warnings.iter().for_each(warn);
                if args.json {
                    report::write_json(&mut out, &facts(&name, &loaded))?;
                } else {
                    write!(out, "{}{}", std::mem::replace(&mut gap, "\n"), describe(&name, &loaded))?;
                }
            }
            Err(error) => {
                notify(&error);
                status = ExitCode::FAILURE;
                if args.json {
                    report::write_json(&mut out, &json!({ "file": name, "error": error.to_string() }))?;
                }
            }
        }
    }
    Ok(status)
}
