//! The real binary in a pty: it gives the terminal back, whatever happens to either of them.

use std::io::Read;
use std::time::Duration;

use portable_pty::{PtySize, native_pty_system};
use rustix::process::Signal;

use crate::support::{Answers, Paint, Pty, rastty, shell};

/// Part of the status line.
const RUNNING: &str = "? help";
const ASK_POSITION: &str = "\x1b[6n";

fn running(arguments: &[&str]) -> Pty {
    let mut pty = Pty::run(arguments);
    pty.until_text(RUNNING);
    assert!(!pty.is_cooked() && !pty.screen.is_restored());
    pty
}

fn with_answers(arguments: &[&str], answers: Answers) -> Pty {
    let mut pty = Pty::run(arguments);
    pty.answers = answers;
    pty
}

#[track_caller]
fn quit(mut pty: Pty) {
    pty.quit();
    assert_eq!(pty.screen.text().trim(), "", "nothing is left on the shell's screen");
}

#[test]
fn every_key_that_quits_restores_the_terminal() {
    for key in ["q", "\x03", "\x1b[1089::99;5u"] {
        let mut pty = running(&[]);
        pty.send(key);
        assert!(pty.finish().success() && pty.is_restored(), "{key:?}");
    }
}

#[test]
fn a_signal_restores_the_terminal_and_then_ends_the_process() {
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let mut pty = running(&[]);
        pty.signal(signal);
        assert!(pty.finish().signal().is_some() && pty.is_restored(), "{signal:?}");
    }
}

#[test]
fn a_signal_ends_a_process_whose_terminal_has_stopped_reading() {
    let mut pty = with_answers(&["--tolerance", "0"], Answers::Never);
    pty.until_text(RUNNING);
    std::thread::sleep(Duration::from_secs(1));
    pty.signal(Signal::TERM);
    assert!(pty.wait_unread().signal().is_some() && pty.is_cooked());
}

#[test]
fn an_error_is_shown_on_the_restored_screen() {
    // It takes long enough to read that the viewer opens first.
    let file = tempfile::Builder::new().suffix(".obj").tempfile().unwrap();
    std::fs::write(&file, "v 0 0 0\n".repeat(2_000_000) + "f 1 2 3\n").unwrap();
    let mut pty = Pty::run(&[file.path().to_str().unwrap()]);
    assert_eq!(pty.finish().exit_code(), 1);
    assert!(pty.is_restored() && pty.screen.text().contains("nothing to show"));
}

#[test]
fn ctrl_z_gives_the_shell_its_terminal_and_fg_brings_the_picture_back() {
    let mut command = shell(&["-i"]);
    command.env("PS1", "ready> ");
    let mut pty = Pty::spawn(command, 80, 24);
    pty.until_text("ready>");
    pty.send("\"$RASTTY\" cube\r");
    pty.until_text(RUNNING);
    pty.until_silent();
    let picture = pty.screen.picture();
    for _ in 0..2 {
        pty.send("\x1a");
        pty.until("the prompt", |pty| pty.screen.text().trim_end().ends_with("ready>"));
        assert!(pty.screen.is_restored());
        pty.send("fg\r");
        pty.until("the same picture", |pty| pty.screen.picture() == picture);
    }
    pty.send("q");
    pty.until("the prompt", |pty| pty.screen.text().trim_end().ends_with("ready>"));
    pty.send("exit\r");
    assert!(pty.finish().success() && pty.is_restored());
    assert!(!pty.screen.text().contains("^["), "a reply has reached the shell:\n{}", pty.screen.text());
}

#[cfg(target_os = "linux")]
#[test]
fn a_still_picture_sends_nothing_and_no_thread_wakes() {
    let mut pty = running(&["cube"]);
    let activity = |pty: &mut Pty| {
        pty.until_silent();
        let threads = std::fs::read_dir(format!("/proc/{}/task", pty.pid())).unwrap();
        let status = |thread: std::fs::DirEntry| std::fs::read_to_string(thread.path().join("status"));
        let status: String = threads.flatten().flat_map(status).collect();
        let switches =
            status.lines().filter(|line| line.contains("ctxt_switches") || line.contains("running"));
        (pty.output.len(), switches.collect::<String>())
    };
    // Work that follows the first frame may take a moment on a busy machine.
    let (before, after) =
        (0..10).map(|_| (activity(&mut pty), activity(&mut pty))).find(|(a, b)| a == b).unwrap();
    assert!(!before.1.contains("running"), "{after:?}");
    quit(pty);
}

#[test]
fn the_process_ends_when_its_terminal_vanishes() {
    // In the second case no SIGHUP comes, as the shell is in between and ignores it.
    for script in [
        "exec \"$RASTTY\"",
        "trap '' HUP; \"$RASTTY\"; test $? = 1",
        "trap '' HUP; \"$RASTTY\" cube; test $? = 1",
    ] {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut child = pair.slave.spawn_command(shell(&["-c", script])).unwrap();
        // While this end is open, the read would wait for ever on a program that has failed to start.
        drop(pair.slave);
        pair.master.try_clone_reader().unwrap().read_exact(&mut [0; 2000]).unwrap();
        drop(pair.master);
        let status = child.wait().unwrap();
        assert!(status.success() || script.starts_with("exec"), "{script}: {status}");
    }
}

