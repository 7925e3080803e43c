//! Shares the rasterizing of a tile among threads, in bands of rows. A band has one owner, so nothing
//! is locked or merged.

use super::threads;
use crate::render::geometry::draw_list::DrawList;
use crate::render::prepare::clusters::CLUSTER;
use crate::render::raster::tile::Tile;
use crate::render::raster::visibility::{Band, VisibilityBuffer};

/// Calls `draw` for each band of `tile`, which lies in `buffer`, and adds up what it returns.
pub fn for_each<Scratch: Default + Send>(
    buffer: &mut VisibilityBuffer,
    tile: Tile,
    list: &DrawList,
    scratch: &mut Vec<Scratch>,
    draw: impl Fn(&mut Scratch, &mut Band) -> usize + Sync,
) -> usize {
    if tile.len() == 0 {
        return 0;
    }
    let team = threads::scratch_for(scratch, tile.rect.area() / 4 + list.visible.len() * CLUSTER * 4);
    let rows = band_rows(&tile, list, team.len());
    let place = buffer.tile.blocks_of(&tile);
    let blocks = rows * tile.stride;
    let bands = buffer.depth[place.clone()].chunks_mut(blocks).zip(buffer.ids[place].chunks_mut(blocks));
    threads::share(team, bands.enumerate(), |scratch, bands| {
        let draw_band = |(number, (depth, ids)): (usize, _)| {
            let top = tile.rect.min.y + (number * rows) as i32;
            draw(scratch, &mut Band { tile: tile.band(top..top + rows as i32), depth, ids })
        };
        bands.map(draw_band).sum()
    })
}

/// A cluster is projected again in each band that it touches, so bands are a few clusters high. More
/// of them share the work more evenly, and stay in the cache.
fn band_rows(tile: &Tile, list: &DrawList, threads: usize) -> usize {
    let (rows, clusters) = (tile.rows().len(), list.visible.len());
    let cluster_rows: usize =
        list.visible.iter().map(|visible| (visible.bottom - visible.top) as usize).sum();
    let for_sharing = rows * clusters / (3 * cluster_rows + 1);
    let for_the_cache = tile.rect.area() / (1 << 16).max(clusters * CLUSTER);
    let most = if threads == 1 { 1 } else { 4 * threads };
    rows.div_ceil(for_sharing.min(most).max(for_the_cache).max(1).next_multiple_of(threads))
}
