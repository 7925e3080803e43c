//! What the threads that wait on the system tell the loop.

use std::sync::mpsc::SyncSender;
use std::time::Instant;

use crossterm::event::Event;

#[cfg_attr(windows, expect(dead_code, reason = "a console has neither signals nor replies"))]
pub enum Message {
    /// Raw input and when it came. No more is read until the buffer is handed back.
    Bytes(Vec<u8>, Instant),
    /// A key, the mouse or a resize, from crossterm.
    Event(Event),
    /// Another thread has news for the program.
    Wake,
    /// The process has been asked to stop for now.
    Suspend,
    /// It runs again.
    Continued,
    /// It has been asked to end, by this signal.
    Terminate(i32),
    /// The terminal is gone.
    Hangup,
}

/// Hands on crossterm's events until the loop has ended.
pub fn forward_events(inbox: &SyncSender<Message>) {
    while let Ok(event) = crossterm::event::read() {
        if inbox.send(Message::Event(event)).is_err() {
            return;
        }
    }
    let _ = inbox.send(Message::Hangup);
}
