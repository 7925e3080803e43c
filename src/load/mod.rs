//! From files to a [`Scene`](crate::scene::Scene).
//!
//! ```no_run
//! let loaded = rastty::load::open("bunny.obj", &Default::default())?;
//! println!("{} triangles", loaded.counts.triangles);
//! # Ok::<(), rastty::load::Error>(())
//! ```

// What the readers share is all used only when every format is built.
#![allow(dead_code)]

// From a path to a reader.
mod files;
mod foreign;
mod format;
mod input;
mod open;
mod probe;
mod table;

// What readers share.
#[cfg(any(feature = "3mf", feature = "splats"))]
mod archive;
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

// The readers.
pub mod builtin;
#[cfg(feature = "gltf")]
mod gltf;
mod obj;
mod ply;
mod splats;
mod stl;
#[cfg(feature = "3mf")]
mod three_mf;

pub use crate::scene::normals::compute_normals;
pub use error::{Cause, Error, printable};
pub use files::models_in;
pub use format::Format;
pub use images::{decode_image, open_image};
pub use loaded::{Counts, Loaded};
pub use open::{from_bytes, open};
pub use options::Options;
pub use progress::Progress;
