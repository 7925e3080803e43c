//! Eye-dome lighting, which gives a cloud of points its depth without normals (Boucheny,
//! "Interactive Scientific Visualization of Large Datasets", 2009).

use glam::IVec2;

use super::neighbours::NEAR_REACH;
use super::shader::{Colors, simd_shader};
use super::surfaces::Surfaces;
use crate::render::prepare::primitive::Primitive;
use crate::render::simd::*;

simd_shader!(
    /// Darkens a point by how far its neighbours stand in front of it.
    EyeDome,
    eye_dome
);

#[simd]
fn eye_dome<S: Simd>(simd: S, surfaces: &Surfaces, colors: &mut Colors) {
    let (Some(draw), Some(neighbours)) = (surfaces.draw(), surfaces.neighbours()) else { return };
    match draw.primitive {
        Primitive::Point | Primitive::Splat => {}
        Primitive::Line | Primitive::Triangle => return,
    }
    for (fragment, out) in surfaces.fragments.iter().zip(&mut colors.groups) {
        let radii = fragment.w(simd, neighbours.view).recip() * draw.width.radius_at_unit_w;
        let reach = [0, 1].map(|half| {
            let lane = half * LANES + fragment.places[half].lanes.trailing_zeros() as usize % LANES;
            (radii[lane] as i32).max(surfaces.context.aa as i32).min(NEAR_REACH)
        });
        let mut behind = f32x16::splat(simd, 0.0);
        for direction in [IVec2::X, IVec2::Y, IVec2::ONE, IVec2::new(1, -1)] {
            let (one, other) = neighbours.slopes(simd, fragment, direction, reach);
            behind += one.max(other).max(0.0).min(6.0);
        }
        out.rgb.store(out.rgb.load(simd) * exp2(behind * -0.14));
    }
}
