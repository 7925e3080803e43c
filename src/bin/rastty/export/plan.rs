//! The format and the size of a print or an export, and writing it.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};
use rastty::{ColorDepth, Format, Framebuffer, Grid, Presenter, Quality, Renderer, Target, print_with_text};

use super::source::{FrameSource, Timing};
use super::{cast, file, gif, paint, png};
use crate::messages::{usage, with_bar};
use crate::options::output::{MAX_FRAMES, OutputKind, OutputOptions};
use crate::options::values::{self, MAX_PIXELS};
use crate::terminal::Capabilities;

const TEXT_SIZE: [usize; 2] = [80, 24];
const PNG_SIZE: [usize; 2] = [1024, 768];
const GIF_SIZE: [usize; 2] = [480, 360];
/// GIF counts in hundredths of a second, which this rate divides.
const EXPORT_FPS: u32 = 25;
const TURN_SECONDS: f64 = 4.8;
/// Rows left under a printed picture, so that the prompt does not scroll it away.
const PROMPT_ROWS: usize = 2;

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
pub struct ExportPlan<'a> {
    options: &'a OutputOptions,
    format: Format,
    cells: [usize; 2],
    /// The size of a PNG or GIF.
    image: Option<[usize; 2]>,
    presenter: Presenter,
}

impl<'a> ExportPlan<'a> {
    pub fn new(options: &'a OutputOptions, aa: Option<usize>) -> Result<Self> {
        Self::above_text(options, aa, 0)
    }

    /// Leaves room in the terminal for so many lines of text under a printed picture.
    pub fn above_text(options: &'a OutputOptions, aa: Option<usize>, lines: usize) -> Result<Self> {
        let frames = &options.frames;
        let kind = options.output.as_ref().map(|&(_, kind)| kind);
        let mut format = frames.portable_format();
        let mut fallback = TEXT_SIZE;
        match kind {
            None => {
                let terminal = Capabilities::detect();
                format = frames.printing_format(&terminal);
                if let Some([columns, rows]) = terminal.size {
                    fallback = [columns, rows.saturating_sub(PROMPT_ROWS + lines)]
                        .map(|n| n.clamp(1, Format::MAX_CELLS));
                }
            }
            Some(OutputKind::Txt) => format.depth = ColorDepth::None,
            Some(_) => {}
        }
        if format.mode.is_image() && (options.cells || kind == Some(OutputKind::Txt)) {
            return Err(usage(format!("--mode {} draws no characters", format.mode.name())));
        }
        if options.is_piped_image() && io::stdout().is_terminal() {
            return Err(usage(
                "-o - writes a PNG, which a terminal cannot show; redirect it, or use --print",
            ));
        }
        let per_cell = if options.cells { paint::CELL } else { format.pixels_per_cell() };
        let in_cells =
            |pixels: [usize; 2]| [0, 1].map(|i| (pixels[i] / per_cell[i]).clamp(1, Format::MAX_CELLS));
        let cells = frames.size.or(frames.pixels.map(in_cells)).unwrap_or(fallback);
        let painted = [0, 1].map(|i| cells[i] * paint::CELL[i]);
        let asked = frames.pixels.or(frames.size.and(Some(painted)));
        let image = match kind {
            Some(OutputKind::Png | OutputKind::Pam | OutputKind::Gif) if options.cells => Some(painted),
            Some(OutputKind::Png | OutputKind::Pam) => Some(asked.unwrap_or(PNG_SIZE)),
            Some(OutputKind::Gif) => Some(asked.unwrap_or(GIF_SIZE)),
            _ => None,
        };
        let mut plan = Self { options, format, cells, image, presenter: Presenter::new() };
        plan.presenter.aa = aa;
        check_area(plan.target().pixels(), aa)?;
        image.map(|pixels| check_area(pixels, None)).transpose()?;
        Ok(plan)
    }

    /// Changes the size to so many cells, unless that is past a limit.
    pub fn resize(&mut self, cells: [usize; 2]) -> Result<()> {
        ensure!(cells[0].max(cells[1]) <= Format::MAX_CELLS, "too many cells");
        self.cells = cells;
        self.image = self.image.map(|_| [0, 1].map(|axis| cells[axis] * paint::CELL[axis]));
        check_area(self.image.unwrap_or(self.target().pixels()), None)
    }

