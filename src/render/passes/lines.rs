//! Annotations: the caller's marks, and normals drawn as lines.

use glam::{Mat3, Vec3};

use super::strip::{ColorBlock, Strip, put_colors};
use crate::color;
use crate::render::geometry::clip;
use crate::render::geometry::project::{Frustum, ScreenVertex};
use crate::render::geometry::rect::Rect;
use crate::render::geometry::stroke_width::StrokeWidth;
use crate::render::geometry::transform::ViewProjection;
use crate::render::model::Model;
use crate::render::raster::line;
use crate::render::raster::sink::{Sink, Tag};
use crate::render::raster::tile::Tile;
use crate::render::raster::visibility::VisibilityBuffer;
use crate::render::settings::{Mark, Settings};
use crate::render::simd::*;

/// A mark on the screen.
struct Stroke {
    ends: [ScreenVertex; 2],
    width: StrokeWidth,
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
        view: &ViewProjection,
        aa: usize,
        is_data: bool,
    ) -> Rect {
        self.0.clear();
        if settings.marks.is_empty() && !settings.normal_lines {
            return Rect::EMPTY;
        }
        let frustum = Frustum::new(view.world_to_screen * model.to_world(), view.near, None);
        let mut add = |mark: &Mark| {
            if let Some(ends) = clip::segment(simd, mark.ends, &frustum) {
                let width = StrokeWidth {
                    radius: (mark.width.min(64.0) * aa as f32 / 2.0).max(0.5),
                    ..StrokeWidth::new(view)
                };
                let as_data = Vec3::from(mark.color.map(f32::from)) / 255.0;
                let color = if is_data { as_data } else { color::linear_rgb(mark.color) };
                self.0.push(Stroke { ends, width, rect: width.around(ends), color, on_top: mark.on_top });
            }
        };
        if settings.normal_lines {
            normal_lines(model, view.sample_width * aa as f32, &mut add);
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
    strip: &'a Tile,
    /// Added to the stroke's depth, so that an edge of the model is not half buried in it.
    lift: f32,
    orthographic: bool,
    depth: &'a [Block],
    colors: &'a mut [ColorBlock],
}

impl Sink for Paint<'_> {
    #[inline(always)]
    fn put<S: Simd>(&mut self, block: usize, mut inside: mask32x8<S>, depth: f32x8<S>, _: Tag) {
        let simd = depth.simd;
        if !self.stroke.on_top {
            let lifted = if self.orthographic { depth + self.lift } else { depth * (1.0 + self.lift) };
            inside &= lifted.simd_ge(self.depth[block].load(simd));
        }
        let (color, block) =
            (Vec3x8::splat(simd, self.stroke.color), self.strip.dense_block(self.strip.first_sample(block)));
        put_colors(&mut self.colors[block], inside, [color.x, color.y, color.z, f32x8::splat(simd, 1.0)]);
    }
}

impl Marks {
    #[inline(never)]
    #[simd]
    pub fn draw<S: Simd>(
        &self,
        simd: S,
        samples: &VisibilityBuffer,
        view: &ViewProjection,
        strip: &mut Strip,
    ) {
        let Strip { tile: strip, colors } = strip;
        let depth = &samples.depth[samples.tile.blocks_of(strip)];
        for stroke in &self.0 {
            if stroke.rect.min.y < strip.rect.max.y && stroke.rect.max.y > strip.rect.min.y {
                let lift = 3.0 * stroke.width.radius * -view.step.y;
                let mut paint = Paint { stroke, strip, lift, orthographic: view.orthographic, depth, colors };
                line::scan(simd, stroke.ends, &stroke.width, 0, strip, &mut paint);
            }
        }
    }
}
