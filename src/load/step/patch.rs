//! What a face becomes.

use glam::{DVec3, Vec3};

use super::styles::StyleColor;

/// The triangles of one face, in the file's unit.
#[derive(Default)]
pub struct FacePatch {
    pub positions: Vec<DVec3>,
    /// Empty, or one for each position.
    pub normals: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// The model's own edges around it.
    pub edges: Vec<[u32; 2]>,
    pub color: Option<StyleColor>,
}

impl FacePatch {
    pub fn turn_over(&mut self) {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        self.normals.iter_mut().for_each(|normal| *normal = -*normal);
    }
}
