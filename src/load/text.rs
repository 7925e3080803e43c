//! Numbers in text formats.

/// Reads a number, also with a decimal comma, or as Windows prints what is not one (`-1.#IND00`).
#[inline]
pub(super) fn number(word: &[u8]) -> Option<f64> {
    fast_float2::parse(word).ok().or_else(|| unusual_number(word))
}

#[cold]
fn unusual_number(word: &[u8]) -> Option<f64> {
    let word = str::from_utf8(word).ok()?.to_ascii_lowercase().replace('\u{2212}', "-");
    if word.contains("1.#") || word.contains("1,#") || word.contains("nan(") {
        return Some(f64::NAN);
    }
    word.trim_end_matches(',').replace(',', ".").parse().ok()
}
