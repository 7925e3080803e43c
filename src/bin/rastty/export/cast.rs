//! A terminal recording in asciicast v2, with one output event a frame.

use std::io::{self, Write};

use serde_json::json;

use super::{Film, Timing};
use rastty::Framebuffer;
use rastty::Screen;

/// Hides the cursor and turns off wrapping, as the viewer does.
const OPENING: &str = "\x1b[?25l\x1b[?7l";
const CLOSING: &str = "\x1b[m\x1b[?7h\x1b[?25h";

/// Records one loop of `film` on a new `screen`. `frame_done` may stop it with an error.
pub fn write(
    out: &mut dyn Write,
    film: &mut dyn Film,
    mut screen: Screen,
    timing: Timing,
    frame_done: &mut dyn FnMut(usize) -> io::Result<()>,
) -> io::Result<()> {
    let (columns, rows) = (screen.grid().columns(), screen.grid().rows());
    let mut picture = Framebuffer::new(0, 0);
    screen.grid().format().fit(&mut picture, columns, rows);
    writeln!(
        out,
        "{}",
        json!({ "version": 2, "width": columns, "height": rows, "duration": timing.seconds })
    )?;
    for index in 0..timing.frames {
        film.draw(timing.phase(index), &mut picture);
        let frame = String::from_utf8_lossy(screen.update_with_text(&picture, |grid| film.annotate(grid)));
        let opening = if index == 0 { OPENING } else { "" };
        let closing = if index + 1 == timing.frames { CLOSING } else { "" };
        let start = (timing.start(index) * 1e6).round() / 1e6;
        writeln!(out, "{}", json!([start, "o", format!("{opening}{frame}{closing}")]))?;
        frame_done(index + 1)?;
    }
    Ok(())
}
