//! Vector algebra on many values at a time, for any number of lanes.

use std::ops::{Add, Mul, Neg, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16};
use glam::{Mat3A, Vec3, Vec4};

/// A vector or a colour in each lane.
#[derive(Clone, Copy, Default)]
pub struct Vec3Lanes<F> {
    pub x: F,
    pub y: F,
    pub z: F,
}

pub type Vec3x8<S> = Vec3Lanes<f32x8<S>>;
pub type Vec3x16<S> = Vec3Lanes<f32x16<S>>;

/// A vector for each lane, or one `Vec3` for all of them.
pub trait ToLanes<S: Simd, F> {
    fn to_lanes(self, simd: S) -> Vec3Lanes<F>;
}

impl<S: Simd, F> ToLanes<S, F> for Vec3Lanes<F> {
    #[inline(always)]
    fn to_lanes(self, _: S) -> Self {
        self
    }
}

impl<S: Simd, F: SimdFloat<S, Element = f32> + ExtractToken<S = S>> ToLanes<S, F> for Vec3 {
    #[inline(always)]
    fn to_lanes(self, simd: S) -> Vec3Lanes<F> {
        Vec3Lanes::splat(simd, self)
    }
}

impl<S: Simd, F: SimdFloat<S, Element = f32> + ExtractToken<S = S>> Vec3Lanes<F> {
    #[inline(always)]
    pub fn new(x: F, y: F, z: F) -> Self {
        Self { x, y, z }
    }

    #[inline(always)]
    pub fn splat(simd: S, vector: Vec3) -> Self {
        Self::new(F::splat(simd, vector.x), F::splat(simd, vector.y), F::splat(simd, vector.z))
    }

    #[inline(always)]
    pub fn from_array([x, y, z]: [F; 3]) -> Self {
        Self { x, y, z }
    }

    #[inline(always)]
    pub fn to_array(self) -> [F; 3] {
        [self.x, self.y, self.z]
    }

    #[inline(always)]
    pub fn grey(level: F) -> Self {
        Self::new(level, level, level)
    }

    #[inline(always)]
    pub fn dot(self, other: impl ToLanes<S, F>) -> F {
        let other = other.to_lanes(self.x.token());
        self.x.mul_add(other.x, self.y.mul_add(other.y, self.z * other.z))
    }

    /// A matrix row applied to points. No multiply-add is fused, so every SIMD level rounds alike.
    #[inline(always)]
    pub fn apply(self, row: Vec4) -> F {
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
    pub fn add_scaled(self, vector: impl ToLanes<S, F>, amount: F) -> Self {
        let vector = vector.to_lanes(amount.token());
        Self::new(
            vector.x.mul_add(amount, self.x),
            vector.y.mul_add(amount, self.y),
            vector.z.mul_add(amount, self.z),
        )
    }

    #[inline(always)]
    pub fn mix(self, other: Self, share: F) -> Self {
        self.add_scaled(other - self, share)
    }

    #[inline(always)]
    pub fn transform(self, matrix: &Mat3A) -> Self {
        (Self::splat(self.x.token(), matrix.x_axis.into()) * self.x)
            .add_scaled(Vec3::from(matrix.y_axis), self.y)
            .add_scaled(Vec3::from(matrix.z_axis), self.z)
    }
}

macro_rules! componentwise {
    ($($name:ident $method:ident),*) => {$(
        impl<S: Simd, F: SimdFloat<S, Element = f32> + ExtractToken<S = S>> $name for Vec3Lanes<F> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::new(self.x.$method(other.x), self.y.$method(other.y), self.z.$method(other.z))
            }
        }
    )*};
}
componentwise!(Add add, Sub sub, Mul mul);

impl<S: Simd, F: SimdFloat<S, Element = f32> + ExtractToken<S = S>> Mul<F> for Vec3Lanes<F> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: F) -> Self {
        self * Self::grey(factor)
    }
}

impl<S: Simd, F: SimdFloat<S, Element = f32> + ExtractToken<S = S>> Neg for Vec3Lanes<F> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}
