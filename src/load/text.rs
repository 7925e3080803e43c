//! Words and numbers in text formats.

use super::Cause;
use super::error::excerpt;

/// Reads text word by word, whatever its line ends.
#[derive(Clone)]
pub(super) struct Words<'a> {
    text: &'a [u8],
    rest: &'a [u8],
}

impl<'a> Words<'a> {
    pub fn starting_at(text: &'a [u8], start: usize) -> Self {
        Self { text, rest: &text[start..] }
    }

    pub fn bytes_left(&self) -> usize {
        self.rest.len()
    }

    /// The next word, which has to be a number.
    #[inline]
    pub fn number(&mut self) -> Result<f64, Cause> {
        self.rest = self.rest.trim_ascii_start();
        match fast_float2::parse_partial(self.rest) {
            Ok((value, length)) if self.rest.get(length).is_none_or(u8::is_ascii_whitespace) => {
                self.rest = &self.rest[length..];
                Ok(value)
            }
            _ => self.unusual_number(),
        }
    }

    #[cold]
    fn unusual_number(&mut self) -> Result<f64, Cause> {
        let word = self.next().unwrap_or_default();
        unusual_number(word).ok_or_else(|| match self.rest {
            [] => Cause::Truncated("it ends where a number should be".into()),
            _ => self.malformed(&format!("{} is not a number", excerpt(word))),
        })
    }

    /// Takes the next word if it is one of `choices`, in any letter case.
    pub fn next_is(&mut self, choices: &[&str]) -> bool {
        let mut ahead = self.clone();
        let word = ahead.next().unwrap_or_default();
        let found = choices.iter().any(|choice| word.eq_ignore_ascii_case(choice.as_bytes()));
        if found {
            *self = ahead;
        }
        found
    }

    /// Whether the line has no more words.
    #[inline]
    pub fn at_line_end(&self) -> bool {
        matches!(self.rest.iter().find(|&&byte| byte != b' ' && byte != b'\t'), None | Some(b'\n' | b'\r'))
    }

    /// Takes what is left of the line, but not its end.
    #[inline]
    pub fn rest_of_line(&mut self) -> &'a [u8] {
        let end = self.rest.iter().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(self.rest.len());
        self.rest.split_off(..end).unwrap_or_default().trim_ascii()
    }

    /// Takes the words up to the end of the line, or up to `keyword` if that comes first.
    pub fn name_before(&mut self, keyword: &str) -> &'a [u8] {
        let start = self.rest;
        while !self.at_line_end() && !self.clone().next_is(&[keyword]) {
            self.next();
        }
        start[..start.len() - self.rest.len()].trim_ascii()
    }

    /// An error that names the line that was reached.
    pub fn malformed(&self, problem: &str) -> Cause {
        let read = &self.text[..self.text.len() - self.rest.len()];
        let ends = |end| memchr::memchr_iter(end, read).count();
        Cause::Malformed(format!("line {}: {problem}", 1 + ends(b'\n').max(ends(b'\r'))))
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        self.rest = self.rest.trim_ascii_start();
        let end = self.rest.iter().position(u8::is_ascii_whitespace).unwrap_or(self.rest.len());
        self.rest.split_off(..end).filter(|word| !word.is_empty())
    }
}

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
