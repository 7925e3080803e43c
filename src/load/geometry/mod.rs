//! What turns the geometry of any file into meshes that are fit to draw.

mod corners;
mod faces;
mod finish;
mod origin;
mod polygon;

pub(super) use crate::scene::normals::{Smoothing, complete_normals};
pub(super) use crate::scene::vertices::extract;
pub(super) use corners::{MeshBuilder, PolygonCorner};
pub(super) use faces::Faces;
pub(super) use finish::{
    colored_material, dress, drop_degenerate, material_for, plain_material, regroup, vertex_color,
};
pub(super) use origin::{Positions, origin_of};
pub(super) use polygon::{Triangulator, strip};
