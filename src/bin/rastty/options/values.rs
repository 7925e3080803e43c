//! The values that options take, and their limits.

use std::ops::RangeInclusive;
use std::str::FromStr;

use glam::{DVec3, Vec3};
use rastty::{Background, Format, Renderer, Section};

/// The longest side of an image.
pub const MAX_SIDE: usize = Renderer::MAX_SIDE;
/// The most pixels in an image: twice those of an 8K screen.
pub const MAX_PIXELS: usize = 1 << 26;
/// Camera coordinates beyond this leave `f32` no digits for the model.
const MAX_COORDINATE: f32 = 1e5;
const FILE_COORDINATES: RangeInclusive<f64> = -1e15..=1e15;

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

/// `X,Y,Z` in camera units.
pub fn point(text: &str) -> Result<Vec3, String> {
    numbers(text, -MAX_COORDINATE..=MAX_COORDINATE, "0,1,3").map(Vec3::from)
}

/// `X,Y,Z` in a file's units.
pub fn file_point(text: &str) -> Result<DVec3, String> {
    numbers(text, FILE_COORDINATES, "0,-120,80").map(DVec3::from)
}

/// `LO,HI`.
pub fn range(text: &str) -> Result<[f64; 2], String> {
    let ends @ [low, high] = numbers(text, -1e30..=1e30, "0,2.5")?;
    if low < high { Ok(ends) } else { Err("the first number must be the lower".into()) }
}

/// `XxYxZ`.
pub fn bed(text: &str) -> Result<DVec3, String> {
    let sides = numbers(&text.replace(['x', 'X'], ","), 1e-3..=1e9, "");
    sides.map(DVec3::from).map_err(|_| "expected width, depth and height, as in 250x210x220".into())
}

/// So many numbers with commas between.
fn numbers<T, const N: usize>(text: &str, range: RangeInclusive<T>, example: &str) -> Result<[T; N], String>
where
    T: FromStr + PartialOrd + Clone + std::fmt::Display,
{
    let numbers: Vec<T> = text.split(',').map(within(range)).collect::<Result<_, _>>()?;
    numbers.try_into().map_err(|_| format!("expected {N} numbers, as in {example}"))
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
    let section = section_along(axis).ok_or("expected x, y or z and a fraction of the box, as in x=0.5")?;
    Ok(Section { fraction: within(0.0..=1.0)(fraction)?, ..section })
}

/// `AXIS=COORDINATE`. The section's fraction is not known until the model is.
pub fn section_at(text: &str) -> Result<(Section, f64), String> {
    let parts = text.split_once('=').and_then(|(axis, coordinate)| Some((section_along(axis)?, coordinate)));
    let (section, coordinate) = parts.ok_or("expected x, y or z and a coordinate, as in z=12")?;
    Ok((section, within(FILE_COORDINATES)(coordinate)?))
}

fn section_along(axis: &str) -> Option<Section> {
    let name = axis.strip_prefix('-');
    let axis = ["x", "y", "z"].iter().position(|known| known.eq_ignore_ascii_case(name.unwrap_or(axis)))?;
    Some(Section { axis, fraction: 0.5, flipped: name.is_some() })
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
