//! Finding nights and rooms in a folder: `CF.ini` beside `DATA/NIGHT_<n>/ROOM_<m>/`.

use std::fs;
use std::path::{Path, PathBuf};

use super::builtin;
use super::config::{RoomConfig, Sections};
use super::file::{RoomFile, RoomFiles};

/// The files that make a folder a room, without their extensions.
const PARTS: [&str; 11] =
    ["WALL", "WALL2", "WALL3", "WALL4", "FLOOR", "ROOF", "ART", "MINI", "LAYER", "CREDIT", "INTERACT"];
const PICTURE_TYPES: [&str; 6] = ["png", "jpg", "jpeg", "bmp", "tga", "webp"];
const EXPECTED: &str = "no room found: expected DATA/NIGHT_1/ROOM_1/, NIGHT_1/ROOM_1/ or ROOM_1/, or the \
                        folder itself, to hold pictures named WALL, FLOOR, ROOF and ART (PNG, JPG or BMP)";

/// What a room is made from. Its pictures are read when it is entered.
#[derive(Clone, Debug)]
pub(super) struct RoomPlan {
    pub number: u32,
    pub config: RoomConfig,
    files: Vec<RoomFile>,
}

impl RoomPlan {
    pub fn picture(&self, part: &str) -> Option<&RoomFile> {
        PICTURE_TYPES.iter().find_map(|&kind| self.files.iter().find(|file| file.is(part, &[kind])))
    }

    pub fn text(&self, part: &str) -> Option<&RoomFile> {
        self.files.iter().find(|file| file.is(part, &["txt"]))
    }
}

/// Rooms that lead to each other. Never empty.
#[derive(Clone, Debug)]
pub(super) struct Night {
    pub number: u32,
    pub name: Option<String>,
    pub rooms: Vec<RoomPlan>,
}

/// One or more nights, in the order of their numbers.
#[derive(Clone, Debug)]
pub struct World {
    pub(super) nights: Vec<Night>,
    pub(super) warnings: Vec<String>,
    /// The files on disk that rooms are made from.
    pub(super) files: Vec<PathBuf>,
}

impl World {
    /// The world that is built into the program.
    pub fn built_in() -> Self {
        Self::of(builtin::rooms(), Some(builtin::config()))
    }

    /// Reads a whole game, one night or one room. The error is one line, which names the folder.
    pub fn open(folder: &Path) -> Result<Self, String> {
        let failure = |cause: &dyn std::fmt::Display| format!("{}: {cause}", folder.display());
        let whole =
            fs::read_dir(folder).and_then(|_| folder.canonicalize()).map_err(|error| failure(&error))?;
        // A night or a room that lies in a game has its number, and its settings, from there.
        let layout =
            |path: &&Path| numbered(path, "ROOM").or(numbered(path, "NIGHT")).is_some() || is_data(path);
        let above = || whole.ancestors().take(whole.ancestors().take(3).take_while(layout).count() + 1);
        let number = |prefix| above().find_map(|path| numbered(path, prefix)).unwrap_or(1);

        let data = entries(folder).into_iter().find(|path| is_data(path) && path.is_dir());
        let mut nights = subfolders(data.as_deref().unwrap_or(folder), "NIGHT");
        if nights.is_empty() {
            nights.push((number("NIGHT"), folder.to_owned()));
        }
        let mut rooms = Vec::new();
        for (night, path) in nights {
            rooms.extend(
                subfolders(&path, "ROOM").into_iter().map(|(room, path)| (night, room, files(&path))),
            );
        }
        if rooms.is_empty() {
            let files = files(folder);
            if !files.iter().any(|file| PARTS.iter().any(|part| file.is(part, &PICTURE_TYPES))) {
                return Err(failure(&EXPECTED));
            }
            rooms.push((number("NIGHT"), number("ROOM"), files));
        }
        let places = [folder].into_iter().chain(above().skip(1));
        Ok(Self::of(rooms, places.flat_map(files).find(|file| file.is("CF", &["ini"]))))
    }

    fn of(rooms: Vec<RoomFiles>, config: Option<RoomFile>) -> Self {
        let is_part = |file: &&RoomFile| {
            PARTS.iter().any(|part| file.is(part, &PICTURE_TYPES) || file.is(part, &["txt"]))
        };
        let read = rooms.iter().flat_map(|(.., files)| files).filter(is_part).chain(&config);
        let files = read.filter(|file| file.built_in.is_none()).map(|file| file.path.clone()).collect();
        let mut world = Self { nights: Vec::new(), warnings: Vec::new(), files };
        let sections = config.map(|file| Sections::parse(file.path.display().to_string(), &file.text()?));
        let sections = sections.and_then(|read| read.map_err(|error| world.warnings.push(error)).ok());
        let sections = sections.unwrap_or_default();
        for (night, number, files) in rooms {
            let plan = RoomPlan { number, config: sections.room(night, number, &mut world.warnings), files };
            match world.nights.last_mut().filter(|last| last.number == night) {
                Some(last) => last.rooms.push(plan),
                None => world.nights.push(Night {
                    number: night,
                    name: sections.night_name(night),
                    rooms: vec![plan],
                }),
            }
        }
        world
    }
}

/// What a folder holds, in order. One that cannot be read holds nothing.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
    paths.sort();
    paths
}

fn files(folder: &Path) -> Vec<RoomFile> {
    entries(folder)
        .into_iter()
        .filter(|path| path.is_file())
        .map(|path| RoomFile { path, built_in: None })
        .collect()
}

/// The folders named `PREFIX_<n>`, in the order of their numbers.
fn subfolders(folder: &Path, prefix: &str) -> Vec<(u32, PathBuf)> {
    let folders = entries(folder).into_iter().filter(|path| path.is_dir());
    let mut found: Vec<_> = folders.filter_map(|path| Some((numbered(&path, prefix)?, path))).collect();
    found.sort();
    found
}

fn numbered(path: &Path, prefix: &str) -> Option<u32> {
    let name = path.file_name()?.to_str()?.to_uppercase();
    name.strip_prefix(prefix)?.trim_start_matches(['_', ' ', '-']).parse().ok()
}

fn is_data(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("DATA"))
}
