//! The choices that shape a picture, other than the camera.

use std::sync::Arc;

use glam::Vec3;

use super::geometry::draws::Cull;
use super::geometry::section::Section;
use super::shade::shader::Shader;
use super::shade::views::Channel;

/// How to draw. More fields will come, so build it with `..Settings::default()`.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// What the colours show.
    pub view: View,
    /// How surfaces are lit.
    pub shading: Shading,
    /// Which faces are skipped.
    pub cull: Cull,
    /// Draws triangles far to near with no depth test, to show why z-buffers exist.
    pub painter: bool,
    /// Draws the edges over the surface.
    pub wire_overlay: bool,
    /// [`View::Wireframe`] keeps its hidden lines, dimmed, so that culling shows.
    pub see_through: bool,
    /// Lines along creases and silhouettes; `None` draws them if the model
    /// [is machined](super::Model::is_machined) and the shading is [`Shading::Auto`].
    pub edges: Option<bool>,
    /// Draws vertex normals as short lines.
    pub normal_lines: bool,
    /// Whether materials use their maps.
    pub textures: bool,
    /// Samples along each side of a pixel, 1 to [`Settings::MAX_AA`].
    pub aa: usize,
    /// Shades each 2x2 samples once where they show one smooth surface, as multisampling does. Edges
    /// stay as fine, and textures and highlights are a little less so. `aa` must be 1 or even.
    pub multisample: bool,
    /// What lies behind the model.
    pub background: Background,
    /// Where the key light stands, in degrees to the right of the camera.
    pub light_yaw: f32,
    /// Where the key light stands, in degrees above the camera.
    pub light_pitch: f32,
    /// Soft shadows from the key light.
    pub shadows: bool,
    /// Darkens pockets and creases, except where a material brings an occlusion map.
    pub occlusion: bool,
    /// A floor under the model that catches its shadow.
    pub ground: bool,
    /// A cut through the model.
    pub section: Option<Section>,
    /// [`View::Overhang`] marks faces that lean out further than this from the vertical, in degrees.
    pub overhang_degrees: f32,
    /// Allows simplified levels whose error stays under half a pixel.
    pub level_of_detail: bool,
    /// Annotations drawn with the model.
    pub marks: Vec<Mark>,
    /// An object to pick out. Index into the scene's objects.
    pub highlight: Option<usize>,
    /// Multiplies the size of points.
    pub point_size: f32,
    /// Shows the rig's panorama, if it has one, in place of the background.
    pub backdrop: bool,
    /// A look of your own, in place of the lighting that `shading` chooses.
    pub shader: Option<Arc<dyn Shader>>,
}

impl Settings {
    /// The most samples along a pixel's side.
    pub const MAX_AA: usize = 8;
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            view: View::Shaded,
            shading: Shading::Auto,
            cull: Cull::Auto,
            painter: false,
            wire_overlay: false,
            see_through: false,
            edges: None,
            normal_lines: false,
            textures: true,
            aa: 2,
            multisample: false,
            background: Background::Gradient,
            light_yaw: -32.0,
            light_pitch: 40.0,
            shadows: false,
            occlusion: true,
            ground: false,
            section: None,
            overhang_degrees: 45.0,
            level_of_detail: false,
            marks: Vec::new(),
            highlight: None,
            point_size: 1.0,
            backdrop: false,
            shader: None,
        }
    }
}

/// What the colours of a picture show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    /// Lit materials.
    Shaded,
    /// Edges alone, with hidden lines removed.
    Wireframe,
    /// Near is bright, stretched over the visible range.
    Depth,
    /// The unit world normal n as the byte 255·(n/2 + 1/2).
    Normals,
    /// How many triangles cover each sample.
    Overdraw,
    /// A checker over the texture coordinates.
    Uv,
    /// One colour for each object.
    Objects,
    /// Holes, non-manifold edges and flipped faces, on plain grey.
    Defects,
    /// Faces that need support when printed.
    Overhang,
    /// One input of the materials.
    Channel(Channel),
}

/// How surfaces are lit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shading {
    /// As each material asks.
    Auto,
    /// Blinn-Phong on face normals.
    Flat,
    /// Blinn-Phong on interpolated normals.
    Smooth,
    /// Bands of light, with silhouette and crease lines.
    Toon,
    /// Base colours alone.
    Unlit,
}

/// What lies behind the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Background {
    /// Dark, and constant along each row, which costs a terminal few bytes.
    Gradient,
    /// Transparent: alpha is the model's coverage.
    None,
    /// An sRGB colour.
    Solid([u8; 3]),
}

/// An unlit annotation in the scene's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    /// The two ends; equal for a dot.
    pub ends: [Vec3; 2],
    /// In sRGB.
    pub color: [u8; 3],
    /// In pixels. As [thin lines](crate::Format::thin_lines), all are one dot wide.
    pub width: f32,
    /// Shows through the model.
    pub on_top: bool,
}
