//! The pipeline, checked against geometry and against a ray caster.

mod allocation;
mod blending;
mod coverage;
mod depth;
mod hostile;
mod lesson;
mod light;
mod materials;
mod rays;
mod references;
mod residency;
mod scale;
mod shaders;
mod shapes;
mod splats;
mod studio;
mod textures;
mod views;
