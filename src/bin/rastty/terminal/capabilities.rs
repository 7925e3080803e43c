//! What a terminal can do, as far as the environment tells.

use std::io::IsTerminal;
use std::time::Duration;

use rastty::{ColorDepth, Format, Glyphs, Mode, Runs};

use super::platform;

/// A mode that the user has asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ModeChoice {
    Fixed(Mode),
    /// The sharpest that the terminal and the link can carry.
    Best,
}

impl ModeChoice {
    pub fn fixed(self) -> Option<Mode> {
        if let Self::Fixed(mode) = self { Some(mode) } else { None }
    }
}

/// What a terminal can do.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Capabilities {
    /// Columns and rows, if there is a terminal.
    pub size: Option<[usize; 2]>,
    /// The value of `TERM`.
    pub term: String,
    /// The name and version that the terminal gives.
    pub name: Option<String>,
    /// Whether it has answered any query.
    pub answers: bool,
    /// How long [`Capabilities::detect`] waited for the first answer.
    pub round_trip: Option<Duration>,
    /// Whether it is at the far end of SSH.
    pub remote: bool,
    /// Whether tmux, GNU screen or Zellij stands between.
    pub multiplexed: bool,
    /// Whether that runs at this end of SSH, and so answers in the terminal's place.
    pub hides_link: bool,
    /// Its colours, whatever `NO_COLOR` says.
    pub depth: ColorDepth,
    /// Whether `NO_COLOR` is set.
    pub no_color: bool,
    /// Whether it takes UTF-8 and draws block characters one column wide.
    pub unicode: bool,
    /// Whether it can hold a frame back until that is whole.
    pub synchronized: bool,
    /// Whether it can report the release of keys.
    pub key_releases: bool,
    /// A cell's width and height in pixels.
    pub cell_size: Option<[u16; 2]>,
    /// Whether the terminal itself has told that.
    pub tells_cell_size: bool,
    /// The colour of its background.
    pub background: Option<[u8; 3]>,
    /// Whether it takes kitty's graphics protocol.
    pub kitty: bool,
    /// Whether it takes sixels.
    pub sixel: bool,
    /// Whether it takes iTerm2's inline images.
    pub iterm: bool,
    /// Its sixel colour registers.
    pub sixel_colors: Option<u16>,
}

/// The window's size in pixels that Windows' own `ssh` sends, whatever the terminal.
const MADE_UP_WINDOW: [u16; 2] = [640, 480];

type VersionNumber = [u32; 2];

/// Terminals that draw sextants, wedges and octants themselves, whatever the font, and from which version.
const DRAWN_GLYPHS: [(&str, [Option<VersionNumber>; 3]); 6] = [
    ("kitty", [Some([0, 19]), Some([0, 20]), Some([0, 40])]),
    ("ghostty", [Some([0, 0]), Some([1, 0]), Some([1, 2])]),
    ("foot", [Some([1, 7]), Some([1, 10]), Some([1, 20])]),
    ("vte", [Some([6000, 0]), Some([6000, 0]), Some([7800, 0])]),
    ("wezterm", [Some([0, 0]), None, None]),
    ("contour", [Some([0, 0]), None, None]),
];

impl Capabilities {
    /// What the environment tells. It sends no query and never waits, so it suits pipes and files.
    pub fn from_environment() -> Self {
        let mut capabilities = Self::from_variables(|name| std::env::var(name).ok());
        capabilities.measure();
        capabilities
    }

    /// Whether standard output is a terminal that can run the viewer.
    pub fn is_interactive() -> bool {
        std::io::stdout().is_terminal() && !std::env::var("TERM").is_ok_and(|term| term == "dumb")
    }

