//! Groups of 64 primitives, which are culled and projected together: the "meshlets" of Haar and
//! Aaltonen, "GPU-Driven Rendering Pipelines" (2015), with the cones of normals of Shirman and
//! Abi-Ezzi (1993).

use std::sync::{Mutex, PoisonError};

use glam::Vec3;

use super::grid::SnapGrid;
use super::primitive::{Geometry, Primitive};
use crate::parallel;
use crate::render::simd::{Block, LANES};
use crate::scene::Bounds;

/// Primitives in a cluster: one bit each of a `u64`, and at most 192 vertices, so a byte names one.
pub const CLUSTER: usize = 64;
pub const MAX_VERTICES: usize = 3 * CLUSTER;

/// Some or all of a part's primitives, in clusters.
#[derive(Clone, Default)]
pub struct Level {
    pub primitives: usize,
    /// The box around all of them.
    pub bounds: Option<Bounds>,
    /// How far a vertex may lie from its true place.
    pub error: f32,
    /// What culling needs, for eight clusters an item.
    pub cull_bounds: Vec<CullBounds>,
    /// Empty when the clusters are just runs in file order, which cost nothing to prepare.
    pub clusters: Vec<Cluster>,
    /// Without `clusters`, the order that the runs are of, if it is not the file's.
    order: Vec<u32>,
}

/// Boxes and normal cones of eight clusters.
#[derive(Clone, Copy, Default)]
pub struct CullBounds {
    pub center: [Block; 3],
    pub half_size: [Block; 3],
    /// The middle of the face normals.
    pub cone_axis: [Block; 3],
    /// The sine of the widest angle between a normal and the axis; above 1 if there is no cone.
    pub cone_sine: Block,
}

/// Neighbouring primitives with a copy of their vertices, laid out for vector loads.
#[derive(Clone)]
pub struct Cluster {
    /// The x, y and z of eight vertices an item.
    pub vertices: Box<[[Block; 3]]>,
    /// For each corner, which of `vertices` each primitive has there.
    pub corners: [[u8; CLUSTER]; 3],
    /// Each primitive's number in the mesh.
    pub primitives: [u32; CLUSTER],
}

struct ClusterBounds {
    bounds: Bounds,
    cone_axis: Vec3,
    cone_sine: f32,
}

const NO_CONE: f32 = 2.0;

impl Level {
    pub fn cluster_count(&self) -> usize {
        self.primitives.div_ceil(CLUSTER)
    }

    /// The number of primitives in a cluster. Only the last is short.
    pub fn cluster_len(&self, cluster: usize) -> usize {
        (self.primitives - cluster * CLUSTER).min(CLUSTER)
    }

    /// The numbers of a cluster's primitives in the mesh.
    #[inline(always)]
    pub fn primitives_in(&self, cluster: usize) -> impl Iterator<Item = u32> {
        let packed = self.clusters.get(cluster);
        (0..self.cluster_len(cluster)).map(move |place| {
            let in_order = || {
                self.order
                    .get(cluster * CLUSTER + place)
                    .copied()
                    .unwrap_or((cluster * CLUSTER + place) as u32)
            };
            packed.map_or_else(in_order, |packed| packed.primitives[place])
        })
    }

    /// Takes the primitives as they come. It allocates only the first time.
    pub fn fit_in_file_order(&mut self, geometry: &Geometry) {
        self.primitives = geometry.len() as usize;
        self.fit_cull_bounds(|cluster| {
            let bounds =
                geometry.bounds(cluster * CLUSTER..(geometry.len() as usize).min((cluster + 1) * CLUSTER));
            ClusterBounds { bounds, cone_axis: Vec3::ZERO, cone_sine: NO_CONE }
        });
    }

    /// Takes splats in `order`, which puts neighbours together, and copies nothing of them.
    pub fn of_splats(geometry: &Geometry, order: Vec<u32>) -> Self {
        let mut level = Self { primitives: order.len(), ..Self::default() };
        level.fit_cull_bounds(|cluster| {
            let splats = order[cluster * CLUSTER..].iter().take(CLUSTER).map(|&splat| splat as usize);
            ClusterBounds { bounds: geometry.splat_bounds(splats), cone_axis: Vec3::ZERO, cone_sine: NO_CONE }
        });
        Self { order, ..level }
    }

    /// Sorts `count` primitives into compact clusters, with their vertices snapped to `grid`.
    pub fn packed(
        geometry: &Geometry,
        count: usize,
        primitive_at: &(dyn Fn(usize) -> u32 + Sync),
        grid: Option<SnapGrid>,
    ) -> Self {
        let middle = |primitive| geometry.corners(primitive).into_iter().sum();
        let mut placed: Vec<(Vec3, u32)> =
            parallel::from_fn(count, 1 << 14, |place| (middle(primitive_at(place)), primitive_at(place)));
        split_at_medians(&mut placed);
        let order: Vec<u32> = placed.iter().map(|&(_, primitive)| primitive).collect();
        drop(placed);

        let clusters: Vec<_> = parallel::flat_map(count.div_ceil(CLUSTER), |number| {
            order.chunks(CLUSTER).nth(number).map(|run| Cluster::new(geometry, run, grid))
        });
        let mut level =
            Self { primitives: order.len(), error: grid.map_or(0.0, SnapGrid::error), ..Self::default() };
        level.fit_cull_bounds(|cluster| clusters[cluster].hull(geometry.primitive));
        Self { clusters, ..level }
    }

