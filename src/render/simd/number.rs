//! Lets one formula serve a single number and eight at a time.

use std::ops::{Add, BitAnd, BitOr, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, mask32x8};

/// What the stages' formulas compute with: `i64`, `f32`, `f64`, or the renderer's SIMD vectors.
pub trait Number: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    /// The outcome of a comparison: `bool` for a single number.
    type Bool: BitAnd<Output = Self::Bool> + BitOr<Output = Self::Bool>;

    /// `self > other`
    fn exceeds(self, other: Self) -> Self::Bool;
    /// `self > 0`
    fn exceeds_zero(self) -> Self::Bool;
    /// `self == 0`
    fn is_zero(self) -> Self::Bool;
}

macro_rules! scalar {
    ($($type:ty),*) => {$(
        impl Number for $type {
            type Bool = bool;
            #[inline(always)]
            fn exceeds(self, other: Self) -> bool {
                self > other
            }
            #[inline(always)]
            fn exceeds_zero(self) -> bool {
                self > Self::default()
            }
            #[inline(always)]
            fn is_zero(self) -> bool {
                self == Self::default()
            }
        }
    )*};
}
scalar!(i64, f32, f64);

macro_rules! vector {
    ($($type:ident $zero:literal),*) => {$(
        #[doc(hidden)]
        impl<S: Simd> Number for $type<S> {
            type Bool = mask32x8<S>;
            #[inline(always)]
            fn exceeds(self, other: Self) -> Self::Bool {
                self.simd_gt(other)
            }
            #[inline(always)]
            fn exceeds_zero(self) -> Self::Bool {
                self.simd_gt($zero)
            }
            #[inline(always)]
            fn is_zero(self) -> Self::Bool {
                self.simd_eq($zero)
            }
        }
    )*};
}
vector!(i32x8 0, f32x8 0.0);
