//! Niantic's SPZ: a stream of bytes for each attribute. Up to version 3 the whole file is gzipped;
//! in version 4 each stream is packed by itself with Zstandard.

use std::borrow::Cow;
use std::f32::consts::FRAC_1_SQRT_2;
use std::io::Read;

use glam::{Vec3, Vec4};

use super::gather::{Splat, display_color, from_smallest_three, gather};
use crate::load::context::Context;
use crate::load::error::Cause;
use crate::load::input::Input;
use crate::load::limits;
use crate::load::numbers::{NumberType, u32_at};
use crate::parallel;
use crate::scene::Scene;

/// What `f_dc` is multiplied by to fit a byte.
const COLOR_SCALE: f32 = 0.15;

fn cut_short() -> Cause {
    Cause::Truncated("it is smaller than its SPZ header states".into())
}

pub(in crate::load) fn read(input: Input, context: &mut Context) -> Result<Scene, Cause> {
    let bytes = input.whole(context.progress)?;
    let [version, count, layout] = [4, 8, 12].map(|place| u32_at(&bytes, place));
    let (version, count) = version.zip(count.map(|count| count as usize)).ok_or_else(cut_short)?;
    let [degree, fraction_bits, ..] = layout.ok_or_else(cut_short)?.to_le_bytes();
    if !(2..=4).contains(&version) {
        return Err(Cause::Unsupported(format!("this is SPZ {version}; only versions 2 to 4 can be read")));
    } else if degree > 4 {
        return Err(Cause::Malformed(format!("its harmonics cannot be of degree {degree}")));
    }
    limits::SPLATS.check(count)?;
    let coefficients = (usize::from(degree) + 1).pow(2) - 1;
    let rotation_size = if version == 2 { 3 } else { 4 };
    let sizes = [9, 1, 3, 3, rotation_size, 3 * coefficients].map(|size| size * count);
    let streams = if version == 4 { unpack(&bytes, sizes)? } else { split(&bytes[16..], sizes)? };
    let [positions, opacities, colors, scales, rotations, harmonics] = std::array::from_fn(|i| &*streams[i]);

    let unit = 0.5_f32.powi(fraction_bits.into());
    let coordinate =
        |bytes: &[u8]| (i32::from_le_bytes([0, bytes[0], bytes[1], bytes[2]]) >> 8) as f32 * unit;
    let triple =
        |stream: &[u8], number: usize| Vec3::from([0, 1, 2].map(|axis| f32::from(stream[3 * number + axis])));
    gather(count, coefficients, context, |range, emit| {
        let mut splat = Splat::default();
        for number in range {
            splat.position = [0, 3, 6].map(|offset| coordinate(&positions[9 * number + offset..])).into();
            splat.opacity = f32::from(opacities[number]) / 255.0;
            splat.color = display_color((triple(colors, number) / 255.0 - 0.5) / COLOR_SCALE);
            splat.scale = (triple(scales, number) / 16.0 - 10.0).exp();
            splat.rotation = if version == 2 {
                from_smallest_three((triple(rotations, number) / 127.5 - 1.0).into(), 3).into()
            } else {
                rotation(u32_at(rotations, 4 * number).unwrap_or(0))
            };
            let own = &harmonics[3 * coefficients * number..][..3 * coefficients];
            for (value, &byte) in splat.harmonics.as_flattened_mut().iter_mut().zip(own) {
                *value = f32::from(byte) / 128.0 - 1.0;
            }
            emit(&splat);
        }
        Ok(())
    })
}

/// Two bits for the place of the largest part, and for each other a sign and nine bits of size.
fn rotation(bits: u32) -> Vec4 {
    let part = |shift: u32| {
        let size = (bits >> shift & 511) as f32 * (FRAC_1_SQRT_2 / 511.0);
        if bits >> shift & 512 == 0 { size } else { -size }
    };
    from_smallest_three([20, 10, 0].map(part), (bits >> 30) as usize).into()
}

fn split(mut bytes: &[u8], sizes: [usize; 6]) -> Result<Vec<Cow<'_, [u8]>>, Cause> {
    sizes.into_iter().map(|size| bytes.split_off(..size).map(Cow::from).ok_or_else(cut_short)).collect()
}

/// A table has the packed and the unpacked size of each stream that is not empty, and they follow it.
fn unpack(bytes: &[u8], sizes: [usize; 6]) -> Result<Vec<Cow<'_, [u8]>>, Cause> {
    limits::check_unpacked(bytes.len(), sizes.iter().sum::<usize>() as u64)?;
    let mut rest = u32_at(bytes, 16).and_then(|start| bytes.get(start as usize..)).ok_or_else(cut_short)?;
    let mut entries = rest.split_off(..16 * usize::from(bytes[15])).ok_or_else(cut_short)?.chunks(16);
    let mut take = |size| match size {
        0 => Some(&[][..]),
        _ => rest.split_off(..NumberType::U64.read(entries.next()?, false)? as usize),
    };
    let packed: Vec<_> =
        sizes.into_iter().map(|size| take(size).ok_or_else(cut_short)).collect::<Result<_, _>>()?;
    let unpack = |(packed, size): (&[u8], usize)| {
        let mut stream = vec![0; size];
        if size > 0 {
            let broken =
                |error: &dyn std::fmt::Display| Cause::Malformed(format!("bad Zstandard data: {error}"));
            let mut decoder = ruzstd::StreamingDecoder::new(packed).map_err(|error| broken(&error))?;
            decoder.read_exact(&mut stream).map_err(|error| broken(&error))?;
        }
        Ok(stream.into())
    };
    parallel::try_collect(packed.into_iter().zip(sizes), unpack)
}
