//! The two surfaces that are no part of the model: a section's caps, and the ground.

use glam::{Vec3, Vec3Swizzles};

use super::shader::Shader;
use super::shader::{Colors, simd_shader};
use super::surfaces::Surfaces;
use crate::render::geometry::draws::{FIRST_CAP, OVERLAP};
use crate::render::simd::*;

/// The cut faces of solids, in flat colour, so that their outline is all there is to read.
pub struct CapColors;

impl Shader for CapColors {
    fn shade(&self, surfaces: &Surfaces, colors: &mut Colors) {
        const STRIPES: [Vec3; 2] = [Vec3::new(1.0, 0.9, 0.05), Vec3::new(0.9, 0.02, 0.5)];
        let context = surfaces.context;
        let (normal, usual) = context.cap;
        let light = 0.7 + 0.3 * normal.dot(context.lights.key);
        // Block shapes take eight pixels across a cell, where narrower stripes would merge.
        let rows = context.view.size.y as usize;
        let stripe_width = (rows / 24).clamp(2 * context.aa, 8 * context.aa).max(rows / 100);
        for (fragment, out) in surfaces.fragments.iter().zip(&mut colors.groups) {
            out.alpha = Wide([1.0; WIDE]);
            for (lane, &object) in fragment.primitives.0.iter().enumerate() {
                let color = if object == OVERLAP - FIRST_CAP {
                    let sample = (glam::Vec2::from(fragment.ray.map(|axis| axis.0[lane]))
                        - context.view.corner)
                        / context.view.step;
                    STRIPES[(sample.x + sample.y) as usize / stripe_width % 2]
                } else {
                    // Paler than the part's own walls, so that the cut shows.
                    let tint = context.model.tint(object as usize).color;
                    tint.map_or(usual * light, |color| color / color.max_element().max(0.05) * 0.85 + 0.1)
                };
                out.rgb.set_lane(lane, color);
            }
        }
    }
}

simd_shader!(
    /// A pool of light that fades into the background, darker wherever the model is near above it.
    GroundShadow,
    ground
);

#[simd]
fn ground<S: Simd>(simd: S, surfaces: &Surfaces, colors: &mut Colors) {
    const COLOR: Vec3 = Vec3::new(0.17, 0.18, 0.22);
    /// A surface this far above the ground no longer darkens it.
    const CONTACT_REACH: f32 = 0.8;
    let context = surfaces.context;
    let half_size = context.model.half_size();
    let middle = context.view.world_to_view.transform_point3(Vec3::NEG_Y * half_size.y);
    let radius = half_size.xz().length() * 1.5 + half_size.y + 0.3;
    for ((fragment, exposure), out) in
        surfaces.fragments.iter().zip(&*surfaces.exposure()).zip(&mut colors.groups)
    {
        let position = fragment.position(simd, context.view);
        let mut light = exposure.key.load(simd).mul_add(0.65, 0.35);
        if let Some(map) = &context.from_below {
            light *= map.blocked(position, 1.0, CONTACT_REACH).mul_add(-0.85, 1.0);
        }
        let offset = position - Vec3x16::splat(simd, middle);
        let fade = smoothstep(radius, radius * 0.2, offset.dot(offset).sqrt());
        out.rgb.store(Vec3x16::splat(simd, COLOR) * light);
        out.alpha.store(fade * fade);
    }
}
