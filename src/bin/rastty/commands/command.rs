//! The commands. Help, shell completions and the manual page all come from these definitions.

use std::io::{self, Write};

use clap::{CommandFactory, Parser, Subcommand};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, line_break, roman};

use super::values::within;
use super::{bench, diff, report, view, walk};

const ABOUT: &str = "A 3D rasterizer and model viewer for the terminal";
const EXAMPLES: [(&str, &str); 9] = [
    ("rastty", "A spinning torus; Tab for more, ? for the keys"),
    ("rastty part.stl", "Orbit an OBJ, STL, PLY, glTF or 3MF file"),
    ("rastty part.stl --watch", "Reload it whenever it is saved"),
    ("rastty scan.ply --print", "Print one frame"),
    ("rastty fox.glb -o fox.gif", "Export a turn or an animation"),
    ("rastty part.stl --section z=0.5", "Look inside"),
    ("rastty check *.stl", "Find holes before printing"),
    ("rastty diff old.stl new.stl", "See what changed"),
    ("rastty walk", "Wander through the built-in world"),
];
const EXIT_STATUS: &str =
    "The exit status is 0 for success, 1 for failure, 2 for wrong usage, 3 for defects found by `check`.";

#[derive(Parser)]
#[command(name = "rastty", version, about = ABOUT, after_help = EXIT_STATUS, help_template = help_template())]
#[command(args_conflicts_with_subcommands = true, args_override_self = true, max_term_width = 100)]
#[command(disable_help_subcommand = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub view: view::Args,
    /// Threads to work on [default: one a core]
    #[arg(long, global = true, value_name = "N", value_parser = within(1..=1024_usize), help_heading = None)]
    pub threads: Option<usize>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print what a file holds
    Info(report::Args),
    /// Look for holes and other defects; the status is 3 if there are any
    Check(report::Args),
    /// Show and measure what changed between two versions
    Diff(Box<diff::Args>),
    /// Wander through rooms, or fly through a model, in first person
    Walk(Box<walk::Args>),
    /// Show what this terminal can do
    Doctor,
    /// Time one orbit, off screen
    Bench(Box<bench::Args>),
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

/// Writes one page, in roff, for every command and key.
pub fn write_manual(out: &mut dyn Write) -> io::Result<()> {
    let mut command = Cli::command();
    command.build();
    let page = Man::new(command.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    let synopsis =
        [bold("rastty"), roman(" [OPTIONS] [MODEL]..."), line_break(), bold("rastty"), roman(" COMMAND ...")];
    Roff::new().control("SH", ["SYNOPSIS"]).text(synopsis).to_writer(out)?;
    write_list("EXAMPLES", EXAMPLES, out)?;
    page.render_options_section(out)?;

    let mut commands = Roff::new();
    commands.control("SH", ["COMMANDS"]);
    for subcommand in command.get_subcommands_mut() {
        let usage = subcommand.render_usage().to_string();
        commands.control("TP", []).text([bold(usage.trim_start_matches("Usage: "))]);
        commands.text([roman(subcommand.get_about().unwrap_or_default().to_string())]).control("RS", []);
        let is_shared =
            |id: &clap::Id| id == "help" || Cli::command().get_arguments().any(|arg| arg.get_id() == id);
        for arg in subcommand.get_arguments().filter(|arg| !is_shared(arg.get_id())) {
            let help = arg.get_help().unwrap_or_default().to_string();
            commands.control("TP", []).text([bold(arg.to_string())]).text([roman(help)]);
        }
        commands.control("RE", []);
    }
    commands.to_writer(out)?;

    write_list("KEYS", crate::viewer::KEYS.bindings().map(|binding| (binding.label, binding.help)), out)?;
    write_list(
        "KEYS IN WALK",
        crate::walk::KEYS.bindings().map(|binding| (binding.label, binding.help)),
        out,
    )?;
    write_list("EXIT STATUS", [("", EXIT_STATUS)], out)
}

/// An entry with no term continues the one before.
fn write_list<'a>(
    title: &str,
    entries: impl IntoIterator<Item = (&'a str, &'a str)>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut list = Roff::new();
    list.control("SH", [title]);
    for (term, meaning) in entries {
        if !term.is_empty() {
            list.control("TP", []).text([bold(term)]);
        }
        list.text([roman(meaning)]);
    }
    list.to_writer(out)
}

#[cfg(test)]
mod tests {
    #[test]
    fn definitions_are_consistent() {
        <super::Cli as clap::CommandFactory>::command().debug_assert();
    }
}
