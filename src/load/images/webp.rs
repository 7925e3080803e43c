//! A check that the WebP decoder leaves out.

use crate::load::error::Cause;
use crate::load::numbers::u32_at;

/// What follows the RIFF chunk that `bytes` begins with.
fn after_chunk(bytes: &[u8]) -> Option<&[u8]> {
    bytes.get(8..)?.get((u32_at(bytes, 4)? as usize).checked_next_multiple_of(2)?..)
}

/// An animation's frame states its size, and so do the colours in it. If the frame also has an alpha
/// chunk, the decoder does not compare the two, and panics.
pub(super) fn check_first_frame(bytes: &[u8]) -> Result<(), Cause> {
    let mut chunks = std::iter::successors(bytes.get(12..), |chunk| after_chunk(chunk));
    let frame = chunks.find(|chunk| chunk.starts_with(b"ANMF"));
    let Some((header, alpha)) =
        frame.and_then(|it| it.split_at_checked(24)).filter(|it| it.1.starts_with(b"ALPH"))
    else {
        return Ok(());
    };
    let stated = [14, 17].map(|place| u32_at(header, place).map(|side| (side & 0xff_ffff) + 1));
    let key_frame = after_chunk(alpha).filter(|colors| colors.get(8).is_some_and(|tag| tag & 1 == 0));
    let own = [0, 16].map(|shift| Some(u32_at(key_frame?, 14)? >> shift & 0x3fff));
    if own == stated {
        Ok(())
    } else {
        Err(Cause::malformed("its first frame does not have the size that it states"))
    }
}
