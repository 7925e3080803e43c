//! STL, binary and text. The stored normals are often zero or wrong, so they are not read.

mod ascii;
mod binary;
mod colors;
mod solids;

pub(super) use binary::count_fits;

use super::context::Context;
use super::error::Cause;
use super::input::Input;
use super::loaded::Counts;
use super::{geometry, numbers, progress, text};
use crate::scene::{Mesh, Scene};
use solids::StlContents;

pub(super) fn read(input: Input, context: &mut Context) -> Result<Scene, Cause> {
    let head = input.piece(0..input.len().min(512))?.into_owned();
    // Binary files often begin with "solid" too. Their count has a zero byte, or else fits.
    let words = text::decode(&head).to_ascii_lowercase();
    let is_text = !count_fits(&head, input.len())
        && !words.contains('\0')
        && (words.contains("solid") || words.contains("facet"));
    let solids = match is_text {
        true => ascii::read(&input.without_mark(context.progress)?, context)?,
        false => binary::read(&head, input, context)?,
    };
    context.progress.report(progress::FINISHING, 0, 1)?;

    let StlContents { origin, positions, corners, faces, names, color } = solids;
    let (triangles, vertices) = (corners.len() as u64 / 3, positions.len() as u64);
    context.count(Counts { triangles, vertices, ..Counts::default() })?;
    let mesh = Mesh { positions, triangles: numbers::regroup(corners), ..Mesh::default() };
    let mut scene = Scene { origin, ..Scene::default() };
    for (solid, mesh) in faces.finish(mesh) {
        let name = names.get(solid as usize).filter(|name| !name.is_empty()).cloned();
        let material = color.map_or_else(|| geometry::plain_material(&mesh), geometry::colored_material);
        scene.add(&name.unwrap_or_else(|| context.stem()), mesh, material);
    }
    Ok(scene)
}
