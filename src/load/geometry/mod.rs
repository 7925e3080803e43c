//! What turns the geometry of any file into meshes that are fit to draw.

#[cfg(any(feature = "collada", feature = "fbx"))]
mod corners;
mod degenerate;
mod faces;
mod materials;
mod origin;
mod polygon;

pub(super) use crate::scene::normals::{Smoothing, complete_normals};
pub(super) use crate::scene::vertices::extract;
#[cfg(any(feature = "collada", feature = "fbx"))]
pub(super) use corners::{MeshBuilder, PolygonCorner};
pub(super) use degenerate::drop_degenerate;
pub(super) use faces::Faces;
#[cfg(any(feature = "collada", feature = "fbx"))]
pub(super) use materials::assign_material;
pub(super) use materials::{colored_material, material_for, plain_material, vertex_color};
pub(super) use origin::{Positions, origin_of};
pub(super) use polygon::{Triangulator, strip};
