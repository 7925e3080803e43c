//! Fitting moving frames to the link: colour tolerance gives way first, then resolution.

use std::time::Duration;

use rastty::{ColorDepth, Format, Mode};

/// Frames to wait after coarsening before a finer picture is tried, so that it does not flutter.
const HOLD: u32 = 30;

/// How much of the picture a moving frame keeps.
#[derive(Clone, Debug)]
pub struct Detail {
    /// ln(1 + tolerance), on which the size of a frame depends about evenly.
    loss: f32,
    /// The loss beyond which fewer pixels look better than worse colours.
    most_loss: f32,
    coarseness: usize,
    coarsest: usize,
    fixed: Option<u8>,
    /// Frames since the coarseness changed.
    age: u32,
}

impl Detail {
    /// Starts from a guess for a link of `rate` bytes a second. A `fixed` tolerance turns it off.
    pub fn new(format: &Format, cells: usize, rate: f32, fixed: Option<u8>) -> Self {
        let (most_tolerance, coarsest) = match format.depth {
            // Its bytes follow the runs of colour on the screen, and hardly the pixels drawn.
            _ if format.mode == Mode::Sixel => (28.0_f32, 8),
            _ if format.mode.is_image() => (4.0, 16),
            _ if format.wants_transparency() => (64.0, 1),
            ColorDepth::Truecolor => (24.0, 6),
            _ => (48.0, 6),
        };
        let most_loss = most_tolerance.ln_1p();
        // An exact first frame takes some 8 bytes a cell, or 30 as an image. It should not take long.
        let excess = cells as f32 * if format.mode.is_image() { 30.0 } else { 8.0 } / (0.1 * rate);
        let saved_by_tolerance = if format.mode.is_image() { 2.0 } else { 5.0 };
        let coarseness = ((excess / saved_by_tolerance).sqrt() as usize).clamp(1, coarsest);
        Self {
            loss: (2.0 * excess.ln()).clamp(0.0, most_loss),
            most_loss,
            coarseness,
            coarsest,
            fixed,
            // The first frame fills the screen, and its size says little about the next.
            age: 0,
        }
    }

    /// The bytes that a frame may take, when frames come no closer than `interval` anyway.
    ///
    /// A slow link gives up some frames and some detail alike: 1 Mbit/s gets 18 frames a second.
    /// The aim stays below the frame rate that is reached, so a link that keeps up gains detail.
    pub fn budget(rate: f32, interval: Duration) -> usize {
        let frames_per_second = (18.0 * (rate / 125e3).sqrt()).clamp(4.0, 52.0);
        (rate * frames_per_second.recip().max(1.15 * interval.as_secs_f32())) as usize
    }

    /// The colour error allowed, of 255 a channel.
    pub fn tolerance(&self) -> u8 {
        self.fixed.unwrap_or(self.loss.exp_m1().round() as u8)
    }

    /// How many pixels along each side become one.
    pub fn coarseness(&self) -> usize {
        if self.fixed.is_some() { 1 } else { self.coarseness }
    }

    /// Learns from the size of a moving frame.
    pub fn adapt(&mut self, bytes: usize, budget: usize) {
        let excess = bytes.max(1) as f32 / budget.max(1) as f32;
        self.age = self.age.saturating_add(1);
        let at_worst = self.loss >= self.most_loss;
        self.loss = (self.loss + 0.4 * excess.ln().clamp(-2.0, 2.0)).clamp(0.0, self.most_loss);
        // The frame after a change of coarseness is large for that reason alone.
        let is_too_large = excess > if self.age > HOLD / 4 { 1.15 } else { 1.4 } && self.age > 1;
        if at_worst && is_too_large && self.coarseness < self.coarsest {
            let wanted = (self.coarseness as f32 * excess.sqrt()) as usize;
            (self.coarseness, self.age) = (wanted.clamp(self.coarseness + 1, self.coarsest), 0);
        } else if self.coarseness > 1
            && self.loss < 0.7 * self.most_loss
            && (self.age > HOLD || excess < 0.3 || self.loss < 0.4 * self.most_loss)
        {
            (self.coarseness, self.loss) =
                (self.coarseness - self.coarseness.div_ceil(4), 0.85 * self.most_loss);
        }
    }
}
