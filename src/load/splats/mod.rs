//! Gaussian splats. Those in PLY files are read in `ply`.

pub(super) mod gather;
#[cfg(feature = "splats")]
pub(super) mod plain;
#[cfg(feature = "splats")]
pub(super) mod sog;
#[cfg(feature = "splats")]
pub(super) mod spz;
