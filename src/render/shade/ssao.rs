//! Screen-space ambient occlusion (SSAO): dims the light where nearby surfaces rise over a sample's
//! plane, after McGuire et al., "The Alchemy Screen-Space Ambient Obscurance Algorithm" (2011).

use glam::{IVec2, Vec2};

use super::neighbours::Neighbours;
use super::values::{Exposure, Fragments, Normals};
use crate::render::geometry::transform::ViewProjection;
use crate::render::simd::*;

/// For all of a pixel's rows together. With few, the copies of an edge that each tap makes show as bands.
const MAX_TAPS: usize = 192;
/// The same in motion, which hides them.
const HASTY_TAPS: usize = 16;

/// The offsets that are looked at: a spiral over a disc, dealt out among a pixel's rows of samples.
pub struct SsaoKernel {
    /// Row by row.
    taps: [Tap; MAX_TAPS],
    in_row: usize,
    aa: usize,
    /// In the world's units.
    radius: f32,
}

#[derive(Clone, Copy, Default)]
struct Tap {
    offset: IVec2,
    /// The same in view space, where w is 1, and the square of its length.
    step: Vec2,
    length2: f32,
}

impl SsaoKernel {
    /// How far occlusion looks, in columns.
    fn reach(view: &ViewProjection, aa: usize) -> f32 {
        (0.25 / view.sample_width).max(2.0 * aa as f32 / view.sample_aspect()).min(Self::most_reach(view, aa))
    }

    /// The same, however near the camera comes.
    fn most_reach(view: &ViewProjection, aa: usize) -> f32 {
        (view.size.y as f32 / 8.0).clamp(2.0 * aa as f32, 36.0 * aa as f32) / view.sample_aspect()
    }

    pub fn new(view: &ViewProjection, aa: usize, is_hasty: bool) -> Self {
        const GOLDEN_ANGLE: f32 = 2.399_963;
        let reach = Self::reach(view, aa);
        // Large pictures show the steps between taps, so they get more.
        let most = if is_hasty { HASTY_TAPS.max(4 * aa) } else { MAX_TAPS.min(64 * aa) };
        let in_row = (((reach / aa as f32).powi(2) / 8.0) as usize).max(16).max(4 * aa * aa).min(most) / aa;
        let (mut direction, turn) = (Vec2::X, Vec2::from_angle(GOLDEN_ANGLE));
        let mut taps = [Tap::default(); MAX_TAPS];
        for tap in 0..in_row * aa {
            direction = turn.rotate(direction);
            let distance = (aa as f32).max(reach * (tap as f32 + 1.0) / (in_row * aa) as f32);
            let offset = (direction * Vec2::new(1.0, view.sample_aspect()) * distance).round();
            let step = offset * view.step;
            taps[tap % aa * in_row + tap / aa] =
                Tap { offset: offset.as_ivec2(), step, length2: step.length_squared() + 1e-12 };
        }
        Self { taps, in_row, aa, radius: reach * view.sample_width }
    }

    /// The most columns and rows away that it looks.
    pub fn margin(view: &ViewProjection, aa: usize) -> IVec2 {
        (Vec2::new(1.0, view.sample_aspect()) * Self::most_reach(view, aa)).ceil().as_ivec2()
    }

    /// Depth is linear over a plane, so the excess over the plane's own is the height of a neighbour.
    /// That over their distance is the sine of the angle of sky that it hides.
    #[simd]
    pub fn darken<S: Simd>(
        &self,
        simd: S,
        neighbours: &Neighbours,
        fragments: &[Fragments],
        (normals, face_normals): (&[Normals], &[Normals]),
        out: &mut [Exposure],
    ) {
        const STRENGTH: f32 = 7.5;
        /// Keeps the facets of a curved surface from showing.
        const IGNORED_SINE: f32 = 0.22;
        let view = neighbours.view;
        // A square of samples takes the taps of all its rows.
        let count = self.in_row * self.aa.min(neighbours.rate as usize);
        for (((fragment, normals), face), out) in fragments.iter().zip(normals).zip(face_normals).zip(out) {
            // The smooth normal does not jump between facets. Held near the true one, it does not
            // make a facet hide itself.
            let face = face.load(simd);
            let bend = normals.load(simd) - face;
            let normal = face.add_scaled(bend, (rough_inverse_root(bend.dot(bend)) * IGNORED_SINE).min(1.0));
            let [x, y] = fragment.ray(simd);
            let w = fragment.w(simd, view);
            let facing = if view.orthographic { normal.z } else { normal.z - normal.x * x - normal.y * y };
            // Lengths are in units of w, where a step of depth is worth another w.
            let falloff = w * w * (0.4 / (self.radius * self.radius));

            let [low, high] = neighbours.starts(fragment);
            let here = neighbours.at(simd, [low, high]);
            let mut hidden = f32x16::splat(simd, 0.0);
            // Both blocks lie in the same row of their pixels.
            let row = fragment.places[0].first_sample.y as usize % self.aa;
            for &Tap { offset, step, length2 } in &self.taps[row * self.in_row..][..count] {
                let distance = neighbours.distance(offset);
                let nearer = (neighbours.at(simd, [low + distance, high + distance]) - here) * w;
                let height = nearer.mul_add(facing, normal.x.mul_add(step.x, normal.y * step.y));
                let distance2 = nearer.mul_add(nearer, length2);
                // Something far in front is no occluder, or it would wear a dark halo.
                let nearness = distance2.mul_add(-falloff, 1.0).max(0.0);
                hidden = height
                    .mul_sub(rough_inverse_root(distance2), IGNORED_SINE)
                    .max(0.0)
                    .mul_add(nearness, hidden);
            }
            let open = hidden.mul_add(STRENGTH / count as f32, 1.0).recip();
            out.ambient.store(open * open);
            // Strictly the key light is not ambient, but lit pockets would not read otherwise.
            out.key.store(open * open);
        }
    }
}
