//! Caps the cuts of a section through closed solids, by counting faces as with a stencil buffer
//! (Rossignac, Megahed and Schneider, "Interactive Inspection of Solids", 1992).

use glam::{Vec3, Vec4};

use super::scratch::Scratch;
use crate::color::linear_rgb;
use crate::render::geometry::draw_list::DrawList;
use crate::render::geometry::draws::{FIRST_CAP, OVERLAP};
use crate::render::geometry::section::Section;
use crate::render::geometry::transform::ViewProjection;
use crate::render::model::Model;
use crate::render::raster::depth::DepthWrite;
use crate::render::raster::sink::Tally;
use crate::render::raster::visibility::Band;
use crate::render::simd::*;
use crate::scene::Scene;

/// The low bits of a tally count solids. The rest add up their objects' numbers, and so name the
/// object where there is one.
const COUNT_BITS: u32 = 10;

/// Positive on the side that stays.
pub fn plane_in_view(section: &Section, model: &Model, view: &ViewProjection) -> Vec4 {
    (view.world_to_view * model.to_world()).inverse().transpose() * section.plane(&model.bounds())
}

/// A ray that leaves more solids than it enters began inside one, at the cut. `solidity` is that of
/// each object, and `plane` the cut's depth over the screen.
#[inline(never)]
#[simd]
pub fn draw_caps<S: Simd>(
    simd: S,
    model: &Model,
    (list, solidity): (&DrawList, &[i32]),
    plane: Vec3,
    Scratch { rasterizer, counts, .. }: &mut Scratch,
    band: &mut Band,
) {
    let tile = band.tile;
    counts.clear();
    counts.resize(tile.len(), WordBlock::default());
    for (draw, cluster) in list.clusters_in(tile.rect).filter(|(draw, _)| draw.primitive.is_surface()) {
        let leaving = (1 | (draw.object as u32) << COUNT_BITS).wrapping_mul(solidity[draw.object] as u32);
        let mut tally = Tally { counts, weights: [leaving.wrapping_neg(), leaving] };
        if leaving != 0 {
            rasterizer.draw_cluster(simd, model, draw, cluster, &tile, &mut tally);
        }
    }
    // Shells of one object that overlap are just that object.
    let several = u32x8::splat(simd, if solidity.len() > 1 { OVERLAP } else { FIRST_CAP });
    for (block, x, y) in tile.blocks() {
        let tally = counts[block].load(simd);
        let solids = tally.bitcast::<i32x8<S>>() << (32 - COUNT_BITS) >> (32 - COUNT_BITS);
        let ids = solids.simd_eq(1).select((tally >> COUNT_BITS) + FIRST_CAP, several);
        let depth = ramp(simd, x as f32) * plane.x + (plane.y * y as f32 + plane.z);
        DepthWrite::<true>::to(band).put_each(block, solids.simd_gt(0), depth, ids);
    }
}

/// Red, unless a colour of the model is too like it.
pub fn cap_color(scene: &Scene) -> Vec3 {
    const CHOICES: [Vec3; 3] =
        [Vec3::new(0.95, 0.13, 0.2), Vec3::new(0.05, 0.8, 0.75), Vec3::new(0.95, 0.8, 0.05)];
    let is_unlike = |choice: &Vec3| {
        scene.meshes.iter().all(|mesh| {
            let some = mesh.colors.iter().step_by(mesh.colors.len() / 16 + 1);
            let tints = some.map(|&[red, green, blue, _]| linear_rgb([red, green, blue]));
            let base = scene.materials[mesh.material].color.truncate();
            tints.chain([Vec3::ONE]).all(|tint| (base * tint).distance(*choice) > 0.45)
        })
    };
    CHOICES.into_iter().find(is_unlike).unwrap_or(CHOICES[0])
}
