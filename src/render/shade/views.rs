//! The debug views, which put other things than materials on the surface.

use glam::{Mat3A, Vec3};

use super::Shader;
use super::fragment::Fragment;
use super::surface::{Surface, unit_range};
use crate::color;
use crate::render::wide::*;

pub const PLAIN_GREY: Vec3 = Vec3::splat(0.5);

/// Hues a golden angle apart, so that neighbouring numbers differ most.
pub fn object_color(object: usize) -> Vec3 {
    let hue = (object % 1024) as f32 * 2.399_963 + 0.6;
    Vec3::from([0.0, 1.0, 2.0].map(|third| {
        let wave = (hue - third * std::f32::consts::TAU / 3.0).cos();
        color::to_linear(0.64 + 0.3 * wave)
    }))
}

impl Shader<'_> {
    /// Near is white, and the far end of what shows is dark grey.
    #[simd]
    pub fn paint_depth<S: Simd>(&self, _: S, fragments: &mut [Fragment<S>]) {
        let (near, far) = self.depth_range;
        for fragment in fragments {
            let share = unit_range((-fragment.position(self.lens).z - near) / (far - near).max(1e-4));
            fragment.color = Vectors::grey(share.mul_add(-0.8, 1.0));
        }
    }

    /// The mesh's own normals, not turned to the eye, so that a flipped face shows.
    #[simd]
    pub fn paint_normals<S: Simd>(&self, simd: S, fragments: &mut [Fragment<S>]) {
        let to_world = Mat3A::from_mat4(self.lens.world_to_view).transpose();
        for fragment in fragments {
            fragment.color = Vectors::grey(splat(simd, 0.5))
                .plus(fragment.normal.transform(&to_world), fragment.side * 0.5);
        }
    }

    /// Eight squares a side, redder with u and greener with v.
    #[simd]
    pub fn paint_checker<S: Simd>(&self, simd: S, fragments: &mut [Fragment<S>], surface: &Surface) {
        surface.interpolate_uvs(simd, fragments, 0);
        for fragment in fragments {
            let mut pattern = splat(simd, 1.0);
            for axis in 0..2 {
                // A square wave from a triangle wave, as steep as the sample's width allows.
                let (phase, steps) = (fragment.uv[axis] * 4.0 - 0.25, fragment.uv_steps);
                let triangle = (phase - phase.round_ties_even()).abs().mul_add(-4.0, 1.0);
                let width = steps[0][axis].abs().max(steps[1][axis].abs()).mul_add(8.0, 1e-6);
                pattern *= (triangle / width).max(-1.0).min(1.0);
            }
            let [u, v] = fragment.uv;
            let (red, green) = (unit_range(u - u.floor()), unit_range(v - v.floor()));
            let tint = Vectors::new(
                red.mul_add(0.85, 0.12),
                green.mul_add(0.85, 0.12),
                (red + green).mul_add(-0.4, 0.92),
            );
            fragment.color = tint * pattern.mul_add(0.42, 0.58);
        }
    }

    /// Red where a face looks down more steeply than the limit, unless it lies on the bed.
    #[simd]
    pub fn paint_overhang<S: Simd>(&self, simd: S, fragments: &mut [Fragment<S>], surface: &Surface) {
        const BED_TOLERANCE: f32 = 0.002;
        // A face modelled at exactly the limit passes.
        let limit = -(self.settings.overhang_degrees + 0.05).min(89.9).to_radians().sin();
        let height = self.lens.world_to_view.inverse().row(1);
        for fragment in fragments {
            let upward = surface.face_normal(fragment).along(self.lights.up);
            let on_bed = fragment.position(self.lens).apply(height).simd_lt(self.stage.floor + BED_TOLERANCE)
                & upward.simd_lt(-0.99);
            let marked = (upward.simd_lt(limit) & !on_bed).select(splat(simd, 1.0), splat(simd, 0.0));
            // Brighter than paint can be, as undersides get little light.
            fragment.color = fragment.color.mix(Vectors::splat(simd, Vec3::new(4.0, 0.03, 0.0)), marked);
        }
    }

    /// Draws edges over the lit surface or, if `alone`, in its place.
    ///
    /// A weight over the length of its gradient on the screen is the distance to the opposite
    /// edge, so lines are equally wide near and far.
    #[simd]
    pub fn draw_wires<S: Simd>(&self, simd: S, fragments: &mut [Fragment<S>], alone: bool) {
        let (pixel, aspect) = (self.aa as f32, self.lens.sample_aspect());
        for fragment in fragments {
            let ([u, v], [across, down]) = (fragment.weights, fragment.weight_steps);
            let third = (1.0 - u - v, across[0] + across[1], down[0] + down[1]);
            let (mut distance, mut height) = (splat(simd, f32::MAX), splat(simd, 0.0));
            for (weight, across, down) in [(u, across[0], down[0]), (v, across[1], down[1]), third] {
                let this_height =
                    (across * across).mul_add(1.0 / (aspect * aspect), down * down).sqrt().recip();
                (distance, height) = (distance.min(weight * this_height), height.max(this_height));
            }
            // Lines would fill small triangles. There they grow thinner, and at last give way to an
            // even haze, whose shading still shows the form.
            let distinct = smoothstep(pixel, 3.5 * pixel, height);
            let half_width = (height / 16.0).min(pixel / 2.0);
            let line = unit_range(half_width + 0.5 - distance).min(half_width * 2.0);
            if alone {
                let light = fragment.color.y.mul_add(1.0 - distinct * 0.45, distinct * 0.35) * 1.6;
                fragment.color = Vectors::splat(simd, Vec3::new(0.42, 0.85, 1.0)) * light;
                fragment.alpha = mix(splat(simd, 0.36), line, distinct);
            } else {
                let is_dark = smoothstep(0.05, 0.02, fragment.color.along(Vec3::new(0.21, 0.72, 0.07)));
                let ink = Vectors::splat(simd, Vec3::new(0.004, 0.008, 0.02))
                    .plus_each(Vec3::new(0.1, 0.16, 0.22), is_dark);
                fragment.color = fragment.color.mix(ink, line * 0.92);
            }
        }
    }
}
