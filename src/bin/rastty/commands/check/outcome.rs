//! All that was found in one model, as text and as JSON.

use indicatif::HumanCount;
use rastty::analysis::{self, Finding, ObjectReport, Part, Report, TooLarge};
use rastty::load::{Loaded, printable};
use serde_json::{Value, json};

use crate::document::printability::Answers;
use crate::options::printability::PrintabilityOptions;
use crate::ui::numbers::{brief, figure, unit_suffix};

/// The most objects that are named for their defects.
const MOST_NAMED: usize = 5;

pub struct Outcome<'a> {
    name: String,
    loaded: &'a Loaded,
    report: Report,
    defects: Vec<String>,
    notes: Vec<String>,
    answers: Answers,
    strict: bool,
}

impl<'a> Outcome<'a> {
    pub fn of(
        name: &str,
        loaded: &'a Loaded,
        parts: &[Part],
        options: &PrintabilityOptions,
        strict: bool,
    ) -> Result<Self, TooLarge> {
        let report = analysis::check_file(loaded);
        let (defects, notes): (Vec<_>, Vec<_>) = report.findings().into_iter().partition(Finding::is_defect);
        let [defects, notes] = [defects, notes].map(|list| list.iter().map(printable).collect());
        let answers = Answers::of(&loaded.scene, loaded.unit, parts, report.volume, options)?;
        Ok(Self { name: name.to_owned(), loaded, report, defects, notes, answers, strict })
    }

    pub fn passes(&self) -> bool {
        self.defects.is_empty()
            && self.answers.broken_rules.is_empty()
            && (!self.strict || self.notes.is_empty())
    }

    pub fn facts(&self) -> Value {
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

    /// The verdict, and the answers that were asked for.
    pub fn summary(&self) -> String {
        self.headline() + &table(&self.answers.rows)
    }

    pub fn details(&self) -> String {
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
        self.headline() + &table(&rows)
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

fn table(rows: &[(&str, String)]) -> String {
    rows.iter().fold(String::new(), |text, (label, value)| text + &format!("  {label:<16}{value}\n"))
}
