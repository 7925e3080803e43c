use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rastty::{Cell, Color, ColorDepth, Format, Framebuffer, Grid, Mode, Runs, Screen, Style, print};
use rastty::{Glyphs, glyph_covers};

use crate::support::{Emulator, Paint, Shown};
use crate::{ball, format, picture};

const DEPTHS: [ColorDepth; 5] =
    [ColorDepth::Truecolor, ColorDepth::Ansi256, ColorDepth::Ansi16, ColorDepth::Console, ColorDepth::None];

fn intended(cell: &Cell) -> Shown {
    let paint = |color: Color, default| {
        color.index().map(Paint::Indexed).or(color.to_rgb().map(Paint::Rgb)).unwrap_or(default)
    };
    Shown {
        glyph: cell.glyph,
        foreground: paint(cell.foreground, Paint::DefaultForeground),
        background: paint(cell.background, Paint::DefaultBackground),
    }
}

/// What the eye sees of a cell: a letter, if it is one, and the colours of 8x8 parts.
fn look(cell: Shown) -> (Option<char>, [Paint; 64]) {
    let is_braille = ('\u{2800}'..='\u{28ff}').contains(&cell.glyph);
    let covers =
        |at: usize| glyph_covers(cell.glyph, (at % 8) as f32 / 8.0 + 0.0625, (at / 8) as f32 / 8.0 + 0.0625);
    let is_letter = is_braille || covers(0).is_none();
    let part = |at| {
        if covers(at).filter(|_| !is_letter).unwrap_or(at == 0) { cell.foreground } else { cell.background }
    };
    (is_letter.then_some(cell.glyph), std::array::from_fn(part))
}

