//! Asking a terminal what it can do.

use std::io::Write;
use std::time::{Duration, Instant};

use rastty::ColorDepth;
use rastty::load::printable;

use super::capabilities::{Capabilities, plausible_cell};
use super::platform;
use super::replies::{InputPiece, Splitter};

/// Asks where the cursor is. The answer shows that all before it has arrived.
pub(super) const ASK_POSITION: &str = "\x1b[6n";

/// Asks what the device is. Nearly every terminal answers, so it marks the end of other queries.
pub(super) const ASK_DEVICE: &str = "\x1b[c";

/// Asks for the size of a cell in pixels.
pub(super) const ASK_CELL_SIZE: &str = "\x1b[16t";

/// Terminals that give their name by XTVERSION and have 24-bit colour.
const TRUECOLOR: [&str; 13] = [
    "Zellij", "kitty", "ghostty", "foot", "VTE", "WezTerm", "contour", "iTerm2", "Konsole", "tmux", "mlterm",
    "mintty", "xterm.js",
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
        let asked = Instant::now();
        let mut deadline = asked + Duration::from_millis(if self.remote { 2000 } else { 500 });
        while !done && Instant::now() < deadline {
            let count = listener.read(&mut buffer)?;
            splitter.feed(&buffer[..count], |piece| {
                if let InputPiece::Reply(reply) = piece {
                    self.learn(reply);
                    self.round_trip.get_or_insert(asked.elapsed());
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
            // Second device attributes, name, cell size, synchronized output
            (!plain, "\x1b[>c\x1b[>q\x1b[16t\x1b[?2026$p"),
            // The background. GNU screen asks the terminal around it, and answers after the end mark.
            (
                !plain && !self.term.starts_with("screen") && self.name.as_deref() != Some("screen"),
                "\x1b]11;?\x1b\\",
            ),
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
            self.name = Some(printable(name));
            self.multiplexed |= ["tmux", "Zellij"].iter().any(|known| name.starts_with(known));
        } else if let Some(pen) = between("P1$r", "m") {
            if ["48:2::1:2:3", "48:2:1:2:3", "48;2;1;2;3"].iter().any(|color| pen.contains(color)) {
                self.depth = ColorDepth::Truecolor;
            } else if self.depth == ColorDepth::Ansi16 && (pen.contains("48;5;") || pen.contains("48:5:")) {
                self.depth = ColorDepth::Ansi256;
            }
        } else if let Some(color) = reply.strip_prefix("]11;") {
            self.background = x11_color(color).or(self.background);
        } else if let Some(state) = between("[?2026;", "$y") {
            self.synchronized = ["1", "2"].contains(&state);
        } else if let Some((height, width)) = between("[6;", "t").and_then(|size| size.split_once(';')) {
            let size = [width, height].map(|side| side.parse().unwrap_or(0));
            self.tells_cell_size |= plausible_cell(size).is_some();
            self.cell_size = plausible_cell(size).or(self.cell_size);
        } else if let Some(count) = between("[?1;0;", "S") {
            self.sixel_colors = count.parse().ok();
        } else if let Some(features) = between("[?", "c") {
            self.sixel = features.split(';').skip(1).any(|feature| feature == "4");
        } else if let Some(model) = between("[>", "c") {
            self.learn_model(model);
        } else {
            self.key_releases |= between("[?", "u").is_some();
            self.kitty |= reply == "_Gi=31;OK";
        }
    }

    /// Some terminals that give no name are known by their second device attributes.
    fn learn_model(&mut self, attributes: &str) {
        let numbers: Vec<u32> = attributes.split(';').map(|number| number.parse().unwrap_or(0)).collect();
        let (name, depth) = match numbers[..] {
            [1, 95, 0] => ("Apple_Terminal".into(), self.depth),
            [61 | 65, version @ (5000..), 1] => (format!("VTE({version})"), ColorDepth::Truecolor),
            // It says in TERM whether the terminal around it has 256 colours, and reduces them badly if not.
            [83, version, 0] if self.term.contains("256") => {
                (format!("screen({version})"), ColorDepth::Ansi256)
            }
            [83, version, 0] => (format!("screen({version})"), ColorDepth::Ansi16),
            _ => return,
        };
        self.multiplexed |= name.starts_with("screen");
        self.name = Some(name);
        self.depth = depth;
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

#[cfg(test)]
mod tests {
    use super::*;
    use rastty::{Mode, Runs};

    fn environment(variables: &str) -> Capabilities {
        let pairs = || variables.split(' ').filter_map(|pair| pair.split_once('='));
        Capabilities::from_variables(|name| pairs().find(|pair| pair.0 == name).map(|pair| pair.1.into()))
    }

    /// Replies arrive a few bytes at a time.
    fn detected(variables: &str, replies: &str) -> Capabilities {
        let (mut found, mut splitter) = (environment(variables), Splitter::default());
        for read in replies.as_bytes().chunks(3) {
            splitter.feed(read, |piece| match piece {
                InputPiece::Reply(reply) => found.learn(reply),
                InputPiece::Keys(keys) => panic!("{keys:?} would act as a key"),
            });
        }
        found
    }

    fn extra_modes(found: &Capabilities) -> Vec<Mode> {
        let extras = [Mode::Sextant, Mode::Octant, Mode::Kitty, Mode::Sixel, Mode::Iterm];
        extras.into_iter().filter(|&mode| found.shows(mode)).collect()
    }

    // These replies were recorded from the terminals. As over SSH, only TERM is set.

    #[test]
    fn xterm_379_as_a_vt340() {
        let found = detected(
            "TERM=xterm",
            "\x1b[>19;379;0c\x1bP>|XTerm(379)\x1b\\\x1b]11;rgb:ffff/ffff/ffff\x1b\\\x1b[?2026;0$y\
             \x1b[?1;0;256S\x1bP1$r0;48:2::1:2:3m\x1b\\\x1b[?63;1;2;4;6;9;15;16;22;28c",
        );
        assert_eq!((found.depth, found.background), (ColorDepth::Truecolor, Some([255; 3])));
        assert_eq!((extra_modes(&found), found.sixel_colors), (vec![Mode::Sixel], Some(256)));
        assert_eq!((found.synchronized, found.key_releases), (false, platform::REPORTS_KEY_RELEASES));
    }

    #[test]
    fn kitty_0_26() {
        let found = detected(
            "TERM=xterm-256color",
            "\x1b[>1;4000;26c\x1bP>|kitty(0.26.5)\x1b\\\x1b[6;20;9t\x1b]11;rgb:0000/0000/0000\x1b\\\
             \x1b[?2026;2$y\x1b[?0u\x1bP1$r48:2:1:2:3m\x1b\\\x1b_Gi=31;OK\x1b\\\x1b[?62;c",
        );
        assert_eq!((found.depth, found.cell_size), (ColorDepth::Truecolor, Some([9, 20])));
        assert_eq!(extra_modes(&found), [Mode::Sextant, Mode::Kitty]);
        assert!(found.synchronized && found.key_releases);
        assert_eq!(found.modes(None)[..3], [Mode::Half, Mode::Blocks, Mode::Kitty]);
        assert_eq!(
            [true, false].map(|is_fast| found.best_mode(is_fast)),
            [Some(Mode::Kitty), Some(Mode::Blocks)]
        );
        assert_eq!(
            found.format(None, None).glyphs,
            rastty::Glyphs { sextants: true, wedges: true, octants: false }
        );
    }

    #[test]
    fn vte_0_70() {
        let found = detected(
            "TERM=xterm-256color",
            "\x1b[>65;7006;1c\x1b]11;rgb:0000/0000/0000\x1b\\\x1b[?2026;4$y\x1b[?1;1S\x1bP0$r\x1b\\\x1b[?65;1;9c",
        );
        assert_eq!((found.depth, found.synchronized), (ColorDepth::Truecolor, false));
        assert_eq!(extra_modes(&found), [Mode::Sextant]);
    }

    #[test]
    fn mlterm_3_9() {
        let found = detected(
            "TERM=mlterm",
            "\x1b[>24;279;0c\x1b[6;22;10t\x1b]11;rgb:ffff/ffff/ffff\x1b\\\x1b[?2026;0$y\x1b[?1;0;1024S\
             \x1bP1$r0;48;5;16m\x1b\\\x1b[?63;1;2;3;4;6;7;15;18;22;29c",
        );
        assert_eq!((found.depth, extra_modes(&found)), (ColorDepth::Ansi256, vec![Mode::Sixel]));
    }

    #[test]
    fn tmux_3_3() {
        let found = detected("TERM=tmux-256color", "\x1b[>84;0;0c\x1bP>|tmux 3.3a\x1b\\\x1b[?1;2c");
        let format = found.format(None, None);
        assert_eq!(
            (format.depth, format.runs, format.tmux),
            (ColorDepth::Truecolor, Runs::RepeatedAscii, true)
        );
        assert_eq!(extra_modes(&found), []);
    }

    #[test]
    fn gnu_screen_4_9_in_a_truecolor_terminal() {
        let found = detected("TERM=screen.xterm-256color COLORTERM=truecolor", "\x1b[>83;40900;0c\x1b[?1;2c");
        let format = found.format(None, None);
        assert_eq!((format.depth, format.runs, format.tmux), (ColorDepth::Ansi256, Runs::Spelled, false));
        assert!(!found.queries().contains("]11;"));
    }

    #[test]
    fn gnu_screen_under_another_name_is_known_by_its_variable_or_its_reply() {
        for (variables, replies) in
            [("TERM=xterm-256color STY=1", ""), ("TERM=xterm-256color", "\x1b[>83;40900;0c")]
        {
            let format = detected(variables, replies).format(None, None);
            assert_eq!((format.runs, format.tmux), (Runs::Spelled, false), "{variables}");
        }
    }

    #[test]
    fn zellij_is_a_multiplexer_whose_claim_of_sixel_says_nothing() {
        for variables in ["TERM=xterm-256color ZELLIJ=0", "TERM=xterm-256color"] {
            let found = detected(variables, "\x1b[>0;4401;1c\x1bP>|Zellij(4401)\x1b\\\x1b[?62;4c");
            assert!(found.multiplexed && !found.format(None, None).tmux && extra_modes(&found).is_empty());
        }
        assert!(environment("ZELLIJ=0 SSH_TTY=/dev/pts/1").hides_link);
    }

    #[test]
    fn a_cell_is_as_the_terminal_says_and_never_as_the_ssh_of_windows_does() {
        for (replies, window, cell) in [
            ("", [120, 30, 640, 480], None),
            ("", [80, 24, 720, 480], Some([9, 20])),
            ("\x1b[6;19;9t", [120, 30, 600, 480], Some([9, 19])),
        ] {
            let mut found = detected("TERM=xterm", replies);
            found.take_window_size(window);
            assert_eq!(found.cell_size, cell);
        }
    }

    #[test]
    fn rxvt_unicode_9_30() {
        let found = detected("TERM=rxvt-unicode-256color", "\x1b[>85;95;0c\x1b[?2026;0$y\x1b[?1;2c");
        assert_eq!((found.depth, found.name, found.background), (ColorDepth::Ansi256, None, None));
    }

    #[test]
    fn without_replies_the_environment_decides() {
        for (variables, mode, depth) in [
            ("TERM=xterm", Mode::Half, ColorDepth::Ansi256),
            ("TERM=ansi", Mode::Half, ColorDepth::Ansi16),
            ("TERM=xterm-256color LANG=de_DE.utf8", Mode::Half, ColorDepth::Ansi256),
            ("TERM=xterm COLORTERM=24bit", Mode::Half, ColorDepth::Truecolor),
            ("TERM=xterm-kitty NO_COLOR=1", Mode::Half, ColorDepth::None),
            ("TERM=xterm-kitty NO_COLOR=", Mode::Half, ColorDepth::Truecolor),
            ("TERM=xterm-kitty LC_ALL=C LANG=en_GB.UTF-8", Mode::Ascii, ColorDepth::Truecolor),
            ("TERM=xterm LANG=en_US.ISO-8859-1", Mode::Ascii, ColorDepth::Ansi256),
            ("TERM=screen-256color STY=1 COLORTERM=truecolor", Mode::Half, ColorDepth::Ansi256),
            ("TERM=linux COLORTERM=truecolor", Mode::Half, ColorDepth::Console),
            ("TERM=dumb", Mode::Ascii, ColorDepth::None),
        ] {
            let format = environment(variables).format(None, None);
            assert_eq!((format.mode, format.depth), (mode, depth), "{variables}");
        }
    }

    #[test]
    fn terminals_that_print_unknown_queries_get_only_the_oldest() {
        for variables in ["TERM=linux", "TERM=xterm-256color TERM_PROGRAM=Apple_Terminal"] {
            assert_eq!(environment(variables).queries(), ASK_DEVICE);
        }
    }

    #[test]
    fn no_input_upsets_detection_or_outlasts_ctrl_c() {
        let pieces =
            "\x1b \x1b[ \x1b] \x1bP \x1b_G \x1b\\ \x07 ? > | ; 6 11; rgb: / 0 99999999999 é c t R $y S";
        let (pieces, mut random): (Vec<_>, _) = (pieces.split(' ').collect(), fastrand::Rng::with_seed(1));
        for _ in 0..3000 {
            let input: String =
                (0..40).flat_map(|_| random.choice(&pieces).copied()).chain(["\x03"]).collect();
            let (mut found, mut splitter, mut last_key) = (environment(""), Splitter::default(), None);
            for read in input.as_bytes().chunks(random.usize(1..9)) {
                splitter.feed(read, |piece| match piece {
                    InputPiece::Reply(reply) => found.learn(reply),
                    InputPiece::Keys(keys) => last_key = keys.last().copied(),
                });
            }
            assert_eq!(last_key, Some(3), "{input:?}");
            assert!(found.format(None, None).cell_size.iter().all(|&side| side > 0));
        }
    }

    #[test]
    fn nonsense_in_a_reply_is_ignored() {
        let found =
            detected("TERM=xterm", "\x1b[6;0;0t\x1b[6;99999;1t\x1b]11;rgb:fffff/0/0\x07\x1b]11;rgb:/0/0\x07");
        assert_eq!((found.cell_size, found.background), (None, None));
    }
}
