//! Numbers as people read them.

use std::fmt::{self, Display};

use glam::DVec3;

/// A count in at most five columns.
pub struct ShortCount(pub usize);

impl Display for ShortCount {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            count @ ..100_000 => write!(out, "{count}"),
            count @ ..999_500 => write!(out, "{:.0}k", count as f64 / 1e3),
            count => write!(out, "{:.1}M", count as f64 / 1e6),
        }
    }
}

/// A measurement to four or more significant digits, without trailing zeros.
pub struct Rounded(pub f64);

impl Display for Rounded {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let size = self.0.abs();
        if out.sign_plus() && self.0 > 0.0 {
            out.write_str("+")?;
        }
        if size == 0.0 {
            out.write_str("0")
        } else if (1e-4..1e9).contains(&size) {
            let scale = 10_f64.powi((3 - size.log10().floor() as i32).max(0));
            write!(out, "{}", (self.0 * scale).round() / scale)
        } else {
            write!(out, "{:.3e}", self.0)
        }
    }
}

impl Rounded {
    /// A length in a model of this size, without the digits that `f32` has lost.
    pub fn within(value: f64, size: f32) -> Self {
        let scale = 10_f64.powi(decimals(size));
        Self((value * scale).round() / scale)
    }
}

/// A coordinate in a model of this size, with all the digits that count, however far from zero it is.
pub fn coordinate(value: f64, size: f32) -> String {
    with_decimals(value, decimals(size).into())
}

/// The decimals that `f32` holds all over a model of this size.
fn decimals(size: f32) -> i32 {
    (5.0 - size.log10().floor()).clamp(-30.0, 40.0) as i32
}

/// A measurement to six digits.
pub fn figure(value: f64) -> String {
    with_decimals(value, 5.0 - value.abs().log10().floor())
}

/// Rounds to at most so many decimals, and drops trailing zeros.
pub fn with_decimals(value: f64, decimals: f64) -> String {
    let rounded = format!("{value:.*}", decimals.clamp(0.0, 30.0) as usize);
    (rounded.parse().unwrap_or(value) + 0.0).to_string()
}

/// A measurement to four digits, for one that is sampled or only a guide.
pub fn brief(value: f64) -> String {
    with_decimals(value, 3.0 - value.abs().log10().floor())
}

/// A point, as closely as it takes to find it on a model of this size.
pub fn place(point: DVec3, size: f64) -> String {
    point.to_array().map(|value| with_decimals(value, 3.0 - size.log10().floor())).join(", ")
}

/// What follows a length, an area or a volume: a space and the unit to that power, or nothing.
pub fn unit_suffix(unit: Option<&str>, power: u8) -> String {
    match unit {
        None => String::new(),
        Some(unit) if power == 1 => format!(" {unit}"),
        Some(unit) => format!(" {unit}^{power}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_four_digits() {
        let shown =
            [0.0, 2.0, 0.155_698, 19.999_999, 123_456.7, -0.001_234_56, 3e-7].map(|n| Rounded(n).to_string());
        assert_eq!(shown, ["0", "2", "0.1557", "20", "123457", "-0.001235", "3.000e-7"]);
    }
}