fn distance(a: Paint, b: Paint) -> u8 {
    let rgb = |paint| match paint {
        Paint::Rgb(rgb) => Some(rgb),
        Paint::Indexed(index) => Color::indexed(index).to_rgb(),
        _ => None,
    };
    match (rgb(a), rgb(b)) {
        (Some(a), Some(b)) => (0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap(),
        _ => 255 * u8::from(a != b),
    }
}

#[track_caller]
fn assert_shows(emulator: &Emulator, grid: &Grid, tolerance: u8) {
    for row in 0..grid.rows() {
        for (column, cell) in grid.row(row).iter().enumerate() {
            let (shown, wanted) = (emulator.cell(column, row), intended(cell));
            let ((letter, parts), (wanted_letter, wanted_parts)) = (look(shown), look(wanted));
            let is_near = parts.into_iter().zip(wanted_parts).all(|(a, b)| distance(a, b) <= tolerance);
            assert!(letter == wanted_letter && is_near, "at {column},{row}: {shown:?} for {wanted:?}");
        }
    }
}

/// Changes some pixels: a little, a lot, to nothing, or in a run.
fn disturb(framebuffer: &mut Framebuffer, random: &mut fastrand::Rng) {
    let pixels = framebuffer.pixels_mut();
    for _ in 0..random.usize(..12) {
        let start = random.usize(..pixels.len());
        let end = pixels.len().min(start + (1 << random.usize(..9)));
        let color = [random.u8(..), random.u8(..), random.u8(..), [0, 100, 255, 255, 255][random.usize(..5)]];
        let kind = random.usize(..4);
        for pixel in &mut pixels[start..end] {
            let drift = |channel: u8| channel.saturating_add_signed(random.i8(-4..=4));
            let [red, green, blue] = [pixel[0], pixel[1], pixel[2]].map(drift);
            *pixel = match kind {
                0 => color,
                1 => [random.u8(..), random.u8(..), random.u8(..), 255],
                _ => [red, green, blue, pixel[3]],
            };
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_sequence_of_frames_leaves_the_intended_cells(
        mode in prop::sample::select(&Mode::ALL[..7]),
        depth in prop::sample::select(&DEPTHS[..]),
        runs in prop::sample::select(&[Runs::Spelled, Runs::Erased, Runs::RepeatedAscii, Runs::Repeated][..]),
        (columns, rows) in (2..30_usize, 1..6_usize),
        [autowrap, sextants, octants, wedges] in any::<[bool; 4]>(),
        frames in prop::collection::vec((prop::sample::select(&[0, 0, 3, 8, 60_u8][..]), any::<u64>()), 1..10),
    ) {
        let format = Format { runs, glyphs: Glyphs { sextants, octants, wedges }, ..format(mode, depth) };
        let (mut screen, mut emulator) = (Screen::new(format, columns, rows), Emulator::new(columns, rows));
        emulator.play(if autowrap { b"\x1b[31;42mlitter" } else { b"\x1b[?7l" });
        let mut framebuffer = Framebuffer::new(0, 0);
        format.fit(&mut framebuffer, columns, rows);
        for (tolerance, seed) in frames {
            let mut random = fastrand::Rng::with_seed(seed);
            disturb(&mut framebuffer, &mut random);
            let (column, row) = (random.usize(..columns), random.usize(..rows));
            let text = ["", "60 fps", "模型 é──", "            "][random.usize(..4)];
            let write = |grid: &mut Grid| _ = grid.text(column, row, text, Style::ACCENT);
            (screen.tolerance, screen.limit) = (tolerance, [usize::MAX, 40][random.usize(..2)]);
            for _ in 0..=rows {
                emulator.play(screen.update_with_text(&framebuffer, write));
            }
            prop_assert!(screen.is_complete());
            prop_assert_eq!(screen.update_with_text(&framebuffer, write), b"");
            assert_shows(&emulator, screen.grid(), tolerance);
        }
    }
}

#[test]
fn a_printed_picture_shows_the_same_cells_in_every_mode_and_depth() {
    for (mode, depth) in Mode::ALL[..7].iter().flat_map(|&mode| DEPTHS.map(|depth| (mode, depth))) {
        let format = format(mode, depth);
        let [across, down] = format.pixels_per_cell();
        let pixels = ball(24 * across, 10 * down, 0.0);
        let text = String::from_utf8(print(&pixels, format)).unwrap();
        let mut emulator = Emulator::new(24, 11);
        emulator.play(text.replace('\n', "\r\n").as_bytes());
        assert_shows(&emulator, &Grid::of(&pixels, format), 0);
        assert_eq!(text.contains('\x1b'), depth != ColorDepth::None);
        assert_eq!(text.is_ascii(), mode == Mode::Ascii);
    }
}

fn update(screen: &mut Screen, pixels: &Framebuffer) -> String {
    String::from_utf8_lossy(screen.update(pixels)).replace('\x1b', "␛")
}

fn grey(level: u8) -> [u8; 4] {
    [level, level, level, 255]
}

#[test]
fn only_changed_cells_are_sent() {
    let mut screen = Screen::new(Format::default(), 20, 2);
    assert_eq!(update(&mut screen, &picture(20, 4, |_, _| grey(0))), "␛[H␛[48;2;0;0;0m␛[20X\r\n␛[20X");
    let dots = picture(20, 4, |x, y| grey(if y == 3 && [2, 4, 15].contains(&x) { 200 } else { 0 }));
    assert_eq!(update(&mut screen, &dots), "␛[2;3H␛[38;2;200;200;200m▄ ▄␛[10C▄");
    assert_eq!(update(&mut screen, &dots), "");
}

#[test]
fn one_colour_serves_a_run_within_the_tolerance() {
    let mut screen = Screen::new(Format { runs: Runs::Repeated, ..Format::default() }, 9, 1);
    screen.tolerance = 4;
    assert_eq!(
        update(&mut screen, &picture(9, 2, |x, _| grey(100 + x as u8))),
        "␛[H␛[48;2;104;104;104m ␛[8b"
    );
}

#[test]
fn a_slow_drift_never_strays_beyond_the_tolerance() {
    let (mut screen, mut emulator) = (Screen::new(Format::default(), 60, 20), Emulator::new(60, 20));
    screen.tolerance = 5;
    for step in 0..100 {
        emulator.play(screen.update(&ball(60, 40, step as f32 * 0.02)));
        assert_shows(&emulator, screen.grid(), 5);
    }
}

#[test]
fn exact_frames_are_never_larger_than_a_plain_cell_diff() {
    let mut screen = Screen::new(Format::default(), 60, 20);
    let mut before = ball(60, 40, 0.0);
    screen.update(&before);
    for step in 1..20 {
        let after = ball(60, 40, (step * step) as f32 * 0.002);
        let (mut plain, mut cursor, mut pen) = (0, None, [None; 2]);
        for (x, y) in (0..20).flat_map(|y| (0..60).map(move |x| (x, y))) {
            let halves = |pixels: &Framebuffer| [0, 1].map(|half| Some(pixels.pixel(x, 2 * y + half)));
            if halves(&before) != halves(&after) {
                let changed = halves(&after).into_iter().zip(pen).filter(|(new, old)| new != old);
                let codes: usize = changed
                    .flat_map(|(new, _)| new)
                    .map(|[r, g, b, _]| format!("38;2;{r};{g};{b};").len())
                    .sum();
                plain += if cursor == Some((x, y)) { 0 } else { format!("\x1b[{};{}H", y + 1, x + 1).len() };
                plain += 3 + if codes > 0 { codes + 2 } else { 0 };
                (cursor, pen) = (Some((x + 1, y)), halves(&after));
            }
        }
        assert!(screen.update(&after).len() <= plain, "frame {step}");
        before = after;
    }
}
