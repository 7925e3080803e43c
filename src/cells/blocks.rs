//! Half blocks, quadrants, sextants and octants: a pattern in two colours.

use glam::{Vec3A, Vec4};

use super::cell::CellPlace;
use super::ink::Tones;
use super::{Cell, Color, ColorDepth, Kind, dither_threshold, glyphs, over};

/// Below this alpha a pixel is left to the terminal's own background.
pub(super) const FAINTEST: u8 = 32;

/// The cell for the `N` pixels under it.
#[inline]
pub(super) fn cell<const N: usize>(
    pixels: &[[u8; 4]; N],
    CellPlace { format, column: x, row: y, .. }: CellPlace,
) -> Cell {
    if format.depth == ColorDepth::None {
        return shaded(&Tones::of(pixels, format), x, y);
    }
    let all = u8::MAX >> (8 - N);
    let (mut covered, mut colors) = (0, [Vec3A::ZERO; N]);
    for (dot, pixel) in pixels.iter().copied().enumerate() {
        let [red, green, blue] = over(pixel, format.background);
        colors[dot] = Vec3A::new(red.into(), green.into(), blue.into());
        covered |= u8::from(pixel[3] >= FAINTEST) << dot;
    }
    let paint =
        |pattern, half| format.depth.dithered(mean(&colors, pattern), dither_threshold(x, 2 * y + half));
    let cell = if covered == all {
        let lower = best_split(&colors);
        let (foreground, background) = (paint(lower, 1), paint(all ^ lower, 0));
        two_colored([glyphs::block(N, lower), glyphs::block(N, all ^ lower)], foreground, background)
    } else if covered == 0 {
        Cell::BLANK
    } else {
        Cell::ink(glyphs::block(N, covered), paint(covered, usize::from(covered & 1 == 0)))
    };
    if format.depth == ColorDepth::Console { without_bright_background(cell) } else { cell }
}

/// The usual case made quick: a row of half blocks in the pixels' own colours. It fails, and the
/// cells have to be chosen one by one, if any pixel is not opaque.
pub(super) fn opaque_halves(band: &[[u8; 4]], width: usize, cells: &mut [Cell]) -> bool {
    let mut common = u32::MAX;
    for ((cell, &upper), &lower) in cells.iter_mut().zip(band).zip(band.get(width..).unwrap_or_default()) {
        common &= u32::from_le_bytes(upper) & u32::from_le_bytes(lower);
        *cell = two_colored(['▄', '▀'], Color::of_opaque(lower), Color::of_opaque(upper));
    }
    common >> 24 == 255
}

#[inline]
pub(super) fn two_colored([glyph, inverse]: [char; 2], foreground: Color, background: Color) -> Cell {
    let (glyph, kind) =
        if foreground == background { (' ', Kind::Solid) } else { (glyph, Kind::Block { inverse }) };
    Cell { glyph, foreground, background, kind }
}

/// The mean of the colours in a pattern that is not empty.
#[inline]
fn mean<const N: usize>(colors: &[Vec3A; N], pattern: u8) -> [u8; 3] {
    let (mut sum, mut count) = (Vec3A::ZERO, 0.0);
    for (dot, &color) in colors.iter().enumerate() {
        let weight = f32::from(pattern >> dot & 1);
        (sum, count) = (sum + color * weight, count + weight);
    }
    let mean = sum / count + 0.5;
    [mean.x as u8, mean.y as u8, mean.z as u8]
}

/// Of all ways to part the pixels in two, the one whose two means leave the least squared error.
/// The part returned is the one without the first pixel.
///
/// Measured from the mean of all n, a part of k pixels with the sum S takes |S|²·n / (k·(n − k))
/// off the error. A part is a subset of the second and third pixels and one of the rest, so four
/// lanes try the former at once against a table of the latter's sums.
#[inline]
pub(super) fn best_split<const N: usize>(colors: &[Vec3A; N]) -> u8 {
    let weights = const {
        let mut weights = [[0.0; 4]; 32];
        let mut part = 1_usize;
        while part < 1 << (N - 1) {
            weights[part / 4][part % 4] = 1.0 / (part.count_ones() * (N as u32 - part.count_ones())) as f32;
            part += 1;
        }
        weights
    };
    let (upper, lower) = colors.split_at(N / 2);
    let is_even = |half: &[Vec3A]| half.iter().all(|color| *color == half[0]);
    if N == 2 || (is_even(upper) && is_even(lower)) {
        return (u8::MAX >> (8 - N / 2)) << (N / 2);
    }
    let mean = colors.iter().sum::<Vec3A>() / N as f32;
    let (second, third) = (colors[1] - mean, colors[2 % N] - mean);
    let lanes = |axis: usize| Vec4::new(0.0, second[axis], third[axis], second[axis] + third[axis]);
    let (reds, greens, blues) = (lanes(0), lanes(1), lanes(2));
    let mut sums = [Vec3A::ZERO; 32];
    for (bit, &color) in colors.iter().skip(3).enumerate() {
        (0..1 << bit).for_each(|rest| sums[rest | 1 << bit] = sums[rest] + (color - mean));
    }
    let (mut most, mut best, mut parts) = (Vec4::NEG_ONE, Vec4::ZERO, Vec4::new(0.0, 1.0, 2.0, 3.0));
    for (sum, weights) in sums.iter().zip(weights).take((1 << N) / 8) {
        let (red, green, blue) = (reds + sum.x, greens + sum.y, blues + sum.z);
        let gains = (red * red + green * green + blue * blue) * Vec4::from(weights);
        best = Vec4::select(gains.cmpgt(most), parts, best);
        (most, parts) = (most.max(gains), parts + 4.0);
    }
    (Vec4::select(most.cmpeq(Vec4::splat(most.max_element())), best, Vec4::ZERO).max_element() as u8) << 1
}

/// Without colour, edges keep their pattern and the rest is one of the shade characters.
fn shaded<const N: usize>(ink: &Tones<N>, x: usize, y: usize) -> Cell {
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
pub(super) fn without_bright_background(cell: Cell) -> Cell {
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
