//! Vertex normals for meshes that bring none: smooth where the surface bends, sharp where it folds.
//!
//! Nearly every vertex of a scan is smooth, and gets the sum of its faces in one cheap pass. Only
//! where the faces spread widely are they compared in pairs, and the vertex split.
//!
//! No one angle suits every model: a chamfer of 45 degrees is an edge, and the 60 degrees round a
//! low-poly ear are not. What tells them apart is that machined shapes have planar faces, so that
//! some of the triangles at a fold lie in exactly one plane.

use glam::{Vec3, Vec3A};

use super::mesh::{Mesh, edges, plainly_has_area};
use super::vertices::duplicate;
use super::weld::weld;
use crate::parallel;

/// On a machined shape, faces that meet at more than this keep their edge. It is under the 45
/// degrees of a chamfer, and over the 36 of a coarse cylinder.
const HARD_CREASE_DEGREES: f32 = 40.0;
/// The same on an organic shape, and within a smoothing group. Exporters also put whole boxes in
/// one group, so a right angle still stays sharp.
const SOFT_CREASE_DEGREES: f32 = 80.0;
/// Faces within about this many radians of each other lie in one plane.
const PLANAR: f32 = 0.002;
/// A mesh of fewer triangles is a polyhedron, such as a die, whatever its angles.
const FEWEST_ORGANIC: usize = 64;
/// The least work that is worth another thread.
const BATCH: usize = 1 << 14;
/// The same in fans of faces round a place.
const FANS: usize = 1 << 10;
/// Of the faces round one vertex, at most this many are compared with each, to bound the work.
const MOST_COMPARED: usize = 64;

/// What a file says about the smoothness of a triangle. Only equal ones blend.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Smoothing {
    #[default]
    Unstated,
    Flat,
    Group(u32),
}

impl Smoothing {
    /// The cosine of the angle up to which faces blend.
    fn crease_cosine(self, machined: bool) -> f32 {
        let cosine = |degrees: f32| degrees.to_radians().cos();
        match self {
            Self::Flat => cosine(0.5),
            Self::Unstated if machined => cosine(HARD_CREASE_DEGREES),
            Self::Unstated | Self::Group(_) => cosine(SOFT_CREASE_DEGREES),
        }
    }
}

/// Replaces a mesh's normals with ones that keep the edges of machined shapes sharp and smooth
/// the rest, also across texture seams. Vertices on a fold are split.
pub fn compute_normals(mesh: &mut Mesh) {
    mesh.normals = Vec::new();
    complete_normals(mesh, &[], true);
}

/// Scales a mesh's normals to unit length, and computes those that are missing, zero or not finite.
/// `smoothing` is empty or has an entry for each triangle. `has_seams` says that vertices may
/// share a position. Gives true if it has seen on the way that every triangle has an area.
pub(crate) fn complete_normals(mesh: &mut Mesh, smoothing: &[Smoothing], has_seams: bool) -> bool {
    let normalize = |normals: &mut [Vec3]| {
        normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
        normals.iter().filter(|&&normal| normal == Vec3::ZERO).count()
    };
    let missing: usize = parallel::collect(mesh.normals.chunks_mut(BATCH), normalize).iter().sum();
    if missing == mesh.normals.len() {
        mesh.normals = Vec::new();
    } else if missing == 0 {
        return false;
    }
    if mesh.triangles.is_empty() {
        mesh.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
        return false;
    }

    let stated = std::mem::take(&mut mesh.normals);
    let surface = WeldedFaces::new(mesh, smoothing, has_seams);
    let ((means, all_have_area), folded) = rayon::join(|| surface.means(), || surface.folded());
    let mut folds = surface.folds(&means, &folded);
    let places = surface.places;
    mesh.normals = if places.is_empty() {
        means
    } else {
        parallel::from_fn(places.len(), BATCH, |vertex| means[places[vertex] as usize])
    };
    for (normal, &stated) in mesh.normals.iter_mut().zip(&stated).filter(|(_, stated)| **stated != Vec3::ZERO)
    {
        *normal = stated;
    }
    folds.retain(|corner| stated.get(corner.vertex as usize).is_none_or(|&stated| stated == Vec3::ZERO));
    split(mesh, &folds);
    all_have_area
}

/// A corner of a triangle on a fold.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Corner {
    place: u32,
    vertex: u32,
    /// Its position in the flattened list of triangles.
    slot: u32,
    normal: Vec3,
}

/// A mesh in which vertices at one position count as one *place*.
struct WeldedFaces<'a> {
    mesh: &'a Mesh,
    smoothing: &'a [Smoothing],
    /// The place of each vertex; empty when each is its own.
    places: Vec<u32>,
    place_count: usize,
    /// Brings edges near to length 1, so that their products neither overflow nor vanish.
    scale: f32,
}

