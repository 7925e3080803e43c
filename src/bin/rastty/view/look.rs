//! Keys that change the settings, and the captions that say what they have done.

use rastty::{Cull, Section, Settings, View};

use crate::options::choices::{Choice, ViewChoice};
use crate::options::look::POINT_SIZES;

const LIGHT_STEP: f32 = 15.0;
/// Key presses that take a section across the model.
const SECTION_STEPS: f32 = 50.0;
/// The views that have no key of their own.
const OTHER_VIEWS: [ViewChoice; 7] = [
    ViewChoice::Rendered(View::Shaded),
    ViewChoice::Rendered(View::Defects),
    ViewChoice::Rendered(View::Overhang),
    ViewChoice::Thickness,
    ViewChoice::Rendered(View::Objects),
    ViewChoice::Rendered(View::Uv),
    ViewChoice::Rendered(View::Overdraw),
];
const POINT_SIZE_STEP: f32 = std::f32::consts::SQRT_2;

/// What a key asks of the settings. Pairs of steps count right and up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LookAction {
    Shading,
    Wireframe,
    Depth,
    Normals,
    NextView(isize),
    NextChannel,

    Edges,
    PointSize(i8),
    Culling,
    Painter,
    Textures,
    Shadows,
    Occlusion,
    Ground,
    Light(i8, i8),
    SectionAxis,
    SectionSide,
    SectionMove(i8),
}

/// Changes the settings, and returns a caption unless a reading on the screen says it all.
pub fn apply(action: LookAction, settings: &mut Settings) -> Option<String> {
    let Settings { view, section, .. } = settings;
    let caption = match action {
        LookAction::Shading => step("shading", &mut settings.shading),
        // There the first press has to take the far side away.
        LookAction::Culling if settings.see_through => {
            settings.cull = match settings.cull {
                Cull::On => Cull::Front,
                Cull::Front => Cull::Off,
                _ => Cull::On,
            };
            explained("culling", settings.cull)
        }
        LookAction::Culling => step("culling", &mut settings.cull),
        LookAction::Wireframe if *view == View::Wireframe && !settings.see_through => {
            settings.see_through = true;
            settings.cull = Cull::Off;
            "see-through wireframe: hidden lines stay, so that culling shows".into()
        }
        LookAction::Wireframe => {
            if std::mem::take(&mut settings.see_through) {
                settings.cull = Cull::Auto;
            }
            match cycle_lines(&mut settings.wire_overlay, view, View::Wireframe) {
                true => "wires over the surface".into(),
                false => explained_view(*view),
            }
        }
        LookAction::Normals => match cycle_lines(&mut settings.normal_lines, view, View::Normals) {
            true => "normals as lines: where each vertex faces".into(),
            false => explained_view(*view),
        },
        LookAction::Depth => {
            *view = if *view == View::Depth { View::Shaded } else { View::Depth };
            explained_view(*view)
        }
        LookAction::NextView(by) => {
            let views =
                std::iter::successors(Some(ViewChoice::Rendered(*view)), |&view| Some(view_after(view, by)));
            *view = views.skip(1).find(|&view| view != ViewChoice::Thickness)?.rendered();
            explained_view(*view)
        }
        LookAction::NextChannel => {
            let views = ViewChoice::CHOICES.iter().map(|choice| choice.0.rendered());
            let mut channels = views.filter(|view| matches!(view, View::Channel(_)));
            if matches!(view, View::Channel(_)) {
                channels.find(|channel| channel == view);
            }
            *view = channels.next().unwrap_or(View::Shaded);
            explained_view(*view)
        }
        LookAction::Edges => toggle(
            settings.edges.get_or_insert_default(),
            "lines along creases and silhouettes",
            "edge lines off",
        ),
        LookAction::PointSize(by) => {
            let steps = settings.point_size.log(POINT_SIZE_STEP).round() + f32::from(by);
            settings.point_size = (steps / 2.0).exp2().clamp(*POINT_SIZES.start(), *POINT_SIZES.end());
            format!("point size ×{:.2}", settings.point_size)
        }
        LookAction::Painter => toggle(
            &mut settings.painter,
            "painter's algorithm: triangles far to near, which fails where they cross",
            "z-buffer: the nearest surface wins at each sample",
        ),
        LookAction::Textures => toggle(&mut settings.textures, "textures on", "textures off"),
        LookAction::Shadows => toggle(&mut settings.shadows, "shadows from the key light", "shadows off"),
        LookAction::Occlusion => {
            toggle(&mut settings.occlusion, "ambient occlusion: pockets are darker", "ambient occlusion off")
        }
        LookAction::Ground => toggle(&mut settings.ground, "a ground that catches the shadow", "ground off"),
        LookAction::Light(right, up) => {
            let yaw = settings.light_yaw + f32::from(right) * LIGHT_STEP;
            settings.light_yaw = (yaw + 180.0).rem_euclid(360.0) - 180.0;
            settings.light_pitch = (settings.light_pitch + f32::from(up) * LIGHT_STEP).clamp(-90.0, 90.0);
            format!(
                "key light {:.0}° right of the camera, {:.0}° above",
                settings.light_yaw, settings.light_pitch
            )
        }
        LookAction::SectionAxis => {
            let axis = section.map_or(0, |section| section.axis + 1);
            *section = (axis < 3).then_some(Section { axis, fraction: 0.5, flipped: false });
            return section.is_none().then(|| "section off".into());
        }
        LookAction::SectionSide => {
            section.as_mut()?.flipped ^= true;
            "the other side of the section".into()
        }
        LookAction::SectionMove(by) => {
            let fraction = &mut section.as_mut()?.fraction;
            *fraction =
                (((*fraction * SECTION_STEPS).round() + f32::from(by)) / SECTION_STEPS).clamp(0.0, 1.0);
            return None;
        }
    };
    Some(caption)
}

/// From lines over the surface, to a view of their own, to neither. Says whether they are over it.
fn cycle_lines(over: &mut bool, view: &mut View, alone: View) -> bool {
    let was_alone = *view == alone;
    if was_alone || *over {
        *view = if was_alone { View::Shaded } else { alone };
    }
    *over = !*over && !was_alone;
    *over
}

/// Flips a switch, and returns the caption for its new state.
pub fn toggle(switch: &mut bool, on: &str, off: &str) -> String {
    *switch ^= true;
    if *switch { on } else { off }.to_owned()
}

fn step(what: &str, choice: &mut impl Choice) -> String {
    *choice = choice.following();
    explained(what, *choice)
}

pub fn explained(what: &str, choice: impl Choice) -> String {
    format!("{what} {}. {}", choice.name(), choice.meaning())
}

fn explained_view(view: View) -> String {
    explained("view", ViewChoice::Rendered(view))
}

/// The next or the previous of the views that have no key of their own.
pub fn view_after(view: ViewChoice, by: isize) -> ViewChoice {
    let at = OTHER_VIEWS.iter().position(|&other| other == view).unwrap_or(0) as isize;
    OTHER_VIEWS[(at + by).rem_euclid(OTHER_VIEWS.len() as isize) as usize]
}
