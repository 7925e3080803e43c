//! `Mode::Blocks`: the shape that fits each cell best.

use rastty::{Cell, Color, ColorDepth, Format, Framebuffer, Glyphs, Grid, Mode, glyph_covers, print};

use crate::{format, picture};

const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];
const EVERY_GLYPH: Glyphs = Glyphs { sextants: true, octants: true, wedges: true };

fn blocks(glyphs: Glyphs) -> Format {
    Format { glyphs, ..format(Mode::Blocks, ColorDepth::Truecolor) }
}

fn printed(pixels: &Framebuffer, glyphs: Glyphs) -> String {
    String::from_utf8(print(pixels, blocks(glyphs))).unwrap().replace('\x1b', "␛")
}

#[test]
fn a_level_edge_at_each_eighth_is_that_eighth() {
    let stairs = picture(7 * 8, 8, |x, y| if 7 - y <= x / 8 { WHITE } else { BLACK });
    assert_eq!(printed(&stairs, Glyphs::default()), "␛[38;2;255;255;255;48;2;0;0;0m▁▂▃▄▅▆▇␛[0m\n");
}

#[test]
fn an_upright_edge_at_each_eighth_is_that_eighth() {
    let bars = picture(7 * 8, 8, |x, _| if x % 8 <= x / 8 { WHITE } else { BLACK });
    assert_eq!(printed(&bars, Glyphs::default()), "␛[38;2;255;255;255;48;2;0;0;0m▏▎▍▌▋▊▉␛[0m\n");
}

#[test]
fn over_the_terminals_own_background_the_glyph_is_the_covered_part() {
    let hanging = picture(7 * 8, 8, |x, y| if y <= x / 8 { WHITE } else { [0; 4] });
    assert_eq!(printed(&hanging, Glyphs::default()), "␛[38;2;255;255;255m▔▔▀▀▀██␛[0m\n");
    assert_eq!(printed(&hanging, EVERY_GLYPH), "␛[38;2;255;255;255m▔🮂🬂▀🬎🮅🮆␛[0m\n");
}

#[test]
fn a_slope_is_a_wedge_where_the_terminal_has_them() {
    // From the lower left corner to two thirds of the way up the right side.
    let slope =
        picture(8, 8, |x, y| if 7.5 - (y as f32) < (x as f32 + 0.5) * 2.0 / 3.0 { WHITE } else { BLACK });
    assert_eq!(Grid::of(&slope, blocks(EVERY_GLYPH)).to_string(), "🭊\n");
    assert_eq!(Grid::of(&slope, blocks(Glyphs::default())).to_string(), "▛\n");
}

fn covers(glyph: char, pixel: usize) -> Option<bool> {
    glyph_covers(glyph, ((pixel % 8) as f32 + 0.5) / 8.0, ((pixel / 8) as f32 + 0.5) / 8.0)
}

/// The squared error of a glyph in its two best colours.
fn least_error(pixels: &Framebuffer, glyph: char) -> f32 {
    let of_part = |side: bool, channel: usize| {
        let part = (0..64).filter(|&pixel| covers(glyph, pixel) == Some(side));
        let values: Vec<f32> = part.map(|pixel| pixels.pixels()[pixel][channel].into()).collect();
        let mean = values.iter().sum::<f32>() / values.len().max(1) as f32;
        values.iter().map(|value| (value - mean).powi(2)).sum::<f32>()
    };
    (0..3).map(|channel| of_part(false, channel) + of_part(true, channel)).sum()
}

fn error(pixels: &Framebuffer, cell: Cell) -> f32 {
    let of_pixel = |pixel: usize| {
        let color: Color = if covers(cell.glyph, pixel).unwrap() { cell.foreground } else { cell.background };
        let shown = color.to_rgb().unwrap();
        (0..3)
            .map(|channel| f32::from(shown[channel].abs_diff(pixels.pixels()[pixel][channel])).powi(2))
            .sum::<f32>()
    };
    (0..64).map(of_pixel).sum()
}

#[test]
fn no_glyph_of_the_set_fits_better_than_the_one_chosen() {
    let elements = || ('\u{2580}'..='\u{2590}').chain('\u{2594}'..='\u{259f}');
    let all = elements().chain('\u{1fb00}'..='\u{1fb67}').chain('\u{1cd00}'..='\u{1cde5}');
    let mut random = fastrand::Rng::with_seed(3);
    for (glyphs, known, cases) in
        [(Glyphs::default(), elements().collect(), 200), (EVERY_GLYPH, all.collect::<Vec<_>>(), 20)]
    {
        for _ in 0..cases {
            // Two edges between three colours, with noise.
            let colors = [(); 3].map(|()| [(); 3].map(|()| random.u8(..200)));
            let lines = [(); 2].map(|()| ((random.f32() * 6.3).sin_cos(), random.f32() * 6.0 - 3.0));
            let pixels = picture(8, 8, |x, y| {
                let beyond = lines
                    .iter()
                    .filter(|((sin, cos), offset)| (x as f32 - 3.5) * cos + (y as f32 - 3.5) * sin > *offset);
                let [red, green, blue] = colors[beyond.count()].map(|channel| channel + random.u8(..40));
                [red, green, blue, 255]
            });
            let best = known.iter().map(|&glyph| least_error(&pixels, glyph)).fold(f32::MAX, f32::min);
            let chosen = Grid::of(&pixels, blocks(glyphs)).row(0)[0];
            // Rounding the colours costs at most a quarter for each value.
            assert!(error(&pixels, chosen) <= best + 64.0 * 3.0 / 4.0 + 1.0, "{chosen:?}");
        }
    }
}

#[test]
fn two_shapes_that_fit_about_equally_do_not_flicker() {
    // An edge between the third and the fourth eighth, where noise tips the balance.
    let frame = |level: u8| {
        picture(8, 8, |_, y| {
            [[0, 0, 0, 255], [level, level, level, 255], WHITE][(y.cmp(&4) as i8 + 1) as usize]
        })
    };
    let alone = |level| Grid::of(&frame(level), blocks(Glyphs::default())).to_string();
    assert_eq!([alone(124), alone(134)], ["▃\n", "▄\n"]);
    let mut grid = Grid::new(blocks(Glyphs::default()), 1, 1);
    let shown = [124, 134, 124, 134, 200].map(|level| {
        grid.draw(&frame(level));
        grid.row(0)[0].glyph
    });
    assert_eq!(shown, ['▃', '▃', '▃', '▃', '▄']);
}
