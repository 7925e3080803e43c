//! Bump maps. Files name heights and normals alike, so the picture has to tell.

use glam::Vec3;

use crate::color::to_byte;
use crate::parallel;
use crate::scene::{Image, ImageSource};

/// How far white stands above black, as a share of the picture's side. No format gives a unit; this
/// makes brickwork plain to see without turning grain into gravel.
const RELIEF: f32 = 1.0 / 128.0;

/// The normal map that a picture of either kind stands for.
pub(super) fn normal_map(picture: ImageSource) -> ImageSource {
    ImageSource::deferred(picture.name().to_owned(), picture.size(), move || {
        let image = picture.decode()?;
        Ok(if holds_normals(&image) { image.into_owned() } else { normals_of_heights(&image) })
    })
}

/// Whether the texels are mostly unit vectors that point out of the surface.
fn holds_normals(image: &Image) -> bool {
    let is_normal = |&&[r, g, b, _]: &&[u8; 4]| {
        let vector = Vec3::from([r, g, b].map(f32::from)) / 127.5 - 1.0;
        // One shade of grey happens to be a unit vector too.
        vector.z > 0.0 && (vector.length() - 1.0).abs() < 0.25 && b.abs_diff(r).max(b.abs_diff(g)) > 16
    };
    // An atlas leaves the space between its islands black.
    let sample =
        || image.texels.iter().step_by(image.texels.len() / 4099 + 1).filter(|texel| texel[..3] != [0; 3]);
    sample().filter(is_normal).count() * 4 > sample().count() * 3
}

/// The normals of a surface whose height is the picture's brightness.
fn normals_of_heights(heights: &Image) -> Image {
    let Image { width, height, .. } = *heights;
    let level = |x: usize, y: usize| {
        let [r, g, b, _] = heights.texels[y * width + x];
        (f32::from(r) + f32::from(g) + f32::from(b)) * (RELIEF / (3.0 * 255.0))
    };
    let before = |at: usize, size: usize| at.checked_sub(1).unwrap_or(size - 1);
    let after = |at: usize, size: usize| if at + 1 == size { 0 } else { at + 1 };
    let mut texels = vec![[0; 4]; width * height];
    parallel::for_each(texels.chunks_mut(width).enumerate(), |(y, row)| {
        for (x, texel) in row.iter_mut().enumerate() {
            let rightward = (level(after(x, width), y) - level(before(x, width), y)) * width as f32 / 2.0;
            let upward = (level(x, before(y, height)) - level(x, after(y, height))) * height as f32 / 2.0;
            let normal = Vec3::new(-rightward, -upward, 1.0).normalize();
            *texel = (normal * 0.5 + 0.5).extend(1.0).to_array().map(to_byte);
        }
    });
    Image { name: heights.name.clone(), width, height, texels }
}
