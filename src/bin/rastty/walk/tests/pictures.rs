use glam::Vec3;
use rastty::color::{to_linear, to_srgb};

use super::*;
use crate::options::camera::CameraOptions;

fn from(camera: CameraOptions) -> Start {
    Start { camera, ..Start::default() }
}

/// The width and height of the box around all pixels of a colour, and how much of that they fill.
fn extent(picture: &Framebuffer, color: [u8; 4]) -> ([usize; 2], f32) {
    let found: Vec<_> = (0..SIDE * SIDE).filter(|&at| picture.pixels()[at] == color).collect();
    let span = |along: fn(&usize) -> usize| {
        found.iter().map(along).max().map_or(0, |most| most + 1 - found.iter().map(along).min().unwrap())
    };
    let size = [span(|at| at % SIDE), span(|at| at / SIDE)];
    (size, found.len() as f32 / (size[0] * size[1]) as f32)
}

#[test]
fn each_side_has_its_picture_the_right_way_round() {
    let halves = |left| move |x, y| if y == 0 { WHITE } else { [left, RED][x as usize] };
    let sides = [
        ("WALL", 0.0, GREEN),
        ("WALL2", -90.0, BLUE),
        ("WALL3", 180.0, [9, 9, 9, 255]),
        ("WALL4", 90.0, GREEN),
    ];
    let room = RoomFolder::new().write("CF.ini", "Texture_Repeat=1\nRoom_Height=280").fill("ART.png", CLEAR);
    let room = room.fill("FLOOR.png", BLUE).fill("ROOF.png", GREEN);
    // The last falls back to the first.
    let room = sides[..3]
        .iter()
        .fold(room, |room, (name, _, left)| room.draw(&format!("{name}.png"), [2, 2], halves(*left)));
    for (name, yaw, left) in sides {
        let view = room.view(from(CameraOptions { yaw: Some(yaw), ..CameraOptions::default() }));
        let seen = [(60, 140), (180, 140), (60, 100), (120, 230), (120, 10)].map(|(x, y)| view.pixel(x, y));
        assert_eq!(seen, [left, RED, WHITE, BLUE, GREEN], "{name}");
    }
}

#[test]
fn the_art_faces_the_player_from_every_side_in_its_own_proportions() {
    let room = RoomFolder::new().draw("ART.png", [20, 10], |_, _| RED);
    // It is 320 wide, and 320 from the eye.
    let width = SIDE as f32 / (2.0 * 27.5_f32.to_radians().tan());
    for yaw in [0.0, 33.0, 90.0, 200.0, 315.0] {
        let ([across, down], filled) =
            extent(&room.view(from(CameraOptions { yaw: Some(yaw), ..CameraOptions::default() })), RED);
        assert!(
            (across as f32 - width).abs() < 2.0 && (down as f32 - width / 2.0).abs() < 2.0 && filled > 0.99
        );
    }
}

#[test]
fn the_art_stays_upright_when_seen_from_above() {
    let room = RoomFolder::new().fill("ART.png", RED).write("CF.ini", "Room_Height=2000");
    let above = CameraOptions {
        eye: Some(Vec3::new(0.0, 2.3, 0.9)),
        target: Some(Vec3::Y * 0.3),
        ..CameraOptions::default()
    };
    let ([across, down], _) = extent(&room.view(from(above)), RED);
    assert!(down < across / 2, "{across}x{down}");
}

/// Where the creature is, by triangulation from above.
fn locate(room: &RoomFolder, start: Start) -> Vec3 {
    let down = CameraOptions {
        eye: Some(Vec3::new(0.0, 3.0, 1e-3)),
        target: Some(Vec3::ZERO),
        ..CameraOptions::default()
    };
    let view = room.view(Start { camera: down, ..start });
    let found = (0..SIDE * SIDE).filter(|&at| view.pixels()[at] == GREEN);
    let sum: glam::Vec3 = found.map(|at| Vec3::new((at % SIDE) as f32, 1.0, (at / SIDE) as f32)).sum();
    let (height, offset) = (55.0 / 400.0, (sum / sum.y + 0.5) / SIDE as f32 * 2.0 - 1.0);
    // The gaze stops 5 degrees short of straight down.
    let ray =
        glam::Quat::from_rotation_x(5_f32.to_radians()) * (offset * 27.5_f32.to_radians().tan()).with_y(-1.0);
    Vec3::Y * 3.0 + ray * (height - 3.0) / ray.y
}

#[test]
fn the_creature_faces_the_camera_from_every_side_wherever_it_is() {
    let room = RoomFolder::new().fill("ART.png", CLEAR).draw("MINI.png", [16, 4], |_, _| GREEN);
    let room = room.write("CF.ini", "Room_Height=2000");
    for (seed, seconds) in [(1, 0.0), (2, 7.0), (3, 20.0)] {
        let start = Start { seed, seconds, ..Start::default() };
        let at = locate(&room, start);
        assert!(at.with_y(0.0).length() > 0.3, "{at}");
        let inward = -at.with_y(0.0).normalize();
        for (turn, rise) in [(-1.0, 0.0), (0.0, 0.0), (0.9, 0.0), (0.3, 1.5)] {
            let eye = at + (glam::Quat::from_rotation_y(turn) * inward + Vec3::Y * rise).normalize() * 0.7;
            let view = room.view(Start {
                camera: CameraOptions { eye: Some(eye), target: Some(at), ..CameraOptions::default() },
                ..start
            });
            let side = SIDE as f32 * (110.0 / 400.0) / (2.0 * 0.7 * 27.5_f32.to_radians().tan());
            let (size, filled) = extent(&view, GREEN);
            assert!(
                size.iter().all(|&seen| (seen as f32 - side).abs() < 5.0) && filled > 0.93,
                "{size:?} {side}"
            );
        }
    }
}