impl<'a> WeldedFaces<'a> {
    fn new(mesh: &'a Mesh, smoothing: &'a [Smoothing], has_seams: bool) -> Self {
        let [a, b, c] = mesh.corners(mesh.triangles[mesh.triangles.len() / 2]);
        let scale = Some((b - a).abs().max((c - a).abs()).max_element().recip()).filter(|s| s.is_normal());
        let place_count = mesh.positions.len();
        let mut surface =
            Self { mesh, smoothing, places: Vec::new(), place_count, scale: scale.unwrap_or(1.0) };
        if has_seams {
            let (distinct, places) = weld(place_count, |vertex| mesh.positions[vertex]);
            (surface.place_count, surface.places) = (distinct.len(), places);
        }
        surface
    }

    #[inline]
    fn place(&self, vertex: u32) -> usize {
        self.places.get(vertex as usize).map_or(vertex, |&place| place) as usize
    }

    /// As long as the face is large, so that a wide plane stays flat up to a narrow fillet.
    #[inline]
    fn face_normal(&self, triangle: [u32; 3]) -> Vec3A {
        let [u, v] = edges(&self.mesh.positions, triangle);
        (u * self.scale).cross(v * self.scale)
    }

    fn smoothing(&self, triangle: usize) -> Smoothing {
        self.smoothing.get(triangle).copied().unwrap_or_default()
    }

    /// The mean normal at each place, and whether all faces plainly have an area.
    fn means(&self) -> (Vec<Vec3>, bool) {
        let (mut sums, mut all_have_area) = (vec![Vec3::ZERO; self.place_count], true);
        for &triangle @ [a, b, c] in &self.mesh.triangles {
            let normal = self.face_normal(triangle);
            if !plainly_has_area(edges(&self.mesh.positions, triangle)) {
                all_have_area = false;
                if !normal.is_finite() {
                    continue;
                }
            }
            for place in [self.place(a), self.place(b), self.place(c)] {
                sums[place] += Vec3::from(normal);
            }
        }
        parallel::update(&mut sums, BATCH, |_, sum| *sum = sum.normalize_or(Vec3::Y));
        (sums, all_have_area)
    }

    /// Marks the places where not all faces may blend.
    fn folded(&self) -> Vec<bool> {
        let mut spreads = vec![0; self.place_count];
        for &triangle @ [a, b, c] in &self.mesh.triangles {
            let spread = NormalBins::of(self.face_normal(triangle));
            for place in [self.place(a), self.place(b), self.place(c)] {
                spreads[place] |= spread.0;
            }
        }
        let chord = 2.0 * (HARD_CREASE_DEGREES.to_radians() / 2.0).sin();
        let mut folded: Vec<_> =
            parallel::from_fn(spreads.len(), BATCH, |place| NormalBins(spreads[place]).may_exceed(chord));
        let mut seen = vec![None; if self.smoothing.is_empty() { 0 } else { self.place_count }];
        for (triangle, &smoothing) in self.mesh.triangles.iter().zip(self.smoothing) {
            for place in triangle.map(|vertex| self.place(vertex)) {
                folded[place] |=
                    *seen[place].get_or_insert(smoothing) != smoothing || smoothing == Smoothing::Flat;
            }
        }
        folded
    }

    /// The corners at folded places with their own normals, those of one vertex together.
    fn folds(&self, means: &[Vec3], folded: &[bool]) -> Vec<Corner> {
        let of_batch = |(batch, triangles): (usize, &[[u32; 3]])| {
            let mut corners = Vec::new();
            for (&triangle @ [a, b, c], number) in triangles.iter().zip(batch * BATCH..) {
                let places = [self.place(a), self.place(b), self.place(c)];
                if folded[places[0]] | folded[places[1]] | folded[places[2]] {
                    let normal = Vec3::from(self.face_normal(triangle));
                    let normal = if normal.length_squared().is_finite() { normal } else { Vec3::ZERO };
                    for corner in (0..3).filter(|&corner| folded[places[corner]]) {
                        let (place, slot) = (places[corner] as u32, (3 * number + corner) as u32);
                        corners.push(Corner { place, vertex: triangle[corner], slot, normal });
                    }
                }
            }
            corners
        };
        let found = parallel::collect(self.mesh.triangles.chunks(BATCH).enumerate(), of_batch);
        let mut corners = by_place(found, self.place_count);

        let mut fans: Vec<_> =
            corners.chunk_by_mut(|a, b| a.place == b.place).map(|fan| (fan, false)).collect();
        parallel::for_each(fans.chunks_mut(FANS), |fans| {
            let mut normals = Vec::new();
            for (fan, planar) in fans {
                fan.sort_unstable_by_key(|corner| (corner.vertex, corner.slot));
                *planar = has_plane(&mut normals, fan);
            }
        });
        let machined = self.mesh.triangles.len() < FEWEST_ORGANIC
            || fans.iter().filter(|(_, planar)| *planar).count() * 3 > fans.len();

        let smoothing = |corner: &Corner| self.smoothing(corner.slot as usize / 3);
        let blend = |faces: &mut Vec<(Vec3, Vec3, Smoothing)>, fan: &mut [Corner], planar: bool| {
            faces.clear();
            faces.extend(compared(fan).map(|it| (it.normal, it.normal.normalize_or_zero(), smoothing(it))));
            for corner in fan {
                let own = corner.normal.normalize_or(means[corner.place as usize]);
                let group = smoothing(corner);
                let least = group.crease_cosine(machined || planar);
                let blending = faces.iter().filter(|face| face.2 == group && face.1.dot(own) >= least);
                corner.normal = blending.map(|face| face.0).sum::<Vec3>().normalize_or(own);
            }
        };
        parallel::for_each(fans.chunks_mut(FANS), |fans| {
            let mut faces = Vec::new();
            fans.iter_mut().for_each(|(fan, planar)| blend(&mut faces, fan, *planar));
        });
        corners
    }
}

