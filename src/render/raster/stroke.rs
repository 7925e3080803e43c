//! Lines and points: the samples within a radius of a segment.

use glam::{IVec2, Vec2};

use super::project::{Corner, ONE, SUBSAMPLE_BITS};
use super::samples::{Rect, Window};
use super::sink::{Sink, Tag};
use crate::render::camera::Lens;
use crate::render::lanes::*;

/// The thickness of strokes. Radii count rows of samples.
#[derive(Clone, Copy, Default)]
pub struct Pen {
    /// The least radius.
    pub radius: f32,
    /// The radius of a point where w is 1.
    pub radius_at_unit_w: f32,
    /// The greatest radius, so that a point next to the eye does not fill the screen.
    pub most: f32,
    pub sample_aspect: f32,
    pub orthographic: bool,
}

impl Pen {
    pub fn new(lens: &Lens) -> Self {
        let most = (lens.size.y as f32 / 24.0).max(1.0);
        Self { most, sample_aspect: lens.sample_aspect(), orthographic: lens.orthographic, ..Self::default() }
    }

    /// How many samples a stroke at `w` may reach beyond its vertices.
    #[inline(always)]
    pub fn reach<S: Simd>(&self, w: Floats<S>) -> Floats<S> {
        if self.radius == 0.0 && self.radius_at_unit_w == 0.0 {
            return splat(w.simd, 0.0);
        }
        (self.radius_at_unit_w / w).min(self.most).max(self.radius) / self.sample_aspect.min(1.0) + 1.0
    }

    pub fn most_reach(&self) -> f32 {
        self.most.max(self.radius) / self.sample_aspect.min(1.0)
    }

    /// The samples that a line between two corners may touch.
    pub fn around(&self, [from, to]: [Corner; 2]) -> Rect {
        let reach = Vec2::new(self.radius / self.sample_aspect, self.radius);
        let (from, to) = (position(from), position(to));
        Rect {
            min: (from.min(to) - reach).ceil().as_ivec2(),
            max: (from.max(to) + reach).floor().as_ivec2().saturating_add(IVec2::ONE),
        }
    }
}

#[inline(always)]
fn position(corner: Corner) -> Vec2 {
    IVec2::new(corner.x, corner.y).as_vec2() / ONE as f32
}

/// A round point, or the nearest sample if it is smaller than one.
#[inline(always)]
pub fn dot<S: Simd>(simd: S, at: Corner, pen: &Pen, id: u32, window: &Window, sink: &mut impl Sink) {
    let natural = pen.radius_at_unit_w * if pen.orthographic { 1.0 } else { at.closeness };
    if natural > 0.72 || pen.radius > 0.0 {
        return line(
            simd,
            [at, at],
            &Pen { radius: natural.min(pen.most).max(pen.radius), ..*pen },
            id,
            window,
            sink,
        );
    }
    let (x, y, rect) = ((at.x + ONE / 2) >> SUBSAMPLE_BITS, (at.y + ONE / 2) >> SUBSAMPLE_BITS, window.rect);
    if (rect.min.x..rect.max.x).contains(&x) && window.rows().contains(&y) {
        let lane = Ints::from_fn(simd, |lane| lane as i32).simd_eq(x % LANES as i32);
        sink.put(window.block(x, y), lane, splat(simd, at.closeness), Tag { id, front: true });
    }
}

/// A line with round ends.
#[inline(always)]
pub fn line<S: Simd>(
    simd: S,
    ends @ [from, to]: [Corner; 2],
    pen: &Pen,
    id: u32,
    window: &Window,
    sink: &mut impl Sink,
) {
    /// Lifts a line off the surface that it lies in.
    const LIFT: f32 = 1.001;
    let around = pen.around(ends);
    let (min, max) = (around.min.max(window.rect.min), around.max.min(window.rect.max));
    let (start, run) = (position(from), position(to) - position(from));
    let (direction, reach) = (run * Vec2::new(pen.sample_aspect, 1.0), pen.radius / pen.sample_aspect);
    let per_length = direction / (direction.length_squared() + 1e-12);

    for y in min.y..max.y {
        let down = y as f32 - start.y;
        let (mut left, mut right) = (min.x, max.x);
        if run.y.abs() > 1.0 {
            // Only the part of a long line that is within the radius of this row matters.
            let (middle, half) = (start.x + run.x * down / run.y, (run.x * pen.radius / run.y).abs() + reach);
            (left, right) = (left.max((middle - half) as i32), right.min((middle + half) as i32 + 1));
        }
        for x in (left & !(LANES as i32 - 1)..right).step_by(LANES) {
            let across = ramp(simd, x as f32 - start.x) * pen.sample_aspect;
            let share = saturate(across * per_length.x + down * per_length.y);
            let (off_x, off_y) = (across - share * direction.x, down - share * direction.y);
            let inside = (off_x * off_x + off_y * off_y).simd_le(pen.radius * pen.radius);
            let closeness = (share * (to.closeness - from.closeness) + from.closeness) * LIFT;
            sink.put(window.block(x, y), inside, closeness, Tag { id, front: true });
        }
    }
}
