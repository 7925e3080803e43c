//! A program that fails inside the loop. The binary cannot be made to, so the test runs itself in a pty.

use std::io::{Read, Write};
use std::thread;
use std::time::Duration;

use crossterm::event::Event;
use portable_pty::{CommandBuilder, PtySize, native_pty_system};
use rastty::{Grid, Style};

use super::app::{Activity, App, Flow, FrameMetrics, FrameRequest, InputContext, Shot};
use super::run::SessionOptions;
use crate::terminal::Waker;

/// Panics on `p`, and on `m` asks for more memory than there can be.
struct Fragile;

impl App for Fragile {
    fn input(&mut self, event: &Event, _: &InputContext) -> Flow {
        match event.as_key_event().and_then(|key| key.code.as_char()) {
            Some('p') => panic!("the last words"),
            Some('m') => drop(std::hint::black_box(Vec::<u8>::with_capacity(isize::MAX as usize))),
            _ => {}
        }
        Flow::Continue
    }

    fn advance(&mut self, _: Duration) -> Activity {
        Activity::Resting
    }

    fn shot(&mut self, _: &FrameRequest) -> Option<Shot<'_>> {
        None
    }

    fn annotate(&mut self, grid: &mut Grid, _: &FrameMetrics) {
        grid.text(0, 0, "fragile", Style::PANEL);
    }
}

#[test]
fn a_panic_or_a_lack_of_memory_is_told_on_the_restored_terminal() {
    if std::env::var_os("FRAGILE").is_some() {
        return super::run::run(&mut Fragile, SessionOptions::default(), &Waker::default()).unwrap();
    }
    for (key, message) in [("p", "the last words"), ("m", "rastty: out of memory")] {
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let modes = pty.master.get_termios();
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["--exact", thread::current().name().unwrap(), "--nocapture"]);
        command.env("FRAGILE", "1");
        let mut child = pty.slave.spawn_command(command).unwrap();
        drop(pty.slave);
        let mut reader = pty.master.try_clone_reader().unwrap();
        let mut writer = pty.master.take_writer().unwrap();
        let mut output = Vec::new();
        while !output.ends_with(b"fragile") {
            assert_eq!(reader.by_ref().take(1).read_to_end(&mut output).unwrap(), 1);
        }
        writer.write_all(key.as_bytes()).unwrap();
        let _ = reader.read_to_end(&mut output);
        let output = String::from_utf8_lossy(&output);
        assert!(
            output.split_once("\x1b[?1049l").is_some_and(|(_, after)| after.contains(message)),
            "{output}"
        );
        assert!(!child.wait().unwrap().success() && pty.master.get_termios() == modes);
    }
}
