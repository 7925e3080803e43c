//! `rastty MODEL...`: the viewer, or a picture printed or written to a file.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use clap::ValueHint;
use rastty::load::printable;

use super::grid;
use super::interactive::run_viewer;
use crate::document::folders::{builtin_name, is_stream};
use crate::document::loader::{Loader, with_loading_bar};
use crate::export::plan::ExportPlan;
use crate::messages::{notify, usage, warn};
use crate::options::output::OutputKind;
use crate::options::picture::PictureOptions;
use crate::terminal::Waker;
use crate::view::sheet::ViewSheet;
use crate::view::state::ViewState;
use crate::view::turntable::Turntable;
use crate::viewer::playlist::Playlist;
use crate::viewer::source::ModelSource;
use crate::viewer::state::Viewer;

#[derive(clap::Args)]
pub struct ViewArgs {
    /// Files, folders, - for standard input, or torus, cube, boxes, plane or deer
    #[arg(value_name = "MODEL", value_hint = ValueHint::AnyPath)]
    pub models: Vec<PathBuf>,
    /// Reload when a model changes, wait for one that is missing, and follow new files in a folder
    #[arg(long, conflicts_with_all = ["print", "output"])]
    watch: bool,
    /// Put the models in one scene, in their files' own coordinates
    #[arg(long)]
    together: bool,
    /// Print or write front, side, top and three-quarter views at one scale, with dimensions
    #[arg(long, conflicts_with = "watch")]
    sheet: bool,
    /// Show the models as thumbnails with their names
    #[arg(long, conflicts_with_all = ["together", "sheet"])]
    grid: bool,
    #[command(flatten)]
    picture: PictureOptions,
}

pub fn run(args: &ViewArgs, loader: &Loader) -> Result<ExitCode> {
    if (args.sheet || args.grid)
        && matches!(args.picture.output.output, Some((_, OutputKind::Gif | OutputKind::Cast)))
    {
        return Err(usage("--sheet and --grid make a still: .png, .pam, .txt or .ans"));
    }
    if args.sheet || !args.picture.output.is_interactive() {
        return write(args, loader);
    }
    let waker = Waker::default();
    let loader = &if args.models.len() > 1 { loader.keeping_streams(&args.models)? } else { loader.clone() };
    let mut playlist = playlist(args, loader, &waker)?;
    if args.together && (args.models.len() > 1 || args.models.iter().any(|path| path.is_dir())) {
        playlist.join(true, loader);
    }
    let mut viewer = Viewer::new(playlist, loader, &waker);
    if args.grid {
        viewer.open_gallery();
    }
    run_viewer(viewer, loader, args.picture.session(), &waker)?;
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

    if let [only] = &args.models[..]
        && is_stream(only)
    {
        let document = with_loading_bar(|progress| loader.open(only, progress))?;
        return Ok(Playlist::new(vec![ModelSource::ready(document)], 0, false, waker));
    }
    let listing = {
        let models = args.models.clone();
        let loader = loader.clone();
        move || loader.expand(&models).iter().map(|path| ModelSource::file(path, &loader)).collect()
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
    let paths = loader.expand(&args.models);
    if args.grid {
        let paths = if paths.is_empty() { rastty::BUILTIN_NAMES.map(PathBuf::from).into() } else { paths };
        return grid::write(&paths, &args.picture.output, &args.picture.overrides.look, loader);
    }
    let mut sources: Vec<_> = paths.iter().map(|path| ModelSource::file(path, loader)).collect();
    if sources.is_empty() {
        sources.push(builtin_source(rastty::BUILTIN_NAMES[0], args, loader));
    } else if args.together && sources.len() > 1 {
        sources = vec![ModelSource::together(&sources, loader)];
    }
    if sources.len() > 1 && args.picture.output.output.is_some() {
        return Err(usage(format!(
            "--output takes one model, not {}, unless with --together or --grid",
            sources.len()
        )));
    }
    let mut plan = ExportPlan::new(&args.picture.output, args.picture.overrides.look.aa)?;
    let mut status = ExitCode::SUCCESS;
    for source in &sources {
        match with_loading_bar(|progress| source.read(progress)) {
            Ok(document) => {
                document.warnings.iter().for_each(warn);
                if sources.len() > 1 {
                    writeln!(io::stdout(), "{}", printable(source.paths[0].display()))?;
                }
                if plan.is_loop() {
                    document.drawn().optimize();
                }
                let model = document.drawn().clone();
                let view = ViewState::new(document);
                if args.sheet {
                    plan.write(&mut ViewSheet::new(view))?
                } else {
                    plan.write(&mut Turntable::new(view))?
                }
                // Textures are decoded as they come to show.
                model.warnings().iter().for_each(warn);
            }
            Err(error) => {
                notify(error);
                status = ExitCode::FAILURE;
            }
        }
    }
    Ok(status)
}
