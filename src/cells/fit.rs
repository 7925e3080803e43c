//! Chooses the block shape, and the two colours, that come nearest to a cell's 8x8 pixels.

use glam::{Vec3A, Vec4};

use super::blocks::{self, FAINTEST};
use super::cell::{Cell, CellPlace, Kind};
use super::color::{ColorDepth, dither_threshold, over};
use super::glyphs::glyph_mask;
use super::shapes::{SIDE, Shape, Shapes};

const PIXELS: usize = SIDE * SIDE;
/// A cell whose channels each stay within this range holds no edge, and is a half block.
const SMOOTH_RANGE: u8 = 14;
/// The last frame's shape stays unless another is better by more than this, so that two which fit about
/// equally well do not flicker.
const HYSTERESIS: f32 = 1.06;

pub(super) fn cell(shapes: &Shapes, pixels: &[[u8; 4]; PIXELS], place: CellPlace) -> Cell {
    let format = place.format;
    let (least, most) = range(pixels);
    if format.depth == ColorDepth::None {
        return blocks::cell::<4>(&reduce(pixels), place);
    }
    if (0..4).all(|channel| most[channel] - least[channel] <= SMOOTH_RANGE) {
        return blocks::cell::<2>(&reduce(pixels), place);
    }
    let sums = RowSums::new(
        pixels.map(|pixel| if least[3] == 255 { pixel } else { flatten(pixel, format.background) }),
    );
    let paint = |color: Vec3A, half| {
        format
            .depth
            .dithered((color + 0.5).as_u8vec3().into(), dither_threshold(place.column, 2 * place.row + half))
    };

    let covered: u64 = if least[3] >= FAINTEST {
        u64::MAX
    } else {
        (0..PIXELS).map(|at| u64::from(pixels[at][3] >= 128) << at).sum()
    };
    let cell = if covered.count_zeros() > 3 {
        // The terminal's own colour can only be behind the glyph, so the outline decides.
        let Some((glyph, mask)) = nearest_outline(shapes, covered) else { return Cell::BLANK };
        let inside = (0..PIXELS).filter(|at| (mask & covered) >> at & 1 != 0).map(|at| to_vector(pixels[at]));
        Cell::ink(glyph, paint(inside.sum::<Vec3A>() / (mask & covered).count_ones().max(1) as f32, 0))
    } else {
        let octant = shapes.has_octants.then(|| Shape::octant(blocks::best_split(&sums.octants())));
        let earlier = is_octant(place.before).then(|| glyph_mask(place.before)).flatten();
        let earlier_octant = earlier.map(|(.., pattern)| Shape::octant(pattern));
        let shape = best_shape(shapes.list.iter().chain(&octant).chain(&earlier_octant), &sums, place.before);
        let inside = sums.within(shape);
        let foreground = paint(inside / shape.mask.count_ones() as f32, 1);
        let background = paint((sums.total - inside) / shape.mask.count_zeros() as f32, 0);
        let cell =
            blocks::two_colored([shape.glyph, shape.inverse.unwrap_or(shape.glyph)], foreground, background);
        if shape.inverse.is_none() && cell.kind != Kind::Solid {
            Cell { kind: Kind::Ink, ..cell }
        } else {
            cell
        }
    };
    if format.depth == ColorDepth::Console { blocks::without_bright_background(cell) } else { cell }
}

fn is_octant(glyph: char) -> bool {
    ('\u{1cd00}'..='\u{1ceaf}').contains(&glyph)
}

/// Painting a part of k pixels in its own mean, and the rest in theirs, takes |S|²·n / (k·(n − k)) off
/// the squared error, where S is the part's sum measured from the mean of all n.
#[inline]
fn best_shape<'a>(shapes: impl Iterator<Item = &'a Shape>, sums: &RowSums, before: char) -> &'a Shape {
    let mean = sums.total / PIXELS as f32;
    let gain = |shape: &Shape| {
        let excess = sums.within(shape) - mean * shape.mask.count_ones() as f32;
        excess.length_squared() * shape.weight * if shape.glyph == before { HYSTERESIS } else { 1.0 }
    };
    let scored = shapes.map(|shape| (shape, gain(shape)));
    scored
        .reduce(|best, next| if next.1 > best.1 { next } else { best })
        .expect("there are always half blocks")
        .0
}

