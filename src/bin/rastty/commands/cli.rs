//! The commands. Help, shell completions and the manual page all come from these definitions.

use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand, ValueHint};

use super::bench::BenchArgs;
use super::check::CheckArgs;
use super::diff::DiffArgs;
use super::learn::LearnArgs;
use super::report::ReportArgs;
use super::show::ViewArgs;
use super::walk::WalkArgs;
use crate::options::layers::with_opposites;
use crate::options::values::within;

const ABOUT: &str = "A 3D rasterizer and model viewer for the terminal";
pub const EXAMPLES: [(&str, &str); 10] = [
    ("rastty", "A spinning torus; Tab for more, ? for the keys"),
    ("rastty part.stl", "Orbit a mesh, a CAD part or a point cloud"),
    ("rastty part.stl --watch", "Reload it whenever it is saved"),
    ("rastty scan.ply --print", "Print one frame"),
    ("rastty fox.glb -o fox.gif", "Export a turn or an animation"),
    ("rastty part.stl --section z=0.5", "Look inside"),
    ("rastty check *.stl", "Find holes before printing"),
    ("rastty diff old.stl new.stl", "See what changed"),
    ("rastty learn", "See how a rasterizer works, stage by stage"),
    ("rastty walk", "Wander through the built-in world"),
];
pub const EXIT_STATUS: &str = "The exit status is 0 for success, 1 for failure, 2 for wrong usage, 3 if `check` or `diff` finds a rule broken.";

#[derive(Parser)]
#[command(name = "rastty", version, about = ABOUT, after_help = EXIT_STATUS, help_template = help_template())]
#[command(args_conflicts_with_subcommands = true, args_override_self = true, max_term_width = 100)]
#[command(disable_help_subcommand = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub view: ViewArgs,
    /// Threads to work on [default: one a core]
    #[arg(long, global = true, value_name = "N", value_parser = within(1..=1024_usize), help_heading = None)]
    pub threads: Option<usize>,
    /// Read preferences from this file [default: rastty/config.toml in the configuration folder]
    #[arg(long, global = true, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = None)]
    pub config: Option<PathBuf>,
    /// Read no preferences
    #[arg(long, global = true, overrides_with = "config", help_heading = None)]
    pub no_config: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print what a file holds
    Info(ReportArgs),
    /// Look for holes and other defects; the status is 3 if there are any
    Check(Box<CheckArgs>),
    /// Show and measure what changed between two versions
    Diff(Box<DiffArgs>),
    /// Wander through rooms, or fly through a model, in first person
    Walk(Box<WalkArgs>),
    /// Step through the pipeline on a live model
    Learn(Box<LearnArgs>),
    /// Show what this terminal can do
    Doctor,
    /// Time one orbit, off screen
    Bench(Box<BenchArgs>),
    /// Print a script that completes these commands in a shell
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    Man,
}

fn help_template() -> String {
    let heading = *clap::builder::Styles::default().get_header();
    let examples: String =
        EXAMPLES.iter().map(|(command, what)| format!("  {command:32} {what}\n")).collect();
    format!(
        "{{about}}\n\n{heading}Examples:{heading:#}\n{examples}\n{{usage-heading}} {{usage}}\n\n{{all-args}}{{after-help}}"
    )
}

impl Cli {
    pub fn parser() -> clap::Command {
        with_opposites(Self::command())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn definitions_are_consistent() {
        super::Cli::parser().debug_assert();
    }
}
