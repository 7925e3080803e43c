//! From meshes to primitives on the screen: `transform`, `cull`, `project` and `clip`.

pub mod camera;
pub mod clip;
pub mod cull;
pub mod draw_list;
pub mod draws;
pub mod project;
pub mod rect;
pub mod section;
mod sort;
pub mod stroke_width;
pub mod transform;
