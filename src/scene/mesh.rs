//! Indexed geometry of one material.

use glam::{Vec2, Vec3};

/// Triangles, lines and points over shared vertices.
///
/// Each attribute is either empty or as long as `positions`.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// Where the vertices are.
    pub positions: Vec<Vec3>,
    /// Unit normals. Without them, triangles are shaded flat.
    pub normals: Vec<Vec3>,
    /// Two sets of texture coordinates, with (0, 0) at an image's top left.
    pub uvs: [Vec<Vec2>; 2],
    /// sRGB colours with straight alpha, which multiply the material's.
    pub colors: Vec<[u8; 4]>,
    /// Counter-clockwise when seen from the front.
    pub triangles: Vec<[u32; 3]>,
    /// Segments.
    pub lines: Vec<[u32; 2]>,
    /// Vertices drawn as dots.
    pub points: Vec<u32>,
    /// Index into [`Scene::materials`](super::Scene::materials).
    pub material: usize,
}
