//! The machinery of speed. Every kernel is written once over these types, compiled for each SIMD
//! level, and chosen at run time. To follow the graphics, read `f32x8` and `f32x16` as `f32`.

mod dispatch;
mod lanes;
mod number;
mod runs;
mod vectors;
mod wide;

pub use fearless_simd::prelude::*;
pub use fearless_simd::{
    Level as SimdLevel, f32x8, f32x16, i32x8, i32x16, mask32x8, mask32x16, u32x8, u32x16,
};
pub use fearless_simd_macros::simd;

pub(crate) use dispatch::dispatch;
pub use lanes::*;
pub use number::Number;
pub use runs::*;
pub use vectors::*;
pub use wide::*;
