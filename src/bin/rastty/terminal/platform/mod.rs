//! All that differs between Unix and Windows.

#[cfg(windows)]
mod console;
mod message;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub(super) use message::Message;
pub(super) use system::{Device, Listener, REPORTS_KEY_RELEASES, window_size};
