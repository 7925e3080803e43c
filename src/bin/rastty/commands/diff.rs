//! `rastty diff`: what changed between two versions of a model.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::ValueHint;
use serde_json::{Value, json};

use super::options::Showing;
use super::output::Output;
use super::progress;
use super::report::{self, figure};
use super::view::{self, Reading};
use crate::session::Waker;
use crate::viewer::{Comparison, Exhibit, Measures, Playlist, Reel, Shown, Source, Subject, name_of};
use rastty::analysis;
use rastty::load::Loaded;
use rastty::scene::Scene;

/// The lines that [`describe`] writes.
const FIGURE_LINES: usize = 6;

#[derive(clap::Args)]
pub struct Args {
    /// The earlier version
    #[arg(value_hint = ValueHint::FilePath)]
    old: PathBuf,
    /// The later version
    #[arg(value_hint = ValueHint::FilePath)]
    new: PathBuf,
    /// Which versions are in the picture
    #[arg(long, value_enum, default_value_t = Shown::Both)]
    show: Shown,
    /// Print the figures as one JSON object, and no picture
    #[arg(long, conflicts_with = "print")]
    json: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    showing: Showing,
}

pub fn run(args: &Args) -> Result<()> {
    let mut setup = args.showing.setup();
    // In parallel projection the two are seen from exactly the same side, and at one scale.
    setup.home.orthographic |= args.show == Shown::Both;
    let has_picture = !args.json || args.output.output.is_some();
    let plan = (has_picture && !args.output.is_interactive())
        .then(|| args.output.plan_above(FIGURE_LINES, args.showing.look.aa))
        .transpose()?;

    let (mut subject, unit) = {
        let (old, new) = (read(&args.old)?, read(&args.new)?);
        let Some(Loaded { scene, unit, .. }) = new.as_ref().or(old.as_ref()) else {
            bail!("there is nothing to compare");
        };
        let nothing = Scene { up: scene.up, origin: scene.origin, ..Scene::default() };
        let [old, new] =
            [&old, &new].map(|version| version.as_ref().map_or(&nothing, |loaded| &loaded.scene));
        let names = [&args.old, &args.new].map(|path| name_of(path));
        let diff = progress::of("comparing", None, || analysis::diff(old, new));
        let (comparison, both) = Comparison::new(diff, names, args.show);
        (Subject::of_comparison(comparison, both, *unit), *unit)
    };
    subject.model.up = setup.up.unwrap_or(subject.model.up);
    let comparison = subject.comparison.clone();

    if let Some(plan) = plan {
        plan.adapt(&mut setup.settings);
        plan.write(&mut Reel::new(Exhibit::new(subject, &setup)))?;
    } else if has_picture {
        let waker = Waker::default();
        let playlist = Playlist::new(vec![Source::Ready(Box::new(subject))], 0, None, false, &waker);
        view::interact(playlist, setup, args.output.session(args.showing.look.aa), &waker)?;
    }
    let out = &mut io::stdout();
    Ok(comparison.iter().try_for_each(|comparison| match args.json {
        true => report::write_json(out, &facts(comparison, unit)),
        false => describe(comparison, unit, out),
    })?)
}

/// `None` for the name that git gives to the missing side of an added or a deleted file.
fn read(path: &Path) -> Result<Option<Loaded>> {
    Ok((path != Path::new("/dev/null")).then(|| Reading::default().load(path)).transpose()?)
}

fn facts(comparison: &Comparison, unit: Option<&str>) -> Value {
    let [old, new] = comparison.versions.each_ref().map(|Measures { name, size, area, volume }| {
        json!({ "file": name, "size": size.to_array(), "area": area, "volume": volume })
    });
    json!({ "old": old, "new": new, "greatest_distance": comparison.greatest_distance, "unit": unit })
}

fn describe(comparison: &Comparison, unit: Option<&str>, out: &mut impl Write) -> io::Result<()> {
    let unit =
        |power: usize| unit.map(|unit| format!(" {unit}{}", ["", "^2", "^3"][power - 1])).unwrap_or_default();
    for (name, power, values @ [old, new]) in comparison.changes() {
        let ([before, after], unit) = (values.map(figure), unit(power));
        if before == after {
            writeln!(out, "{name:<19}{after}{unit}, unchanged")?;
        } else {
            let sign = if new > old { "+" } else { "" };
            let change = report::with_decimals(new - old, 5.0 - old.max(new).log10().floor());
            let share =
                if old > 0.0 { format!(", {:+.2}%", (new / old - 1.0) * 100.0) } else { String::new() };
            writeln!(out, "{name:<19}{before} -> {after}{unit} ({sign}{change}{share})")?;
        }
    }
    match comparison.versions.each_ref().map(|version| version.volume.map(|volume| figure(volume) + &unit(3)))
    {
        [None, None] => writeln!(out, "{:<19}none, as neither is closed", "volume")?,
        [None, Some(after)] => writeln!(out, "{:<19}not closed -> {after}", "volume")?,
        [Some(before), None] => writeln!(out, "{:<19}{before} -> not closed", "volume")?,
        [Some(_), Some(_)] => {}
    }
    writeln!(out, "{:<19}{}{}", "greatest distance", figure(comparison.greatest_distance), unit(1))
}
