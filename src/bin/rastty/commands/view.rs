//! `rastty MODEL...`: the viewer, or a picture printed or written to a file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use clap::{CommandFactory, ValueHint};

use super::command::Cli;
use super::options::Showing;
use super::output::Output;
use super::{complain, progress, usage};
use crate::session::{self, Waker};
use crate::viewer::{self, Exhibit, Playlist, Reel, Setup, Source, Subject, Viewer};
use rastty::load::{self, Loaded, builtin};

/// A model that loads, or fails, within this time does so before the screen is taken over.
const PATIENCE: Duration = Duration::from_millis(150);

#[derive(clap::Args)]
pub struct Args {
    /// Files, folders, - for standard input, or torus, cube, boxes, plane or deer
    #[arg(value_name = "MODEL", value_hint = ValueHint::AnyPath)]
    models: Vec<PathBuf>,
    /// Reload when the model or its materials change
    #[arg(long, conflicts_with_all = ["print", "output"])]
    watch: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    showing: Showing,
}

/// How a model is read.
#[derive(clap::Args, Default)]
pub struct Reading {
    /// An image for a model that has texture coordinates and no material
    #[arg(long, value_name = "IMAGE", value_hint = ValueHint::FilePath)]
    texture: Option<PathBuf>,
}

impl Reading {
    /// Loads a file, standard input or a built-in model, with a progress bar if that takes long.
    pub fn load(&self, path: &Path) -> Result<Loaded, load::Error> {
        let options = load::Options { texture: self.texture.clone(), ..Default::default() };
        progress::of_load(&options.progress, || viewer::open(path, &options))
    }

    /// The same, made ready to show. Its warnings go to standard error.
    pub fn subject(&self, path: &Path, setup: &Setup) -> Result<Subject> {
        let subject = Subject::of_file(path, self.load(path)?, setup).map_err(|error| anyhow!(error))?;
        subject.warnings.iter().for_each(warn);
        Ok(subject)
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    // After an option, a command's name is taken for a model's.
    let is_command = |model: &&PathBuf| !model.exists() && Cli::command().find_subcommand(model).is_some();
    if let Some(name) = args.models.first().filter(is_command).map(|model| model.display()) {
        return Err(usage(format!("the command comes before its options: rastty {name} [OPTIONS]")));
    }
    let mut setup = args.showing.setup();
    let mut paths = Vec::new();
    for model in &args.models {
        match model.is_dir().then(|| load::models_in(model)) {
            Some(Ok(found)) => paths.extend(found),
            Some(Err(error)) if args.models.len() == 1 => return Err(error.into()),
            // Among others, a folder with no model fails in its turn like any bad file.
            _ => paths.push(model.clone()),
        }
    }
    if paths.is_empty() {
        setup.spin = true;
        paths.push(builtin::NAMES[0].into());
    }
    if !args.output.is_interactive() {
        return write(args, &paths, setup);
    }

    // A built-in model brings the others along.
    let mut first = 0;
    if let [only] = paths.as_slice()
        && let Some(name) = viewer::builtin_name(only)
    {
        paths = builtin::NAMES.iter().map(PathBuf::from).filter(|path| !path.exists()).collect();
        first = paths.iter().position(|path| path == Path::new(name)).unwrap_or(0);
    }
    let source = |path: PathBuf| {
        let is_stream = path == Path::new("-") || (path.exists() && !path.is_file() && !path.is_dir());
        if !is_stream {
            return Ok(Source::Path(path));
        }
        let subject =
            Subject::of_file(&path, args.reading.load(&path)?, &setup).map_err(|error| anyhow!(error))?;
        Ok(Source::Ready(Box::new(subject)))
    };
    let sources = paths.into_iter().map(source).collect::<Result<_>>()?;
    let waker = Waker::default();
    let playlist = Playlist::new(sources, first, args.reading.texture.clone(), args.watch, &waker);
    interact(playlist, setup, args.output.session(args.showing.look.aa), &waker)?;
    Ok(ExitCode::SUCCESS)
}

/// Runs the viewer until the user quits.
pub fn interact(playlist: Playlist, setup: Setup, options: session::Options, waker: &Waker) -> Result<()> {
    let mut viewer = Viewer::new(playlist, setup, waker);
    viewer.receive(PATIENCE);
    if viewer.fatal_error().is_none() {
        session::run(&mut viewer, options, waker)?;
    }
    if let Some(error) = viewer.fatal_error() {
        bail!("{error}");
    }
    viewer.finish().iter().for_each(warn);
    Ok(())
}

/// Prints each model under its name, or exports the only one. A bad file does not stop the rest.
fn write(args: &Args, paths: &[PathBuf], mut setup: Setup) -> Result<ExitCode> {
    if paths.len() > 1 && args.output.output.is_some() {
        return Err(usage(format!("--output takes one model, not {}", paths.len())));
    }
    let plan = args.output.plan(args.showing.look.aa)?;
    plan.adapt(&mut setup.settings);
    let mut status = ExitCode::SUCCESS;
    for path in paths {
        match args.reading.subject(path, &setup) {
            Ok(subject) => {
                if paths.len() > 1 {
                    writeln!(io::stdout(), "{}", load::printable(path.display()))?;
                }
                if plan.is_loop() {
                    subject.model.optimize();
                }
                plan.write(&mut Reel::new(Exhibit::new(subject, &setup)))?;
            }
            Err(error) => {
                complain(error);
                status = ExitCode::FAILURE;
            }
        }
    }
    Ok(status)
}

pub fn warn(warning: &String) {
    complain(format_args!("warning: {warning}"));
}
