//! `rastty walk`: first person, in a world of rooms or in a model.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::ValueHint;

use super::options::Showing;
use super::output::Output;
use super::usage;
use super::view::{Reading, warn};
use crate::session::{self, Waker};
use crate::viewer::{Exhibit, Reel, Setup};
use crate::walk::{Game, Start, Tour, Walker, World};

/// The vertical field of view in a model. The viewer's is too narrow to find one's way with.
const FLYING_FOV: f32 = 60.0;

#[derive(clap::Args)]
#[command(mut_arg("spin", |arg| arg.help("Circle the middle until a key is pressed")))]
#[command(mut_arg("time", |arg| arg.help("The moment that a still shows, and that a walk starts at")))]
#[command(mut_arg("ortho", |arg| arg.hide(true)))]
pub struct Args {
    /// The folder of a game, a night or a room; or a model to fly through [default: the built-in world]
    #[arg(value_name = "FOLDER|MODEL", value_hint = ValueHint::AnyPath)]
    place: Option<PathBuf>,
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
    reading: Reading,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    showing: Showing,
}

pub fn run(args: &Args) -> Result<()> {
    let setup = args.showing.setup();
    if setup.home.orthographic {
        return Err(usage("--ortho has no first-person view"));
    }
    match &args.place {
        None => play(args, World::built_in(), setup),
        Some(folder) if folder.is_dir() => {
            play(args, World::open(folder).map_err(|error| anyhow!(error))?, setup)
        }
        Some(model) => fly(args, model, setup),
    }
}

fn play(args: &Args, world: World, mut setup: Setup) -> Result<()> {
    if setup.guides.axes || setup.guides.bounds || setup.up.is_some() || setup.clip.is_some() {
        return Err(usage("--axes, --bounds, --up and --animation are for a model, not for rooms"));
    }
    // The light of a room is painted in its pictures.
    (setup.settings.occlusion, setup.settings.shadows, setup.settings.ground) = (false, false, false);
    let is_interactive = args.output.is_interactive();
    let seed = args.seed.unwrap_or(if is_interactive { fastrand::u64(..1_000_000) } else { 0 });
    let seconds = setup.time.unwrap_or(0.0);
    let start = Start { night: args.night, room: args.room, seed, seconds, home: setup.home };
    let game = Game::new(world, start).map_err(|error| anyhow!(error))?;
    if is_interactive {
        return interact(args, Walker::in_rooms(game, setup.settings, setup.spin), &Waker::default());
    }
    game.warnings().iter().for_each(warn);
    let plan = args.output.plan(args.showing.look.aa)?;
    plan.adapt(&mut setup.settings);
    plan.write(&mut Tour::new(game, setup.settings))
}

fn fly(args: &Args, path: &Path, mut setup: Setup) -> Result<()> {
    if args.night.or(args.room).is_some() {
        return Err(usage("--night and --room are for a folder of rooms, not for a model"));
    }
    setup.home.fov.get_or_insert(FLYING_FOV);
    let subject = args.reading.subject(path, &setup)?;
    if args.output.is_interactive() {
        let waker = Waker::default();
        return interact(args, Walker::in_model(Exhibit::new(subject, &setup), &waker), &waker);
    }
    let plan = args.output.plan(args.showing.look.aa)?;
    plan.adapt(&mut setup.settings);
    plan.write(&mut Reel::new(Exhibit::new(subject, &setup)))
}

fn interact(args: &Args, mut walker: Walker, waker: &Waker) -> Result<()> {
    let options = session::Options { key_releases: true, ..args.output.session(args.showing.look.aa) };
    session::run(&mut walker, options, waker)?;
    walker.game().into_iter().flat_map(Game::warnings).for_each(warn);
    Ok(())
}
