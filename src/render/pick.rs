//! Finds the surface under a place on the screen.

use glam::{UVec2, Vec2, Vec3};

use super::camera::{Lens, within};
use super::pass::{Extras, Pass};
use super::raster::draws::{self, Brief, CAP};
use super::stage::Stage;
use super::{Camera, Machine, Model, Settings, View};
use crate::scene::Facing;

/// The surface under a place on the screen, in the scene's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The point itself.
    pub position: Vec3,
    /// The nearest vertex of the triangle, line or point that was hit. On a cap, the point itself.
    pub vertex: Vec3,
    /// Index into the scene's instances; 0 on a cap.
    pub instance: usize,
}

/// What a camera sees of the full model, drawn once and finely, to be asked about many places.
pub struct Survey {
    model: Model,
    pass: Pass,
}

impl Survey {
    /// `aspect` is the screen's width over its height.
    pub fn new(model: &Model, camera: &Camera, settings: &Settings, aspect: f32) -> Self {
        const SIDE: u32 = 768;
        let Settings { cull, section, .. } = *settings;
        let (settings, viewer) =
            (&Settings { view: View::Depth, cull, section, ..Settings::default() }, &camera.tamed());
        let lens = Lens::new(viewer, UVec2::splat(SIDE), within(aspect, 1e-3, 1e3));
        let extras = Extras::of(settings, &Stage::new(model, settings, &lens));
        let mut pass = Pass::default();
        pass.draw_square(
            &mut Machine::default(),
            &Brief { model, settings, lens, viewer, aa: 1, cull },
            extras,
        );
        Self { model: model.clone(), pass }
    }

    /// The surface at a place on a screen that runs from 0 to 1. Glass counts as a surface.
    pub fn pick(&self, at: Vec2) -> Option<Hit> {
        let Self { model, pass: Pass { lens, samples, draws, .. } } = self;
        let sample = (at * lens.size.as_vec2()).floor();
        let (closeness, id) = samples.at(sample.as_ivec2())?;
        let seen = lens.unproject(sample, closeness);
        let to_scene = (lens.world_to_view * model.to_world()).inverse();
        let position = to_scene.transform_point3(seen);
        if id == CAP {
            return Some(Hit { position, vertex: position, instance: 0 });
        }

        let draw = draws::find(draws, id)?;
        let corners = model.posed(draw.instance).geometry(draw.part).corners(id - draw.first_id);
        let distance = |corner: &Vec3| draw.to_view.transform_point3(*corner).distance(seen);
        let nearest = corners.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        // Going straight from the mesh keeps a vertex's coordinates exact.
        let vertex = match model.scene().instances[draw.instance].facing {
            Facing::Fixed => model.pose().transforms[draw.instance].transform_point3(nearest),
            _ => to_scene.transform_point3(draw.to_view.transform_point3(nearest)),
        };
        Some(Hit { position, vertex, instance: draw.instance })
    }
}
