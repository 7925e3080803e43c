//! A room's pictures as textures.

use rastty::scene::{Image, ImageSource, Texture, Wrap};
use rayon::prelude::*;

use super::world::RoomPlan;

/// A frame no larger than this is taken for pixel art.
const PIXEL_ART: usize = 256;
const STRIP_FRAMES_PER_SECOND: f32 = 8.0;

/// Reads pictures side by side. One that is broken gives a warning, and counts as missing.
pub fn read<const N: usize>(
    plan: &RoomPlan,
    parts: [&str; N],
    warnings: &mut Vec<String>,
) -> [Option<Image>; N] {
    let read: Vec<_> = parts.par_iter().map(|part| plan.picture(part).map(|file| file.image())).collect();
    let mut images = read.into_iter().map(|image| image?.map_err(|error| warnings.push(error)).ok());
    parts.map(|_| images.next().flatten())
}

/// Squares of two close greys, by which motion can still be seen.
pub fn placeholder(grey: u8) -> Image {
    let texels = [grey, grey + 12, grey + 12, grey].map(|grey| [grey, grey, grey + 6, 255]).to_vec();
    Image { name: String::new(), width: 2, height: 2, texels }
}

pub fn black() -> Image {
    Image { name: String::new(), width: 1, height: 1, texels: vec![[0, 0, 0, 255]] }
}

/// The least part of a picture that holds all that shows, so that a line of text on a clear,
/// screen-sized labels is not shrunk out of sight.
pub fn trimmed(image: Image) -> Option<Image> {
    let shows = |texel: &[u8; 4]| texel[3] > 0;
    let rows = || image.texels.chunks(image.width);
    let top = rows().position(|row| row.iter().any(shows))?;
    let bottom = rows().rposition(|row| row.iter().any(shows))?;
    let left = rows().filter_map(|row| row.iter().position(shows)).min()?;
    let right = rows().filter_map(|row| row.iter().rposition(shows)).max()?;
    let texels = rows().take(bottom + 1).skip(top).flat_map(|row| &row[left..=right]).copied().collect();
    Some(Image { width: right + 1 - left, height: bottom + 1 - top, texels, ..image })
}

/// A texture, and the width of one of its frames over its height.
#[derive(Clone, Copy)]
pub struct RoomPicture {
    pub texture: Texture,
    pub aspect: f32,
    pub is_opaque: bool,
}

impl RoomPicture {
    /// Adds a strip of `frames` to a scene's images.
    pub fn add(images: &mut Vec<ImageSource>, image: Image, frames: u32) -> Self {
        let width = (image.width / frames as usize).max(1);
        let texture = Texture {
            wrap: [Wrap::Clamp; 2],
            crisp: width.max(image.height) <= PIXEL_ART,
            frames,
            frames_per_second: STRIP_FRAMES_PER_SECOND,
            ..Texture::new(images.len())
        };
        let is_opaque = image.texels.iter().all(|texel| texel[3] == 255);
        let aspect = width as f32 / image.height as f32;
        images.push(image.into());
        Self { texture, aspect, is_opaque }
    }
}
