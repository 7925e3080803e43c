//! Why a file could not be loaded.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// A file that could not be loaded. Its message is one printable line.
#[derive(Debug, thiserror::Error)]
#[error("{}: {}", printable(.path.display()), printable(.cause))]
pub struct Error {
    /// The file.
    pub path: PathBuf,
    /// What was wrong.
    pub cause: Cause,
}

/// What was wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// It could not be opened or read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// It has no bytes.
    #[error("the file is empty")]
    Empty,
    /// It is something other than a model.
    #[error("not a 3D model: {0}")]
    Foreign(&'static str),
    /// It ends too early.
    #[error("the file is cut short: {0}")]
    Truncated(String),
    /// It breaks the rules of its format.
    #[error("{0}")]
    Malformed(String),
    /// It needs something that this build cannot read.
    #[error("{0}")]
    Unsupported(String),
    /// It is sound, but has nothing to draw.
    #[error("nothing to show: {0}")]
    NoGeometry(&'static str),
    /// It is past one of the [`limits`](super::limits).
    #[error("too large: the limit is {limit} {what}")]
    TooLarge {
        /// What is counted.
        what: &'static str,
        /// The most that is accepted.
        limit: u64,
    },
    /// It refers to a file in this folder, where it may not read; see
    /// [`Options::allowed_folders`](super::Options::allowed_folders).
    #[error("it is not among the model's own files; `--allow-folder {}` lets it be read", .0.display())]
    Forbidden(PathBuf),
    /// [`Progress::cancel`](super::Progress::cancel) was called.
    #[error("loading was cancelled")]
    Cancelled,
}

impl Cause {
    pub(super) fn in_file(self, path: &Path) -> Error {
        Error { path: path.to_owned(), cause: self }
    }

    #[allow(dead_code, reason = "a build with every feature lacks none")]
    pub(super) fn lacking(feature: &str) -> Self {
        Self::Unsupported(format!("this build lacks the `{feature}` feature, which it needs"))
    }

    /// For a file that the model cannot do without.
    pub(super) fn of_reference(self, what: impl Display) -> Self {
        match self {
            Self::Io(_) | Self::Forbidden(_) => Self::Malformed(format!("{what}: {self}")),
            cause => cause,
        }
    }

    pub(super) fn malformed(message: impl Display) -> Self {
        Self::Malformed(message.to_string())
    }
}

/// Text that is safe to show on one line of a terminal: control characters, and those that
/// reorder or break a line, become U+FFFD.
pub fn printable(text: impl Display) -> String {
    let harmful = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.to_string().replace(harmful, "\u{fffd}")
}

/// The start of some bytes from a file, for a message.
pub(super) fn excerpt(bytes: &[u8]) -> String {
    let more = if bytes.len() > 60 { "..." } else { "" };
    format!("`{}{more}`", String::from_utf8_lossy(&bytes[..bytes.len().min(60)]))
}
