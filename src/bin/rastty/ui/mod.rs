//! Text over the picture, for every interactive program: keymaps, help, the status line and labels.

pub mod help;
pub mod key;
pub mod keymap;
pub mod labels;
pub mod numbers;
pub mod projector;
pub mod status;
pub mod text;
