//! What either encoding of STL gives.

use glam::{DVec3, Vec3};

use crate::load::geometry::Faces;

#[derive(Default)]
pub(super) struct StlContents {
    pub origin: DVec3,
    pub positions: Vec<Vec3>,
    pub corners: Vec<u32>,
    pub faces: Faces,
    pub names: Vec<String>,
    /// The colour of the whole, where faces have none of their own.
    pub color: Option<[u8; 3]>,
}
