//! Annotations: the caller's marks, and normals drawn as lines.

use glam::{Mat3, Vec3};

use super::{Colors, Composer, put_colors};
use crate::color;
use crate::render::camera::Lens;
use crate::render::lanes::*;
use crate::render::model::Model;
use crate::render::raster::clip::{self, Frustum};
use crate::render::raster::project::Corner;
use crate::render::raster::samples::{Rect, Window};
use crate::render::raster::sink::{Sink, Tag};
use crate::render::raster::stroke::{self, Pen};
use crate::render::{Mark, Settings};

/// A mark on the screen.
struct Stroke {
    ends: [Corner; 2],
    pen: Pen,
    rect: Rect,
    color: Vec3,
    on_top: bool,
}

#[derive(Default)]
pub struct Marks(Vec<Stroke>);

impl Marks {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Projects this frame's marks, and returns the rectangle around them.
    #[simd]
    pub fn project<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        settings: &Settings,
        lens: &Lens,
        aa: usize,
    ) -> Rect {
        self.0.clear();
        if settings.marks.is_empty() && !settings.normal_lines {
            return Rect::EMPTY;
        }
        let frustum = Frustum::new(lens.world_to_screen * model.to_world(), None);
        let mut add = |mark: &Mark| {
            if let Some(ends) = clip::segment(simd, mark.ends, &frustum) {
                let pen = Pen { radius: (mark.width.min(64.0) * aa as f32 / 2.0).max(0.5), ..Pen::new(lens) };
                let as_data = Vec3::from(mark.color.map(f32::from)) / 255.0;
                let color = if settings.view.is_data() { as_data } else { color::linear_rgb(mark.color) };
                self.0.push(Stroke { ends, pen, rect: pen.around(ends), color, on_top: mark.on_top });
            }
        };
        if settings.normal_lines {
            normal_lines(model, lens.sample_width * aa as f32, &mut add);
        }
        settings.marks.iter().for_each(add);
        self.0.iter().fold(Rect::EMPTY, |all, stroke| all.union(stroke.rect))
    }
}

/// As many normals as the model has room for on the screen, each coloured by its direction.
fn normal_lines(model: &Model, pixel_width: f32, mut add: impl FnMut(&Mark)) {
    let (scene, to_world) = (model.scene(), model.to_world());
    let shown = || (0..scene.instances.len()).filter(|&number| !model.is_hidden(number));
    let sources = |number| match model.posed(number) {
        posed if posed.normals.is_empty() => posed.mesh.triangles.len(),
        posed => posed.normals.len(),
    };
    let room = (0.1 / (pixel_width * pixel_width)).clamp(200.0, 20_000.0) as u64;
    let keep_one_in = shown().map(sources).sum::<usize>() as f64 / room as f64;
    let length = (5.0 * pixel_width).clamp(0.06, 0.2) / to_world.x_axis.length();

    let mut next = 0.0f64;
    for number in shown() {
        let (posed, transform) = (model.posed(number), model.pose().transforms[number]);
        let normal_matrix = Mat3::from_mat4(transform).inverse().transpose();
        while (next as usize) < sources(number) {
            let (start, normal) = if let Some(&normal) = posed.normals.get(next as usize) {
                (posed.positions[next as usize], normal)
            } else {
                let [a, b, c] =
                    posed.mesh.triangles[next as usize].map(|vertex| posed.positions[vertex as usize]);
                ((a + b + c) / 3.0, (b - a).cross(c - a))
            };
            let (start, normal) =
                (transform.transform_point3(start), (normal_matrix * normal).normalize_or_zero());
            let tint = to_world.transform_vector3(normal).normalize_or_zero() * 0.45 + 0.55;
            let color = tint.to_array().map(color::to_byte);
            add(&Mark { ends: [start, start + normal * length], color, width: 0.8, on_top: false });
            // An uneven step keeps a regular mesh from showing its normals in a few stripes.
            next += 1f64.max(keep_one_in * (0.5 + (next * 0.618_034).fract()));
        }
        next -= sources(number) as f64;
    }
}

struct Paint<'a> {
    stroke: &'a Stroke,
    strip: &'a Window,
    /// Added to the stroke's closeness, so that an edge of the model is not half buried in it.
    lift: f32,
    orthographic: bool,
    closeness: &'a [Block],
    colors: &'a mut [Colors],
}

impl Sink for Paint<'_> {
    #[inline(always)]
    fn put<S: Simd>(&mut self, block: usize, mut inside: Mask<S>, closeness: Floats<S>, _: Tag) {
        let simd = closeness.simd;
        if !self.stroke.on_top {
            let lifted =
                if self.orthographic { closeness + self.lift } else { closeness * (1.0 + self.lift) };
            inside &= lifted.simd_ge(self.closeness[block].load(simd));
        }
        let (color, block) =
            (Vectors::splat(simd, self.stroke.color), self.strip.dense_block(self.strip.first_sample(block)));
        put_colors(&mut self.colors[block], inside, [color.x, color.y, color.z, splat(simd, 1.0)]);
    }
}

impl Composer<'_> {
    #[inline(never)]
    #[simd]
    pub(super) fn paint_marks<S: Simd>(&self, simd: S, colors: &mut [Colors], strip: &Window) {
        let (samples, lens) = (&self.pass.samples, self.shader.lens);
        let closeness = &samples.closeness[samples.window.blocks_of(strip)];
        for stroke in &self.marks.0 {
            if stroke.rect.min.y < strip.rect.max.y && stroke.rect.max.y > strip.rect.min.y {
                let lift = 3.0 * stroke.pen.radius * -lens.step.y;
                let mut paint =
                    Paint { stroke, strip, lift, orthographic: lens.orthographic, closeness, colors };
                stroke::line(simd, stroke.ends, &stroke.pen, 0, strip, &mut paint);
            }
        }
    }
}
