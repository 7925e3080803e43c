//! Eight values at a time. Every kernel is written once over these types, and compiled for each
//! SIMD level.

use std::ops::{Add, Mul, Neg, Sub};

use bytemuck::{Pod, Zeroable};
pub use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, i32x8, mask32x8, u32x8};
pub use fearless_simd_macros::simd;
use glam::{Mat3A, Vec2, Vec3, Vec4};

pub const LANES: usize = 8;

pub type Floats<S> = f32x8<S>;
pub type Ints<S> = i32x8<S>;
pub type Words<S> = u32x8<S>;
pub type Mask<S> = mask32x8<S>;

/// Eight floats at rest in memory, where they never straddle a cache line.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Block(pub [f32; LANES]);

impl Block {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Floats<S> {
        Floats::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, values: Floats<S>) {
        values.store_array(&mut self.0);
    }
}

#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> Floats<S> {
    Floats::splat(simd, value)
}

/// `first`, `first + 1`, and so on.
#[inline(always)]
pub fn ramp<S: Simd>(simd: S, first: f32) -> Floats<S> {
    Floats::from_fn(simd, |lane| lane as f32) + first
}

/// The numbers of the set bits, lowest first.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize % 64);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// Zero outside `mask`. Merging by this avoids masked stores, which some processors do very slowly.
#[inline(always)]
pub fn only<S: Simd>(mask: Mask<S>, values: Floats<S>) -> Floats<S> {
    mask.select(values, splat(values.simd, 0.0))
}

#[inline(always)]
pub fn saturate<S: Simd>(x: Floats<S>) -> Floats<S> {
    x.max(0.0).min(1.0)
}

#[inline(always)]
pub fn mix<S: Simd>(from: Floats<S>, to: Floats<S>, share: Floats<S>) -> Floats<S> {
    (to - from).mul_add(share, from)
}

/// Rises smoothly from 0 at `low` to 1 at `high`.
#[inline(always)]
pub fn smoothstep<S: Simd>(low: f32, high: f32, x: Floats<S>) -> Floats<S> {
    let t = saturate((x - low) * (1.0 / (high - low)));
    t * t * t.mul_add(-2.0, 3.0)
}

/// Coefficients run from the constant term up.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(x: Floats<S>, coefficients: [f32; N]) -> Floats<S> {
    let mut sum = splat(x.simd, coefficients[N - 1]);
    for power in (0..N - 1).rev() {
        sum = sum.mul_add(x, coefficients[power]);
    }
    sum
}

/// 2 to a power of at most 0, within 0.02%. The whole part goes straight into the exponent bits.
#[inline(always)]
pub fn exp2<S: Simd>(power: Floats<S>) -> Floats<S> {
    // The floor keeps later products clear of slow subnormal numbers.
    let power = power.max(-40.0);
    let whole = power.floor();
    let fraction = polynomial(power - whole, [0.999_893_1, 0.696_456_7, 0.224_339, 0.079_204_29]);
    (fraction.bitcast::<Ints<S>>() + (whole.to_int::<Ints<S>>() << 23)).bitcast()
}

