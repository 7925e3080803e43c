//! Levels of detail of Gaussian splats. A level replaces the small splats in each cell of a grid by one
//! with their mean and their spread (Kerbl et al., "A Hierarchical 3D Gaussian Representation for
//! Real-Time Rendering of Very Large Datasets", 2024).

use glam::{DMat3, DVec3, Mat3, Quat, Vec3, Vec4};
use rayon::prelude::*;

use super::clusters::Level;
use super::primitive::Geometry;
use crate::scene::{Gaussian, Splats};

/// Below this many splats, drawing them all is fast enough.
const WORTH_MERGING: usize = 60_000;
/// The first level is kept once it has at most this share of the splats, which bounds memory.
const FIRST_SHARE: f32 = 0.22;
/// The same for each further level, of the one before.
const FURTHER_SHARE: f32 = 0.6;
/// Merged splats keep only the broadest changes of colour with direction.
const MERGED_DEGREE: usize = 1;
/// A cell counts as this much error for each unit of its side, so it is drawn up to 1.4 pixels wide.
const ERROR_A_SIDE: f32 = 0.35;
/// The blur that trainers add to every splat, as a share of a subject that fills their picture.
const TRAINED_BLUR: f32 = 0.55 / 480.0;
/// Along each axis of the Morton code.
const BITS: u32 = 21;

/// Splats of their own, which stand in for a mesh's.
#[derive(Clone, Default)]
pub struct MergedSplats {
    pub positions: Vec<Vec3>,
    pub splats: Splats,
}

/// The splats in clusters of neighbours, and ever coarser levels with their splats.
pub fn simplify(positions: &[Vec3], splats: &Splats) -> Option<(Level, Vec<Level>, Vec<MergedSplats>)> {
    let grid = MortonGrid::around(positions).filter(|_| positions.len() >= WORTH_MERGING)?;
    let mut sorted: Vec<(u64, u32)> =
        positions.par_iter().enumerate().map(|(number, &at)| (grid.code(at), number as u32)).collect();
    sorted.par_sort_unstable();
    let exact = Level::of_splats(
        &Geometry::of_splats(positions, &splats.gaussians),
        sorted.iter().map(|each| each.1).collect(),
    );

    let (mut levels, mut merged) = (Vec::new(), Vec::<MergedSplats>::new());
    // Finer cells than a typical splat would merge nothing.
    let mut sizes: Vec<f32> = splats.gaussians.iter().step_by(positions.len() / 1000).map(size_of).collect();
    sizes.sort_unstable_by(f32::total_cmp);
    let blur = subject_size(positions) * TRAINED_BLUR;
    for shift in (sizes[sizes.len() / 2] / grid.side).log2() as u32..BITS {
        let (positions, splats) =
            merged.last().map_or((positions, splats), |last| (&last.positions, &last.splats));
        let cells = Cells { positions, splats, blur, shift, side: grid.side * (1 << shift) as f32 };
        let share = if merged.is_empty() { FIRST_SHARE } else { FURTHER_SHARE };
        if cells.count(&sorted) as f32 > share * sorted.len() as f32 {
            continue;
        }
        let (coarser, codes) = cells.merge(&sorted);
        let mut level = Level::default();
        level.fit_in_file_order(&Geometry::of_splats(&coarser.positions, &coarser.splats.gaussians));
        level.error = cells.side * ERROR_A_SIDE;
        sorted = codes.into_iter().zip(0..).collect();
        levels.push(level);
        merged.push(coarser);
        if sorted.len() < WORTH_MERGING / 8 {
            break;
        }
    }
    Some((exact, levels, merged))
}

/// The longest side of the box around the splats, but for floaters.
fn subject_size(positions: &[Vec3]) -> f32 {
    let along = |axis: usize| {
        let mut values: Vec<f32> =
            positions.iter().step_by(positions.len() / 1000).map(|position| position[axis]).collect();
        values.sort_unstable_by(f32::total_cmp);
        1.4 * (values[values.len() * 19 / 20] - values[values.len() / 20])
    };
    along(0).max(along(1)).max(along(2))
}

