//! The viewer in a pty, with an emulator as its terminal.

use std::fs;

use crate::support::{Paint, Pty, rastty, shell};
use crate::{BOX_FACES, Folder, box_obj};

type Picture = Vec<[Paint; 2]>;

pub fn open(folder: &Folder, arguments: &str) -> Pty {
    let mut command = rastty(&arguments.split(' ').collect::<Vec<_>>());
    command.cwd(folder.path(""));
    let mut pty = Pty::spawn(command, 80, 24);
    pty.until_text("? help");
    pty
}

/// What `--print` draws in the viewer's place.
fn printed(folder: &Folder, arguments: &str) -> Picture {
    let mut screen = crate::support::Emulator::new(80, 24);
    screen.play(folder.run(&format!("{arguments} --size 80x23")).replace('\n', "\r\n").as_bytes());
    screen.picture()
}

/// Waits for a picture. Angles that are reached by steps may round a few cells otherwise.
#[track_caller]
fn until_picture(pty: &mut Pty, wanted: &Picture) {
    pty.until("a picture", |pty| pty.screen.picture().iter().zip(wanted).filter(|(a, b)| a != b).count() < 8);
}

#[test]
fn with_no_arguments_a_torus_spins_and_tab_steps_through_the_others() {
    let mut pty = Pty::run(&[]);
    pty.until_text("torus 1/5");
    let first = pty.screen.picture();
    pty.until("motion", |pty| pty.screen.picture() != first);
    for name in ["cube 2/5", "boxes 3/5", "plane 4/5", "deer 5/5", "torus 1/5"] {
        pty.send("\t");
        pty.until_text(name);
    }
    pty.quit();
}

#[test]
fn a_named_model_settles_to_the_printed_picture_and_goes_silent() {
    let folder = Folder::new();
    let mut pty = open(&folder, "deer");
    until_picture(&mut pty, &printed(&folder, "deer"));
    pty.until_silent();
    assert_eq!(pty.screen.picture(), printed(&folder, "deer"));
    pty.quit();
}

#[test]
fn keys_and_the_mouse_reach_the_views_that_options_give() {
    let (folder, start) = (Folder::new(), "plane --yaw 30 --pitch 15 --distance 4");
    let mut pty = open(&folder, start);
    for (input, options) in [
        ("h\x1b[D", "--yaw 45"),
        ("rj\x1b[B", "--pitch 30"),
        ("r\x1b[<64;40;12M", "--distance 3.5714286"),
        // 23 columns are half the picture's height, and so 80 degrees.
        ("r\x1b[<0;50;12M\x1b[<32;27;12M\x1b[<0;27;12m", "--yaw 110"),
        ("rww", "--view wireframe"),
        ("w", "--view wireframe --see-through"),
        ("wd", "--view depth"),
        ("nn", "--view normals"),
        ("nz", "--painter"),
        ("zsss", "--shading toon"),
        ("Ru", "--up z"),
    ] {
        // A key that does nothing clears the caption.
        pty.send(&format!("{input}~"));
        until_picture(&mut pty, &printed(&folder, &format!("{start} {options}")));
    }
    pty.quit();
}

#[test]
fn help_covers_the_picture_and_leaves_no_trace() {
    let folder = Folder::new();
    let mut pty = open(&folder, "cube");
    pty.send("?");
    ["orbit", "search", "quit", "┘"].into_iter().for_each(|text| pty.until_text(text));
    pty.send("?");
    until_picture(&mut pty, &printed(&folder, "cube"));
    pty.quit();
}

#[test]
fn m_steps_through_the_modes_that_the_terminal_has() {
    let mut pty = open(&Folder::new(), "cube");
    for mode in ["blocks", "quad", "braille", "ascii"] {
        pty.send("m");
        pty.until_text(mode);
    }
    assert!(pty.screen.text().is_ascii());
    pty.quit();
}

