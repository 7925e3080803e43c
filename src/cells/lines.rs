//! Thin lines as braille dots, over the colour of each cell.

use glam::{UVec3, Vec3};

use super::blocks::FAINTEST;
use super::cell::{Cell, Kind};
use super::color::{Color, ColorDepth, over};
use super::format::{Format, Mode};
use super::{glyphs, ink};
use crate::framebuffer::{Dots, Framebuffer, Ink};

pub(super) fn draw<'a>(
    dots: &Dots,
    picture: &Framebuffer,
    format: &Format,
    rows: impl Iterator<Item = &'a mut [Cell]>,
) {
    let width = dots.size[0];
    for (row, (cells, inks)) in rows.zip(dots.inks().chunks_exact(4 * width.max(1))).enumerate() {
        for (column, cell) in cells.iter_mut().enumerate().take(width / 2) {
            let inks: [Ink; 8] = std::array::from_fn(|dot| inks[dot / 2 * width + 2 * column + dot % 2]);
            let pattern = ink::pattern(inks.map(|ink| ink.coverage > 0));
            if pattern == 0 {
                continue;
            }
            // A cell has one colour for all its dots.
            let strongest = inks.into_iter().max_by_key(|ink| ink.strength()).unwrap_or(Ink::NONE);
            let under = color_under(picture, format, column, row).filter(|_| format.mode != Mode::Braille);
            let background = match under {
                None => Color::DEFAULT,
                Some(_) if cell.kind == Kind::Solid => cell.background,
                Some(color) => format.depth.nearest(color),
            };
            let mut color = strongest.color_over(under.unwrap_or(format.background));
            if under.is_none() && ink::is_light(format) && strongest.color.is_some() {
                color = color.map(|channel| channel / 2);
            }
            let background = if format.depth == ColorDepth::Console { Color::DEFAULT } else { background };
            *cell = Cell { background, ..Cell::ink(glyphs::braille(pattern), format.depth.nearest(color)) };
        }
    }
}

/// The mean of a cell's pixels, unless most of them are transparent.
fn color_under(picture: &Framebuffer, format: &Format, column: usize, row: usize) -> Option<[u8; 3]> {
    let [across, down] = format.pixels_per_cell();
    let (mut sum, mut covered) = (UVec3::ZERO, 0);
    for y in (row * down..(row + 1) * down).take_while(|&y| y < picture.height()) {
        for x in (column * across..(column + 1) * across).take_while(|&x| x < picture.width()) {
            sum += UVec3::from(over(picture.pixel(x, y), format.background).map(u32::from));
            covered += usize::from(picture.pixel(x, y)[3] >= FAINTEST);
        }
    }
    let mean: Vec3 = sum.as_vec3() / (across * down) as f32 + 0.5;
    (2 * covered > across * down).then(|| mean.as_u8vec3().to_array())
}
