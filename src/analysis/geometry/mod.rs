//! The geometry that the analyses share.

pub(super) mod bvh;
pub(super) mod refine;
pub(super) mod sampling;
pub(super) mod sets;
pub(super) mod surface;
pub(super) mod triangle;
