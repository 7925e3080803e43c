//! `rastty learn`: the pipeline, stage by stage.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::ValueHint;
use rastty::Model;

use crate::document::loader::Loader;
use crate::export::plan::ExportPlan;
use crate::learn::{LearnApp, Lesson, Step};
use crate::messages::usage;
use crate::options::output::OutputOptions;
use crate::options::reading::ReadOptions;
use crate::session;
use crate::terminal::Waker;

/// Some steps follow every triangle by itself in each frame.
const MOST_TRIANGLES: usize = 2_000_000;

#[derive(clap::Args)]
#[command(mut_arg("mode", |arg| arg.hide(true)))]
pub struct LearnArgs {
    /// A file or a built-in name [default: the torus, and the boxes where they show more]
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
    let built_in = |name| Model::new(rastty::builtin(name).expect("it is one of the names").scene);
    let mut lesson = match &args.model {
        None => Lesson::new(built_in("torus"), Some(built_in("boxes")), Vec::new(), args.step),
        Some(path) => {
            let document = loader.open_aloud(path)?;
            let scene = document.model.scene();
            match scene.instances.iter().map(|instance| scene.meshes[instance.mesh].triangles.len()).sum() {
                0 => bail!("{}: the lesson needs a model with triangles", path.display()),
                1..=MOST_TRIANGLES => Lesson::new(document.model, None, document.files, args.step),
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
