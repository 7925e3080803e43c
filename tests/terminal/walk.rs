//! Walk mode, played in a pty.

use crate::support::{Answers, Pty, shell};

const RELEASE_S: &str = "\x1b[115;1:3u";

#[test]
fn a_night_is_played_to_its_end_with_key_releases() {
    let mut pty = Pty::run(&["walk", "--seed", "1"]);
    pty.until_text("The Last Light");
    assert!(pty.screen.reports_key_releases());
    // One press lasts through every room.
    pty.send("++s");
    pty.until_text("The night is over");
    pty.send(RELEASE_S);
    pty.send("\r");
    pty.until_text("First Snow");
    pty.quit();
}

#[test]
fn a_terminal_that_only_repeats_keys_reaches_the_next_room() {
    let mut pty = Pty::run(&["walk"]);
    pty.answers = Answers::Never;
    pty.until_text("1/4");
    pty.until("the second room", |pty| {
        pty.send("\x1b[B");
        pty.screen.text().contains("2/4")
    });
    pty.send("?");
    pty.until_text("choose a night");
    pty.quit();
}

#[test]
fn a_model_is_flown_through_with_the_debug_views() {
    let mut pty = Pty::run(&["walk", "cube"]);
    pty.until_text("Fly with");
    pty.send("3");
    pty.until_text("normal-lines");
    pty.send("3");
    pty.until_text("normals");
    pty.until_silent();
    let is_covered = |pty: &Pty| pty.screen.picture()[11 * 80] != pty.screen.picture()[11 * 80 + 10];
    assert!(!is_covered(&pty));
    pty.send("w");
    pty.until("the cube to come near", |pty| is_covered(pty));
    pty.send("v");
    pty.until_text("defects");
    pty.quit();
}

#[test]
fn text_from_a_room_cannot_act_on_the_terminal() {
    let room = tempfile::tempdir().unwrap();
    image::RgbImage::new(1, 1).save(room.path().join("ART.png")).unwrap();
    for (name, text) in [("CREDIT.txt", "by \x1b]0;me\x07"), ("CF.ini", "FOV=\x1b]0\x07")] {
        std::fs::write(room.path().join(name), text).unwrap();
    }
    for arguments in [&["walk"][..], &["walk", "--print"]] {
        let mut pty = Pty::run(&[arguments, &[room.path().to_str().unwrap()]].concat());
        pty.until_text("by ?]0;me?");
        if arguments.len() == 1 {
            pty.until_text("expected a number");
            pty.send("q");
        }
        assert!(pty.finish().success() && pty.count("\x1b]0") == 0 && pty.count("warning") == 1);
    }
}

#[test]
fn a_print_depends_on_the_seed_and_the_time_alone() {
    let print = |options: &str| {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_rastty"));
        command.args(["walk", "--night", "2", "--room", "3"]).args(options.split(' ')).env_clear();
        command.assert().success().get_output().stdout.clone()
    };
    let first = print("--seed 4 --time 5");
    assert!(String::from_utf8_lossy(&first).contains("Noon, With Door"));
    assert!(
        first == print("--seed 4 --time 5")
            && first != print("--seed 5 --time 5")
            && first != print("--seed 4 --time 6")
    );
}

#[test]
fn an_abort_ends_the_keyboard_protocol_and_the_reports_of_focus() {
    let mut pty = Pty::spawn(shell(&["-c", "ulimit -c 0; exec \"$RASTTY\" walk cube"]), 80, 24);
    pty.until_text("Fly with");
    assert!(pty.screen.reports_key_releases());
    pty.signal(rustix::process::Signal::ABORT);
    assert!(!pty.finish().success() && pty.is_restored() && !pty.screen.reports_key_releases());
    assert!(pty.count("\x1b[?1004l") == 1 && pty.screen.text().contains("aborted"));
}
