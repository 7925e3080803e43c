//! A terminal recording in asciicast v2, with one output event a frame and one that ends it.

use std::io::{self, Write};

use rastty::{Presenter, Quality, Screen, Target};
use serde_json::json;

use super::source::{FrameSource, Timing};

/// Hides the cursor and turns off wrapping, as the viewer does.
const OPENING: &str = "\x1b[?25l\x1b[?7l";
const CLOSING: &str = "\x1b[m\x1b[?7h\x1b[?25h";

/// Records one loop of `source` on a new `screen`.
pub fn write(
    out: &mut dyn Write,
    source: &mut dyn FrameSource,
    presenter: &mut Presenter,
    mut screen: Screen,
    timing: Timing,
    frame_done: &dyn Fn(usize),
) -> io::Result<()> {
    let (columns, rows) = (screen.grid().columns(), screen.grid().rows());
    let target = Target::Cells(*screen.grid().format(), [columns, rows]);
    // The cursor ends under the picture, where a player leaves its prompt.
    let ending = format!("{CLOSING}\x1b[{rows};1H\r\n");
    writeln!(
        out,
        "{}",
        json!({ "version": 2, "width": columns, "height": rows, "duration": timing.seconds })
    )?;
    for index in 0..timing.frames {
        source.draw(timing.phase(index), presenter, target, Quality::Loop);
        let frame = String::from_utf8_lossy(
            screen.update_with_text(presenter.framebuffer(), |grid| source.annotate(grid)),
        );
        let opening = if index == 0 { OPENING } else { "" };
        let start = (timing.start(index) * 1e6).round() / 1e6;
        writeln!(out, "{}", json!([start, "o", format!("{opening}{frame}")]))?;
        frame_done(index + 1);
    }
    // The last frame has its time on the screen first.
    writeln!(out, "{}", json!([timing.seconds, "o", ending]))
}
