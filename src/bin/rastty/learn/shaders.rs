//! The looks that show a stage at work.

use glam::{Mat4, Vec3, Vec4};
use rastty::scene::Light;
use rastty::shaders::BlinnPhong;
use rastty::stages::interpolate;
use rastty::{Colors, Model, Shader, Surfaces};

use super::triangles::corners_of;

pub const GREY: Vec3 = Vec3::splat(0.16);
pub const RED: Vec3 = Vec3::new(1.0, 0.08, 0.06);
pub const YELLOW: Vec3 = Vec3::new(1.4, 1.1, 0.05);
pub const BLUE: Vec3 = Vec3::new(0.2, 0.5, 1.0);

/// Lights triangles in the colour that a function gives their instance and their number.
pub struct ByTriangle<F>(pub F);

impl<F: Fn(usize, usize) -> Vec3 + Send + Sync> Shader for ByTriangle<F> {
    fn shade(&self, surfaces: &Surfaces, colors: &mut Colors) {
        let instance = surfaces.instance().unwrap_or(0);
        colors.paint(surfaces, |surface| self.0(instance, surface.primitive).extend(1.0));
        BlinnPhong.shade(surfaces, colors);
    }
}

/// A checker over each triangle's corners, blended with perspective correction or without.
pub struct CheckerPattern {
    pub model: Model,
    pub world_to_view: Mat4,
    pub is_corrected: bool,
}

impl Shader for CheckerPattern {
    fn shade(&self, surfaces: &Surfaces, colors: &mut Colors) {
        let instance = surfaces.instance().unwrap_or(0);
        let to_world = self.model.to_world() * self.model.pose().transforms[instance];
        colors.paint(surfaces, |surface| {
            let Some(corners) = corners_of(&self.model, instance, surface.primitive) else {
                return surface.color;
            };
            let corners @ [a, b, c] = corners.map(|corner| to_world.transform_point3(corner));
            let mut weights = surface.barycentrics;
            if !self.is_corrected {
                // Multiplying by w undoes the correction, and gives the weights on the screen.
                weights *= Vec3::from(corners.map(|corner| -self.world_to_view.transform_point3(corner).z));
                weights /= weights.element_sum();
            }
            let mut squares = (interpolate(corners, [weights.y, weights.z]) * 2.0 + 0.001).floor();
            squares[(b - a).cross(c - a).abs().max_position()] = 0.0;
            if squares.element_sum().rem_euclid(2.0) < 1.0 { Vec4::ONE } else { (BLUE * 0.2).extend(1.0) }
        });
        BlinnPhong.shade(surfaces, colors);
    }
}

/// Lambert's term alone.
pub struct Diffuse;

impl Shader for Diffuse {
    fn shade(&self, surfaces: &Surfaces, colors: &mut Colors) {
        colors.paint(surfaces, |surface| {
            surface.color * (Light::KEY_COLOR * surface.normal.dot(surface.to_key).max(0.0)).extend(1.0)
        });
    }
}

/// Black paint leaves only the highlight.
pub struct HighlightAlone;

impl Shader for HighlightAlone {
    fn shade(&self, surfaces: &Surfaces, colors: &mut Colors) {
        colors.paint(surfaces, |_| Vec4::W);
        BlinnPhong.shade(surfaces, colors);
    }
}
