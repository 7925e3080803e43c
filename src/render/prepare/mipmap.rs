//! Textures as chains of ever smaller copies, so that a sample never skips texels (Williams,
//! "Pyramidal Parametrics", 1983).

use std::ops::Range;
use std::sync::LazyLock;

use glam::Vec4;

use crate::scene::{Image, Wrap};
use crate::{color, parallel};

/// What a texture's bytes mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Numbers, kept as they are.
    Data,
    /// Colour, kept as the square root of linear light: nearly as fine as sRGB, and one
    /// multiplication decodes it.
    Color,
    /// The same, premultiplied by alpha so that the colour of clear texels cannot bleed.
    ColorAndAlpha,
}

/// Enough for a side of 32768.
pub const MAX_LEVELS: usize = 16;

/// The levels of one picture from `first_level` down. Each has a border of one wrapped texel, so
/// filtering never wraps.
pub struct Mipmap {
    /// Of level 0, whether or not that is kept.
    pub size: [usize; 2],
    pub content: Content,
    pub first_level: usize,
    pub last_level: usize,
    /// Where each level's border begins in `texels`.
    pub starts: [u32; MAX_LEVELS],
    pub texels: Vec<[u8; 4]>,
}

pub fn last_level([width, height]: [usize; 2]) -> usize {
    (width.max(height).max(1).ilog2() as usize).min(MAX_LEVELS - 1)
}

fn level_size([width, height]: [usize; 2], level: usize) -> (usize, usize) {
    ((width >> level).max(1), (height >> level).max(1))
}

fn bordered_len(size: [usize; 2], level: usize) -> usize {
    let (width, height) = level_size(size, level);
    (width + 2) * (height + 2)
}

/// The texels of a mipmap from `first_level` down.
pub fn chain_len(size: [usize; 2], first_level: usize) -> usize {
    (first_level..=last_level(size)).map(|level| bordered_len(size, level)).sum()
}

impl Mipmap {
    /// Of some `columns` of an image, which has this `size` or is reduced as far as `first_level`.
    pub fn new(
        (image, columns): (&Image, Range<usize>),
        size: [usize; 2],
        first_level: usize,
        content: Content,
        wrap: [Wrap; 2],
    ) -> Self {
        let mut mipmap = Self::blank(size, first_level, content);
        let Self { first_level, last_level, starts, ref mut texels, .. } = mipmap;
        let source_row = |y: usize| &image.texels[y * image.width..][columns.clone()];
        for level in first_level..=last_level {
            let (finer, this) = texels.split_at_mut(starts[level] as usize);
            let (width, height) = level_size(size, level);
            fill_bordered(this, (width, height), wrap, |y, row| {
                if level == first_level && (width, height) == (columns.len(), image.height) {
                    convert(source_row(y), row, content);
                } else if level == first_level {
                    let rows = y * image.height / height..(y + 1) * image.height / height;
                    box_filter(rows.map(source_row), row, content);
                } else {
                    shrink(
                        &finer[starts[level - 1] as usize..],
                        level_size(size, level - 1),
                        y,
                        row,
                        content,
                    );
                }
            });
        }
        mipmap
    }

    /// White all over.
    pub fn blank(size: [usize; 2], first_level: usize, content: Content) -> Self {
        let last_level = last_level(size);
        let first_level = first_level.min(last_level);
        let mut starts = [0; MAX_LEVELS];
        for level in first_level..last_level {
            starts[level + 1] = starts[level] + bordered_len(size, level) as u32;
        }
        let texels = vec![[255; 4]; chain_len(size, first_level)];
        Self { size, content, first_level, last_level, starts, texels }
    }

    /// A copy without the levels finer than `first_level`.
    pub fn trimmed(&self, first_level: usize) -> Self {
        let mut trimmed = Self::blank(self.size, first_level.max(self.first_level), self.content);
        trimmed.texels.copy_from_slice(&self.texels[self.starts[trimmed.first_level] as usize..]);
        trimmed
    }
}

/// Averages rows of the image straight into one row of a coarse level, in linear light.
fn box_filter<'a>(rows: impl Iterator<Item = &'a [[u8; 4]]>, row: &mut [[u8; 4]], content: Content) {
    // By channel, so that a texel is the sum of three entries.
    type Tables = [[Vec4; 256]; 3];
    fn tables(curve: fn(f32) -> f32) -> Box<Tables> {
        let of = |axis: Vec4, alpha: f32| {
            std::array::from_fn(|byte| (axis * curve(byte as f32 / 255.0)).with_w(alpha))
        };
        Box::new([of(Vec4::X, 1.0), of(Vec4::Y, 0.0), of(Vec4::Z, 0.0)])
    }
    static LINEAR: LazyLock<Box<Tables>> = LazyLock::new(|| tables(color::to_linear));
    static AS_STORED: LazyLock<Box<Tables>> = LazyLock::new(|| tables(|stored| stored));
    let [reds, greens, blues] = &***if content == Content::Data { &AS_STORED } else { &LINEAR };
    let (mut columns, mut height) = (Vec::new(), 0);
    for source in rows {
        columns.resize(source.len(), Vec4::ZERO);
        for (sum, &[red, green, blue, alpha]) in columns.iter_mut().zip(source) {
            let color = reds[usize::from(red)] + greens[usize::from(green)] + blues[usize::from(blue)];
            *sum += if content == Content::ColorAndAlpha {
                color * (f32::from(alpha) * (1.0 / 255.0))
            } else {
                color
            };
        }
        height += 1;
    }
    let width = row.len();
    let mut start = 0;
    for (texel, next) in row.iter_mut().zip(1..) {
        let end = (next * columns.len() as u32 / width as u32) as usize;
        let sums = &columns[std::mem::replace(&mut start, end)..end];
        let mean = sums.iter().sum::<Vec4>() / (sums.len() * height) as f32;
        let stored = if content == Content::Data { mean } else { mean.sqrt().with_w(mean.w) };
        *texel = to_texel(stored * 255.0);
    }
}

