//! Work done once for a model, so that frames need not repeat it.

pub mod clusters;
pub mod edges;
mod grid;
mod lod;
pub mod mipmap;
pub mod panorama;
pub mod part;
pub mod primitive;
pub mod solid;
mod spacing;
pub mod splat_lod;
pub mod textures;
