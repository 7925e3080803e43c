//! The one interactive loop, and what it asks of the viewer and the walker.

mod app;
mod keys;
mod meter;
mod plate;
mod run;
mod studio;
mod task;

pub use app::{Activity, App, Context, Figures, Flow, Quality, Shot, Stage};
pub use keys::{Key, Keymap, bind};
pub use run::{Options, run};
pub use studio::Studio;
pub use task::Task;

pub use crate::terminal::Waker;
