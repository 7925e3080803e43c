use std::collections::HashMap;
use std::io::Read;

use base64::prelude::*;
use rastty::{ColorDepth, Format, Framebuffer, Mode, Screen, Style, print};

use crate::{ball, format, picture};

/// Each image in a stream, with the row of the last cursor move before it.
fn decode(bytes: &[u8]) -> Vec<(usize, Framebuffer)> {
    let (mut images, mut row, mut keys, mut data) = (Vec::new(), 0, HashMap::new(), Vec::new());
    let mut add = |row, width: usize, stride: usize, bytes: &[u8]| {
        let pixel = |x, y| {
            std::array::from_fn(|at| if at < stride { bytes[(y * width + x) * stride + at] } else { 255 })
        };
        images.push((row, picture(width, bytes.len() / stride / width, pixel)));
    };
    for sequence in std::str::from_utf8(bytes).unwrap().split('\x1b') {
        if let Some((at, _)) = sequence.strip_prefix('[').and_then(|rest| rest.split_once('H')) {
            row = at.split(';').next().unwrap().parse::<usize>().map_or(0, |row| row - 1);
        } else if let Some((control, payload)) =
            sequence.strip_prefix("_G").and_then(|rest| rest.split_once(';'))
        {
            assert!(payload.len() <= 4096);
            keys.extend(control.split(',').map(|pair| pair.split_once('=').unwrap()));
            data.extend(BASE64_STANDARD.decode(payload).unwrap());
            if keys["m"] == "0" {
                assert_eq!([keys["a"], keys["o"], keys["q"]], ["T", "z", "2"]);
                let mut pixels = Vec::new();
                flate2::read::ZlibDecoder::new(&std::mem::take(&mut data)[..])
                    .read_to_end(&mut pixels)
                    .unwrap();
                let [width, height, bits] = ["s", "v", "f"].map(|key| keys[key].parse::<usize>().unwrap());
                assert_eq!(pixels.len(), width * height * bits / 8);
                add(row, width, bits / 8, &pixels);
            }
        } else if sequence.starts_with("P0") {
            let image = icy_sixel::SixelImage::decode(format!("\x1b{sequence}\x1b\\").as_bytes()).unwrap();
            let height: usize = sequence.split(['#', ';']).nth(4).unwrap().parse().unwrap();
            add(row, image.width, 4, &image.pixels[..image.width * height * 4]);
        } else if let Some((_, payload)) =
            sequence.strip_prefix("]1337;File=").and_then(|rest| rest.split_once(':'))
        {
            let file = BASE64_STANDARD.decode(payload.split_once('\x07').unwrap().0).unwrap();
            let image = image::load_from_memory(&file).unwrap().into_rgba8();
            add(row, image.width() as usize, 4, &image);
        }
    }
    images
}

