//! Gaussian splats (Kerbl et al., "3D Gaussian Splatting for Real-Time Radiance Field Rendering", 2023).
//!
//! `project` turns each into an ellipse on the screen, coloured by `harmonics`. `blend` sorts those of
//! a band of rows and blends them from the front. `pass` lays the result over the meshes' colours.

mod blend;
mod harmonics;
mod pass;
mod project;

pub use pass::{SplatLayer, SplatPass};
