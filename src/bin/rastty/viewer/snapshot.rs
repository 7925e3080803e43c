//! Saving the view as a picture.

use std::io;
use std::path::{Path, PathBuf};

use rastty::{Presenter, Quality, Target};

use crate::export::source::FrameSource;
use crate::export::{file, paint, png};
use crate::view::state::ViewState;
use crate::view::turntable::Turntable;

/// The picture's longer side.
const SIDE: f32 = 1600.0;

/// Draws what the window shows at a higher resolution, into a new PNG in the current folder.
pub fn save(mut view: ViewState) -> io::Result<PathBuf> {
    let aspect = view.projector.aspect;
    view.covered = 0.0;
    view.highlight = None;
    view.controls.hold_at(view.controls.orbit());
    let [width, height] =
        [aspect.min(1.0), aspect.recip().min(1.0)].map(|share| ((SIDE * share) as usize).max(1));

    let stem = Path::new(&view.document.name).file_stem().unwrap_or_default().to_string_lossy();
    let stem: String =
        stem.chars().take(60).map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).collect();

    let mut presenter = Presenter::new();
    let mut turntable = Turntable::new(view);
    turntable.draw(0.0, &mut presenter, Target::Pixels([width, height]), Quality::Still);
    paint::text(presenter.framebuffer_mut(), |grid| turntable.annotate(grid));
    file::create_numbered(Path::new(""), &stem, "png", |out| png::write(out, presenter.framebuffer()))
}
