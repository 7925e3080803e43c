//! From the arguments and the preferences to a command, and from its outcome to an exit status.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::FromArgMatches;
use rastty::load::printable;

use super::cli::{Cli, Command};
use super::manual::write_manual;
use super::{bench, check, diff, doctor, info, learn, show, walk};
use crate::document::loader::Loader;
use crate::messages::{notify, usage};
use crate::options::layers::OptionLayers;
use crate::options::preferences::Preferences;
use crate::viewer::keys::VIEWER_KEYS;
use crate::walk::WALK_KEYS;

pub fn run(arguments: Vec<OsString>) -> ExitCode {
    let is_harmless =
        arguments.iter().all(|argument| printable(argument.display()) == argument.to_string_lossy());
    let error = match parse_and_run(arguments) {
        Ok(status) => return status,
        Err(error) => error,
    };
    match error.downcast::<clap::Error>() {
        Ok(usage) if is_harmless => usage.format(&mut Cli::parser()).exit(),
        // Its message repeats arguments, and these could act on the terminal.
        Ok(usage) => {
            usage.to_string().lines().for_each(|line| _ = writeln!(io::stderr(), "{}", printable(line)));
            ExitCode::from(usage.exit_code() as u8)
        }
        // A reader such as `head` has seen enough.
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            notify(format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn parse_and_run(arguments: Vec<OsString>) -> Result<ExitCode> {
    let parser = Cli::parser();
    let matches = parser.clone().try_get_matches_from(&arguments)?;
    let typed = Cli::from_arg_matches(&matches)?;
    // After an option, a command's name is taken for a model's.
    let is_command = |model: &&PathBuf| !model.exists() && parser.find_subcommand(model).is_some();
    if let Some(name) = typed.view.models.first().filter(is_command).map(|model| model.display()) {
        return Err(usage(format!("the command comes before its options: rastty {name} [OPTIONS]")));
    }
    let options = preferences(&typed)
        .and_then(|preferences| OptionLayers::new(parser, arguments, matches.subcommand_name(), preferences));

    // These have to work while the configuration file is broken.
    let success = |()| ExitCode::SUCCESS;
    match typed.command {
        Some(Command::Doctor) => return doctor::run(describe_preferences(&typed, &options)).map(success),
        Some(Command::Man) => return Ok(write_manual(&mut io::stdout()).map(success)?),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::parser(), "rastty", &mut script);
            return Ok(io::stdout().write_all(&script).map(success)?);
        }
        _ => {}
    }

    let loader = &Loader::new(options?);
    let cli = Cli::from_arg_matches(
        &loader.options.matches(first_model(&typed, loader).as_deref()).unwrap_or(matches),
    )?;
    // With this thread in the pool, a frame hands no job over and allocates nothing.
    rayon::ThreadPoolBuilder::new()
        .num_threads(cli.threads.unwrap_or(0))
        .use_current_thread()
        .build_global()?;
    match cli.command {
        None => show::run(&cli.view, loader),
        Some(Command::Info(args)) => info::run(&args, loader),
        Some(Command::Check(args)) => check::run(&args, loader),
        Some(Command::Diff(args)) => diff::run(&args, loader),
        Some(Command::Learn(args)) => learn::run(&args, loader).map(success),
        Some(Command::Walk(args)) => walk::run(&args, loader).map(success),
        Some(Command::Bench(args)) => bench::run(&args, loader).map(success),
        Some(Command::Doctor | Command::Man | Command::Completions { .. }) => {
            unreachable!("they have run already")
        }
    }
}

/// The model whose kind of file decides the options that belong to no single model, such as `--mode`.
fn first_model(cli: &Cli, loader: &Loader) -> Option<PathBuf> {
    if loader.options.preferences.options.iter().all(|preference| preference.extension.is_none()) {
        return None;
    }
    let first = match &cli.command {
        None => cli.view.models.first(),
        Some(Command::Diff(args)) => Some(&args.new),
        Some(Command::Walk(args)) => args.place.as_ref(),
        Some(Command::Bench(args)) => Some(&args.model),
        // The others ask for each file's options as they come to it.
        _ => None,
    };
    loader.expand(first.cloned().as_slice()).into_iter().next()
}

fn preferences(cli: &Cli) -> Result<Preferences> {
    let path = cli.config.clone().or_else(|| Preferences::usual_path().filter(|path| path.exists()));
    let Some(path) = path.filter(|_| !cli.no_config) else { return Ok(Preferences::default()) };
    let preferences = Preferences::read(&path)?;
    preferences.keymap("keys", VIEWER_KEYS)?;
    preferences.keymap("walk-keys", WALK_KEYS)?;
    Ok(preferences)
}

fn describe_preferences(cli: &Cli, options: &Result<OptionLayers>) -> String {
    match (options.as_ref().map(|options| &options.preferences.path), Preferences::usual_path()) {
        (Err(error), _) => format!("{error:#}"),
        (Ok(Some(path)), _) => path.display().to_string(),
        (Ok(None), Some(usual)) if !cli.no_config => format!("none; they would be in {}", usual.display()),
        (Ok(None), _) => "none".into(),
    }
}
