//! Files into scenes, and what is measured of them.

mod animation;
mod check;
mod commands;
mod diff;
mod files;
mod framing;
mod gltf;
mod limits;
mod mtl;
mod normals;
mod obj;
mod ply;
mod printing;
mod references;
mod samples;
mod shapes;
mod splats;
mod stl;
mod support;
mod textures;
mod three_mf;