#[test]
fn the_picture_follows_the_window_down_to_one_cell_and_back() {
    let folder = Folder::new();
    let mut pty = open(&folder, "cube");
    pty.send("?i");
    for (columns, rows) in [(1, 1), (200, 2), (2, 60), (80, 24)] {
        let before = pty.output.len();
        pty.resize(columns, rows);
        pty.until("a frame", |pty| pty.output.len() > before);
    }
    pty.send("?i");
    until_picture(&mut pty, &printed(&folder, "cube"));
    pty.quit();
}

#[test]
fn a_bad_file_in_a_folder_is_told_and_a_lone_one_is_fatal() {
    let folder = Folder::new().with("a.obj", "").with("b.obj", box_obj([1; 3], &BOX_FACES));
    let mut pty = open(&folder, ".");
    pty.until_text("a.obj: the file is empty");
    pty.send("\t");
    until_picture(&mut pty, &printed(&folder, "b.obj"));
    pty.quit();

    let mut pty = Pty::run(&["missing.obj"]);
    assert_eq!(pty.finish().exit_code(), 1);
    assert!(pty.screen.text().starts_with("rastty: missing.obj: ") && pty.is_restored());
}

#[test]
fn keys_work_while_the_model_comes_through_a_pipe() {
    let folder = Folder::new().with("box.obj", box_obj([1, 2, 3], &BOX_FACES));
    let mut command = shell(&["-c", "cat box.obj | \"$RASTTY\" -"]);
    command.cwd(folder.path(""));
    let mut pty = Pty::spawn(command, 80, 24);
    pty.until_text("stdin");
    pty.send("d~");
    until_picture(&mut pty, &printed(&folder, "box.obj --view depth"));
    pty.quit();
}

#[test]
fn p_saves_under_a_new_name() {
    let folder = Folder::new().with("cube-1.png", "old");
    let mut pty = open(&folder, "cube");
    pty.send("p");
    pty.until_text("saved cube-2.png");
    assert_eq!(fs::read_to_string(folder.path("cube-1.png")).unwrap(), "old");
    assert_eq!(image::image_dimensions(folder.path("cube-2.png")).unwrap(), (1600, 920));
    pty.quit();
}

