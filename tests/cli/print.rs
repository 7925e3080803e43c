//! One frame on standard output.

use std::process::Stdio;

use crate::support::{Emulator, Paint};
use crate::{BOX_FACES, Folder, box_obj, run};

fn played(text: &str, columns: usize, rows: usize) -> Emulator {
    let mut screen = Emulator::new(columns, rows + 1);
    screen.play(text.replace('\n', "\r\n").as_bytes());
    screen
}

#[test]
fn a_pipe_gets_one_coloured_frame_and_no_query() {
    let text = run("cube");
    assert_eq!(text, run("cube --print --size 80x24 --mode half --color truecolor"));
    assert_eq!(text.lines().count(), 24);
    assert_eq!(Emulator::new(80, 24).play(text.as_bytes()), "");
}

#[test]
fn printed_half_blocks_are_the_pixels_of_the_png() {
    let options = "plane --aa 2 --yaw -50 --pitch -10";
    let shown = played(&run(&format!("{options} --size 40x12")), 40, 12).picture();
    for (x, y, pixel) in Folder::new().picture(&format!("{options} --pixels 40x24")).enumerate_pixels() {
        assert_eq!(
            shown[(y / 2 * 40 + x) as usize][y as usize % 2],
            Paint::Rgb([pixel[0], pixel[1], pixel[2]])
        );
    }
}

#[test]
fn each_mode_and_depth_fills_the_size_with_its_own_codes() {
    for mode in ["half", "quad", "sextant", "octant", "braille", "ascii"] {
        for depth in ["truecolor", "256", "16", "none"] {
            let text = run(&format!("torus --size 30x10 --mode {mode} --color {depth}"));
            assert_eq!(text.lines().count(), 10);
            let codes = ["8;2;", "8;5;", "\x1b"].map(|code| text.contains(code));
            assert_eq!(codes, [depth == "truecolor", depth == "256", depth != "none"], "{mode} {depth}");
            assert_eq!(text.is_ascii(), mode == "ascii");
        }
    }
    for (mode, opening) in [("kitty", "\x1b_G"), ("sixel", "\x1bP"), ("iterm", "\x1b]1337;")] {
        assert!(run(&format!("torus --size 10x5 --mode {mode}")).contains(opening));
    }
}

/// Each view as characters, which can be read in the snapshot, and as its colours along one row.
#[test]
fn views() {
    let views =
        ["shaded", "wireframe", "depth", "normals", "overdraw", "uv", "objects", "defects", "overhang"];
    for view in views {
        let model = match view {
            "uv" => "torus",
            "defects" => "open.obj",
            "overhang" => "boxes --pitch -40",
            _ => "boxes",
        };
        let options = format!("{model} --view {view} --shading smooth");
        let folder = Folder::new().with("open.obj", box_obj([3, 2, 2], &BOX_FACES[..5]));
        let characters = folder.run(&format!("{options} --size 48x16 --mode ascii --color none"));
        let picture = folder.picture(&format!("{options} --pixels 12x9 --background 000000"));
        // One digit a channel, so that the rounding of another processor seldom shows.
        let digits =
            |pixel: &image::Rgba<u8>| format!(" {:x}{:x}{:x}", pixel[0] / 32, pixel[1] / 32, pixel[2] / 32);
        let colors: String = picture.rows().map(|row| row.map(digits).collect::<String>() + "\n").collect();
        insta::assert_snapshot!(view, characters + &colors);
    }
}

#[test]
fn standard_input_is_read_like_a_file() {
    let folder = Folder::new().with("box.obj", box_obj([1, 2, 3], &BOX_FACES));
    let piped =
        folder.command("-").stdin(std::fs::File::open(folder.path("box.obj")).unwrap()).output().unwrap();
    assert_eq!(String::from_utf8(piped.stdout).unwrap(), folder.run("box.obj"));
}

#[test]
fn a_bad_file_gives_one_line_and_the_others_are_still_printed() {
    let folder = Folder::new().with("a.obj", "<html>").with("b.obj", box_obj([1; 3], &BOX_FACES));
    let message = folder.fail("a.obj", 1);
    assert!(message.starts_with("rastty: a.obj: ") && message.lines().count() == 1, "{message}");

    let output = folder.command(". --size 20x5").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        String::from_utf8(output.stdout)
            .unwrap()
            .ends_with(&format!("b.obj\n{}", folder.run("b.obj --size 20x5")))
    );
}

#[test]
fn a_name_cannot_act_on_the_terminal() {
    assert!(!Folder::new().fail("\x1b[2J.obj", 1).contains('\x1b'));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for arguments in
        ["torus --size 400x200", "man", "completions zsh", "bench cube --frames 1", "diff cube boxes"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Folder::new().command(arguments).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &[][..]), "{arguments}");
    }
}

#[test]
fn a_texture_goes_on_a_model_that_has_coordinates() {
    let folder = Folder::new();
    image::RgbImage::from_pixel(2, 2, [10, 200, 90].into()).save(folder.path("green.png")).unwrap();
    let picture =
        folder.picture("torus --texture green.png --shading unlit --background none --pixels 32x32");
    let opaque: Vec<_> = picture.pixels().filter(|pixel| pixel[3] == 255).collect();
    assert!(
        opaque.len() > 200 && opaque.iter().all(|pixel| matches!(pixel.0, [9..=11, 199..=201, 89..=91, _]))
    );
}

#[test]
fn a_hole_smaller_than_a_pixel_is_marked() {
    let speck = "v 500 500 1001\nv 501 500 1001\nv 500 501 1001\nf -3 -2 -1\n";
    let sound = box_obj([1000; 3], &BOX_FACES);
    let folder = Folder::new().with("holed.obj", sound.clone() + speck).with("sound.obj", sound);
    let has_red = |name: &str| {
        let screen = played(&folder.run(&format!("{name} --view defects")), 80, 24);
        let mut inks = (80..80 * 24).map(|at| screen.cell(at % 80, at / 80).foreground);
        inks.any(|paint| matches!(paint, Paint::Rgb([220..=255, 0..120, 0..120])))
    };
    assert_eq!(["sound.obj", "holed.obj"].map(has_red), [false, true]);
    assert!(folder.run("holed.obj --view defects --color none").starts_with(" 1 hole"));
}

#[test]
fn without_colour_only_overhangs_get_heavy_ink() {
    let has_heavy_ink = |pitch: i32| {
        Folder::new().run(&format!("boxes --view overhang --color none --pitch {pitch}")).contains(['█', '▓'])
    };
    assert_eq!([60, -60].map(has_heavy_ink), [false, true]);
}
