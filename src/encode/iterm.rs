//! iTerm2's inline images: a PNG file in an OSC.

use std::io::Write;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

use super::patch::{Patch, base64};

#[derive(Default)]
pub(super) struct Iterm {
    packed: Vec<u8>,
    file: Vec<u8>,
}

impl Iterm {
    pub(super) fn encode(&mut self, patch: &Patch, tolerance: u8, keep_cursor: bool, out: &mut Vec<u8>) {
        let stride = patch.pack(tolerance, &mut self.packed);
        let layout = if stride == 3 { ExtendedColorType::Rgb8 } else { ExtendedColorType::Rgba8 };
        self.file.clear();
        PngEncoder::new_with_quality(&mut self.file, CompressionType::Level(1), FilterType::Up)
            .write_image(&self.packed, patch.width as u32, patch.height as u32, layout)
            .expect("a patch is not empty, and memory takes any write");
        let (size, columns, rows) = (self.file.len(), patch.columns.len(), patch.rows.len());
        let cursor = if keep_cursor { ";doNotMoveCursor=1" } else { "" };
        let _ = write!(out, "\x1b]1337;File=inline=1;size={size};width={columns};height={rows}");
        let _ = write!(out, ";preserveAspectRatio=0{cursor}:");
        base64(&self.file, out);
        out.push(0x07);
    }
}
