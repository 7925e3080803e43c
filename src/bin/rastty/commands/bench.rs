//! `rastty bench`: the time of each frame of one orbit.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use serde_json::json;

use super::options::Showing;
use super::output::{Frames, check_area};
use super::view::Reading;
use crate::export::{Film, Timing};
use crate::viewer::{Exhibit, Reel};
use rastty::Framebuffer;

const DEFAULT_FRAMES: usize = 120;
const DEFAULT_PIXELS: [usize; 2] = [400, 200];

#[derive(clap::Args)]
#[command(mut_arg("pixels", |arg| arg.conflicts_with("size").help("Size of the picture [default: 400x200]")))]
#[command(mut_arg("size", |arg| arg.help("Draw so many cells, and time their encoding too")))]
pub struct Args {
    /// A file, - for standard input, or a built-in name
    model: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Allow simplified levels of detail, as the viewer does in motion
    #[arg(long)]
    lod: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    frames: Frames,
    #[command(flatten)]
    showing: Showing,
}

pub fn run(args: &Args) -> Result<()> {
    let mut setup = args.showing.setup();
    setup.spin = true;
    setup.settings.level_of_detail = args.lod;
    let format = args.frames.portable_format();
    let in_pixels = |cells: [usize; 2]| [0, 1].map(|i| cells[i] * format.pixels_per_cell()[i]);
    let [width, height] = args.frames.size.map(in_pixels).or(args.frames.pixels).unwrap_or(DEFAULT_PIXELS);
    check_area([width, height], args.showing.look.aa)?;
    let mut picture = Framebuffer::new(width, height);
    let mut screen = args.frames.size.map(|[columns, rows]| {
        format.fit(&mut picture, columns, rows);
        args.frames.screen(format, [columns, rows])
    });

    let subject = args.reading.subject(&args.model, &setup)?;
    subject.model.optimize();
    if args.lod {
        subject.model.simplify();
    }
    let mut reel = Reel::new(Exhibit::new(subject, &setup));
    let timing = Timing { frames: args.frames.count.unwrap_or(DEFAULT_FRAMES), seconds: 0.0 };
    let mut measure = |frame| {
        let start = Instant::now();
        reel.draw(timing.phase(frame), &mut picture);
        let raster = start.elapsed();
        let bytes = screen.as_mut().map_or(0, |screen| screen.update(&picture).len());
        [raster.as_secs_f64() * 1e3, start.elapsed().as_secs_f64() * 1e3, bytes as f64]
    };
    // The frame before the first grows the buffers and fills the screen.
    measure(timing.frames - 1);
    let samples: Vec<[f64; 3]> = (0..timing.frames).map(measure).collect();
    let [raster_ms, frame_ms] = [0, 1].map(|column| median(samples.iter().map(|row| row[column]).collect()));
    let bytes = (samples.iter().map(|row| row[2]).sum::<f64>() / timing.frames as f64).round() as u64;

    let (triangles, frames, threads) = (reel.stats.triangles, timing.frames, rayon::current_num_threads());
    let aa = setup.settings.aa;
    let mut out = io::stdout().lock();
    if args.json {
        let mut figures = json!({
            "triangles": triangles, "pixels": [width, height], "aa": aa, "frames": frames, "threads": threads,
            "raster_ms": raster_ms,
        });
        if screen.is_some() {
            (figures["frame_ms"], figures["bytes_per_frame"]) = (frame_ms.into(), bytes.into());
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
