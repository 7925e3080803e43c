//! Tells closed solids, whose cuts are capped, from open surfaces.
//!
//! By the divergence theorem, over a closed surface the area vectors add up to nothing, and the
//! volume comes out the same whichever axis it is measured along. These sums need no topology, add
//! up over the meshes of one object, and forgive the hairline gaps of real exports.

use glam::{DMat3, DVec3, Mat4, Vec3};

use crate::parallel;
use crate::scene::Mesh;

/// Surface integrals of a mesh.
#[derive(Clone, Copy)]
pub struct Flux {
    area: f64,
    area_vector: DVec3,
    /// The sum of each area vector times its centroid: volume times the identity, when closed.
    moment: DMat3,
}

impl Flux {
    pub const ZERO: Self = Self { area: 0.0, area_vector: DVec3::ZERO, moment: DMat3::ZERO };

    /// Measures a mesh placed by `transform`, about `origin`, which should be near it.
    pub fn of(mesh: &Mesh, positions: &[Vec3], transform: &Mat4, origin: Vec3) -> Self {
        let winding = f64::from(transform.determinant().signum());
        let of_triangle = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle
                .map(|vertex| (transform.transform_point3(positions[vertex as usize]) - origin).as_dvec3());
            let (normal, centroid) = ((b - a).cross(c - a) * winding / 2.0, (a + b + c) / 3.0);
            let moment = DMat3::from_cols(normal * centroid.x, normal * centroid.y, normal * centroid.z);
            Self { area: normal.length(), area_vector: normal, moment }
        };
        let of_run = |run: &[[u32; 3]]| run.iter().map(of_triangle).fold(Self::ZERO, Self::add_up);
        parallel::collect(mesh.triangles.chunks(4096), of_run).into_iter().fold(Self::ZERO, Self::add_up)
    }

    pub fn add_up(self, other: Self) -> Self {
        Self {
            area: self.area + other.area,
            area_vector: self.area_vector + other.area_vector,
            moment: self.moment + other.moment,
        }
    }

    /// 1 for a solid, -1 for one that is inside out, and 0 for an open surface.
    pub fn solidity(&self) -> i32 {
        const GAPS: f64 = 1e-3;
        let volume = (self.moment.x_axis.x + self.moment.y_axis.y + self.moment.z_axis.z) / 3.0;
        let closed = self.area_vector.length() < GAPS * self.area
            && self.moment.abs_diff_eq(DMat3::IDENTITY * volume, 10.0 * GAPS * volume.abs());
        if closed && volume != 0.0 { volume.signum() as i32 } else { 0 }
    }
}
