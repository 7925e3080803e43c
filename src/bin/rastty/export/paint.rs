//! Character cells as pixels, the way a terminal would draw them.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};
use rastty::color::to_byte;
use rastty::{Cell, Format, Framebuffer, Grid, glyph_covers};

/// The size of a painted cell, which the font fits.
pub const CELL: [usize; 2] = [8, 16];
/// What a cell's default foreground looks like.
const INK: [u8; 3] = [215, 218, 224];

/// Paints every cell over a picture, from the top left.
pub fn cells(grid: &Grid, picture: &mut Framebuffer) {
    paint(grid, picture, false);
}

/// Lets `write` put text over a picture. The font has only ASCII.
pub fn text(picture: &mut Framebuffer, write: impl FnOnce(&mut Grid)) {
    let format = Format { unicode: false, ..Format::default() };
    let mut grid = Grid::new(format, picture.width() / CELL[0], picture.height() / CELL[1]);
    write(&mut grid);
    paint(&grid, picture, true);
}

fn paint(grid: &Grid, picture: &mut Framebuffer, only_text: bool) {
    let width = picture.width();
    for (row, band) in picture.pixels_mut().chunks_exact_mut(width * CELL[1]).take(grid.rows()).enumerate() {
        let cells = grid.row(row).iter().take(width / CELL[0]).enumerate();
        for (column, &Cell { glyph, foreground, background, .. }) in
            cells.filter(|(_, cell)| **cell != Cell::BLANK || !only_text)
        {
            let foreground = foreground.to_rgb().unwrap_or(INK);
            let background = background.to_rgb().or((!only_text).then_some(grid.format().background));
            for (line, coverage) in band.chunks_exact_mut(width).zip(shape(glyph)) {
                for (pixel, coverage) in line[column * CELL[0]..].iter_mut().zip(coverage) {
                    let behind = background.map_or(*pixel, |[red, green, blue]| [red, green, blue, 255]);
                    *pixel = over(foreground, coverage, behind);
                }
            }
        }
    }
}

/// Source-over with straight alpha.
fn over(color: [u8; 3], coverage: u8, behind: [u8; 4]) -> [u8; 4] {
    let front = f32::from(coverage) / 255.0;
    let alpha = front + f32::from(behind[3]) / 255.0 * (1.0 - front);
    let share = front / alpha.max(f32::MIN_POSITIVE);
    let mix = |channel: usize| f32::from(color[channel]) * share + f32::from(behind[channel]) * (1.0 - share);
    let [red, green, blue] = [0, 1, 2].map(|channel| (mix(channel) + 0.5) as u8);
    [red, green, blue, to_byte(alpha)]
}

/// How much of each pixel of its cell a glyph covers.
fn shape(glyph: char) -> [[u8; CELL[0]]; CELL[1]] {
    let mut shape = [[0; CELL[0]]; CELL[1]];
    if glyph_covers(glyph, 0.0, 0.0).is_some() {
        let is_braille = ('\u{2800}'..='\u{28ff}').contains(&glyph);
        for (y, line) in shape.iter_mut().enumerate() {
            for (x, coverage) in line.iter_mut().enumerate() {
                let set =
                    glyph_covers(glyph, (x as f32 + 0.5) / CELL[0] as f32, (y as f32 + 0.5) / CELL[1] as f32)
                        == Some(true);
                let in_dot = matches!((x % 4, y % 4), (1 | 2, 1 | 2));
                *coverage = if set && (in_dot || !is_braille) { 255 } else { 0 };
            }
        }
    } else if let '░'..='▓' = glyph {
        shape = [[64 * (glyph as u32 - '░' as u32 + 1) as u8; CELL[0]]; CELL[1]];
    } else if let Some(letter) = get_raster(in_font(glyph), FontWeight::Regular, RasterHeight::Size16) {
        for (line, raster) in shape.iter_mut().zip(letter.rows()) {
            line.iter_mut().zip(raster).for_each(|(coverage, value)| *coverage = *value);
        }
    }
    shape
}

/// The nearest that the font has to the few other characters of labels.
fn in_font(glyph: char) -> char {
    match glyph {
        '×' => 'x',
        '…' => '~',
        '■' => '#',
        _ => glyph,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_blocks_become_squares_of_their_pixels() {
        let mut small = Framebuffer::new(2, 2);
        small.pixels_mut().copy_from_slice(&[
            [255, 0, 0, 255],
            [0, 255, 0, 255],
            [0, 0, 255, 255],
            [9, 9, 9, 255],
        ]);
        let mut large = Framebuffer::new(16, 16);
        cells(&Grid::of(&small, Format::default()), &mut large);
        for (x, y) in (0..16).flat_map(|y| (0..16).map(move |x| (x, y))) {
            assert_eq!(large.pixel(x, y), small.pixel(x / 8, y / 8));
        }
    }
}
