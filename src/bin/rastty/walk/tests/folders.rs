use super::*;

fn game() -> RoomFolder {
    let rooms = [
        ("Night_1/room_1", RED),
        ("Night_1/ROOM_2", GREEN),
        ("NIGHT_2/Room_10", BLUE),
        ("NIGHT_2/Room_9", WHITE),
    ];
    let folder = rooms.iter().fold(RoomFolder::new(), |folder, (room, color)| {
        folder.fill(&format!("data/{room}/Art.PNG"), *color)
    });
    folder.write("cf.INI", "[night_2_room_10]\nfog_end=1\nFOG_COLOR=65535\n")
}

fn middle(world: World, night: Option<u32>, room: Option<u32>) -> [u8; 4] {
    still(Game::new(world, Start { night, room, ..Start::default() }).unwrap()).pixel(SIDE / 2, SIDE / 2)
}

#[test]
fn a_game_a_night_or_a_room_plays_with_the_games_settings_in_any_letter_case() {
    const FOG: [u8; 4] = [255, 255, 0, 255];
    let folder = game();
    for (inside, night, room, color) in [
        ("", None, None, RED),
        ("", None, Some(2), GREEN),
        ("", Some(2), None, WHITE),
        ("data", Some(2), Some(10), FOG),
        ("data/NIGHT_2", None, Some(10), FOG),
        ("data/NIGHT_2/Room_10/.", None, None, FOG),
    ] {
        assert_eq!(middle(World::open(&folder.path().join(inside)).unwrap(), night, room), color, "{inside}");
    }
}

#[test]
fn settings_read_the_same_however_the_file_was_saved() {
    let clean = "[NIGHT_1_ROOM_1]\nFOV=80.5\nRoom_Height=500\n";
    let utf16 = [0xfeff].into_iter().chain(clean.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let view = |text: Vec<u8>| {
        let game = RoomFolder::new().fill("ART.png", RED).write("CF.ini", text).game(Start::default());
        assert_eq!(game.warnings(), [""; 0]);
        still(game)
    };
    let expected = view(clean.into());
    assert!(view(Vec::new()) != expected);
    for text in [
        utf16,
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into(),
        clean.replace('\n', "\r").into(),
        b"; caf\xe9\nstray words\n[Night_1_Room_1] ; first\n fov = \"80,500000\"\nsize=\nstray\nroom_height=500 # tall".into(),
    ] {
        assert!(view(text) == expected);
    }
}

#[test]
fn a_broken_picture_and_a_bad_value_are_named_and_the_room_still_plays() {
    let folder = RoomFolder::new().fill("ART.bmp", RED).write("Wall.jpg", "not a picture");
    let game = folder.write("CF.ini", "[NIGHT_1_ROOM_1]\nFOV=wide\nsize=nan\n").game(Start::default());
    let [size, fov, wall] = game.warnings() else { panic!("{:?}", game.warnings()) };
    assert!(fov.ends_with("CF.ini: [NIGHT_1_ROOM_1] FOV=wide: expected a number from 1 to 179"), "{fov}");
    assert!(size.contains("size=nan") && wall.contains("Wall.jpg"));
    let view = still(game);
    assert!(view.pixel(SIDE / 2, SIDE / 2) == RED && view.pixels().iter().all(|pixel| pixel[3] == 255));
}

#[test]
fn any_settings_give_a_picture() {
    let keys = [
        "size",
        "FOV",
        "Texture_Repeat",
        "Room_Height",
        "Layer_Frames",
        "Fog_End",
        "Mini_speed",
        "[",
        "",
        "#",
    ];
    let values =
        ["0", "0.01", "1", "10", "100", "179", "1000", "100000", "1e-40", "-1", "inf", "]", "\\", "\"", "é"];
    let mut random = fastrand::Rng::with_seed(2);
    let mut folder = ["WALL", "ART", "MINI", "LAYER", "CREDIT"]
        .iter()
        .fold(RoomFolder::new(), |folder, part| folder.draw(&format!("{part}.png"), [1, 3], |_, _| RED));
    for _ in 0..150 {
        let line = |_| format!("{}={}\n", random.choice(keys).unwrap(), random.choice(values).unwrap());
        let text: String = (0..8).map(line).collect();
        folder = folder.write("CF.ini", &text);
        assert_eq!(folder.view(Start { seconds: 1e6, ..Start::default() }).pixel(9, 9), RED, "{text}");
    }
}

#[test]
fn what_is_not_there_is_explained() {
    let empty = RoomFolder::new().fill("holiday.png", RED);
    assert!(World::open(empty.path()).unwrap_err().contains("expected DATA/NIGHT_1/ROOM_1/"));
    let start = Start { night: Some(2), room: Some(3), ..Start::default() };
    assert_eq!(
        Game::new(World::open(game().path()).unwrap(), start).err().unwrap(),
        "there is no room 3, only 9, 10"
    );
}

#[test]
fn the_built_in_world_is_the_folder_under_models() {
    let on_disk = World::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("models/world")).unwrap();
    for (night, room) in (1..=2).flat_map(|night| (1..=4).map(move |room| (Some(night), Some(room)))) {
        for yaw in [45.0, 225.0] {
            let mut start = Start { night, room, ..Start::default() };
            start.camera.yaw = Some(yaw);
            let [built_in, read] =
                [World::built_in(), on_disk.clone()].map(|world| Game::new(world, start).unwrap());
            assert_eq!(built_in.warnings(), [""; 0]);
            assert!(still(built_in) == still(read), "{night:?} {room:?}");
        }
    }
}
