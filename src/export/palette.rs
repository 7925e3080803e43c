//! One palette for a whole animation, and a dither that holds still.

use std::collections::HashMap;

use glam::{U8Vec3, Vec3};

/// The 4x4 Bayer matrix.
const BAYER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
const CACHE_BITS: u32 = 18;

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

/// Two palette entries, and how many of every 16 pixels take the second.
#[derive(Clone, Copy)]
struct Mix {
    color: [u8; 3],
    entries: [u8; 2],
    share: u8,
}

pub struct Palette {
    colors: Vec<Vec3>,
    /// Frames repeat their colours, so each mix is kept until another takes its slot.
    mixes: Vec<Option<Mix>>,
}

impl Palette {
    /// Splits the group of colours with the most error, until there are `size` groups.
    pub fn new(histogram: Histogram, size: usize) -> Self {
        let mut counted: Vec<_> = histogram.0.into_iter().collect();
        counted.sort_unstable();
        // The root keeps a wide background from outvoting a small highlight.
        let weighted = counted.iter().map(|&(color, count)| (vector(color), (count as f32).sqrt()));
        let mut groups = vec![Group::new(weighted.collect())];
        while groups.len() < size {
            let error = |index: &usize| groups[*index].error.element_sum();
            let splittable = (0..groups.len()).filter(|&index| groups[index].members.len() > 1);
            let Some(worst) = splittable.max_by(|a, b| error(a).total_cmp(&error(b))) else { break };
            let Group { members, mean, error } = groups.swap_remove(worst);
            let axis = error.max_position();
            let (low, high) = members.into_iter().partition(|(color, _)| color[axis] <= mean[axis]);
            groups.extend([low, high].map(Group::new));
        }
        let colors = groups.iter().map(|group| group.mean.round()).collect();
        Self { colors, mixes: vec![None; 1 << CACHE_BITS] }
    }

    /// The entries as red, green and blue bytes.
    pub fn bytes(&self) -> Vec<u8> {
        self.colors.iter().flat_map(|color| color.as_u8vec3().to_array()).collect()
    }

    /// The entry for a colour at a place. It depends on nothing else, so nothing shimmers.
    pub fn dither(&mut self, color: [u8; 3], x: usize, y: usize) -> u8 {
        let key = u32::from_le_bytes([color[0], color[1], color[2], 0]);
        let slot = (key.wrapping_mul(0x9e37_79b1) >> (32 - CACHE_BITS)) as usize;
        let mix = match self.mixes[slot] {
            Some(mix) if mix.color == color => mix,
            _ => *self.mixes[slot].insert(mix(&self.colors, color)),
        };
        mix.entries[usize::from(BAYER[y % 4][x % 4] < mix.share)]
    }
}

/// Pairs the nearest entry with the one that best makes up for its error. The dither is thus only
/// as strong as the gaps in the palette are wide.
fn mix(colors: &[Vec3], color: [u8; 3]) -> Mix {
    let wanted = vector(color);
    let cheapest = |cost: &dyn Fn(Vec3) -> f32| {
        // Costs are not negative, so their bits sort as they do.
        (0..colors.len()).min_by_key(|&index| cost(colors[index]).to_bits()).unwrap_or(0)
    };
    let first = cheapest(&|entry| entry.distance_squared(wanted));
    let miss = wanted - colors[first];
    let share = |step: Vec3| (miss.dot(step) / step.length_squared().max(1.0)).clamp(0.0, 1.0);
    let second = cheapest(&|entry| {
        let step = entry - colors[first];
        let share = share(step);
        // The second term is the grain that the eye sees in a mix of distant colours.
        miss.distance_squared(step * share) + 0.1 * share * (1.0 - share) * step.length_squared()
    });
    let share = (share(colors[second] - colors[first]) * 16.0).round() as u8;
    Mix { color, entries: [first as u8, second as u8], share }
}

fn vector(color: [u8; 3]) -> Vec3 {
    U8Vec3::from(color).as_vec3()
}

/// Weighted colours that share one palette entry.
struct Group {
    members: Vec<(Vec3, f32)>,
    mean: Vec3,
    /// The weighted squared distance from the mean, along each axis.
    error: Vec3,
}

impl Group {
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

    fn palette(colors: &[[u8; 4]], size: usize) -> Palette {
        let mut histogram = Histogram::default();
        histogram.add(colors);
        Palette::new(histogram, size)
    }

    #[test]
    fn few_colours_are_kept_exactly() {
        let colors = [[1, 2, 3, 255], [1, 2, 4, 255], [200, 0, 90, 255], [255; 4]];
        let mut palette = palette(&colors, 255);
        for [r, g, b, _] in colors {
            for place in 0..16 {
                let entry = usize::from(palette.dither([r, g, b], place % 4, place / 4));
                assert_eq!(palette.bytes()[entry * 3..][..3], [r, g, b]);
            }
        }
    }

    #[test]
    fn a_ramp_between_two_entries_averages_to_itself() {
        let mut palette = palette(&[[20, 20, 20, 255], [36, 36, 36, 255]], 2);
        let bytes = palette.bytes();
        for grey in 20..=36 {
            let block = (0..16).map(|place| palette.dither([grey; 3], place % 4, place / 4));
            let sum: u32 = block.map(|entry| u32::from(bytes[usize::from(entry) * 3])).sum();
            assert_eq!(sum, u32::from(grey) * 16);
        }
    }
}
