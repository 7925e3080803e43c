//! `rastty diff`: what changed between two versions of a model.

use std::fmt::Write as _;
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::ValueHint;
use clap::builder::{OsStringValueParser, TypedValueParser};
use rastty::Orbit;
use rastty::analysis::{self, Diff, DiffOptions, Version};
use rastty::load::{Loaded, Progress, printable};
use rastty::scene::{Mesh, Scene};
use serde_json::{Value, json};

use super::interactive::run_viewer;
use super::report::{BROKEN_RULE, print};
use crate::document::comparison::{Comparison, Shown};
use crate::document::contents::Document;
use crate::document::folders::{is_stream, name_of};
use crate::document::loader::Loader;
use crate::export::plan::ExportPlan;
use crate::messages::{warn, with_clock};
use crate::options::overrides::Overrides;
use crate::options::picture::PictureOptions;
use crate::options::values::within;
use crate::terminal::Waker;
use crate::ui::numbers::{brief, figure, place, unit_suffix, with_decimals};
use crate::view::state::ViewState;
use crate::view::turntable::Turntable;
use crate::viewer::playlist::Playlist;
use crate::viewer::source::ModelSource;
use crate::viewer::state::Viewer;

/// The most lines that [`describe`] writes.
const FIGURE_LINES: usize = 9;
/// The yaws and pitches from which the first picture may face the change, the most natural first.
const VIEWPOINTS: [(f32, f32); 12] = [
    (35.0, 24.0),
    (-35.0, 24.0),
    (65.0, 24.0),
    (-65.0, 24.0),
    (145.0, 24.0),
    (-145.0, 24.0),
    (35.0, 60.0),
    (-145.0, 60.0),
    (35.0, -30.0),
    (-145.0, -30.0),
    (35.0, -60.0),
    (0.0, 85.0),
];
/// The most primitives that instances may add to those that a file stores.
const MOST_COPIED: usize = 30_000_000;
/// The names that git gives to the missing side of an added or a deleted file.
const NO_FILE: &[&str] = if cfg!(windows) { &["/dev/null", "nul", "NUL"] } else { &["/dev/null"] };

#[derive(clap::Args)]
pub struct DiffArgs {
    /// The earlier version
    #[arg(value_hint = ValueHint::FilePath, value_parser = OsStringValueParser::new().map(PathBuf::from))]
    old: PathBuf,
    /// The later version
    #[arg(value_hint = ValueHint::FilePath, value_parser = OsStringValueParser::new().map(PathBuf::from))]
    pub new: PathBuf,
    /// Which versions are in the picture
    #[arg(long, value_enum, default_value_t = Shown::Both)]
    show: Shown,
    /// Print the figures as one JSON object, and no picture
    #[arg(long, conflicts_with = "print")]
    json: bool,
    /// End with status 3 if the greatest distance is more than this
    #[arg(long, value_name = "DISTANCE", value_parser = within(0.0..=1e30_f64))]
    fail_above: Option<f64>,
    /// Compare again whenever either version changes
    #[arg(long, conflicts_with_all = ["print", "output", "json"])]
    watch: bool,
    #[command(flatten)]
    picture: PictureOptions,
}

