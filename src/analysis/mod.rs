//! Questions about a model's shape: how large it is, whether it is sound, and what has changed.
//!
//! All look at the whole model while no clip plays, and answer in the file's own units.

mod area;
mod check;
mod diff;
mod geometry;
mod join;
mod printing;
mod ramp;

pub use area::area;
pub use check::report::{Finding, Found, ObjectReport, Report};
pub use check::{check, check_file, file_findings};
pub use diff::{Diff, DiffOptions, Version, diff, diff_files, distance_color};
pub use join::{Part, join, millimeters_in};
pub use printing::bed::BedFit;
pub use printing::circle::Circle;
pub use printing::fit::{Collision, Fit, Gap};
pub use printing::overhang::Overhang;
pub use printing::thickness::{ThicknessView, Wall, thickness_color};
pub use printing::workpiece::{TooLarge, Workpiece, mass};
