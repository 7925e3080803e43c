//! Parting a terminal's replies from its keys.
//!
//! crossterm hides some replies, turns others into keystrokes and lets one swallow the keys after
//! it. So replies are taken out of the input first, and crossterm reads only keys and the mouse.

const ESC: u8 = 0x1b;

/// The Esc key in the form that cannot be the start of something else.
const ESC_KEY: &[u8] = b"\x1b[27u";

/// No reply is this long.
const LONGEST: usize = 512;

/// A piece of input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum InputPiece<'a> {
    /// Bytes of keys or of the mouse.
    Keys(&'a [u8]),
    /// A reply, without its ESC and its string terminator, such as `[?62;4c`.
    Reply(&'a str),
}

/// Holds a sequence until it is whole, however the link has cut it up.
#[derive(Default)]
pub(super) struct Splitter {
    pending: Vec<u8>,
}

impl Splitter {
    /// Takes the bytes of one read.
    pub(super) fn feed(&mut self, bytes: &[u8], mut take: impl FnMut(InputPiece)) {
        // Alt and its key come in one read, so an ESC at the end of the last was a key or a cut.
        if self.holds_escape() && bytes.first().is_some_and(|byte| !b"[O]P_".contains(byte)) {
            self.release_escape(&mut take);
        }
        for &byte in bytes {
            self.push(byte, &mut take);
        }
    }

    /// Whether it holds a lone ESC, which may be the key or the start of a sequence.
    pub(super) fn holds_escape(&self) -> bool {
        self.pending == [ESC]
    }

    /// Takes a lone ESC for the key.
    pub(super) fn release_escape(&mut self, mut take: impl FnMut(InputPiece)) {
        self.pending.clear();
        take(InputPiece::Keys(ESC_KEY));
    }

    fn push(&mut self, byte: u8, take: &mut impl FnMut(InputPiece)) {
        let reply = |bytes| InputPiece::Reply(std::str::from_utf8(bytes).unwrap_or_default());
        self.pending.push(byte);
        match self.pending[..] {
            [ESC] | [ESC, b'[' | b'O' | b']' | b'P' | b'_'] => return,
            [ESC, ESC] => {
                self.pending.pop();
                return take(InputPiece::Keys(ESC_KEY));
            }
            [ESC, b'[', ..] if self.pending.len() < LONGEST && (0x20..0x40).contains(&byte) => return,
            [ESC, b'[', ref body @ ..] if is_reply(body) => take(reply(&self.pending[1..])),
            [ESC, b'[', ref body @ .., b'u'] if let Some(key) = in_base_layout(body) => {
                take(InputPiece::Keys(key.as_bytes()))
            }
            [ESC, b']', b'0'..=b'9', ..] | [ESC, b'P', b'0'..=b'9' | b'>', ..] | [ESC, b'_', b'G', ..] => {
                match self.pending[1..] {
                    [ref body @ .., ESC, b'\\'] | [ref body @ .., 0x07] => take(reply(body)),
                    [.., ESC, _] => return self.restart(&[ESC, byte], take),
                    [.., ESC | 0x20..] if self.pending.len() < LONGEST => return,
                    _ => return self.restart(&[byte], take),
                }
            }
            // A sequence that is cut off by a control code is dropped, but Ctrl-C must still work.
            [ESC, _, _, ..] if byte < 0x20 || self.pending.len() >= LONGEST => {
                return self.restart(&[byte], take);
            }
            _ => take(InputPiece::Keys(&self.pending)),
        }
        self.pending.clear();
    }

    fn restart(&mut self, bytes: &[u8], take: &mut impl FnMut(InputPiece)) {
        self.pending.clear();
        bytes.iter().for_each(|&byte| self.push(byte, take));
    }
}

/// Whether what follows `ESC [` is a whole reply. No key begins with `?` or `>`.
fn is_reply(body: &[u8]) -> bool {
    matches!(body, [b'?' | b'>', .., b'@'..=b'~'] | [b'0'..=b'9', .., b'R' | b't' | b'n' | b'y'])
}

/// A key of kitty's protocol, `code:shifted:base;rest`, as the Latin key in its place. crossterm
/// drops that one, and so would miss Ctrl-C and WASD on a Cyrillic or Greek layout.
fn in_base_layout(body: &[u8]) -> Option<String> {
    let body = str::from_utf8(body).ok()?;
    let (codes, rest) = body.split_at(body.find(';').unwrap_or(body.len()));
    let mut codes = codes.split(':');
    let is_latin = codes.next()?.parse::<u32>().ok()? < 0x250;
    codes.nth(1).filter(|_| !is_latin).map(|base| format!("\x1b[{base}{rest}u"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split<'a>(reads: impl IntoIterator<Item = &'a [u8]>) -> (String, Vec<String>) {
        let (mut splitter, mut keys, mut replies) = (Splitter::default(), Vec::new(), Vec::new());
        for read in reads {
            splitter.feed(read, |piece| match piece {
                InputPiece::Keys(bytes) => keys.extend_from_slice(bytes),
                InputPiece::Reply(reply) => replies.push(reply.to_owned()),
            });
        }
        (String::from_utf8(keys).unwrap(), replies)
    }

    #[test]
    fn replies_and_keys_are_parted_wherever_the_reads_are_cut() {
        let input = "w\x1b[12;3Ré\x1b[?2026;2$y\x1b[1;2A\x1b]11;rgb:c0c0/0/0\x07\x1bP>|kitty(0.26.5)\x1b\\\
                     \x1b[<0;5;6M\x1b_Gi=1;OK\x1b\\\x1bOP\x1b[6;16;8t\x1b[?62;cq";
        let replies = [
            "[12;3R",
            "[?2026;2$y",
            "]11;rgb:c0c0/0/0",
            "P>|kitty(0.26.5)",
            "_Gi=1;OK",
            "[6;16;8t",
            "[?62;c",
        ];
        for length in 1..=input.len() {
            let (keys, found) = split(input.as_bytes().chunks(length));
            assert_eq!(keys, "wé\x1b[1;2A\x1b[<0;5;6M\x1bOPq", "in reads of {length}");
            assert_eq!(found, replies, "in reads of {length}");
        }
    }

    #[test]
    fn a_key_of_another_alphabet_becomes_the_latin_one_in_its_place() {
        assert_eq!(split([&b"\x1b[1089::99;5u\x1b[1094::119u"[..]]).0, "\x1b[99;5u\x1b[119u");
        assert_eq!(split([&b"\x1b[122::119;1:3u"[..]]).0, "\x1b[122::119;1:3u");
    }

    #[test]
    fn esc_before_a_reply_or_a_later_key_is_the_key() {
        assert_eq!(split([&b"\x1b\x1b[1;1R"[..]]), ("\x1b[27u".into(), vec!["[1;1R".into()]));
        assert_eq!(split([&b"\x1b"[..], b"q"]).0, "\x1b[27uq");
        assert_eq!(split([&b"\x1bq"[..]]).0, "\x1bq");
    }

    #[test]
    fn a_reply_that_never_ends_does_not_swallow_ctrl_c_or_the_next_reply() {
        assert_eq!(split([&b"\x1b]11;rgb\x03\x1b[?1;\x03"[..]]).0, "\x03\x03");
        assert_eq!(split([&b"\x1bP1$r\x1b[1;1R"[..]]).1, ["[1;1R"]);
    }
}
