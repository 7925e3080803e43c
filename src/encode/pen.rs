//! Choosing the cheapest way to write a cell, given the two colours that the terminal already holds.
//!
//! A new colour costs up to 19 bytes, a block 3 and a space 1. So a cell is written in the pen's
//! colours whenever they are near enough, and a new colour is chosen to serve the cells after it too.

use glam::Vec3A;

use crate::cells::{Cell, Color, Kind};

/// How far a colour may be from the one that is wanted, in each channel.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Tolerance(u8);

impl Tolerance {
    pub(super) const EXACT: Self = Self(0);
    /// A full block from a font leaves a seam of background, which must not stand out.
    const SEAM: Self = Self(32);

    /// It stays below the distance between the default colour, the unknown one and the rest.
    pub(super) fn new(levels: u8) -> Self {
        Self(levels.min(126))
    }

    /// The tolerance for one cell. A stain on an even backdrop catches the eye and costs few bytes
    /// to avoid, so a cell that equals the first of its row is held closer.
    #[inline(always)]
    pub(super) fn at(self, cell: &Cell, first: &Cell) -> Self {
        let is_backdrop = (cell.foreground == first.foreground) & (cell.background == first.background);
        if is_backdrop { Self(self.0.min(4)) } else { self }
    }

    #[inline(always)]
    pub(super) fn near(self, a: Color, b: Color) -> bool {
        if self.0 == 0 {
            return a == b;
        }
        // All four bytes at once, each in 16 bits whose top bit survives unless it goes negative.
        const ONES: u64 = 0x0001_0001_0001_0001;
        let spread = |look: u32| u64::from(look & 0x00ff_00ff) | u64::from(look & 0xff00_ff00) << 24;
        let (a, b, room) = (spread(a.look()), spread(b.look()), ONES * (0x8000 + u64::from(self.0)));
        (room + a - b) & (room + b - a) & (ONES << 15) == ONES << 15
    }

    /// Whether what the screen shows will do for the cell that is wanted.
    #[inline(always)]
    pub(super) fn accepts(self, shown: &Cell, wanted: &Cell) -> bool {
        let (same_glyph, front, back) = (shown.glyph == wanted.glyph, wanted.foreground, wanted.background);
        match (shown.kind, wanted.kind) {
            _ if self == Self::EXACT || shown.looks_like(wanted) => shown.looks_like(wanted),
            (_, Kind::Text) | (Kind::Text, _) => false,
            (Kind::Ink, _) | (_, Kind::Ink) => {
                same_glyph && self.near(shown.background, back) && self.near(shown.foreground, front)
            }
            // Where two patterns differ, either colour may lie over either.
            _ => {
                (self.near(shown.foreground, front) & self.near(shown.background, back))
                    && (same_glyph
                        || (self.near(shown.foreground, back) && self.near(shown.background, front)))
            }
        }
    }
}

/// The colours that the terminal would write in.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pen {
    pub(super) foreground: Color,
    pub(super) background: Color,
}

/// One way to write a cell.
pub(super) struct Stroke {
    pub(super) pen: Pen,
    pub(super) glyph: char,
    /// What the screen then shows, in the form of the cell that was wanted.
    pub(super) shown: Cell,
}

impl Pen {
    pub(super) const UNKNOWN: Self = Self { foreground: Color::UNKNOWN, background: Color::UNKNOWN };
    pub(super) const DEFAULT: Self = Self { foreground: Color::DEFAULT, background: Color::DEFAULT };

