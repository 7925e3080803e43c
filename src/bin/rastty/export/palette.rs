//! One palette for a whole animation, and a dither that holds still.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use glam::{U8Vec3, Vec3};
use hashbrown::HashMap;
use rastty::dither_threshold;

const CACHE_BITS: u32 = 19;

/// How often each colour occurs in some frames.
#[derive(Default)]
pub struct Histogram(HashMap<[u8; 3], u32>);

impl Histogram {
    pub fn add(&mut self, pixels: &[[u8; 4]]) {
        for run in pixels.chunk_by(|a, b| a == b) {
            if let [r, g, b, 128..=255] = run[0] {
                let count = self.0.entry([r, g, b]).or_default();
                *count = count.saturating_add(run.len() as u32);
            }
        }
    }
}

pub struct GifPalette {
    /// The reds, the greens and the blues of the entries, apart so that a search is vectorised.
    channels: [Vec<f32>; 3],
    /// Frames repeat their colours, so each is kept with its [`GifPalette::mix`] until another takes its slot.
    mixes: Vec<AtomicU64>,
}

impl GifPalette {
    /// Splits the group of colours with the most error, until there are `size` groups.
    pub fn new(histogram: Histogram, size: usize) -> Self {
        let mut counted: Vec<_> = histogram.0.into_iter().collect();
        counted.sort_unstable();
        let weighted = counted.iter().map(|&(color, count)| (vector(color), count as f32));
        let mut groups = vec![ColorGroup::new(weighted.collect())];
        while groups.len() < size {
            let error = |index: &usize| groups[*index].error.element_sum();
            let splittable = (0..groups.len()).filter(|&index| groups[index].members.len() > 1);
            let Some(worst) = splittable.max_by(|a, b| error(a).total_cmp(&error(b))) else { break };
            let ColorGroup { members, mean, error } = groups.swap_remove(worst);
            let axis = error.max_position();
            let (low, high) = members.into_iter().partition(|(color, _)| color[axis] <= mean[axis]);
            groups.extend([low, high].map(ColorGroup::new));
        }
        let channels =
            [0, 1, 2].map(|channel| groups.iter().map(|group| group.mean[channel].round()).collect());
        Self { channels, mixes: (0..1 << CACHE_BITS).map(|_| AtomicU64::new(0)).collect() }
    }

    /// The entries as red, green and blue bytes.
    pub fn bytes(&self) -> Vec<u8> {
        (0..self.channels[0].len()).flat_map(|entry| self.color(entry).as_u8vec3().to_array()).collect()
    }

    /// The entry for a colour at a place. It depends on nothing else, so nothing shimmers.
    pub fn dither(&self, color @ [red, green, blue]: [u8; 3], x: usize, y: usize) -> u8 {
        let key = u32::from_le_bytes([red, green, blue, 1]);
        let slot = &self.mixes[(key.wrapping_mul(0x9e37_79b1) >> (32 - CACHE_BITS)) as usize];
        let mut known = slot.load(Relaxed);
        if known as u32 != key {
            let [first, second, share] = self.mix(vector(color));
            known = u64::from_le_bytes([red, green, blue, 1, first, second, share, 0]);
            slot.store(known, Relaxed);
        }
        let [.., first, second, share, _] = known.to_le_bytes();
        if dither_threshold(x, y) * 16.0 < share.into() { second } else { first }
    }

    /// The nearest entry, the one that best makes up for its error, and how many of 16 pixels take
    /// that. The dither is thus only as strong as the gaps in the palette are wide.
    fn mix(&self, wanted: Vec3) -> [u8; 3] {
        let first = self.cheapest(|entry| entry.distance_squared(wanted));
        let nearest = self.color(first);
        let miss = wanted - nearest;
        let share = |step: Vec3| (miss.dot(step) / step.length_squared().max(1.0)).clamp(0.0, 1.0);
        let second = self.cheapest(|entry| {
            let step = entry - nearest;
            let share = share(step);
            // The second term is the grain that the eye sees in a mix of distant colours.
            miss.distance_squared(step * share) + 0.2 * share * (1.0 - share) * step.length_squared()
        });
        [first as u8, second as u8, (share(self.color(second) - nearest) * 16.0).round() as u8]
    }

    fn cheapest(&self, cost: impl Fn(Vec3) -> f32) -> usize {
        let [reds, greens, blues] = &self.channels;
        // Costs are not negative, so their bits sort as they do, and the lowest can carry the entry.
        let ranked =
            reds.iter().zip(greens).zip(blues).enumerate().map(|(entry, ((&red, &green), &blue))| {
                cost(Vec3::new(red, green, blue)).to_bits() as i32 & !255 | entry as i32
            });
        ranked.fold(i32::MAX, i32::min) as usize & 255
    }

    fn color(&self, entry: usize) -> Vec3 {
        self.channels.each_ref().map(|channel| channel[entry]).into()
    }
}

fn vector(color: [u8; 3]) -> Vec3 {
    U8Vec3::from(color).as_vec3()
}

/// Weighted colours that share one palette entry.
struct ColorGroup {
    members: Vec<(Vec3, f32)>,
    mean: Vec3,
    /// The weighted squared distance from the mean, along each axis.
    error: Vec3,
}

impl ColorGroup {
    fn new(members: Vec<(Vec3, f32)>) -> Self {
        let total: f32 = members.iter().map(|(_, weight)| weight).sum();
        let mean = members.iter().map(|&(color, weight)| color * weight).sum::<Vec3>() / total.max(1.0);
        let error = members.iter().map(|&(color, weight)| (color - mean) * (color - mean) * weight).sum();
        Self { members, mean, error }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn palette(colors: &[[u8; 4]], size: usize) -> GifPalette {
        let mut histogram = Histogram::default();
        histogram.add(colors);
        GifPalette::new(histogram, size)
    }

    #[test]
    fn few_colours_are_kept_exactly() {
        let colors = [[1, 2, 3, 255], [1, 2, 4, 255], [200, 0, 90, 255], [255; 4]];
        let palette = palette(&colors, 255);
        for [r, g, b, _] in colors {
            for place in 0..16 {
                let entry = usize::from(palette.dither([r, g, b], place % 4, place / 4));
                assert_eq!(palette.bytes()[entry * 3..][..3], [r, g, b]);
            }
        }
    }

    #[test]
    fn a_ramp_between_two_entries_averages_to_itself() {
        let palette = palette(&[[20, 20, 20, 255], [36, 36, 36, 255]], 2);
        let bytes = palette.bytes();
        for grey in 20..=36 {
            let block = (0..16).map(|place| palette.dither([grey; 3], place % 4, place / 4));
            let sum: u32 = block.map(|entry| u32::from(bytes[usize::from(entry) * 3])).sum();
            // Close to an entry, a lone pixel of the other would be a speck.
            assert!(sum.abs_diff(u32::from(grey) * 16) <= if (24..=32).contains(&grey) { 0 } else { 3 * 16 });
        }
    }
}