    pub(super) fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Self {
        let get = |name| variable(name).filter(|value| !value.is_empty());
        let term = get("TERM").unwrap_or_default();
        let program = get("TERM_PROGRAM").or_else(|| get("LC_TERMINAL")).unwrap_or_default();
        let begins = |names: &[&str]| names.iter().any(|name| term.starts_with(name));
        // The innermost of these cannot be told from the variables, but its replies tell later.
        let multiplexer = [("TMUX", "tmux"), ("ZELLIJ", "Zellij"), ("STY", "screen")]
            .into_iter()
            .find_map(|(variable, name)| get(variable).map(|_| name));
        let multiplexed = begins(&["screen", "tmux"]) || multiplexer.is_some();
        let truecolor = get("COLORTERM").is_some_and(|value| ["truecolor", "24bit"].contains(&&*value))
            || get("WT_SESSION").is_some()
            || ["iTerm.app", "iTerm2", "WezTerm", "vscode", "ghostty", "tmux"].contains(&&*program)
            || begins(&["xterm-kitty", "xterm-ghostty", "alacritty", "foot", "wezterm", "contour", "st-"])
            || term.ends_with("-direct");
        // GNU screen hands on the variables of the terminal around it, but not its colours.
        let truecolor = truecolor && (get("STY").is_none() || get("TMUX").is_some());
        let depth = match &*term {
            "dumb" | "vt52" | "vt100" | "vt102" | "vt220" => ColorDepth::None,
            "linux" => ColorDepth::Console,
            // With no terminal named, the picture is bound for a file or a preview.
            _ if truecolor || term.is_empty() => ColorDepth::Truecolor,
            // Nearly all that call themselves plain xterm have 256 too.
            _ if term.contains("256color") || term == "xterm" => ColorDepth::Ansi256,
            _ => ColorDepth::Ansi16,
        };
        // With no locale at all, as in most containers, the terminal is far more often UTF-8 than not.
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(get);
        let utf8 = locale.is_none_or(|locale| locale.to_lowercase().replace('-', "").contains("utf8"));
        let background = get("COLORFGBG").and_then(|colors| colors.rsplit(';').next()?.parse::<u8>().ok());
        let remote = get("SSH_CONNECTION").or_else(|| get("SSH_TTY")).is_some();
        Self {
            name: multiplexer
                .or((program == "Apple_Terminal").then_some("Apple_Terminal"))
                .map(str::to_owned),
            remote,
            multiplexed,
            hides_link: remote && multiplexer.is_some(),
            depth,
            no_color: get("NO_COLOR").is_some(),
            unicode: utf8 && depth != ColorDepth::None,
            key_releases: platform::REPORTS_KEY_RELEASES,
            background: background.map(|index| if matches!(index, 7 | 15) { [255; 3] } else { [0; 3] }),
            iterm: !multiplexed && ["iTerm.app", "iTerm2", "WezTerm"].contains(&&*program),
            term,
            ..Self::default()
        }
    }

    /// Reads the window's size anew. The terminal's own word on the size of a cell comes first.
    pub(super) fn measure(&mut self) {
        platform::window_size().into_iter().for_each(|size| self.take_window_size(size));
    }

    pub(super) fn take_window_size(&mut self, [columns, rows, width, height]: [u16; 4]) {
        if columns == 0 || rows == 0 {
            return;
        }
        self.size = Some([columns, rows].map(|count| usize::from(count).min(Format::MAX_CELLS)));
        if !self.tells_cell_size && [width, height] != MADE_UP_WINDOW {
            self.cell_size = plausible_cell([width / columns, height / rows]).or(self.cell_size);
        }
    }

    /// The terminal's name in lower case, and the first two numbers of its version.
    fn identity(&self) -> (String, VersionNumber) {
        let name = self.name.as_deref().unwrap_or_default().to_lowercase();
        let (name, version) = name.split_once([' ', '(']).unwrap_or((&name, ""));
        let mut numbers =
            version.split(|c: char| !c.is_ascii_digit()).map(|number| number.parse().unwrap_or(0));
        (name.to_owned(), [0; 2].map(|_| numbers.next().unwrap_or(0)))
    }

    /// Whether the terminal is known to show a mode.
    pub fn shows(&self, mode: Mode) -> bool {
        let colored = !self.no_color && self.depth != ColorDepth::None;
        match mode {
            Mode::Ascii => true,
            Mode::Half => self.unicode,
            Mode::Blocks | Mode::Quad | Mode::Braille => self.unicode && self.depth != ColorDepth::Console,
            Mode::Sextant => self.glyphs().sextants,
            Mode::Octant => self.glyphs().octants,
            Mode::Kitty => colored && self.kitty,
            // tmux and Zellij claim sixel whatever the terminal around them can show.
            Mode::Sixel => colored && self.sixel && !self.multiplexed,
            Mode::Iterm => colored && self.iterm,
            _ => false,
        }
    }

