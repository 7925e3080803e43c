//! Indexed geometry of one material.

use glam::{Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4};

use super::animation::{Influence, Morph};
use super::field::Field;
use super::splats::Splats;

/// Triangles, lines and points over shared vertices.
///
/// Each attribute is either empty or as long as `positions`.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// Where the vertices are.
    pub positions: Vec<Vec3>,
    /// Unit normals. Without them, triangles are shaded flat.
    pub normals: Vec<Vec3>,
    /// The direction in which u grows, and in w the sign by which normal × tangent points to the top
    /// of the image. Without them, normal maps follow each triangle's texture coordinates.
    pub tangents: Vec<Vec4>,
    /// Two sets of texture coordinates, with (0, 0) at an image's top left.
    pub uvs: [Vec<Vec2>; 2],
    /// sRGB colours with straight alpha, which multiply the material's.
    pub colors: Vec<[u8; 4]>,
    /// Any further values at the vertices.
    pub fields: Vec<Field>,
    /// Counter-clockwise when seen from the front.
    pub triangles: Vec<[u32; 3]>,
    /// Empty, or for each triangle a bit for each edge that only cuts up one of the file's polygons.
    /// Bit k is the edge from corner k to the next.
    pub diagonals: Vec<u8>,
    /// The edges of the true surfaces, where a format has them. Otherwise they are found by angle.
    pub feature_edges: Vec<[u32; 2]>,
    /// Segments.
    pub lines: Vec<[u32; 2]>,
    /// Vertices drawn as dots.
    pub points: Vec<u32>,
    /// Vertices drawn as Gaussians.
    pub splats: Splats,
    /// Index into [`Scene::materials`](super::Scene::materials).
    pub material: usize,
    /// Triangles with no area. They are not drawn, but may be what closes a surface.
    pub degenerate: Vec<[u32; 3]>,
    /// The joints that move each vertex, in sets of four.
    pub influences: Vec<Vec<Influence>>,
    /// Shapes that the mesh can blend towards.
    pub morphs: Vec<Morph>,
}

impl Mesh {
    /// Where a triangle's corners are.
    #[inline]
    pub fn corners(&self, [a, b, c]: [u32; 3]) -> [Vec3; 3] {
        [self.positions[a as usize], self.positions[b as usize], self.positions[c as usize]]
    }

    /// Whether it draws nothing.
    pub fn is_empty(&self) -> bool {
        self.triangles.is_empty()
            && self.lines.is_empty()
            && self.points.is_empty()
            && self.splats.gaussians.is_empty()
    }

    /// Lengthens the diagonals, if there are any, for triangles that were added without.
    pub(crate) fn pad_diagonals(&mut self) {
        if !self.diagonals.is_empty() {
            self.diagonals.resize(self.triangles.len(), 0);
        }
    }

    /// The vertex numbers of the triangles, the lines and the points.
    pub(crate) fn drawn_indices(&self) -> [&[u32]; 3] {
        [self.triangles.as_flattened(), self.lines.as_flattened(), &self.points]
    }
}

/// From a triangle's first corner to the other two.
#[inline(always)]
pub(crate) fn edges(positions: &[Vec3], [a, b, c]: [u32; 3]) -> [Vec3A; 2] {
    let first = Vec3A::from(positions[a as usize]);
    [Vec3A::from(positions[b as usize]) - first, Vec3A::from(positions[c as usize]) - first]
}

/// A quick test that the [`edges`] of nearly all sound triangles pass: the two halves of their cross
/// product differ by more than `f32` can have rounded them.
#[inline]
pub(crate) fn plainly_has_area([u, v]: [Vec3A; 2]) -> bool {
    let (plus, minus) = (u * v.yzx(), u.yzx() * v);
    let cross = (plus - minus).abs();
    cross.cmpgt(plus.abs() * 1e-5 + f32::MIN_POSITIVE).any() & cross.cmplt(Vec3A::INFINITY).all()
}
