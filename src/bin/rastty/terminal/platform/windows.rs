//! A Windows console. Its input comes as records, so queries are not sent and frames go by time.

use std::io::{self, Write};
use std::sync::mpsc::SyncSender;

use crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use crossterm::{execute, terminal};

use super::message::{Message, forward_events};

/// A console always does.
pub const REPORTS_KEY_RELEASES: bool = true;

/// Columns and rows. The size in pixels is not known.
pub fn window_size() -> Option<[u16; 4]> {
    terminal::size().ok().map(|(columns, rows)| [columns, rows, 0, 0])
}

/// Never opened.
pub enum Listener {}

impl Listener {
    /// Turns escape sequences on for what will be printed.
    pub fn open() -> io::Result<Option<Self>> {
        crossterm::ansi_support::supports_ansi();
        Ok(None)
    }

    pub fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        match *self {}
    }
}

/// The console in raw mode.
pub struct Device;

impl Device {
    pub const HEARS_REPLIES: bool = false;

    pub fn open(inbox: &SyncSender<Message>, _farewell: String) -> io::Result<Self> {
        if !crossterm::ansi_support::supports_ansi() {
            return Err(io::Error::other("this console does not take escape sequences"));
        }
        let inbox = inbox.clone();
        std::thread::spawn(move || forward_events(&inbox));
        Ok(Self)
    }

    pub fn write(&self, bytes: &[u8]) -> io::Result<()> {
        let mut out = io::stdout().lock();
        out.write_all(bytes)?;
        out.flush()
    }

    pub fn read_into(&self, _: Vec<u8>) {}

    pub fn parse_keys(&self, _: &[u8]) {}

    pub fn set_raw(&self, raw: bool) -> io::Result<()> {
        if raw {
            terminal::enable_raw_mode()?;
            execute!(io::stdout(), EnableMouseCapture)
        } else {
            execute!(io::stdout(), DisableMouseCapture)?;
            terminal::disable_raw_mode()
        }
    }

    pub fn can_suspend(&self, _remote: bool) -> bool {
        false
    }

    pub fn suspend(&self) {}
}
