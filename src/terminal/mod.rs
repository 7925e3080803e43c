//! The only code that touches the tty.

mod capabilities;

pub use capabilities::Capabilities;
