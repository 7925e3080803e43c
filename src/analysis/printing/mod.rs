//! A printer's questions: do the parts fit each other and the bed, how thin are the walls, how much
//! overhangs, and how wide is a hole?

pub(super) mod bed;
pub(super) mod circle;
pub(super) mod fit;
mod gap;
pub(super) mod overhang;
mod overlap;
mod solid;
pub(super) mod thickness;
pub(super) mod workpiece;