fn size_of(gaussian: &Gaussian) -> f32 {
    Vec3::from(gaussian.scale).abs().max_element()
}

/// Sorted by the interleaved bits of their cells, the splats of a cell of any size lie together.
struct MortonGrid {
    corner: Vec3,
    side: f32,
}

impl MortonGrid {
    fn around(positions: &[Vec3]) -> Option<Self> {
        let bounds = crate::scene::Bounds::around(positions.iter().copied());
        let side = bounds.size().max_element() / (1 << BITS) as f32;
        side.is_normal().then_some(Self { corner: bounds.min, side })
    }

    fn code(&self, position: Vec3) -> u64 {
        let spread = |cell: f32| {
            let steps = [
                (32, 0x1f00000000ffff),
                (16, 0x1f0000ff0000ff),
                (8, 0x100f00f00f00f00f),
                (4, 0x10c30c30c30c30c3),
                (2, 0x1249249249249249),
            ];
            steps.into_iter().fold((cell as u64).min((1 << BITS) - 1), |bits, (shift, mask): (u32, u64)| {
                (bits | bits << shift) & mask
            })
        };
        let cell = (position - self.corner) / self.side;
        spread(cell.x) | spread(cell.y) << 1 | spread(cell.z) << 2
    }
}

/// Splats under a grid whose cells are those of the Morton code less its last `shift` bits each way.
struct Cells<'a> {
    positions: &'a [Vec3],
    splats: &'a Splats,
    /// The width that every splat gains when it is drawn.
    blur: f32,
    shift: u32,
    side: f32,
}

