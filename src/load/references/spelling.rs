//! The ways in which one file name is spelt on different systems.

use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, UTF_8, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
use unicode_normalization::UnicodeNormalization;

/// Equal for names that differ only in letter case or, as between macOS and the rest, Unicode form.
pub(super) fn fold(name: &str) -> String {
    name.nfc().flat_map(char::to_lowercase).collect()
}

/// What some bytes may say, in each of the common encodings in which they are valid.
pub(super) fn readings(bytes: &[u8]) -> impl Iterator<Item = String> {
    let encodings = [UTF_8, WINDOWS_1252, WINDOWS_1250, WINDOWS_1251, SHIFT_JIS, GBK, BIG5, EUC_KR];
    encodings
        .into_iter()
        .filter_map(|it| it.decode_without_bom_handling_and_without_replacement(bytes))
        .map(Into::into)
}

/// A reference, and what else it may say. Text in an unknown encoding was read as Windows-1252,
/// which keeps every byte.
pub(super) fn alternatives(reference: &str) -> Vec<String> {
    let mut all = vec![reference.to_owned()];
    if let (bytes, _, false) = WINDOWS_1252.encode(reference) {
        all.extend(readings(&bytes).filter(|reading| reading != reference));
    }
    all
}
