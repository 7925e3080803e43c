//! Checks each file, or all as one, and adds up the verdicts.

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use rastty::analysis::{self, Part};
use rastty::load::{Loaded, printable};
use serde_json::json;

use super::outcome::Outcome;
use crate::commands::report::{BROKEN_RULE, ReportArgs, print};
use crate::document::folders::name_of;
use crate::document::loader::{Loader, with_loading_bar};
use crate::messages::{notify, warn, with_clock};
use crate::options::printability::PrintabilityOptions;

#[derive(clap::Args)]
pub struct CheckArgs {
    #[command(flatten)]
    report: ReportArgs,
    /// Fail for notes too, such as overlapping solids
    #[arg(long, help_heading = None::<&str>)]
    strict: bool,
    /// Judge the files as parts of one scene, and tell whether they collide
    #[arg(long, help_heading = None::<&str>)]
    together: bool,
    #[command(flatten)]
    printing: PrintabilityOptions,
}

pub fn run(args: &CheckArgs, loader: &Loader) -> Result<ExitCode> {
    let ReportArgs { models, json, .. } = &args.report;
    let is_batch = !args.together && (models.len() > 1 || models.iter().any(|path| path.is_dir()));
    let mut checker = Checker { args, is_batch, tally: CheckTotals::default() };
    let mut to_join = Vec::new();
    for file in loader.expand(models) {
        let name = file.to_string_lossy();
        match with_loading_bar(|progress| loader.read(&file, progress)) {
            Ok(loaded) => {
                loaded.warnings.iter().for_each(warn);
                if args.together {
                    to_join.push((name.into_owned(), loaded));
                } else {
                    checker.check(&name, &loaded, &[])?;
                }
            }
            Err(error) => checker.give_up(&name, &error.to_string())?,
        }
    }
    // With a part missing, the answers would be about another assembly.
    if checker.tally.unreadable == 0
        && let Some((whole, mut parts)) = analysis::join(to_join)
    {
        let name = parts.iter().map(|part| part.name.as_str()).collect::<Vec<_>>().join(" + ");
        parts.iter_mut().for_each(|part| part.name = name_of(Path::new(&part.name)));
        checker.check(&name, &whole, &parts)?;
    }
    if is_batch && !json {
        print(&checker.tally.total())?;
    }
    Ok(match checker.tally {
        CheckTotals { unreadable: 1.., .. } => ExitCode::FAILURE,
        CheckTotals { failed: 1.., .. } => BROKEN_RULE.into(),
        _ => ExitCode::SUCCESS,
    })
}

struct Checker<'a> {
    args: &'a CheckArgs,
    /// A file that passes gets one line.
    is_batch: bool,
    tally: CheckTotals,
}

impl Checker<'_> {
    fn check(&mut self, name: &str, loaded: &Loaded, parts: &[Part]) -> Result<()> {
        let CheckArgs { printing, strict, .. } = self.args;
        let outcome = match with_clock("checking", || Outcome::of(name, loaded, parts, printing, *strict)) {
            Ok(outcome) => outcome,
            Err(error) => return self.give_up(name, &format!("{name}: {error}")),
        };
        *if outcome.passes() { &mut self.tally.passed } else { &mut self.tally.failed } += 1;
        Ok(print(&match self.args.report.json {
            true => printable(outcome.facts()) + "\n",
            false if self.is_batch && outcome.passes() => outcome.summary(),
            false => outcome.details(),
        })?)
    }

    /// `message` begins with the file's name.
    fn give_up(&mut self, name: &str, message: &str) -> Result<()> {
        notify(message);
        self.tally.unreadable += 1;
        if self.args.report.json {
            let cause = message.strip_prefix(&format!("{name}: ")).unwrap_or(message);
            print(&(printable(json!({ "file": name, "error": cause })) + "\n"))?;
        }
        Ok(())
    }
}

#[derive(Default)]
struct CheckTotals {
    passed: usize,
    failed: usize,
    unreadable: usize,
}

impl CheckTotals {
    fn total(&self) -> String {
        let all = self.passed + self.failed + self.unreadable;
        let unreadable =
            if self.unreadable > 0 { format!(", {} unreadable", self.unreadable) } else { String::new() };
        format!(
            "{all} file{}: {} passed, {} failed{unreadable}\n",
            if all == 1 { "" } else { "s" },
            self.passed,
            self.failed
        )
    }
}
