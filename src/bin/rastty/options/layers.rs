//! Flags over the preferences for a file's extension, over those for all files.
//!
//! A preference becomes the flag that it stands for, and goes before the user's own. So both pass
//! through one parser, and an option needs no code of its own to be set in the file.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fmt::Display;
use std::path::Path;
use std::sync::Mutex;

use anyhow::Result;
use clap::{Arg, ArgAction, ArgMatches, FromArgMatches};

use super::preferences::{Preference, Preferences, has_extension};

/// These would make no sense as defaults.
const FLAGS_ONLY: [&str; 5] = ["config", "no-config", "output", "help", "version"];

/// Options that say the same in two ways, and yet do not conflict. A typed one beats a preference for either.
const RIVALS: [&str; 2] = ["size", "pixels"];

/// A command line and the preferences under it.
#[derive(Default)]
pub struct OptionLayers {
    pub preferences: Preferences,
    /// `None` where there is no command line, and every option has its default.
    parser: Option<clap::Command>,
    arguments: Vec<OsString>,
    /// The extension that each preference is for, and its flags, with those that win first.
    defaults: Vec<(Option<String>, Vec<String>)>,
    /// The outcome for each set of `defaults` that has been needed.
    parsed: Mutex<HashMap<Vec<bool>, ArgMatches>>,
}

impl OptionLayers {
    /// `parser` accepts `arguments`, and `subcommand` is the one that they name. Fails if a
    /// preference is for no option of any command, or has a value that its option refuses.
    pub fn new(
        parser: clap::Command,
        arguments: Vec<OsString>,
        subcommand: Option<&str>,
        preferences: Preferences,
    ) -> Result<Self> {
        let chosen = subcommand.and_then(|name| parser.find_subcommand(name)).unwrap_or(&parser);
        let mut defaults = Vec::new();
        for preference in &preferences.options {
            let Preference { line, extension, option: name, .. } = preference;
            let error = |cause: &dyn Display| preferences.error_at(*line, format_args!("{name}: {cause}"));
            let mut commands = [chosen, &parser].into_iter().chain(parser.get_subcommands());
            let option =
                commands.find_map(|command| command.get_arguments().find(|arg| arg.get_long() == Some(name)));
            let option = option.ok_or_else(|| error(&"unknown key; the keys are the long options' names"))?;
            if FLAGS_ONLY.contains(&&**name) {
                return Err(error(&"this can only be a flag"));
            }
            defaults.push((extension.clone(), flags_for(option, preference).map_err(|cause| error(&cause))?));
        }
        defaults.sort_by_key(|(extension, _)| std::cmp::Reverse(extension.as_ref().map(String::len)));
        let mut layers =
            Self { preferences, parser: Some(parser), arguments, defaults, parsed: Mutex::default() };
        let is_rival = |flag: &String| RIVALS.iter().any(|name| flag.starts_with(&format!("--{name}=")));
        if layers.defaults.iter().any(|(_, flags)| flags.iter().any(is_rival))
            && RIVALS.iter().any(|name| layers.is_typed(name))
        {
            layers.defaults.retain(|(_, flags)| !flags.iter().any(is_rival));
        }
        Ok(layers)
    }

    /// The whole command line as it is for a file, or for no file in particular.
    pub fn matches(&self, file: Option<&Path>) -> Option<ArgMatches> {
        let applies = |extension: &String| file.is_some_and(|file| has_extension(file, extension));
        let applying: Vec<_> =
            self.defaults.iter().map(|(extension, _)| extension.as_ref().is_none_or(applies)).collect();
        let mut parser = self.parser.clone()?;
        let mut parsed = self.parsed.lock().ok()?;
        if let Some(matches) = parsed.get(&applying) {
            return Some(matches.clone());
        }
        let mut arguments = self.arguments.clone();
        let mut matches = parser.try_get_matches_from_mut(&arguments).ok()?;
        let start = 1 + usize::from(matches.subcommand().is_some());
        for ((_, flags), _) in self.defaults.iter().zip(&applying).filter(|(_, applies)| **applies) {
            let mut more = arguments.clone();
            more.splice(start..start, flags.iter().map(OsString::from));
            // What this command lacks, or what conflicts with a flag, is left out.
            if let Ok(accepted) = parser.try_get_matches_from_mut(&more) {
                matches = accepted;
                arguments = more;
            }
        }
        Some(parsed.entry(applying).or_insert(matches).clone())
    }

