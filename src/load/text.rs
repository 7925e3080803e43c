//! Words and numbers in text formats.

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use super::error::{Cause, excerpt};

/// The bytes of text that are worth a job of their own. A fuzzer's short inputs are cut too.
const PIECE: usize = if cfg!(fuzzing) { 64 } else { 1 << 18 };

/// Bytes as text: UTF-8, or what a byte order mark says. A line that is neither is taken as
/// Windows-1252, which is the likeliest and keeps every byte for a later guess.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if Encoding::for_bom(bytes).is_some() {
        return UTF_8.decode(bytes).0;
    }
    let strictly = |bytes| UTF_8.decode_without_bom_handling_and_without_replacement(bytes);
    strictly(bytes).unwrap_or_else(|| {
        let lines = bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
        lines
            .map(|line| strictly(line).unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(line).0))
            .collect::<String>()
            .into()
    })
}

/// Cuts text, from `start` on, into pieces of whole lines for threads.
pub(super) fn pieces(text: &[u8], mut start: usize) -> Vec<Range<usize>> {
    let mut pieces = Vec::new();
    while start < text.len() {
        let least = text.len().min(start + PIECE);
        let end = line_end(&text[least..]).map_or(text.len(), |cut| least + cut);
        pieces.push(start..end);
        start = end;
    }
    pieces
}

pub(super) fn line_end(text: &[u8]) -> Option<usize> {
    memchr::memchr2(b'\n', b'\r', text)
}

/// The lines that are not blank, without the space around them.
pub(super) fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    std::iter::from_fn(move || {
        text = text.trim_ascii_start();
        let line = text.split_off(..line_end(text).unwrap_or(text.len()))?;
        Some(line.trim_ascii_end()).filter(|line| !line.is_empty())
    })
}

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

    pub fn bytes_read(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    /// Takes the next `count` lines that are not blank, if there are so many.
    pub fn split_off_lines(&mut self, count: usize) -> Option<Self> {
        let mut rest = self.rest;
        for _ in 0..count {
            rest = Some(rest.trim_ascii_start()).filter(|rest| !rest.is_empty())?;
            rest = &rest[line_end(rest).unwrap_or(rest.len())..];
        }
        let taken =
            Self::starting_at(&self.text[..self.text.len() - rest.len()], self.text.len() - self.rest.len());
        self.rest = rest;
        Some(taken)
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

    /// The same, but quicker for a few plain digits, such as an index.
    #[inline]
    pub fn likely_whole_number(&mut self) -> Result<f64, Cause> {
        self.rest = self.rest.trim_ascii_start();
        match leading_digits(self.rest) {
            Some((value, rest)) if rest.first().is_none_or(u8::is_ascii_whitespace) => {
                self.rest = rest;
                Ok(value.into())
            }
            _ => self.number(),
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

/// The value of the one to eight digits that some text begins with, and what follows them. They are
/// read as one word, as a loop would mispredict its end.
#[inline]
pub(super) fn leading_digits(text: &[u8]) -> Option<(u32, &[u8])> {
    const ONES: u64 = u64::MAX / 255;
    let digits = u64::from_le_bytes(*text.first_chunk()?) ^ (ONES * u64::from(b'0'));
    // A byte above 9 has its top bit set, or gets it.
    let length = ((digits | digits.wrapping_add(ONES * 0x76)) & (ONES << 7)).trailing_zeros() / 8;
    let digits = digits.checked_shl(64 - 8 * length)?;
    let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100) + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some((fours as u32 * 10_000 + (fours >> 32) as u32, &text[length as usize..]))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leading_digits_are_read_up_to_any_other_byte() {
        for digits in ["0", "7", "42", "00900", "1234567", "99999999"] {
            for next in (0..=255).filter(|byte: &u8| !byte.is_ascii_digit()) {
                let text = [digits.as_bytes(), &[next], b"12345678"].concat();
                assert_eq!(leading_digits(&text), Some((digits.parse().unwrap(), &text[digits.len()..])));
                assert_eq!(leading_digits(&text[digits.len()..]), None);
            }
        }
    }
}
