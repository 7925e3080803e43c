//! Where a picture goes: the viewer, the scrollback or a file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, ValueEnum};

use super::progress::Export;
use super::usage;
use super::values::{self, MAX_PIXELS, within};
use crate::export::{self, Film, Timing, paint};
use crate::session;
use crate::terminal::Capabilities;
use rastty::Framebuffer;
use rastty::{Background, Renderer, Settings};
use rastty::{ColorDepth, Format, Grid, Mode};
use rastty::{Screen, print_with_text};

pub const MAX_FRAMES: usize = 100_000;
const TEXT_SIZE: [usize; 2] = [80, 24];
const PNG_SIZE: [usize; 2] = [1024, 768];
const GIF_SIZE: [usize; 2] = [480, 360];
/// GIF counts in hundredths of a second, which this rate divides.
const EXPORT_FPS: u32 = 25;
const TURN_SECONDS: f64 = 4.8;
/// Rows left under a printed picture, so that the prompt does not scroll it away.
const PROMPT_ROWS: usize = 2;

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Print one frame and exit, as happens anyway in a pipe
    #[arg(long)]
    pub print: bool,
    /// Write a still (.png, .txt, .ans) or a loop (.gif, .cast)
    #[arg(short, long = "output", value_name = "FILE", conflicts_with = "print")]
    #[arg(value_parser = PathBufValueParser::new().try_map(destination))]
    pub output: Option<(PathBuf, Kind)>,
    /// Draw a .png or .gif as terminal cells, by --size, --mode and --color
    #[arg(long, requires = "output")]
    pub cells: bool,
    /// Frames a second: the viewer's cap, where 0 lifts it, or a loop's rate [default: 60; 25]
    #[arg(long, value_name = "N", value_parser = within(0..=1000_u32))]
    pub fps: Option<u32>,
    #[command(flatten)]
    pub frames: Frames,
}

/// The size, number and encoding of frames.
#[derive(Args, Clone, Copy, Debug)]
#[command(next_help_heading = "Output")]
pub struct Frames {
    /// Size of text [default: the terminal's, or 80x24]
    #[arg(long, value_name = "COLSxROWS", value_parser = values::cells)]
    pub size: Option<[usize; 2]>,
    /// Size of an image [default: 1024x768 for .png, 480x360 for .gif]
    #[arg(long, value_name = "WxH", value_parser = values::pixels)]
    pub pixels: Option<[usize; 2]>,
    /// Frames in one turn, or in one loop of an animation
    #[arg(long = "frames", value_name = "N", value_parser = within(1..=MAX_FRAMES))]
    pub count: Option<usize>,
    /// How pixels reach the terminal [default: half, where it can be shown]
    #[arg(long)]
    pub mode: Option<Mode>,
    /// Which colours to use
    #[arg(long, value_enum, value_name = "DEPTH", default_value_t = Colors::Auto)]
    pub color: Colors,
    /// Colour error, of 255, that motion may trade for bytes [default: follows the link; 0 in a file]
    #[arg(long, value_name = "N")]
    pub tolerance: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Colors {
    Auto,
    Truecolor,
    #[value(name = "256")]
    Ansi256,
    #[value(name = "16")]
    Ansi16,
    None,
}

impl Frames {
    pub fn depth(&self) -> Option<ColorDepth> {
        match self.color {
            Colors::Auto => None,
            Colors::Truecolor => Some(ColorDepth::Truecolor),
            Colors::Ansi256 => Some(ColorDepth::Ansi256),
            Colors::Ansi16 => Some(ColorDepth::Ansi16),
            Colors::None => Some(ColorDepth::None),
        }
    }

    /// The format for a file, which does not depend on the terminal that it is made in.
    pub fn portable_format(&self) -> Format {
        Format {
            mode: self.mode.unwrap_or_default(),
            depth: self.depth().unwrap_or_default(),
            ..Format::default()
        }
    }

    /// A screen that knows nothing of its contents yet.
    pub fn screen(&self, format: Format, [columns, rows]: [usize; 2]) -> Screen {
        let mut screen = Screen::new(format, columns, rows);
        screen.tolerance = self.tolerance.unwrap_or(0);
        screen
    }
}

/// The kinds of file, by extension.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Kind {
    Png,
    Gif,
    Txt,
    Ans,
    Cast,
}

