//! Cuts primitives at the near plane, at a section, and at a guard band far around the screen.
//!
//! A point behind the eye would project to the wrong side, so it has to go before the division by
//! w. The sides of the screen need no cutting, as scanning just stops there; the guard band only
//! keeps coordinates within fixed point.

use glam::{DVec4, Vec3, Vec4};

use super::project::{Frustum, GUARD, ScreenVertex, perspective_divide, to_clip_space};
use crate::render::simd::*;

const PLANES: usize = 6;

#[derive(Clone, Copy, Default)]
struct ClipVertex {
    clip: DVec4,
    over_cut: f64,
}

impl ClipVertex {
    /// By the same arithmetic as unclipped vertices, so that neighbours still meet exactly.
    #[inline(always)]
    fn new<S: Simd>(simd: S, position: Vec3, frustum: &Frustum) -> Self {
        let position = Vec3x8::splat(simd, position);
        let [x, y, z, w] = to_clip_space(position, frustum);
        let over_cut = if let Some(cut) = frustum.cut { position.apply(cut)[0] } else { 0.0 };
        Self { clip: Vec4::new(x[0], y[0], z[0], w[0]).as_dvec4(), over_cut: over_cut.into() }
    }

    fn is_finite(&self) -> bool {
        self.clip.is_finite() && self.over_cut.is_finite()
    }

    /// The distance to a plane, positive inside.
    fn inside(&self, plane: usize, frustum: &Frustum) -> f64 {
        let DVec4 { x, y, w, .. } = self.clip;
        let guard = f64::from(GUARD) * w;
        [w - f64::from(frustum.near), self.over_cut, guard - x, guard + x, guard - y, guard + y][plane]
    }

    /// Where an edge crosses a plane. It always runs from the inside, so both of its triangles agree.
    fn crossing((inner, inside): (Self, f64), (outer, outside): (Self, f64)) -> Self {
        let share = inside / (inside - outside);
        let over_cut = inner.over_cut + (outer.over_cut - inner.over_cut) * share;
        Self { clip: inner.clip + (outer.clip - inner.clip) * share, over_cut }
    }

    #[inline(always)]
    fn corner<S: Simd>(&self, simd: S) -> ScreenVertex {
        let [x, y, z, w] = self.clip.as_vec4().to_array();
        let [x, y, depth] = perspective_divide([
            f32x8::splat(simd, x),
            f32x8::splat(simd, y),
            f32x8::splat(simd, z),
            f32x8::splat(simd, w),
        ]);
        let limit = (GUARD + 1.0) * super::project::ONE as f32;
        let fixed = |value: f32| value.clamp(-limit, limit) as i32;
        ScreenVertex { x: fixed(x[0]), y: fixed(y[0]), depth: depth[0] }
    }
}

/// What is left of a triangle: convex, with at most one more corner for each plane.
#[derive(Default)]
pub struct Polygon<T> {
    items: [T; 3 + PLANES],
    len: usize,
}

impl<T> Polygon<T> {
    pub fn corners(&self) -> &[T] {
        &self.items[..self.len]
    }

    fn push(&mut self, item: T) {
        if let Some(place) = self.items.get_mut(self.len) {
            *place = item;
            self.len += 1;
        }
    }
}

/// Sutherland and Hodgman, "Reentrant Polygon Clipping" (1974): walk around the polygon once for each plane.
fn cut_polygon(mut polygon: Polygon<ClipVertex>, frustum: &Frustum) -> Polygon<ClipVertex> {
    for plane in 0..PLANES {
        let measure = |vertex: &ClipVertex| (*vertex, vertex.inside(plane, frustum));
        if polygon.corners().iter().all(|vertex| measure(vertex).1 >= 0.0) {
            continue;
        }
        let mut kept = Polygon::default();
        let mut from = measure(&polygon.items[polygon.len - 1]);
        for to in polygon.corners().iter().map(measure) {
            match (from.1 >= 0.0, to.1 >= 0.0) {
                (true, false) => kept.push(ClipVertex::crossing(from, to)),
                (false, true) => kept.push(ClipVertex::crossing(to, from)),
                _ => {}
            }
            if to.1 >= 0.0 {
                kept.push(to.0);
            }
            from = to;
        }
        polygon = kept;
    }
    polygon
}

#[simd]
pub fn triangle<S: Simd>(simd: S, positions: [Vec3; 3], frustum: &Frustum) -> Polygon<ScreenVertex> {
    let (mut whole, mut projected) = (Polygon::default(), Polygon::default());
    for position in positions {
        whole.push(ClipVertex::new(simd, position, frustum));
    }
    if whole.corners().iter().all(ClipVertex::is_finite) {
        for vertex in cut_polygon(whole, frustum).corners() {
            projected.push(vertex.corner(simd));
        }
    }
    projected
}

#[simd]
pub fn segment<S: Simd>(simd: S, ends: [Vec3; 2], frustum: &Frustum) -> Option<[ScreenVertex; 2]> {
    let (mut from, mut to) =
        (ClipVertex::new(simd, ends[0], frustum), ClipVertex::new(simd, ends[1], frustum));
    for plane in 0..PLANES {
        let (start, end) = ((from, from.inside(plane, frustum)), (to, to.inside(plane, frustum)));
        match (start.1 >= 0.0, end.1 >= 0.0) {
            (true, true) => {}
            (true, false) => to = ClipVertex::crossing(start, end),
            (false, true) => from = ClipVertex::crossing(end, start),
            (false, false) => return None,
        }
    }
    (from.is_finite() && to.is_finite()).then_some([from.corner(simd), to.corner(simd)])
}
