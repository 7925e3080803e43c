//! Lists a mesh's edges: all that the screen has room for, or only its creases.

use glam::{Vec3, Vec4Swizzles};

use super::segments::{LineLayer, LineStyle};
use crate::render::geometry::cull::VisibleCluster;
use crate::render::geometry::draws::{Draw, Face};
use crate::render::geometry::transform::ViewProjection;
use crate::render::model::Model;
use crate::render::prepare::edges::Crease;
use crate::render::simd::SimdLevel;

/// Past this share of a surface covered with lines, diagonals are left out.
const CROWDED: f32 = 0.2;
/// Past this, lines would merge into a haze.
const TOO_DENSE: f32 = 0.6;
/// An edge that the eye may see is lifted clear of a fold that it lies in. One between back faces is
/// not, or it would show through a thin wall.
const LIFTS: [f32; 2] = [0.02, 1.0];

/// Which edges a wireframe has room for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum WireDetail {
    /// Every edge of every triangle.
    #[default]
    Triangles,
    /// Not the diagonals of the file's polygons, or of its flat faces.
    Polygons,
    /// Only creases, borders and silhouettes.
    Outline,
}

/// One draw's triangles.
pub struct Wires<'a> {
    pub simd: SimdLevel,
    pub model: &'a Model,
    pub draw: &'a Draw,
}

impl Wires<'_> {
    fn mesh(&self) -> usize {
        self.model.scene().instances[self.draw.instance].mesh
    }

    /// `line_width` is in view space, where w is 1. The choice holds while the camera orbits.
    pub fn detail(&self, view: &ViewProjection, line_width: f32) -> WireDetail {
        let Self { model, draw, .. } = *self;
        let census = model.census(self.mesh());
        let bounds = model.posed(draw.instance).parts[draw.part].level(draw.lod).bounds;
        let w = bounds.filter(|_| !view.orthographic).map_or(1.0, |bounds| {
            let radius = bounds.size().max_element() * draw.scale / 2.0;
            (draw.to_view.transform_point3(bounds.center()).length() - 0.5 * radius).max(0.1 * radius)
        });
        let covered = |length: f32| length * line_width * w / (census.area * draw.scale);
        if covered(census.edge_length) <= CROWDED {
            return WireDetail::Triangles;
        }
        // Only a machined shape has flat faces that are worth the search.
        let searched = (census.machined > 0.05).then(|| model.edges(self.mesh()));
        let length =
            searched.and_then(|edges| edges.polygon_edge_length).unwrap_or(census.polygon_edge_length);
        if covered(length) > TOO_DENSE {
            WireDetail::Outline
        } else if census.has_diagonals() || searched.is_some_and(|edges| edges.has_flat_faces) {
            WireDetail::Polygons
        } else {
            WireDetail::Triangles
        }
    }

    /// The side that a triangle shows, or `None` if it is culled.
    #[inline]
    fn shown_side(&self, [a, b, c]: [Vec3; 3]) -> Option<Face> {
        let Self { model, draw, .. } = *self;
        let toward_eye = draw.eye.xyz() - a * draw.eye.w;
        let is_front = ((b - a).cross(c - a).dot(toward_eye) >= 0.0) != model.is_skin_mirrored(draw.instance);
        Some(if is_front { Face::Front } else { Face::Back }).filter(|&side| draw.cull != Some(side))
    }

    pub fn add_cluster(
        &self,
        cluster: &VisibleCluster,
        detail: WireDetail,
        style: LineStyle,
        layer: &mut LineLayer,
    ) {
        let Self { model, draw, simd } = *self;
        let posed = model.posed(draw.instance);
        let diagonals = match detail {
            WireDetail::Outline => return,
            WireDetail::Triangles => &posed.mesh.diagonals,
            WireDetail::Polygons if model.census(self.mesh()).has_diagonals() => &posed.mesh.diagonals,
            WireDetail::Polygons => &model.edges(self.mesh()).diagonals,
        };
        let geometry = posed.geometry(draw.part);
        for triangle in posed.parts[draw.part].level(draw.lod).primitives_in(cluster.cluster as usize) {
            let corners = geometry.corners(triangle);
            let Some(side) = self.shown_side(corners) else { continue };
            let style = LineStyle { lift: LIFTS[usize::from(side == Face::Front)], ..style };
            let diagonals = diagonals.get(triangle as usize).copied().unwrap_or(0);
            for edge in 0..3 {
                let style = match diagonals >> edge & 1 {
                    0 => style,
                    _ if detail == WireDetail::Triangles => LineStyle { ink: style.ink.dimmed(0.6), ..style },
                    _ => continue,
                };
                // Both triangles of an edge give its ends in one order, and so draw the same dots.
                let (one, other) = (corners[edge], corners[(edge + 1) % 3]);
                let ends = if one.to_array() < other.to_array() { [one, other] } else { [other, one] };
                layer.add_edge(simd, ends, &draw.frustum, || Some(style));
            }
        }
    }

    /// Whether its folds are by design. Those of a scan are noise.
    pub fn has_creases(&self) -> bool {
        self.model.census(self.mesh()).machined > 0.05
    }

    pub fn add_creases(&self, with_borders: bool, style: LineStyle, layer: &mut LineLayer) {
        let (posed, edges) = (self.model.posed(self.draw.instance), self.model.edges(self.mesh()));
        let geometry = posed.geometry(self.draw.part);
        let borders = if with_borders { &edges.borders[..] } else { &[] };
        let side_of = |face: u32| {
            if face < geometry.len() { self.shown_side(geometry.corners(face)) } else { Some(Face::Front) }
        };
        for &Crease { ends: [from, to], faces } in edges.creases.iter().chain(borders) {
            let ends = [posed.positions[from as usize], posed.positions[to as usize]];
            layer.add_edge(self.simd, ends, &self.draw.frustum, || {
                let sides = [side_of(faces[0]), side_of(faces[1])];
                let lift = LIFTS[usize::from(sides.contains(&Some(Face::Front)))];
                (sides != [None; 2]).then_some(LineStyle { lift, ..style })
            });
        }
    }
}