/// From here to twice as much, a float's lowest bits are a whole number. That converts four at once.
const WHOLE: f32 = (1 << 23) as f32;

#[inline]
fn from_texel([red, green, blue, alpha]: [u8; 4]) -> Vec4 {
    let biased = |byte: u8| f32::from_bits(WHOLE.to_bits() | u32::from(byte));
    Vec4::new(biased(red), biased(green), biased(blue), biased(alpha)) - WHOLE
}

/// Rounds channels from 0 to 255.
#[inline]
fn to_texel(channels: Vec4) -> [u8; 4] {
    let [red, green, blue, alpha] = (channels + WHOLE).to_array();
    [red.to_bits() as u8, green.to_bits() as u8, blue.to_bits() as u8, alpha.to_bits() as u8]
}

fn fill_bordered(
    texels: &mut [[u8; 4]],
    (width, height): (usize, usize),
    wrap: [Wrap; 2],
    fill_row: impl Fn(usize, &mut [[u8; 4]]) + Sync,
) {
    /// The least work that is worth another thread.
    const ROWS: usize = 32;
    let stride = width + 2;
    let beyond = |wrap, size| if wrap == Wrap::Repeat { (size, 1) } else { (1, size) };
    let ((left, right), (top, bottom)) = (beyond(wrap[0], width), beyond(wrap[1], height));
    parallel::for_each(
        texels[stride..][..height * stride].chunks_mut(ROWS * stride).enumerate(),
        |(batch, rows)| {
            for (row, y) in rows.chunks_mut(stride).zip(batch * ROWS..) {
                fill_row(y, &mut row[1..=width]);
                (row[0], row[width + 1]) = (row[left], row[right]);
            }
        },
    );
    texels.copy_within(top * stride..(top + 1) * stride, 0);
    texels.copy_within(bottom * stride..(bottom + 1) * stride, (height + 1) * stride);
}

fn convert(source: &[[u8; 4]], row: &mut [[u8; 4]], content: Content) {
    static ROOT_OF_LINEAR: LazyLock<[u8; 256]> = LazyLock::new(|| {
        std::array::from_fn(|byte| color::to_byte(color::to_linear(byte as f32 / 255.0).sqrt()))
    });
    if content == Content::Data {
        return row.copy_from_slice(source);
    }
    let root = &*ROOT_OF_LINEAR;
    for (texel, &[red, green, blue, alpha]) in row.iter_mut().zip(source) {
        *texel = [root[usize::from(red)], root[usize::from(green)], root[usize::from(blue)], 255];
        if content == Content::ColorAndAlpha && alpha < 255 {
            let root_of_alpha = (f32::from(alpha) / 255.0).sqrt();
            *texel = texel.map(|byte| (f32::from(byte) * root_of_alpha + 0.5) as u8);
            texel[3] = alpha;
        }
    }
}

/// Averages row `y` of a level from the bordered level above it, in linear light.
fn shrink(
    finer: &[[u8; 4]],
    (width, height): (usize, usize),
    y: usize,
    row: &mut [[u8; 4]],
    content: Content,
) {
    let is_root = if content == Content::Data {
        glam::BVec4A::FALSE
    } else {
        glam::BVec4A::new(true, true, true, false)
    };
    let linear = |texel: [u8; 4]| {
        let stored = from_texel(texel);
        Vec4::select(is_root, stored * stored, stored)
    };
    // An odd size does not halve evenly: the steps are spread out, so the picture does not drift.
    let first = |at: usize, coarse: usize, fine: usize| {
        1 + if fine == 2 * coarse { 2 * at } else { (2 * at * fine + coarse) / (2 * coarse) }
    };
    let top = first(y, (height / 2).max(1), height).min(height);
    let (upper, lower) = (&finer[top * (width + 2)..], &finer[(top + 1) * (width + 2)..]);
    let count = row.len();
    for (x, texel) in row.iter_mut().enumerate() {
        let x = first(x, count, width).min(width);
        let mean = (linear(upper[x]) + linear(upper[x + 1]) + linear(lower[x]) + linear(lower[x + 1])) / 4.0;
        *texel = to_texel(Vec4::select(is_root, mean.sqrt(), mean));
    }
}
