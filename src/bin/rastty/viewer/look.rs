//! Keys that change the settings, and the words that the status line has for them.

use std::fmt::Arguments;

use super::keys::LookAction;
use rastty::{Cull, Section, Settings, Shading, View};

const LIGHT_STEP: f32 = 15.0;
/// Key presses that take a section across the model.
const SECTION_STEPS: f32 = 50.0;

const SHADINGS: [(Shading, &str); 5] = [
    (Shading::Auto, "auto"),
    (Shading::Flat, "flat"),
    (Shading::Smooth, "smooth"),
    (Shading::Toon, "toon"),
    (Shading::Unlit, "unlit"),
];
const CULLS: [(Cull, &str); 3] = [(Cull::Auto, "auto"), (Cull::On, "on"), (Cull::Off, "off")];
/// The views that have no key of their own come first.
const VIEWS: [(View, &str); 9] = [
    (View::Shaded, "shaded"),
    (View::Defects, "defects"),
    (View::Overhang, "overhang"),
    (View::Objects, "objects"),
    (View::Uv, "uv"),
    (View::Overdraw, "overdraw"),
    (View::Wireframe, "wireframe"),
    (View::Depth, "depth"),
    (View::Normals, "normals"),
];
const VIEWS_WITHOUT_KEY: usize = 6;

pub fn apply(action: LookAction, settings: &mut Settings) {
    let Settings { view, section, .. } = settings;
    match action {
        LookAction::Shading => settings.shading = step(&SHADINGS, settings.shading, 1),
        LookAction::Culling => settings.cull = step(&CULLS, settings.cull, 1),
        LookAction::Wireframe => over_alone_off(&mut settings.wire_overlay, view, View::Wireframe),
        LookAction::Normals => over_alone_off(&mut settings.normal_lines, view, View::Normals),
        LookAction::Depth => *view = if *view == View::Depth { View::Shaded } else { View::Depth },
        LookAction::NextView(by) => *view = step(&VIEWS[..VIEWS_WITHOUT_KEY], *view, by),
        LookAction::Painter => settings.painter ^= true,
        LookAction::Textures => settings.textures ^= true,
        LookAction::Shadows => settings.shadows ^= true,
        LookAction::Occlusion => settings.occlusion ^= true,
        LookAction::Ground => settings.ground ^= true,
        LookAction::Light(right, up) => {
            let yaw = settings.light_yaw + f32::from(right) * LIGHT_STEP;
            settings.light_yaw = (yaw + 180.0).rem_euclid(360.0) - 180.0;
            settings.light_pitch = (settings.light_pitch + f32::from(up) * LIGHT_STEP).clamp(-90.0, 90.0);
        }
        LookAction::SectionAxis => {
            let axis = section.map_or(0, |section| section.axis + 1);
            *section = (axis < 3).then_some(Section { axis, fraction: 0.5, flipped: false });
        }
        LookAction::SectionSide => section.iter_mut().for_each(|section| section.flipped ^= true),
        LookAction::SectionMove(by) => section.iter_mut().for_each(|section| {
            let steps = (section.fraction * SECTION_STEPS).round() + f32::from(by);
            section.fraction = (steps / SECTION_STEPS).clamp(0.0, 1.0);
        }),
    }
}

/// From lines over the surface, to a view of their own, to neither.
fn over_alone_off(over: &mut bool, view: &mut View, alone: View) {
    if *view == alone {
        (*over, *view) = (false, View::Shaded);
    } else if *over {
        (*over, *view) = (false, alone);
    } else {
        *over = true;
    }
}

fn step<T: Copy + PartialEq>(cycle: &[(T, &str)], now: T, by: isize) -> T {
    let at = cycle.iter().position(|&(value, _)| value == now).unwrap_or(0);
    cycle[(at as isize + by).rem_euclid(cycle.len() as isize) as usize].0
}

fn name<T: PartialEq>(cycle: &[(T, &'static str)], now: T) -> &'static str {
    cycle.iter().find(|(value, _)| *value == now).map_or("", |&(_, name)| name)
}

/// Names the settings worth showing, each with whether it differs from the default.
pub fn describe(settings: &Settings, word: &mut dyn FnMut(Arguments, bool)) {
    let usual = Settings::default();
    if settings.view != usual.view {
        word(format_args!("{}", name(&VIEWS, settings.view)), true);
    }
    let switches = [
        ("wires", settings.wire_overlay, usual.wire_overlay),
        ("normal-lines", settings.normal_lines, usual.normal_lines),
        ("textures", settings.textures, usual.textures),
        ("shadows", settings.shadows, usual.shadows),
        ("occlusion", settings.occlusion, usual.occlusion),
        ("ground", settings.ground, usual.ground),
    ];
    for (name, on, _) in switches.into_iter().filter(|(_, on, usually)| on != usually) {
        word(format_args!("{}{name}", if on { "" } else { "no-" }), true);
    }
    if (settings.light_yaw, settings.light_pitch) != (usual.light_yaw, usual.light_pitch) {
        word(format_args!("light:{:.0},{:.0}", settings.light_yaw, settings.light_pitch), true);
    }
    word(format_args!("cull:{}", name(&CULLS, settings.cull)), settings.cull != usual.cull);
    word(format_args!("{}", if settings.painter { "painter" } else { "z-buffer" }), settings.painter);
    word(format_args!("shading:{}", name(&SHADINGS, settings.shading)), settings.shading != usual.shading);
}
