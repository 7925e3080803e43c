//! The viewer, driven without a terminal.

mod camera;
mod contents;
mod files;
mod harness;
mod keys;
mod measuring;
mod models;
mod views;
