//! The only code that touches the tty: what it can do, how fast it is, and how to leave it as found.

mod capabilities;
mod detail;
mod link;
mod platform;
mod probe;
mod replies;
#[cfg(test)]
mod tests;
mod tty;

pub use capabilities::{Capabilities, ModeChoice};
pub use detail::Detail;

pub use tty::{Terminal, TerminalEvent, Waker};
