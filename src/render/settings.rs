//! The choices that shape a picture, other than the camera.

use glam::{Vec3, Vec4};

/// How to draw. One set serves the viewer, printing, export and benchmarks.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// What the colours show.
    pub view: View,
    /// How surfaces are lit.
    pub shading: Shading,
    /// Which back faces are skipped.
    pub cull: Cull,
    /// Draws triangles far to near with no depth test, to show why z-buffers exist.
    pub painter: bool,
    /// Draws the edges over the surface.
    pub wire_overlay: bool,
    /// Draws vertex normals as short lines.
    pub normal_lines: bool,
    /// Whether materials use their maps.
    pub textures: bool,
    /// Samples along each side of a pixel, 1 to [`Settings::MAX_AA`].
    pub aa: usize,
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
}

impl Settings {
    /// The most samples along a pixel's side.
    pub const MAX_AA: usize = 8;

    /// Whether shadows and occlusion have any light to take away.
    pub(super) fn is_lit(&self) -> bool {
        !self.view.is_data() && self.view != View::Wireframe && self.shading != Shading::Unlit
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            view: View::Shaded,
            shading: Shading::Auto,
            cull: Cull::Auto,
            painter: false,
            wire_overlay: false,
            normal_lines: false,
            textures: true,
            aa: 2,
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
        }
    }
}

/// What the colours of a picture show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum View {
    /// Lit materials
    Shaded,
    /// Edges alone, with hidden lines removed
    Wireframe,
    /// Near is bright, stretched over the visible range
    Depth,
    /// The unit world normal n as the byte 255·(n/2 + 1/2)
    Normals,
    /// How many triangles cover each sample
    Overdraw,
    /// A checker over the texture coordinates
    Uv,
    /// One colour for each object
    Objects,
    /// Holes, non-manifold edges and flipped faces, on plain grey
    Defects,
    /// Faces that need support when printed
    Overhang,
}

impl View {
    /// Whether its colours are numbers, which get neither light nor gamma.
    pub(super) fn is_data(self) -> bool {
        matches!(self, Self::Depth | Self::Normals | Self::Overdraw)
    }
}

/// How surfaces are lit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Shading {
    /// As each material asks
    Auto,
    /// Blinn-Phong on face normals
    Flat,
    /// Blinn-Phong on interpolated normals
    Smooth,
    /// Bands of light, with silhouette and crease lines
    Toon,
    /// Base colours alone
    Unlit,
}

/// Which back faces are skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Cull {
    /// Only those that cannot be seen, or that the file asks to hide
    Auto,
    /// All
    On,
    /// None
    Off,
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

/// A plane that cuts away one side of the model. Closed solids are capped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Section {
    /// 0, 1 or 2 for the file's x, y or z.
    pub axis: usize,
    /// Where the plane stands, from 0 to 1 across the model's box.
    pub fraction: f32,
    /// Cuts away the low side of the axis, not the high side.
    pub flipped: bool,
}

impl Section {
    /// The plane as (normal, offset), positive on the side that stays.
    pub(super) fn plane(&self, bounds: &crate::scene::Bounds) -> Vec4 {
        let axis = self.axis.min(2);
        let at = bounds.min[axis] + self.fraction * bounds.size()[axis];
        (-Vec3::AXES[axis]).extend(at) * if self.flipped { -1.0 } else { 1.0 }
    }
}

/// An unlit annotation in the scene's coordinates, never thinner than `width`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    /// The two ends; equal for a dot.
    pub ends: [Vec3; 2],
    /// In sRGB.
    pub color: [u8; 3],
    /// In pixels.
    pub width: f32,
    /// Shows through the model.
    pub on_top: bool,
}
