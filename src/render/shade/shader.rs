//! The one seam of shading. Lighting models, debug views and a library user's own looks are all
//! shaders.

use std::fmt;

use glam::{Vec2, Vec3, Vec4};

use super::surfaces::Surfaces;
use super::values::{BATCH, Rgba};
use crate::render::simd::{Wide, Wide3, set_bits};

/// Colours batches of visible samples. Put one in [`Settings::shader`](crate::Settings::shader).
///
/// ```
/// use rastty::{Colors, Shader, Surfaces, shaders};
///
/// /// Paints what lies below the middle red, and then lights it as usual.
/// struct Waterline;
///
/// impl Shader for Waterline {
///     fn shade(&self, surfaces: &Surfaces, colors: &mut Colors) {
///         let red = rastty::glam::Vec4::new(0.8, 0.1, 0.1, 1.0);
///         colors.paint(surfaces, |surface| if surface.position.y < 0.0 { red } else { surface.color });
///         shaders::BlinnPhong.shade(surfaces, colors);
///     }
/// }
/// ```
pub trait Shader: Send + Sync {
    /// Replaces the colours that the stage before has left, which at first are the material's.
    fn shade(&self, surfaces: &Surfaces, colors: &mut Colors);
}

impl fmt::Debug for dyn Shader {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("Shader")
    }
}

/// A shader equals only itself.
impl PartialEq for dyn Shader {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::addr_eq(self, other)
    }
}

/// The colours of a batch of [`Surfaces`], in linear light with straight alpha.
#[derive(Default)]
pub struct Colors {
    pub(in crate::render) groups: [Rgba; BATCH],
    /// What a see-through material lets pass where it is, if `transmits`.
    pub(in crate::render) transmittance: [Wide3; BATCH],
    pub(in crate::render) transmits: bool,
    /// Room for what one loop of a lighting model hands to the next.
    pub(super) terms: [[Wide; 4]; BATCH],
}

/// All that is known of one sample. Vectors are in the world, where the model is centred and 2 across.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Surface {
    /// Its colour so far.
    pub color: Vec4,
    /// Where it is.
    pub position: Vec3,
    /// The unit normal on the side that is seen, after any normal map.
    pub normal: Vec3,
    /// Whether that side is the front of its triangle.
    pub is_front: bool,
    /// The unit vector to the eye.
    pub to_eye: Vec3,
    /// The unit vector to the studio's key light.
    pub to_key: Vec3,
    /// The share of the key light that gets past shadows and ambient occlusion.
    pub key_light: f32,
    /// The share of all other light that does.
    pub ambient_light: f32,
    /// The first set of texture coordinates, or zero.
    pub uv: Vec2,
    /// The number of its triangle, line or point in the mesh.
    pub primitive: usize,
    /// The perspective-correct weights of that primitive's corners.
    pub barycentrics: Vec3,
    /// How far in front of the eye it lies.
    pub distance: f32,
    /// Its place in pixels from the picture's top left corner.
    pub pixel: Vec2,
}

impl Colors {
    /// Gives each sample the colour that `paint` returns for it.
    ///
    /// Alpha counts only where the material is blended.
    pub fn paint(&mut self, surfaces: &Surfaces, mut paint: impl FnMut(&Surface) -> Vec4) {
        let (view, lights) = (surfaces.context.view, surfaces.context.lights);
        let to_world = view.world_to_view.inverse();
        let (weights, normals) = (surfaces.weights(), surfaces.mapped_normals());
        let (exposure, uvs) = (surfaces.exposure(), surfaces.uvs(0));
        let is_mirrored =
            surfaces.instance().is_some_and(|instance| surfaces.context.model.is_skin_mirrored(instance));

        for (group, (fragment, out)) in surfaces.fragments.iter().zip(&mut self.groups).enumerate() {
            for lane in set_bits(fragment.lanes().into()) {
                let sample = (Vec2::from(fragment.ray.map(|axis| axis.0[lane])) - view.corner) / view.step;
                let in_view = view.unproject(sample, fragment.depth.0[lane]);
                let [u, v, side] = weights[group].lane(lane).to_array();
                let color = paint(&Surface {
                    color: out.rgb.lane(lane).extend(out.alpha.0[lane]),
                    position: to_world.transform_point3(in_view),
                    normal: lights.view_to_world * normals[group].lane(lane),
                    is_front: (side >= 0.0) != is_mirrored,
                    to_eye: lights.view_to_world
                        * if view.orthographic { Vec3::Z } else { -in_view.normalize() },
                    to_key: lights.view_to_world * lights.key,
                    key_light: exposure[group].key.0[lane],
                    ambient_light: exposure[group].ambient.0[lane],
                    uv: uvs.as_ref().map_or(Vec2::ZERO, |uvs| uvs[group].uv.map(|axis| axis.0[lane]).into()),
                    primitive: fragment.primitives.0[lane] as usize,
                    barycentrics: Vec3::new(1.0 - u - v, u, v),
                    distance: -in_view.z,
                    pixel: (sample + 0.5) / surfaces.context.aa as f32,
                });
                out.rgb.set_lane(lane, color.truncate().max(Vec3::ZERO));
                if surfaces.context.visibility.is_none() {
                    out.alpha.0[lane] = color.w.clamp(0.0, 1.0);
                }
            }
        }
    }

    /// The groups that belong to a batch.
    #[inline(always)]
    pub(super) fn of(&mut self, surfaces: &Surfaces) -> &mut [Rgba] {
        &mut self.groups[..surfaces.fragments.len()]
    }
}

/// Defines a shader whose work is a kernel, which is compiled for each SIMD level.
macro_rules! simd_shader {
    ($(#[$doc:meta])* $name:ident, $kernel:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name;

        impl $crate::render::shade::shader::Shader for $name {
            fn shade(&self, surfaces: &Surfaces, colors: &mut Colors) {
                dispatch!(surfaces.context.simd, simd => $kernel(simd, surfaces, colors));
            }
        }
    };
}
pub(super) use simd_shader;
