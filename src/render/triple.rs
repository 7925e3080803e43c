//! Vector algebra on many values at a time, for any number of lanes.

use std::ops::{Add, Mul, Neg, Sub};

use fearless_simd::prelude::*;
use glam::{Mat3A, Vec3, Vec4};

/// A vector or a colour in each lane.
#[derive(Clone, Copy)]
pub struct Triple<F> {
    pub x: F,
    pub y: F,
    pub z: F,
}

impl<S: Simd, F: SimdFloat<S, Element = f32> + ExtractToken<S = S>> Triple<F> {
    #[inline(always)]
    pub fn new(x: F, y: F, z: F) -> Self {
        Self { x, y, z }
    }

    #[inline(always)]
    pub fn splat(simd: S, vector: Vec3) -> Self {
        Self::new(F::splat(simd, vector.x), F::splat(simd, vector.y), F::splat(simd, vector.z))
    }

    #[inline(always)]
    pub fn grey(level: F) -> Self {
        Self::new(level, level, level)
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> F {
        self.x.mul_add(other.x, self.y.mul_add(other.y, self.z * other.z))
    }

    /// The dot product with one vector for all lanes.
    #[inline(always)]
    pub fn along(self, direction: Vec3) -> F {
        self.dot(Self::splat(self.x.token(), direction))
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
    pub fn plus(self, vector: Self, amount: F) -> Self {
        Self::new(
            vector.x.mul_add(amount, self.x),
            vector.y.mul_add(amount, self.y),
            vector.z.mul_add(amount, self.z),
        )
    }

    /// The same with one vector for all lanes.
    #[inline(always)]
    pub fn plus_each(self, vector: Vec3, amount: F) -> Self {
        self.plus(Self::splat(amount.token(), vector), amount)
    }

    #[inline(always)]
    pub fn mix(self, other: Self, share: F) -> Self {
        self.plus(other - self, share)
    }

    #[inline(always)]
    pub fn transform(self, matrix: &Mat3A) -> Self {
        (Self::splat(self.x.token(), matrix.x_axis.into()) * self.x)
            .plus_each(matrix.y_axis.into(), self.y)
            .plus_each(matrix.z_axis.into(), self.z)
    }
}

macro_rules! componentwise {
    ($($name:ident $method:ident),*) => {$(
        impl<S: Simd, F: SimdFloat<S, Element = f32> + ExtractToken<S = S>> $name for Triple<F> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::new(self.x.$method(other.x), self.y.$method(other.y), self.z.$method(other.z))
            }
        }
    )*};
}
componentwise!(Add add, Sub sub, Mul mul);

impl<S: Simd, F: SimdFloat<S, Element = f32> + ExtractToken<S = S>> Mul<F> for Triple<F> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: F) -> Self {
        self * Self::grey(factor)
    }
}

impl<S: Simd, F: SimdFloat<S, Element = f32> + ExtractToken<S = S>> Neg for Triple<F> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}
