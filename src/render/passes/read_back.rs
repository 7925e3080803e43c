//! Tells what each pixel shows, for a framebuffer that asks.

use glam::IVec2;

use crate::framebuffer::PixelSurface;
use crate::render::geometry::draw_list::DrawList;
use crate::render::geometry::draws;
use crate::render::raster::visibility::VisibilityBuffer;

/// Fills rows of `width` from `top`, each pixel by the sample nearest its middle.
pub fn read(
    list: &DrawList,
    buffer: &VisibilityBuffer,
    aa: usize,
    (out, width, top): (&mut [Option<PixelSurface>], usize, usize),
) {
    for (place, out) in out.iter_mut().enumerate() {
        let [x, y] = [place % width, top + place / width].map(|at| (at * aa + aa / 2) as i32);
        *out = buffer.at(IVec2::new(x, y)).and_then(|(depth, id)| {
            let draw = draws::find(&list.draws, id)?;
            let primitive = (id - draw.first_id) as usize;
            Some(PixelSurface {
                distance: list.view.distance(depth),
                object: draw.object,
                instance: draw.instance,
                primitive,
            })
        });
    }
}
