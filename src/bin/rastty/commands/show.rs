//! `rastty MODEL...`: the viewer, or a picture printed or written to a file.

use crate::messages::warn;
use std::collections::HashMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use clap::ValueHint;
use rastty::load::printable;

use super::interactive::interact;
use crate::document::folders::{builtin_name, is_stream};
use crate::document::loader::{Loader, with_loading_bar};
use crate::export::plan::ExportPlan;
use crate::messages::{complain, usage};
use crate::options::output::OutputOptions;
use crate::options::overrides::Overrides;
use crate::options::reading::ReadOptions;
use crate::terminal::Waker;
use crate::view::state::ViewState;
use crate::view::turntable::Turntable;
use crate::viewer::playlist::Playlist;
use crate::viewer::source::ModelSource;

#[derive(clap::Args)]
pub struct ViewArgs {
    /// Files, folders, - for standard input, or torus, cube, boxes, plane or deer
    #[arg(value_name = "MODEL", value_hint = ValueHint::AnyPath)]
    pub models: Vec<PathBuf>,
    /// Reload when a model changes, wait for one that is missing, and follow new files in a folder
    #[arg(long, conflicts_with_all = ["print", "output"])]
    watch: bool,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    reading: ReadOptions,
}

pub fn run(args: &ViewArgs, loader: &Loader) -> Result<ExitCode> {
    if !args.output.is_interactive() {
        return write(args, loader);
    }
    let waker = Waker::default();
    interact(playlist(args, loader, &waker)?, loader, args.output.session(args.overrides.look.aa), &waker)?;
    Ok(ExitCode::SUCCESS)
}

fn playlist(args: &ViewArgs, loader: &Loader, waker: &Waker) -> Result<Playlist> {
    // A built-in model brings the others along.
    let builtin = match &args.models[..] {
        [] => Some(rastty::BUILTIN_NAMES[0]),
        [only] => builtin_name(only),
        _ => None,
    };
    if let Some(name) = builtin {
        let names: Vec<_> =
            rastty::BUILTIN_NAMES.into_iter().filter_map(|name| builtin_name(name.as_ref())).collect();
        let first = names.iter().position(|known| *known == name).unwrap_or(0);
        let sources = names.into_iter().map(|name| builtin_source(name, args, loader)).collect();
        return Ok(Playlist::new(sources, first, args.watch, waker));
    }

    let mut streams = HashMap::new();
    for path in args.models.iter().filter(|path| is_stream(path)) {
        streams.insert(
            path.clone(),
            ModelSource::ready(with_loading_bar(|progress| loader.open(path, progress))?),
        );
    }
    let listing = {
        let models = args.models.clone();
        let loader = loader.clone();
        move || {
            let source = |path: PathBuf| {
                streams.get(&path).cloned().unwrap_or_else(|| ModelSource::file(&path, &loader))
            };
            loader.expand(&models).into_iter().map(source).collect()
        }
    };
    let mut playlist = Playlist::new(listing(), 0, args.watch, waker);
    if args.watch {
        // A name that does not exist yet may turn out to be a folder.
        playlist
            .follow(args.models.iter().filter(|path| !path.is_file()).cloned().collect(), Arc::new(listing));
    }
    Ok(playlist)
}

/// With no model named, the built-in ones spin.
fn builtin_source(name: &'static str, args: &ViewArgs, loader: &Loader) -> ModelSource {
    let spins = args.models.is_empty() && !loader.options.has_flag("no-spin");
    let loader = loader.clone();
    ModelSource::new(name.into(), None, vec![name.into()], move |progress| {
        let mut document = loader.open(name.as_ref(), progress)?;
        document.overrides.motion.spin |= spins;
        Ok(document)
    })
}

/// Prints each model under its name, or exports the only one. A bad file does not stop the rest.
fn write(args: &ViewArgs, loader: &Loader) -> Result<ExitCode> {
    let mut sources: Vec<_> =
        loader.expand(&args.models).iter().map(|path| ModelSource::file(path, loader)).collect();
    if sources.is_empty() {
        sources.push(builtin_source(rastty::BUILTIN_NAMES[0], args, loader));
    }
    if sources.len() > 1 && args.output.output.is_some() {
        return Err(usage(format!("--output takes one model, not {}", sources.len())));
    }
    let mut plan = ExportPlan::new(&args.output, args.overrides.look.aa)?;
    let mut status = ExitCode::SUCCESS;
    for source in &sources {
        match with_loading_bar(|progress| source.read(progress)) {
            Ok(document) => {
                document.warnings.iter().for_each(warn);
                if sources.len() > 1 {
                    writeln!(io::stdout(), "{}", printable(source.paths[0].display()))?;
                }
                if plan.is_loop() {
                    document.model.optimize();
                }
                plan.write(&mut Turntable::new(ViewState::new(document)))?;
            }
            Err(error) => {
                complain(error);
                status = ExitCode::FAILURE;
            }
        }
    }
    Ok(status)
}
