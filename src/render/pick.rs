//! Finds the surface under a place on the screen.

use glam::{UVec2, Vec2, Vec3};

use super::geometry::camera::{Camera, within};
use super::geometry::draws::{self, FIRST_CAP, OVERLAP};
use super::geometry::transform::ViewProjection;
use super::model::Model;
use super::parameters::FrameParameters;
use super::passes::visibility::{VisibilityOptions, VisibilityPass};
use super::pipeline::Pipeline;
use super::settings::{Settings, View};
use super::shade::lights::Lights;
use super::simd::SimdLevel;
use crate::scene::Facing;

/// The surface under a place on the screen, in the scene's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The point itself.
    pub position: Vec3,
    /// The nearest vertex of the triangle, line or point that was hit. On a cap, the point itself.
    pub vertex: Vec3,
    /// Index into the scene's instances; 0 on a cap.
    pub instance: usize,
    /// Index into the scene's objects; 0 on a cap where solids overlap.
    pub object: usize,
    /// The number of the triangle, line or point in the instance's mesh; 0 on a cap.
    pub primitive: usize,
    /// Whether it lies on the cut face of a section.
    pub is_cap: bool,
}

/// What a camera sees of the full model, drawn once and finely, to be asked about many places.
pub struct Survey {
    model: Model,
    pass: VisibilityPass,
}

impl Survey {
    /// `aspect` is the screen's width over its height.
    pub fn new(model: &Model, camera: &Camera, settings: &Settings, aspect: f32) -> Self {
        const SIDE: u32 = 768;
        let Settings { cull, section, .. } = *settings;
        // In this view every surface is opaque.
        let settings = &Settings { view: View::Depth, cull, section, ..Settings::default() };
        let pipeline = &Pipeline::new(settings);
        let viewer = &camera.sanitized();
        let view = ViewProjection::new(viewer, UVec2::splat(SIDE), within(aspect, 1e-3, 1e3));
        let (mut wanted_levels, lights, mut pass) =
            (Vec::new(), Lights::default(), VisibilityPass::default());
        let textures = &model.textures().for_frame(&mut wanted_levels, 0.0);
        let parameters = &pipeline.draw_parameters(settings, model, textures, viewer, view);
        let context = FrameParameters { simd: SimdLevel::new(), settings, pipeline, draws: parameters }
            .context(&lights, None);
        pass.draw_whole(parameters, VisibilityOptions::default(), &context, &mut Vec::new());
        Self { model: model.clone(), pass }
    }

    /// The surface at a place on a screen that runs from 0 to 1. Glass counts as a surface.
    pub fn pick(&self, at: Vec2) -> Option<Hit> {
        let Self { model, pass: VisibilityPass { list, buffer, .. } } = self;
        let view = &list.view;
        let sample = (at * view.size.as_vec2()).floor();
        let (depth, id) = buffer.at(sample.as_ivec2())?;
        let seen = view.unproject(sample, depth);
        let to_scene = (view.world_to_view * model.to_world()).inverse();
        let position = to_scene.transform_point3(seen);
        if id >= FIRST_CAP {
            let object = if id == OVERLAP { 0 } else { (id - FIRST_CAP) as usize };
            return Some(Hit { position, vertex: position, instance: 0, object, primitive: 0, is_cap: true });
        }

        let draw = draws::find(&list.draws, id)?;
        let corners = model.posed(draw.instance).geometry(draw.part).corners(id - draw.first_id);
        let distance = |corner: &Vec3| draw.to_view.transform_point3(*corner).distance(seen);
        let nearest = corners.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        // Going straight from the mesh keeps a vertex's coordinates exact.
        let vertex = match model.scene().instances[draw.instance].facing {
            Facing::Fixed => model.pose().transforms[draw.instance].transform_point3(nearest),
            _ => to_scene.transform_point3(draw.to_view.transform_point3(nearest)),
        };
        Some(Hit {
            position,
            vertex,
            instance: draw.instance,
            object: draw.object,
            primitive: (id - draw.first_id) as usize,
            is_cap: false,
        })
    }
}