pub fn run(args: &DiffArgs, loader: &Loader) -> Result<ExitCode> {
    let PictureOptions { output, overrides, .. } = &args.picture;
    let has_picture = !args.json || output.output.is_some();
    // Git stops at a failure. A script that asks for an answer must get one, though.
    let wants_answer = args.json || args.watch || args.fail_above.is_some() || output.output.is_some();
    if is_absent(&args.old) && is_absent(&args.new) && !wants_answer {
        print("nothing to compare: both versions are empty, or the file is unmerged\n")?;
        return Ok(ExitCode::SUCCESS);
    }
    let source = source(args, loader, has_picture);
    let compare_now =
        || with_clock("comparing", || source.read(&Progress::default())).map_err(anyhow::Error::msg);
    let document = if !has_picture {
        compare_now()?
    } else if output.is_interactive() {
        let is_piped = source.paths.iter().any(|path| is_stream(path) && !is_absent(path));
        let source = if is_piped { ModelSource::ready(compare_now()?) } else { source };
        let waker = Waker::default();
        let playlist = Playlist::new(vec![source], 0, args.watch, &waker);
        run_viewer(Viewer::new(playlist, loader, &waker), loader, args.picture.session(), &waker)?
    } else {
        let mut plan = ExportPlan::above_text(output, overrides.look.aa, FIGURE_LINES)?;
        let document = compare_now()?;
        plan.write(&mut Turntable::new(ViewState::new(document.clone()))).or_else(|error| {
            // The status must hold when `head` has seen enough.
            let cause = error.downcast_ref::<io::Error>().map(io::Error::kind);
            if cause == Some(io::ErrorKind::BrokenPipe) { Ok(()) } else { Err(error) }
        })?;
        document
    };
    document.warnings.iter().for_each(warn);
    let Some(Comparison { diff, names, .. }) = &document.comparison else { return Ok(ExitCode::SUCCESS) };
    let figures = if args.json { printable(facts(diff, names)) + "\n" } else { describe(diff) };
    if output.is_piped_image() { io::stderr().write_all(figures.as_bytes()) } else { print(&figures) }?;
    let is_too_far = args.fail_above.is_some_and(|most| diff.greatest_distance > most + diff.tolerance);
    Ok(if is_too_far { BROKEN_RULE.into() } else { ExitCode::SUCCESS })
}

/// An empty file, or one of the names that git gives to a version that does not exist.
fn is_absent(path: &Path) -> bool {
    path == ""
        || NO_FILE.iter().any(|name| path == *name)
        || path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0)
}

/// Reads both versions and compares them, each time that it is asked.
fn source(args: &DiffArgs, loader: &Loader, has_picture: bool) -> ModelSource {
    let paths = [args.old.clone(), args.new.clone()];
    let shown = args.show;
    let loader = loader.clone();
    let mut overrides = args.picture.overrides.clone();
    // In parallel projection the two are seen from exactly the same side, and at one scale.
    overrides.camera.ortho |= shown == Shown::Both && !loader.options.has_flag("no-ortho");
    ModelSource::new(name_of(&args.new), Some("diff"), paths.to_vec(), move |progress| {
        let read = |path: &PathBuf| {
            (!is_absent(path)).then(|| unless_too_large(path, loader.read(path, progress)?)).transpose()
        };
        let versions = [read(&paths[0])?, read(&paths[1])?];
        compare(&versions, paths.each_ref().map(|path| name_of(path)), shown, has_picture, overrides.clone())
    })
}

/// A comparison copies every instance, so a small file could ask for all of the memory.
fn unless_too_large(path: &Path, loaded: Loaded) -> Result<Loaded, String> {
    let size =
        |mesh: &Mesh| mesh.positions.len().max(mesh.triangles.len() + mesh.lines.len() + mesh.points.len());
    let Scene { meshes, instances, .. } = &loaded.scene;
    let placed: usize = instances.iter().map(|instance| size(&meshes[instance.mesh])).sum();
    if placed > meshes.iter().map(size).sum::<usize>() + MOST_COPIED {
        return Err(format!(
            "{}: too large to compare: the limit is {MOST_COPIED} triangles or points in further instances",
            printable(path.display())
        ));
    }
    Ok(loaded)
}

/// `versions` are the old and the new one, either of which may be missing.
fn compare(
    versions: &[Option<Loaded>; 2],
    names: [String; 2],
    shown: Shown,
    has_picture: bool,
    mut overrides: Overrides,
) -> Result<Document, String> {
    let reference = versions.iter().flatten().last().ok_or("there is nothing to compare")?;
    let camera = &mut overrides.camera;
    let is_free =
        camera.yaw.is_none() && camera.pitch.is_none() && camera.eye.is_none() && camera.from.is_none();
    let to_scene = camera.up.unwrap_or(reference.scene.up).upright().transpose();
    let toward_eye =
        |&(yaw, pitch): &(f32, f32)| to_scene * Orbit { yaw, pitch, ..Orbit::default() }.camera().axes()[2];
    let viewpoints = VIEWPOINTS.iter().filter(|_| is_free && has_picture).map(toward_eye).collect();
    let options = DiffOptions { figures_only: !has_picture, viewpoints };
    let diff = analysis::diff_files(versions[0].as_ref(), versions[1].as_ref(), &options);
    if is_free && diff.greatest_distance > 0.0 {
        let (yaw, pitch) = VIEWPOINTS[diff.clearest_viewpoint];
        (camera.yaw, camera.pitch) = (Some(yaw), Some(pitch));
    }

    let (name, unit) = (names[1].clone(), diff.unit);
    let (comparison, both) = Comparison::new(diff, names, shown);
    let mut document = Document::new(name, both, unit, overrides)?;
    document.warnings = versions.iter().flatten().flat_map(|loaded| loaded.warnings.clone()).collect();
    document.comparison = Some(comparison);
    document.files = versions.iter().flatten().flat_map(|loaded| loaded.files.clone()).collect();
    Ok(document)
}