    /// The cheapest way to write `cell` over `stale`. `ahead` are the cells that have to be written next.
    #[inline(always)]
    pub(super) fn stroke<'a>(
        self,
        [cell, stale]: [&Cell; 2],
        tolerance: Tolerance,
        ahead: impl Iterator<Item = &'a Cell> + Clone,
    ) -> Stroke {
        let (front, back) = (cell.foreground, cell.background);
        let inverse = match cell.kind {
            Kind::Text => return self.literal(cell, Tolerance::EXACT, ahead),
            Kind::Ink => return self.literal(cell, tolerance, ahead),
            Kind::Solid => '█',
            Kind::Block { inverse } => inverse,
        };
        let Self { foreground, background } = self;
        let [front_in_front, front_behind] =
            [tolerance.near(foreground, front), tolerance.near(background, front)];
        let [back_in_front, back_behind] =
            [tolerance.near(foreground, back), tolerance.near(background, back)];
        let solid = |pen, glyph, color| Stroke { pen, glyph, shown: Cell::solid(color) };
        let upright = |foreground, background| Stroke {
            pen: Self { foreground, background },
            glyph: cell.glyph,
            shown: Cell { foreground, background, ..*cell },
        };
        let inverted = |foreground, background| Stroke {
            pen: Self { foreground, background },
            glyph: inverse,
            shown: Cell { foreground: background, background: foreground, ..*cell },
        };
        let serving =
            |colors, other| tolerance.serving(colors, other, tolerance.lead(cell, stale), ahead.clone());
        let fresh = |colors: [Color; 2], other| {
            if tolerance == Tolerance::EXACT { colors[0] } else { serving(colors, other) }
        };
        if front_behind && back_behind {
            solid(self, ' ', background)
        } else if front_in_front && back_in_front && Tolerance::SEAM.near(foreground, background) {
            solid(self, '█', foreground)
        } else if front_in_front && back_behind {
            upright(foreground, background)
        } else if front_behind && back_in_front {
            inverted(foreground, background)
        } else if tolerance.near(front, back) && front.index() == back.index() {
            let background = fresh([front, back], foreground);
            solid(Self { foreground, background }, ' ', background)
        } else if front_in_front {
            upright(foreground, fresh([back; 2], foreground))
        } else if back_behind {
            upright(fresh([front; 2], background), background)
        } else if back_in_front {
            inverted(foreground, fresh([front; 2], foreground))
        } else if front_behind {
            inverted(fresh([back; 2], background), background)
        } else if front.direct().is_some() && Tolerance::new(tolerance.0 + tolerance.0 / 2).near(front, back)
        {
            // One new colour between the two is half the price of two.
            let background = fresh([front, back], foreground);
            solid(Self { foreground, background }, ' ', background)
        } else {
            let foreground = fresh([front; 2], back);
            upright(foreground, fresh([back; 2], foreground))
        }
    }

    /// The cell's own glyph, in the pen's colours where they will do.
    #[inline(always)]
    fn literal<'a>(self, cell: &Cell, tolerance: Tolerance, ahead: impl Iterator<Item = &'a Cell>) -> Stroke {
        let mut pen = self;
        if !tolerance.near(pen.background, cell.background) {
            pen.background = cell.background;
        }
        let mut shown = Cell { background: pen.background, ..*cell };
        if cell.glyph != ' ' {
            if !tolerance.near(pen.foreground, cell.foreground) {
                pen.foreground = tolerance.serving([cell.foreground; 2], Color::DEFAULT, Vec3A::ZERO, ahead);
            }
            shown.foreground = pen.foreground;
        }
        Stroke { pen, glyph: cell.glyph, shown }
    }
}

#[inline(always)]
fn direct(color: Color) -> Option<Vec3A> {
    color.direct().map(|[r, g, b]| Vec3A::new(r.into(), g.into(), b.into()))
}

impl Tolerance {
    /// A cell that has drifted out of the tolerance will mostly drift on. Its new colour lasts longer
    /// if it is this far ahead.
    #[inline(always)]
    fn lead(self, cell: &Cell, stale: &Cell) -> Vec3A {
        let mean = |cell: &Cell| Some(direct(cell.foreground)?.midpoint(direct(cell.background)?));
        let (Some(now), Some(before)) = (mean(cell), mean(stale)) else { return Vec3A::ZERO };
        // A greater change is an edge that has passed, and tells nothing of the next.
        let drift = now - before;
        if drift.abs().max_element() <= 1.5 * f32::from(self.0) { drift * 0.45 } else { Vec3A::ZERO }
    }

    /// A colour near both `colors` and near as many as can be of the colours ahead that the pen's
    /// `other` colour does not serve: their mean plus `lead`, held within the tolerance of each.
    #[inline(always)]
    fn serving<'a>(
        self,
        colors: [Color; 2],
        other: Color,
        lead: Vec3A,
        ahead: impl Iterator<Item = &'a Cell>,
    ) -> Color {
        let (1.., Some(first), Some(second)) = (self.0, direct(colors[0]), direct(colors[1])) else {
            return colors[0];
        };
        let reach = Vec3A::splat(self.0.into());
        let (mut low, mut high, mut sum, mut count) =
            (first.min(second), first.max(second), first + second, 2.0);
        for cell in ahead {
            let (mut is_served, before) = (true, count);
            for color in [cell.foreground, cell.background] {
                let fits = |next: &Vec3A| (high.max(*next) - low.min(*next)).cmple(2.0 * reach).all();
                match direct(color).filter(fits) {
                    _ if self.near(other, color) => {}
                    Some(next) => {
                        (low, high, sum, count) = (low.min(next), high.max(next), sum + next, count + 1.0)
                    }
                    None => is_served = false,
                }
            }
            if !is_served && count == before {
                break;
            }
        }
        let mean = (sum / count + lead).max(high - reach).min(low + reach) + 0.5;
        Color::rgb([mean.x as u8, mean.y as u8, mean.z as u8])
    }
}
