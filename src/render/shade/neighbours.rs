//! Effects that compare a sample's depth with its neighbours': occlusion, outlines, and the depth
//! cue of point clouds. A block's lanes use the same offsets, so a neighbour costs one load.

use glam::{IVec2, Vec2};

use super::fragment::Fragment;
use super::surface::Surface;
use crate::render::camera::Lens;
use crate::render::lanes;
use crate::render::raster::samples::{Samples, Window};
use crate::render::wide::*;

const MOST_IN_ROW: usize = 28;
const MAX_TAPS: usize = 80;

/// The finished depth buffer.
pub struct Neighbours<'a> {
    closeness: &'a [f32],
    window: Window,
    lens: &'a Lens,
    aa: usize,
}

/// The offsets that occlusion looks at: a spiral over a disc, dealt out among a pixel's rows.
pub struct Taps {
    /// Row by row.
    taps: [Tap; MAX_TAPS],
    in_row: usize,
    /// In camera units.
    radius: f32,
}

#[derive(Clone, Copy, Default)]
struct Tap {
    offset: IVec2,
    /// The same in view space, where w is 1, and the square of its length.
    step: Vec2,
    length2: f32,
}

impl Taps {
    /// How far occlusion looks, in columns.
    fn reach(lens: &Lens, aa: usize) -> f32 {
        (0.25 / lens.sample_width).max(2.0 * aa as f32 / lens.sample_aspect()).min(Self::most_reach(lens, aa))
    }

    /// The same, however near the camera comes.
    fn most_reach(lens: &Lens, aa: usize) -> f32 {
        (lens.size.y as f32 / 8.0).clamp(2.0 * aa as f32, 36.0 * aa as f32) / lens.sample_aspect()
    }

    pub fn new(lens: &Lens, aa: usize) -> Self {
        const GOLDEN_ANGLE: f32 = 2.399_963;
        let reach = Self::reach(lens, aa);
        // Large pictures show the steps between taps, so they get more.
        let in_row =
            (((reach / aa as f32).powi(2) / 8.0) as usize).clamp(16, MAX_TAPS.min(MOST_IN_ROW * aa)) / aa;
        let (mut direction, turn) = (Vec2::X, Vec2::from_angle(GOLDEN_ANGLE));
        let mut taps = [Tap::default(); MAX_TAPS];
        for tap in 0..in_row * aa {
            direction = turn.rotate(direction);
            let distance = (aa as f32).max(reach * (tap as f32 + 1.0) / (in_row * aa) as f32);
            let offset = (direction * Vec2::new(1.0, lens.sample_aspect()) * distance).round();
            let step = offset * lens.step;
            taps[tap % aa * in_row + tap / aa] =
                Tap { offset: offset.as_ivec2(), step, length2: step.length_squared() + 1e-12 };
        }
        Self { taps, in_row, radius: reach * lens.sample_width }
    }
}

impl<'a> Neighbours<'a> {
    pub fn new(samples: &'a Samples, lens: &'a Lens, aa: usize) -> Self {
        Self { closeness: samples.flat_closeness(), window: samples.window, lens, aa }
    }

    /// The most columns and rows away that any of these effects looks.
    pub fn reach(occludes: bool, lens: &Lens, aa: usize) -> IVec2 {
        let columns = if occludes { Taps::most_reach(lens, aa) } else { 0.0 };
        (Vec2::new(1.0, lens.sample_aspect()) * columns.max(aa as f32))
            .ceil()
            .as_ivec2()
            .max(IVec2::splat(LANES as i32))
    }

    /// At an offset for each block. Zero where nothing is.
    #[inline(always)]
    fn at<S: Simd>(&self, fragment: &Fragment<S>, offsets: [IVec2; 2]) -> Floats<S> {
        let (simd, [low, high]) = (fragment.closeness.simd, &fragment.places);
        self.block_from(simd, low.first_sample + offsets[0])
            .combine(self.block_from(simd, high.first_sample + offsets[1]))
    }

    #[inline(always)]
    fn block_from<S: Simd>(&self, simd: S, first_sample: IVec2) -> lanes::Floats<S> {
        let place = first_sample - self.window.rect.min;
        let start = (place.y as isize * (self.window.stride * LANES) as isize + place.x as isize) as usize;
        match self.closeness.get(start..start.wrapping_add(LANES)) {
            Some(eight) => lanes::Floats::from_slice(simd, eight),
            None => lanes::splat(simd, 0.0),
        }
    }

