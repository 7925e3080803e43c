//! Pictures of the light all around.

use std::path::Path;

#[cfg(any(feature = "exr", feature = "hdr"))]
use glam::Vec3;

use crate::color::linear_rgb;
use crate::load::error::{Cause, Error};
use crate::load::progress::Progress;
use crate::load::{images, input, limits};
use crate::scene::Panorama;

/// Reads a panorama from a regular file; see [`decode_panorama`].
pub fn open_panorama(path: impl AsRef<Path>) -> Result<Panorama, Error> {
    let path = path.as_ref();
    let bytes = input::read_regular(path, u64::MAX, &Progress::default());
    bytes.and_then(|bytes| decode(&path.to_string_lossy(), &bytes)).map_err(|cause| cause.in_file(path))
}

/// Decodes an equirectangular picture: Radiance HDR or OpenEXR, with their features, or any that
/// [`decode_image`](crate::load::decode_image) knows.
pub fn decode_panorama(name: &str, bytes: &[u8]) -> Result<Panorama, Error> {
    decode(name, bytes).map_err(|cause| cause.in_file(Path::new(name)))
}

fn decode(name: &str, bytes: &[u8]) -> Result<Panorama, Cause> {
    let mut panorama = match bytes {
        #[cfg(feature = "hdr")]
        [b'#', b'?', ..] => radiance(bytes)?,
        #[cfg(feature = "exr")]
        [0x76, 0x2f, 0x31, 0x01, ..] => open_exr(bytes)?,
        _ => {
            check_size(images::measure(name, bytes)?.size)?;
            let image = images::decode(name, bytes)?;
            let texels = image.texels.iter().map(|&[r, g, b, _]| linear_rgb([r, g, b])).collect();
            Panorama { width: image.width, height: image.height, texels }
        }
    };
    // A sun may overflow a half float, and compression leaves values below zero.
    panorama
        .texels
        .iter_mut()
        .flat_map(|texel| texel.as_mut())
        .for_each(|it: &mut f32| *it = if *it > 0.0 { it.min(65504.0) } else { 0.0 });
    Ok(panorama)
}

fn check_size([width, height]: [usize; 2]) -> Result<(), Cause> {
    limits::TEXTURE_SIDE.check(width.max(height))?;
    limits::PANORAMA_PIXELS.check(width * height)?;
    if width.min(height) == 0 { Err(Cause::malformed("the picture has no pixels")) } else { Ok(()) }
}

#[cfg(feature = "hdr")]
fn radiance(bytes: &[u8]) -> Result<Panorama, Cause> {
    use image::ImageDecoder;

    let decoder = image::codecs::hdr::HdrDecoder::new_nonstrict(bytes).map_err(Cause::malformed)?;
    let size @ [width, height] = <[u32; 2]>::from(decoder.dimensions()).map(|side| side as usize);
    check_size(size)?;
    let mut texels = vec![Vec3::ZERO; width * height];
    decoder.read_image(bytemuck::cast_slice_mut(&mut texels)).map_err(Cause::malformed)?;
    Ok(Panorama { width, height, texels })
}

#[cfg(feature = "exr")]
fn open_exr(bytes: &[u8]) -> Result<Panorama, Cause> {
    use exr::prelude::{MetaData, ReadChannels, ReadLayers, Vec2};

    for header in MetaData::read_from_buffered(bytes, false).map_err(Cause::malformed)?.headers {
        check_size([header.layer_size.0, header.layer_size.1])?;
    }
    let blank = |Vec2(width, height): Vec2<usize>, _: &_| Panorama {
        width,
        height,
        texels: vec![Vec3::ZERO; width * height],
    };
    let set = |panorama: &mut Panorama, Vec2(x, y): Vec2<usize>, (r, g, b): (f32, f32, f32)| {
        panorama.texels[y * panorama.width + x] = Vec3::new(r, g, b);
    };
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().rgb_channels(blank, set);
    let image =
        reader.first_valid_layer().all_attributes().non_parallel().from_buffered(std::io::Cursor::new(bytes));
    Ok(image.map_err(Cause::malformed)?.layer_data.channel_data.pixels)
}
