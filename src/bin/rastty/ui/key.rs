//! Keys, and their names in keymaps and in the configuration file.

use std::fmt::{self, Display};
use std::str::FromStr;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

/// The keys that are no character: the code, the name, and how the help shows it.
const NAMED: [(KeyCode, &str, &str); 15] = [
    (KeyCode::Left, "left", "←"),
    (KeyCode::Right, "right", "→"),
    (KeyCode::Up, "up", "↑"),
    (KeyCode::Down, "down", "↓"),
    (KeyCode::Char(' '), "space", "Space"),
    (KeyCode::Enter, "enter", "Enter"),
    (KeyCode::Tab, "tab", "Tab"),
    (KeyCode::Esc, "esc", "Esc"),
    (KeyCode::Backspace, "backspace", "Backspace"),
    (KeyCode::Delete, "delete", "Del"),
    (KeyCode::Insert, "insert", "Ins"),
    (KeyCode::Home, "home", "Home"),
    (KeyCode::End, "end", "End"),
    (KeyCode::PageUp, "pageup", "PgUp"),
    (KeyCode::PageDown, "pagedown", "PgDn"),
];

/// A key with its modifier. Shift with a character is part of the character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    code: KeyCode,
    modifiers: KeyModifiers,
}

impl Key {
    pub fn of(event: &KeyEvent) -> Self {
        let chord = KeyModifiers::CONTROL | KeyModifiers::ALT;
        // Windows reports AltGr as both.
        let held = if event.modifiers.contains(chord) { KeyModifiers::NONE } else { event.modifiers & chord };
        match event.code {
            KeyCode::BackTab => Self { code: KeyCode::Tab, modifiers: held | KeyModifiers::SHIFT },
            code @ KeyCode::Char(_) => Self { code, modifiers: held },
            code => Self { code, modifiers: held | (event.modifiers & KeyModifiers::SHIFT) },
        }
    }

    #[cfg(test)]
    pub fn event(self) -> KeyEvent {
        KeyEvent::new(self.code, self.modifiers)
    }
}

impl FromStr for Key {
    type Err = String;

    /// Such as `w`, `W`, `space`, `f5`, `shift+left`, `ctrl+r` or `alt+x`.
    fn from_str(text: &str) -> Result<Self, String> {
        let (modifiers, name) = match text.split_once('+') {
            Some(("shift", name)) => (KeyModifiers::SHIFT, name),
            Some(("ctrl", name)) => (KeyModifiers::CONTROL, name),
            Some(("alt", name)) => (KeyModifiers::ALT, name),
            _ => (KeyModifiers::NONE, text),
        };
        let character = name.parse().ok().map(|character: char| match modifiers {
            KeyModifiers::SHIFT => KeyCode::Char(character.to_ascii_uppercase()),
            _ => KeyCode::Char(character),
        });
        let named = NAMED.iter().find(|key| key.1.eq_ignore_ascii_case(name)).map(|key| key.0);
        let function = name.strip_prefix(['f', 'F']).and_then(|number| number.parse().ok());
        let code =
            character.or(named).or(function.filter(|number| (1..=12).contains(number)).map(KeyCode::F));
        match code {
            Some(KeyCode::Char('c' | 'l' | 'z')) if modifiers == KeyModifiers::CONTROL => {
                Err(format!("{text} is the terminal's own"))
            }
            Some(code) => Ok(Self::of(&KeyEvent::new(code, modifiers))),
            None => Err(format!("no key is named \"{text}\"; expected one such as w, space, f5 or ctrl+r")),
        }
    }
}

impl Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (modifier, prefix) in
            [(KeyModifiers::CONTROL, "Ctrl-"), (KeyModifiers::ALT, "Alt-"), (KeyModifiers::SHIFT, "Shift-")]
        {
            out.write_str(if self.modifiers.contains(modifier) { prefix } else { "" })?;
        }
        match NAMED.iter().find(|key| key.0 == self.code) {
            Some((_, _, shown)) => out.write_str(shown),
            None => self.code.fmt(out),
        }
    }
}
