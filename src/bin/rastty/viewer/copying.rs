//! The key that copies the command line for the present picture.

use rastty::load::printable;
use rastty::{Mode, Style};

use super::state::{Notice, Viewer};
use crate::session::{Flow, InputContext};
use crate::view::command_line::{options_for, quoted};

/// The options that shape the picture and that no key changes, which a copied command line repeats.
const FIXED_OPTIONS: &[&str] = &[
    "config",
    "no-config",
    "texture",
    "aa",
    "background",
    "overhang-angle",
    "color",
    "no-legend",
    "environment",
    "uv-layout",
    "scene",
    "allow-folder",
];

impl Viewer {
    pub(super) fn copy_command(&mut self, context: &InputContext) -> Flow {
        let is_chosen = |mode: &Mode| *mode != Mode::Half || !context.format.thin_lines;
        let mode = Some(context.format.mode).filter(is_chosen).map(|mode| format!("--mode={}", mode.name()));
        let typed = FIXED_OPTIONS.iter().flat_map(|name| self.loader.options.typed(name));
        let arguments = self.playlist.current().arguments.iter().cloned().chain(typed);
        let options = match &self.behind_layout {
            Some((_, material)) => vec![format!("--uv-layout={}", material + 1)],
            None => options_for(&self.view),
        };
        let arguments =
            arguments.chain(options).chain(mode).chain(self.shows_collision().then(|| "--collision".into()));
        let line =
            printable(arguments.fold("rastty".to_owned(), |line, argument| line + " " + &quoted(&argument)));
        self.notice = Some(Notice::new(format!("copied: {line}"), Style::ACCENT));
        self.copied = Some(line.clone());
        Flow::Copy(line)
    }
}