    fn fit_cull_bounds(&mut self, hull_of: impl Fn(usize) -> ClusterBounds + Sync) {
        /// The least work that is worth another thread.
        const GROUPS: usize = 8;
        let clusters = self.cluster_count();
        self.cull_bounds.resize(clusters.div_ceil(LANES), CullBounds::default());
        let fit_eight = |(group, cull_bounds): (usize, &mut CullBounds)| {
            let mut all = Bounds::EMPTY;
            for (lane, cluster) in (group * LANES..clusters).take(LANES).enumerate() {
                let hull = hull_of(cluster);
                for axis in 0..3 {
                    cull_bounds.center[axis].0[lane] = hull.bounds.center()[axis];
                    cull_bounds.half_size[axis].0[lane] = hull.bounds.size()[axis] / 2.0;
                    cull_bounds.cone_axis[axis].0[lane] = hull.cone_axis[axis];
                }
                cull_bounds.cone_sine.0[lane] = hull.cone_sine;
                all = all.union(hull.bounds);
            }
            all
        };
        let all = Mutex::new(None);
        parallel::for_each(self.cull_bounds.chunks_mut(GROUPS).enumerate(), |(batch, groups)| {
            let bounds = (batch * GROUPS..).zip(groups).map(fit_eight).fold(Bounds::EMPTY, Bounds::union);
            let mut all = all.lock().unwrap_or_else(PoisonError::into_inner);
            *all = Some(bounds.union(all.unwrap_or(bounds)));
        });
        self.bounds = all.into_inner().ok().flatten();
    }
}

/// Orders items as the leaves of a k-d tree, so that every run of [`CLUSTER`] is compact.
fn split_at_medians(items: &mut [(Vec3, u32)]) {
    if items.len() <= CLUSTER {
        return;
    }
    // A sample finds the longest side well enough.
    let sample = items.iter().step_by(items.len() / CLUSTER).map(|item| item.0);
    let axis = Bounds::around(sample).size().max_position();
    let half = items.len().div_ceil(CLUSTER) / 2 * CLUSTER;
    items.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (low, high) = items.split_at_mut(half);
    rayon::join(|| split_at_medians(low), || split_at_medians(high));
}

impl Cluster {
    fn new(geometry: &Geometry, run: &[u32], grid: Option<SnapGrid>) -> Self {
        // Vertices are shared by position, so seams and STL's separate corners cost nothing.
        const SLOTS: usize = 512;
        let mut slots = [u8::MAX; SLOTS];
        let mut vertices = [[0u32; 3]; MAX_VERTICES];
        let mut count = 0;
        let mut number_of = |position: Vec3| {
            let bits = grid.map_or(position, |grid| grid.snap(position)).to_array().map(f32::to_bits);
            let hash =
                bits.iter().fold(0u32, |hash, word| (hash.rotate_left(11) ^ word).wrapping_mul(0x9e37_79b1));
            let mut slot = (hash >> 23) as usize;
            while slots[slot] != u8::MAX && vertices[usize::from(slots[slot])] != bits {
                slot = (slot + 1) % SLOTS;
            }
            if slots[slot] == u8::MAX {
                (slots[slot], vertices[count]) = (count as u8, bits);
                count += 1;
            }
            slots[slot]
        };

        let (mut corners, mut primitives) = ([[0; CLUSTER]; 3], [0; CLUSTER]);
        primitives[..run.len()].copy_from_slice(run);
        for (place, &primitive) in run.iter().enumerate() {
            for (corner, position) in geometry.corners(primitive).into_iter().enumerate() {
                corners[corner][place] = number_of(position);
            }
        }
        let lanes_of = |eight: &[[u32; 3]], axis: usize| {
            Block(std::array::from_fn(|lane| f32::from_bits(eight[lane.min(eight.len() - 1)][axis])))
        };
        let vertices =
            vertices[..count].chunks(LANES).map(|eight| [0, 1, 2].map(|axis| lanes_of(eight, axis)));
        Self { vertices: vertices.collect(), corners, primitives }
    }

    fn hull(&self, primitive: Primitive) -> ClusterBounds {
        let bounds =
            Bounds::around((0..self.vertices.len() * LANES).map(|number| vertex(&self.vertices, number)));
        let mut hull = ClusterBounds { bounds, cone_axis: Vec3::ZERO, cone_sine: NO_CONE };
        if primitive.is_surface() {
            let unit = bounds.size().max_element().recip();
            let normals: [Vec3; CLUSTER] = std::array::from_fn(|place| {
                let [a, b, c] =
                    [0, 1, 2].map(|corner| vertex(&self.vertices, self.corners[corner][place].into()));
                ((b - a) * unit).cross((c - a) * unit).normalize_or_zero()
            });
            let real = || normals.into_iter().filter(|&normal| normal != Vec3::ZERO);
            hull.cone_axis = Bounds::around(real()).center().normalize_or_zero();
            let cosine = real().map(|normal| normal.dot(hull.cone_axis)).fold(1.0, f32::min);
            if cosine > 0.0 {
                // The margin covers triangles that snapping to the sample grid turns over.
                hull.cone_sine = (1.0 - cosine * cosine).max(0.0).sqrt() + 0.02;
            }
        }
        hull
    }
}

/// One vertex out of blocks of eight.
#[inline(always)]
pub fn vertex(blocks: &[[Block; 3]], number: usize) -> Vec3 {
    let [x, y, z] = &blocks[number / LANES];
    Vec3::new(x.0[number % LANES], y.0[number % LANES], z.0[number % LANES])
}
