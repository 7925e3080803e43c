//! The cameras that a scene's author placed.

/// A camera at a node. It looks along the node's -Z, with +Y up.
#[derive(Clone, Debug, PartialEq)]
pub struct SceneCamera {
    /// The file's name for it; may be empty.
    pub name: String,
    /// Index into [`Scene::nodes`](super::Scene::nodes).
    pub node: usize,
    /// How much it sees.
    pub projection: Projection,
}

/// How much a camera sees from bottom to top.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// In perspective.
    Perspective {
        /// The vertical field of view.
        fov_degrees: f32,
    },
    /// In parallel projection.
    Orthographic {
        /// Half the height of the view, in the scene's units.
        half_height: f32,
    },
}
