//! The options that say where a picture goes, and in what size and form.

use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::{PathBufValueParser, TypedValueParser};
use rastty::{ColorDepth, Format, Mode, Screen};

use super::choices::Choice;
use super::values::{self, within};
use crate::session::SessionOptions;
use crate::terminal::{Capabilities, ModeChoice};

pub const MAX_FRAMES: usize = 100_000;

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Output")]
pub struct OutputOptions {
    /// Print one frame and exit, as happens anyway in a pipe
    #[arg(long)]
    pub print: bool,
    /// Write a still (.png, .pam, .txt, .ans) or a loop (.gif, .cast); - is a PNG on standard output
    #[arg(short, long = "output", value_name = "FILE", conflicts_with = "print")]
    #[arg(value_parser = PathBufValueParser::new().try_map(destination))]
    pub output: Option<(PathBuf, OutputKind)>,
    /// Draw a .png or .gif as terminal cells, by --size, --mode and --color
    #[arg(long, requires = "output")]
    pub cells: bool,
    /// Frames a second: the viewer's cap, where 0 lifts it, or a loop's rate [default: 60; 25]
    #[arg(long, value_name = "N", value_parser = within(0..=1000_u32))]
    pub fps: Option<u32>,
    #[command(flatten)]
    pub frames: FrameOptions,
}

impl OutputOptions {
    /// Whether the interactive loop is wanted, and can run.
    pub fn is_interactive(&self) -> bool {
        !self.print && self.output.is_none() && Capabilities::is_interactive()
    }

    /// Whether standard output carries a PNG, and so no text.
    pub fn is_piped_image(&self) -> bool {
        self.output.as_ref().is_some_and(|(path, _)| path == "-")
    }

    pub fn session(&self, aa: Option<usize>) -> SessionOptions {
        let FrameOptions { mode, tolerance, .. } = self.frames;
        SessionOptions {
            mode,
            depth: self.frames.depth(),
            tolerance,
            aa,
            fps: self.fps,
            ..Default::default()
        }
    }
}

/// The size, number and encoding of frames.
#[derive(clap::Args, Clone, Copy, Debug)]
#[command(next_help_heading = "Output")]
pub struct FrameOptions {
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
    #[arg(long, value_parser = ModeChoice::parser())]
    pub mode: Option<ModeChoice>,
    /// Which colours to use [default: auto]
    #[arg(long, value_name = "DEPTH", value_parser = <DepthChoice as Choice>::parser())]
    color: Option<DepthChoice>,
    /// Colour error, of 255, that motion may trade for bytes [default: follows the link; 0 in a file]
    #[arg(long, value_name = "N")]
    pub tolerance: Option<u8>,
}

/// Under its own name, as clap gives a nested `Option` another meaning.
type DepthChoice = Option<ColorDepth>;

impl FrameOptions {
    pub fn depth(&self) -> Option<ColorDepth> {
        self.color.flatten()
    }

    /// The format for a file, which does not depend on the terminal that it is made in.
    pub fn portable_format(&self) -> Format {
        let mode = self.mode.map(|choice| choice.fixed().unwrap_or(Mode::Blocks));
        let depth = self.depth().unwrap_or_default();
        Format {
            mode: mode.unwrap_or_default(),
            depth,
            thin_lines: keeps_thin_lines(mode),
            ..Format::default()
        }
    }

    /// The format for one frame on standard output.
    pub fn printing_format(&self, terminal: &Capabilities) -> Format {
        let mode = self
            .mode
            .and_then(|choice| choice.fixed().or_else(|| terminal.best_mode(Capabilities::is_interactive())));
        let format = terminal.format(mode, self.depth());
        Format {
            thin_lines: format.thin_lines && (Capabilities::is_interactive() || keeps_thin_lines(mode)),
            ..format
        }
    }

    /// A screen that knows nothing of its contents yet.
    pub fn screen(&self, format: Format, [columns, rows]: [usize; 2]) -> Screen {
        let mut screen = Screen::new(format, columns, rows);
        screen.tolerance = self.tolerance.unwrap_or(0);
        screen
    }
}

/// In a pipe or a file, these two modes promise to use nothing but their own characters.
fn keeps_thin_lines(mode: Option<Mode>) -> bool {
    !matches!(mode, Some(Mode::Half | Mode::Blocks))
}

/// The kinds of file, by extension.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum OutputKind {
    Png,
    /// Netpbm's raw RGBA.
    Pam,
    Gif,
    Txt,
    Ans,
    Cast,
}

fn destination(path: PathBuf) -> Result<(PathBuf, OutputKind), &'static str> {
    let named = path.extension().and_then(|extension| OutputKind::from_str(extension.to_str()?, true).ok());
    let kind = named.or((path == *"-").then_some(OutputKind::Png));
    Ok((path, kind.ok_or("the name must end in .png, .pam, .gif, .txt, .ans or .cast")?))
}
