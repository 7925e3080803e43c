//! What surrounds the model in a frame: the ground, the section's plane and the lights' views.

use glam::{UVec2, Vec3, Vec3Swizzles, Vec4};

use super::camera::Lens;
use super::lanes::LANES;
use super::model::Model;
use super::pass::{Extras, Pass};
use super::raster::draws::Brief;
use super::raster::samples::{Rect, Window};
use super::shade::shadow::ShadowMap;
use super::{Camera, Cull, Machine, Settings};

pub struct Stage {
    /// The world height of the model's lowest point.
    pub floor: f32,
    pub ground_radius: f32,
    /// The section's plane in view space; zero if there is none.
    pub cut: Vec4,
    /// Each of these planes, if the camera is on its visible side.
    pub ground: Option<Vec3>,
    pub cap: Option<Vec3>,
}

impl Stage {
    pub fn new(model: &Model, settings: &Settings, lens: &Lens) -> Self {
        let half_size = model.half_size();
        let facing = |plane: Vec4| (plane.dot(lens.eye()) > 0.0).then(|| lens.plane_closeness(plane));
        let cut = settings.section.map_or(Vec4::ZERO, |section| {
            (lens.world_to_view * model.to_world()).inverse().transpose() * section.plane(&model.bounds())
        });
        // Just below the model, so that a flat base wins the depth test.
        let ground = lens.world_to_view.inverse().transpose() * Vec3::Y.extend(half_size.y + 0.002);
        Self {
            floor: -half_size.y,
            ground_radius: half_size.xz().length() * 1.5 + half_size.y + 0.3,
            cut,
            ground: facing(ground).filter(|_| settings.ground && !settings.view.is_data()),
            cap: facing(-cut),
        }
    }
}

impl Pass {
    /// Draws the model's depth as a light sees it from `direction`, `side` samples across.
    pub fn cast(&mut self, machine: &mut Machine, main: &Brief, direction: Vec3, side: u32) -> ShadowMap<'_> {
        const MOST: u32 = 512;
        let side = side.min(MOST).next_multiple_of(LANES as u32);
        // The filter needs an empty border. At 90 degrees, the distance is the half height.
        let radius = main.model.half_size().length() * side as f32 / (side - 8) as f32;
        let light =
            Camera { eye: direction * radius, target: Vec3::ZERO, fov_degrees: 90.0, orthographic: true };
        let lens = Lens::new(&light, UVec2::splat(side), 1.0);

        self.plan(machine, &Brief { lens, aa: 1, cull: Cull::Off, ..*main });
        let window = Window { rect: Rect::of_size(lens.size), stride: side as usize / LANES, is_first: true };
        self.samples.cover(window, (MOST * MOST) as usize / LANES);
        self.rasterize(machine, main.model, main.settings, Extras { solid_alpha: 0.5, ..Extras::default() });
        ShadowMap::new(&self.samples, &lens, &main.lens)
    }
}
