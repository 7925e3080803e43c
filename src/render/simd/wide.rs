//! Sixteen values at a time: two blocks side by side. Shading is mostly arithmetic, so it gains from
//! the widest registers, where the rasterizer would only test more samples outside its triangles.

use bytemuck::Pod;
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16, i32x16, u32x8, u32x16};
use glam::Vec3;

use super::lanes::{LANES, gather_fours, gather_threes, saturate, scaled};
use super::vectors::{Vec3Lanes, Vec3x16};

pub const WIDE: usize = 2 * LANES;

/// Sixteen floats in memory: one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Wide(pub [f32; WIDE]);

impl Wide {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, values: f32x16<S>) {
        values.store_array(&mut self.0);
    }

    /// The first or the second block.
    #[inline(always)]
    pub fn half<S: Simd>(&self, simd: S, half: usize) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0.as_chunks().0[half])
    }
}

/// The same for whole numbers.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct WideWords(pub [u32; WIDE]);

impl WideWords {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u32x16<S> {
        u32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, values: u32x16<S>) {
        values.store_array(&mut self.0);
    }

    #[inline(always)]
    pub fn half<S: Simd>(&self, simd: S, half: usize) -> u32x8<S> {
        u32x8::load_array_ref(simd, &self.0.as_chunks().0[half])
    }
}

/// Sixteen vectors or colours in memory.
pub type Wide3 = Vec3Lanes<Wide>;

impl Wide3 {
    pub fn all(vector: Vec3) -> Self {
        Self { x: Wide([vector.x; WIDE]), y: Wide([vector.y; WIDE]), z: Wide([vector.z; WIDE]) }
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Vec3x16<S> {
        Vec3x16::new(self.x.load(simd), self.y.load(simd), self.z.load(simd))
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, values: Vec3x16<S>) {
        self.x.store(values.x);
        self.y.store(values.y);
        self.z.store(values.z);
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x.0[lane], self.y.0[lane], self.z.0[lane])
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, value: Vec3) {
        [self.x.0[lane], self.y.0[lane], self.z.0[lane]] = value.to_array();
    }
}

/// Clamps to 0..=1, and a NaN to 0.
#[inline(always)]
pub fn unit_range<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    x.max_precise(0.0).min(1.0)
}

/// 1 or -1, as the sign of `x`.
#[inline(always)]
pub fn sign<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    f32x16::splat(x.simd, 1.0).copysign(x)
}

/// One value for each block.
#[inline(always)]
pub fn splat_each<S: Simd, V: SimdSplit<S>>(simd: S, low: V::Element, high: V::Element) -> V {
    V::Split::splat(simd, low).combine(V::Split::splat(simd, high))
}

/// Each block's four channels.
#[inline(always)]
pub fn split_channels<S: Simd>([red, green, blue, alpha]: [f32x16<S>; 4]) -> [[f32x8<S>; 4]; 2] {
    let (red, green, blue, alpha) = (red.split(), green.split(), blue.split(), alpha.split());
    [[red.0, green.0, blue.0, alpha.0], [red.1, green.1, blue.1, alpha.1]]
}

/// Rises smoothly from 0 at `low` to 1 at `high`.
#[inline(always)]
pub fn smoothstep<S: Simd>(low: f32, high: f32, x: f32x16<S>) -> f32x16<S> {
    let t = saturate((x - low) * (1.0 / (high - low)));
    t * t * t.mul_add(-2.0, 3.0)
}

/// Coefficients run from the constant term up.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(x: f32x16<S>, coefficients: [f32; N]) -> f32x16<S> {
    let mut sum = f32x16::splat(x.simd, coefficients[N - 1]);
    for power in (0..N - 1).rev() {
        sum = sum.mul_add(x, coefficients[power]);
    }
    sum
}

/// 2 to a power below 100, within 0.02%. The whole part goes straight into the exponent bits.
#[inline(always)]
pub fn exp2<S: Simd>(power: f32x16<S>) -> f32x16<S> {
    // The floor keeps later products clear of slow subnormal numbers.
    let power = power.max(-40.0);
    let whole = power.floor();
    let fraction = polynomial(power - whole, [0.999_893_1, 0.696_456_7, 0.224_339, 0.079_204_29]);
    (fraction.bitcast::<i32x16<S>>() + (whole.to_int::<i32x16<S>>() << 23)).bitcast()
}

/// 1/√x within 3.5%: halving and negating a float's bits does that to its exponent.
#[inline(always)]
pub fn rough_inverse_root<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    (0x5f37_642f - (x.bitcast::<i32x16<S>>() >> 1)).bitcast()
}

