//! How a splat's colour changes with the direction that it is seen from.

use crate::render::simd::*;
use crate::scene::Splats;

/// Bytes for 15 coefficients of three channels, in whole loads of 16.
const ROW: usize = 48;

/// Real spherical harmonics of degrees 1 to 3, in the trainers' order and signs.
#[inline(always)]
fn basis<S: Simd>(Vec3Lanes { x, y, z }: Vec3x16<S>) -> [f32x16<S>; 15] {
    let (xx, yy, zz) = (x * x, y * y, z * z);
    let (flat, polar) = (xx - yy, zz * 4.0 - xx - yy);
    [
        y * -0.488_602_5,
        z * 0.488_602_5,
        x * -0.488_602_5,
        x * y * 1.092_548_4,
        y * z * -1.092_548_4,
        (zz * 2.0 - xx - yy) * 0.315_391_6,
        x * z * -1.092_548_4,
        flat * 0.546_274_2,
        y * (xx * 3.0 - yy) * -0.590_043_6,
        x * y * z * 2.890_611_4,
        y * polar * -0.457_045_8,
        z * (zz * 2.0 - (xx + yy) * 3.0) * 0.373_176_3,
        x * polar * -0.457_045_8,
        z * flat * 1.445_305_7,
        x * (xx - yy * 3.0) * -0.590_043_6,
    ]
}

/// What is added to the constant colours of the splats `numbers`, seen along unit `directions`.
#[inline(never)]
#[simd]
pub fn view_dependent<S: Simd>(
    simd: S,
    splats: &Splats,
    numbers: &[u32; WIDE],
    directions: Vec3x16<S>,
) -> Vec3x16<S> {
    let (bytes, len): (&[u8], _) = (bytemuck::cast_slice(&splats.harmonics), 3 * splats.coefficients());
    let mut rows = [[0.0f32; ROW / 4]; WIDE];
    for (row, &number) in rows.iter_mut().zip(numbers) {
        let (own, row): (_, &mut [u8; ROW]) = (&bytes[number as usize * len..], bytemuck::cast_mut(row));
        // A copy of fixed length is far quicker, and what it takes beyond the splat's own is not used.
        match own.first_chunk() {
            Some(whole) => *row = *whole,
            None => row[..own.len()].copy_from_slice(own),
        }
    }
    let (basis, starts) = (basis(directions), u32x16::from_fn(simd, |lane| (lane * ROW / 4) as u32));
    let mut sums = [f32x16::splat(simd, 0.0); 3];
    // Constant bounds let the compiler keep all of this in registers.
    for load in 0..ROW / 16 {
        if 16 * load >= len {
            break;
        }
        let Some(words) = gather_fours_wide(rows.as_flattened(), starts + 4 * load as u32) else { break };
        for (byte, place) in (16 * load..16 * load + 16).enumerate() {
            if place < len.min(45) {
                let term = words[byte / 4].bitcast::<i32x16<S>>() << (24 - 8 * (byte as u32 % 4)) >> 24;
                sums[place % 3] = term.to_float::<f32x16<S>>().mul_add(basis[place / 3], sums[place % 3]);
            }
        }
    }
    Vec3x16::new(sums[0], sums[1], sums[2]) * f32x16::splat(simd, splats.harmonic_step)
}