#[test]
fn the_billboards_hide_each_other_except_where_they_are_clear() {
    // Each has a clear top row, so that it is blended and not simply opaque.
    let room = RoomFolder::new().draw("ART.png", [16, 16], |_, y| if y == 0 { CLEAR } else { RED });
    let room = room.draw("MINI.png", [64, 16], |_, y| if y == 0 { CLEAR } else { GREEN });
    let room = room.write("CF.ini", "Room_Height=2000");
    let at = locate(&room, Start::default());
    let outward = at.with_y(0.0).normalize() * 0.98;
    let middle = |room: &RoomFolder, eye: Vec3| {
        let camera =
            CameraOptions { eye: Some(eye.with_y(at.y)), target: Some(at), ..CameraOptions::default() };
        room.view(from(camera)).pixel(SIDE / 2, SIDE / 2)
    };
    assert_eq!([middle(&room, outward), middle(&room, -outward)], [GREEN, RED]);
    assert_eq!(middle(&room.fill("ART.png", CLEAR), -outward), GREEN);
}

#[test]
fn the_layer_is_stretched_over_the_screen_by_the_source_over_formula() {
    let (below, source) = ([200, 90, 30, 255], [20, 160, 250]);
    let alphas = [0, 64, 153, 255];
    let room = ["WALL", "FLOOR", "ROOF", "ART"]
        .iter()
        .fold(RoomFolder::new(), |room, part| room.fill(&format!("{part}.png"), below));
    let room = room.draw("LAYER.png", [4, 1], |x, _| [source[0], source[1], source[2], alphas[x as usize]]);
    let view = room.view(Start::default());
    for (column, alpha) in [0, 90, 150, SIDE - 1].into_iter().zip(alphas) {
        for (channel, row) in [0, 100, SIDE - 1].into_iter().enumerate() {
            let [top, bottom] =
                [source[channel], below[channel]].map(|byte| to_linear(f32::from(byte) / 255.0));
            let alpha = f32::from(alpha) / 255.0;
            let wanted = 255.0 * to_srgb(top * alpha + bottom * (1.0 - alpha));
            assert!((f32::from(view.pixel(column, row)[channel]) - wanted).abs() < 2.0, "{alpha} {channel}");
        }
    }
}

#[test]
fn a_strip_plays_eight_frames_a_second() {
    let frames = [RED, GREEN, BLUE];
    let room = RoomFolder::new()
        .draw("LAYER.png", [3, 1], |x, _| frames[x as usize])
        .write("CF.ini", "Layer_Frames=3");
    let seen =
        [0.05, 0.2, 0.3, 0.45].map(|seconds| room.view(Start { seconds, ..Start::default() }).pixel(9, 9));
    assert_eq!(seen, [RED, GREEN, BLUE, RED]);
}

#[test]
fn fog_has_red_in_its_low_byte_and_thickens_evenly() {
    let room = RoomFolder::new().fill("WALL.png", BLUE).fill("ART.png", CLEAR);
    // The far wall is 720 away.
    let view = room.write("CF.ini", "Fog_Color=255\nFog_End=1440").view(Start::default());
    let half = (255.0 * to_srgb(0.5)) as u8;
    let [red, green, blue, _] = view.pixel(SIDE / 2, SIDE / 2);
    assert!(red.abs_diff(half) < 3 && green == 0 && blue.abs_diff(half) < 3, "{red} {green} {blue}");
}

#[test]
fn a_fine_pattern_turns_grey_far_off_and_stays_crisp_close_up() {
    let checker = |x: u32, y: u32| if (x + y).is_multiple_of(2) { WHITE } else { [0, 0, 0, 255] };
    let room = RoomFolder::new().draw("FLOOR.png", [64, 64], checker).fill("ART.png", CLEAR);
    let far = room.view(Start::default());
    assert!((0..SIDE).all(|x| far.pixel(x, 170)[0].abs_diff(188) < 4));
    let down = CameraOptions {
        eye: Some(Vec3::new(0.2, 0.08, 0.5)),
        target: Some(Vec3::new(0.2, 0.0, 0.49)),
        ..CameraOptions::default()
    };
    let pure = room.view(from(down)).pixels().iter().filter(|pixel| [0, 255].contains(&pixel[0])).count();
    assert!(pure > SIDE * SIDE * 9 / 10);
}

#[test]
fn the_credit_always_shows_and_the_remark_only_while_the_art_is_looked_at() {
    let speck = |x, y| if (300..340).contains(&x) && (10..14).contains(&y) { GREEN } else { CLEAR };
    let room = RoomFolder::new().draw("CREDIT.png", [640, 480], speck).fill("INTERACT.png", BLUE);
    let widths = |target| {
        let view = room.view(from(CameraOptions { target, ..CameraOptions::default() }));
        [GREEN, BLUE].map(|color| extent(&view, color).0[0] > 50)
    };
    assert_eq!(widths(None), [true, true]);
    for away in [Vec3::new(1.0, 0.3, 0.0), Vec3::new(0.0, 0.3, 2.0), Vec3::Y] {
        assert_eq!(widths(Some(away)), [true, false]);
    }
}
