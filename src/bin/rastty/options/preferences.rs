//! The configuration file. Every later release has to read what this one does.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, Result, anyhow, ensure};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::ui::key::Key;
use crate::ui::keymap::{KeyTable, Keymap};

/// Far more than anyone writes by hand.
const MOST_BYTES: u64 = 1 << 20;

/// A default for an option.
#[derive(Clone, Debug)]
pub struct Preference {
    pub line: usize,
    /// The files that it is for, or `None` for all.
    pub extension: Option<String>,
    /// The option's long name.
    pub option: String,
    /// As they would be written on the command line. A switch has `true` or `false`.
    pub values: Vec<String>,
}

/// The keys that the user has chosen for an action.
#[derive(Clone, Debug)]
pub struct Rebinding {
    pub line: usize,
    /// The name of the table: `keys` or `walk-keys`.
    pub table: String,
    pub action: String,
    pub keys: Vec<Key>,
}

/// A program that turns files with one extension into a format that can be read.
#[derive(Clone, Debug)]
pub struct Converter {
    pub extension: String,
    /// The program and its arguments. Never empty.
    pub command: Vec<String>,
    /// The extension of what it writes.
    pub format: String,
}

#[derive(Clone, Debug, Default)]
pub struct Preferences {
    /// The file that they were read from.
    pub path: Option<PathBuf>,
    pub options: Vec<Preference>,
    pub keys: Vec<Rebinding>,
    pub converters: Vec<Converter>,
}

/// A line, and what is wrong there.
type LineError = (usize, String);

impl Preferences {
    /// Where the file is looked for. A relative folder is ignored, as that could be a model's.
    pub fn usual_path() -> Option<PathBuf> {
        let folder = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let platform = || match env::consts::OS {
            "windows" => folder("APPDATA"),
            "macos" => Some(folder("HOME")?.join("Library/Application Support")),
            _ => Some(folder("HOME")?.join(".config")),
        };
        Some(folder("XDG_CONFIG_HOME").or_else(platform)?.join("rastty").join("config.toml"))
    }

    pub fn read(path: &Path) -> Result<Self> {
        let name = || path.display().to_string();
        let mut bytes = Vec::new();
        let file = fs::File::open(path).with_context(name)?;
        io::copy(&mut io::Read::take(file, MOST_BYTES + 1), &mut bytes).with_context(name)?;
        ensure!(bytes.len() as u64 <= MOST_BYTES, "{}: too large: the limit is {MOST_BYTES} bytes", name());
        let mut preferences = Self { path: Some(path.to_owned()), ..Self::default() };
        // Editors on Windows may add a byte order mark, or save as UTF-16.
        let parsed = preferences.parse(&encoding_rs::UTF_8.decode(&bytes).0);
        parsed.map_err(|(line, cause)| preferences.error_at(line, cause))?;
        Ok(preferences)
    }

    pub fn error_at(&self, line: usize, cause: impl Display) -> anyhow::Error {
        anyhow!("{}, line {line}: {cause}", self.path.as_deref().unwrap_or(Path::new("")).display())
    }

    /// A keymap with the keys of one table of the file.
    pub fn keymap<A: Copy>(&self, name: &str, table: KeyTable<A>) -> Result<Keymap<A>> {
        let mut keymap = Keymap::new(table);
        for Rebinding { line, action, keys, .. } in self.keys.iter().filter(|keys| keys.table == name) {
            keymap.rebind(action, keys).map_err(|cause| self.error_at(*line, cause))?;
        }
        Ok(keymap)
    }

    pub fn converter_for(&self, path: &Path) -> Option<&Converter> {
        let matching = self.converters.iter().filter(|converter| has_extension(path, &converter.extension));
        matching.max_by_key(|converter| converter.extension.len())
    }

