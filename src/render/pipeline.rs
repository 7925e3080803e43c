//! The settings, resolved once a frame into lists of stages. Nothing else tests the view or the shading.

use super::geometry::camera::{Camera, within};
use super::geometry::draws::DrawParameters;
use super::geometry::transform::ViewProjection;
use super::model::Model;
use super::prepare::textures::FrameTextures;
use super::settings::{Settings, Shading, View};
use super::shade::batch::Source;
use super::shade::blinn_phong::BlinnPhong;
use super::shade::context::ShadingOptions;
use super::shade::eye_dome::EyeDome;
use super::shade::fog::{DepthCue, LinearFog};
use super::shade::material::{BaseColor, Transmission};
use super::shade::pbr::MetallicRoughness;
use super::shade::planes::{CapColors, GroundShadow};
use super::shade::shader::{Colors, Shader};
use super::shade::surfaces::Surfaces;
use super::shade::toon::Toon;
use super::shade::views::{Channel, DepthRamp, Highlight, NormalColors, ObjectColors, Overhang, UvChecker};
use crate::scene::Lighting;

/// Lights each surface by the model that its material asks for.
#[derive(Clone, Copy, Debug)]
pub struct ByMaterial;

impl Shader for ByMaterial {
    fn shade(&self, surfaces: &Surfaces, colors: &mut Colors) {
        match surfaces.material().lighting {
            Lighting::BlinnPhong => BlinnPhong.shade(surfaces, colors),
            Lighting::MetallicRoughness => MetallicRoughness.shade(surfaces, colors),
            Lighting::Unlit => {}
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Wireframe {
    /// Over the surface.
    Over,
    /// In its place, with hidden lines removed.
    Alone,
    SeeThrough,
}

/// What a frame is to do.
pub struct Pipeline<'a> {
    /// What colours a mesh, in order. Stages that are off are `None`.
    mesh_stages: [Option<&'a dyn Shader>; 8],
    /// What follows [`CapColors`] on a section's caps.
    cap_stage: Option<&'a dyn Shader>,
    pub options: ShadingOptions,
    /// Whether surfaces have their own materials.
    materials: bool,
    /// Whether colours are numbers, which get no gamma.
    pub is_data: bool,
    /// Whether the picture is grey but for coloured marks.
    pub marks_by_hue: bool,
    /// Whether it counts triangles in place of shading them.
    pub overdraw: bool,
    /// Whether shading needs the range of all depths first.
    pub needs_depth_range: bool,
    pub wireframe: Option<Wireframe>,
    pub ssao: bool,
    pub shadows: bool,
    pub ground: bool,
    lod: bool,
}

impl<'a> Pipeline<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        let view = &settings.view;
        let paint: Option<&dyn Shader> = match view {
            View::Shaded | View::Wireframe | View::Defects | View::Overdraw => None,
            View::Depth => Some(&DepthRamp),
            View::Normals => Some(&NormalColors),
            View::Uv => Some(&UvChecker),
            View::Objects => Some(&ObjectColors),
            View::Overhang => Some(&Overhang),
            View::Channel(channel) => Some(channel),
        };
        let is_color_channel = matches!(view, View::Channel(Channel::BaseColor | Channel::Emissive));
        let is_unlit = matches!(view, View::Depth | View::Normals | View::Overdraw | View::Channel(_));
        let lighting: Option<&dyn Shader> = match (&settings.shader, settings.shading) {
            _ if is_unlit => None,
            (Some(shader), _) => Some(&**shader),
            (None, Shading::Auto) => Some(&ByMaterial),
            (None, Shading::Flat | Shading::Smooth) => Some(&BlinnPhong),
            (None, Shading::Toon) => Some(&Toon),
            (None, Shading::Unlit) => None,
        };
        let wireframe = match view {
            View::Wireframe if settings.see_through => Some(Wireframe::SeeThrough),
            View::Wireframe => Some(Wireframe::Alone),
            _ => settings.wire_overlay.then_some(Wireframe::Over),
        };
        let edges = match settings.edges {
            _ if wireframe.is_some() || settings.painter || *view == View::Overdraw => Some(false),
            None if is_unlit || settings.shading != Shading::Auto || settings.shader.is_some() => Some(false),
            chosen => chosen,
        };
        let when = |is_on: bool, stage: &'a dyn Shader| is_on.then_some(stage);
        let is_shaded = *view == View::Shaded;
        let has_light_to_take = lighting.is_some() && *view != View::Wireframe;
        Self {
            mesh_stages: [
                Some(&BaseColor),
                paint,
                when(settings.highlight.is_some() && !is_unlit, &Highlight),
                when(is_shaded, &Transmission),
                lighting,
                when(lighting.is_some(), &EyeDome),
                when(lighting.is_some() && edges != Some(false), &DepthCue),
                when(is_shaded, &LinearFog),
            ],
            cap_stage: paint.filter(|_| matches!(view, View::Depth | View::Normals)),
            options: ShadingOptions {
                textures: settings.textures,
                flat: settings.shading == Shading::Flat,
                edges,
                overhang_degrees: settings.overhang_degrees,
                highlight: settings.highlight,
            },
            materials: matches!(view, View::Shaded | View::Channel(_)),
            is_data: is_unlit && !is_color_channel,
            marks_by_hue: matches!(view, View::Defects | View::Overhang),
            overdraw: *view == View::Overdraw,
            needs_depth_range: *view == View::Depth,
            wireframe,
            // A painter leaves no true depths to compare.
            ssao: settings.occlusion && has_light_to_take && !settings.painter,
            shadows: settings.shadows && has_light_to_take,
            ground: settings.ground && !is_unlit,
            // Snapped vertices would tilt faces past the limit of overhang, and leave wires out.
            lod: settings.level_of_detail
                && !settings.painter
                && *view != View::Overhang
                && wireframe.is_none(),
        }
    }

    /// What decides the draws of a frame with one sample a pixel.
    pub fn draw_parameters<'p>(
        &self,
        settings: &Settings,
        model: &'p Model,
        textures: &'p FrameTextures,
        viewer: &'p Camera,
        view: ViewProjection,
    ) -> DrawParameters<'p> {
        let Settings { cull, section, .. } = *settings;
        let point_size = within(settings.point_size, 0.0, 32.0);
        DrawParameters {
            model,
            textures,
            view,
            viewer,
            aa: 1,
            cull,
            section,
            lod: self.lod,
            materials: self.materials,
            point_size,
        }
    }

    /// Whether a draw is coloured. Under a wireframe, triangles only hide what is behind them.
    pub fn shades(&self, source: Source) -> bool {
        let is_hollow = matches!(self.wireframe, Some(Wireframe::Alone | Wireframe::SeeThrough));
        !(is_hollow && matches!(source, Source::Mesh(draw) if draw.primitive.is_surface()))
    }

    /// Runs the stages for what a batch shows.
    pub fn shade(&self, surfaces: &Surfaces, colors: &mut Colors) {
        let stages = match surfaces.source {
            Source::Mesh(_) => &self.mesh_stages[..],
            Source::Cap => &[Some(&CapColors as &dyn Shader), self.cap_stage],
            Source::Ground => &[Some(&GroundShadow as &dyn Shader)],
        };
        stages.iter().flatten().for_each(|stage| stage.shade(surfaces, colors));
    }
}