#[test]
fn watching_keeps_the_camera_and_the_last_good_model() {
    let model = |size| format!("mtllib part.mtl\nusemtl paint\n{}", box_obj(size, &BOX_FACES));
    let folder = Folder::new().with("part.obj", model([1; 3])).with("part.mtl", "newmtl paint\nKd 1 0 0\n");
    let mut pty = open(&folder, "part.obj --watch --yaw 30 --pitch 20 --distance 5");
    // The camera stays 2.5 of the file's units from the middle of the first version.
    let camera = "--yaw 45 --pitch 20 --at 0.5,0.5,0.5 --distance";
    let expect = |pty: &mut Pty, distance: f32| {
        until_picture(pty, &printed(&folder, &format!("part.obj {camera} {distance}")))
    };
    pty.send("hh");
    expect(&mut pty, 5.0);

    let good = pty.screen.picture();
    fs::write(folder.path("part.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n").unwrap();
    pty.until_text("last good version");
    assert_eq!(pty.screen.picture()[..80 * 20], good[..80 * 20]);

    fs::write(folder.path("draft"), model([3, 1, 1])).unwrap();
    fs::rename(folder.path("draft"), folder.path("part.obj")).unwrap();
    expect(&mut pty, 5.0 / 3.0);

    fs::write(folder.path("part.mtl"), "newmtl paint\nKd 0 0.5 1\n").unwrap();
    expect(&mut pty, 5.0 / 3.0);
    pty.quit();
}

#[test]
fn a_diff_flips_and_leaves_its_figures_behind() {
    let mut pty = open(&Folder::new(), "diff cube boxes");
    pty.until_text("old: ");
    pty.send("f");
    pty.until("the old version alone", |pty| {
        pty.screen.text().contains("old: ") && !pty.screen.text().contains("new: ")
    });
    pty.send("q");
    assert!(pty.finish().success() && pty.screen.text().contains("greatest distance"));
}

#[test]
fn the_copied_command_line_gives_the_same_picture() {
    use base64::Engine;
    let folder = Folder::new();
    let mut pty = open(&folder, "boxes --background 203040");
    pty.send("hhk++Lus]Sxx..ai\ry");
    pty.until_text("copied: rastty boxes");
    let output = String::from_utf8_lossy(&pty.output).into_owned();
    let encoded = output.split("\x1b]52;c;").nth(1).unwrap().split('\x07').next().unwrap();
    let line = String::from_utf8(base64::prelude::BASE64_STANDARD.decode(encoded).unwrap()).unwrap();
    let wanted = printed(&folder, line.strip_prefix("rastty ").unwrap());
    pty.send("i");
    // The last row has the section's reading.
    pty.until("the same picture", |pty| pty.screen.picture()[..80 * 22] == wanted[..80 * 22]);
}

#[test]
fn watching_waits_for_a_file_and_follows_a_folder() {
    let folder = Folder::new();
    let mut pty = open(&folder, "part.obj --watch");
    pty.until_text("waiting for part.obj");
    fs::write(folder.path("part.obj"), box_obj([1, 2, 3], &BOX_FACES)).unwrap();
    pty.until_text("1 × 2 × 3");
    pty.quit();

    let mut pty = open(&folder, "run --watch");
    fs::create_dir(folder.path("run")).unwrap();
    for (epoch, status) in [(2, "epoch_2.obj  2"), (10, "epoch_10.obj 2/2  10")] {
        fs::write(folder.path(&format!("run/epoch_{epoch}.obj")), box_obj([epoch, 2, 3], &BOX_FACES))
            .unwrap();
        pty.until_text(status);
    }
    pty.quit();
}

#[test]
fn watching_follows_every_file_that_is_together_and_both_sides_of_a_diff() {
    for (arguments, changed) in
        [("a.obj b.obj --together --watch", "3 × 1 × 1"), ("diff a.obj b.obj --watch", "3 × 1 × 1")]
    {
        let folder = Folder::new()
            .with("a.obj", box_obj([1; 3], &BOX_FACES))
            .with("b.obj", box_obj([1; 3], &BOX_FACES));
        let mut pty = open(&folder, arguments);
        pty.until_text("1 × 1 × 1");
        fs::write(folder.path("b.obj"), box_obj([3, 1, 1], &BOX_FACES)).unwrap();
        pty.until_text(changed);
    }
}

#[test]
fn keys_can_be_bound_anew() {
    let folder = Folder::new().with("keys.toml", "[keys]\ndepth = \"ctrl+d\"\nquit = \"esc\"");
    let mut pty = open(&folder, "cube --config keys.toml");
    pty.send("q?");
    pty.until_text("Ctrl-d           depth");
    pty.send("?\x04");
    pty.until_text("view depth");
    pty.send("\x1b");
    assert!(pty.finish().success());
}

#[test]
fn a_key_shows_a_robots_collision_shapes_if_they_can_be_read() {
    let shape = |role, side| format!(r#"<{role}><geometry><box size="{side} 1 1"/></geometry></{role}>"#);
    let robot = |shapes: String| format!(r#"<robot name="r"><link name="base">{shapes}</link></robot>"#);
    let folder = Folder::new().with("a.urdf", robot(shape("visual", 2) + &shape("collision", 3))).with(
        "b.urdf",
        robot(
            shape("visual", 2) + r#"<collision><geometry><mesh filename="gone.stl"/></geometry></collision>"#,
        ),
    );
    let mut pty = open(&folder, "a.urdf");
    for size in ["2 × 1 × 1", "3 × 1 × 1", "2 × 1 × 1"] {
        pty.until_text(size);
        pty.send("Z");
    }
    let mut pty = open(&folder, "b.urdf");
    pty.until_text("2 × 1 × 1");
    pty.send("Z");
    pty.until_text("b.urdf: ");
    assert!(!pty.screen.text().trim_end().lines().last().unwrap().contains("collision"));
}
