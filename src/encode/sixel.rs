//! Sixel: a palette, and bands of six rows drawn one colour at a time.
//!
//! Colours are rounded to the finest even lattice on which the picture has few enough of them. A
//! colour thus keeps its place from frame to frame and nothing shimmers, while a model of one
//! material still gets all the registers.
//!
//! Sixel has no compression but runs, and cannot be stretched. So a slow link gets long runs, by
//! letting near colours share a register, and bands whose six rows are alike.

use super::escapes;
use super::patch::Patch;
use crate::cells::{Format, dither_threshold, over};

/// The lattices, by their steps from black to full. Sixel itself counts in percent.
const LATTICES: [u32; 11] = [50, 33, 25, 20, 16, 12, 10, 7, 5, 3, 1];

/// Lattices with fewer steps than this would show bands, and are dithered.
const SMOOTH: u32 = 25;

/// In place of a register: the pixel is not drawn.
const CLEAR: u8 = 255;

/// As many points as are remembered to share a register, which keeps a frame from allocating.
const MOST_ASSIGNED: usize = 4096;

pub(super) struct Sixel {
    /// The register of each point of the lattice.
    registers: Vec<u8>,
    /// The points that have a register, their own or a neighbour's.
    assigned: Vec<usize>,
    /// The point of each register.
    palette: Vec<[u8; 3]>,
    /// The register of each pixel of the patch.
    indexed: Vec<u8>,
    /// For each register, its six bits in each column of the present band.
    planes: Vec<u8>,
}

fn key([red, green, blue]: [u8; 3]) -> usize {
    usize::from(red) << 12 | usize::from(green) << 6 | usize::from(blue)
}

/// The steps of a lattice that a colour may move, beyond its rounding.
fn reach(tolerance: u8, steps: u32) -> u8 {
    ((2 * u32::from(tolerance) * steps).saturating_sub(255) / 510) as u8
}

/// Moves a point along the grey axis, by at most half of `step`, to a brightness that is a multiple of
/// that. Unlike a palette's, these contours are the same in every tile and every frame.
fn posterize(point: [u8; 3], step: u8, steps: u32) -> [u8; 3] {
    if step < 2 {
        return point;
    }
    let brightness = (point[0] + 2 * point[1] + point[2] + 2) / 4;
    let level = (brightness + step / 2) / step * step;
    point.map(|channel| (channel + level).saturating_sub(brightness).min(steps as u8))
}

/// The register that is nearest to a point, if one is within `reach` in each channel.
fn nearest(palette: &[[u8; 3]], point: [u8; 3], reach: u8) -> Option<u8> {
    let gaps = |other: &[u8; 3]| [0, 1, 2].map(|channel| other[channel].abs_diff(point[channel]));
    let candidates = palette.iter().take(if reach > 0 { usize::MAX } else { 0 }).map(gaps).zip(0..=u8::MAX);
    let near = candidates.filter(|(gaps, _)| gaps.iter().all(|&gap| gap <= reach));
    near.min_by_key(|([red, green, blue], _)| red + green + blue).map(|(_, register)| register)
}

impl Sixel {
    pub(super) fn new() -> Self {
        Self {
            registers: vec![CLEAR; 1 << 18],
            assigned: Vec::with_capacity(MOST_ASSIGNED),
            palette: Vec::with_capacity(255),
            indexed: Vec::new(),
            planes: Vec::new(),
        }
    }

    /// Draws a patch at the cursor. A live frame is not `transparent`, or the last would show through.
    pub(super) fn encode(
        &mut self,
        patch: &Patch,
        format: &Format,
        tolerance: u8,
        transparent: bool,
        out: &mut Vec<u8>,
    ) {
        let is_near_enough = |&steps: &u32| steps >= SMOOTH && 128 / steps <= u32::from(tolerance);
        let finest = LATTICES.iter().rposition(is_near_enough).filter(|_| reach(tolerance, LATTICES[0]) == 0);
        let mut lattices = LATTICES[finest.unwrap_or(0)..].iter().copied();
        let steps =
            lattices.find(|&steps| self.index(patch, format, (steps, tolerance), transparent)).unwrap_or(1);
        let [across, down] = format.pixels_per_cell();
        let (width, height) = (patch.columns.len() * across, patch.rows.len() * down);

        out.extend_from_slice(b"\x1bP0;1q\"1;1;");
        escapes::number(out, width);
        out.push(b';');
        escapes::number(out, height);
        for (register, point) in self.palette.iter().enumerate() {
            out.push(b'#');
            escapes::number(out, register);
            out.extend_from_slice(b";2");
            for &step in point {
                out.push(b';');
                escapes::number(out, ((u32::from(step) * 100 + steps / 2) / steps) as usize);
            }
        }
        self.planes.resize(255 * patch.width, 0);
        // Where a row is stretched over most of a band, it may as well fill it.
        let is_coarse = height >= 3 * patch.height && !patch.text.contains(&true);
        for top in (0..height).step_by(6) {
            out.extend_from_slice(if top > 0 { b"-" } else { b"" });
            let rows = top..height.min(top + 6);
            if is_coarse {
                let y = rows.start.midpoint(rows.end) * patch.height / height;
                even_band(&self.indexed[y * patch.width..][..patch.width], [width, rows.len()], out);
            } else {
                self.band(rows.map(|y| y * patch.height / height), patch.width, width, out);
            }
        }
        out.extend_from_slice(b"\x1b\\");
    }

