//! The light from all around: the studio, or a panorama.

use glam::Vec3;

use super::lights::Lights;
use crate::render::simd::*;

pub const SKY: Vec3 = Vec3::new(0.15, 0.16, 0.19);
pub const FLOOR: Vec3 = Vec3::new(0.065, 0.055, 0.05);
const FILL: Vec3 = Vec3::new(0.13, 0.16, 0.22);
const RIM: Vec3 = Vec3::new(0.14, 0.19, 0.28);

impl Lights {
    /// What falls on matt surfaces with these normals.
    #[inline(never)]
    #[simd]
    pub fn irradiance<S: Simd>(&self, simd: S, normals: &[Wide3], out: &mut [Wide3]) {
        if self.panorama.is_some() {
            for (normal, out) in normals.iter().zip(out) {
                out.store(self.look_up(simd, normal.load(simd), None));
            }
            return;
        }
        let [level, upward, fill] =
            [(SKY + FLOOR) / 2.0, (SKY - FLOOR) / 2.0, FILL].map(|color| color * self.studio);
        let (up, to_fill) = (self.up, self.fill);
        for (normal, out) in normals.iter().zip(out) {
            let normal = normal.load(simd);
            out.store(
                Vec3x16::splat(simd, level)
                    .add_scaled(upward, normal.dot(up))
                    .add_scaled(fill, normal.dot(to_fill).max(0.0)),
            );
        }
    }

    /// The colour of the studio's light from behind, which parts a model from its background.
    pub fn rim(&self) -> Vec3 {
        if self.panorama.is_some() { Vec3::ZERO } else { RIM * self.studio }
    }

    /// What a mirror sees, blurred by roughness. The studio is a bright ceiling, a dim floor and two
    /// soft boxes.
    #[inline(always)]
    pub fn reflected<S: Simd>(&self, direction: Vec3x16<S>, roughness: f32x16<S>) -> Vec3x16<S> {
        const GROUND: Vec3 = Vec3::new(0.13, 0.12, 0.11);
        const CEILING: Vec3 = Vec3::new(0.50, 0.54, 0.62);
        const KEY_BOX: Vec3 = Vec3::new(0.882, 0.846, 0.783);
        const FILL_BOX: Vec3 = Vec3::new(0.45, 0.52, 0.65);
        let simd = roughness.simd;
        if self.panorama.is_some() {
            return self.look_up(simd, direction, Some(roughness));
        }
        let sharpness = roughness.mul_add(roughness * 2.0, 0.1).recip();
        let height = saturate((direction.dot(self.up) + 0.15).mul_add(sharpness * 0.6, 0.5));
        let room =
            Vec3x16::splat(simd, GROUND * self.studio).add_scaled((CEILING - GROUND) * self.studio, height);
        let key = saturate((direction.dot(self.key) - 0.8).mul_add(sharpness * 1.2, 0.5));
        let fill = saturate((direction.dot(self.fill) - 0.85).mul_add(sharpness * 1.2, 0.5));
        // A blurred box spreads the same light more widely.
        let strength = roughness.mul_add(-0.5 * self.studio, self.studio);
        room.add_scaled(KEY_BOX, key * strength).add_scaled(FILL_BOX, fill * strength)
    }

    #[inline(never)]
    #[simd]
    fn look_up<S: Simd>(&self, simd: S, direction: Vec3x16<S>, roughness: Option<f32x16<S>>) -> Vec3x16<S> {
        let mut lanes = Wide3::default();
        lanes.store(direction.transform(&self.view_to_world));
        for (lane, panorama) in (0..WIDE).zip(self.panorama.iter().cycle()) {
            let light = match roughness {
                Some(roughness) => panorama.reflected(lanes.lane(lane), roughness[lane]),
                None => panorama.diffuse(lanes.lane(lane)),
            };
            lanes.set_lane(lane, light);
        }
        lanes.load(simd)
    }
}