    /// Whether the user has typed an option, and not only preferred it.
    pub fn is_typed(&self, name: &str) -> bool {
        self.typed(name).next().is_some()
    }

    /// Each time that an option was typed, as `--name` or `--name=value`.
    pub fn typed(&self, name: &str) -> impl Iterator<Item = String> + use<> {
        let mut parser = self.parser.clone().unwrap_or_default();
        let matches = parser.try_get_matches_from_mut(&self.arguments).unwrap_or_default();
        let (command, matches) = match matches.subcommand() {
            Some((chosen, matches)) => (parser.find_subcommand(chosen).unwrap_or(&parser), matches),
            None => (&parser, &matches),
        };
        let option = command.get_arguments().find(|arg| arg.get_long() == Some(name));
        let option = option.filter(|arg| {
            matches.value_source(arg.get_id().as_str()) == Some(clap::parser::ValueSource::CommandLine)
        });
        let flags = option.map(|arg| match arg.get_action().takes_values() {
            true => matches
                .get_raw(arg.get_id().as_str())
                .into_iter()
                .flatten()
                .map(|value| format!("--{name}={}", value.display()))
                .collect(),
            false => vec![format!("--{name}")],
        });
        flags.into_iter().flatten()
    }

    /// Whether a switch is on, by a flag or by a preference for all files.
    pub fn has_flag(&self, id: &str) -> bool {
        self.matches(None).is_some_and(|matches| {
            matches!(
                matches.subcommand().map_or(&matches, |(_, matches)| matches).try_get_one(id),
                Ok(Some(true))
            )
        })
    }

    /// Some of the running command's options, as they are for a file.
    pub fn for_file<T: FromArgMatches + Default>(&self, file: &Path) -> T {
        let Some(matches) = self.matches(Some(file)) else { return T::default() };
        T::from_arg_matches(matches.subcommand().map_or(&matches, |(_, matches)| matches)).unwrap_or_default()
    }
}

/// `--no-NAME` for `--NAME`, and the other way round.
fn opposite(name: &str) -> String {
    name.strip_prefix("no-").map_or_else(|| format!("no-{name}"), str::to_owned)
}

/// Gives every switch a hidden opposite, so that a flag can undo any preference.
pub fn with_opposites(command: clap::Command) -> clap::Command {
    let is_taken = |name: &str| command.get_arguments().any(|arg| arg.get_long() == Some(name));
    let switches = command.get_arguments().filter(|arg| matches!(arg.get_action(), ArgAction::SetTrue));
    let opposites: Vec<_> = switches
        .filter_map(|switch| Some((switch, opposite(switch.get_long()?))))
        .filter(|(_, name)| !is_taken(name))
        .map(|(switch, name)| {
            Arg::new(&name).long(name).action(ArgAction::SetTrue).overrides_with(switch.get_id()).hide(true)
        })
        .collect();
    command.args(opposites).mut_subcommands(with_opposites)
}

fn flags_for(option: &Arg, preference: &Preference) -> Result<Vec<String>, String> {
    let name = &preference.option;
    let values = match (option.get_action(), &preference.values[..]) {
        (ArgAction::SetTrue, [value]) if value == "true" => return Ok(vec![format!("--{name}")]),
        (ArgAction::SetTrue, [value]) if value == "false" => {
            return Ok(vec![format!("--{}", opposite(name))]);
        }
        (ArgAction::SetTrue, _) => return Err("expected true or false".into()),
        (ArgAction::Append, values) => values.to_vec(),
        // A size or a point may be written as a list.
        (_, values) => {
            let is_size = option.get_value_names().unwrap_or_default().iter().any(|name| name.contains('x'));
            vec![values.join(if is_size { "x" } else { "," })]
        }
    };
    let alone = Arg::new("value").value_parser(option.get_value_parser().clone());
    let mut parser = clap::Command::new("").no_binary_name(true).arg(alone);
    for value in &values {
        parser.try_get_matches_from_mut(["--", value]).map_err(|error| {
            let names: Vec<_> =
                option.get_possible_values().iter().map(|it| it.get_name().to_owned()).collect();
            let cause = std::error::Error::source(&error).map(ToString::to_string);
            format!(
                "bad value \"{value}\": {}",
                cause.unwrap_or(format!("expected one of {}", names.join(", ")))
            )
        })?;
    }
    Ok(values.iter().map(|value| format!("--{name}={value}")).collect())
}