    /// Whether it takes more than one frame.
    pub fn is_loop(&self) -> bool {
        matches!(self.options.output, Some((_, OutputKind::Gif | OutputKind::Cast)))
    }

    pub fn target(&self) -> Target {
        match self.image {
            Some(pixels) if !self.options.cells => Target::Pixels(pixels),
            _ => Target::Cells(self.format, self.cells),
        }
    }

    /// Prints or writes a still of `source`, or one loop of it.
    pub fn write(&mut self, source: &mut dyn FrameSource) -> Result<()> {
        let Some((path, kind)) = self.options.output.as_ref().filter(|_| !self.options.is_piped_image())
        else {
            let mut out = io::BufWriter::new(io::stdout().lock());
            self.encode(self.image.map_or(OutputKind::Ans, |_| OutputKind::Png), source, &mut out)?;
            return Ok(out.flush()?);
        };
        let written = file::refuse_inputs(path, &source.files())
            .and_then(|()| file::replace(path, |out| self.encode(*kind, source, out)));
        written.with_context(|| format!("cannot write {}", path.display()))
    }

    fn encode(
        &mut self,
        kind: OutputKind,
        source: &mut dyn FrameSource,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut image = Framebuffer::new(0, 0);
        match kind {
            OutputKind::Ans if self.format.mode.is_image() => {
                self.paint(source, 0.0, &mut image);
                out.write_all(&rastty::print(&image, self.format))
            }
            OutputKind::Txt | OutputKind::Ans => {
                self.draw(source, 0.0);
                out.write_all(&print_with_text(self.presenter.framebuffer(), self.format, |grid| {
                    source.annotate(grid)
                }))
            }
            OutputKind::Png => {
                self.paint(source, 0.0, &mut image);
                png::write(out, &image)
            }
            OutputKind::Pam => {
                self.paint(source, 0.0, &mut image);
                writeln!(out, "P7\nWIDTH {}\nHEIGHT {}", image.width(), image.height())?;
                writeln!(out, "DEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR")?;
                out.write_all(image.pixels().as_flattened())
            }
            OutputKind::Gif | OutputKind::Cast => {
                source.begin_loop();
                let timing = self.timing(source);
                let written = AtomicUsize::new(0);
                let fraction = || written.load(Ordering::Relaxed) as f32 / timing.frames as f32;
                let frame_done = &|frames| written.store(frames, Ordering::Relaxed);
                with_bar("writing", fraction, || {
                    if kind == OutputKind::Cast {
                        let screen = self.options.frames.screen(self.format, self.cells);
                        return cast::write(out, source, &mut self.presenter, screen, timing, frame_done);
                    }
                    let dot = |i: usize| (paint::CELL[i] / self.format.pixels_per_cell()[i]).max(1);
                    let grain = if self.options.cells { [0, 1].map(dot) } else { [1; 2] };
                    let draw = &mut |phase, image: &mut Framebuffer| self.paint(source, phase, image);
                    gif::write(out, draw, &mut image, grain, timing, frame_done)
                })
            }
        }
    }

    fn draw(&mut self, source: &mut dyn FrameSource, phase: f32) {
        let target = self.target();
        let quality = if self.is_loop() { Quality::Loop } else { Quality::Still };
        source.draw(phase, &mut self.presenter, target, quality);
    }

    /// Draws a frame of a PNG or GIF, with its text.
    fn paint(&mut self, source: &mut dyn FrameSource, phase: f32, image: &mut Framebuffer) {
        self.draw(source, phase);
        if self.options.cells {
            let mut grid = Grid::of(self.presenter.framebuffer(), self.format);
            source.annotate(&mut grid);
            image.resize(grid.columns() * paint::CELL[0], grid.rows() * paint::CELL[1]);
            paint::cells(&grid, image);
        } else {
            std::mem::swap(image, self.presenter.framebuffer_mut());
            paint::text(image, |grid| source.annotate(grid));
        }
    }

    fn timing(&self, source: &dyn FrameSource) -> Timing {
        let fps = f64::from(self.options.fps.filter(|&fps| fps > 0).unwrap_or(EXPORT_FPS));
        let own = source.seconds().map(f64::from);
        let natural = || ((own.unwrap_or(TURN_SECONDS) * fps).round() as usize).clamp(1, MAX_FRAMES);
        let frames = self.options.frames.count.unwrap_or_else(natural);
        Timing { frames, seconds: own.unwrap_or(frames as f64 / fps) }
    }
}
