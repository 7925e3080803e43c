//! The bitstreams of Khronos's `KHR_meshopt_compression`, by Arseny Kapoulkine. Each function gives
//! `None` for data that is broken.

use glam::{Vec2, Vec3};

/// Undoes the coding of signed numbers as 0, -1, 1, -2 and so on.
fn unzigzag(value: u32) -> u32 {
    (value >> 1) ^ (value & 1).wrapping_neg()
}

/// `count` elements of `stride` bytes. They come in blocks, which hold all first bytes, then all
/// second bytes and so on, each as its difference from the element before.
pub(super) fn attributes(packed: &[u8], count: usize, stride: usize) -> Option<Vec<u8>> {
    let (&header @ (0xa0 | 0xa1), mut rest) = packed.split_first()? else { return None };
    if !stride.is_multiple_of(4) || !(4..=256).contains(&stride) {
        return None;
    }
    // Version 1 has a byte of modes for every four bytes of an element, in each block and in the tail.
    let modes = if header == 0xa1 { stride / 4 } else { 0 };
    let (baseline, channels) = rest.split_off(rest.len().checked_sub(stride + modes)?..)?.split_at(stride);
    let mut previous: Vec<_> = baseline.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();

    let mut output = vec![0; count * stride];
    let mut planes = [[0; 256]; 4];
    for block in output.chunks_mut(((8192 / stride) & !15).min(256) * stride) {
        let (controls, length) = (rest.split_off(..modes)?, block.len() / stride);
        for (word, previous) in previous.iter_mut().enumerate() {
            for (byte, plane) in planes.iter_mut().enumerate() {
                match controls.get(word).map(|control| control >> (2 * byte) & 3) {
                    None => unpack_groups(&mut rest, plane, length, [0, 2, 4, 8])?,
                    Some(0) => unpack_groups(&mut rest, plane, length, [0, 1, 2, 4])?,
                    Some(1) => unpack_groups(&mut rest, plane, length, [1, 2, 4, 8])?,
                    Some(2) => plane.fill(0),
                    Some(_) => plane[..length].copy_from_slice(rest.split_off(..length)?),
                }
            }
            let channel = channels.get(word).copied().unwrap_or(0);
            for (place, element) in block.chunks_exact_mut(stride).enumerate() {
                let change = u32::from_le_bytes([0, 1, 2, 3].map(|byte| planes[byte][place]));
                *previous = match channel & 3 {
                    0 => add_lanes(*previous, change, 8),
                    1 => add_lanes(*previous, change, 16),
                    _ => *previous ^ change.rotate_right((channel >> 4).into()),
                };
                element[4 * word..][..4].copy_from_slice(&previous.to_le_bytes());
            }
        }
    }
    Some(output)
}

/// Adds the zigzag differences in a word's lanes of so many `bits` to those of another.
#[inline(always)]
fn add_lanes(word: u32, changes: u32, bits: u32) -> u32 {
    let mask = (1 << bits) - 1;
    let lane = |shift: u32| ((word >> shift).wrapping_add(unzigzag(changes >> shift & mask)) & mask) << shift;
    (0..32 / bits).fold(0, |sum, number| sum | lane(number * bits))
}

/// Bytes come in groups of 16, each of which chooses among four `widths` in bits. A value with all
/// its bits set stands for a whole byte, which follows the group.
fn unpack_groups(rest: &mut &[u8], plane: &mut [u8; 256], length: usize, widths: [usize; 4]) -> Option<()> {
    let choices = rest.split_off(..length.div_ceil(64))?;
    for (number, group) in plane.chunks_mut(16).take(length.div_ceil(16)).enumerate() {
        let width = widths[usize::from(choices[number / 4] >> (number % 4 * 2) & 3)];
        let bits = rest.split_off(..2 * width)?;
        match width {
            0 => group.fill(0),
            8 => group.copy_from_slice(bits),
            _ => {
                let mask = (1 << width) - 1;
                for (place, byte) in group.iter_mut().enumerate() {
                    let shift = if width == 1 { place % 8 } else { 8 - width - place * width % 8 };
                    let value = bits[place * width / 8] >> shift & mask;
                    *byte = if value == mask { *rest.split_off_first()? } else { value };
                }
            }
        }
    }
    Some(())
}

/// Seven bits a byte, the lowest first, for as long as the top bit is set.
fn variable_length(rest: &mut &[u8]) -> Option<u32> {
    let mut value = 0;
    for shift in [0, 7, 14, 21, 28] {
        let byte = *rest.split_off_first()?;
        value |= u32::from(byte & 127) << shift;
        if byte < 128 {
            break;
        }
    }
    Some(value)
}

/// The last 16 of something.
#[derive(Default)]
struct Recent<T> {
    items: [T; 16],
    end: usize,
}

impl<T: Copy> Recent<T> {
    fn push(&mut self, item: T) {
        self.items[self.end % 16] = item;
        self.end += 1;
    }

    /// The newest has the age 0.
    fn get(&self, age: u8) -> T {
        self.items[(self.end + 15 - usize::from(age)) % 16]
    }
}

