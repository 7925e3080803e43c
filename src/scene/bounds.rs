//! Boxes around geometry.

use glam::{Vec3, Vec3A};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// Holds nothing.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The box around the finite ones of `points`.
    #[inline]
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let (min, max) = points.into_iter().map(Vec3A::from).fold(
            (Vec3A::INFINITY, Vec3A::NEG_INFINITY),
            |(min, max), point| {
                if point.is_finite() { (min.min(point), max.max(point)) } else { (min, max) }
            },
        );
        Self { min: min.into(), max: max.into() }
    }

    /// Grown to hold `point`, if that is finite.
    pub fn including(self, point: Vec3) -> Self {
        if point.is_finite() { self.union(Self { min: point, max: point }) } else { self }
    }

    /// The box around both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether it holds no point.
    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    /// Whether `point` is inside or on it.
    pub fn contains(&self, point: Vec3) -> bool {
        (point.cmpge(self.min) & point.cmple(self.max)).all()
    }

    /// The middle; zero when empty.
    pub fn center(&self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { self.min * 0.5 + self.max * 0.5 }
    }

    /// The side lengths; zero when empty.
    pub fn size(&self) -> Vec3 {
        (self.max - self.min).max(Vec3::ZERO)
    }

    /// The corners. Bits 0, 1 and 2 of a corner's number choose the high side of x, y and z.
    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|i| {
            Vec3::select(glam::BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min)
        })
    }
}
