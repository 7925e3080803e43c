//! Numbers as people read them.

use std::fmt::{self, Display};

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
    /// A coordinate or a length, without the digits that `f32` has lost in a model of this size.
    pub fn within(value: f64, size: f32) -> Self {
        let step = 10_f64.powf((f64::from(size) * 1e-5).log10().floor());
        Self(if step.is_normal() { (value / step).round() * step } else { value })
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
