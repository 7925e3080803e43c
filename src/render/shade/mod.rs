//! From visible samples to their colours.
//!
//! A `batch` gathers samples of one surface. `surfaces` works out what is asked about them, with
//! `spans`, `barycentrics`, `interpolate`, `texture`, `normal_map`, `shadow` and `ssao`. Then a list of shaders colours them,
//! each a short loop: `material`, a lighting model such as `blinn_phong`, or one of the debug `views`.

mod barycentrics;
pub mod batch;
pub mod blinn_phong;
pub mod context;
mod environment;
pub mod eye_dome;
pub mod fog;
mod interpolate;
pub mod lights;
pub mod material;
pub mod neighbours;
mod normal_map;
pub mod pbr;
pub mod planes;
pub mod shader;
pub mod shadow;
mod spans;
pub mod ssao;
pub mod surfaces;
pub mod texture;
pub mod toon;
pub mod values;
pub mod views;
