//! From visible samples to their colours. [`Shader::shade`] runs the stages in order.

pub mod batch;
pub mod fragment;
pub mod lights;
mod material;
pub mod neighbours;
mod pbr;
pub mod shadow;
pub mod surface;
pub mod texture;
mod views;

use glam::{Vec3, Vec4, Vec4Swizzles};

use super::camera::Lens;
use super::model::Model;
use super::prepare::Shape;
use super::raster::draws::Draw;
use super::raster::samples::Samples;
use super::stage::Stage;
use super::wide::*;
use super::{Settings, Shading, View};
use crate::scene::{Alpha, Lighting};
use batch::{Batch, Subject};
use fragment::{Fragment, fill};
use lights::Lights;
use neighbours::{Neighbours, Taps};
use shadow::ShadowMap;
use surface::Surface;
use texture::Sampler;

/// All that shading needs to know about a frame.
pub struct Shader<'a> {
    pub model: &'a Model,
    pub settings: &'a Settings,
    pub lens: &'a Lens,
    pub aa: usize,
    pub samples: &'a Samples,
    pub lights: &'a Lights,
    pub taps: Option<&'a Taps>,
    pub key_shadow: Option<&'a ShadowMap<'a>>,
    /// The model as the ground sees it.
    pub from_below: Option<&'a ShadowMap<'a>>,
    pub stage: &'a Stage,
    /// The least and the greatest distance of what shows. Only the depth view has it.
    pub depth_range: (f32, f32),
}

