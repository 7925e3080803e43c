//! JPEG, which can be decoded at a fraction of its size for a fraction of the work.

use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, JpegScale};

use crate::load::error::Cause;

const SCALES: [JpegScale; 3] = [JpegScale::Half, JpegScale::Quarter, JpegScale::Eighth];

fn open(bytes: &[u8]) -> Result<JpegDecoder<ZCursor<&[u8]>>, Cause> {
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_out_colorspace(ColorSpace::RGBA);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(Cause::malformed)?;
    Ok(decoder)
}

pub(super) fn size(bytes: &[u8]) -> Result<(u32, u32), Cause> {
    let (width, height) = open(bytes)?.dimensions().unwrap_or_default();
    Ok((width as u32, height as u32))
}

/// The width, the height and the texels, with the sides halved up to `halvings` times.
pub(super) fn decode(bytes: &[u8], halvings: usize) -> Result<([usize; 2], Vec<[u8; 4]>), Cause> {
    let mut decoder = open(bytes)?;
    let scale = SCALES[..halvings.min(SCALES.len())].last();
    let scaled = scale.and_then(|&scale| Some((scale, decoder.scaled_dimensions(scale)?)));
    let (width, height) = scaled.map(|it| it.1).or(decoder.dimensions()).unwrap_or_default();
    let mut texels = vec![[0; 4]; width * height];
    match scaled {
        Some((scale, _)) => decoder.decode_scaled_into(scale, texels.as_flattened_mut()),
        None => decoder.decode_into(texels.as_flattened_mut()),
    }
    .map_err(Cause::malformed)?;
    Ok(([width, height], texels))
}
