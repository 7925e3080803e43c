//! Keys that choose among what a file brings: its cameras, lights, variants and fields.

use rastty::View;

use super::controls::CameraAction;
use super::look::toggle;
use super::skeleton::Skeleton;
use super::state::ViewState;
use crate::document::names::next_or_none;
use crate::options::choices::ViewChoice;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AssetAction {
    NextCamera,
    Lights,
    Backdrop,
    NextVariant,
    Skeleton,
    NextField,
}

/// Returns a caption, which may say why nothing has changed.
pub fn apply(action: AssetAction, view: &mut ViewState) -> String {
    let document = &mut view.document;
    let model = document.model.clone();
    let scene = model.scene();
    let numbered =
        |what: &str, index: usize, count: usize, name: &str| format!("{what} {}/{count} {name}", index + 1);
    match action {
        AssetAction::NextCamera if scene.cameras.is_empty() => "it has no cameras of its own".into(),
        AssetAction::NextCamera => {
            document.camera = next_or_none(document.camera, scene.cameras.len());
            view.controls.apply(CameraAction::Reset);
            document.camera.map_or("the opening view".into(), |index| {
                numbered("camera", index, scene.cameras.len(), &scene.cameras[index].name)
            })
        }
        AssetAction::Lights if scene.lights.is_empty() => "it has no lights of its own".into(),
        AssetAction::Lights => {
            let caption =
                toggle(&mut document.uses_own_lights, "the file's own lights", "the file's lights off");
            document.relight();
            caption
        }
        AssetAction::Backdrop if document.panorama.is_none() => "--environment gives it a backdrop".into(),
        AssetAction::Backdrop => {
            toggle(&mut view.settings.backdrop, "the environment as backdrop", "backdrop off")
        }
        AssetAction::NextVariant if scene.variants.is_empty() => "it has no material variants".into(),
        AssetAction::NextVariant => {
            document.model.variant = next_or_none(model.variant, scene.variants.len());
            let named =
                |index: usize| numbered("variant", index, scene.variants.len(), &scene.variants[index].name);
            document.model.variant.map_or("the default materials".into(), named)
        }
        AssetAction::Skeleton if view.skeleton.take().is_some() => "skeleton off".into(),
        AssetAction::Skeleton => {
            view.skeleton = Skeleton::of(scene);
            let what =
                if scene.joints.is_empty() { "the skeleton" } else { "link frames: x red, y green, z blue" };
            if view.skeleton.is_some() { what } else { "it has no bones or joints" }.into()
        }
        AssetAction::NextField => {
            let names = scene.field_names();
            let now = document
                .color_by
                .as_ref()
                .and_then(|by| names.iter().position(|name| name.eq_ignore_ascii_case(&by.name)));
            let next = next_or_none(now, names.len());
            document.color_by = next.map(|index| document.color_by_field(names[index]));
            view.set_view(ViewChoice::Rendered(View::Shaded));
            next.map_or("its own colours".into(), |index| {
                numbered("colour by", index, names.len(), names[index])
            })
        }
    }
}
