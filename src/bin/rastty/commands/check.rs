//! `rastty check`: would a slicer take the model?

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use indicatif::HumanCount;
use rastty::analysis::{self, Finding, ObjectReport, Part, Report, TooLarge};
use rastty::load::{Loaded, printable};
use serde_json::{Value, json};

use super::report::{BROKEN_RULE, ReportArgs, print};
use crate::document::folders::name_of;
use crate::document::loader::{Loader, with_loading_bar};
use crate::document::printing::Answers;
use crate::messages::{complain, warn, with_clock};
use crate::options::printing::PrintingOptions;
use crate::ui::numbers::{brief, figure, unit_suffix};

/// The most objects that are named for their defects.
const MOST_NAMED: usize = 5;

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
    printing: PrintingOptions,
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
        let outcome = match with_clock("checking", || Outcome::of(name, loaded, parts, self.args)) {
            Ok(outcome) => outcome,
            Err(error) => return self.give_up(name, &format!("{name}: {error}")),
        };
        *if outcome.passes() { &mut self.tally.passed } else { &mut self.tally.failed } += 1;
        Ok(print(&match self.args.report.json {
            true => printable(outcome.facts()) + "\n",
            false if self.is_batch && outcome.passes() => outcome.headline() + &table(outcome.answers.rows),
            false => outcome.details(),
        })?)
    }

    /// `message` begins with the file's name.
    fn give_up(&mut self, name: &str, message: &str) -> Result<()> {
        complain(message);
        self.tally.unreadable += 1;
        if self.args.report.json {
            let cause = message.strip_prefix(&format!("{name}: ")).unwrap_or(message);
            print(&(printable(json!({ "file": name, "error": cause })) + "\n"))?;
        }
        Ok(())
    }
}

fn table(rows: Vec<(&str, String)>) -> String {
    rows.into_iter().fold(String::new(), |text, (label, value)| text + &format!("  {label:<16}{value}\n"))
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

/// All that was found in one model.
struct Outcome<'a> {
    name: String,
    loaded: &'a Loaded,
    report: Report,
    defects: Vec<String>,
    notes: Vec<String>,
    answers: Answers,
    strict: bool,
}

impl<'a> Outcome<'a> {
    fn of(name: &str, loaded: &'a Loaded, parts: &[Part], args: &CheckArgs) -> Result<Self, TooLarge> {
        let report = analysis::check_file(loaded);
        let (defects, notes): (Vec<_>, Vec<_>) = report.findings().into_iter().partition(Finding::is_defect);
        let [defects, notes] = [defects, notes].map(|list| list.iter().map(printable).collect());
        let answers = Answers::of(&loaded.scene, loaded.unit, parts, report.volume, &args.printing)?;
        Ok(Self { name: name.to_owned(), loaded, report, defects, notes, answers, strict: args.strict })
    }

    fn passes(&self) -> bool {
        self.defects.is_empty()
            && self.answers.broken_rules.is_empty()
            && (!self.strict || self.notes.is_empty())
    }

    fn facts(&self) -> Value {
        let report = &self.report;
        let object = |&ObjectReport { object, sound, closed, area, volume, .. }| json!({ "name": self.loaded.scene.objects[object], "sound": sound, "closed": closed, "area": area, "volume": volume });
        let mut facts = json!({
            "file": self.name,
            "passed": self.passes(),
            "sound": self.defects.is_empty(),
            "defects": self.defects,
            "notes": self.notes,
            "broken_rules": self.answers.broken_rules,
            "closed": report.closed,
            "watertight": report.watertight,
            "boundary_edges": report.boundary_edges.count,
            "holes": report.holes,
            "unbalanced_edges": report.unbalanced_edges.count,
            "non_manifold_edges": report.non_manifold_edges.count,
            "non_manifold_vertices": report.non_manifold_vertices.count,
            "flipped_faces": report.flipped_faces.count,
            "degenerate_faces": report.degenerate_faces.count,
            "self_intersections": report.self_intersections.count,
            "overlapping_solids": report.overlapping_solids.count,
            "nested_solids": report.nested_solids.count,
            "components": report.components,
            "area": report.area,
            "volume": report.volume,
            "unit": self.loaded.unit,
            "objects": report.objects.iter().map(object).collect::<Vec<_>>(),
        });
        self.answers.facts.iter().for_each(|(key, value)| facts[key] = value.clone());
        facts
    }

    fn headline(&self) -> String {
        let broken = &self.answers.broken_rules;
        let verdict = match (&self.defects[..], &self.notes[..]) {
            ([], _) if !broken.is_empty() => format!("fails: {}", broken.join("; ")),
            ([], []) => "sound".to_owned(),
            ([], notes) if self.strict => format!("fails --strict: {}", notes.join(", ")),
            ([], notes) => format!("sound; note: {}", notes.join(", ")),
            (defects, _) => broken
                .iter()
                .fold(format!("not sound: {}", defects.join(", ")), |text, rule| text + "; " + rule),
        };
        format!("{}: {verdict}\n", printable(&self.name))
    }

    fn details(&self) -> String {
        let Self { report, loaded, .. } = self;
        let unit = |power| unit_suffix(loaded.unit, power);
        let volume = match (report.volume, &loaded.volume_unknown) {
            (Some(volume), _) if report.volume_is_estimate => {
                format!("about {}{}", brief(volume), unit(3))
            }
            (Some(volume), _) => figure(volume) + &unit(3),
            (None, Some(reason)) => format!("unknown: {}", printable(reason)),
            (None, None) if report.closed => "unknown".to_owned(),
            (None, None) => "none, as it is not closed".to_owned(),
        };
        let count = |count: usize| HumanCount(count as u64).to_string();

        let mut rows = vec![("closed", if report.closed { "yes" } else { "no" }.to_owned())];
        rows.extend((report.holes > 0).then(|| ("boundary edges", count(report.boundary_edges.count))));
        rows.extend(
            (report.objects.len() > 1)
                .then(|| ("objects", count(report.objects.len()) + &self.unsound_objects())),
        );
        rows.extend([
            ("components", count(report.components)),
            ("area", figure(report.area) + &unit(2)),
            ("volume", volume),
        ]);
        rows.extend(self.answers.rows.iter().cloned());
        // Otherwise they are in the headline.
        if !self.defects.is_empty() || !self.answers.broken_rules.is_empty() {
            rows.extend(self.notes.iter().map(|note| ("note", note.clone())));
        }
        self.headline() + &table(rows)
    }

    fn unsound_objects(&self) -> String {
        let unsound = self.report.objects.iter().filter(|object| !object.sound);
        let mut names: Vec<_> = unsound
            .clone()
            .take(MOST_NAMED)
            .map(|it| printable(&self.loaded.scene.objects[it.object]))
            .collect();
        names.extend(
            unsound
                .count()
                .checked_sub(MOST_NAMED)
                .filter(|&more| more > 0)
                .map(|more| format!("and {more} more")),
        );
        if names.is_empty() { String::new() } else { format!("; not sound: {}", names.join(", ")) }
    }
}
