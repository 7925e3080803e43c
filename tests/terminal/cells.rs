use rastty::{Color, ColorDepth, Format, Framebuffer, Grid, Mode, Style, print};
use rastty::{coarsen, glyph_covers};
use ratatui::symbols::{braille::BRAILLE, pixel};

use crate::{format, picture};

/// A picture from rows of letters: red, green, blue, white, black, and a dot for nothing.
fn sketch(rows: &[&str]) -> Framebuffer {
    picture(rows[0].len(), rows.len(), |x, y| match rows[y].as_bytes()[x] {
        b'r' => [255, 0, 0, 255],
        b'g' => [0, 255, 0, 255],
        b'b' => [0, 0, 255, 255],
        b'w' => [255; 4],
        b'k' => [0, 0, 0, 255],
        _ => [0; 4],
    })
}

fn covers_dot(glyph: char, dot: usize, rows: usize) -> bool {
    glyph_covers(glyph, (dot % 2) as f32 / 2.0 + 0.25, ((dot / 2) as f32 + 0.5) / rows as f32).unwrap()
}

fn printed(rows: &[&str], mode: Mode, depth: ColorDepth) -> String {
    String::from_utf8(print(&sketch(rows), format(mode, depth))).unwrap().replace('\x1b', "␛")
}

#[test]
fn half_blocks_reuse_the_pen_by_their_choice_of_glyph() {
    assert_eq!(
        printed(&["rbrbg", "brrbb"], Mode::Half, ColorDepth::Truecolor),
        "␛[38;2;0;0;255;48;2;255;0;0m▄▀ ␛[48;2;0;0;255m ␛[48;2;0;255;0m▄␛[0m\n"
    );
}

#[test]
fn a_full_block_stands_only_on_a_background_that_hides_its_seams() {
    let on = |behind: u8| {
        let pixels = picture(2, 2, |x, y| if x + y == 0 { [behind, 0, 0, 255] } else { [200, 0, 0, 255] });
        String::from_utf8(print(&pixels, Format::default())).unwrap().contains('█')
    };
    assert_eq!([on(190), on(0)], [true, false]);
}

#[test]
fn each_depth_has_its_own_codes() {
    let rows = ["rk", "wk"];
    assert_eq!(printed(&rows, Mode::Half, ColorDepth::Ansi256), "␛[38;5;231;48;5;196m▄␛[48;5;16m ␛[0m\n");
    assert_eq!(printed(&rows, Mode::Half, ColorDepth::Ansi16), "␛[97;101m▄␛[40m ␛[0m\n");
    assert_eq!(printed(&["w", "k"], Mode::Half, ColorDepth::Console), "␛[97;40m▀␛[0m\n");
    assert_eq!(printed(&["w.ww", ".ww."], Mode::Half, ColorDepth::None), "▀▄█▀\n");
}

#[test]
fn transparent_pixels_and_a_missing_last_row_keep_the_terminals_background() {
    assert_eq!(
        printed(&[".r..", "..r.", "g..."], Mode::Half, ColorDepth::Truecolor),
        " ␛[38;2;255;0;0m▀▄␛[0m\n␛[38;2;0;255;0m▀␛[0m\n"
    );
}

#[test]
fn partial_coverage_blends_with_the_terminals_background() {
    let format = Format { background: [255; 3], ..Format::default() };
    let grid = Grid::of(&picture(1, 2, |_, _| [0, 0, 0, 51]), format);
    assert_eq!(grid.row(0)[0].background.to_rgb(), Some([204; 3]));
}

#[test]
fn every_pattern_gets_the_glyph_that_ratatui_has_for_it() {
    let tables: [(Mode, &[char]); 4] = [
        (Mode::Quad, &pixel::QUADRANTS),
        (Mode::Sextant, &pixel::SEXTANTS),
        (Mode::Octant, &pixel::OCTANTS),
        (Mode::Braille, &BRAILLE),
    ];
    for (mode, glyphs) in tables {
        let down = glyphs.len().ilog2() as usize / 2;
        for (pattern, &glyph) in glyphs.iter().enumerate().skip(1) {
            let dots = picture(2, down, |x, y| [255 * (pattern >> (2 * y + x) & 1) as u8; 4]);
            assert_eq!(
                Grid::of(&dots, format(mode, ColorDepth::None)).row(0)[0].glyph,
                glyph,
                "{mode:?} {pattern}"
            );
            assert!((0..2 * down).all(|dot| covers_dot(glyph, dot, down) == (pattern >> dot & 1 == 1)));
        }
    }
}

#[test]
fn no_split_of_a_cell_has_less_error_than_the_one_chosen() {
    let mut random = fastrand::Rng::with_seed(1);
    for (mode, down) in [(Mode::Quad, 2), (Mode::Sextant, 3), (Mode::Octant, 4)] {
        for _ in 0..200 {
            let pixels = picture(2, down, |_, _| [random.u8(..), random.u8(..), random.u8(..), 255]);
            let error = |in_front: &dyn Fn(usize) -> bool| -> f32 {
                let groups =
                    [true, false].into_iter().flat_map(|side| (0..3).map(move |channel| (side, channel)));
                let spread = |(side, channel): (bool, usize)| {
                    let members = (0..2 * down).filter(|&dot| in_front(dot) == side);
                    let values: Vec<f32> = members.map(|dot| pixels.pixels()[dot][channel].into()).collect();
                    let mean = values.iter().sum::<f32>() / values.len() as f32;
                    values.iter().map(|value| (value - mean).powi(2)).sum::<f32>()
                };
                groups.map(spread).sum()
            };
            let least =
                (0..1 << (2 * down)).map(|mask| error(&|dot| mask >> dot & 1 == 1)).fold(f32::MAX, f32::min);
            let glyph = Grid::of(&pixels, format(mode, ColorDepth::Truecolor)).row(0)[0].glyph;
            assert!(error(&|dot| covers_dot(glyph, dot, down)) < least + 4.0);
        }
    }
}

