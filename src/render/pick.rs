//! Finds the surface under a place on the screen.

use glam::{Vec2, Vec3};

use super::raster::draws::{self, CAP};
use super::{Model, Renderer};

/// The surface under a pixel, in the scene's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The point itself.
    pub position: Vec3,
    /// The nearest vertex of the triangle, line or point that was hit. On a cap, the point itself.
    pub vertex: Vec3,
    /// Index into the scene's instances; 0 on a cap.
    pub instance: usize,
}

impl Renderer {
    /// The surface that the last frame showed at a place on a screen that runs from 0 to 1.
    ///
    /// `model` is the one that was drawn. What can be seen through is passed through.
    pub fn pick(&self, model: &Model, at: Vec2) -> Option<Hit> {
        let lens = &self.main.lens;
        let sample = (at * lens.size.as_vec2()).floor();
        let (closeness, id) = self.main.samples.at(sample.as_ivec2())?;
        let seen = lens.unproject(sample, closeness);
        let to_scene = (lens.world_to_view * model.to_world()).inverse();
        let position = to_scene.transform_point3(seen);
        if id == CAP {
            return Some(Hit { position, vertex: position, instance: 0 });
        }

        let draw =
            draws::find(&self.main.draws, id).filter(|draw| draw.instance < model.scene().instances.len())?;
        let posed = model.posed(draw.instance);
        let geometry = (draw.part < posed.parts.len())
            .then(|| posed.geometry(draw.part))
            .filter(|found| found.len() == draw.ids)?;
        let corners = geometry.corners(id - draw.first_id);
        let distance = |corner: &Vec3| draw.to_view.transform_point3(*corner).distance(seen);
        let nearest = corners.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let is_fixed = model.scene().instances[draw.instance].facing == crate::scene::Facing::Fixed;
        // Going straight from the mesh keeps a vertex's coordinates exact.
        let vertex = match is_fixed {
            true => model.pose().transforms[draw.instance].transform_point3(nearest),
            false => to_scene.transform_point3(draw.to_view.transform_point3(nearest)),
        };
        Some(Hit { position, vertex, instance: draw.instance })
    }
}
