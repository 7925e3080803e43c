//! The values that options take, and their limits.

use std::ops::RangeInclusive;
use std::str::FromStr;

use glam::Vec3;

use rastty::Format;
use rastty::{Background, Renderer, Section};

/// The longest side of an image.
pub const MAX_SIDE: usize = Renderer::MAX_SIDE;
/// The most pixels in an image: twice those of an 8K screen.
pub const MAX_PIXELS: usize = 1 << 26;
/// Camera coordinates beyond this leave `f32` no digits for the model.
const MAX_COORDINATE: f32 = 1e5;

/// A parser of numbers in a range.
pub fn within<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: FromStr + PartialOrd + Clone + std::fmt::Display,
{
    move |text| {
        let number = text.trim().parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
    }
}

pub fn degrees(text: &str) -> Result<f32, String> {
    within(-1e6..=1e6)(text)
}

/// `COLSxROWS`.
pub fn cells(text: &str) -> Result<[usize; 2], String> {
    pair(text, Format::MAX_CELLS, "80x24")
}

/// `WxH`.
pub fn pixels(text: &str) -> Result<[usize; 2], String> {
    let [width, height] = pair(text, MAX_SIDE, "800x600")?;
    if width * height > MAX_PIXELS {
        return Err(format!("an image may have at most {MAX_PIXELS} pixels"));
    }
    Ok([width, height])
}

fn pair(text: &str, most: usize, example: &str) -> Result<[usize; 2], String> {
    let side = within(1..=most);
    let sides = text.split_once(['x', 'X', '×']).and_then(|(a, b)| Some([side(a).ok()?, side(b).ok()?]));
    sides.ok_or_else(|| format!("expected two numbers from 1 to {most}, as in {example}"))
}

/// `X,Y,Z`.
pub fn point(text: &str) -> Result<Vec3, String> {
    let numbers: Vec<f32> =
        text.split(',').map(within(-MAX_COORDINATE..=MAX_COORDINATE)).collect::<Result<_, _>>()?;
    <[f32; 3]>::try_from(numbers).map(Vec3::from).map_err(|_| "expected three numbers, as in 0,1,3".into())
}

/// `gradient`, `none` or `RRGGBB`.
pub fn background(text: &str) -> Result<Background, String> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    match (text, u32::from_str_radix(digits, 16).map(u32::to_be_bytes)) {
        ("gradient", _) => Ok(Background::Gradient),
        ("none", _) => Ok(Background::None),
        (_, Ok([_, red, green, blue])) if digits.len() == 6 && !digits.starts_with('+') => {
            Ok(Background::Solid([red, green, blue]))
        }
        _ => Err("expected gradient, none or a colour, as in 1e1e2e".into()),
    }
}

/// `AXIS[=FRACTION]`, where a minus before the axis keeps the other side.
pub fn section(text: &str) -> Result<Section, String> {
    let (axis, fraction) = text.split_once('=').unwrap_or((text, "0.5"));
    let name = axis.strip_prefix('-');
    let axis = ["x", "y", "z"].iter().position(|known| known.eq_ignore_ascii_case(name.unwrap_or(axis)));
    let axis = axis.ok_or("expected x, y or z and a fraction of the box, as in x=0.5")?;
    Ok(Section { axis, fraction: within(0.0..=1.0)(fraction)?, flipped: name.is_some() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_parse() {
        assert_eq!(cells("80x24"), Ok([80, 24]));
        assert_eq!(point("-1, 2.5,3e1"), Ok(Vec3::new(-1.0, 2.5, 30.0)));
        assert_eq!(background("#0a0B0c"), Ok(Background::Solid([10, 11, 12])));
        assert_eq!(section("-z=0.25"), Ok(Section { axis: 2, fraction: 0.25, flipped: true }));
        assert_eq!(section("X"), Ok(Section { axis: 0, fraction: 0.5, flipped: false }));
    }

    #[test]
    fn values_out_of_range_are_refused() {
        assert!(["0x5", "80", "80x", "-1x4", "9999x1"].iter().all(|text| cells(text).is_err()));
        assert!(["16385x1", "16384x16384"].iter().all(|text| pixels(text).is_err()));
        assert!(["1,2", "1,2,3,4", "nan,0,0", "inf,0,0"].iter().all(|text| point(text).is_err()));
        assert!(["fff", "+12345", "red", "1234567"].iter().all(|text| background(text).is_err()));
        assert!(["w=0.5", "x=1.5", "x=", ""].iter().all(|text| section(text).is_err()));
    }
}
