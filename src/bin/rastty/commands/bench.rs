//! `rastty bench`: the time of each frame of one orbit.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use rastty::{Presenter, Quality, Target};
use serde_json::json;

use crate::document::loader::Loader;
use crate::export::plan::check_area;
use crate::export::source::{FrameSource, Timing};
use crate::options::output::FrameOptions;
use crate::options::overrides::Overrides;
use crate::options::reading::ReadOptions;
use crate::view::state::ViewState;
use crate::view::turntable::Turntable;

const DEFAULT_FRAMES: usize = 120;
const DEFAULT_PIXELS: [usize; 2] = [400, 200];

#[derive(clap::Args)]
#[command(mut_arg("pixels", |arg| arg.conflicts_with("size").help("Size of the picture [default: 400x200]")))]
#[command(mut_arg("size", |arg| arg.help("Draw so many cells, and time their encoding too")))]
pub struct BenchArgs {
    /// A file, - for standard input, or a built-in name
    pub model: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Allow simplified levels of detail, as the viewer does in motion
    #[arg(long)]
    lod: bool,
    #[command(flatten)]
    reading: ReadOptions,
    #[command(flatten)]
    frames: FrameOptions,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(args: &BenchArgs, loader: &Loader) -> Result<()> {
    let format = args.frames.portable_format();
    let in_pixels = Target::Pixels(args.frames.pixels.unwrap_or(DEFAULT_PIXELS));
    let target = args.frames.size.map_or(in_pixels, |cells| Target::Cells(format, cells));
    let [width, height] = target.pixels();
    check_area([width, height], args.overrides.look.aa)?;
    let mut screen = args.frames.size.map(|cells| args.frames.screen(format, cells));
    let mut presenter = Presenter::new();
    presenter.aa = args.overrides.look.aa;

    let mut document = loader.open_with_progress(&args.model)?;
    document.overrides.motion.spin = true;
    document.drawn().optimize();
    // Without its levels, every frame draws the whole model.
    if args.lod {
        document.drawn().simplify();
    }
    let mut turntable = Turntable::new(ViewState::new(document));
    let mut triangles = 0;
    let timing = Timing { frames: args.frames.count.unwrap_or(DEFAULT_FRAMES), seconds: 0.0 };
    let mut measure = |frame| {
        let start = Instant::now();
        triangles = turntable.draw(timing.phase(frame), &mut presenter, target, Quality::Moving).triangles;
        let raster = start.elapsed();
        let bytes = screen.as_mut().map_or(0, |screen| screen.update(presenter.framebuffer()).len());
        [raster.as_secs_f64() * 1e3, start.elapsed().as_secs_f64() * 1e3, bytes as f64]
    };
    // The frame before the first grows the buffers and fills the screen.
    measure(timing.frames - 1);
    let samples: Vec<[f64; 3]> = (0..timing.frames).map(measure).collect();
    let aa = presenter.samples_used();
    let [raster_ms, frame_ms] = [0, 1].map(|column| median(samples.iter().map(|row| row[column]).collect()));
    let bytes = (samples.iter().map(|row| row[2]).sum::<f64>() / timing.frames as f64).round() as u64;

    let frames = timing.frames;
    let threads = rayon::current_num_threads();
    let mut out = io::stdout().lock();
    if args.json {
        let mut figures = json!({
            "triangles": triangles, "pixels": [width, height], "aa": aa, "frames": frames, "threads": threads,
            "raster_ms": raster_ms,
        });
        if screen.is_some() {
            figures["frame_ms"] = frame_ms.into();
            figures["bytes_per_frame"] = bytes.into();
        }
        return Ok(writeln!(out, "{figures}")?);
    }
    writeln!(out, "triangles  {triangles}")?;
    writeln!(out, "frames     {frames} of {width}x{height} pixels, {aa}x{aa} samples, {threads} threads")?;
    writeln!(out, "raster     {raster_ms:.3} ms (median)")?;
    if screen.is_some() {
        writeln!(out, "frame      {frame_ms:.3} ms (median)\nbytes      {bytes} a frame (mean)")?;
    }
    Ok(())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2].midpoint(values[(values.len() - 1) / 2])
}
