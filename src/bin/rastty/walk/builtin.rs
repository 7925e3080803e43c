//! The world under `models/world`, built into the program.

use super::file::{RoomFile, RoomFiles};

macro_rules! file_at {
    ($($path:expr),+) => {
        RoomFile {
            path: concat!($($path),+).into(),
            built_in: Some(include_bytes!(concat!("../../../../models/world/", $($path),+))),
        }
    };
}

/// A room has these parts and those that are named.
macro_rules! room {
    ($night:literal, $room:literal: $($part:ident)*) => {
        room!($night, $room; png: WALL FLOOR ROOF ART MINI $($part)*; txt: CREDIT INTERACT)
    };
    ($night:literal, $room:literal $(; $kind:ident: $($part:ident)*)*) => {
        ($night, $room, vec![$($(
            file_at!("DATA/NIGHT_", $night, "/ROOM_", $room, "/", stringify!($part), ".", stringify!($kind)),
        )*)*])
    };
}

pub fn config() -> RoomFile {
    file_at!("CF.ini")
}

pub fn rooms() -> Vec<RoomFiles> {
    vec![
        room!(1, 1: WALL2 WALL3 WALL4),
        room!(1, 2: WALL2 WALL3 WALL4 LAYER),
        room!(1, 3: WALL2 WALL3 WALL4 LAYER),
        room!(1, 4: WALL2 WALL3 WALL4 LAYER),
        room!(2, 1: WALL2 WALL3 WALL4 LAYER),
        room!(2, 2:),
        room!(2, 3: WALL2 WALL3 WALL4),
        room!(2, 4: WALL2 WALL3 WALL4),
    ]
}
