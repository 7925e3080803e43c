//! Frustum culling and back-face culling of whole clusters, eight at a time.

use glam::{IVec2, Vec4, Vec4Swizzles};

use super::draws::{Draw, Face};
use super::rect::Rect;
use super::transform::ViewProjection;
use crate::render::prepare::clusters::Level;
use crate::render::simd::*;

/// A cluster that may show, and the samples that it may touch.
#[derive(Clone, Copy)]
pub struct VisibleCluster {
    pub draw: u32,
    pub cluster: u32,
    pub left: i16,
    pub top: i16,
    /// The first column and the first row past it.
    pub right: i16,
    pub bottom: i16,
    /// More than the depth of any part of it.
    pub closest: f32,
    /// It shows mostly back faces, and so is likely to be hidden.
    pub turns_away: bool,
}

impl VisibleCluster {
    #[inline(always)]
    pub fn touches(&self, rect: &Rect) -> bool {
        i32::from(self.top) < rect.max.y && i32::from(self.bottom) > rect.min.y
    }
}

/// Eight boxes.
struct Boxes<S: Simd> {
    center: Vec3x8<S>,
    half_size: Vec3x8<S>,
}

impl<S: Simd> Boxes<S> {
    /// The least and the greatest value of a linear function in each box.
    #[inline(always)]
    fn range(&self, function: Vec4) -> (f32x8<S>, f32x8<S>) {
        let (middle, reach) = (self.center.apply(function), self.half_size.dot(function.xyz().abs()));
        (middle - reach, middle + reach)
    }

    /// Bounds on a screen coordinate `row`/w, for boxes in which w is at least `nearest`.
    ///
    /// With m the coordinate of the centre, `row` - m·w is zero there and linear, so its reach
    /// over the least w bounds the distance from m.
    #[inline(always)]
    fn on_screen(&self, row: Vec4, w: Vec4, nearest: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
        let middle = self.center.apply(row) / self.center.apply(w);
        let slope = Vec3x8::splat(middle.simd, row.xyz()).add_scaled(-w.xyz(), middle);
        let reach = self.half_size.dot(Vec3x8::new(slope.x.abs(), slope.y.abs(), slope.z.abs())) / nearest;
        (middle - reach, middle + reach)
    }
}

/// Appends the clusters of a draw that may show, and returns the rectangle around them.
#[simd]
pub fn cull<S: Simd>(
    simd: S,
    draw: &Draw,
    number: u32,
    level: &Level,
    view: &ViewProjection,
    out: &mut Vec<VisibleCluster>,
) -> Rect {
    let [x, y, z, w] = draw.frustum.rows;
    let size = view.size.as_vec2();
    let near = draw.frustum.near;
    let mut covered = [
        f32x8::splat(simd, size.x),
        f32x8::splat(simd, size.y),
        f32x8::splat(simd, 0.0),
        f32x8::splat(simd, 0.0),
    ];
    let found_before = out.len();

    for (group, cull_bounds) in level.cull_bounds.iter().enumerate() {
        let boxes = Boxes {
            center: Vec3x8::from_blocks(simd, &cull_bounds.center),
            half_size: Vec3x8::from_blocks(simd, &cull_bounds.half_size),
        };
        let (nearest, farthest) = boxes.range(w);
        let is_real = ramp(simd, 0.0).simd_lt((level.cluster_count() - group * LANES) as f32);
        let mut shows = is_real & farthest.simd_ge(near) & nearest.simd_le(draw.far);
        if let Some(cut) = draw.frustum.cut {
            shows &= boxes.range(cut).1.simd_ge(0.0);
        }
        let sight = boxes.center * f32x8::splat(simd, draw.eye.w) - Vec3x8::splat(simd, draw.eye.xyz());
        let away = sight.dot(Vec3x8::from_blocks(simd, &cull_bounds.cone_axis));
        if draw.cull == Some(Face::Back) {
            // Every face looks away if the line of sight to any point of the box is within the
            // complement of the cone's angle from its axis.
            let radius = boxes.half_size.dot(boxes.half_size).sqrt() * draw.eye.w;
            let limit = cull_bounds.cone_sine.load(simd).mul_add(sight.dot(sight).sqrt(), radius);
            shows &= !away.simd_gt(limit);
        }
        if shows.all_false() {
            continue;
        }

        let ((mut left, mut right), (mut top, mut bottom)) =
            (boxes.on_screen(x, w, nearest), boxes.on_screen(y, w, nearest));
        let straddles = nearest.simd_lt(view.near);
        if straddles.any_true() {
            // A box around the eye has no bounds on the screen, but the frustum's sides still apply.
            let pad = draw.width.most_reach() + 1.0;
            for side in [x + w * pad, y + w * pad, w * (size.x + pad) - x, w * (size.y + pad) - y] {
                shows &= !straddles | boxes.range(side).1.simd_ge(0.0);
            }
            (left, top) = (
                straddles.select(f32x8::splat(simd, 0.0), left),
                straddles.select(f32x8::splat(simd, 0.0), top),
            );
            right = straddles.select(f32x8::splat(simd, size.x), right);
            bottom = straddles.select(f32x8::splat(simd, size.y), bottom);
        }
        // The small margin covers snapping and rounding.
        let pad = draw.width.reach(nearest.max(near)) + 0.02;
        let (left, top) = ((left - pad).ceil().max(0.0), (top - pad).ceil().max(0.0));
        let (right, bottom) = ((right + pad).ceil().min(size.x), (bottom + pad).ceil().min(size.y));
        shows &= left.simd_lt(right) & top.simd_lt(bottom);

        covered = [
            shows.select(covered[0].min(left), covered[0]),
            shows.select(covered[1].min(top), covered[1]),
            shows.select(covered[2].max(right), covered[2]),
            shows.select(covered[3].max(bottom), covered[3]),
        ];
        let (left, right) = (left.to_int::<i32x8<S>>().to_array(), right.to_int::<i32x8<S>>().to_array());
        let (top, bottom) = (top.to_int::<i32x8<S>>().to_array(), bottom.to_int::<i32x8<S>>().to_array());
        // The margin covers rounding, and the lift that lines are given.
        let closest = (boxes.range(z).1 / nearest.max(near) * 1.002).to_array();
        let turned = away.simd_gt(0.0).to_bitmask();
        for lane in set_bits(shows.to_bitmask()) {
            let (cluster, lane) = ((group * LANES + lane) as u32, lane % LANES);
            let [left, top, right, bottom] =
                [left[lane], top[lane], right[lane], bottom[lane]].map(|at| at as i16);
            let (closest, turns_away) = (closest[lane], turned >> lane & 1 != 0);
            out.push(VisibleCluster { draw: number, cluster, left, top, right, bottom, closest, turns_away });
        }
    }
    if out.len() == found_before {
        return Rect::EMPTY;
    }
    Rect {
        min: IVec2::new(covered[0].reduce_min() as i32, covered[1].reduce_min() as i32),
        max: IVec2::new(covered[2].reduce_max() as i32, covered[3].reduce_max() as i32),
    }
}
