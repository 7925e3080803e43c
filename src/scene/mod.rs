//! What there is to draw, as plain data. No file format's or terminal's type appears here.

mod animation;
mod append;
mod bounds;
mod camera;
mod extremes;
mod field;
mod framing;
mod graph;
mod image;
mod light;
mod material;
mod mesh;
pub(crate) mod normals;
mod pose;
mod robot;
mod splats;
mod validate;
pub(crate) mod vertices;
pub(crate) mod weld;

pub use animation::{Clip, Curve, Influence, Interpolation, Joint, Morph, Skin, Track};
pub use bounds::Bounds;
pub use camera::{Projection, SceneCamera};
pub use field::Field;
pub use graph::{Facing, Fog, Instance, NamedNode, Node, Overlay, Scene, Up};
pub use image::{Image, ImageSource};
pub use light::{Environment, Light, LightKind, Mount, Panorama, Rig};
pub use material::{Alpha, Lighting, Material, Texture, Variant, Wrap};
pub use mesh::Mesh;
pub(crate) use mesh::{edges, plainly_has_area};
pub use pose::{Deformed, Pose};
pub use robot::{JointKind, Mimic, RobotJoint};
pub use splats::{Gaussian, Splats};
pub use validate::Invalid;
