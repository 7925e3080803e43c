//! `rastty diff`: what changed between two versions of a model.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::ValueHint;
use rastty::analysis;
use rastty::load::{Loaded, Progress};
use rastty::scene::Scene;
use serde_json::{Value, json};

use super::interactive::interact;
use super::report::{self, figure};
use crate::document::comparison::{Comparison, Measures, Shown};
use crate::document::contents::Document;
use crate::document::folders::{is_stream, name_of};
use crate::document::loader::Loader;
use crate::export::plan::ExportPlan;
use crate::messages::with_clock;
use crate::options::output::OutputOptions;
use crate::options::overrides::Overrides;
use crate::options::reading::ReadOptions;
use crate::terminal::Waker;
use crate::view::state::ViewState;
use crate::view::turntable::Turntable;
use crate::viewer::playlist::Playlist;
use crate::viewer::source::ModelSource;

/// The lines that [`describe`] writes.
const FIGURE_LINES: usize = 6;
/// The name that git gives to the missing side of an added or a deleted file.
const NO_FILE: &str = "/dev/null";

#[derive(clap::Args)]
pub struct DiffArgs {
    /// The earlier version
    #[arg(value_hint = ValueHint::FilePath)]
    old: PathBuf,
    /// The later version
    #[arg(value_hint = ValueHint::FilePath)]
    pub new: PathBuf,
    /// Which versions are in the picture
    #[arg(long, value_enum, default_value_t = Shown::Both)]
    show: Shown,
    /// Print the figures as one JSON object, and no picture
    #[arg(long, conflicts_with = "print")]
    json: bool,
    /// Compare again whenever either version changes
    #[arg(long, conflicts_with_all = ["print", "output", "json"])]
    watch: bool,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    reading: ReadOptions,
}

pub fn run(args: &DiffArgs, loader: &Loader) -> Result<ExitCode> {
    let aa = args.overrides.look.aa;
    let has_picture = !args.json || args.output.output.is_some();
    let source = source(args, loader);
    let compare_now =
        || with_clock("comparing", || source.read(&Progress::default())).map_err(anyhow::Error::msg);
    let document = if !has_picture {
        compare_now()?
    } else if args.output.is_interactive() {
        let is_piped = source.paths.iter().any(|path| is_stream(path) && path != NO_FILE);
        let source = if is_piped { ModelSource::ready(compare_now()?) } else { source };
        let waker = Waker::default();
        interact(Playlist::new(vec![source], 0, args.watch, &waker), loader, args.output.session(aa), &waker)?
    } else {
        let mut plan = ExportPlan::above_text(&args.output, aa, FIGURE_LINES)?;
        let document = compare_now()?;
        plan.write(&mut Turntable::new(ViewState::new(document.clone())))?;
        document
    };
    if let Some(comparison) = &document.comparison {
        let out: &mut dyn Write =
            if args.output.is_piped_image() { &mut io::stderr() } else { &mut io::stdout() };
        match args.json {
            true => report::write_json(&mut &mut *out, &facts(comparison, document.unit))?,
            false => describe(comparison, document.unit, &mut &mut *out)?,
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Reads both versions and compares them, each time that it is asked.
fn source(args: &DiffArgs, loader: &Loader) -> ModelSource {
    let paths = [args.old.clone(), args.new.clone()];
    let shown = args.show;
    let loader = loader.clone();
    let mut overrides = args.overrides.clone();
    // In parallel projection the two are seen from exactly the same side, and at one scale.
    overrides.camera.ortho |= shown == Shown::Both && !loader.options.has_flag("no-ortho");
    ModelSource::new(name_of(&args.new), Some("diff"), paths.to_vec(), move |progress| {
        let read = |path: &PathBuf| (path != NO_FILE).then(|| loader.read(path, progress)).transpose();
        let versions = [read(&paths[0])?, read(&paths[1])?];
        compare(&versions, paths.each_ref().map(|path| name_of(path)), shown, overrides.clone())
    })
}

/// `versions` are the old and the new one, either of which may be missing.
fn compare(
    versions: &[Option<Loaded>; 2],
    names: [String; 2],
    shown: Shown,
    overrides: Overrides,
) -> Result<Document, String> {
    let Loaded { scene, unit, .. } = versions.iter().flatten().last().ok_or("there is nothing to compare")?;
    let nothing = Scene { up: scene.up, origin: scene.origin, ..Scene::default() };
    let [old, new] =
        versions.each_ref().map(|version| version.as_ref().map_or(&nothing, |loaded| &loaded.scene));
    let name = names[1].clone();
    let (comparison, both) = Comparison::new(analysis::diff(old, new), names, shown);
    let mut document = Document::new(name, both, *unit, overrides)?;
    document.comparison = Some(comparison);
    document.files = versions.iter().flatten().flat_map(|loaded| loaded.files.clone()).collect();
    Ok(document)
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