/// A cosine to a power, from its square 1 - t, within 3% of the peak from a power of 4 up.
///
/// With k = exponent/32, the power is ((1 - t)^k)^16, and a short series serves for the inner one.
#[inline(always)]
pub fn cosine_power<S: Simd>(cosine2: Floats<S>, exponent: f32) -> Floats<S> {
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
pub fn encode_srgb<S: Simd>(linear: Floats<S>) -> Floats<S> {
    let curve =
        polynomial(linear.sqrt(), [-0.037_006_52, 1.447_919, -0.944_918_4, 0.842_852_7, -0.309_592_6]);
    linear.simd_lt(0.003_130_8).select(linear * 12.92, curve)
}

/// The inverse, within a third of a step.
#[inline(always)]
pub fn decode_srgb<S: Simd>(srgb: Floats<S>) -> Floats<S> {
    let curve = polynomial(srgb, [0.001_550_105, 0.014_175_71, 0.656_299_6, 0.330_522_1]);
    srgb.simd_lt(0.04045).select(srgb * (1.0 / 12.92), curve)
}

/// Byte `channel` of each packed colour, from 0 to 255.
#[inline(always)]
pub fn channel<S: Simd>(colors: Ints<S>, channel: u32) -> Floats<S> {
    ((colors >> (8 * channel)) & 255).to_float()
}

/// Eight vectors, or eight colours.
#[derive(Clone, Copy)]
pub struct Vectors<S: Simd> {
    pub x: Floats<S>,
    pub y: Floats<S>,
    pub z: Floats<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn new(x: Floats<S>, y: Floats<S>, z: Floats<S>) -> Self {
        Self { x, y, z }
    }

    #[inline(always)]
    pub fn splat(simd: S, vector: Vec3) -> Self {
        Self::new(splat(simd, vector.x), splat(simd, vector.y), splat(simd, vector.z))
    }

    #[inline(always)]
    pub fn grey(level: Floats<S>) -> Self {
        Self::new(level, level, level)
    }

    #[inline(always)]
    pub fn load(simd: S, [x, y, z]: &[Block; 3]) -> Self {
        Self::new(x.load(simd), y.load(simd), z.load(simd))
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Floats<S> {
        self.x.mul_add(other.x, self.y.mul_add(other.y, self.z * other.z))
    }

    /// The dot product with one vector for all lanes.
    #[inline(always)]
    pub fn along(self, direction: Vec3) -> Floats<S> {
        self.dot(Self::splat(self.x.simd, direction))
    }

    /// A matrix row applied to points. No multiply-add is fused, so every SIMD level rounds alike.
    #[inline(always)]
    pub fn apply(self, row: Vec4) -> Floats<S> {
        (self.x * row.x + self.y * row.y) + (self.z * row.z + row.w)
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y.mul_sub(other.z, self.z * other.y),
            self.z.mul_sub(other.x, self.x * other.z),
            self.x.mul_sub(other.y, self.y * other.x),
        )
    }

    #[inline(always)]
    pub fn normalize(self) -> Self {
        self * (self.dot(self) + f32::MIN_POSITIVE).sqrt().recip()
    }

    /// `self + vector * amount`
    #[inline(always)]
    pub fn plus(self, vector: Self, amount: Floats<S>) -> Self {
        Self::new(
            vector.x.mul_add(amount, self.x),
            vector.y.mul_add(amount, self.y),
            vector.z.mul_add(amount, self.z),
        )
    }

    /// The same with one vector for all lanes.
    #[inline(always)]
    pub fn plus_each(self, vector: Vec3, amount: Floats<S>) -> Self {
        self.plus(Self::splat(amount.simd, vector), amount)
    }

    #[inline(always)]
    pub fn mix(self, other: Self, share: Floats<S>) -> Self {
        self.plus(other - self, share)
    }

    #[inline(always)]
    pub fn transform(self, matrix: &Mat3A) -> Self {
        (Self::splat(self.x.simd, matrix.x_axis.into()) * self.x)
            .plus_each(matrix.y_axis.into(), self.y)
            .plus_each(matrix.z_axis.into(), self.z)
    }
}

macro_rules! componentwise {
    ($($name:ident $method:ident),*) => {$(
        impl<S: Simd> $name for Vectors<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::new(self.x.$method(other.x), self.y.$method(other.y), self.z.$method(other.z))
            }
        }
    )*};
}
componentwise!(Add add, Sub sub, Mul mul);

impl<S: Simd> Mul<Floats<S>> for Vectors<S> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: Floats<S>) -> Self {
        self * Self::grey(factor)
    }
}

impl<S: Simd> Neg for Vectors<S> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}