/// `count` indices. Each triangle has a code, which names a recent edge or recent vertices.
pub(super) fn triangles(packed: &[u8], count: usize) -> Option<Vec<u32>> {
    let (&header @ (0xe0 | 0xe1), mut rest) = packed.split_first()? else { return None };
    let codes = rest.split_off(..count / 3)?;
    let table = rest.split_off(rest.len().checked_sub(16)?..)?;
    let (mut edges, mut vertices) = (Recent::<[u32; 2]>::default(), Recent::default());
    // The next vertex that has never been used, and the last that was spelt out.
    let (mut unused, mut spelt) = (0_u32, 0_u32);
    let mut output = Vec::with_capacity(count);
    for &code in codes {
        let pair = match code {
            0..0xf0 => code,
            0xf0..0xfe => table[usize::from(code & 15)],
            _ => *rest.split_off_first()?,
        };
        if code >= 0xfe && pair == 0 {
            unused = 0;
        }
        // Gives a vertex, and whether it is not among the recent ones.
        let mut vertex = |choice: u8, age: u8, may_step: bool| {
            match choice {
                0 => {
                    unused = unused.wrapping_add(1);
                    return Some((unused.wrapping_sub(1), true));
                }
                13 if may_step => spelt = spelt.wrapping_sub(1),
                14 if may_step => spelt = spelt.wrapping_add(1),
                15 => spelt = spelt.wrapping_add(unzigzag(variable_length(&mut rest)?)),
                _ => return Some((vertices.get(age), false)),
            }
            Some((spelt, true))
        };
        let (high, low) = (pair >> 4, pair & 15);
        let corners = if code < 0xf0 {
            let [a, b] = edges.get(high);
            [(a, false), (b, false), vertex(low, low, header == 0xe1)?]
        } else {
            let first = if code == 0xff { 15 } else { 0 };
            let corners = [
                vertex(first, 0, false)?,
                vertex(high, high.wrapping_sub(1), false)?,
                vertex(low, low.wrapping_sub(1), false)?,
            ];
            edges.push([corners[1].0, corners[0].0]);
            corners
        };
        corners.iter().filter(|corner| corner.1).for_each(|corner| vertices.push(corner.0));
        let [a, b, c] = corners.map(|corner| corner.0);
        edges.push([c, b]);
        edges.push([a, c]);
        output.extend([a, b, c]);
    }
    Some(output)
}

/// `count` indices, each a step from one of two earlier ones.
pub(super) fn sequence(packed: &[u8], count: usize) -> Option<Vec<u32>> {
    let (0xd0 | 0xd1, mut rest) = packed.split_first()? else { return None };
    let mut earlier = [0_u32; 2];
    let next = |_| {
        let value = variable_length(&mut rest)?;
        let index = &mut earlier[value as usize & 1];
        *index = index.wrapping_add(unzigzag(value >> 1));
        Some(*index)
    };
    (0..count).map(next).collect()
}

/// Turns elements that were reshaped to pack better back into what they stand for.
pub(super) fn unfilter(filter: &str, bytes: &mut [u8], stride: usize) -> Option<()> {
    let largest = if stride == 4 { 127.0 } else { 32767.0 };
    match (filter, stride) {
        ("" | "NONE", _) => {}
        ("EXPONENTIAL", _) => {
            for word in bytes.as_chunks_mut().0 {
                let bits = i32::from_le_bytes(*word);
                *word = ((bits << 8 >> 8) as f32 * 2_f32.powi(bits >> 24)).to_le_bytes();
            }
        }
        ("OCTAHEDRAL", 4 | 8) => map_parts(bytes, stride, |[x, y, one, rest]| {
            let flat = Vec2::new(x as f32, y as f32);
            let z = one as f32 - flat.abs().element_sum();
            let unit = (flat + z.min(0.0) * flat.signum()).extend(z).normalize_or_zero();
            (unit * largest).round().as_ivec3().extend(rest).to_array()
        }),
        ("QUATERNION", 8) => map_parts(bytes, stride, |[x, y, z, code]| {
            let smallest = Vec3::new(x as f32, y as f32, z as f32)
                * (std::f32::consts::FRAC_1_SQRT_2 / (code | 3) as f32);
            let parts = smallest.extend((1.0 - smallest.length_squared()).max(0.0).sqrt());
            let mut parts = (parts * largest).round().as_ivec4().to_array();
            parts.rotate_right((code & 3) as usize + 1);
            parts
        }),
        ("COLOR", 4 | 8) => map_parts(bytes, stride, |[luma, orange, green, alpha]| {
            // Luma and alpha have no sign, and alpha's highest bit marks the range of all.
            let white = (1 << (2 * stride)) - 1;
            let (luma, alpha) = (luma & white, alpha & white);
            let range = (u32::MAX >> (alpha | 1).leading_zeros()) as i32;
            let parts = [
                luma + orange - green,
                luma + green,
                luma - orange - green,
                (alpha << 1 & range) | (alpha & 1),
            ];
            parts.map(|part| (part as f32 * (white as f32 / range as f32) + 0.5) as i32)
        }),
        _ => return None,
    }
    Some(())
}

/// Replaces the four signed parts of each element.
fn map_parts(bytes: &mut [u8], stride: usize, convert: impl Fn([i32; 4]) -> [i32; 4]) {
    if stride == 4 {
        bytes
            .as_chunks_mut()
            .0
            .iter_mut()
            .for_each(|it| *it = convert(it.map(|part| (part as i8).into())).map(|part| part as u8));
    } else {
        for element in bytes.as_chunks_mut::<2>().0.as_chunks_mut().0 {
            *element = convert(element.map(|part| i16::from_le_bytes(part).into()))
                .map(|part| (part as i16).to_le_bytes());
        }
    }
}