/// The glyph whose mask differs from `covered` in the fewest pixels, and that mask; `None` for a space.
fn nearest_outline(shapes: &Shapes, covered: u64) -> Option<(char, u64)> {
    let is_mostly_covered = |part: u8| (Shape::octant(1 << part).mask & covered).count_ones() > 4;
    let octant = shapes
        .has_octants
        .then(|| Shape::octant((0..8).map(|part| u8::from(is_mostly_covered(part)) << part).sum()));
    let both_ways =
        |shape: &Shape| [Some((shape.glyph, shape.mask)), shape.inverse.map(|glyph| (glyph, !shape.mask))];
    let candidates = [None, Some(('█', u64::MAX))]
        .into_iter()
        .chain(shapes.list.iter().chain(&octant).flat_map(both_ways));
    candidates.min_by_key(|found| (found.map_or(0, |(_, mask)| mask) ^ covered).count_ones()).flatten()
}

/// For each row, the sums of its first 0 to 8 pixels. Any shape's sum is then two look-ups a row.
struct RowSums {
    rows: [[Vec3A; SIDE + 1]; SIDE],
    total: Vec3A,
}

impl RowSums {
    #[inline]
    fn new(pixels: [[u8; 4]; PIXELS]) -> Self {
        let mut rows = [[Vec3A::ZERO; SIDE + 1]; SIDE];
        for (sums, pixels) in rows.iter_mut().zip(pixels.as_chunks::<SIDE>().0) {
            for (column, &pixel) in pixels.iter().enumerate() {
                sums[column + 1] = sums[column] + to_vector(pixel);
            }
        }
        Self { total: rows.iter().map(|sums| sums[SIDE]).sum(), rows }
    }

    #[inline]
    fn within(&self, shape: &Shape) -> Vec3A {
        let row = |(sums, [first, end]): (&[Vec3A; SIDE + 1], [u8; 2])| {
            sums[usize::from(end).min(SIDE)] - sums[usize::from(first).min(SIDE)]
        };
        self.rows.iter().zip(shape.spans).map(row).sum()
    }

    fn octants(&self) -> [Vec3A; 8] {
        std::array::from_fn(|part| {
            let (first, end) = (part % 2 * SIDE / 2, (part % 2 + 1) * SIDE / 2);
            self.rows[part / 2 * 2..][..2].iter().map(|sums| sums[end] - sums[first]).sum()
        })
    }
}

#[inline]
fn to_vector(pixel: [u8; 4]) -> Vec3A {
    Vec3A::from_vec4(Vec4::from(pixel.map(f32::from)))
}

fn flatten(pixel: [u8; 4], background: [u8; 3]) -> [u8; 4] {
    let [red, green, blue] = over(pixel, background);
    [red, green, blue, 255]
}

/// The least and the greatest value of each channel.
#[inline]
fn range(pixels: &[[u8; 4]; PIXELS]) -> ([u8; 4], [u8; 4]) {
    // Sixteen bytes side by side are one instruction.
    let (mut least, mut most) = ([u8::MAX; 16], [0; 16]);
    for bytes in pixels.as_flattened().as_chunks::<16>().0 {
        least = std::array::from_fn(|at| least[at].min(bytes[at]));
        most = std::array::from_fn(|at| most[at].max(bytes[at]));
    }
    let fold = |bytes: [u8; 16], pick: fn(u8, u8) -> u8| {
        std::array::from_fn(|at| pick(pick(bytes[at], bytes[at + 4]), pick(bytes[at + 8], bytes[at + 12])))
    };
    (fold(least, u8::min), fold(most, u8::max))
}

/// The means of the upper and the lower half, or of the four quarters.
#[inline]
fn reduce<const N: usize>(pixels: &[[u8; 4]; PIXELS]) -> [[u8; 4]; N] {
    // Each quarter's four columns, side by side.
    let mut quarters = [[0u16; 16]; 4];
    for (number, bytes) in pixels.as_flattened().as_chunks::<16>().0.iter().enumerate() {
        let sums = &mut quarters[number / SIDE * 2 + number % 2];
        *sums = std::array::from_fn(|at| sums[at] + u16::from(bytes[at]));
    }
    let count = (PIXELS / N) as u16;
    std::array::from_fn(|part| {
        let sum = |channel: usize| {
            quarters[part * 4 / N..][..4 / N]
                .iter()
                .flat_map(|sums| sums[channel..].iter().step_by(4))
                .sum::<u16>()
        };
        std::array::from_fn(|channel| ((sum(channel) + count / 2) / count) as u8)
    })
}
