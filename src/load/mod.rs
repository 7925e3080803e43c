//! From files to a [`Scene`](crate::scene::Scene).
//!
//! ```no_run
//! let loaded = rastty::load::open("bunny.obj", &Default::default())?;
//! println!("{} triangles", loaded.counts.triangles);
//! # Ok::<(), rastty::load::Error>(())
//! ```

// What the readers share is all used only when every format is built.
#![cfg_attr(not(feature = "formats"), allow(dead_code))]

// From a path to a reader.
mod files;
mod foreign;
mod format;
mod input;
mod open;
mod probe;
mod table;

// What readers share.
#[cfg(any(feature = "3mf", feature = "npy", feature = "splats"))]
mod archive;
mod blocks;
mod bump;
mod context;
mod error;
mod exposure;
mod geometry;
mod images;
pub mod limits;
mod loaded;
mod numbers;
mod options;
mod pictures;
mod progress;
mod references;
mod text;
mod textures;
#[cfg(any(feature = "collada", feature = "e57", feature = "urdf"))]
mod xml;

// The readers.
pub mod builtin;
mod cloud;
#[cfg(feature = "collada")]
mod collada;
#[cfg(feature = "fbx")]
mod fbx;
#[cfg(feature = "gltf")]
mod gltf;
mod obj;
#[cfg(feature = "off")]
mod off;
mod panorama;
mod ply;
mod splats;
#[cfg(feature = "step")]
mod step;
mod stl;
#[cfg(feature = "3mf")]
mod three_mf;
#[cfg(feature = "urdf")]
mod urdf;

pub use crate::scene::normals::compute_normals;
pub use error::{Cause, Error, printable};
pub use files::models_in;
pub use format::Format;
pub use images::{decode_image, open_image};
pub use loaded::{Counts, Loaded};
pub use open::{from_bytes, open};
pub use options::Options;
pub use panorama::{decode_panorama, open_panorama};
pub use progress::Progress;
