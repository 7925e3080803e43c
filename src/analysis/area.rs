//! The area of a scene.

use glam::{DMat3, Vec3};
use hashbrown::HashSet;

use super::geometry::surface::transform_of;
use super::geometry::triangle;
use crate::parallel;
use crate::scene::{Mesh, Pose, Scene};

/// The area of all triangles, in every instance.
pub fn area(scene: &Scene) -> f64 {
    instance_areas(scene, &Pose::rest(scene)).iter().sum::<f64>() + 0.0
}

/// A mesh that is only turned, moved and scaled evenly is measured once.
pub(super) fn instance_areas(scene: &Scene, pose: &Pose) -> Vec<f64> {
    let scale_of = |instance: usize| {
        let matrix = transform_of(pose, instance).matrix3;
        let squares = matrix.transpose() * matrix;
        let scale = squares.x_axis.x;
        let is_even = squares.abs_diff_eq(DMat3::IDENTITY * scale, 1e-6 * scale);
        (is_even && pose.deformed[instance].is_none()).then_some(scale)
    };
    let instances = 0..scene.instances.len();
    let rigid: HashSet<_> =
        instances.clone().filter(|&it| scale_of(it).is_some()).map(|it| scene.instances[it].mesh).collect();
    let measure = |(number, mesh): (usize, &Mesh)| match rigid.contains(&number) {
        true => mesh_area(&mesh.triangles, &mesh.positions, DMat3::IDENTITY),
        false => 0.0,
    };
    let own_areas: Vec<_> =
        parallel::flat_map(scene.meshes.len(), |number| [measure((number, &scene.meshes[number]))]);
    let of_instance = |instance: usize| {
        let mesh = scene.instances[instance].mesh;
        scale_of(instance).map(|scale| scale * own_areas[mesh]).unwrap_or_else(|| {
            let matrix = transform_of(pose, instance).matrix3;
            mesh_area(&scene.meshes[mesh].triangles, pose.positions(scene, instance), matrix)
        })
    };
    parallel::flat_map(instances.len(), |instance| [of_instance(instance)])
}

fn mesh_area(triangles: &[[u32; 3]], positions: &[Vec3], matrix: DMat3) -> f64 {
    let place = |index: u32| matrix * positions[index as usize].as_dvec3();
    let of_batch = |batch: &[[u32; 3]]| {
        batch.iter().map(|&[a, b, c]| triangle::area([place(a), place(b), place(c)])).sum()
    };
    // Added in order, so that the last digits do not depend on the threads.
    parallel::batches::<f64>(triangles.len(), 1 << 14, |batch| of_batch(&triangles[batch])).iter().sum()
}