#[test]
fn a_terminal_that_never_answers_gets_frames_and_is_not_asked_again() {
    let mut pty = with_answers(&[], Answers::Never);
    pty.until("frames", |pty| pty.count("\x1b[?2026l") > 10);
    assert_eq!(pty.count(ASK_POSITION), 1);
    quit(pty);
}

#[test]
fn late_and_split_replies_are_understood_and_never_act_as_keys() {
    let mut expected = running(&["cube"]);
    expected.until_silent();
    for answers in [Answers::After(Duration::from_millis(600)), Answers::InPieces] {
        let mut pty = with_answers(&["cube"], answers);
        pty.until("an acknowledged frame", |pty| pty.count(ASK_POSITION) > 2);
        pty.until("the exact picture", |pty| pty.screen.picture() == expected.screen.picture());
        quit(pty);
    }
}

#[test]
fn keys_typed_during_the_probe_are_kept() {
    let mut pty = with_answers(&["cube"], Answers::After(Duration::from_millis(100)));
    pty.until("the probe", |pty| pty.count(ASK_POSITION) > 0);
    pty.send("d");
    pty.until_text("depth");
    quit(pty);
}

#[test]
fn frames_stop_while_the_link_stalls_and_go_on_when_it_returns() {
    let mut pty = running(&[]);
    pty.until("acknowledged frames", |pty| pty.count(ASK_POSITION) > 5);
    pty.answers = Answers::NotYet;
    pty.until_silent();
    let (frames, asked) = (pty.count(ASK_POSITION), pty.count("\x1b[c"));
    pty.until("a check for lost replies", |pty| pty.count("\x1b[c") > asked);
    assert_eq!(pty.count(ASK_POSITION), frames);
    pty.answers = Answers::AtOnce;
    pty.until("more frames", |pty| pty.count(ASK_POSITION) > frames + 10);
    quit(pty);
}

#[test]
fn a_picture_that_moved_within_a_tolerance_settles_to_the_exact_frame() {
    let settled = |tolerance| {
        let mut pty = running(&["cube", "--tolerance", tolerance]);
        pty.send("llk+d");
        pty.until_text("depth");
        pty.send("d");
        pty.until("the shaded view", |pty| !pty.screen.text().contains("depth"));
        pty.until_silent();
        pty
    };
    let exact = settled("0").screen.picture();
    settled("60").until("the exact picture", |pty| pty.screen.picture() == exact);
}

#[test]
fn frames_too_slow_for_the_loops_thread_still_follow_keys_and_resizes() {
    let mut pty = Pty::spawn(rastty(&["cube", "--aa", "8", "--distance", "2"]), 400, 100);
    pty.until("a picture", |pty| pty.output.len() > 100_000);
    pty.until_silent();
    let first = pty.screen.picture();
    pty.send("3");
    pty.until("another view", |pty| pty.screen.picture() != first);
    pty.resize(300, 90);
    pty.send("d");
    pty.until_text("depth");
    pty.resize(400, 100);
    pty.send("dr~");
    pty.until("the first view", |pty| pty.screen.picture() == first);
    quit(pty);
}

#[test]
fn m_offers_only_the_modes_that_the_terminal_has() {
    let mut pty = Pty::spawn(rastty(&["cube"]), 140, 24);
    for mode in [" half ", "mode blocks", "mode quad", "mode braille", "mode ascii", "mode half"] {
        pty.until_text(mode);
        pty.send("m");
    }
    quit(pty);
}

#[test]
fn images_are_removed_on_exit() {
    let mut pty = running(&["--mode", "kitty"]);
    pty.send("q");
    pty.finish();
    let output = String::from_utf8_lossy(&pty.output);
    let (_, after_last_image) = output.rsplit_once("a=T").unwrap();
    let ids = output.split("a=T").skip(1).map(|keys| &keys.split_once(",i=").unwrap().1[..3]);
    assert!(ids.into_iter().all(|id| after_last_image.contains(&format!("a=d,d=I,i={id}"))));
}

#[test]
fn the_environment_can_forbid_colour_unicode_and_the_viewer() {
    let under = |name, value| {
        let mut command = rastty(&["cube"]);
        command.env(name, value);
        Pty::spawn(command, 80, 24)
    };
    let mut plain = under("NO_COLOR", "1");
    plain.until_text("▓");
    let is_default = |paint: &Paint| matches!(paint, Paint::DefaultForeground | Paint::DefaultBackground);
    assert!(plain.screen.picture().as_flattened().iter().all(is_default));
    let mut ascii = under("LC_ALL", "C");
    ascii.until_text(RUNNING);
    assert!(ascii.output.is_ascii());
    let mut dumb = under("TERM", "dumb");
    assert!(
        dumb.finish().success() && dumb.output.is_ascii() && dumb.count("\x1b") == 0 && dumb.count("\n") > 20
    );
}

#[test]
fn doctor_reports_what_the_terminal_answered() {
    for answers in [Answers::AtOnce, Answers::InPieces, Answers::Never] {
        let mut pty = Pty::spawn(rastty(&["doctor"]), 80, 50);
        pty.answers = answers;
        assert!(pty.finish().success() && pty.is_restored());
        let known = if answers == Answers::Never { "unknown" } else { "yes" };
        let lines = ["80x50 cells", "8x16 pixels", "truecolor", "half blocks quad braille ascii", "▄"]
            .map(String::from);
        for line in
            lines.into_iter().chain([format!("synchronized  {known}"), format!("key releases  {known}")])
        {
            assert!(pty.screen.text().contains(&line), "{line} is not in\n{}", pty.screen.text());
        }
    }
}
