//! A Windows console. Its input comes as records, and a reply as one key record for each character.
//!
//! crossterm would take those for keys and drop their ESC, so they are taken off the queue first.

use std::io::{self, Write};
use std::sync::mpsc::SyncSender;
use std::time::{Duration, Instant};

use crossterm::event::{DisableMouseCapture, EnableMouseCapture, Event, KeyCode};
use crossterm::{execute, terminal};

use super::console::ConsoleInput;
use super::message::Message;
use crate::exit::Cleanup;

/// A console always does, without being asked.
pub const REPORTS_KEY_RELEASES: bool = true;

/// Columns and rows. The size in pixels is not known.
pub fn window_size() -> Option<[u16; 4]> {
    terminal::size().ok().map(|(columns, rows)| [columns, rows, 0, 0])
}

/// Reads replies for a moment, outside the interactive loop.
pub struct Listener(ConsoleInput);

impl Listener {
    /// Turns escape sequences on. `None` where a query would do harm: without them, or with keys
    /// waiting for the shell.
    pub fn open() -> io::Result<Option<Self>> {
        let input = ConsoleInput::open()?;
        Ok((crossterm::ansi_support::supports_ansi() && input.peek()?.text.is_empty()).then_some(Self(input)))
    }

    /// Waits a tenth of a second at most.
    pub fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.wait(Some(Duration::from_millis(100)));
        let waiting = self.0.peek()?;
        self.0.discard(waiting.records)?;
        io::Read::read(&mut waiting.text.as_bytes(), buffer)
    }
}

/// The console in raw mode, and the thread that listens to it.
pub struct Device {
    inbox: SyncSender<Message>,
    _cleanup: Cleanup,
}

impl Device {
    /// Starts the thread. `restore_sequence` is written if the process has to end in a hurry.
    pub fn open(inbox: &SyncSender<Message>, restore_sequence: String) -> io::Result<Self> {
        if !crossterm::ansi_support::supports_ansi() {
            return Err(io::Error::other("this console does not take escape sequences"));
        }
        let input = ConsoleInput::open()?;
        let for_reader = inbox.clone();
        std::thread::spawn(move || {
            while let Ok(message) = next_message(&input) {
                if for_reader.send(message).is_err() {
                    return;
                }
            }
            let _ = for_reader.send(Message::Hangup);
        });
        let _cleanup =
            Cleanup::new(move || drop(write(restore_sequence.as_bytes()).and_then(|()| set_raw(false))));
        Ok(Self { inbox: inbox.clone(), _cleanup })
    }

    pub fn write(&self, bytes: &[u8]) -> io::Result<()> {
        write(bytes)
    }

    pub fn read_into(&self, _: Vec<u8>) {}

    /// Only characters that came in one piece with a reply get here.
    pub fn parse_keys(&self, bytes: &[u8]) {
        if let &[letter @ b' '..=b'~'] = bytes {
            let _ = self.inbox.try_send(Message::Event(Event::Key(KeyCode::Char(letter.into()).into())));
        }
    }

    pub fn set_raw(&self, raw: bool) -> io::Result<()> {
        set_raw(raw)
    }

    pub fn can_suspend(&self, _remote: bool) -> bool {
        false
    }

    pub fn suspend(&self) {}
}

fn write(bytes: &[u8]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(bytes)?;
    out.flush()
}

fn set_raw(raw: bool) -> io::Result<()> {
    if raw {
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), EnableMouseCapture)
    } else {
        execute!(io::stdout(), DisableMouseCapture)?;
        terminal::disable_raw_mode()
    }
}

fn next_message(input: &ConsoleInput) -> io::Result<Message> {
    loop {
        input.wait(None);
        let waiting = input.peek()?;
        if waiting.is_reply {
            input.discard(waiting.key_records)?;
            return Ok(Message::Bytes(waiting.key_text.into_bytes(), Instant::now()));
        }
        // With no time to wait, crossterm takes one record.
        if crossterm::event::poll(Duration::ZERO)? {
            return crossterm::event::read().map(Message::Event);
        }
    }
}
