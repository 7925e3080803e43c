//! What the threads that wait on the system tell the loop.

use std::time::Instant;

use crossterm::event::Event;

#[cfg_attr(windows, expect(dead_code, reason = "a console has no signals"))]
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
