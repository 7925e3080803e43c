//! `rastty walk`: first person, in a world of rooms or in a model.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::ValueHint;
use rastty::Settings;

use crate::document::loader::Loader;
use crate::export::plan::ExportPlan;
use crate::messages::{usage, warn};
use crate::options::overrides::Overrides;
use crate::options::picture::PictureOptions;
use crate::session::{self, SessionOptions};
use crate::terminal::Waker;
use crate::view::state::ViewState;
use crate::view::turntable::Turntable;
use crate::walk::{Game, Start, Tour, WALK_KEYS, Walker, World};

/// The vertical field of view in a model. The viewer's is too narrow to find one's way with.
const FLYING_FOV: f32 = 60.0;

#[derive(clap::Args)]
#[command(mut_arg("spin", |arg| arg.help("Circle the middle until a key is pressed")))]
#[command(mut_arg("time", |arg| arg.help("The moment that a still shows, and that a walk starts at")))]
#[command(mut_arg("ortho", |arg| arg.hide(true)))]
pub struct WalkArgs {
    /// The folder of a game, a night or a room; or a model to fly through [default: the built-in world]
    #[arg(value_name = "FOLDER|MODEL", value_hint = ValueHint::AnyPath)]
    pub place: Option<PathBuf>,
    /// The night to begin with [default: the first]
    #[arg(long, value_name = "N")]
    night: Option<u32>,
    /// The room to begin in [default: the first]
    #[arg(long, value_name = "N")]
    room: Option<u32>,
    /// Fixes the order of the rooms and the paths of what wanders [default: random; 0 for a picture]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    picture: PictureOptions,
}

pub fn run(args: &WalkArgs, loader: &Loader) -> Result<()> {
    if loader.options.is_typed("ortho") {
        return Err(usage("--ortho has no first-person view"));
    }
    match &args.place {
        None => play(args, World::built_in(), loader),
        Some(folder) if folder.is_dir() => {
            play(args, World::open(folder).map_err(|error| anyhow!(error))?, loader)
        }
        Some(model) => fly(args, model, loader),
    }
}

fn play(args: &WalkArgs, world: World, loader: &Loader) -> Result<()> {
    if ["axes", "bounds", "up", "animation"].into_iter().any(|option| loader.options.is_typed(option)) {
        return Err(usage("--axes, --bounds, --up and --animation are for a model, not for rooms"));
    }
    let Overrides { camera, look, inspection, motion, .. } = &args.picture.overrides;
    // The light of a room is painted in its pictures.
    let settings = Settings {
        occlusion: false,
        shadows: false,
        ground: false,
        section: inspection.section,
        ..look.settings()
    };
    let is_interactive = args.picture.output.is_interactive();
    let seed = args.seed.unwrap_or(if is_interactive { fastrand::u64(..1_000_000) } else { 0 });
    let start = Start {
        night: args.night,
        room: args.room,
        seed,
        seconds: motion.time.unwrap_or(0.0),
        camera: *camera,
    };
    let game = Game::new(world, start).map_err(|error| anyhow!(error))?;
    if is_interactive {
        return run_walker(args, Walker::in_rooms(game, settings, motion.spin), loader, &Waker::default());
    }
    game.warnings().iter().for_each(warn);
    ExportPlan::new(&args.picture.output, look.aa)?.write(&mut Tour::new(game, settings))
}

fn fly(args: &WalkArgs, path: &Path, loader: &Loader) -> Result<()> {
    if args.night.or(args.room).is_some() {
        return Err(usage("--night and --room are for a folder of rooms, not for a model"));
    }
    let mut document = loader.open_with_progress(path)?;
    document.overrides.camera.fov.get_or_insert(FLYING_FOV);
    document.overrides.camera.ortho = false;
    let view = ViewState::new(document);
    if args.picture.output.is_interactive() {
        let waker = Waker::default();
        return run_walker(args, Walker::in_model(view, &waker), loader, &waker);
    }
    ExportPlan::new(&args.picture.output, args.picture.overrides.look.aa)?.write(&mut Turntable::new(view))
}

fn run_walker(args: &WalkArgs, mut walker: Walker, loader: &Loader, waker: &Waker) -> Result<()> {
    walker.keymap = loader.options.preferences.keymap("walk-keys", WALK_KEYS)?;
    let options = SessionOptions { key_releases: true, ..args.picture.session() };
    session::run(&mut walker, options, waker)?;
    walker.game().into_iter().flat_map(Game::warnings).for_each(warn);
    Ok(())
}
