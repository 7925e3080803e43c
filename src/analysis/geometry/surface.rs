//! Several meshes as one, with the vertices at one position joined.

use glam::{DAffine3, DVec3};

use super::bvh::Bvh;
use super::triangle::{self, Triangle};
use crate::scene::adjacency::Adjacency;
use crate::scene::weld::weld;
use crate::scene::{Pose, Scene};

/// Positions are `f64`, so that placing a mesh joins no vertices that were apart.
#[derive(Default)]
pub struct WeldedMesh {
    pub positions: Vec<DVec3>,
    /// Each has three different, finite corners. They may lie in a line, and still join neighbours.
    pub triangles: Vec<[u32; 3]>,
    /// Those that have collapsed to an edge or a point, or are not finite.
    pub collapsed: Vec<[u32; 3]>,
    /// Where the triangles of each of the instances end.
    pub sources: Vec<usize>,
}

/// Where an instance's vertices go.
pub fn transform_of(pose: &Pose, instance: usize) -> DAffine3 {
    DAffine3::from_mat4(pose.transforms[instance].as_dmat4())
}

impl WeldedMesh {
    /// The triangles of some instances, each moved by its transform.
    pub fn of(scene: &Scene, pose: &Pose, instances: &[(usize, DAffine3)]) -> Self {
        let vertices: Vec<_> =
            instances.iter().map(|&(instance, _)| pose.positions(scene, instance)).collect();
        let mut starts = vec![0];
        vertices.iter().enumerate().for_each(|(it, source)| starts.push(starts[it] + source.len()));
        let placed = |vertex: usize| {
            let piece = starts.partition_point(|&start| start <= vertex) - 1;
            instances[piece].1.transform_point3(vertices[piece][vertex - starts[piece]].as_dvec3())
        };
        let (positions, numbers) = weld_nearly(starts[instances.len()], placed);

        let is_finite = |position: &DVec3| position.as_vec3().is_finite();
        let all_finite = positions.iter().all(is_finite);
        let has_collapsed = |&mut triangle @ [a, b, c]: &mut [u32; 3]| {
            a == b
                || b == c
                || c == a
                || !(all_finite || triangle.iter().all(|&it| is_finite(&positions[it as usize])))
        };
        let (mut collapsed, mut sources) = (Vec::new(), Vec::new());
        let mesh_of = |instance: usize| &scene.meshes[scene.instances[instance].mesh];
        let mut triangles =
            Vec::with_capacity(instances.iter().map(|it| mesh_of(it.0).triangles.len()).sum());
        for (&(instance, transform), start) in instances.iter().zip(&starts) {
            let first = triangles.len();
            let number = |index: u32| numbers[start + index as usize];
            let is_skin_mirrored = pose.deformed[instance].as_ref().is_some_and(|it| it.mirrored);
            // A mirrored mesh still faces outwards.
            let (second, third) =
                if (transform.matrix3.determinant() < 0.0) != is_skin_mirrored { (2, 1) } else { (1, 2) };
            let turned = |it: &[u32; 3]| [number(it[0]), number(it[second]), number(it[third])];
            triangles
                .extend(mesh_of(instance).triangles.iter().chain(&mesh_of(instance).degenerate).map(turned));
            collapsed.extend(triangles.extract_if(first.., has_collapsed));
            sources.push(triangles.len());
        }
        Self { positions, triangles, collapsed, sources }
    }

    #[inline]
    pub fn at<const N: usize>(&self, vertices: [u32; N]) -> [DVec3; N] {
        std::array::from_fn(|corner| self.positions[vertices[corner] as usize])
    }

    #[inline]
    pub fn triangle(&self, number: usize) -> Triangle {
        self.at(self.triangles[number])
    }

    /// Which of the instances that it was made of a triangle comes from.
    pub fn source_of(&self, triangle: usize) -> usize {
        self.sources.partition_point(|&end| end <= triangle)
    }

    /// The positions that are a corner of some triangle.
    pub fn used_positions(&self) -> Vec<DVec3> {
        let mut is_used = vec![false; self.positions.len()];
        self.triangles.as_flattened().iter().for_each(|&vertex| is_used[vertex as usize] = true);
        self.positions.iter().zip(is_used).filter(|it| it.1).map(|it| *it.0).collect()
    }

    pub fn adjacency(&self) -> Adjacency {
        Adjacency::of(&self.triangles, 0..self.positions.len())
    }

    pub fn tree(&self) -> Bvh {
        Bvh::new(self.triangles.len(), |number| triangle::bounds(self.triangle(number)))
    }
}

/// The distinct ones of `count` positions, and each one's number among them.
///
/// Adding a large number and taking it away again rounds a coordinate to about a billionth of a
/// typical one. That leaves `f32` coordinates alone except near zero, where CAD programs write 6e-17
/// at one corner and 0 at its neighbour.
pub fn weld_nearly(count: usize, position: impl Fn(usize) -> DVec3 + Sync) -> (Vec<DVec3>, Vec<u32>) {
    let sample = (0..count).step_by(count / 256 + 1).map(&position);
    let mut sizes: Vec<_> =
        sample.map(|point| point.abs().max_element()).filter(|size| size.is_normal()).collect();
    sizes.sort_by(f64::total_cmp);
    let large =
        sizes.get(sizes.len() / 2).map_or(0.0, |typical| 1.5 * (typical.log2().floor() + 22.0).exp2());
    weld(count, |vertex| position(vertex) + large - large)
}
