//! The first picture of a TIFF file, in grey or in colour.

use std::io::Cursor;

use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult, Limits};

use crate::color::to_byte;
use crate::load::error::Cause;
use crate::load::limits;

fn open(bytes: &[u8]) -> Result<Decoder<Cursor<&[u8]>>, Cause> {
    let mut allowed = Limits::default();
    allowed.decoding_buffer_size = 8 * limits::TEXTURE_SIDE.most.pow(2) as usize;
    Ok(Decoder::new(Cursor::new(bytes)).map_err(Cause::malformed)?.with_limits(allowed))
}

pub(super) fn size(bytes: &[u8]) -> Result<(u32, u32), Cause> {
    open(bytes)?.dimensions().map_err(Cause::malformed)
}

pub(super) fn decode(bytes: &[u8]) -> Result<Vec<[u8; 4]>, Cause> {
    let unknown = || Cause::Unsupported("this kind of TIFF picture cannot be read".into());
    let mut decoder = open(bytes)?;
    let channels = match decoder.colortype().map_err(Cause::malformed)? {
        ColorType::Gray(8..) => 1,
        ColorType::GrayA(8..) => 2,
        ColorType::RGB(8..) => 3,
        ColorType::RGBA(8..) => 4,
        _ => return Err(unknown()),
    };
    let samples = match decoder.read_image().map_err(Cause::malformed)? {
        DecodingResult::U8(samples) => samples,
        DecodingResult::U16(samples) => samples.iter().map(|sample| (sample >> 8) as u8).collect(),
        DecodingResult::F32(samples) => samples.into_iter().map(to_byte).collect(),
        _ => return Err(unknown()),
    };
    let texel = |samples: &[u8]| match *samples {
        [grey] => [grey, grey, grey, 255],
        [grey, alpha] => [grey, grey, grey, alpha],
        [r, g, b, alpha] => [r, g, b, alpha],
        _ => [samples[0], samples[1], samples[2], 255],
    };
    Ok(samples.chunks_exact(channels).map(texel).collect())
}
