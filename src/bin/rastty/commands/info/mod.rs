//! `rastty info`: what a file holds.

mod json;
mod run;
mod text;
mod values;

pub use run::run;
