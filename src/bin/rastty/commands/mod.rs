//! The command line, and a module for each command.

mod bench;
mod check;
mod cli;
mod diff;
mod dispatch;
mod doctor;
mod grid;
mod info;
mod interactive;
mod learn;
mod manual;
mod report;
mod show;
mod walk;

pub use dispatch::run;
