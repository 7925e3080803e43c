//! Segments on the screen, and drawing them with hidden parts removed.

use glam::{IVec2, Mat4, Vec2, Vec3, Vec3Swizzles};

use super::canvas::Canvas;
use crate::framebuffer::Ink;
use crate::render::geometry::clip;
use crate::render::geometry::project::{Frustum, GUARD};
use crate::render::geometry::rect::Rect;
use crate::render::geometry::transform::ViewProjection;
use crate::render::raster::visibility::VisibilityBuffer;
use crate::render::simd::{LANES, SimdLevel, dispatch};

/// How a segment is drawn.
#[derive(Clone, Copy)]
pub struct LineStyle {
    pub ink: Ink,
    /// In the canvas's rows.
    pub width: f32,
    /// By how many samples' width it is moved towards the eye, out of the surface that it lies in.
    pub lift: f32,
    /// The share of its brightness that it keeps where it is hidden.
    pub hidden: f32,
    /// Whether it grows darker with distance.
    pub is_depth_cued: bool,
}

struct Segment {
    /// x and y in samples, and depth.
    ends: [Vec3; 2],
    style: LineStyle,
}

/// A canvas and what is to be drawn on it.
#[derive(Default)]
pub struct LineLayer {
    pub canvas: Canvas,
    segments: Vec<Segment>,
}

impl LineLayer {
    pub fn clear(&mut self) {
        self.segments.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.segments.is_empty()
    }

    pub fn reserve(&mut self, segments: usize) {
        self.segments.reserve(segments.min(1 << 16));
    }

    /// Adds a dot, or a segment of any length.
    #[inline]
    pub fn add(&mut self, level: SimdLevel, ends: [Vec3; 2], frustum: &Frustum, style: LineStyle) {
        self.segments.extend(project(level, ends, frustum).map(|ends| Segment { ends, style }));
    }

    /// Adds an edge of a mesh, unless `style` has none for it. One that stays within half a pixel adds
    /// nothing to its neighbours, and `style` is not even asked.
    #[inline(always)]
    pub fn add_edge(
        &mut self,
        level: SimdLevel,
        ends: [Vec3; 2],
        frustum: &Frustum,
        style: impl FnOnce() -> Option<LineStyle>,
    ) {
        let cell = |end: Vec3| ((end.xy() + 0.5) * self.canvas.scale * 2.0).as_ivec2();
        if let Some(ends) = project(level, ends, frustum).filter(|&[from, to]| cell(from) != cell(to)) {
            self.segments.extend(style().map(|style| Segment { ends, style }));
        }
    }

    /// Draws on the canvas's rows. `cue` gives the brightness at a depth.
    pub fn draw(&mut self, buffer: &VisibilityBuffer, view: &ViewProjection, cue: impl Fn(f32) -> f32) {
        for Segment { ends, style } in &self.segments {
            let shade = |point: Vec3| {
                let lift = style.lift * view.step.abs().max_element();
                let lifted = if view.orthographic { point.z + lift } else { point.z * (1.0 + lift) };
                let brightness = if is_in_sight(buffer, point.xy(), lifted) { 1.0 } else { style.hidden };
                let brightness = if style.is_depth_cued { brightness * cue(point.z) } else { brightness };
                (brightness > 0.0).then(|| style.ink.dimmed(brightness))
            };
            walk(&mut self.canvas, *ends, style.width, view.sample_aspect(), shade);
        }
    }
}

#[inline(always)]
fn project(level: SimdLevel, ends: [Vec3; 2], frustum: &Frustum) -> Option<[Vec3; 2]> {
    match (project_unclipped(ends[0], frustum), project_unclipped(ends[1], frustum)) {
        (Some(from), Some(to)) => Some([from, to]),
        _ => project_clipped(level, ends, frustum),
    }
}

/// `None` if the point would have to be clipped.
#[inline(always)]
fn project_unclipped(point: Vec3, frustum: &Frustum) -> Option<Vec3> {
    let (point, [x, y, z, w]) = (point.extend(1.0), frustum.rows);
    let clip = Mat4::from_cols(x, y, z, w).transpose() * point;
    let on_screen = (clip / clip.w).truncate();
    let is_kept = frustum.cut.is_none_or(|cut| cut.dot(point) >= 0.0);
    (is_kept && clip.w >= frustum.near && on_screen.xy().abs().cmple(Vec2::splat(GUARD)).all())
        .then_some(on_screen)
}

