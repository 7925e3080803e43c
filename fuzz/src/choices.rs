//! Bytes as decisions.

use std::hash::{DefaultHasher, Hash, Hasher};

use rastty::glam::{Vec2, Vec3, Vec4};

const EXTREMES: [f32; 12] =
    [f32::NAN, f32::INFINITY, f32::MAX, 1e30, 1e19, 1e12, 1e6, 1.000_000_1, 1e-6, 1e-19, 1e-30, 1e-44];

/// Gives zeros once its bytes run out, and zero is always the plainest choice.
pub struct Choices(std::vec::IntoIter<u8>);

impl Choices {
    pub fn of(bytes: &[u8]) -> Self {
        Self(Vec::from(bytes).into_iter())
    }

    /// Choices that depend on all of the input, and take none of it up.
    pub fn hashed(input: &[u8]) -> Self {
        let mut hasher = DefaultHasher::new();
        input.hash(&mut hasher);
        let next = |round: u8| {
            round.hash(&mut hasher);
            hasher.finish() as u8
        };
        Self::of(&(0..=255).map(next).collect::<Vec<_>>())
    }

    pub fn below(&mut self, count: usize) -> usize {
        usize::from(self.0.next().unwrap_or(0)) % count.max(1)
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == count - 1
    }

    pub fn among<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    pub fn sometimes<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.one_in(4).then(|| make(self))
    }

    pub fn list<T>(&mut self, length: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..length).map(|_| make(self)).collect()
    }

    pub fn up_to<T>(&mut self, most: usize, make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let length = self.below(most + 1);
        self.list(length, make)
    }

    /// Mostly on a coarse grid, so that things touch and coincide.
    pub fn number(&mut self) -> f32 {
        let byte = self.below(256);
        let size = match byte / 2 {
            small @ ..64 => (small % 4) as f32,
            fine @ ..116 => (fine - 63) as f32 / 20.0,
            extreme => EXTREMES[extreme - 116],
        };
        if byte.is_multiple_of(2) { size } else { -size }
    }

    pub fn vec2(&mut self) -> Vec2 {
        Vec2::new(self.number(), self.number())
    }

    pub fn vec3(&mut self) -> Vec3 {
        self.vec2().extend(self.number())
    }

    pub fn vec4(&mut self) -> Vec4 {
        self.vec3().extend(self.number())
    }

    pub fn bytes<const N: usize>(&mut self) -> [u8; N] {
        [0; N].map(|_| self.below(256) as u8)
    }
}
