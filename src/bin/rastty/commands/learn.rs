//! `rastty learn`: the pipeline, stage by stage.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::ValueHint;

use crate::document::loader::{Loader, with_loading_bar};
use crate::export::plan::ExportPlan;
use crate::learn::{Examples, LearnApp, Lesson, Step};
use crate::messages::{usage, warn};
use crate::options::output::OutputOptions;
use crate::options::reading::ReadOptions;
use crate::session;
use crate::terminal::Waker;

/// Some steps follow every triangle by itself in each frame.
const MOST_TRIANGLES: u64 = 2_000_000;

#[derive(clap::Args)]
#[command(mut_arg("mode", |arg| arg.hide(true)))]
pub struct LearnArgs {
    /// A file or a built-in name [default: one that suits each step]
    #[arg(value_hint = ValueHint::FilePath)]
    model: Option<PathBuf>,
    /// The step to begin with
    #[arg(long, value_enum, default_value_t = Step::Vertices)]
    step: Step,
    /// Begin with the inspector open
    #[arg(long)]
    inspect: bool,
    #[command(flatten)]
    reading: ReadOptions,
    #[command(flatten)]
    output: OutputOptions,
}

pub fn run(args: &LearnArgs, loader: &Loader) -> Result<()> {
    if loader.options.is_typed("mode") {
        return Err(usage("the lesson is about half blocks, and has no other --mode"));
    }
    let mut lesson = match &args.model {
        None => Lesson::new(Examples::built_in(), Vec::new(), args.step),
        Some(path) => {
            let loaded = with_loading_bar(|progress| loader.read(path, progress))?;
            loaded.warnings.iter().for_each(warn);
            match loaded.counts.triangles {
                0 => bail!("{}: the lesson needs a model with triangles", path.display()),
                1..=MOST_TRIANGLES => Lesson::new(Examples::of(loaded.scene), loaded.files, args.step),
                _ => bail!("{}: the lesson takes at most {MOST_TRIANGLES} triangles", path.display()),
            }
        }
    };
    lesson.is_inspecting = args.inspect;

    // Its text is part of every picture.
    let mut output = OutputOptions { cells: args.output.output.is_some(), ..args.output.clone() };
    output.frames.mode = None;
    if output.is_interactive() {
        Ok(session::run(&mut LearnApp::new(lesson), output.session(None), &Waker::default())?)
    } else {
        ExportPlan::new(&output, None)?.write(&mut lesson)
    }
}
