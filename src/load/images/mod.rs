//! Decoding pictures.

#[cfg(feature = "dds")]
mod dds;
mod jpeg;
#[cfg(feature = "ktx2")]
mod ktx2;
#[cfg(feature = "tiff")]
mod tiff;
#[cfg(feature = "webp")]
mod webp;

use std::io::Cursor;
use std::path::Path;

use image::{ImageDecoder, ImageFormat, ImageReader};

use super::error::{Cause, Error};
use super::progress::Progress;
use super::{input, limits, numbers};
use crate::scene::Image;

/// Reads a picture from a regular file; see [`decode_image`].
pub fn open_image(path: impl AsRef<Path>) -> Result<Image, Error> {
    let path = path.as_ref();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let bytes = input::read_regular(path, u64::MAX, &Progress::default());
    bytes.and_then(|bytes| decode(&name, &bytes)).map_err(|cause| cause.in_file(path))
}

/// Decodes PNG, JPEG, BMP or TGA, and with their features WebP, KTX2, DDS and TIFF, within the
/// [`limits`]. The content decides the format; only TGA is known by its name.
pub fn decode_image(name: &str, bytes: &[u8]) -> Result<Image, Error> {
    decode(name, bytes).map_err(|cause| cause.in_file(Path::new(name)))
}

fn reader<'a>(name: &str, bytes: &'a [u8]) -> Result<ImageReader<Cursor<&'a [u8]>>, Cause> {
    #[cfg(feature = "webp")]
    if bytes.starts_with(b"RIFF") {
        webp::check_first_frame(bytes)?;
    }
    let by_name = ImageFormat::from_path(name).ok().filter(|&format| format == ImageFormat::Tga);
    let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled).or(by_name);
    let unknown = || Cause::Unsupported("not a picture in a known format".into());
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format.ok_or_else(unknown)?);
    let mut allowed = image::Limits::default();
    allowed.max_alloc = Some(8 * limits::TEXTURE_SIDE.most.pow(2));
    reader.limits(allowed);
    Ok(reader)
}

/// What can be known of a picture without decoding it.
pub(super) struct PictureHeader {
    pub size: [usize; 2],
    pub is_opaque: bool,
}

pub(super) fn measure(name: &str, bytes: &[u8]) -> Result<PictureHeader, Cause> {
    let ((width, height), is_opaque) = match bytes {
        [0xff, 0xd8, 0xff, ..] => (jpeg::size(bytes)?, true),
        #[cfg(feature = "ktx2")]
        [0xab, b'K', b'T', b'X', ..] => (ktx2::size(bytes)?, false),
        #[cfg(feature = "dds")]
        [b'D', b'D', b'S', b' ', ..] => (dds::size(bytes)?, false),
        #[cfg(feature = "tiff")]
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => (tiff::size(bytes)?, false),
        _ => {
            let decoder = reader(name, bytes)?.into_decoder().map_err(Cause::malformed)?;
            (decoder.dimensions(), !decoder.color_type().has_alpha())
        }
    };
    limits::TEXTURE_SIDE.check(width.max(height))?;
    if width.min(height) == 0 {
        return Err(Cause::malformed("the picture has no pixels"));
    }
    Ok(PictureHeader { size: [width as usize, height as usize], is_opaque })
}

pub(super) fn decode(name: &str, bytes: &[u8]) -> Result<Image, Cause> {
    decode_reduced(name, bytes, 0)
}

/// The same, with the sides halved up to `halvings` times if that saves work.
pub(super) fn decode_reduced(name: &str, bytes: &[u8], halvings: usize) -> Result<Image, Cause> {
    let [mut width, mut height] = measure(name, bytes)?.size;
    let texels = match bytes {
        [0xff, 0xd8, 0xff, ..] => {
            let texels;
            ([width, height], texels) = jpeg::decode(bytes, halvings)?;
            texels
        }
        #[cfg(feature = "ktx2")]
        [0xab, b'K', b'T', b'X', ..] => numbers::regroup(ktx2::decode(bytes)?),
        #[cfg(feature = "dds")]
        [b'D', b'D', b'S', b' ', ..] => dds::decode(bytes)?,
        #[cfg(feature = "tiff")]
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => tiff::decode(bytes)?,
        _ => {
            numbers::regroup(reader(name, bytes)?.decode().map_err(Cause::malformed)?.into_rgba8().into_raw())
        }
    };
    if texels.len() != width * height {
        return Err(Cause::malformed("the picture does not have the size that it states"));
    }
    Ok(Image { name: name.to_owned(), width, height, texels })
}
