//! One table of key bindings, for dispatch, help, the manual page and the configuration file.

use crossterm::event::KeyEvent;
use rastty::{Grid, Style};

use super::key::Key;

/// One line of help, and the actions that it stands for.
pub struct Binding<A: 'static> {
    pub help: &'static str,
    /// The action's name in the configuration file, its keys with spaces between, and the action.
    pub actions: &'static [(&'static str, &'static str, A)],
}

/// A [`Binding`], briefly enough for a table.
pub const fn bind<A>(help: &'static str, actions: &'static [(&'static str, &'static str, A)]) -> Binding<A> {
    Binding { help, actions }
}

/// Bindings in titled groups. Each group is a page of the help.
pub type KeyTable<A> = &'static [(&'static str, &'static [Binding<A>])];

/// A table, with the keys that the user has chosen in place of its own.
#[derive(Clone)]
pub struct Keymap<A: 'static> {
    table: KeyTable<A>,
    keys: Vec<(Key, &'static str, A)>,
}

/// A binding as the help shows it.
pub struct HelpLine {
    pub group: &'static str,
    pub keys: String,
    pub names: Vec<&'static str>,
    pub help: &'static str,
}

fn actions<A>(table: KeyTable<A>) -> impl Iterator<Item = &'static (&'static str, &'static str, A)> {
    table.iter().flat_map(|(_, group)| *group).flat_map(|binding| binding.actions)
}

impl<A: Copy> Keymap<A> {
    pub fn new(table: KeyTable<A>) -> Self {
        let keys = actions(table).flat_map(|&(name, keys, action)| {
            keys.split(' ').map(move |key| (key.parse().expect("the tables name real keys"), name, action))
        });
        Self { table, keys: keys.collect() }
    }

    /// Gives an action these keys and no others, and takes them from the actions that had them.
    pub fn rebind(&mut self, name: &str, keys: &[Key]) -> Result<(), String> {
        let known = actions(self.table).find(|action| action.0 == name);
        let &(name, _, action) = known.ok_or_else(|| format!("no action is named \"{name}\""))?;
        self.keys.retain(|(key, bound, _)| *bound != name && !keys.contains(key));
        self.keys.extend(keys.iter().map(|&key| (key, name, action)));
        Ok(())
    }

    /// What a key does.
    pub fn action(&self, event: &KeyEvent) -> Option<A> {
        let pressed = Key::of(event);
        self.keys.iter().find(|(key, ..)| *key == pressed).map(|&(.., action)| action)
    }

    /// The keys of the action with this name.
    pub fn keys_of(&self, name: &str) -> impl Iterator<Item = Key> {
        self.keys.iter().filter(move |(_, bound, _)| *bound == name).map(|&(key, ..)| key)
    }

    /// Such as `q quits`.
    pub fn how_to(&self, name: &str, effect: &str) -> String {
        self.keys_of(name).next().map_or(format!("no key {effect}"), |key| format!("{key} {effect}"))
    }

    pub fn help_lines(&self) -> Vec<HelpLine> {
        let line = |group, binding: &Binding<A>| HelpLine {
            group,
            keys: self.label(binding),
            names: binding.actions.iter().map(|action| action.0).collect(),
            help: binding.help,
        };
        self.table
            .iter()
            .flat_map(|&(group, all)| all.iter().map(move |binding| line(group, binding)))
            .collect()
    }

    /// Each action's first key, and then the second keys if all have one.
    fn label(&self, binding: &Binding<A>) -> String {
        let nth = |rank| binding.actions.iter().map(move |action| self.keys_of(action.0).nth(rank));
        let join = |keys: Vec<Key>| {
            let names: Vec<_> = keys.iter().map(Key::to_string).collect();
            match names.iter().map(|name| name.strip_prefix("Shift-")).collect::<Option<Vec<_>>>() {
                Some(shifted) if !names.is_empty() => format!("Shift-{}", shifted.concat()),
                _ => names.join(if names.len() == 4 { "" } else { " " }),
            }
        };
        let first = join(nth(0).flatten().collect());
        match nth(1).collect::<Option<Vec<_>>>().filter(|keys| keys.len() != 2 && !keys.is_empty()) {
            Some(second) => format!("{first} {}", join(second)),
            None => first,
        }
    }

    /// Writes every binding on one row, and returns the column after them.
    pub fn draw_hints(&self, grid: &mut Grid, column: usize, row: usize) -> usize {
        self.help_lines().iter().filter(|line| !line.help.is_empty()).fold(column, |at, line| {
            let at = grid.text(at, row, format_args!(" {}", line.keys), Style::ACCENT);
            grid.text(at, row, format_args!(" {} ", line.help), Style::DIM)
        })
    }
}
