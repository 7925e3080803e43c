//! A whole scene as one list of primitives, and the search for the nearest of them.

use glam::{DAffine3, DMat3, DVec3, Vec3, Vec3A};

use crate::analysis::geometry::bvh::{Bvh, BvhNode, magnitude, moved};
use crate::analysis::geometry::surface::transform_of;
use crate::analysis::geometry::triangle::{self, Triangle, closest_point};
use crate::scene::{Bounds, Pose, Scene};

pub struct PrimitiveSet {
    pub positions: Vec<Vec3>,
    /// The triangles, then the segments with their end repeated, then the points.
    pub primitives: Vec<[u32; 3]>,
    /// Where the triangles end, and where the segments do.
    pub ends: [usize; 2],
    pub tree: Bvh,
    /// How far writing its coordinates with six digits could move it.
    pub rounding: f64,
    from_scene: DAffine3,
}

/// A primitive, and its nearest point to some other.
#[derive(Clone, Copy, Default)]
pub struct Nearest {
    pub primitive: usize,
    pub point: DVec3,
    pub distance: f64,
}

/// A point on a primitive, and its distance from the other shape.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub primitive: usize,
    pub point: DVec3,
    pub distance: f64,
}

impl PrimitiveSet {
    /// `matrix` applies to the file's coordinates, and the result is seen from `origin`.
    pub fn of(scene: &Scene, matrix: DMat3, origin: DVec3) -> Self {
        let pose = Pose::rest(scene);
        let from_scene = DAffine3::from_mat3_translation(matrix, matrix * scene.origin - origin);
        let mut positions = Vec::new();
        let [mut triangles, mut segments, mut points] = [const { Vec::new() }; 3];
        for (number, instance) in scene.instances.iter().enumerate() {
            let (mesh, first) = (&scene.meshes[instance.mesh], positions.len() as u32);
            let transform = from_scene * transform_of(&pose, number);
            let place = |position: &Vec3| transform.transform_point3(position.as_dvec3()).as_vec3();
            positions.extend(pose.positions(scene, number).iter().map(place));
            let is_mirrored = transform.matrix3.determinant() < 0.0;
            let turned = |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
            triangles.extend(mesh.triangles.iter().map(|it| turned(it).map(|vertex| first + vertex)));
            segments.extend(mesh.lines.iter().map(|&[a, b]| [first + a, first + b, first + b]));
            points.extend(mesh.points.iter().map(|&point| [first + point; 3]));
            points.extend((0..mesh.splats.gaussians.len() as u32).map(|center| [first + center; 3]));
        }
        if !positions.iter().all(|position| position.is_finite()) {
            let is_finite = |corners: &[u32; 3]| corners.iter().all(|&it| positions[it as usize].is_finite());
            [&mut triangles, &mut segments, &mut points].into_iter().for_each(|list| list.retain(is_finite));
        }
        let ends = [triangles.len(), triangles.len() + segments.len()];
        let mut primitives = triangles;
        primitives.extend(segments.into_iter().chain(points));
        let tree = Bvh::new(primitives.len(), |number| {
            let [a, b, c] = primitives[number].map(|vertex| Vec3A::from(positions[vertex as usize]));
            Bounds { min: a.min(b).min(c).into(), max: a.max(b).max(c).into() }
        });
        let mut shape = Self { positions, primitives, ends, tree, rounding: 0.0, from_scene };
        shape.rounding = shape.rounding_error();
        shape
    }