/// The greatest difference in any channel, with `part` laid over `whole` from row `top`.
fn difference(whole: &Framebuffer, part: &Framebuffer, top: usize) -> u8 {
    assert_eq!(whole.width(), part.width());
    let under = &whole.pixels()[top * whole.width()..][..part.pixels().len()];
    under.as_flattened().iter().zip(part.pixels().as_flattened()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

const MODES: [(Mode, u8); 3] = [(Mode::Kitty, 0), (Mode::Iterm, 0), (Mode::Sixel, 4)];

#[test]
fn a_printed_image_decodes_to_the_framebuffer() {
    let pixels = ball(320, 160, 0.0);
    for (mode, error) in MODES {
        let [(_, image)] = &decode(&print(&pixels, format(mode, ColorDepth::Truecolor)))[..] else {
            panic!("not one image")
        };
        assert_eq!(image.height(), 160);
        assert!(difference(&pixels, image, 0) <= error, "{mode:?}");
    }
}

#[test]
fn a_printed_image_keeps_its_transparency() {
    let pixels = picture(16, 16, |x, _| if x < 5 { [0; 4] } else { [255, 0, 0, 255] });
    for (mode, _) in MODES {
        let images = decode(&print(&pixels, format(mode, ColorDepth::Truecolor)));
        assert_eq!([images[0].1.pixel(4, 3)[3], images[0].1.pixel(5, 3)[3]], [0, 255], "{mode:?}");
    }
}

#[test]
fn live_tiles_cover_the_picture_and_only_those_that_change_are_sent() {
    for (mode, error) in MODES {
        let mut screen = Screen::with_picture_rows(format(mode, ColorDepth::Truecolor), 40, 13, 12);
        let mut pixels = ball(320, 192, 0.0);
        screen.tolerance = 4;
        assert!(
            decode(screen.update(&pixels))
                .iter()
                .all(|(row, tile)| difference(&pixels, tile, 16 * row) <= 4 + error)
        );
        screen.tolerance = 0;
        let tiles = decode(screen.update(&pixels));
        assert_eq!(tiles.iter().map(|(_, tile)| tile.height()).sum::<usize>(), 192);
        assert!(tiles.iter().all(|(row, tile)| difference(&pixels, tile, 16 * row) <= error), "{mode:?}");
        assert_eq!(screen.update(&pixels), b"");
        pixels.pixels_mut()[320 * 100] = [255; 4];
        assert_eq!(decode(screen.update(&pixels)).iter().map(|(row, _)| *row).collect::<Vec<_>>(), [6]);
    }
}

#[test]
fn sixel_keeps_to_the_registers_that_there_are_and_dithers_to_the_right_mean() {
    let rainbow = picture(256, 256, |x, y| [x as u8, y as u8, (x ^ y) as u8 & 0xf0, 255]);
    for sixel_colors in [16, 256] {
        let bytes = print(&rainbow, Format { sixel_colors, ..format(Mode::Sixel, ColorDepth::Truecolor) });
        assert!(String::from_utf8_lossy(&bytes).matches(";2;").count() <= 2 * usize::from(sixel_colors));
        assert!(!String::from_utf8_lossy(&bytes).contains(&format!("#{sixel_colors};")));
        let image = &decode(&bytes)[0].1;
        let sum = |pixels: &Framebuffer| {
            (0..64).map(|at| usize::from(pixels.pixel(96 + at % 8, 40 + at / 8)[0])).sum::<usize>()
        };
        assert!(sum(image).abs_diff(sum(&rainbow)) < 64 * 10);
    }
}

#[test]
fn sixel_stretches_a_coarse_picture_spares_the_last_row_and_leaves_holes_for_text() {
    let mut screen = Screen::new(format(Mode::Sixel, ColorDepth::Truecolor), 4, 2);
    let halves = picture(8, 8, |x, _| if x < 4 { [255, 0, 0, 255] } else { [0, 0, 255, 255] });
    let tiles = decode(screen.update_with_text(&halves, |grid| _ = grid.text(0, 0, "?", Style::PANEL)));
    let [(0, tile)] = &tiles[..] else { panic!("not one tile in the first row") };
    assert_eq!((tile.width(), tile.height(), tile.pixel(7, 15)[3]), (32, 16, 0));
    assert_eq!([tile.pixel(15, 15), tile.pixel(16, 15)], [[255, 0, 0, 255], [0, 0, 255, 255]]);
}

#[test]
fn kitty_places_a_tile_before_it_deletes_the_last_and_cleans_up_all() {
    let mut screen = Screen::new(format(Mode::Kitty, ColorDepth::Truecolor), 2, 1);
    for (level, new, old) in [(0, 225, 224), (9, 224, 225)] {
        let text = String::from_utf8_lossy(screen.update(&picture(16, 16, |_, _| [level; 4]))).into_owned();
        assert!(
            text.find(&format!(",i={new},p=1")).unwrap() < text.find(&format!("a=d,d=I,i={old}")).unwrap()
        );
    }
    let cleanup = String::from_utf8(screen.cleanup()).unwrap();
    assert!(cleanup.contains("a=d,d=I,i=224") && cleanup.contains("a=d,d=I,i=225"));
}

#[test]
fn kitty_in_tmux_is_passed_through_and_placed_by_placeholders() {
    let mut screen = Screen::new(Format { tmux: true, ..format(Mode::Kitty, ColorDepth::Truecolor) }, 4, 1);
    let pixels = ball(32, 16, 0.0);
    let bytes = screen.update_with_text(&pixels, |grid| _ = grid.text(1, 0, "?", Style::PANEL));
    let text = String::from_utf8_lossy(bytes).into_owned();
    let (_, wrapped) = text.split_once("\x1bPtmux;").unwrap();
    assert!(wrapped.contains(",i=224,p=1,U=1"));
    let under_text = |x| if (8..16).contains(&x) { 0 } else { 255 };
    let holed = picture(32, 16, |x, y| {
        std::array::from_fn(|at| if at == 3 { under_text(x) } else { pixels.pixel(x, y)[at] })
    });
    assert_eq!(difference(&holed, &decode(wrapped.replace("\x1b\x1b", "\x1b").as_bytes())[0].1, 0), 0);
    assert!(text.contains(
        "\x1b[38;5;224;49m\u{10eeee}\u{305}\u{305}\x1b[C\u{10eeee}\u{305}\u{30e}\u{10eeee}\x1b[0m"
    ));
}

#[test]
fn sixel_trades_its_tolerance_for_bytes() {
    let pixels = ball(320, 192, 0.0);
    let sizes = [0, 14, 28].map(|tolerance| {
        let mut screen = Screen::with_picture_rows(format(Mode::Sixel, ColorDepth::Truecolor), 40, 13, 12);
        screen.tolerance = tolerance;
        let bytes = screen.update(&pixels);
        // Sixel's percent adds a step of its own.
        assert!(
            decode(bytes)
                .iter()
                .all(|(row, tile)| difference(&pixels, tile, 16 * row) <= tolerance.max(3) + 1)
        );
        bytes.len()
    });
    assert!(sizes[1] < sizes[0] * 2 / 3 && sizes[2] < sizes[1], "{sizes:?}");
}

#[test]
fn sixel_fills_each_band_from_one_row_of_a_coarse_picture() {
    let mut screen = Screen::with_picture_rows(format(Mode::Sixel, ColorDepth::Truecolor), 2, 2, 1);
    let colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]];
    let tiles = decode(screen.update(&picture(2, 2, |x, y| colors[2 * y + x])));
    let tile = &tiles[0].1;
    assert_eq!((tile.width(), tile.height()), (16, 16));
    assert_eq!([tile.pixel(7, 5), tile.pixel(8, 0), tile.pixel(0, 6), tile.pixel(15, 15)], colors);
}
