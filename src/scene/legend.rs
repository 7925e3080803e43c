//! The colours that stand for the values of a field.

use std::collections::BTreeMap;

use glam::Vec3;

/// Evenly spaced along viridis, by van der Walt and Smith (2015), whose lightness rises evenly. Its
/// darkest part is left out, which a dark backdrop would swallow.
const SCALE: [u32; 8] = [0x3e4989, 0x31688e, 0x26828e, 0x1f9e89, 0x35b779, 0x6ece58, 0xb5de2b, 0xfde725];
/// Colours that are easily told apart, for the first classes.
const DISTINCT: [u32; 12] = [
    0x4f8fe0, 0xf0902a, 0x4cb860, 0xe0504c, 0xa678dc, 0x42c8d0, 0xe8d444, 0xf090c8, 0xa87450, 0xb4e080,
    0x9aa4b4, 0x8c2c70,
];
/// The colours in which maps show these classes.
const USUAL: [(&str, u32); 10] = [
    ("never classified", 0x808890),
    ("unclassified", 0xb4b8bc),
    ("ground", 0xb48454),
    ("low vegetation", 0xb4e080),
    ("medium vegetation", 0x6cc850),
    ("high vegetation", 0x288c40),
    ("building", 0xe85c40),
    ("low noise", 0xe850e0),
    ("water", 0x4080f0),
    ("road", 0x585868),
];
/// For a vertex that has no value.
const NO_VALUE: [u8; 3] = [110; 3];

fn rgb(hex: u32) -> [u8; 3] {
    let [_, rgb @ ..] = hex.to_be_bytes();
    rgb
}

/// What the colours of a scene stand for.
#[derive(Clone, Debug, PartialEq)]
pub enum Legend {
    /// A quantity, in the colours of [`Legend::scale_color`].
    Scale {
        /// The value at the start of the scale. Lower ones have its colour.
        low: f64,
        /// The value at its end.
        high: f64,
    },
    /// Classes, in the order of their values.
    Classes(Vec<Class>),
}

/// The vertices that have one value of a field of labels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Class {
    /// The value.
    pub value: i64,
    /// Its name; may be empty.
    pub label: String,
    /// In sRGB.
    pub color: [u8; 3],
    /// How many vertices have it.
    pub count: usize,
    /// Whether they were left out.
    pub hidden: bool,
}

impl Legend {
    /// The sRGB colour at a share, from 0 to 1, of the way along a scale.
    pub fn scale_color(share: f32) -> [u8; 3] {
        let place = share.clamp(0.0, 1.0) * (SCALE.len() - 1) as f32;
        let below = (place as usize).min(SCALE.len() - 2);
        let [from, to] = [below, below + 1].map(|stop| Vec3::from(rgb(SCALE[stop]).map(f32::from)));
        (from.lerp(to, place - below as f32) + 0.5).to_array().map(|channel| channel as u8)
    }

    /// The scale that holds all of a sample but the lowest and the highest fiftieth.
    pub(super) fn robust_scale(mut sample: Vec<f64>) -> Self {
        sample.retain(|value| value.is_finite());
        sample.sort_by(f64::total_cmp);
        let ends = |trimmed: usize| {
            sample.get(trimmed).zip(sample.iter().nth_back(trimmed)).map(|(&low, &high)| (low, high))
        };
        let (low, high) =
            ends(sample.len() / 50).filter(|(low, high)| low < high).or(ends(0)).unwrap_or_default();
        Self::Scale { low, high }
    }

    pub(super) fn of_classes(
        counts: BTreeMap<i64, usize>,
        label: impl Fn(i64) -> String,
        hidden: &[i64],
    ) -> Self {
        // A class keeps its colour from file to file, as long as the values are small.
        let by_value = counts.keys().all(|value| (0..2 * DISTINCT.len() as i64).contains(value));
        let class = |(rank, (value, count)): (usize, (i64, usize))| {
            let label = label(value);
            let usual = USUAL.iter().find(|usual| usual.0 == label).map(|usual| rgb(usual.1));
            let color = usual.unwrap_or_else(|| distinct_color(if by_value { value as usize } else { rank }));
            Class { value, label, color, count, hidden: hidden.contains(&value) }
        };
        Self::Classes(counts.into_iter().enumerate().map(class).collect())
    }

    /// The colour of a value, with no alpha if its class is hidden.
    pub(super) fn color(&self, value: f64) -> [u8; 4] {
        let ([r, g, b], hidden) = match self {
            _ if !value.is_finite() => (NO_VALUE, false),
            Self::Scale { low, high } if low == high => (Self::scale_color(0.5), false),
            Self::Scale { low, high } => (Self::scale_color(((value - low) / (high - low)) as f32), false),
            Self::Classes(classes) => {
                let place = classes.binary_search_by_key(&(value as i64), |class| class.value);
                place.map_or((NO_VALUE, false), |place| (classes[place].color, classes[place].hidden))
            }
        };
        [r, g, b, if hidden { 0 } else { 255 }]
    }
}

/// After the chosen colours, hues step round by the golden angle, so that no two near ones are alike.
fn distinct_color(number: usize) -> [u8; 3] {
    DISTINCT.get(number).map(|&hex| rgb(hex)).unwrap_or_else(|| {
        let (hue, lightness) = (number as f32 * 2.399_963, [105.0, 170.0, 135.0][number % 3]);
        [0.0, 1.0, 2.0]
            .map(|third| (lightness + 80.0 * (hue + third * std::f32::consts::TAU / 3.0).cos()) as u8)
    })
}
