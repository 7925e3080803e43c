//! The viewer, driven without a terminal.

mod camera;
mod contents;
mod desk;
mod files;
mod keys;
mod measuring;
mod models;
mod views;
