//! Parsing a stream of text on every core while it is still being read or unpacked.
//!
//! Threads take turns to read a block, and each parses its own. The whole text is never in memory,
//! where fresh pages would cost more than the parsing does.

use std::io::Read;

use rayon::prelude::*;

use super::error::Cause;

/// Small enough to stay in a core's own cache. A fuzzer's short inputs are cut too.
const BLOCK: usize = if cfg!(fuzzing) { 128 } else { 1 << 17 };

/// What `parse` makes of each block, given also its place in the stream. `last_cut` finds the last
/// place in some text at which a block may end. `go_on` is told how much has been read.
pub(super) fn parse_blocks<T: Send>(
    mut stream: impl Read + Send,
    go_on: impl Fn(usize) -> Result<(), Cause> + Send,
    last_cut: impl Fn(&[u8]) -> Option<usize> + Send,
    parse: impl Fn(usize, &[u8]) -> T + Sync,
) -> Result<Vec<T>, Cause> {
    let (mut start, mut left_over) = (0, Vec::new());
    let mut next_block = move || {
        let mut block = std::mem::take(&mut left_over);
        loop {
            let fresh = block.len();
            block.reserve_exact(BLOCK.max(fresh));
            let is_last = stream.by_ref().take(BLOCK.max(fresh) as u64).read_to_end(&mut block)? < BLOCK;
            go_on(start + block.len())?;
            if let Some(end) =
                if is_last { Some(block.len()) } else { last_cut(&block[fresh..]).map(|cut| fresh + cut) }
            {
                left_over = block[end..].to_vec();
                block.truncate(end);
                start += end;
                return Ok::<_, Cause>((start - end, block, is_last));
            }
        }
    };
    let mut has_ended = false;
    let blocks = std::iter::from_fn(move || {
        let block = (!has_ended).then(&mut next_block)?;
        has_ended = !matches!(block, Ok((_, _, false)));
        Some(block)
    });
    let parsed = blocks
        .par_bridge()
        .map(|block| block.map(|(start, bytes, _)| (start, bytes.len(), parse(start, &bytes))));
    let mut parsed: Vec<_> = parsed.collect::<Result<_, _>>()?;
    parsed.sort_by_key(|&(start, length, _)| (start, length));
    Ok(parsed.into_iter().map(|block| block.2).collect())
}
