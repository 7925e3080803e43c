//! Counts the bytes of a turn against a plain cell diff, and the error that they leave on a screen.
//!
//! `cargo bench --bench wire -- [MODEL]...`; see docs/performance.md.

#[path = "../tests/support/mod.rs"]
mod support;

use std::fmt::Write;

use rastty::{Background, Camera, Format, Framebuffer, Model, Renderer, Screen, Settings};
use support::{Emulator, Paint};

const COLUMNS: usize = 200;
const ROWS: usize = 50;
/// A degree apart. The first fills the screen, and is not counted.
const FRAMES: usize = 21;

fn main() -> anyhow::Result<()> {
    let mut names: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if names.is_empty() {
        names.push("plane".into());
    }
    for name in &names {
        let loaded =
            rastty::builtin(name).map_or_else(|| rastty::load::open(name, &Default::default()), Ok)?;
        let frames = turn(&Model::new(loaded.scene));
        let plain: usize = frames.windows(2).map(|pair| plain_diff(&pair[0], &pair[1]).len()).sum();
        println!("{name}\ntolerance  bytes a frame  times smaller  PSNR dB");
        for tolerance in [0, 3, 5, 8] {
            let (bytes, psnr) = play(&frames, tolerance);
            let (each, smaller) = (bytes / (FRAMES - 1), plain as f64 / bytes as f64);
            println!("{tolerance:9} {each:14} {smaller:14.2} {psnr:8.1}");
        }
    }
    Ok(())
}

fn turn(model: &Model) -> [Framebuffer; FRAMES] {
    let settings = Settings { background: Background::Solid([0; 3]), ..Settings::default() };
    std::array::from_fn(|step| {
        let camera = Camera { fov_degrees: 45.0, ..Camera::orbit(60.0 + step as f32, 20.0, 3.5) };
        let mut picture = Framebuffer::new(COLUMNS, 2 * ROWS);
        Renderer::new().render(model, &camera, &settings, &mut picture);
        picture
    })
}

/// The upper and the lower pixel of a cell.
fn halves(picture: &Framebuffer, cell: usize) -> [[u8; 4]; 2] {
    [0, 1].map(|half| picture.pixel(cell % COLUMNS, cell / COLUMNS * 2 + half))
}

/// What a TUI library sends: changed cells, a colour when it changes, and a cursor move after a gap.
fn plain_diff(before: &Framebuffer, after: &Framebuffer) -> String {
    let (mut text, mut pen, mut cursor) = (String::new(), [None; 2], None);
    for cell in (0..COLUMNS * ROWS).filter(|&cell| halves(before, cell) != halves(after, cell)) {
        if cursor.replace(cell + 1) != Some(cell) {
            _ = write!(text, "\x1b[{};{}H", cell / COLUMNS + 1, cell % COLUMNS + 1);
        }
        let mut codes = Vec::new();
        for ((held, color @ [red, green, blue, _]), code) in
            pen.iter_mut().zip(halves(after, cell)).zip([38, 48])
        {
            if held.replace(color) != Some(color) {
                codes.push(format!("{code};2;{red};{green};{blue}"));
            }
        }
        if !codes.is_empty() {
            _ = write!(text, "\x1b[{}m", codes.join(";"));
        }
        text.push('▀');
    }
    text
}

/// The encoder's bytes, and the PSNR of what an emulator then shows, over all but the background.
fn play(frames: &[Framebuffer], tolerance: u8) -> (usize, f64) {
    // The emulator's picture leaves out its last row.
    let (mut screen, mut terminal) =
        (Screen::new(Format::default(), COLUMNS, ROWS), Emulator::new(COLUMNS, ROWS + 1));
    terminal.play(screen.update(&frames[0]));
    screen.tolerance = tolerance;
    let (mut total, mut squares, mut channels) = (0, 0.0, 0.0);
    for frame in &frames[1..] {
        let bytes = screen.update(frame);
        total += bytes.len();
        terminal.play(bytes);
        let wanted = (0..COLUMNS * ROWS).flat_map(|cell| halves(frame, cell));
        for (wanted, shown) in wanted.zip(terminal.picture().into_iter().flatten()) {
            let shown = if let Paint::Rgb(color) = shown { color } else { [0; 3] };
            if wanted[..3] != [0; 3] || shown != [0; 3] {
                squares += shown
                    .iter()
                    .zip(wanted)
                    .map(|(one, other)| f64::from(one.abs_diff(other)).powi(2))
                    .sum::<f64>();
                channels += 3.0;
            }
        }
    }
    (total, 10.0 * (255.0 * 255.0 * channels / squares).log10())
}