fn destination(path: PathBuf) -> Result<(PathBuf, Kind), &'static str> {
    let kind = path.extension().and_then(|extension| Kind::from_str(extension.to_str()?, true).ok());
    Ok((path, kind.ok_or("the name must end in .png, .gif, .txt, .ans or .cast")?))
}

impl Output {
    /// Whether the interactive loop is wanted, and can run.
    pub fn is_interactive(&self) -> bool {
        !self.print && self.output.is_none() && Capabilities::is_interactive()
    }

    pub fn session(&self, aa: Option<usize>) -> session::Options {
        let Frames { mode, tolerance, .. } = self.frames;
        session::Options {
            mode,
            depth: self.frames.depth(),
            tolerance,
            aa,
            fps: self.fps,
            ..Default::default()
        }
    }

    /// Settles the format and the size of anything but the interactive loop.
    pub fn plan(&self, aa: Option<usize>) -> Result<Plan<'_>> {
        self.plan_above(0, aa)
    }

    /// The same, with room in the terminal for so many lines of text under a printed picture.
    pub fn plan_above(&self, lines: usize, aa: Option<usize>) -> Result<Plan<'_>> {
        let frames = &self.frames;
        let kind = self.output.as_ref().map(|&(_, kind)| kind);
        let (mut format, mut fallback) = (frames.portable_format(), TEXT_SIZE);
        match kind {
            None => {
                let terminal = Capabilities::detect();
                format = terminal.format(frames.mode, frames.depth());
                if let Some([columns, rows]) = terminal.size {
                    fallback = [columns, rows.saturating_sub(PROMPT_ROWS + lines)]
                        .map(|n| n.clamp(1, Format::MAX_CELLS));
                }
            }
            Some(Kind::Txt) => format.depth = ColorDepth::None,
            Some(_) => {}
        }
        if format.mode.is_image() && (self.cells || kind == Some(Kind::Txt)) {
            return Err(usage(format!("--mode {} draws no characters", format.mode.name())));
        }
        let per_cell = if self.cells { paint::CELL } else { format.pixels_per_cell() };
        let in_cells =
            |pixels: [usize; 2]| [0, 1].map(|i| (pixels[i] / per_cell[i]).clamp(1, Format::MAX_CELLS));
        let cells = frames.size.or(frames.pixels.map(in_cells)).unwrap_or(fallback);
        let painted = [0, 1].map(|i| cells[i] * paint::CELL[i]);
        let image = match kind {
            Some(Kind::Png | Kind::Gif) if self.cells => Some(painted),
            Some(Kind::Png) => Some(frames.pixels.or(frames.size.and(Some(painted))).unwrap_or(PNG_SIZE)),
            Some(Kind::Gif) => Some(frames.pixels.or(frames.size.and(Some(painted))).unwrap_or(GIF_SIZE)),
            _ => None,
        };
        let plan = Plan { output: self, format, cells, image, aa };
        check_area(plan.drawn_pixels(), aa)?;
        image.map(|pixels| check_area(pixels, None)).transpose()?;
        Ok(plan)
    }
}

/// Refuses options that together come to too many pixels or samples.
pub fn check_area([width, height]: [usize; 2], aa: Option<usize>) -> Result<()> {
    if width * height > MAX_PIXELS || width.max(height) > values::MAX_SIDE {
        let limits = format!("{MAX_PIXELS} pixels and {} a side", values::MAX_SIDE);
        return Err(usage(format!("--size comes to {width}x{height} pixels, past the limit of {limits}")));
    }
    let [across, down] = [width, height].map(|side| side * aa.unwrap_or(1));
    if across * down > Renderer::MAX_SAMPLES || across.max(down) > Renderer::MAX_SIDE {
        let limits = format!("{} samples and {} a side", Renderer::MAX_SAMPLES, Renderer::MAX_SIDE);
        return Err(usage(format!("--aa comes to {across}x{down} samples, past the limit of {limits}")));
    }
    Ok(())
}

/// A settled way to print or export.
pub struct Plan<'a> {
    output: &'a Output,
    format: Format,
    cells: [usize; 2],
    /// The size of a PNG or GIF.
    image: Option<[usize; 2]>,
    /// What the user asked for.
    aa: Option<usize>,
}

