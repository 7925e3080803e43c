//! The grid that a level of detail snaps its vertices to.

use glam::Vec3;

/// Cubic cells with a corner at the origin. Doubling the side merges cells eight to one.
#[derive(Clone, Copy)]
pub struct SnapGrid {
    pub side: f32,
}

impl SnapGrid {
    pub fn cell(self, position: Vec3) -> [u32; 3] {
        self.snap(position).to_array().map(f32::to_bits)
    }

    pub fn snap(self, position: Vec3) -> Vec3 {
        let cell = glam::Vec3A::from(position / self.side).floor();
        Vec3::from(cell + 0.5) * self.side
    }

    /// Half a cell's diagonal.
    pub fn error(self) -> f32 {
        self.side * 3f32.sqrt() / 2.0
    }
}
