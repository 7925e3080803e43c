//! Trading resolution for bytes.

use super::Format;
use crate::framebuffer::Framebuffer;

/// Gives each block of whole cells, `side` across and about square, one colour, in place. A cell of one colour is a space, which
/// costs a third of a block and at most one change of pen.
pub fn coarsen(framebuffer: &mut Framebuffer, format: &Format, side: usize) {
    let width = framebuffer.width();
    if side < 2 || width == 0 {
        return;
    }
    let [across, down] = format.pixels_per_cell();
    let (across, down) = (across * side, down * (side / 2));
    for band in framebuffer.pixels_mut().chunks_mut(width * down) {
        for left in (0..width).step_by(across) {
            let square = left..(left + across).min(width);
            let (mut sums, mut count) = ([0; 4], 0);
            for &[red, green, blue, alpha] in band.chunks(width).flat_map(|row| &row[square.clone()]) {
                for (sum, channel) in sums.iter_mut().zip([red, green, blue, 1]) {
                    *sum += usize::from(channel) * usize::from(alpha);
                }
                count += 1;
            }
            let mut mean = sums.map(|sum| (sum / sums[3].max(1)) as u8);
            mean[3] = (sums[3] / count) as u8;
            band.chunks_mut(width).for_each(|row| row[square.clone()].fill(mean));
        }
    }
}