/// Reads the four floats from each of `starts`, and returns them as four columns, or `None` if any
/// would run past the end.
///
/// Eight wide loads and a transpose are much cheaper than a load for each float.
#[inline(always)]
pub fn gather_fours<S: Simd>(floats: &[f32], starts: Words<S>) -> Option<[Floats<S>; 4]> {
    // These two orders are single instructions, which work on each half of a vector.
    #[inline(always)]
    fn evens_odds<S: Simd>(a: Floats<S>, b: Floats<S>) -> (Floats<S>, Floats<S>) {
        let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
        let (low, high) = (a_low.deinterleave(b_low), a_high.deinterleave(b_high));
        (low.0.combine(high.0), low.1.combine(high.1))
    }
    let (simd, starts, last_start) = (starts.simd, starts.to_array(), floats.len().checked_sub(4)?);
    let four = |lane: usize| {
        let start = starts[lane] as usize;
        if start <= last_start { floats[start..].first_chunk() } else { None }
    };
    let mut rows = [splat(simd, 0.0); 4];
    for (lane, row) in rows.iter_mut().enumerate() {
        *row = f32x4::load_array_ref(simd, four(lane)?).combine(f32x4::load_array_ref(simd, four(lane + 4)?));
    }
    let ((xz01, yw01), (xz23, yw23)) = (evens_odds(rows[0], rows[1]), evens_odds(rows[2], rows[3]));
    let ((x, z), (y, w)) = (evens_odds(xz01, xz23), evens_odds(yw01, yw23));
    Some([x, y, z, w])
}

/// `items[index]` for each lane, where an item is three 32-bit values.
#[inline(always)]
pub fn gather_threes<S: Simd, T: Pod>(items: &[T], indices: Words<S>) -> Vectors<S> {
    #[cold]
    fn one_by_one(items: &[[f32; 3]], indices: [u32; LANES]) -> [Block; 3] {
        [0, 1, 2].map(|axis| Block(indices.map(|index| items[index as usize][axis])))
    }
    match gather_fours(bytemuck::cast_slice(items), indices + indices + indices) {
        Some([x, y, z, _]) => Vectors::new(x, y, z),
        // A wide load of the last item would run past the end.
        None => Vectors::load(indices.simd, &one_by_one(bytemuck::cast_slice(items), indices.to_array())),
    }
}

/// Splits eight pairs of 32-bit values into the firsts and the seconds.
#[inline(always)]
pub fn unzip_pairs<S: Simd, T: Pod>(simd: S, pairs: [T; LANES]) -> (Floats<S>, Floats<S>) {
    let [low, high]: [[f32; LANES]; 2] = bytemuck::cast(pairs);
    Floats::load_array(simd, low).deinterleave(Floats::load_array(simd, high))
}

/// `items[index]` for each lane.
#[inline(always)]
pub fn gather_vec2<S: Simd>(simd: S, items: &[Vec2], indices: &[u32; LANES]) -> (Floats<S>, Floats<S>) {
    let mut pairs = [0u64; LANES];
    for lane in 0..LANES {
        pairs[lane] = bytemuck::cast(items[indices[lane] as usize]);
    }
    unzip_pairs(simd, pairs)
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
            assert_eq!(color::to_byte(encode_srgb(splat(simd, color::to_linear(srgb)))[0]), byte);
            assert_eq!(color::to_byte(color::to_srgb(decode_srgb(splat(simd, srgb))[0])), byte);
        });
    }

    #[test]
    fn the_fast_power_is_close_wherever_a_highlight_shows() {
        dispatch!(Level::new(), simd => for exponent in [4.0, 32.0, 1000.0] {
            for cosine in (0..=1000).map(|step| step as f32 / 1000.0) {
                let error = cosine_power(splat(simd, cosine * cosine), exponent)[0] - cosine.powf(exponent);
                assert!(error.abs() < 0.03, "{cosine}^{exponent} is off by {error}");
            }
        });
    }
}
