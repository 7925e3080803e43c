//! `rastty learn`.

use crate::support::Emulator;
use crate::{BOX_FACES, Folder, box_obj};

fn screen(folder: &Folder, arguments: &str) -> String {
    let mut screen = Emulator::new(80, 24);
    screen.play(folder.run(&format!("learn {arguments} --size 80x23")).replace('\n', "\r\n").as_bytes());
    screen.text()
}

#[test]
fn the_counts_are_those_of_a_box_seen_from_a_corner() {
    let folder = Folder::new().with("box.obj", box_obj([2, 2, 2], &BOX_FACES));
    for (step, counts) in [
        ("triangles", "12 triangles"),
        ("frustum", "12 in view, 0 outside"),
        ("culling", "6 face the eye, 6 face away"),
    ] {
        let text = screen(&folder, &format!("box.obj --step {step}"));
        assert!(text.contains(counts), "{text}");
    }
}

#[test]
fn the_painter_is_wrong_on_crossing_boxes() {
    let text = screen(&Folder::new(), "--step depth");
    let wrong = text.split_once("the painter gets ").unwrap().1.split(' ').next().unwrap();
    assert!(wrong.parse::<u32>().unwrap() > 10, "{text}");
}

#[test]
fn the_inspector_gives_the_colour_that_its_escape_sequence_sets() {
    let text = screen(&Folder::new(), "--step cells --inspect --color truecolor");
    let colour = text.split_once("colour   ").unwrap().1.split('│').next().unwrap().trim().replace(' ', ";");
    assert!(["weights", "depth", "normal", "U+2584"].iter().all(|fact| text.contains(fact)), "{text}");
    assert!(text.lines().nth(22).unwrap().contains(&format!("8;2;{colour}")), "{text}");
}

#[cfg(unix)]
#[test]
fn keys_go_through_every_step_at_any_size() {
    let mut pty = crate::support::Pty::spawn(crate::support::rastty(&["learn"]), 80, 24);
    for step in 1..=10 {
        pty.until_text(&format!(" {step}/10 "));
        pty.send("hn");
    }
    pty.until_text(" 1/10 ");
    pty.send("\x1b[<0;40;9M\x1b[<0;40;9m");
    pty.until_text("pixel    39, 16");
    pty.send("sd");
    pty.until_text("pixel    40, 17");
    for (columns, rows) in [(1, 1), (3, 7), (9, 8)] {
        pty.resize(columns, rows);
        pty.send("nnnnnnnnnn");
    }
    pty.quit();
}
