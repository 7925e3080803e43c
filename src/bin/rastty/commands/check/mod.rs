//! `rastty check`: would a slicer take the model?

mod outcome;
mod run;

pub use run::{CheckArgs, run};