impl Shader<'_> {
    /// Drains a batch, and returns its fragments with their final `color` and straight `alpha`.
    ///
    /// `in_depth_buffer` is false for translucent surfaces, to which its neighbours mean nothing.
    #[inline(always)]
    pub fn shade<'b, S: Simd>(
        &self,
        simd: S,
        batch: &'b mut Batch<S>,
        in_depth_buffer: bool,
    ) -> &'b [Fragment<S>] {
        let subject = batch.subject;
        let fragments = batch.drain(simd);
        match subject {
            _ if fragments.is_empty() => {}
            Subject::Mesh(draw) => self.shade_mesh(simd, fragments, draw, in_depth_buffer),
            Subject::Cap => self.shade_cap(simd, fragments),
            Subject::Ground => self.shade_ground(simd, fragments),
        }
        fragments
    }

    #[inline(never)]
    #[simd]
    fn shade_mesh<S: Simd>(
        &self,
        simd: S,
        fragments: &mut [Fragment<S>],
        draw: &Draw,
        in_depth_buffer: bool,
    ) {
        let (settings, view) = (self.settings, self.settings.view);
        let surface = &Surface::new(self.model, self.lens, draw);
        let sampler = &mut Sampler::new(surface, settings.textures && view == View::Shaded);
        let wires = draw.shape == Shape::Triangle && (settings.wire_overlay || view == View::Wireframe);
        let lighting = self.lighting(surface);

        surface.locate(simd, fragments, wires || view == View::Uv || sampler.has_work());
        if lighting != Lighting::Unlit || view == View::Normals {
            surface.orient(
                simd,
                fragments,
                settings.shading != Shading::Flat || draw.shape != Shape::Triangle,
            );
        }
        self.paint(simd, fragments, surface, sampler);
        if in_depth_buffer && draw.alpha != Alpha::Opaque {
            fragments.iter_mut().for_each(|fragment| fragment.alpha = splat(simd, 1.0));
        }

        let neighbours = in_depth_buffer.then(|| Neighbours::new(self.samples, self.lens, self.aa));
        if lighting != Lighting::Unlit {
            let is_baked = surface.material.occlusion_map.is_some() && sampler.has_work();
            if let (Some(neighbours), Some(taps)) = (&neighbours, &self.taps)
                && draw.shape == Shape::Triangle
                && !is_baked
            {
                neighbours.occlude(simd, fragments, taps, surface);
            }
            self.light(simd, fragments, surface, sampler, lighting);
        }
        match neighbours {
            Some(neighbours)
                if draw.shape == Shape::Point && settings.shading != Shading::Unlit && !view.is_data() =>
            {
                neighbours.cue_depth(simd, fragments, draw.pen.radius_at_unit_w);
            }
            Some(neighbours)
                if settings.shading == Shading::Toon && draw.shape == Shape::Triangle && !view.is_data() =>
            {
                neighbours.outline(simd, fragments);
            }
            _ => {}
        }
        if wires {
            self.draw_wires(simd, fragments, view == View::Wireframe);
        }
        self.add_fog(simd, fragments);
    }

    /// The reflection model that the view, the settings and the material agree on.
    fn lighting(&self, surface: &Surface) -> Lighting {
        let (mesh, view) = (surface.posed.mesh, self.settings.view);
        // A scan's colours have their light in them already.
        let is_bare_cloud =
            surface.draw.shape == Shape::Point && !mesh.normals.is_empty() && mesh.colors.is_empty();
        match self.settings.shading {
            _ if view.is_data() || !(surface.draw.shape == Shape::Triangle || is_bare_cloud) => {
                Lighting::Unlit
            }
            Shading::Unlit => Lighting::Unlit,
            Shading::Auto if view == View::Shaded => surface.material.lighting,
            _ => Lighting::BlinnPhong,
        }
    }

    /// Sets the colour before lighting, by the material or by the view.
    #[inline(always)]
    fn paint<S: Simd>(
        &self,
        simd: S,
        fragments: &mut [Fragment<S>],
        surface: &Surface,
        sampler: &mut Sampler,
    ) {
        let view = self.settings.view;
        let object = self.model.scene().instances[surface.draw.instance].object;
        if view == View::Shaded {
            return surface.base_color(simd, fragments, sampler);
        }
        fill(
            simd,
            fragments,
            if view == View::Objects { views::object_color(object) } else { views::PLAIN_GREY }.extend(1.0),
        );
        match view {
            View::Uv if surface.has_uvs() => self.paint_checker(simd, fragments, surface),
            View::Overhang => self.paint_overhang(simd, fragments, surface),
            _ => self.paint_data(simd, fragments),
        }
    }

    #[inline(always)]
    fn paint_data<S: Simd>(&self, simd: S, fragments: &mut [Fragment<S>]) {
        match self.settings.view {
            View::Depth => self.paint_depth(simd, fragments),
            View::Normals => self.paint_normals(simd, fragments),
            _ => {}
        }
    }

    #[inline(always)]
    fn light<S: Simd>(
        &self,
        simd: S,
        fragments: &mut [Fragment<S>],
        surface: &Surface,
        sampler: &mut Sampler,
        lighting: Lighting,
    ) {
        let (shading, material) = (self.settings.shading, surface.material);
        if let Some(map) = &self.key_shadow {
            map.shade(simd, fragments, self.lens);
        }
        let shows_material = self.settings.view == View::Shaded;
        if shows_material {
            surface.finish(simd, fragments, sampler, lighting);
            if shading != Shading::Flat {
                surface.bump(simd, fragments, sampler);
            }
        } else {
            fragments
                .iter_mut()
                .for_each(|fragment| fragment.specular = Vectors::splat(simd, Vec3::splat(0.1)));
        }
        surface::look_to_eye(simd, fragments, self.lens);
        match lighting {
            Lighting::MetallicRoughness => self.lights.metallic_roughness(simd, fragments),
            _ if shading == Shading::Toon => self.lights.toon(simd, fragments),
            _ => self.lights.blinn_phong(
                simd,
                fragments,
                if shows_material { material.shininess } else { 32.0 },
            ),
        }
        if shows_material && material.emissive != Vec3::ZERO {
            surface.emit(simd, fragments, sampler);
        }
        if lighting == Lighting::MetallicRoughness {
            pbr::tone_map(simd, fragments);
        }
    }

    /// The cut face of a solid: one contrasting colour, so that its outline is all there is to read.
    #[inline(never)]
    #[simd]
    fn shade_cap<S: Simd>(&self, simd: S, fragments: &mut [Fragment<S>]) {
        let normal = -self.stage.cut.xyz().normalize_or_zero();
        fill(simd, fragments, (self.stage.cap_color * (0.7 + 0.3 * normal.dot(self.lights.key))).extend(1.0));
        for fragment in &mut *fragments {
            (fragment.normal, fragment.side) = (Vectors::splat(simd, normal), splat(simd, 1.0));
        }
        self.paint_data(simd, fragments);
    }

    /// A pool of light that fades into the background, darker wherever the model is near above it.
    #[inline(never)]
    #[simd]
    fn shade_ground<S: Simd>(&self, simd: S, fragments: &mut [Fragment<S>]) {
        /// A surface this far above the ground no longer darkens it.
        const CONTACT_REACH: f32 = 0.8;
        let middle = self.lens.world_to_view.transform_point3(Vec3::Y * self.stage.floor);
        let radius = self.stage.ground_radius;
        fill(simd, fragments, Vec4::new(0.17, 0.18, 0.22, 1.0));
        fragments.iter_mut().for_each(|fragment| fragment.normal = Vectors::splat(simd, self.lights.up));
        if let Some(map) = &self.key_shadow {
            map.shade(simd, fragments, self.lens);
        }
        for fragment in fragments {
            let position = fragment.position(self.lens);
            let contact = if let Some(map) = &self.from_below {
                map.blocked(position, 1.0, CONTACT_REACH)
            } else {
                splat(simd, 0.0)
            };
            let light = fragment.sun.mul_add(0.65, 0.35) * contact.mul_add(-0.85, 1.0);
            let offset = position - Vectors::splat(simd, middle);
            let fade = smoothstep(radius, radius * 0.2, offset.dot(offset).sqrt());
            (fragment.color, fragment.alpha) = (fragment.color * light, fade * fade);
        }
    }

    #[inline(always)]
    fn add_fog<S: Simd>(&self, simd: S, fragments: &mut [Fragment<S>]) {
        let Some(fog) = self.model.scene().fog.filter(|_| self.settings.view == View::Shaded) else { return };
        for fragment in fragments {
            let position = fragment.position(self.lens);
            let share = saturate(position.dot(position).sqrt() * fog.end.recip());
            fragment.color = fragment.color.mix(Vectors::splat(simd, fog.color), share);
        }
    }
}
