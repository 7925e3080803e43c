//! The command line.

mod bench;
mod check;
mod command;
mod diff;
mod doctor;
mod info;
mod options;
mod output;
mod progress;
mod report;
mod values;
mod view;
mod walk;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use command::{Cli, Command};
use rastty::load::printable;

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let error = match run(Cli::parse()) {
        Ok(status) => return status,
        Err(error) => error,
    };
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        usage.exit();
    }
    // A reader such as `head` has seen enough.
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    complain(format_args!("{error:#}"));
    ExitCode::FAILURE
}

fn run(cli: Cli) -> Result<ExitCode> {
    // With this thread in the pool, a frame hands no job over and allocates nothing.
    rayon::ThreadPoolBuilder::new()
        .num_threads(cli.threads.unwrap_or(0))
        .use_current_thread()
        .build_global()?;
    let success = |()| ExitCode::SUCCESS;
    match cli.command {
        None => view::run(&cli.view),
        Some(Command::Info(args)) => info::run(&args),
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::Diff(args)) => diff::run(&args).map(success),
        Some(Command::Walk(args)) => walk::run(&args).map(success),
        Some(Command::Doctor) => doctor::run().map(success),
        Some(Command::Bench(args)) => bench::run(&args).map(success),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "rastty", &mut script);
            Ok(io::stdout().write_all(&script).map(success)?)
        }
        Some(Command::Man) => Ok(command::write_manual(&mut io::stdout()).map(success)?),
    }
}

/// Writes one line to standard error, where no text from a file can act on the terminal.
fn complain(message: impl Display) {
    let _ = writeln!(io::stderr(), "rastty: {}", printable(message));
}

/// An error that ends the program with status 2.
fn usage(message: impl Display) -> anyhow::Error {
    Cli::command().error(ErrorKind::ArgumentConflict, message).into()
}
