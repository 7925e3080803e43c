//! What the user has asked for, by flags and in the configuration file.
//!
//! An option is a field of one of the structs here. That alone makes it a key of the configuration
//! file, and puts it in the help, the manual page and the completions.

pub mod asset;
pub mod camera;
pub mod choices;
pub mod layers;
pub mod look;
pub mod output;
pub mod overrides;
pub mod picture;
pub mod preferences;
pub mod printability;
pub mod reading;
pub mod values;