#[cold]
fn project_clipped(level: SimdLevel, ends: [Vec3; 2], frustum: &Frustum) -> Option<[Vec3; 2]> {
    let ends = dispatch!(level, simd => clip::segment(simd, ends, frustum))?;
    Some(ends.map(|end| end.position().extend(end.depth)))
}

/// A point on a plane lies between the four samples around it, and so is no farther than all of them,
/// however steep the plane.
#[inline]
fn is_in_sight(buffer: &VisibilityBuffer, at: Vec2, depth: f32) -> bool {
    let first = at.floor().as_ivec2();
    let Rect { min, max } = buffer.tile.rect;
    if first.cmplt(min).any() || (first + 1).cmpge(max).any() {
        return [IVec2::ZERO, IVec2::ONE]
            .iter()
            .all(|&step| buffer.at(first + step).is_none_or(|held| held.0 <= depth));
    }
    let stride = buffer.tile.stride * LANES;
    let around = &buffer.flat_depth()[(first.y - min.y) as usize * stride + (first.x - min.x) as usize..];
    around[0].min(around[1]).min(around[stride].min(around[stride + 1])) <= depth
}

/// Steps one pixel at a time along the segment's longer axis. On dots it takes the nearest across
/// (Bresenham, 1965). On pixels it shares the ink by how much of each is covered (Wu, 1991).
#[inline]
fn walk(
    canvas: &mut Canvas,
    ends: [Vec3; 2],
    width: f32,
    sample_aspect: f32,
    shade: impl Fn(Vec3) -> Option<Ink>,
) {
    let [from, to] = ends.map(|end| canvas.place_of(end.xy()));
    let run = to - from;
    let half_size = Vec2::new(canvas.scale.x / (canvas.scale.y * sample_aspect), 1.0) * width / 2.0;
    let (top, bottom) = (canvas.rows.start as f32 - half_size.y - 1.0, canvas.rows.end as f32 + half_size.y);
    if from.y.max(to.y) < top || from.y.min(to.y) > bottom {
        return;
    }
    let (along, across) = if run.x.abs() > run.y.abs() { (0, 1) } else { (1, 0) };
    let per_step = if run[along] == 0.0 { 0.0 } else { run[along].recip() };
    // A slanted line is wider along an axis than it is across itself.
    let half_width = half_size[across].hypot(half_size[along] * run[across] * per_step);
    let cap = (half_size[along] - 0.5).max(0.0);
    let mut first = (from[along].min(to[along]) - cap).round();
    let mut last = (from[along].max(to[along]) + cap).round();
    if along == 1 {
        (first, last) = (first.max(canvas.rows.start as f32), last.min(canvas.rows.end as f32 - 1.0));
    } else {
        (first, last) = (first.max(0.0), last.min(canvas.width() as f32 - 1.0));
    }

    for step in first as i32..=last as i32 {
        let share = ((step as f32 - from[along]) * per_step).clamp(0.0, 1.0);
        let middle = from + run * share;
        if middle.y < top || middle.y > bottom {
            continue;
        }
        let Some(ink) = shade(ends[0].lerp(ends[1], share)) else { continue };
        let reach = if canvas.is_dots { (half_size[across] - 0.5).max(0.0) } else { half_width };
        for other in (middle[across] - reach).round() as i32..=(middle[across] + reach).round() as i32 {
            let offset = other as f32 - middle[across];
            let covered =
                if canvas.is_dots { 1.0 } else { (offset + 0.5).min(reach) - (offset - 0.5).max(-reach) };
            let new = Ink { coverage: (f32::from(ink.coverage) * covered + 0.5) as u8, ..ink };
            let at = if along == 0 { IVec2::new(step, other) } else { IVec2::new(other, step) };
            if let Some(held) = canvas.pixel(at).filter(|held| new.outranks(**held)) {
                *held = new;
            }
        }
    }
}
