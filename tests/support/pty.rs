use std::collections::VecDeque;
use std::io::{Read, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};

use super::{Emulator, rastty};

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

/// How the terminal answers queries.
#[derive(Clone, Copy, PartialEq)]
pub enum Answers {
    AtOnce,
    After(Duration),
    /// A byte to each write.
    InPieces,
    /// They are kept until it answers again.
    NotYet,
    Never,
}

/// A program in a pty, with an emulator as its terminal.
pub struct Pty {
    pub screen: Emulator,
    /// All that the program has written.
    pub output: Vec<u8>,
    pub answers: Answers,
    master: Box<dyn MasterPty + Send>,
    writer: Box<dyn Write + Send>,
    chunks: Receiver<Vec<u8>>,
    replies: VecDeque<(Instant, u8)>,
    child: Box<dyn Child + Send + Sync>,
    modes_at_start: String,
}

fn size(columns: u16, rows: u16) -> PtySize {
    PtySize { rows, cols: columns, pixel_width: 8 * columns, pixel_height: 16 * rows }
}

impl Pty {
    /// The binary at 80x24.
    pub fn run(arguments: &[&str]) -> Self {
        Self::spawn(rastty(arguments), 80, 24)
    }

    pub fn spawn(command: CommandBuilder, columns: u16, rows: u16) -> Self {
        let pair = native_pty_system().openpty(size(columns, rows)).unwrap();
        let modes_at_start = format!("{:?}", pair.master.get_termios());
        let child = pair.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, chunks)) = (pair.master.try_clone_reader().unwrap(), sync_channel(4));
        std::thread::spawn(move || {
            let mut buffer = [0; 16384];
            while matches!(reader.read(&mut buffer), Ok(count @ 1..) if sender.send(buffer[..count].to_vec()).is_ok())
            {
            }
        });
        Self {
            screen: Emulator::new(columns.into(), rows.into()),
            output: Vec::new(),
            answers: Answers::AtOnce,
            writer: pair.master.take_writer().unwrap(),
            master: pair.master,
            chunks,
            replies: VecDeque::new(),
            child,
            modes_at_start,
        }
    }

    pub fn send(&mut self, keys: &str) {
        // A terminal does not put a key in the middle of a reply.
        while self.answers == Answers::InPieces && !self.replies.is_empty() {
            self.pump();
        }
        self.writer.write_all(keys.as_bytes()).unwrap();
    }

    pub fn resize(&mut self, columns: u16, rows: u16) {
        self.screen.resize(usize::from(columns).max(2), rows.into());
        self.master.resize(size(columns, rows)).unwrap();
    }

    pub fn pid(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_raw(self.pid() as i32).unwrap(), signal).unwrap();
    }

    /// Plays one chunk of output and answers what is due. False once the program has closed the pty.
    fn pump(&mut self) -> bool {
        let chunk = self.chunks.recv_timeout(Duration::from_millis(2));
        if let Ok(chunk) = &chunk {
            self.output.extend_from_slice(chunk);
            let replies = self.screen.play(chunk);
            if self.answers != Answers::Never {
                self.replies.extend(replies.bytes().map(|byte| (Instant::now(), byte)));
            }
        }
        let due = match self.answers {
            Answers::AtOnce => self.replies.len(),
            Answers::After(delay) => self.replies.partition_point(|(asked, _)| asked.elapsed() >= delay),
            Answers::InPieces => self.replies.len().min(1),
            Answers::NotYet | Answers::Never => 0,
        };
        let _ = self.writer.write_all(&self.replies.drain(..due).map(|(_, byte)| byte).collect::<Vec<_>>());
        chunk != Err(RecvTimeoutError::Disconnected)
    }

    /// Plays output until a condition holds.
    #[track_caller]
    pub fn until(&mut self, what: &str, mut holds: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !holds(self) {
            assert!(start.elapsed() < PATIENCE, "waited in vain for {what}:\n{}", self.screen.text());
            if !self.pump() {
                std::thread::sleep(Duration::from_millis(2));
            }
        }
    }

    #[track_caller]
    pub fn until_text(&mut self, text: &str) {
        self.until(text, |pty| pty.screen.text().contains(text));
    }

    /// Plays output until none has come for half a second.
    #[track_caller]
    pub fn until_silent(&mut self) {
        let mut last = (self.output.len(), Instant::now());
        self.until("silence", |pty| {
            if pty.output.len() != last.0 {
                last = (pty.output.len(), Instant::now());
            }
            last.1.elapsed() > Duration::from_millis(500)
        });
    }

    /// Plays all output to the program's end.
    #[track_caller]
    pub fn finish(&mut self) -> ExitStatus {
        self.until("the end of the output", |pty| !pty.pump());
        self.child.wait().unwrap()
    }

    /// Presses `q`, and sees that the program succeeds and gives the terminal back.
    #[track_caller]
    pub fn quit(&mut self) {
        self.send("q");
        assert!(self.finish().success());
        assert!(self.is_restored());
    }

    /// Waits for the program's end and reads nothing meanwhile.
    pub fn wait_unread(&mut self) -> ExitStatus {
        self.child.wait().unwrap()
    }

    /// Whether the tty's modes are those that it started with.
    pub fn is_cooked(&self) -> bool {
        format!("{:?}", self.master.get_termios()) == self.modes_at_start
    }

    /// Whether the tty and the screen are as they were, with no reply left for the shell to read.
    pub fn is_restored(&self) -> bool {
        self.is_cooked() && self.screen.is_restored() && self.replies.is_empty()
    }

    /// How often the output holds a text.
    pub fn count(&self, text: &str) -> usize {
        self.output.windows(text.len()).filter(|window| *window == text.as_bytes()).count()
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            self.signal(Signal::KILL);
            let _ = self.child.wait();
        }
    }
}
