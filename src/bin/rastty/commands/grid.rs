//! `--grid` with `--print` or `-o`: a contact sheet.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::document::loader::Loader;
use crate::export::mosaic::Mosaic;
use crate::export::plan::ExportPlan;
use crate::messages::usage;
use crate::options::look::LookOptions;
use crate::options::output::{OutputKind, OutputOptions};
use crate::view::thumbnail::{ContactSheet, THUMBNAIL_CELLS, ThumbnailLayout};

/// The cells of a thumbnail in an image, from the size that is liked to the least that is offered.
const IMAGE_CELLS: [[usize; 2]; 3] = [[28, 11], [16, 7], [10, 4]];

pub fn write(
    paths: &[PathBuf],
    output: &OutputOptions,
    look: &LookOptions,
    loader: &Loader,
) -> Result<ExitCode> {
    let mut plan = ExportPlan::new(output, look.aa)?;
    let mut all_read = true;
    let mut write_sheet = |plan: &mut ExportPlan, paths, layout| {
        let mut sheet = ContactSheet::new(paths, loader, layout, look.settings().background);
        sheet.fill();
        all_read &= !sheet.were_read.contains(&false);
        plan.write(&mut sheet)
    };
    let too_many = || usage(format!("{} thumbnails do not fit in one picture of that size", paths.len()));
    let across = (Mosaic(plan.target()).cells()[0] / THUMBNAIL_CELLS[0]).max(1);
    if output.frames.size.or(output.frames.pixels).is_some() {
        let layout = ThumbnailLayout::holding(Mosaic(plan.target()), paths.len()).ok_or_else(too_many)?;
        write_sheet(&mut plan, paths, layout)?;
    } else if output.output.is_none() {
        // The scrollback takes any number, a row at a time.
        plan.resize([across * THUMBNAIL_CELLS[0], THUMBNAIL_CELLS[1]])?;
        let layout = ThumbnailLayout { mosaic: Mosaic(plan.target()), counts: [across, 1] };
        paths.chunks(across).try_for_each(|row| write_sheet(&mut plan, row, layout))?;
    } else {
        let is_image = matches!(output.output, Some((_, OutputKind::Png | OutputKind::Pam)));
        let across = if is_image { (paths.len() as f32).sqrt().ceil() as usize } else { across };
        let counts = [across, paths.len().div_ceil(across)];
        let sizes = if is_image { &IMAGE_CELLS[..] } else { &[THUMBNAIL_CELLS] };
        let fits = |cells: &[usize; 2]| plan.resize([0, 1].map(|axis| counts[axis] * cells[axis])).is_ok();
        sizes.iter().any(fits).then_some(()).ok_or_else(too_many)?;
        let layout = ThumbnailLayout { mosaic: Mosaic(plan.target()), counts };
        write_sheet(&mut plan, paths, layout)?;
    }
    Ok(if all_read { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
