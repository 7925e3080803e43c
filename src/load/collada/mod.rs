//! COLLADA 1.4 and 1.5, in metres.

mod animation;
mod controllers;
mod document;
mod materials;
mod nodes;
mod primitives;
mod transforms;

use super::context::Context;
use super::error::Cause;
use super::input::Input;
use super::references::FileKind;
use super::{limits, text, xml};
use crate::scene::{Scene, Up};
use document::ColladaDocument;
use nodes::VisualScene;

pub(super) fn read(input: Input, context: &mut Context) -> Result<Scene, Cause> {
    let bytes = input.whole(context.progress)?;
    let text = text::decode(&bytes);
    let root = xml::parse(&text, limits::DEPTH.most)?;
    let document = ColladaDocument::new(&root, text.len());
    context.up = match root.find("asset/up_axis").map(|axis| axis.text()) {
        Some("Z_UP") => Up::Z,
        Some("X_UP") => Up::X,
        _ => Up::Y,
    };
    for image in root.descendants().filter(|element| element.name == "image") {
        materials::file_of(image, context)
            .into_iter()
            .for_each(|file| context.mention(&file, FileKind::Picture));
    }
    let unit = root.find("asset/unit").and_then(|unit| text::number(unit.attribute("meter")?.as_bytes()));
    let unit = unit.map(|unit| unit as f32).filter(|unit| unit.is_normal()).unwrap_or(1.0);

    let placed = VisualScene::read(&document, unit, context)?;
    let clips = animation::clips(&document, &placed).unwrap_or_else(|cause| {
        context.warn(format!("the animations are left out: {cause}"));
        Vec::new()
    });
    Ok(Scene { clips, ..placed.scene })
}
