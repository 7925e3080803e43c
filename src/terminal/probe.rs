//! Asking a terminal what it can do.

use std::io::Write;
use std::time::{Duration, Instant};

use super::capabilities::{Capabilities, plausible_cell};
use super::platform;
use super::replies::{Piece, Splitter};
use crate::cells::{ColorDepth, printable};

/// Asks where the cursor is. The answer shows that all before it has arrived.
pub(super) const ASK_POSITION: &str = "\x1b[6n";

/// Asks what the device is. Nearly every terminal answers, so it marks the end of other queries.
pub(super) const ASK_DEVICE: &str = "\x1b[c";

/// Terminals that give their name by XTVERSION and have 24-bit colour.
const TRUECOLOR: [&str; 12] = [
    "kitty", "ghostty", "foot", "VTE", "WezTerm", "contour", "iTerm2", "Konsole", "tmux", "mlterm", "mintty",
    "xterm.js",
];

impl Capabilities {
    /// For standard output: asks the terminal if that is one, and otherwise only the environment.
    pub fn detect() -> Self {
        let mut capabilities = Self::from_environment();
        if Self::is_interactive() {
            // What cannot be asked stays as the environment has it.
            let _ = capabilities.ask();
        }
        capabilities
    }

    fn ask(&mut self) -> std::io::Result<()> {
        let Some(mut listener) = platform::Listener::open()? else { return Ok(()) };
        // Some terminals print the queries that they do not know, so the line is wiped after them.
        let mut out = std::io::stdout();
        write!(out, "\x1b7{}\x1b8\x1b[K", self.queries())?;
        out.flush()?;
        let (mut splitter, mut buffer, mut done) = (Splitter::default(), [0; 512], false);
        // A reply that came after the program had ended would be typed into the shell.
        let mut deadline = Instant::now() + Duration::from_millis(if self.remote { 2000 } else { 500 });
        while !done && Instant::now() < deadline {
            let count = listener.read(&mut buffer)?;
            splitter.feed(&buffer[..count], |piece| {
                if let Piece::Reply(reply) = piece {
                    self.learn(reply);
                    done |= is_device(reply);
                    deadline = Instant::now() + Duration::from_secs(1);
                }
            });
        }
        Ok(())
    }

    /// Every query that is safe to send here, with the end mark last.
    pub(super) fn queries(&self) -> String {
        let plain = self.term == "linux" || self.name.as_deref() == Some("Apple_Terminal");
        let queries = [
            // Second device attributes, name, cell size, background, synchronized output
            (!plain, "\x1b[>c\x1b[>q\x1b[16t\x1b]11;?\x1b\\\x1b[?2026$p"),
            // Key releases, sixel colour registers
            (!plain && !self.multiplexed, "\x1b[?u\x1b[?1;1;0S"),
            // An RGB colour, read back. GNU screen would hand this to the terminal around it.
            (!plain && !self.multiplexed, "\x1b[48;2;1;2;3m\x1bP$qm\x1b\\\x1b[0m"),
            // A kitty image of one pixel. tmux and screen would take this for a title.
            (!plain && !self.multiplexed, "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\"),
            (true, ASK_DEVICE),
        ];
        queries.into_iter().filter(|(safe, _)| *safe).map(|(_, query)| query).collect()
    }

    /// Takes in one reply.
    pub(super) fn learn(&mut self, reply: &str) {
        self.answers = true;
        let between = |start, end| reply.strip_prefix(start).and_then(|rest: &str| rest.strip_suffix(end));
        if let Some(name) = reply.strip_prefix("P>|") {
            if TRUECOLOR.iter().any(|known| name.starts_with(known)) {
                self.depth = ColorDepth::Truecolor;
            }
            self.iterm = ["iTerm2", "WezTerm", "mintty"].iter().any(|known| name.starts_with(known));
            self.name = Some(name.chars().map(printable).collect());
        } else if let Some(pen) = between("P1$r", "m") {
            if ["48:2::1:2:3", "48:2:1:2:3", "48;2;1;2;3"].iter().any(|color| pen.contains(color)) {
                self.depth = ColorDepth::Truecolor;
            }
        } else if let Some(color) = reply.strip_prefix("]11;") {
            self.background = x11_color(color).or(self.background);
        } else if let Some(state) = between("[?2026;", "$y") {
            self.synchronized = ["1", "2"].contains(&state);
        } else if let Some((height, width)) = between("[6;", "t").and_then(|size| size.split_once(';')) {
            let size = [width, height].map(|side| side.parse().unwrap_or(0));
            self.cell_size = self.cell_size.or(plausible_cell(size));
        } else if let Some(count) = between("[?1;0;", "S") {
            self.sixel_colors = count.parse().ok();
        } else if let Some(features) = between("[?", "c") {
            self.sixel = features.split(';').skip(1).any(|feature| feature == "4");
        } else if reply == "[>1;95;0c" {
            self.name.get_or_insert_with(|| "Apple_Terminal".into());
        } else {
            self.key_releases |= between("[?", "u").is_some();
            self.kitty |= reply == "_Gi=31;OK";
        }
    }
}

/// Whether a reply answers [`ASK_DEVICE`].
pub(super) fn is_device(reply: &str) -> bool {
    reply.starts_with("[?") && reply.ends_with('c')
}

/// The column, from 1, in a reply to [`ASK_POSITION`].
pub(super) fn column(reply: &str) -> Option<usize> {
    reply.strip_prefix('[')?.strip_suffix('R')?.split_once(';')?.1.parse().ok()
}

/// A colour such as `rgb:ffff/8080/0000`, with one to four digits in a channel.
fn x11_color(text: &str) -> Option<[u8; 3]> {
    let mut channels = text.split_once(':')?.1.split('/').map(|digits| {
        let value = u16::from_str_radix(digits, 16).ok().filter(|_| digits.len() <= 4)?;
        Some((u32::from(value) * 255 / ((1 << (4 * digits.len())) - 1)) as u8)
    });
    Some([channels.next()??, channels.next()??, channels.next()??])
}
