//! Work done once for a model, so that frames need not repeat it.

pub mod clusters;
pub mod levels;
pub mod mipmap;
pub mod solid;
mod spacing;

use std::ops::Range;
use std::sync::OnceLock;

use glam::{Vec3, Vec3A};

use crate::scene::{Bounds, Mesh};
use clusters::Level;

/// A kind of primitive. Its value is its number of corners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Point = 1,
    Line = 2,
    Triangle = 3,
}

/// The primitives of one shape in a mesh.
#[derive(Clone, Copy)]
pub struct Geometry<'a> {
    pub shape: Shape,
    pub positions: &'a [Vec3],
    indices: &'a [u32],
}

impl<'a> Geometry<'a> {
    pub fn new(mesh: &'a Mesh, positions: &'a [Vec3], shape: Shape) -> Self {
        let indices = match shape {
            Shape::Point => &mesh.points,
            Shape::Line => mesh.lines.as_flattened(),
            Shape::Triangle => mesh.triangles.as_flattened(),
        };
        Self { shape, positions, indices }
    }

    pub fn len(&self) -> u32 {
        (self.indices.len() / self.shape as usize) as u32
    }

    /// A primitive's vertex numbers. Lines and points repeat their last, so all shapes share code.
    #[inline(always)]
    pub fn vertices(&self, primitive: u32) -> [u32; 3] {
        let (first, last) = (primitive as usize * self.shape as usize, self.shape as usize - 1);
        [self.indices[first], self.indices[first + last.min(1)], self.indices[first + last]]
    }

    /// The box around the finite corners of a run of primitives.
    fn bounds(&self, run: Range<usize>) -> Bounds {
        let indices = &self.indices[run.start * self.shape as usize..run.end * self.shape as usize];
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

    #[inline(always)]
    pub fn corners(&self, primitive: u32) -> [Vec3; 3] {
        let [a, b, c] = self.vertices(primitive);
        [self.positions[a as usize], self.positions[b as usize], self.positions[c as usize]]
    }
}

/// Names one of a part's levels. A frame keeps to its choice even if a better one arrives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    InFileOrder,
    Packed,
    Coarse(usize),
}

/// What is known about one [`Geometry`]. Slow facts arrive later, from any thread.
#[derive(Clone)]
pub struct Part {
    pub shape: Shape,
    /// The radius at which points close up into a surface.
    pub point_radius: f32,
    in_file_order: Level,
    packed: OnceLock<Level>,
    simplified: OnceLock<Vec<Level>>,
}

impl Part {
    /// One part for each shape that the mesh has.
    pub fn all_of(mesh: &Mesh) -> Vec<Self> {
        [Shape::Triangle, Shape::Line, Shape::Point]
            .map(|shape| Geometry::new(mesh, &mesh.positions, shape))
            .iter()
            .filter(|geometry| geometry.len() > 0)
            .map(Self::new)
            .collect()
    }

    fn new(geometry: &Geometry) -> Self {
        let mut in_file_order = Level::default();
        in_file_order.fit_in_file_order(geometry);
        let is_cloud = geometry.shape == Shape::Point;
        Self {
            shape: geometry.shape,
            point_radius: if is_cloud { spacing::point_radius(geometry) } else { 0.0 },
            in_file_order,
            packed: OnceLock::new(),
            simplified: OnceLock::new(),
        }
    }

    /// Follows vertices that have moved. Only for a part that is never packed.
    pub fn refit(&mut self, geometry: &Geometry) {
        self.in_file_order.fit_in_file_order(geometry);
    }

    /// A part of the same mesh for [`Part::refit`].
    pub fn movable_copy(&self) -> Self {
        Self {
            in_file_order: self.in_file_order.clone(),
            packed: OnceLock::new(),
            simplified: OnceLock::new(),
            ..*self
        }
    }

    // Neither of these holds the cell while it works, as rayon may run a frame's job meanwhile.
    pub fn pack(&self, geometry: &Geometry) {
        if self.packed.get().is_none() {
            _ = self.packed.set(Level::packed(geometry, 0..geometry.len(), None));
        }
    }

    pub fn simplify(&self, geometry: &Geometry) {
        if self.simplified.get().is_none() {
            _ = self.simplified.set(levels::simplify(geometry, self.level(self.exact())));
        }
    }

    /// The fastest exact form so far.
    pub fn exact(&self) -> Form {
        if self.packed.get().is_some() { Form::Packed } else { Form::InFileOrder }
    }

    pub fn level(&self, form: Form) -> &Level {
        match form {
            Form::InFileOrder => &self.in_file_order,
            Form::Packed => self.packed.get().unwrap_or(&self.in_file_order),
            Form::Coarse(number) => &self.coarse_levels()[number],
        }
    }

    pub fn coarse_levels(&self) -> &[Level] {
        self.simplified.get().map_or(&[], Vec::as_slice)
    }
}
