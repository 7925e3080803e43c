//! A whole scene as one mesh.

use glam::{DVec3, Vec3};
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
        let mut placed = Vec::new();
        for (instance, transform) in pose.transforms.iter().map(glam::Mat4::as_dmat4).enumerate() {
            let positions = pose.positions(scene, instance).iter();
            placed.extend(positions.map(|position| transform.transform_point3(position.as_dvec3())));
        }
        let (positions, numbers) = weld(placed.len(), |vertex| placed[vertex]);
        drop(placed);

        let (mut surface, mut start) = (Self { positions, ..Self::default() }, 0);
        for (instance, transform) in scene.instances.iter().zip(&pose.transforms) {
            let mesh = &scene.meshes[instance.mesh];
            let number = |index: u32| numbers[start + index as usize];
            // A mirrored mesh still faces outwards.
            let mirrored = transform.as_dmat4().determinant() < 0.0;
            let turn = |&[a, b, c]: &[u32; 3]| if mirrored { [a, c, b] } else { [a, b, c] };
            surface
                .triangles
                .extend(mesh.triangles.iter().chain(&mesh.degenerate).map(|it| turn(it).map(number)));
            surface.lines.extend(mesh.lines.iter().map(|line| line.map(number)));
            surface.points.extend(mesh.points.iter().copied().map(number));
            start += mesh.positions.len();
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
