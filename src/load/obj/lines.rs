//! The lines of OBJ and MTL files, as people's tools really write them.

use std::borrow::Cow;

/// Yields each statement, whatever the line ends, with continued lines joined and comments removed.
pub(super) struct Statements<'a> {
    rest: &'a str,
    /// The number of the line that was read last.
    pub line: usize,
}

impl<'a> Statements<'a> {
    pub fn new(text: &'a str) -> Self {
        // Some writers leave a string's terminator, or DOS's end of file.
        Self { rest: text.trim_end_matches(['\0', '\x1a']), line: 0 }
    }

    pub fn bytes_left(&self) -> usize {
        self.rest.len()
    }

    fn next_line(&mut self) -> &'a str {
        let text = self.rest;
        let stop = |found: Option<usize>| found.unwrap_or(text.len());
        let mut end = stop(memchr::memchr3(b'\n', b'\r', b'#', text.as_bytes()));
        let mut line = &text[..end];
        if text[end..].starts_with('#') {
            end = stop(memchr::memchr2(b'\n', b'\r', text.as_bytes()));
            line = without_comment(&text[..end]);
        }
        self.rest = text[end..].strip_prefix("\r\n").or(text.get(end + 1..)).unwrap_or_default();
        self.line += 1;
        line.trim_ascii()
    }
}

impl<'a> Iterator for Statements<'a> {
    type Item = Cow<'a, str>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.rest.is_empty() {
            return None;
        }
        let mut statement = Cow::from(self.next_line());
        while statement.ends_with('\\') && !self.rest.is_empty() {
            let joined = statement.to_mut();
            joined.pop();
            joined.extend([" ", self.next_line()]);
        }
        Some(statement)
    }
}

/// A `#` inside a word is no comment (`-1.#IND`), and nor is the one in 3ds Max's `Material #25`.
fn without_comment(line: &str) -> &str {
    let is_comment = |&at: &usize| {
        let (before, after) = (&line[..at], &line[at + 1..]);
        let numbers_a_name = after.starts_with(|c: char| c.is_ascii_digit())
            && before.trim_ascii_start().starts_with(['u', 'n', 'm', 'o', 'g']);
        let ends_a_number = before.ends_with(|c: char| c.is_ascii_digit())
            && before.trim_ascii_start().starts_with(['v', 'f']);
        ends_a_number || (!numbers_a_name && before.as_bytes().last().is_none_or(u8::is_ascii_whitespace))
    };
    &line[..memchr::memchr_iter(b'#', line.as_bytes()).find(is_comment).unwrap_or(line.len())]
}

/// Splits a statement into its keyword and the rest.
pub(super) fn keyword(statement: &str) -> (&str, &str) {
    let end = statement.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(statement.len());
    (&statement[..end], statement[end..].trim_ascii())
}