/// The logarithm to base 2 of a positive number, within 0.0002: its exponent, and a fit for the rest.
#[inline(always)]
pub fn log2<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let bits = x.bitcast::<i32x16<S>>();
    let fraction = (bits & 0x007f_ffff).to_float::<f32x16<S>>() * (1.0 / (1 << 23) as f32);
    ((bits >> 23) - 127).to_float::<f32x16<S>>()
        + polynomial(fraction, [0.000_087, 1.437_705, -0.674_946, 0.318_683, -0.081_618])
}

/// A cosine to a power, from its square 1 - t, within 3% of the peak from a power of 4 up.
///
/// With k = exponent/32, the power is ((1 - t)^k)^16, and a short series serves for the inner one.
#[inline(always)]
pub fn cosine_power<S: Simd>(cosine2: f32x16<S>, exponent: f32) -> f32x16<S> {
    let (t, k) = (1.0 - cosine2, exponent / 32.0);
    // The floor keeps the squares clear of slow subnormal numbers.
    let mut power = polynomial(t, [1.0, -k, -k * (1.0 - k).max(0.0) * 0.85]).max(0.1);
    for _ in 0..4 {
        power *= power;
    }
    power
}

/// The sRGB curve within a fifth of an 8-bit step, as a polynomial in the square root.
#[inline(always)]
pub fn encode_srgb<S: Simd>(linear: f32x16<S>) -> f32x16<S> {
    let curve =
        polynomial(linear.sqrt(), [-0.037_006_52, 1.447_919, -0.944_918_4, 0.842_852_7, -0.309_592_6]);
    linear.simd_lt(0.003_130_8).select(linear * 12.92, curve)
}

/// The inverse, within a third of a step.
#[inline(always)]
pub fn decode_srgb<S: Simd>(srgb: f32x16<S>) -> f32x16<S> {
    let curve = polynomial(srgb, [0.001_550_105, 0.014_175_71, 0.656_299_6, 0.330_522_1]);
    srgb.simd_lt(0.04045).select(srgb * (1.0 / 12.92), curve)
}

/// Byte `channel` of each packed colour, from 0 to 255.
#[inline(always)]
pub fn unpack_channel<S: Simd>(colors: i32x16<S>, channel: u32) -> f32x16<S> {
    ((colors >> (8 * channel)) & 255).to_float()
}

/// As [`gather_fours`].
#[inline(always)]
pub fn gather_fours_wide<S: Simd>(floats: &[f32], starts: u32x16<S>) -> Option<[f32x16<S>; 4]> {
    let (low, high) = starts.split();
    let low = gather_fours(starts.simd, floats, scaled(&low.to_array(), 1))?;
    let high = gather_fours(starts.simd, floats, scaled(&high.to_array(), 1))?;
    Some([low[0].combine(high[0]), low[1].combine(high[1]), low[2].combine(high[2]), low[3].combine(high[3])])
}

/// As [`gather_threes`].
#[inline(always)]
pub fn gather_threes_wide<S: Simd, T: Pod>(simd: S, items: &[T], indices: &[u32; WIDE]) -> Vec3x16<S> {
    let halves = indices.as_chunks().0;
    let (low, high) = (gather_threes(simd, items, &halves[0]), gather_threes(simd, items, &halves[1]));
    Vec3x16::new(low.x.combine(high.x), low.y.combine(high.y), low.z.combine(high.z))
}

/// Splits pairs of 32-bit values into the firsts and the seconds.
#[inline(always)]
pub fn unzip_pairs<S: Simd, T: Pod>(simd: S, pairs: [T; WIDE]) -> (f32x16<S>, f32x16<S>) {
    let [low, high]: [[f32; WIDE]; 2] = bytemuck::cast(pairs);
    f32x16::load_array(simd, low).deinterleave(f32x16::load_array(simd, high))
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::color;

    #[test]
    fn every_byte_survives_the_fast_srgb_curves() {
        dispatch!(Level::new(), simd => for byte in 0..=255u8 {
            let srgb = f32::from(byte) / 255.0;
            assert_eq!(color::to_byte(encode_srgb(f32x16::splat(simd, color::to_linear(srgb)))[0]), byte);
            assert_eq!(color::to_byte(color::to_srgb(decode_srgb(f32x16::splat(simd, srgb))[0])), byte);
        });
    }

    #[test]
    fn the_fast_logarithm_is_close() {
        dispatch!(Level::new(), simd => for x in (1..3000).map(|step| step as f32 / 999.0) {
            assert!((log2(f32x16::splat(simd, x))[0] - x.log2()).abs() < 2e-4, "{x}");
        });
    }

    #[test]
    fn the_fast_power_is_close_wherever_a_highlight_shows() {
        dispatch!(Level::new(), simd => for exponent in [4.0, 32.0, 1000.0] {
            for cosine in (0..=1000).map(|step| step as f32 / 1000.0) {
                let error = cosine_power(f32x16::splat(simd, cosine * cosine), exponent)[0] - cosine.powf(exponent);
                assert!(error.abs() < 0.03, "{cosine}^{exponent} is off by {error}");
            }
        });
    }
}