#[test]
fn ascii_follows_the_direction_of_a_line() {
    let line = |on: fn(f32, f32) -> f32| {
        let pixels = picture(3, 5, |x, y| {
            let distance = on((x as f32 - 1.0) / 3.0, (y as f32 - 2.0) / 5.0).abs();
            if distance < 0.17 { [255; 4] } else { [0; 4] }
        });
        Grid::of(&pixels, format(Mode::Ascii, ColorDepth::None)).row(0)[0].glyph
    };
    assert_eq!(
        [line(|x, _| x), line(|_, y| y), line(|x, y| x + y), line(|x, y| x - y)],
        ['|', '-', '/', '\\']
    );
}

#[test]
fn ascii_puts_more_ink_where_the_picture_differs_more_from_the_background() {
    let ramp = picture(27, 5, |x, _| [(x / 3 * 31) as u8, (x / 3 * 31) as u8, (x / 3 * 31) as u8, 255]);
    let on = |background| {
        Grid::of(&ramp, Format { background, ..format(Mode::Ascii, ColorDepth::None) }).to_string()
    };
    let inks = |text: String| text.chars().filter_map(|glyph| ".:-=+*#%@".find(glyph)).collect::<Vec<_>>();
    let (on_dark, on_light) = (inks(on([0; 3])), inks(on([255; 3])));
    assert!(on_dark.is_sorted() && on_light.iter().rev().is_sorted(), "{on_dark:?} {on_light:?}");
    assert_eq!([on_dark[0], on_dark[8], on_light[0], on_light[8]], [0, 8, 8, 0]);
}

#[test]
fn a_dither_averages_to_its_colour_and_repeats_every_four_pixels() {
    for color in [[23, 23, 23], [115, 115, 115], [195, 135, 95], [0, 0, 45]] {
        let flat = picture(8, 8, |_, _| [color[0], color[1], color[2], 255]);
        let grid = Grid::of(&flat, format(Mode::Half, ColorDepth::Ansi256));
        assert_eq!(grid.row(0)[..4], grid.row(2)[4..]);
        let cells = (0..4).flat_map(|row| grid.row(row));
        let shown: Vec<_> = cells.flat_map(|cell| [cell.foreground, cell.background]).collect();
        assert!(shown.iter().any(|&other| other != shown[0]), "{color:?} lies between two of the palette");
        for (channel, wanted) in color.into_iter().enumerate() {
            let light =
                |color: &rastty::Color| (f32::from(color.to_rgb().unwrap()[channel]) / 255.0).powf(2.2);
            let mean = 255.0 * (shown.iter().map(light).sum::<f32>() / 64.0).powf(1.0 / 2.2);
            assert!((mean - f32::from(wanted)).abs() <= 8.0, "{color:?} has {mean} in {channel}");
        }
    }
}

#[test]
fn the_palettes_own_colours_are_not_dithered() {
    for index in 16..=255 {
        let [red, green, blue] = Color::indexed(index).to_rgb().unwrap();
        let grid =
            Grid::of(&picture(4, 4, |_, _| [red, green, blue, 255]), format(Mode::Half, ColorDepth::Ansi256));
        assert!(
            (0..2)
                .flat_map(|row| grid.row(row))
                .all(|cell| cell.glyph == ' ' && cell.background.index() == Some(index))
        );
    }
}

#[test]
fn coarsening_averages_squares() {
    let mut pixels = sketch(&["rbw", "rb."]);
    coarsen(&mut pixels, &Format::default(), 2);
    assert_eq!(pixels.pixels()[..3], [[127, 0, 127, 255], [127, 0, 127, 255], [255, 255, 255, 127]]);
}

#[test]
fn text_cannot_hold_an_escape_and_is_cut_at_the_edge() {
    let mut grid = Grid::new(Format::default(), 9, 2);
    grid.text(0, 0, "a\x1b[2J\u{9b}\n\u{202e}b and more", Style::PANEL);
    grid.text(0, 1, "模型模型模", Style::PANEL);
    grid.text(3, 1, "x", Style::PANEL);
    assert_eq!(grid.to_string(), "a?[2J???b\n模 x模型?\n");
}

#[test]
fn text_is_seven_bit_where_the_terminal_is() {
    let mut grid = Grid::new(Format { unicode: false, ..Format::default() }, 9, 3);
    grid.panel(0, 0, 9, 3, "Key");
    grid.text(1, 1, "2×3 模é", Style::PANEL);
    assert_eq!(grid.to_string(), "+- Key -+\n|2x3 ???|\n+-------+\n");
}
