//! `rastty man`: the manual page.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, line_break, roman};

use super::cli::{Cli, EXAMPLES, EXIT_STATUS};
use crate::ui::keymap::{HelpLine, Keymap};
use crate::viewer::keys::VIEWER_KEYS;
use crate::walk::WALK_KEYS;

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

    write_keys("KEYS", &Keymap::new(VIEWER_KEYS), out)?;
    write_keys("KEYS IN WALK", &Keymap::new(WALK_KEYS), out)?;
    write_list("EXIT STATUS", [("", EXIT_STATUS)], out)
}

/// Each binding, with the names that the configuration file has for its actions.
fn write_keys<A: Copy>(title: &str, keymap: &Keymap<A>, out: &mut dyn Write) -> io::Result<()> {
    let entry = |line: HelpLine| match line.names.join(", ") {
        names if names.is_empty() => (line.keys, format!("; {}", line.help)),
        names => (line.keys, format!("{} ({names})", line.help)),
    };
    let entries: Vec<_> = keymap.help_lines().into_iter().map(entry).collect();
    write_list(title, entries.iter().map(|(keys, help)| (keys.as_str(), help.as_str())), out)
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
