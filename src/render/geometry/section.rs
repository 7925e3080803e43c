//! A cut through the model.

use glam::{Vec3, Vec4};

use crate::scene::Bounds;

/// A plane that cuts away one side of the model. Closed solids are capped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Section {
    /// 0, 1 or 2 for the file's x, y or z.
    pub axis: usize,
    /// Where the plane stands, from 0 to 1 across the model's box.
    pub fraction: f32,
    /// Cuts away the low side of the axis, not the high side.
    pub flipped: bool,
}

impl Section {
    /// The plane as (normal, offset), positive on the side that stays.
    pub(in crate::render) fn plane(&self, bounds: &Bounds) -> Vec4 {
        let axis = self.axis.min(2);
        let at = bounds.min[axis] + self.fraction * bounds.size()[axis];
        (-Vec3::AXES[axis]).extend(at) * if self.flipped { -1.0 } else { 1.0 }
    }
}