fn facts(diff: &Diff, [old_name, new_name]: &[String; 2]) -> Value {
    let measures = |name: &str, it: &Version| json!({ "file": name, "size": it.size.to_array(), "area": it.area, "volume": it.volume });
    let distances = |version: &Version| {
        json!({
            "greatest": version.greatest_distance,
            "bound": version.distance_bound,
            "at": version.furthest_point.map(|point| point.to_array()),
            "mean": version.mean_distance,
            "rms": version.rms_distance,
            "p95": version.p95_distance,
        })
    };
    json!({
        "old": measures(old_name, &diff.old),
        "new": measures(new_name, &diff.new),
        "old_to_new": distances(&diff.old),
        "new_to_old": distances(&diff.new),
        "greatest_distance": diff.greatest_distance,
        "chamfer": diff.chamfer_distance,
        "tolerance": diff.tolerance,
        "unit": diff.unit,
    })
}

fn describe(diff: &Diff) -> String {
    let unit = |power| unit_suffix(diff.unit, power);
    let mut text = String::new();
    let mut row = |label: &str, value: String| {
        let _ = writeln!(text, "{label:<19}{}", value.trim_end());
    };
    let Diff { old, new, .. } = diff;
    for (axis, label) in ["size x", "size y", "size z"].into_iter().enumerate() {
        row(label, change([old.size[axis], new.size[axis]], &unit(1)));
    }
    row("area", change([old.area, new.area], &unit(2)));
    let volume = match (old.volume, new.volume) {
        (None, None) => "none, as neither is closed".to_owned(),
        (None, Some(after)) => format!("not closed -> {}{}", figure(after), unit(3)),
        (Some(before), None) => format!("{}{} -> not closed", figure(before), unit(3)),
        (Some(before), Some(after)) => change([before, after], &unit(3)),
    };
    row("volume", volume);

    let mut summary = brief(diff.greatest_distance) + &unit(1);
    let bound = old.distance_bound.max(new.distance_bound);
    if bound > 1.001 * diff.greatest_distance {
        summary += &format!(" found, and at most {}", brief(bound));
    }
    if diff.greatest_distance == 0.0 {
        row("greatest distance", summary);
        return text;
    }
    row(
        "greatest distance",
        format!("{summary}; Chamfer distance {}{}", brief(diff.chamfer_distance), unit(1)),
    );
    let sides = [("  old to new", old), ("  new to old", new)].map(|(label, it)| {
        (label, it, [it.greatest_distance, it.mean_distance, it.rms_distance, it.p95_distance].map(brief))
    });
    let width = sides.iter().flat_map(|(.., figures)| figures).map(String::len).fold(9, usize::max);
    let columns = |cells: [String; 5]| cells.map(|cell| format!("{cell:<width$} ")).concat();
    row("", columns(["greatest", "mean", "RMS", "95%", "greatest at"].map(String::from)));
    for (label, it, [greatest, mean, rms, p95]) in sides {
        let place = it.furthest_point.map(|point| place(point, it.size.max_element()));
        row(label, columns([greatest, mean, rms, p95, place.unwrap_or_default()]));
    }
    text
}

fn change(values @ [old, new]: [f64; 2], unit: &str) -> String {
    let [before, after] = values.map(figure);
    if before == after {
        return format!("{after}{unit}, unchanged");
    }
    let sign = if new > old { "+" } else { "" };
    let difference = with_decimals(new - old, 5.0 - old.max(new).log10().floor());
    let share = if old > 0.0 { format!(", {:+.2}%", (new / old - 1.0) * 100.0) } else { String::new() };
    format!("{before} -> {after}{unit} ({sign}{difference}{share})")
}