    /// Dims the light where nearby surfaces rise over a sample's plane.
    ///
    /// Closeness is linear over a plane, so the excess over the plane's own is the height of a
    /// neighbour. That over their distance is the sine of the angle of sky that it hides.
    #[simd]
    pub fn occlude<S: Simd>(&self, simd: S, fragments: &mut [Fragment<S>], taps: &Taps, surface: &Surface) {
        const STRENGTH: f32 = 6.0;
        /// Keeps the facets of a curved surface from showing.
        const IGNORED_SINE: f32 = 0.12;
        let lens = self.lens;
        for fragment in fragments {
            let normal = surface.face_normal(fragment);
            let ([x, y], w) = (fragment.sight, fragment.w(lens));
            let facing = if lens.orthographic { normal.z } else { normal.z - normal.x * x - normal.y * y };
            // Lengths are in units of w, where a step of closeness is worth another w.
            let falloff = w * w * (0.4 / (taps.radius * taps.radius));

            let mut hidden = splat(simd, 0.0);
            // Both blocks lie in the same row of their pixels.
            let row = fragment.places[0].first_sample.y as usize % self.aa;
            for &Tap { offset, step, length2 } in &taps.taps[row * taps.in_row..][..taps.in_row] {
                let nearer = (self.at(fragment, [offset; 2]) - fragment.closeness) * w;
                let height = nearer.mul_add(facing, normal.x.mul_add(step.x, normal.y * step.y));
                let distance2 = nearer.mul_add(nearer, length2);
                // Something far in front is no occluder, or it would wear a dark halo.
                let nearness = distance2.mul_add(-falloff, 1.0).max(0.0);
                hidden = (height / distance2.sqrt() - IGNORED_SINE).max(0.0).mul_add(nearness, hidden);
            }
            let open = hidden.mul_add(STRENGTH / taps.in_row as f32, 1.0).recip();
            fragment.sky *= open * open;
            // Strictly the key light is not ambient, but lit pockets would not read otherwise.
            fragment.sun *= open * open;
        }
    }

    /// The tangents of the surface's slope towards both neighbours, each block's `reach` times
    /// `direction` away.
    #[inline(always)]
    fn slopes<S: Simd>(
        &self,
        fragment: &Fragment<S>,
        direction: IVec2,
        reach: [i32; 2],
    ) -> (Floats<S>, Floats<S>) {
        let steps: Floats<S> = splat_each(fragment.closeness.simd, reach[0] as f32, reach[1] as f32);
        let scale = fragment.w(self.lens) / (steps * (direction.as_vec2() * self.lens.step).length());
        let (low, high) = (direction * reach[0], direction * reach[1]);
        let (one, other) = (self.at(fragment, [low, high]), self.at(fragment, [-low, -high]));
        ((one - fragment.closeness) * scale, (other - fragment.closeness) * scale)
    }

    /// Inks silhouettes, where depth jumps, and creases, where its slope does.
    #[simd]
    pub fn outline<S: Simd>(&self, simd: S, fragments: &mut [Fragment<S>]) {
        // Lines are a pixel wide, and wider in large pictures.
        let reach = (self.aa as i32 / 2).max(self.lens.size.y as i32 / 400).clamp(1, LANES as i32);
        for fragment in fragments {
            let mut ink = splat(simd, 0.0);
            for direction in [IVec2::X, IVec2::Y] {
                let (one, other) = self.slopes(fragment, direction, [reach; 2]);
                let bend = (one + other).abs();
                let sine = bend / (one.mul_add(one, 1.0) * other.mul_add(other, 1.0)).sqrt();
                let line = smoothstep(0.25, 0.5, sine).max(smoothstep(3.0, 6.0, bend));
                // Ribs and slots narrower than a line would turn solid black.
                let is_narrow = smoothstep(0.5, 2.0, one.min(other).max(-one.max(other)));
                ink = ink.max(line * is_narrow.mul_add(-0.6, 1.0));
            }
            fragment.color = fragment.color * ink.mul_add(-0.9, 1.0);
        }
    }

    /// Eye-dome lighting: darkens a point by how far its neighbours stand in front of it.
    #[simd]
    pub fn cue_depth<S: Simd>(&self, simd: S, fragments: &mut [Fragment<S>], radius_at_unit_w: f32) {
        for fragment in fragments {
            let radii = fragment.w(self.lens).recip() * radius_at_unit_w;
            let reach = [0, 1].map(|half| {
                let lane = half * LANES + fragment.places[half].lanes.trailing_zeros() as usize % LANES;
                (radii[lane] as i32).max(self.aa as i32).min(LANES as i32)
            });
            let mut behind = splat(simd, 0.0);
            for direction in [IVec2::X, IVec2::Y, IVec2::ONE, IVec2::new(1, -1)] {
                let (one, other) = self.slopes(fragment, direction, reach);
                behind += one.max(other).max(0.0).min(6.0);
            }
            fragment.color = fragment.color * exp2(behind * -0.14);
        }
    }
}