impl Cells<'_> {
    fn each<'s>(&self, sorted: &'s [(u64, u32)]) -> impl ParallelIterator<Item = &'s [(u64, u32)]> {
        let shift = 3 * self.shift;
        sorted.par_chunk_by(move |a, b| a.0 >> shift == b.0 >> shift)
    }

    /// One that is larger than a cell stays as it is.
    fn is_small(&self, splat: u32) -> bool {
        size_of(&self.splats.gaussians[splat as usize]) <= self.side
    }

    fn count(&self, sorted: &[(u64, u32)]) -> usize {
        let left_in = |cell: &[(u64, u32)]| {
            (cell.iter().filter(|each| !self.is_small(each.1)).count() + 1).min(cell.len())
        };
        self.each(sorted).map(left_in).sum()
    }

    /// The level's splats, and their Morton codes.
    fn merge(&self, sorted: &[(u64, u32)]) -> (MergedSplats, Vec<u64>) {
        let degree = self.splats.degree.min(MERGED_DEGREE);
        let empty = || {
            let splats = Splats { degree, harmonic_step: self.splats.harmonic_step, ..Splats::default() };
            (MergedSplats { positions: Vec::new(), splats }, Vec::new())
        };
        let add_cell = |(mut merged, mut codes): (MergedSplats, Vec<u64>), cell: &[(u64, u32)]| {
            let small = cell.iter().map(|each| each.1).filter(|&splat| self.is_small(splat));
            self.push_merged(small, &mut merged);
            for &(_, large) in cell.iter().filter(|each| !self.is_small(each.1)) {
                self.push_merged([large].into_iter(), &mut merged);
            }
            codes.resize(merged.positions.len(), cell[0].0);
            (merged, codes)
        };
        let pieces: Vec<_> = self.each(sorted).fold(empty, add_cell).collect();
        let (mut all, mut all_codes) = empty();
        for (MergedSplats { positions, splats }, codes) in pieces {
            all.positions.extend(positions);
            all.splats.gaussians.extend(splats.gaussians);
            all.splats.harmonics.extend(splats.harmonics);
            all_codes.extend(codes);
        }
        (all, all_codes)
    }

    /// Proportional to the most of the screen that an ellipsoid can cover.
    fn area(&self, scale: DVec3) -> f64 {
        let DVec3 { x, y, z } = scale * scale + f64::from(self.blur).powi(2);
        (x * y).max(y * z).max(z * x).sqrt().max(1e-300)
    }

    /// Each splat counts by its opacity times its area, and the result keeps the sum of those.
    fn push_merged(&self, members: impl Iterator<Item = u32> + Clone, out: &mut MergedSplats) {
        let Some(origin) = members.clone().next().map(|first| self.positions[first as usize]) else { return };
        let (mut total, mut mean, mut spread) = (0.0, DVec3::ZERO, DMat3::ZERO);
        let (mut color, mut harmonics) = (DVec3::ZERO, [DVec3::ZERO; 3]);
        let kept = out.splats.coefficients();
        for member in members.map(|member| member as usize) {
            let gaussian = &self.splats.gaussians[member];
            let scale = Vec3::from(gaussian.scale).as_dvec3().abs();
            let weight = f64::from(gaussian.opacity) * self.area(scale);
            let rotation =
                Quat::from_vec4(Vec4::from(gaussian.rotation.map(f32::from)).normalize_or(Vec4::W));
            let axes = Mat3::from_quat(rotation).as_dmat3() * DMat3::from_diagonal(scale);
            let offset = (self.positions[member] - origin).as_dvec3();
            total += weight;
            mean += offset * weight;
            spread += (axes * axes.transpose() + outer(offset)) * weight;
            color += Vec3::from(gaussian.color).as_dvec3() * weight;
            let own = &self.splats.harmonics[member * self.splats.coefficients()..][..kept];
            harmonics
                .iter_mut()
                .zip(own)
                .for_each(|(sum, term)| *sum += DVec3::from(term.map(f64::from)) * weight);
        }
        let mean = mean / total;
        let (rotation, variances) = eigen(spread / total - outer(mean));
        let scale = variances.max(DVec3::ZERO).map(f64::sqrt);
        if total > 0.0 && scale.is_finite() {
            out.positions.push(origin + mean.as_vec3());
            out.splats.gaussians.push(Gaussian {
                scale: scale.as_vec3().into(),
                rotation: Quat::from_mat3(&rotation.as_mat3()).to_array().map(|part| (part * 32767.0) as i16),
                color: (color / total).as_vec3().into(),
                opacity: (total / self.area(scale)) as f32,
            });
            out.splats.harmonics.extend(
                harmonics[..kept].iter().map(|sum| (*sum / total).round().to_array().map(|term| term as i8)),
            );
        }
    }
}

fn outer(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

/// The axes of a symmetric matrix and its value along each, by Jacobi's rotations.
fn eigen(mut matrix: DMat3) -> (DMat3, DVec3) {
    let mut axes = DMat3::IDENTITY;
    for (p, q) in [(0, 1), (0, 2), (1, 2)].into_iter().cycle().take(12) {
        let coupling = matrix.col(q)[p];
        if coupling.abs() > 1e-4 * (matrix.col(p)[p] * matrix.col(q)[q]).abs().sqrt() {
            let ratio = (matrix.col(q)[q] - matrix.col(p)[p]) / (2.0 * coupling);
            let tangent = ratio.signum() / (ratio.abs() + (ratio * ratio + 1.0).sqrt());
            let cosine = (tangent * tangent + 1.0).sqrt().recip();
            let mut turn = DMat3::IDENTITY;
            (turn.col_mut(p)[p], turn.col_mut(q)[q]) = (cosine, cosine);
            (turn.col_mut(q)[p], turn.col_mut(p)[q]) = (tangent * cosine, -tangent * cosine);
            matrix = turn.transpose() * matrix * turn;
            axes *= turn;
        }
    }
    (axes, DVec3::new(matrix.x_axis.x, matrix.y_axis.y, matrix.z_axis.z))
}
