//! A whole scene as one mesh.

use glam::{DVec3, Mat4, Vec3};
use rayon::prelude::*;

use crate::scene::weld::weld;
use crate::scene::{Pose, Scene};

/// Every instance in its place, with the vertices at one position joined. Positions are `f64`, so
/// that placing a mesh joins no vertices that were apart.
#[derive(Default)]
pub(super) struct Surface {
    pub positions: Vec<DVec3>,
    /// Those without area too.
    pub triangles: Vec<[u32; 3]>,
    pub lines: Vec<[u32; 2]>,
    pub points: Vec<u32>,
}

impl Surface {
    pub fn of(scene: &Scene) -> Self {
        let pose = Pose::rest(scene);
        let mut starts = vec![0];
        (0..scene.instances.len()).for_each(|it| starts.push(starts[it] + pose.positions(scene, it).len()));
        let count = starts[scene.instances.len()];
        let transforms: Vec<_> = pose.transforms.iter().map(Mat4::as_dmat4).collect();
        let placed = |vertex: usize| {
            let instance = starts.partition_point(|&start| start <= vertex) - 1;
            transforms[instance]
                .transform_point3(pose.positions(scene, instance)[vertex - starts[instance]].as_dvec3())
        };
        let snap = snapping((0..count).step_by(count / 256 + 1).map(placed));
        let (positions, numbers) = weld(count, |vertex| placed(vertex) + snap - snap);

        let mut surface = Self { positions, ..Self::default() };
        surface
            .triangles
            .reserve(scene.instances.iter().map(|it| scene.meshes[it.mesh].triangles.len()).sum());
        for ((instance, transform), start) in scene.instances.iter().zip(&transforms).zip(starts) {
            let mesh = &scene.meshes[instance.mesh];
            let number = |index: u32| numbers[start + index as usize];
            // A mirrored mesh still faces outwards.
            let (second, third) = if transform.determinant() < 0.0 { (2, 1) } else { (1, 2) };
            let turned = |it: &[u32; 3]| [number(it[0]), number(it[second]), number(it[third])];
            surface.triangles.extend(mesh.triangles.iter().chain(&mesh.degenerate).map(turned));
            surface.lines.extend(mesh.lines.iter().map(|line| line.map(number)));
            surface.points.extend(mesh.points.iter().copied().map(number));
        }
        surface
    }

    #[inline]
    pub fn corners(&self, [a, b, c]: [u32; 3]) -> [DVec3; 3] {
        [self.positions[a as usize], self.positions[b as usize], self.positions[c as usize]]
    }

    pub fn rounded<const N: usize>(&self, vertices: [u32; N]) -> [Vec3; N] {
        vertices.map(|vertex| self.positions[vertex as usize].as_vec3())
    }
}

/// A number that rounds a coordinate to about a billionth of a typical one, when it is added and
/// taken away again. That leaves `f32` coordinates alone except near zero, where CAD programs write
/// 6e-17 at one corner and 0 at its neighbour.
fn snapping(sample: impl Iterator<Item = DVec3>) -> f64 {
    let mut sizes: Vec<_> =
        sample.map(|point| point.abs().max_element()).filter(|size| size.is_normal()).collect();
    sizes.sort_by(f64::total_cmp);
    sizes.get(sizes.len() / 2).map_or(0.0, |typical| 1.5 * (typical.log2().floor() + 22.0).exp2())
}

/// Zero for a triangle that is not finite.
#[inline]
pub(super) fn triangle_area([a, b, c]: [DVec3; 3]) -> f64 {
    let area = (b - a).cross(c - a).length() / 2.0;
    if area.is_finite() { area } else { 0.0 }
}

/// The area of all triangles, in every instance.
pub fn area(scene: &Scene) -> f64 {
    let pose = Pose::rest(scene);
    let of_instance = |instance: usize| {
        let (positions, transform) = (pose.positions(scene, instance), pose.transforms[instance].as_dmat4());
        let place = |index: u32| transform.transform_point3(positions[index as usize].as_dvec3());
        let of_batch = |batch: &[[u32; 3]]| {
            batch.iter().map(|&[a, b, c]| triangle_area([place(a), place(b), place(c)])).sum()
        };
        let triangles = &scene.meshes[scene.instances[instance].mesh].triangles;
        triangles.par_chunks(1 << 14).map(of_batch).collect::<Vec<f64>>()
    };
    // Added in order, so that the last digits do not depend on the threads.
    let parts: Vec<_> = (0..scene.instances.len()).into_par_iter().flat_map_iter(of_instance).collect();
    parts.iter().sum::<f64>() + 0.0
}
