//! From Gaussians in space to ellipses on the screen (Zwicker et al., "EWA Volume Splatting", 2001).

use glam::{Vec2, Vec3, Vec4Swizzles};

use super::harmonics::view_dependent;
use crate::render::geometry::draws::Draw;
use crate::render::geometry::transform::ViewProjection;
use crate::render::prepare::part::Lod;
use crate::render::simd::*;
use crate::scene::Splats;

/// The variance, in pixels squared, that trainers add to every splat.
const BLUR: f32 = 0.3;
/// The rows of the smallest picture that a scene is taken to have been trained on.
const TRAINED_ROWS: f32 = 480.0;
/// A splat ends where its alpha falls below this, or for a faint one below a share of its peak.
const LEAST_ALPHA: f32 = 1.0 / 255.0;
const LEAST_SHARE: f32 = 1.0 / 24.0;
/// What 1 is in [`Ellipse::color`].
pub const COLOR_UNIT: f32 = 510.0;

/// A splat on the screen. At an offset (x, y) from its centre, its alpha is 2 to the power of
/// `peak + xx·x² + xy·x·y + yy·y²`.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Ellipse {
    pub center: Vec2,
    /// `[xx, xy, yy]`
    pub conic: [f32; 3],
    pub peak: f32,
    /// Red, green and blue in display values, ten bits each.
    pub color: u32,
    /// How many eighths of a sample it reaches across and down, sixteen bits each.
    pub reach: u32,
}

/// An ellipse's turn in a band of rows.
#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub depth: f32,
    pub ellipse: u32,
}

/// The power of 2 at which a splat of this `peak` ends.
#[inline(always)]
pub fn cutoff(peak: f32) -> f32 {
    let faint = peak + LEAST_SHARE.log2();
    if faint < LEAST_ALPHA.log2() { faint } else { LEAST_ALPHA.log2() }
}

/// The ellipses of some of a frame's splats.
#[derive(Default)]
// Threads fill neighbouring ones, whose lengths must not share a cache line.
#[repr(align(128))]
pub struct Ellipses {
    pub list: Vec<Ellipse>,
    /// For each band of rows, those that touch it.
    pub bands: Vec<Vec<Entry>>,
}

/// Splats of one draw, and how they are seen.
pub struct SplatSource<'a> {
    pub positions: &'a [Vec3],
    pub splats: &'a Splats,
    pub draw: &'a Draw,
    pub view: &'a ViewProjection,
    pub aa: usize,
    /// Added to each [`Entry::ellipse`].
    pub first_number: u32,
    pub band_shift: u32,
}

