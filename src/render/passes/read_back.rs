//! Tells what each pixel shows, for a framebuffer that asks.

use std::ops::Range;

use glam::IVec2;

use crate::framebuffer::{Framebuffer, PixelSurface};
use crate::render::geometry::draw_list::DrawList;
use crate::render::geometry::draws;
use crate::render::raster::visibility::VisibilityBuffer;

/// Each pixel is told by the sample nearest its middle.
pub fn read(
    list: &DrawList,
    buffer: &VisibilityBuffer,
    aa: usize,
    rows: Range<usize>,
    target: &mut Framebuffer,
) {
    let width = target.width();
    let Some(surfaces) = &mut target.surfaces else { return };
    surfaces.resize(rows.end * width, None);
    for (place, out) in surfaces.iter_mut().enumerate().skip(rows.start * width) {
        let [x, y] = [place % width, place / width].map(|at| (at * aa + aa / 2) as i32);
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
