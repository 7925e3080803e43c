//! The compression of LAZ. The laz crate reserves memory for whatever sizes a file states, so they
//! are checked here first.

use std::io::Cursor;

use laz::laszip::{ChunkTable, ChunkTableEntry};
use laz::{LasZipDecompressor, LazItemType, LazVlr};

use crate::load::error::Cause;
use crate::load::limits;
use crate::load::numbers::{NumberType, u32_at};
use crate::load::progress::{self, Progress};

fn broken(error: impl std::fmt::Display) -> Cause {
    Cause::Malformed(format!("bad LAZ data: {error}"))
}

fn cut_short() -> Cause {
    Cause::Truncated("it is smaller than its compressed points".into())
}

/// The records of `count` points, whose data begins at `start` and is packed as `layout` says.
pub(super) fn unpack(
    file: &[u8],
    start: usize,
    layout: &[u8],
    count: usize,
    stride: usize,
    progress: &Progress,
) -> Result<Vec<u8>, Cause> {
    let is_chunked = layout.first().is_some_and(|&compressor| compressor >= 2);
    let layout = LazVlr::from_buffer(layout).map_err(broken)?;
    let layers =
        count_layers(&layout).filter(|_| layout.items_size() == stride as u64 && layout.chunk_size() > 0);
    let layers = layers.ok_or_else(|| broken("its layout does not fit its points"))?;
    limits::check_unpacked(file.len(), count as u64 * stride as u64)?;
    let mut records = vec![0; count * stride];
    let mut source = Cursor::new(file);
    source.set_position(start as u64);
    if !is_chunked && layers == 0 {
        LasZipDecompressor::new(source, layout)
            .map_err(broken)?
            .decompress_many(&mut records)
            .map_err(broken)?;
        return Ok(records);
    }

    // A writer that could not go back puts the table's place at the very end.
    let place_at =
        |place: usize| NumberType::I64.read(file.get(place..)?, false).filter(|&it| it > start as f64);
    let table = place_at(start).or_else(|| place_at(file.len() - 8)).ok_or_else(cut_short)? as usize;
    let chunks =
        u32_at(file, table.saturating_add(4)).filter(|&chunks| chunks as usize <= file.len() / stride + 1);
    chunks.ok_or_else(cut_short)?;
    source.set_position(table as u64);
    let table = ChunkTable::read(&mut source, layout.uses_variable_size_chunks()).map_err(broken)?;

    let (mut packed, mut rest) = (file.get(start + 8..).ok_or_else(cut_short)?, &mut records[..]);
    for entries in table.as_ref().chunks(4 * rayon::current_num_threads()) {
        progress.report(progress::PARSING, count - rest.len() / stride, count)?;
        let (batch, mut wanted, mut points) = (packed, Vec::new(), 0);
        for entry in entries {
            let stated = if layout.uses_variable_size_chunks() {
                entry.point_count
            } else {
                layout.chunk_size().into()
            };
            let point_count = stated.min((rest.len() / stride - points) as u64);
            if point_count == 0 {
                break;
            }
            let chunk = packed.split_off(..entry.byte_count as usize).ok_or_else(cut_short)?;
            // The size of each layer follows the first point and a count.
            let sizes = (0..layers).map(|layer| u32_at(chunk, stride + 4 + 4 * layer).map(u64::from));
            sizes.sum::<Option<u64>>().filter(|&sum| sum <= entry.byte_count).ok_or_else(cut_short)?;
            wanted.push(ChunkTableEntry { point_count, byte_count: entry.byte_count });
            points += point_count as usize;
        }
        laz::par_decompress(
            batch,
            rest.split_off_mut(..points * stride).unwrap_or_default(),
            &layout,
            &wanted,
        )
        .map_err(broken)?;
    }
    if rest.is_empty() { Ok(records) } else { Err(cut_short()) }
}

/// The streams that the later point formats keep apart in a chunk. `None` if an item has a wrong size.
fn count_layers(layout: &LazVlr) -> Option<usize> {
    let layers = |item: &laz::LazItem| match (item.item_type(), item.size()) {
        (LazItemType::Point10, 20) | (LazItemType::GpsTime, 8) | (LazItemType::RGB12, 6) => Some(0),
        (LazItemType::WavePacket13, 29) | (LazItemType::Byte(_), 1..=1024) => Some(0),
        (LazItemType::Point14, 30) => Some(9),
        (LazItemType::RGB14, 6) | (LazItemType::WavePacket14, 29) => Some(1),
        (LazItemType::RGBNIR14, 8) => Some(2),
        (LazItemType::Byte14(_), size @ 1..=1024) => Some(size.into()),
        _ => None,
    };
    layout.items().iter().map(layers).sum::<Option<usize>>().filter(|_| layout.items().len() <= 8)
}