    /// Gives each pixel a register on one lattice, unless there are too few registers.
    fn index(
        &mut self,
        patch: &Patch,
        format: &Format,
        (steps, tolerance): (u32, u8),
        transparent: bool,
    ) -> bool {
        self.assigned.drain(..).for_each(|key| self.registers[key] = CLEAR);
        self.palette.clear();
        let reach = reach(tolerance, steps);
        self.indexed.resize(patch.pixels.len(), CLEAR);
        let most = usize::from(format.sixel_colors.clamp(8, 255));
        let rows = patch.pixels.chunks(patch.width).zip(self.indexed.chunks_mut(patch.width));
        for (y, (pixels, indexed)) in rows.enumerate() {
            let rounding = [0, 1, 2, 3]
                .map(|x| if steps < SMOOTH { (dither_threshold(x, y) * 255.0) as u32 } else { 127 });
            for (x, &pixel) in pixels.iter().enumerate() {
                indexed[x] = if x >= 4 && pixel == pixels[x - 4] {
                    indexed[x - 4]
                } else if transparent && pixel[3] < 32 {
                    CLEAR
                } else {
                    let round = |channel| ((u32::from(channel) * steps + rounding[x % 4]) / 255) as u8;
                    let point = over(pixel, format.background).map(round);
                    // Steps in an even backdrop would catch the eye, and it is one run anyway.
                    let is_backdrop = pixel == pixels[0] || pixel == pixels[pixels.len() - 1];
                    let reach = if is_backdrop { 0 } else { reach };
                    let point = posterize(point, reach, steps);
                    let mut register = self.registers[key(point)];
                    if register == CLEAR || (is_backdrop && self.palette[usize::from(register)] != point) {
                        let shared = nearest(&self.palette, point, reach.div_ceil(2));
                        register = shared.unwrap_or(self.palette.len() as u8);
                        if shared.is_none() {
                            if self.palette.len() == most {
                                return false;
                            }
                            self.palette.push(point);
                        }
                        if shared.is_none() || self.assigned.len() + most < MOST_ASSIGNED {
                            self.registers[key(point)] = register;
                            self.assigned.push(key(point));
                        }
                    }
                    register
                };
            }
            // Holes under the text keep it from flickering.
            patch.holes(y).for_each(|hole| indexed[hole].fill(CLEAR));
        }
        true
    }

    /// Writes up to six rows of `source_width` pixels, stretched to `width`.
    fn band(
        &mut self,
        rows: impl Iterator<Item = usize>,
        source_width: usize,
        width: usize,
        out: &mut Vec<u8>,
    ) {
        let mut extents = [(usize::MAX, 0); 255];
        for (bit, y) in rows.enumerate() {
            let mut x = 0;
            for run in self.indexed[y * source_width..][..source_width].chunk_by(|a, b| a == b) {
                let (register, end) = (usize::from(run[0]), x + run.len());
                if let Some(extent) = extents.get_mut(register) {
                    *extent = (extent.0.min(x), extent.1.max(end));
                    self.planes[register * source_width..][x..end]
                        .iter_mut()
                        .for_each(|bits| *bits |= 1 << bit);
                }
                x = end;
            }
        }
        let stretch = |x: usize| if width == source_width { x } else { x * width / source_width };
        // Colours that lie side by side share one pass of the cursor.
        let mut cursor = 0;
        for (register, (start, end)) in extents.into_iter().enumerate().filter(|(_, (_, end))| *end > 0) {
            if start < cursor {
                out.push(b'$');
                cursor = 0;
            }
            out.push(b'#');
            escapes::number(out, register);
            repeat(0, stretch(start) - stretch(cursor), out);
            let plane = &mut self.planes[register * source_width..][start..end];
            cursor = start;
            for run in plane.chunk_by(|a, b| a == b) {
                repeat(run[0], stretch(cursor + run.len()) - stretch(cursor), out);
                cursor += run.len();
            }
            plane.fill(0);
        }
    }
}

/// Writes a band whose rows are all one row of registers, stretched. One pass of the cursor does it.
fn even_band(indexed: &[u8], [width, rows]: [usize; 2], out: &mut Vec<u8>) {
    let (mut x, stretch) = (0, |x: usize| x * width / indexed.len());
    for run in indexed.chunk_by(|a, b| a == b) {
        let count = stretch(x + run.len()) - stretch(x);
        x += run.len();
        if run[0] != CLEAR {
            out.push(b'#');
            escapes::number(out, run[0].into());
        }
        repeat(if run[0] == CLEAR { 0 } else { (1 << rows) - 1 }, count, out);
    }
}

fn repeat(bits: u8, mut count: usize, out: &mut Vec<u8>) {
    if count > 3 {
        out.push(b'!');
        escapes::number(out, count);
        count = 1;
    }
    out.extend(std::iter::repeat_n(b'?' + bits, count));
}
