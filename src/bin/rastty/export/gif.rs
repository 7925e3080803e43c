//! A looping GIF, written a frame at a time.

use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use rastty::Framebuffer;
use rayon::prelude::*;

use super::palette::{GifPalette, Histogram};
use super::source::Timing;

/// The palette is chosen from this many frames, spread over the loop.
const PALETTE_FRAMES: usize = 12;
/// The entry that leaves a pixel as it is.
const CLEAR: u8 = 255;
/// In hundredths of a second. Browsers play shorter delays slowly.
const SHORTEST_DELAY: f64 = 2.0;

/// Writes one loop. `draw` puts the frame of a phase in `picture`.
///
/// `grain` is the size of one dot of the dither. Painted cells stay flat if it is that of their pixels.
pub fn write(
    out: &mut dyn Write,
    draw: &mut dyn FnMut(f32, &mut Framebuffer),
    picture: &mut Framebuffer,
    grain: [usize; 2],
    timing: Timing,
    frame_done: &dyn Fn(usize),
) -> io::Result<()> {
    let mut histogram = Histogram::default();
    let mut see_through = false;
    let samples = timing.frames.min(PALETTE_FRAMES);
    for sample in 0..samples {
        draw(timing.phase(sample * timing.frames / samples), picture);
        histogram.add(picture.pixels());
        see_through |= picture.pixels().iter().any(|pixel| pixel[3] < 128);
    }
    let palette = GifPalette::new(histogram, CLEAR.into());
    let mut entries = palette.bytes();
    entries.resize(256 * 3, 0);

    let (width, height) = (picture.width(), picture.height());
    let mut encoder = Encoder::new(out, width as u16, height as u16, &entries).map_err(to_io)?;
    encoder.set_repeat(Repeat::Infinite).map_err(to_io)?;
    // Over an opaque frame only changes are written. A clear one has to start afresh.
    let dispose = if see_through { DisposalMethod::Background } else { DisposalMethod::Keep };
    let mut shown = vec![CLEAR; width * height];
    let columns: Vec<_> = (0..width).map(|x| x / grain[0]).collect();
    draw(0.0, picture);
    for index in 0..timing.frames {
        let mut changes = vec![CLEAR; width * height];
        let rows = picture.pixels().par_chunks(width).zip(shown.par_chunks_mut(width));
        rows.zip(changes.par_chunks_mut(width)).enumerate().for_each(|(y, ((pixels, shown), changes))| {
            for (x, &[r, g, b, alpha]) in pixels.iter().enumerate() {
                let entry =
                    if alpha < 128 { CLEAR } else { palette.dither([r, g, b], columns[x], y / grain[1]) };
                if std::mem::replace(&mut shown[x], entry) != entry || see_through {
                    changes[x] = entry;
                }
            }
        });
        // Rounding the start of each frame, not its length, keeps the loop's length true.
        let start = |index| (timing.start(index) * 100.0).round();
        let mut frame = Frame {
            delay: (start(index + 1) - start(index)).max(SHORTEST_DELAY) as u16,
            dispose,
            ..Frame::from_indexed_pixels(width as u16, height as u16, changes, Some(CLEAR))
        };
        // Compression takes one thread, so the next frame is drawn meanwhile.
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| frame.make_lzw_pre_encoded());
            if index + 1 < timing.frames {
                draw(timing.phase(index + 1), picture);
            }
        });
        encoder.write_lzw_pre_encoded_frame(&frame).map_err(to_io)?;
        frame_done(index + 1);
    }
    encoder.into_inner().map(drop).map_err(to_io)
}

fn to_io(error: EncodingError) -> io::Error {
    match error {
        EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}
