//! The name and the start of a file, from which its format is told.

use std::path::Path;

use super::text;

pub(super) struct Probe<'a> {
    /// The start of the file.
    pub bytes: &'a [u8],
    /// The size of the whole.
    pub length: usize,
    /// The start as text in lower case, without leading space.
    pub text: String,
    pub extension: String,
}

/// In lower case, and looking past `.gz`.
pub(super) fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.').map_or("", |parts| parts.1).to_owned()
}

impl<'a> Probe<'a> {
    pub fn new(name: &Path, bytes: &'a [u8], length: usize) -> Self {
        let text = text::decode(bytes).trim_start().to_ascii_lowercase();
        Self { bytes, length, text, extension: extension(name) }
    }

    pub fn first_word(&self) -> &str {
        self.text.split_ascii_whitespace().next().unwrap_or_default()
    }

    /// Where the first zero is, if one comes early.
    pub fn first_zero(&self) -> Option<usize> {
        self.text.chars().take(1024).position(|c| c == '\0')
    }

    pub fn is_text(&self) -> bool {
        // Some writers end a text with a string's terminator.
        self.first_zero().is_none_or(|place| place + 1 >= self.bytes.len())
    }

    /// Whether a line begins with one of these words.
    pub fn has_line(&self, keywords: &[&str]) -> bool {
        let mut first_words = self.text.split(['\n', '\r']).filter_map(|line| line.split_whitespace().next());
        // A plain search is much quicker than splitting, and mostly finds nothing.
        keywords.iter().any(|keyword| self.text.contains(keyword))
            && first_words.any(|word| keywords.contains(&word))
    }

    /// The name of an XML document's outermost element, or nothing.
    pub fn xml_root(&self) -> &str {
        let mut rest = self.text.as_str();
        while let Some(tag) = rest.strip_prefix('<') {
            if !tag.starts_with(['?', '!']) {
                return tag.split([' ', '\t', '\n', '\r', '>', '/']).next().unwrap_or_default();
            }
            let after =
                tag.split_once(if tag.starts_with("!--") { "-->" } else { ">" }).unwrap_or_default().1;
            rest = &after[after.find('<').unwrap_or(0)..];
        }
        ""
    }

    /// The name of a ZIP archive's first entry.
    pub fn first_zip_entry(&self) -> Option<&[u8]> {
        let length = self.bytes.strip_prefix(b"PK\x03\x04")?.get(22..)?.first_chunk()?;
        self.bytes[28..].get(2..2 + usize::from(u16::from_le_bytes(*length)))
    }
}
