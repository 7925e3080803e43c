//! `CF.ini`: the settings of each room.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use ini::{Ini, ParseOption};

/// A room's settings. Lengths are in units of which a room is 800 wide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RoomConfig {
    pub player_size: f32,
    pub speed: f32,
    pub fov: f32,
    pub texture_repeat: f32,
    pub height: f32,
    pub layer_frames: u32,
    pub fog_color: [u8; 3],
    pub fog_end: Option<f32>,
    pub mini_speed: f32,
}

/// The values of a file by section and key, both in upper case.
#[derive(Default)]
pub struct Sections {
    file: String,
    values: HashMap<(String, String), String>,
}

impl Sections {
    /// `file` names it in messages.
    pub fn parse(file: String, text: &str) -> Result<Self, String> {
        // The parser refuses a comment after an entry, and joins a stray line to the next.
        let is_entry = |line: &&str| line.starts_with('[') || line.find('=').is_some_and(|at| at > 0);
        let lines: Vec<_> = text
            .split(['\r', '\n'])
            .filter_map(|line| line.split(';').next()?.split(" #").next())
            .map(str::trim)
            .filter(is_entry)
            .collect();
        let literal = ParseOption { enabled_quote: false, enabled_escape: false, ..ParseOption::default() };
        let ini = Ini::load_from_str_opt(&lines.join("\n"), literal);
        let mut values = HashMap::new();
        for (section, entries) in &ini.map_err(|error| format!("{file}: {}", error.msg))? {
            for (key, value) in entries {
                let names = [section.unwrap_or_default(), key].map(|name| name.trim().to_uppercase());
                values.insert(names.into(), value.trim().trim_matches(['"', '\'']).trim().to_owned());
            }
        }
        Ok(Self { file, values })
    }

    fn get(&self, section: &str, key: &str) -> Option<&str> {
        let value = self.values.get(&(section.to_owned(), key.to_uppercase()));
        value.map(String::as_str).filter(|value| !value.is_empty())
    }

    pub fn night_name(&self, night: u32) -> Option<String> {
        self.get(&format!("NIGHT_{night}"), "Name").map(str::to_owned)
    }

    /// A room's settings. A bad value is named in a warning, and the default stands in.
    pub fn room(&self, night: u32, room: u32, warnings: &mut Vec<String>) -> RoomConfig {
        let section = format!("NIGHT_{night}_ROOM_{room}");
        let mut number = |key: &str, default: f32, range: RangeInclusive<f32>| {
            let Some(text) = self.get(&section, key).or_else(|| self.get("", key)) else { return default };
            let number = text.replace(',', ".").replace('\u{2212}', "-").parse().ok();
            number.filter(|number| range.contains(number)).unwrap_or_else(|| {
                let (file, (least, most)) = (&self.file, range.into_inner());
                warnings.push(format!(
                    "{file}: [{section}] {key}={text:.40}: expected a number from {least} to {most}"
                ));
                default
            })
        };
        let [red, green, blue, _] = (number("Fog_Color", 0.0, 0.0..=16_777_215.0) as u32).to_le_bytes();
        RoomConfig {
            player_size: number("size", 1.0, 0.01..=100.0),
            speed: number("speed", 1.0, 0.0..=100.0),
            fov: number("FOV", 55.0, 1.0..=179.0),
            texture_repeat: number("Texture_Repeat", 3.0, 0.01..=1000.0),
            height: number("Room_Height", 350.0, 10.0..=100_000.0),
            layer_frames: number("Layer_Frames", 1.0, 0.0..=1000.0).max(1.0) as u32,
            fog_color: [red, green, blue],
            fog_end: Some(number("Fog_End", -1.0, -1.0..=1e6)).filter(|&end| end > 0.0),
            mini_speed: number("Mini_speed", 1.0, 0.0..=100.0),
        }
    }
}