    /// The modes that it is known to show, and `also`, in the order that a key steps through them:
    /// from half blocks to the sharpest cells, to real pixels, and then to the rest.
    pub fn modes(&self, also: Option<Mode>) -> Vec<Mode> {
        let first = [Some(Mode::Half), Some(Mode::Blocks), self.image_mode()];
        let rest = Mode::ALL.into_iter().filter(|&mode| !first.contains(&Some(mode)));
        first
            .into_iter()
            .flatten()
            .chain(rest)
            .filter(|&mode| self.shows(mode) || also == Some(mode))
            .collect()
    }

    pub fn mode_after(&self, mode: Mode, also: Option<Mode>) -> Mode {
        let modes = self.modes(also);
        *modes.iter().skip_while(|&&known| known != mode).nth(1).unwrap_or(&modes[0])
    }

    /// Its best way to show real pixels.
    fn image_mode(&self) -> Option<Mode> {
        [Mode::Kitty, Mode::Iterm, Mode::Sixel].into_iter().find(|&mode| self.shows(mode))
    }

    /// The sharpest mode that it shows, with or without real pixels. `None` stands for its usual one.
    pub fn best_mode(&self, allows_pixels: bool) -> Option<Mode> {
        self.image_mode().filter(|_| allows_pixels).or(self.shows(Mode::Blocks).then_some(Mode::Blocks))
    }

    pub fn has_sharper_than(&self, mode: Mode) -> bool {
        matches!(mode, Mode::Half | Mode::Blocks) && self.best_mode(true).is_some_and(|best| best != mode)
    }

    fn glyphs(&self) -> Glyphs {
        let (name, version) = self.identity();
        let known = DRAWN_GLYPHS.iter().find(|(known, _)| *known == name).filter(|_| self.unicode);
        let [sextants, wedges, octants] = known
            .map_or([false; 3], |(_, since)| since.map(|since| since.is_some_and(|since| version >= since)));
        Glyphs { sextants, octants, wedges }
    }

    /// The format to draw in, where `None` leaves the choice to the terminal.
    pub fn format(&self, mode: Option<Mode>, depth: Option<ColorDepth>) -> Format {
        let (name, _) = self.identity();
        let tmux = name == "tmux" || (self.multiplexed && name.is_empty());
        let defaults = Format::default();
        Format {
            mode: mode.unwrap_or(if self.unicode { Mode::Half } else { Mode::Ascii }),
            depth: match depth {
                Some(ColorDepth::Ansi16) if self.depth == ColorDepth::Console => self.depth,
                Some(depth) => depth,
                None if self.no_color => ColorDepth::None,
                None => self.depth,
            },
            cell_size: self.cell_size.unwrap_or(defaults.cell_size),
            background: self.background.unwrap_or(defaults.background),
            unicode: self.unicode && mode != Some(Mode::Ascii),
            glyphs: self.glyphs(),
            thin_lines: mode != Some(Mode::Half) && self.shows(Mode::Braille),
            tmux,
            runs: match &*name {
                "tmux" | "xterm" => Runs::RepeatedAscii,
                "kitty" | "foot" | "ghostty" | "wezterm" | "vte" => Runs::Repeated,
                // Erasing may not leave the background colour there.
                _ if self.multiplexed => Runs::Spelled,
                _ => Runs::Erased,
            },
            sixel_colors: self.sixel_colors.unwrap_or(defaults.sixel_colors),
            // xterm crops a larger image.
            sixel_side: if name == "xterm" { 1000 } else { defaults.sixel_side },
        }
    }
}

/// A cell size, unless it is the zero or the nonsense of a terminal that does not know.
pub(super) fn plausible_cell(size @ [width, height]: [u16; 2]) -> Option<[u16; 2]> {
    ((2..=128).contains(&width) && (width..=4 * width).contains(&height)).then_some(size)
}
