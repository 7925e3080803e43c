//! The files that a model refers to: where they are, and whether they may be read.

mod boundary;
mod folder;
mod spelling;

pub(super) use boundary::FileKind;
pub(super) use folder::{Folder, Located, steps};
