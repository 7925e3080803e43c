//! The kinds of thing that are drawn.

use std::ops::Range;

use glam::{Vec3, Vec3A};

use crate::scene::{Bounds, Gaussian, Mesh};

/// A kind of primitive. It is always matched in full, so the compiler lists what a new kind needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Point,
    Line,
    Triangle,
    /// A Gaussian. Where the view replaces materials, it is drawn as a point.
    Splat,
}

impl Primitive {
    pub const ALL: [Self; 4] = [Self::Triangle, Self::Line, Self::Point, Self::Splat];

    #[inline(always)]
    pub fn corners(self) -> usize {
        match self {
            Self::Point | Self::Splat => 1,
            Self::Line => 2,
            Self::Triangle => 3,
        }
    }

    /// Whether it has an area, and so a front and a back.
    #[inline(always)]
    pub fn is_surface(self) -> bool {
        match self {
            Self::Triangle => true,
            Self::Point | Self::Line | Self::Splat => false,
        }
    }
}

/// The primitives of one kind in a mesh.
#[derive(Clone, Copy)]
pub struct Geometry<'a> {
    pub primitive: Primitive,
    pub positions: &'a [Vec3],
    /// Empty for splats, which are their vertices.
    indices: &'a [u32],
    gaussians: &'a [Gaussian],
}

impl<'a> Geometry<'a> {
    pub fn new(mesh: &'a Mesh, positions: &'a [Vec3], primitive: Primitive) -> Self {
        let indices = match primitive {
            Primitive::Point => &mesh.points,
            Primitive::Line => mesh.lines.as_flattened(),
            Primitive::Triangle => mesh.triangles.as_flattened(),
            Primitive::Splat => return Self::of_splats(positions, &mesh.splats.gaussians),
        };
        Self { primitive, positions, indices, gaussians: &[] }
    }

    pub fn of_splats(positions: &'a [Vec3], gaussians: &'a [Gaussian]) -> Self {
        Self { primitive: Primitive::Splat, positions, indices: &[], gaussians }
    }

    /// The vertex numbers of all primitives, if they are triangles.
    #[inline(always)]
    pub fn triangles(&self) -> Option<&'a [[u32; 3]]> {
        self.primitive.is_surface().then_some(self.indices.as_chunks().0)
    }

    pub fn len(&self) -> u32 {
        (self.indices.len() / self.primitive.corners() + self.gaussians.len()) as u32
    }

    /// A primitive's vertex numbers. Lines and points repeat their last, so all kinds share code.
    #[inline(always)]
    pub fn vertices(&self, primitive: u32) -> [u32; 3] {
        if self.indices.is_empty() {
            return [primitive; 3];
        }
        let (first, last) = (primitive as usize * self.primitive.corners(), self.primitive.corners() - 1);
        [self.indices[first], self.indices[first + last.min(1)], self.indices[first + last]]
    }

    /// The box around the finite corners of a run of primitives.
    pub fn bounds(&self, run: Range<usize>) -> Bounds {
        if self.indices.is_empty() {
            return self.splat_bounds(run);
        }
        let indices = &self.indices[run.start * self.primitive.corners()..run.end * self.primitive.corners()];
        let corners = || indices.iter().map(|&vertex| self.positions[vertex as usize]);
        let (min, max) = (corners().map(Vec3A::from))
            .fold((Vec3A::INFINITY, Vec3A::NEG_INFINITY), |(min, max), corner| {
                (corner.min(min), corner.max(max))
            });
        // Checking each corner takes longer than all the rest, so it is done only where one is bad.
        if (max - min).is_finite() {
            Bounds { min: min.into(), max: max.into() }
        } else {
            Bounds::around(corners())
        }
    }

    /// The box around some splats, out to where they have faded.
    pub fn splat_bounds(&self, splats: impl Iterator<Item = usize>) -> Bounds {
        let of_splat = |splat: usize| {
            let reach = 3.4 * Vec3::from(self.gaussians[splat].scale).abs().max_element();
            [self.positions[splat] - reach, self.positions[splat] + reach]
        };
        Bounds::around(splats.flat_map(of_splat))
    }

    #[inline(always)]
    pub fn corners(&self, primitive: u32) -> [Vec3; 3] {
        let [a, b, c] = self.vertices(primitive);
        [self.positions[a as usize], self.positions[b as usize], self.positions[c as usize]]
    }
}
