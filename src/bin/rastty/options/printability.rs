//! The questions that a printer asks of a model, and their thresholds.

use glam::DVec3;
use rastty::scene::Up;

use super::choices::Choice;
use super::values::{self, within};

/// Thresholds are in millimetres, so that one command suits files of any unit.
#[derive(clap::Args, Default)]
#[command(next_help_heading = "Printing (a file that states no unit is taken to be in mm)")]
pub struct PrintabilityOptions {
    /// Find the thinnest wall, and fail if it is thinner than this
    #[arg(long, value_name = "MM", value_parser = within(0.0..=1e9_f64))]
    pub min_wall: Option<f64>,
    /// Fail if parts collide, or come closer than this; 0 lets them touch
    #[arg(long, value_name = "MM", value_parser = within(0.0..=1e9_f64))]
    pub clearance: Option<f64>,
    /// Fail unless it fits a printer of this size in mm, turned if need be
    #[arg(long, value_name = "XxYxZ", value_parser = values::bed)]
    pub bed: Option<DVec3>,
    /// Give the mass when printed solid; PLA has 1.24
    #[arg(long, value_name = "G_PER_CM3", value_parser = within(0.0..=1e3_f64))]
    pub density: Option<f64>,
    /// Fail if it weighs more than this
    #[arg(long, value_name = "GRAMS", requires = "density", value_parser = within(0.0..=1e15_f64))]
    pub max_mass: Option<f64>,
    /// Give the area that leans further than this from the vertical, and the best way up
    #[arg(long, value_name = "DEG", value_parser = within(0.0..=90.0_f32))]
    pub overhang_angle: Option<f32>,
    /// Fail if more than this area overhangs, at 45 degrees unless --overhang-angle is given
    #[arg(long, value_name = "MM2", value_parser = within(0.0..=1e15_f64))]
    pub max_overhang: Option<f64>,
    /// Which of the file's axes is up [default: as its format has it]
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true, value_parser = Up::parser())]
    pub up: Option<Up>,
}
