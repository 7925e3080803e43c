//! Decoding pictures.

use std::borrow::Cow;
use std::io::Cursor;
use std::path::Path;

use image::{ImageFormat, ImageReader};
use rayon::prelude::*;

use super::context::Context;
use super::{Cause, Error, Progress, files, geometry, limits};
use crate::scene::{Image, Material, Texture};

/// Reads a picture from a regular file; see [`decode_image`].
pub fn open_image(path: impl AsRef<Path>) -> Result<Image, Error> {
    let path = path.as_ref();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let bytes = files::read_regular(path, &Progress::default());
    bytes.and_then(|bytes| decode(&name, &bytes)).map_err(|cause| cause.in_file(path))
}

/// Decodes PNG, JPEG, BMP or TGA, and with their features WebP and KTX2, within the
/// [`limits`]. The content decides the format; only TGA is known by its name.
pub fn decode_image(name: &str, bytes: &[u8]) -> Result<Image, Error> {
    decode(name, bytes).map_err(|cause| cause.in_file(Path::new(name)))
}

fn reader<'a>(name: &str, bytes: &'a [u8]) -> Result<ImageReader<Cursor<&'a [u8]>>, Cause> {
    let by_name = ImageFormat::from_path(name).ok().filter(|&format| format == ImageFormat::Tga);
    let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled).or(by_name);
    let unknown = || Cause::Unsupported("not a picture in a known format".into());
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format.ok_or_else(unknown)?);
    let mut allowed = image::Limits::default();
    allowed.max_alloc = Some(8 * limits::TEXTURE_SIDE.most.pow(2));
    reader.limits(allowed);
    Ok(reader)
}

/// The number of texels that the header states.
fn measure(name: &str, bytes: &[u8]) -> Result<usize, Cause> {
    let (width, height) = match bytes {
        #[cfg(feature = "ktx2")]
        [0xab, b'K', b'T', b'X', ..] => ktx2::size(bytes)?,
        _ => reader(name, bytes)?.into_dimensions().map_err(Cause::malformed)?,
    };
    limits::TEXTURE_SIDE.check(width.max(height))?;
    match width as usize * height as usize {
        0 => Err(Cause::malformed("the picture has no pixels")),
        texels => Ok(texels),
    }
}

fn decode(name: &str, bytes: &[u8]) -> Result<Image, Cause> {
    measure(name, bytes)?;
    let pixels = match bytes {
        #[cfg(feature = "ktx2")]
        [0xab, b'K', b'T', b'X', ..] => ktx2::decode(bytes)?,
        _ => reader(name, bytes)?.decode().map_err(Cause::malformed)?.into_rgba8(),
    };
    let (width, height) = (pixels.width() as usize, pixels.height() as usize);
    let texels = geometry::regroup(pixels.into_raw());
    Ok(Image { name: name.to_owned(), width, height, texels })
}

/// A picture's name, and its bytes or why there are none.
pub(super) type Encoded<'a> = (String, Result<Cow<'a, [u8]>, Cause>);

/// Decodes a model's pictures side by side. One that is missing or broken gives a warning and `None`.
pub(super) fn decode_all(sources: Vec<Encoded>, context: &mut Context) -> Result<Vec<Option<Image>>, Cause> {
    for (name, bytes) in &sources {
        match bytes.as_ref().map(|bytes| measure(name, bytes)) {
            Ok(Ok(more)) => context.reserve_texels(more)?,
            Ok(Err(cause @ Cause::TooLarge { .. })) => return Err(cause),
            _ => {}
        }
    }

    let progress = context.progress;
    let decode = |(name, bytes): Encoded| {
        let image = progress.check().and(bytes).and_then(|bytes| decode(&name, &bytes));
        image.map_err(|cause| format!("texture {name}: {cause}"))
    };
    let decoded: Vec<_> = sources.into_par_iter().with_max_len(1).map(decode).collect();
    progress.check()?;
    Ok(decoded.into_iter().map(|image| image.map_err(|problem| context.warn(problem)).ok()).collect())
}

/// A material that shows a picture, which is the scene's image `number`, as it is.
pub(super) fn material_of(image: &Image, number: usize) -> Material {
    Material {
        name: image.name.clone(),
        color_map: Some(Texture::new(number)),
        alpha: image.alpha(),
        ..Material::white()
    }
}

#[cfg(feature = "ktx2")]
mod ktx2 {
    use basisu::{DecodeFlags, TargetFormat, Transcoder};

    use super::Cause;

    fn unreadable(error: basisu::Error) -> Cause {
        Cause::Malformed(format!("bad KTX2 data: {error:?}"))
    }

    pub fn size(bytes: &[u8]) -> Result<(u32, u32), Cause> {
        Ok(Transcoder::new(bytes).map_err(unreadable)?.base_dimensions())
    }

    pub fn decode(bytes: &[u8]) -> Result<image::RgbaImage, Cause> {
        let texture = Transcoder::new(bytes).map_err(unreadable)?;
        let (width, height) = texture.base_dimensions();
        let pixels = texture.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(unreadable)?;
        image::RgbaImage::from_raw(width, height, pixels).ok_or_else(|| unreadable(basisu::Error::Truncated))
    }
}
