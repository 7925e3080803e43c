//! ZBrush keeps vertex colours in comments: `#MRGB`, and then eight hexadecimal digits for each.

use std::borrow::Cow;
use std::fmt::Write;

use super::lines::{Statements, keyword};

const MARK: &str = "#MRGB ";

/// Rewrites a file that has such comments so that its `v` statements hold the colours.
pub(super) fn into_vertices(text: Cow<str>) -> Cow<str> {
    let digits =
        |start: usize| text[start + MARK.len()..].split_ascii_whitespace().next().unwrap_or_default();
    let words = memchr::memmem::find_iter(text.as_bytes(), MARK)
        .flat_map(|start| digits(start).as_bytes().chunks_exact(8));
    let colors: Vec<_> =
        words.filter_map(|word| u32::from_str_radix(str::from_utf8(word).ok()?, 16).ok()).collect();
    if colors.is_empty() {
        return text;
    }
    let (mut rewritten, mut colors) = (String::with_capacity(text.len()), colors.into_iter());
    for statement in Statements::new(&text) {
        rewritten.push_str(&statement);
        if let ("v", rest) = keyword(&statement)
            && let Some([_mask, r, g, b]) = colors.next().map(u32::to_be_bytes)
            && rest.split_ascii_whitespace().count() == 3
        {
            let [r, g, b] = [r, g, b].map(|byte| f32::from(byte) / 255.0);
            let _ = write!(rewritten, " {r:.4} {g:.4} {b:.4}");
        }
        rewritten.push('\n');
    }
    rewritten.into()
}