/// A counting sort.
fn by_place(batches: Vec<Vec<Corner>>, places: usize) -> Vec<Corner> {
    let mut sorted = bytemuck::zeroed_vec(batches.iter().map(Vec::len).sum());
    let mut next = vec![0_u32; places + 1];
    batches.iter().flatten().for_each(|corner| next[corner.place as usize + 1] += 1);
    (0..places).for_each(|place| next[place + 1] += next[place]);
    for corner in batches.into_iter().flatten() {
        let next = &mut next[corner.place as usize];
        sorted[*next as usize] = corner;
        *next += 1;
    }
    sorted
}

/// The directions of some faces: for each axis, a bit for each step of its range that a unit
/// normal falls in. Adding a face to a vertex is then one `or`.
struct NormalBins(u64);

impl NormalBins {
    /// Steps from 0 to 1. From -1 to 1 that makes 21 bits.
    const STEPS: f32 = 10.0;

    #[inline]
    fn of(normal: Vec3A) -> Self {
        // Adding 2^23 rounds to a whole number, and leaves it in the lowest bits.
        let steps = normal * (Self::STEPS / normal.length()) + (Self::STEPS + (1 << 23) as f32);
        let bit = |step: f32| 1_u64.wrapping_shl(step.to_bits());
        Self(bit(steps.x) | bit(steps.y) << 21 | bit(steps.z) << 42)
    }

    /// Whether two of the unit normals may be further apart than `chord`.
    #[inline]
    fn may_exceed(&self, chord: f32) -> bool {
        let squared_width = |axis: u32| {
            let bits = (self.0 >> (21 * axis)) as u32 & 0x1f_ffff;
            32_u32.saturating_sub(bits.leading_zeros() + bits.trailing_zeros()).pow(2)
        };
        (squared_width(0) + squared_width(1) + squared_width(2)) as f32 > (chord * Self::STEPS).powi(2)
    }
}

fn compared(fan: &[Corner]) -> impl Iterator<Item = &Corner> {
    fan.iter().step_by(fan.len().div_ceil(MOST_COMPARED))
}

/// Whether two of the faces round a place lie in one plane. `normals` is scratch space.
fn has_plane(normals: &mut Vec<Vec3>, fan: &[Corner]) -> bool {
    normals.clear();
    compared(fan).filter_map(|corner| corner.normal.try_normalize()).any(|normal| {
        let repeats = normals.iter().any(|earlier| earlier.distance_squared(normal) < PLANAR * PLANAR);
        normals.push(normal);
        repeats
    })
}

/// Gives each corner a vertex with its normal, shared with the corners that have the same.
fn split(mesh: &mut Mesh, folds: &[Corner]) {
    let (mut sources, mut normals, mut versions) = (Vec::new(), Vec::new(), Vec::new());
    for corners in folds.chunk_by(|a, b| a.vertex == b.vertex) {
        let Corner { vertex, normal, .. } = corners[0];
        mesh.normals[vertex as usize] = normal;
        versions.clear();
        versions.push((normal, vertex));
        for corner in &corners[1..] {
            let mut recent = versions.iter().rev().take(MOST_COMPARED);
            let same = recent.find(|version| version.0.dot(corner.normal) > 0.9999).map(|version| version.1);
            mesh.triangles.as_flattened_mut()[corner.slot as usize] = same.unwrap_or_else(|| {
                let copy = (mesh.positions.len() + sources.len()) as u32;
                sources.push(vertex);
                normals.push(corner.normal);
                versions.push((corner.normal, copy));
                copy
            });
        }
    }
    let first_copy = mesh.positions.len();
    duplicate(mesh, &sources);
    mesh.normals[first_copy..].copy_from_slice(&normals);
}