impl SplatSource<'_> {
    /// Projects the splats `numbers`, of which the first `count` are real.
    #[inline(always)]
    pub fn project<S: Simd>(&self, simd: S, numbers: &[u32; WIDE], count: usize, out: &mut Ellipses) {
        let Self { draw, view, .. } = *self;
        let [row_x, row_y, row_z, row_w] = draw.frustum.rows;
        let size = view.size.as_vec2();
        let center = gather_threes_wide(simd, self.positions, numbers);
        let w = center.apply(row_w);
        let mut shows = w.simd_ge(draw.frustum.near.max(4.0 * view.near)) & w.simd_lt(draw.far);
        if let Some(cut) = draw.frustum.cut {
            shows &= center.apply(cut).simd_ge(0.0);
        }
        if shows.all_false() {
            return;
        }
        let per_w = w.recip();
        let (x, y) = (center.apply(row_x) * per_w, center.apply(row_y) * per_w);

        // Near its centre the projection is linear. Far off the screen that would smear it without end.
        let gradient_x = Vec3x16::splat(simd, row_x.xyz())
            .add_scaled(-row_w.xyz(), x.max(-0.15 * size.x).min(1.15 * size.x));
        let gradient_y = Vec3x16::splat(simd, row_y.xyz())
            .add_scaled(-row_w.xyz(), y.max(-0.15 * size.y).min(1.15 * size.y));
        let gaussians = Gaussians::gather(self.splats, numbers);
        let (rotation, scale) = (gaussians.rotation(simd), gaussians.scale.load(simd) * per_w);
        let (along_x, along_y) =
            (unrotate(rotation, gradient_x) * scale, unrotate(rotation, gradient_y) * scale);
        let (xx, xy, yy) = (along_x.dot(along_x), along_x.dot(along_y), along_y.dot(along_y));
        // As a square it cannot come out negative for a needle.
        let bare = along_x.cross(along_y);
        let bare = bare.dot(bare);

        // The trainers' blur is part of the scene. What more it takes not to fall between this picture's
        // samples is taken from the opacity, so that a splat keeps its weight (Yu et al., "Mip-Splatting", 2024).
        let trained_y = BLUR * (size.y / TRAINED_ROWS).min(self.aa as f32).powi(2);
        let trained_x = trained_y / view.sample_aspect().powi(2);
        let (blur_x, blur_y) = (trained_x.max(BLUR), trained_y.max(BLUR));
        let trained = xx.mul_add(trained_y, yy.mul_add(trained_x, bare + trained_x * trained_y));
        let determinant = xx.mul_add(blur_y, yy.mul_add(blur_x, bare + blur_x * blur_y));
        let per_determinant = determinant.recip();
        let (xx, yy) = (xx + blur_x, yy + blur_y);
        let mut alpha = gaussians.opacity.load(simd) * (trained * per_determinant).sqrt();
        if matches!(draw.lod, Lod::Coarse(_)) {
            // Its members would have hidden each other in part.
            alpha /= alpha.mul_add(0.3, 1.0);
        }

        let peak = log2(alpha);
        let sigmas2 = (peak - LEAST_ALPHA.log2()).max(-LEAST_SHARE.log2()) * (2.0 * std::f32::consts::LN_2);
        let (half_width, half_height) = ((xx * sigmas2).sqrt(), (yy * sigmas2).sqrt());
        let (top, bottom) = ((y - half_height).ceil().max(0.0), (y + half_height).floor().min(size.y - 1.0));
        shows &= alpha.simd_gt(2e-4)
            & top.simd_le(bottom)
            & (x + half_width).simd_ge(0.0)
            & (x - half_width).simd_le(size.x - 1.0);
        let lanes = shows.to_bitmask() & ((1 << count) - 1);
        if lanes == 0 {
            return;
        }

        let mut color = gaussians.color.load(simd);
        if self.splats.coefficients() > 0 {
            let sight = center * f32x16::splat(simd, draw.eye.w) - Vec3x16::splat(simd, draw.eye.xyz());
            color = color + view_dependent(simd, self.splats, numbers, sight.normalize());
        }
        let color = quantize(color.x, COLOR_UNIT, 10)
            | quantize(color.y, COLOR_UNIT, 10) << 10
            | quantize(color.z, COLOR_UNIT, 10) << 20;
        let reach = quantize(half_width, 8.0, 16) | quantize(half_height, 8.0, 16) << 16;
        let (color, reach) = (color.to_array(), reach.to_array());
        let exponent = per_determinant * (-0.5 * std::f32::consts::LOG2_E);
        let conic =
            [(yy * exponent).to_array(), (xy * exponent * -2.0).to_array(), (xx * exponent).to_array()];
        let first_band = (top.to_int::<i32x16<S>>() >> self.band_shift).to_array();
        let last_band = (bottom.to_int::<i32x16<S>>() >> self.band_shift).to_array();
        let (x, y, peak, depth) =
            (x.to_array(), y.to_array(), peak.to_array(), (center.apply(row_z) * per_w).to_array());
        for lane in set_bits(lanes).map(|lane| lane % WIDE) {
            let entry = Entry { depth: depth[lane], ellipse: self.first_number + out.list.len() as u32 };
            out.list.push(Ellipse {
                center: Vec2::new(x[lane], y[lane]),
                conic: [conic[0][lane], conic[1][lane], conic[2][lane]],
                peak: peak[lane],
                color: color[lane] as u32,
                reach: reach[lane] as u32,
            });
            out.bands[first_band[lane] as usize..=last_band[lane] as usize]
                .iter_mut()
                .for_each(|band| band.push(entry));
        }
    }
}

/// The nearest whole number of 1/`unit` that fits so many bits.
#[inline(always)]
fn quantize<S: Simd>(value: f32x16<S>, unit: f32, bits: u32) -> i32x16<S> {
    value.mul_add(unit, 0.5).max_precise(0.0).min(((1 << bits) - 1) as f32).to_int()
}

/// Sixteen Gaussians, field by field.
#[derive(Default)]
struct Gaussians {
    scale: Wide3,
    /// Two 16-bit parts of the quaternion in each.
    rotation: [WideWords; 2],
    color: Wide3,
    opacity: Wide,
}

impl Gaussians {
    #[inline(always)]
    fn gather(splats: &Splats, numbers: &[u32; WIDE]) -> Self {
        let mut all = Self::default();
        for (lane, &number) in numbers.iter().enumerate() {
            let gaussian = &splats.gaussians[number as usize];
            all.scale.set_lane(lane, gaussian.scale.into());
            all.color.set_lane(lane, gaussian.color.into());
            all.opacity.0[lane] = gaussian.opacity;
            let [x, y, z, w] = gaussian.rotation.map(|part| u32::from(part as u16));
            (all.rotation[0].0[lane], all.rotation[1].0[lane]) = (x | y << 16, z | w << 16);
        }
        all
    }

    /// The quaternion's vector and its scalar.
    #[inline(always)]
    fn rotation<S: Simd>(&self, simd: S) -> (Vec3x16<S>, f32x16<S>) {
        let (xy, zw): (i32x16<S>, i32x16<S>) =
            (self.rotation[0].load(simd).bitcast(), self.rotation[1].load(simd).bitcast());
        (
            Vec3x16::new((xy << 16 >> 16).to_float(), (xy >> 16).to_float(), (zw << 16 >> 16).to_float()),
            (zw >> 16).to_float(),
        )
    }
}

/// Turns a vector back by a quaternion of any length, into the Gaussian's own axes.
#[inline(always)]
fn unrotate<S: Simd>((axis, scalar): (Vec3x16<S>, f32x16<S>), vector: Vec3x16<S>) -> Vec3x16<S> {
    let twice = 2.0 / (scalar.mul_add(scalar, axis.dot(axis)) + 1e-3);
    let across = vector.cross(axis);
    vector.add_scaled(across.cross(axis).add_scaled(across, scalar), twice)
}
