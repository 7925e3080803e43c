//! The curves and surfaces of ISO 10303-42: their points, and the way back from a point to its
//! parameters.

pub mod curve;
pub mod placement;
pub mod revolution;
pub mod spline;
pub mod surface;
