//! Half blocks, quadrants, sextants and octants: a pattern in two colours.

use super::ink::{self, Ink};
use super::{Cell, Color, ColorDepth, Format, Kind, dither_threshold, glyphs, over};

/// Below this alpha a pixel is left to the terminal's own background.
const FAINTEST: u8 = 32;

/// The cell for the `N` pixels under it, in column `x` of row `y`.
#[inline]
pub(super) fn cell<const N: usize>(pixels: [[u8; 4]; N], format: &Format, x: usize, y: usize) -> Cell {
    if format.depth == ColorDepth::None {
        return shaded(&Ink::of(&pixels, format), x, y);
    }
    let all = u8::MAX >> (8 - N);
    let covered = ink::pattern(pixels.map(|pixel| pixel[3] >= FAINTEST));
    let colors = pixels.map(|pixel| over(pixel, format.background));
    let paint =
        |pattern, half| format.depth.dithered(mean(&colors, pattern), dither_threshold(x, 2 * y + half));
    let cell = if covered == all {
        let lower = best_split(&colors);
        let (foreground, background) = (paint(lower, 1), paint(all ^ lower, 0));
        if foreground == background {
            Cell { glyph: ' ', foreground, background, kind: Kind::Solid }
        } else {
            let kind = Kind::Block { inverse: glyphs::block(N, all ^ lower) };
            Cell { glyph: glyphs::block(N, lower), foreground, background, kind }
        }
    } else if covered == 0 {
        Cell::BLANK
    } else {
        Cell::ink(glyphs::block(N, covered), paint(covered, usize::from(covered & 1 == 0)))
    };
    if format.depth == ColorDepth::Console { without_bright_background(cell) } else { cell }
}

/// The mean of the colours in a pattern that is not empty.
#[inline]
fn mean<const N: usize>(colors: &[[u8; 3]; N], pattern: u8) -> [u8; 3] {
    let count = pattern.count_ones();
    std::array::from_fn(|channel| {
        let sum: u32 =
            (0..N).map(|dot| u32::from(pattern >> dot & 1) * u32::from(colors[dot][channel])).sum();
        ((sum + count / 2) / count) as u8
    })
}

/// Of all ways to part the pixels in two, the one whose two means leave the least squared error.
/// The part returned is the one without the first pixel.
///
/// Measured from the mean of all n, a part of k pixels with the sum S takes |S|²·n / (k·(n − k))
/// off the error. Each pixel doubles the table of sums, so trying every part is cheap.
#[inline]
fn best_split<const N: usize>(colors: &[[u8; 3]; N]) -> u8 {
    let weights = const {
        let mut weights = [0.0; 128];
        let mut part = 1_usize;
        while part < 1 << (N - 1) {
            weights[part] = 1.0 / (part.count_ones() * (N as u32 - part.count_ones())) as f32;
            part += 1;
        }
        weights
    };
    let (upper, lower) = colors.split_at(N / 2);
    if N == 2
        || (upper.iter().all(|color| *color == upper[0]) && lower.iter().all(|color| *color == lower[0]))
    {
        return (u8::MAX >> (8 - N / 2)) << (N / 2);
    }
    let parts = 1 << (N - 1);
    let mut gains = [0.0_f32; 128];
    for channel in 0..3 {
        let values = colors.map(|color| f32::from(color[channel]));
        let mean = values.iter().sum::<f32>() / N as f32;
        let mut sums = [0.0_f32; 128];
        for (bit, value) in values[1..].iter().enumerate() {
            let (without, with) = sums.split_at_mut(1 << bit);
            with.iter_mut().zip(without).for_each(|(with, without)| *with = *without + (value - mean));
        }
        gains[..parts].iter_mut().zip(&sums).for_each(|(gain, sum)| *gain += sum * sum);
    }
    // Positive floats order as their bits do, which leaves the low bits to carry the part's number.
    let ranked = (0..parts).map(|part| (gains[part] * weights[part]).to_bits() as i32 & !127 | part as i32);
    (ranked.max().unwrap_or(1) as u8 & 127) << 1
}

/// Without colour, edges keep their pattern and the rest is one of the shade characters.
fn shaded<const N: usize>(ink: &Ink<N>, x: usize, y: usize) -> Cell {
    let glyph = match ink.edge() {
        Some(pattern) => glyphs::block(N, pattern),
        None if ink.is_empty() => ' ',
        None => {
            // A light dither keeps the bands but breaks up their borders.
            let level = ink.mean() * 4.0 + 0.2 + 0.6 * dither_threshold(x, y);
            ['░', '▒', '▓', '█'][(level as usize).clamp(1, 4) - 1]
        }
    };
    Cell::ink(glyph, Color::DEFAULT)
}

/// The Linux console has bright colours for glyphs alone.
fn without_bright_background(cell: Cell) -> Cell {
    let is_bright = |color: Color| color.index().is_some_and(|index| index >= 8);
    let Cell { foreground, background, .. } = cell;
    match cell.kind {
        Kind::Block { inverse } if is_bright(background) && !is_bright(foreground) => {
            Cell { background: foreground, ..Cell::ink(inverse, background) }
        }
        _ if is_bright(background) => Cell::ink('█', foreground),
        _ => Cell { kind: Kind::Ink, ..cell },
    }
}
