//! `rastty check`: is the mesh sound?

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use indicatif::HumanCount;
use rastty::analysis::{self, Report};
use rastty::load::printable;
use serde_json::{Value, json};

use super::report::{self, ReportArgs, figure};
use crate::document::loader::Loader;

/// The exit status when every file could be read, and one has defects.
const DEFECTS: u8 = 3;

pub fn run(args: &ReportArgs, loader: &Loader) -> Result<ExitCode> {
    let mut out = io::stdout().lock();
    let mut all_sound = true;
    let all_read = report::each_model(&args.models, loader, |name, loaded| {
        let report = analysis::check(&loaded.scene);
        all_sound &= report.is_sound();
        let written = match args.json {
            true => report::write_json(&mut out, &facts(name, &report)),
            false => write!(out, "{}", describe(name, &report, loaded.unit)),
        };
        // The status is the answer, so it must not turn to success when `head` has seen enough.
        written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
    })?;
    Ok(match (all_read, all_sound) {
        (false, _) => ExitCode::FAILURE,
        (true, false) => DEFECTS.into(),
        (true, true) => ExitCode::SUCCESS,
    })
}

fn facts(name: &str, report: &Report) -> Value {
    json!({
        "file": name,
        "sound": report.is_sound(),
        "watertight": report.watertight,
        "boundary_edges": report.boundary_edges.len(),
        "holes": report.holes,
        "non_manifold_edges": report.non_manifold_edges.len(),
        "flipped_faces": report.flipped_faces.len(),
        "degenerate_faces": report.degenerate_faces.len(),
        "components": report.components,
        "area": report.area,
        "volume": report.volume,
    })
}

fn describe(name: &str, report: &Report, unit: Option<&str>) -> String {
    let count = |count: usize| HumanCount(count as u64).to_string();
    let measure =
        |value, power| figure(value) + &unit.map(|unit| format!(" {unit}^{power}")).unwrap_or_default();
    let defects = [
        ("holes", report.holes),
        ("non-manifold edges", report.non_manifold_edges.len()),
        ("flipped faces", report.flipped_faces.len()),
        ("degenerate faces", report.degenerate_faces.len()),
    ];
    let found: Vec<_> = defects.iter().filter(|defect| defect.1 > 0).map(|defect| defect.0).collect();
    let verdict = match found[..] {
        _ if report.is_sound() => "sound".to_owned(),
        [] => "not sound: it has no triangles".to_owned(),
        _ => format!("not sound: it has {}", found.join(", ")),
    };

    let mut rows = vec![
        ("watertight", if report.watertight { "yes" } else { "no" }.to_owned()),
        ("boundary edges", count(report.boundary_edges.len())),
    ];
    rows.extend(defects.map(|(label, amount)| (label, count(amount))));
    rows.extend([
        ("components", count(report.components)),
        ("area", measure(report.area, 2)),
        ("volume", report.volume.map_or("none, as it is not closed".to_owned(), |volume| measure(volume, 3))),
    ]);
    let lines = rows.into_iter().map(|(label, value)| format!("  {label:<20}{value}\n"));
    lines.fold(format!("{}: {verdict}\n", printable(name)), |text, line| text + &line)
}
