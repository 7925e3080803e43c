//! KTX2 with Basis Universal compression.

use basisu::{DecodeFlags, TargetFormat, Transcoder};

use crate::load::error::Cause;

fn unreadable(error: basisu::Error) -> Cause {
    Cause::Malformed(format!("bad KTX2 data: {error:?}"))
}

pub(super) fn size(bytes: &[u8]) -> Result<(u32, u32), Cause> {
    Ok(Transcoder::new(bytes).map_err(unreadable)?.base_dimensions())
}

pub(super) fn decode(bytes: &[u8]) -> Result<Vec<u8>, Cause> {
    let texture = Transcoder::new(bytes).map_err(unreadable)?;
    texture.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(unreadable)
}