    fn parse(&mut self, text: &str) -> Result<(), LineError> {
        let breaks: Vec<_> = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let root = DeTable::parse(text).map_err(|error| {
            (line_at(&breaks, error.span().map_or(0, |span| span.start)), error.message().to_owned())
        })?;
        for entry in TomlEntry::all_of(root.get_ref(), &breaks) {
            match entry.key {
                "keys" | "walk-keys" => {
                    for action in entry.table()? {
                        let keys: Result<_, _> = action.values()?.iter().map(|key| key.parse()).collect();
                        self.keys.push(Rebinding {
                            line: action.line,
                            table: entry.key.to_owned(),
                            action: action.key.to_owned(),
                            keys: keys.map_err(|cause| action.error(cause))?,
                        });
                    }
                }
                "converters" => {
                    for converter in entry.table()? {
                        self.converters.push(converter.converter()?);
                    }
                }
                "extension" => {
                    for extension in entry.table()? {
                        for option in extension.table()? {
                            self.options.push(option.preference(Some(extension.extension()))?);
                        }
                    }
                }
                _ => self.options.push(entry.preference(None)?),
            }
        }
        Ok(())
    }
}

/// Whether a file's name ends in this extension, in any case, and also before `.gz`.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let ends = |name: &str| name.strip_suffix(extension).is_some_and(|stem| stem.ends_with('.'));
    ends(&name) || name.strip_suffix(".gz").is_some_and(ends)
}

fn line_at(breaks: &[usize], offset: usize) -> usize {
    breaks.partition_point(|&end| end < offset) + 1
}

/// A key of the file, its value and its line.
struct TomlEntry<'a> {
    key: &'a str,
    value: &'a DeValue<'a>,
    line: usize,
    /// Where each line of the file ends.
    breaks: &'a [usize],
}

impl<'a> TomlEntry<'a> {
    /// In the order of the file.
    fn all_of(table: &'a DeTable<'a>, breaks: &'a [usize]) -> Vec<Self> {
        let entry = |(key, value): (&'a Spanned<toml::de::DeString>, &'a Spanned<DeValue>)| Self {
            key: key.get_ref(),
            value: value.get_ref(),
            line: line_at(breaks, key.span().start),
            breaks,
        };
        let mut entries: Vec<_> = table.iter().map(entry).collect();
        entries.sort_by_key(|entry| entry.line);
        entries
    }

    fn error(&self, cause: impl Display) -> LineError {
        (self.line, format!("{}: {cause}", self.key))
    }

    fn table(&self) -> Result<Vec<Self>, LineError> {
        let table = self.value.as_table().ok_or_else(|| self.error("expected a table"))?;
        Ok(Self::all_of(table, self.breaks))
    }

    fn extension(&self) -> String {
        self.key.trim_start_matches('.').to_lowercase()
    }

    /// One value or a list of them, as text.
    fn values(&self) -> Result<Vec<String>, LineError> {
        let text = |value: &DeValue| match value {
            DeValue::String(text) => Ok(text.to_string()),
            DeValue::Integer(number) => Ok(number.to_string()),
            DeValue::Float(number) => Ok(number.to_string()),
            DeValue::Boolean(switch) => Ok(switch.to_string()),
            DeValue::Table(_) => Err(self.error("the tables are extension, converters, keys and walk-keys")),
            _ => Err(self.error("expected a text, a number, true or false")),
        };
        match self.value {
            DeValue::Array(values) => values.iter().map(|value| text(value.get_ref())).collect(),
            value => Ok(vec![text(value)?]),
        }
    }

    fn preference(&self, extension: Option<String>) -> Result<Preference, LineError> {
        Ok(Preference { line: self.line, extension, option: self.key.to_owned(), values: self.values()? })
    }

    fn converter(&self) -> Result<Converter, LineError> {
        let mut converter =
            Converter { extension: self.extension(), command: Vec::new(), format: String::new() };
        for field in self.table()? {
            match (field.key, field.value.as_str()) {
                ("command", None) => converter.command = field.values()?,
                ("command", Some(_)) => {
                    return Err(field.error("expected a list of arguments; no shell is used"));
                }
                ("format", Some(format)) if format.chars().all(char::is_alphanumeric) => {
                    converter.format = format.into()
                }
                ("format", _) => return Err(field.error("expected an extension, as in \"stl\"")),
                _ => return Err(field.error("unknown key; a converter has command and format")),
            }
        }
        if converter.command.is_empty() || converter.format.is_empty() {
            return Err(self.error("a converter needs command and format"));
        }
        Ok(converter)
    }
}
