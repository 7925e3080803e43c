//! Point clouds. Each format describes its data as named columns, which become a mesh in one way.

mod columns;
#[cfg(feature = "e57")]
pub(super) mod e57;
#[cfg(feature = "xyz")]
pub(super) mod kitti;
#[cfg(feature = "las")]
pub(super) mod las;
#[cfg(feature = "las")]
mod laz;
#[cfg(feature = "npy")]
pub(super) mod npy;
#[cfg(feature = "pcd")]
pub(super) mod pcd;
pub(super) mod text_rows;
#[cfg(feature = "xyz")]
pub(super) mod xyz;
