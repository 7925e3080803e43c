//! `rastty doctor`: what was found out about the terminal, and a card to check it by.

use std::io::{self, Write};

use anyhow::Result;
use glam::Vec3;
use rastty::load::printable;
use rastty::{
    Background, Camera, Cell, ColorDepth, Format, Framebuffer, Grid, Mode, Model, Presenter, Quality,
    Settings, Target, print,
};

use crate::terminal::Capabilities;

/// The columns and rows of a mode's sample.
const SAMPLE: [usize; 2] = [19, 7];
const LABEL: usize = 14;
const RAMP: usize = 64;

/// `preferences` says which configuration file is in use, or what is wrong with it.
pub fn run(preferences: String) -> Result<()> {
    let terminal = Capabilities::detect();
    let mut out = Vec::new();
    for (label, finding) in findings(&terminal).into_iter().chain([("preferences", preferences)]) {
        writeln!(out, "{label:LABEL$}{}", printable(finding))?;
    }
    writeln!(out)?;
    ramps(&terminal, &mut out)?;
    samples(&terminal, &mut out)?;
    Ok(io::stdout().write_all(&out)?)
}

fn findings(terminal: &Capabilities) -> [(&'static str, String); 11] {
    let format = terminal.format(None, None);
    let either = |holds: bool, yes: &str, no: &str| if holds { yes } else { no }.to_owned();
    let feature = |holds| either(holds, "yes", if terminal.answers { "no" } else { "unknown" });
    let assumed = |is_known| either(is_known, "", " (assumed)");
    let name = terminal.name.as_deref().unwrap_or("unnamed");
    let way = [(terminal.remote, ", over SSH"), (terminal.multiplexed, ", in a multiplexer")];
    let way: String = way.into_iter().filter_map(|(holds, words)| holds.then_some(words)).collect();
    let answers = match terminal.round_trip {
        Some(_) if terminal.hides_link => {
            "from the multiplexer: frames keep to 1 Mbit/s, unless --fps is given".into()
        }
        Some(time) => format!("yes, in {} ms: frames follow the link", time.as_millis()),
        None if Capabilities::is_interactive() => "none: frames are paced by time".into(),
        None => "not asked: the output is a file, a pipe or a dumb terminal".into(),
    };
    let colors = match format.depth {
        _ if terminal.no_color => "none, as NO_COLOR is set",
        depth => depth_name(depth),
    };
    let modes: Vec<_> = terminal.modes(None).into_iter().map(Mode::name).collect();
    let ([width, height], [red, green, blue]) = (format.cell_size, format.background);
    [
        ("terminal", format!("{name}, TERM={}{way}", terminal.term)),
        ("replies", answers),
        ("size", terminal.size.map_or("unknown".into(), |[columns, rows]| format!("{columns}x{rows} cells"))),
        ("cell", format!("{width}x{height} pixels{}", assumed(terminal.cell_size.is_some()))),
        ("colours", colors.into()),
        ("background", format!("{red:02x}{green:02x}{blue:02x}{}", assumed(terminal.background.is_some()))),
        ("characters", either(terminal.unicode, "Unicode", "ASCII")),
        ("synchronized", feature(terminal.synchronized)),
        ("key releases", feature(terminal.key_releases)),
        ("modes", modes.join(" ")),
        ("default", format.mode.name().into()),
    ]
}

fn depth_name(depth: ColorDepth) -> &'static str {
    match depth {
        ColorDepth::Truecolor => "truecolor",
        ColorDepth::Ansi256 => "256",
        ColorDepth::Ansi16 => "16",
        ColorDepth::Console => "16, with 8 backgrounds",
        ColorDepth::None => "none",
    }
}

/// Hues and greys in the colours that were found, and the characters that few fonts have.
fn ramps(terminal: &Capabilities, out: &mut Vec<u8>) -> io::Result<()> {
    let format = terminal.format(None, None);
    let hue = |at: f32| Vec3::new(0.0, 4.0, 2.0).map(|phase| ((6.0 * at + phase) % 6.0 - 3.0).abs() - 1.0);
    let ramps = [("hues", hue as fn(f32) -> Vec3), ("greys", Vec3::splat)];
    for (label, color) in ramps.into_iter().skip(usize::from(format.depth == ColorDepth::None)) {
        let mut picture = Framebuffer::new(0, 0);
        format.fit(&mut picture, RAMP, 1);
        let width = picture.width();
        for (index, pixel) in picture.pixels_mut().iter_mut().enumerate() {
            let color = color((index % width) as f32 / (width - 1) as f32).extend(1.0);
            *pixel = color.to_array().map(rastty::color::to_byte);
        }
        write!(out, "{label:LABEL$}")?;
        out.extend(print(&picture, format));
    }
    for (mode, glyphs) in [(Mode::Sextant, "🬀🬂🬆🬎🬝🬺🬹🬱"), (Mode::Octant, "𜴀𜴂𜴆𜴗𜷀𜷤𜷥𜶻")]
    {
        if terminal.shows(Mode::Quad) && !terminal.shows(mode) {
            let name = mode.name();
            writeln!(out, "{name:LABEL$}if these are blocks, --mode {name} works too: {glyphs}")?;
        }
    }
    Ok(())
}

/// A ring in each mode that the terminal can show.
fn samples(terminal: &Capabilities, out: &mut Vec<u8>) -> io::Result<()> {
    let model = Model::new(rastty::builtin(rastty::BUILTIN_NAMES[0]).expect("it is one of the names").scene);
    let settings = Settings { background: Background::None, ..Settings::default() };
    let mut presenter = Presenter::new();
    let mut draw = |format: Format| {
        let camera = Camera::orbit(0.0, 89.0, 3.6);
        presenter.present(&model, &camera, &settings, Target::Cells(format, SAMPLE), Quality::Still);
        presenter.framebuffer().clone()
    };
    let formats = terminal.modes(None).into_iter();
    let (images, characters): (Vec<_>, Vec<_>) =
        formats.map(|mode| terminal.format(Some(mode), None)).partition(|format| format.mode.is_image());
    let across = (terminal.size.map_or(80, |[columns, _]| columns) / (SAMPLE[0] + 1)).max(1);
    for formats in characters.chunks(across) {
        let mut lines = vec![String::new(); SAMPLE[1] + 1];
        for &format in formats {
            let picture = draw(format);
            let (grid, text) = (Grid::of(&picture, format), print(&picture, format));
            for (row, line) in String::from_utf8_lossy(&text).lines().enumerate() {
                let blank = grid.row(row).iter().rev().take_while(|cell| **cell == Cell::BLANK).count();
                lines[row] += &format!("{line}{:blank$} ", "");
            }
            lines[SAMPLE[1]] += &format!("{:^1$} ", format.mode.name(), SAMPLE[0]);
        }
        writeln!(out)?;
        lines.iter().try_for_each(|line| writeln!(out, "{}", line.trim_end()))?;
    }
    for format in images {
        writeln!(out)?;
        out.extend(print(&draw(format), format));
        writeln!(out, "{:^1$}", format.mode.name(), SAMPLE[0])?;
    }
    Ok(())
}