    fn rounding_error(&self) -> f64 {
        // In the file's own unit. A stray vertex far away must not hide changes to the rest.
        let to_scene = self.from_scene.inverse();
        let some = (0..self.primitives.len()).step_by(self.primitives.len() / 1024 + 1);
        let mut sizes: Vec<_> = some
            .flat_map(|it| self.corners(it))
            .map(|it| to_scene.transform_point3(it).abs().max_element())
            .collect();
        sizes.sort_by(f64::total_cmp);
        let typical = sizes.get(sizes.len() * 3 / 4).copied().unwrap_or(0.0);
        let largest = f64::from(magnitude(moved(self.tree.bounds, &to_scene))).min(10.0 * typical);
        // Six significant digits, or six decimals unless that would be coarse.
        let last_digit =
            10_f64.powf((largest * 0.999_999).log10().floor() - 5.0).max(1e-6_f64.min(1e-4 * largest));
        (3_f64.sqrt() / 2.0 * last_digit + 3e-7 * largest) * self.from_scene.matrix3.x_axis.length()
    }

    /// The box that a camera is fitted to. `scene` is the one that the shape was made of.
    pub fn frame(&self, scene: &Scene) -> Bounds {
        moved(scene.framing(), &self.from_scene)
    }

    #[inline]
    pub fn corners(&self, primitive: usize) -> Triangle {
        let [a, b, c] = self.primitives[primitive];
        let at = |vertex: u32| self.positions[vertex as usize].as_dvec3();
        [at(a), at(b), at(c)]
    }

    /// Whether a triangle's whole plane is further than `distance`. On a smooth surface this quick test
    /// rules out most of those whose boxes are near enough.
    #[inline]
    fn is_plane_beyond(&self, primitive: usize, to: DVec3, distance: f64) -> bool {
        let corners = self.corners(primitive);
        let normal = triangle::normal(corners);
        (to - corners[0]).dot(normal).powi(2) > distance * distance * normal.length_squared()
    }

    /// The nearest point of one primitive.
    #[inline]
    pub fn nearest_on(&self, primitive: usize, to: DVec3) -> Nearest {
        let corners = self.corners(primitive);
        let point = if primitive < self.ends[1] { closest_point(to, corners) } else { corners[0] };
        Nearest { primitive, point, distance: point.distance(to) }
    }
}

/// A series of searches in a shape, which must not be empty. Each starts from the last one's result,
/// so points that follow each other should be close.
pub struct Searcher<'a> {
    pub shape: &'a PrimitiveSet,
    pub last: usize,
    /// The nodes and primitives that have been looked at.
    pub steps: usize,
}

impl<'a> Searcher<'a> {
    pub fn new(shape: &'a PrimitiveSet) -> Self {
        Self { shape, last: 0, steps: 0 }
    }

    /// The nearest primitive, or else the first that is no further than `enough`.
    #[inline]
    pub fn nearest(&mut self, to: DVec3, enough: f64) -> Nearest {
        self.search(to, enough, 1.0, usize::MAX)
    }

    /// The same to about 2%, which is much quicker far from the shape. It also gives up early on a
    /// point that is about as far from much of the shape, such as the middle of a ball.
    #[inline]
    pub fn roughly_nearest(&mut self, to: DVec3, enough: f64) -> Nearest {
        self.search(to, enough, 0.98, 24)
    }

    /// Looks only at what could be nearer than `share` of the best so far, and at `most` primitives.
    fn search(&mut self, to: DVec3, enough: f64, share: f64, mut most: usize) -> Nearest {
        let mut best = self.shape.nearest_on(self.last, to);
        let limit = |distance: f64| if distance > enough { (distance * share).powi(2) as f32 } else { 0.0 };
        let at = Bounds { min: to.as_vec3(), max: to.as_vec3() };
        let (mut nodes, mut primitives) = (0, 1);
        let gaps = |node: &BvhNode| {
            nodes += 1;
            node.squared_gaps(at)
        };
        if best.distance > enough {
            self.shape.tree.search(limit(best.distance), gaps, |primitive| {
                if primitive != self.last && !self.shape.is_plane_beyond(primitive, to, best.distance * share)
                {
                    let found = self.shape.nearest_on(primitive, to);
                    best = if found.distance < best.distance { found } else { best };
                }
                primitives += 1;
                most -= 1;
                if most == 0 { 0.0 } else { limit(best.distance) }
            });
        }
        self.steps += nodes + primitives;
        self.last = best.primitive;
        best
    }
}
