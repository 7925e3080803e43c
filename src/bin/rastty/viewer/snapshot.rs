//! Saving the view as a picture.

use std::io;
use std::path::{Path, PathBuf};

use super::exhibit::Exhibit;
use super::reel::Reel;
use crate::export::{self, Film, paint};
use rastty::Framebuffer;

/// The picture's longer side.
const SIDE: f32 = 1600.0;

/// Draws what the window shows at a higher resolution, into a new PNG in the current folder.
pub fn save(mut exhibit: Exhibit) -> io::Result<PathBuf> {
    let aspect = exhibit.lens.aspect;
    exhibit.covered = 0.0;
    let [width, height] =
        [aspect.min(1.0), aspect.recip().min(1.0)].map(|share| ((SIDE * share) as usize).max(1));
    exhibit.settings.aa = export::still_aa(width * height);
    let stem = Path::new(&exhibit.subject.name).file_stem().unwrap_or_default().to_string_lossy();
    let stem: String =
        stem.chars().take(60).map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).collect();

    let mut picture = Framebuffer::new(width, height);
    let mut reel = Reel::new(exhibit);
    reel.draw(0.0, &mut picture);
    paint::text(&mut picture, |grid| reel.annotate(grid));
    export::file::create_numbered(Path::new(""), &stem, "png", |out| export::png(out, &picture))
}