impl Plan<'_> {
    /// Suits settings to the output.
    pub fn adapt(&self, settings: &mut Settings) {
        let [width, height] = self.drawn_pixels();
        settings.aa = self.aa.unwrap_or(match self.output.output {
            Some((_, Kind::Cast)) => settings.aa,
            // Motion hides what further samples would add, and there are many frames.
            Some((_, Kind::Gif)) => export::still_aa(4 * width * height),
            _ => export::still_aa(width * height),
        });
        if self.draws_cells()
            && self.format.wants_transparency()
            && settings.background == Background::Gradient
        {
            settings.background = Background::None;
        }
    }

    /// Prints or writes a still of `film`, or one loop of it.
    pub fn write(&self, film: &mut dyn Film) -> Result<()> {
        match &self.output.output {
            None => Ok(io::stdout().write_all(&self.text(film)).and_then(|()| io::stdout().flush())?),
            Some((path, kind)) => {
                self.export(path, *kind, film).with_context(|| format!("cannot write {}", path.display()))
            }
        }
    }

    /// Whether it takes more than one frame.
    pub fn is_loop(&self) -> bool {
        matches!(self.output.output, Some((_, Kind::Gif | Kind::Cast)))
    }

    fn draws_cells(&self) -> bool {
        self.image.is_none() || self.output.cells
    }

    fn drawn_pixels(&self) -> [usize; 2] {
        let in_cells = [0, 1].map(|i| self.cells[i] * self.format.pixels_per_cell()[i]);
        self.image.filter(|_| !self.draws_cells()).unwrap_or(in_cells)
    }

    fn cell_framebuffer(&self) -> Framebuffer {
        let mut picture = Framebuffer::new(0, 0);
        self.format.fit(&mut picture, self.cells[0], self.cells[1]);
        picture
    }

    fn text(&self, film: &mut dyn Film) -> Vec<u8> {
        let mut picture = self.cell_framebuffer();
        film.draw(0.0, &mut picture);
        print_with_text(&picture, self.format, |grid| film.annotate(grid))
    }

    /// Draws a frame of a PNG or GIF, with its text.
    fn paint(&self, film: &mut dyn Film, phase: f32, image: &mut Framebuffer) {
        if self.draws_cells() {
            let mut picture = self.cell_framebuffer();
            film.draw(phase, &mut picture);
            let mut grid = Grid::of(&picture, self.format);
            film.annotate(&mut grid);
            paint::cells(&grid, image);
        } else {
            film.draw(phase, image);
            paint::text(image, |grid| film.annotate(grid));
        }
    }

    fn timing(&self, film: &dyn Film) -> Timing {
        let fps = f64::from(self.output.fps.filter(|&fps| fps > 0).unwrap_or(EXPORT_FPS));
        let own = film.seconds().map(f64::from);
        let natural = || ((own.unwrap_or(TURN_SECONDS) * fps).round() as usize).clamp(1, MAX_FRAMES);
        let frames = self.output.frames.count.unwrap_or_else(natural);
        Timing { frames, seconds: own.unwrap_or(frames as f64 / fps) }
    }

    fn export(&self, path: &Path, kind: Kind, film: &mut dyn Film) -> io::Result<()> {
        if self.is_loop() {
            film.begin_loop();
        }
        let timing = self.timing(film);
        let [width, height] = self.image.unwrap_or_default();
        let mut image = Framebuffer::new(width, height);
        let export = Export::begin(self.is_loop().then_some(timing.frames))?;
        let frame_done = &mut |frames| export.reached(frames);
        let written = export::file::replace(path, |out| {
            match kind {
                Kind::Txt | Kind::Ans => out.write_all(&self.text(film))?,
                Kind::Png => {
                    self.paint(film, 0.0, &mut image);
                    export::png(out, &image)?;
                }
                Kind::Gif => {
                    let mut painted = |phase, image: &mut Framebuffer| self.paint(film, phase, image);
                    let dot = |i: usize| paint::CELL[i] / self.format.pixels_per_cell()[i];
                    let grain = if self.output.cells { [0, 1].map(dot) } else { [1; 2] };
                    export::gif::write(out, &mut painted, &mut image, grain, timing, frame_done)?;
                }
                Kind::Cast => {
                    let screen = self.output.frames.screen(self.format, self.cells);
                    export::cast::write(out, film, screen, timing, frame_done)?;
                }
            }
            frame_done(timing.frames)
        });
        export.end().and(written)
    }
}
