//! The options that give a view back.

use std::fmt::Display;

use rastty::{Orbit, Section, Settings};

use super::state::ViewState;
use crate::document::contents::Document;
use crate::options::choices::Choice;
use crate::options::look::{OptionValue, has_occlusion, options_of};

/// Every option that the view needs, also to undo what the user's preferences would do to it.
pub fn options_for(view: &ViewState) -> Vec<String> {
    let ViewState { document, settings, guides, .. } = view;
    let Document { model, overrides, playback, .. } = document;
    let mut options = Vec::new();
    let mut add = |name: &str, value: &dyn Display| options.push(format!("--{name}={value}"));

    // These are the camera's own numbers, so nothing is lost to rounding.
    let Orbit { yaw, pitch, distance, target, fov, orthographic } = view.controls.orbit();
    add("yaw", &yaw);
    add("pitch", &pitch);
    add("distance", &distance);
    add("target", &format_args!("{},{},{}", target.x, target.y, target.z));
    if fov != Orbit::default().fov || overrides.camera.fov.is_some() {
        add("fov", &fov);
    }
    if model.up != model.scene().up || overrides.camera.up.is_some() {
        add("up", &model.up.name());
    }
    if let Some(Section { axis, fraction, flipped }) = settings.section {
        let side = if flipped { "-" } else { "" };
        let axis = ['x', 'y', 'z'][axis];
        match overrides.inspection.section_at {
            Some((_, at)) if !(0.0..=1.0).contains(&fraction) => {
                add("section-at", &format_args!("{side}{axis}={at}"))
            }
            _ => add("section", &format_args!("{side}{axis}={fraction}")),
        }
    }
    if !model.scene().clips.is_empty() {
        let (clip, seconds) = playback.moment();
        add("animation", &clip.map_or("none".into(), |clip| (clip + 1).to_string()));
        add("time", &seconds);
    }
    match &document.comparison {
        Some(comparison) => add("show", &format!("{:?}", comparison.shown).to_lowercase()),
        None => (0..model.hidden.len()).filter(|&object| model.hidden[object]).for_each(|object| {
            add("hide", &document.object_argument(object));
        }),
    }

    let switch = |name: &str, on| format!("--{}{name}", if on { "" } else { "no-" });
    let switches = [
        ("ortho", orthographic, overrides.camera.ortho || document.comparison.is_some()),
        ("axes", guides.axes, overrides.inspection.axes),
        ("bounds", guides.bounds, overrides.inspection.bounds),
        ("spin", false, overrides.motion.spin),
    ];
    options.extend(
        switches.into_iter().filter(|&(_, on, asked)| on || asked).map(|(name, on, _)| switch(name, on)),
    );
    let usual = options_of(&Settings::default()).zip(options_of(&overrides.look.settings()));
    for ((name, value), ((_, usual), (_, asked))) in options_of(settings).zip(usual) {
        let is_implied_off = name == "occlusion" && !has_occlusion(settings.shading);
        options.extend((value != usual || value != asked || is_implied_off).then(|| match value {
            OptionValue::Switch(on) => switch(name, on),
            OptionValue::Word(word) => format!("--{name}={word}"),
            OptionValue::Number(number) => format!("--{name}={number}"),
        }));
    }
    options
}

/// An argument as a shell takes it.
pub fn quoted(argument: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_=.,/:+@".contains(c) || (cfg!(windows) && c == '\\');
    if !argument.is_empty() && argument.chars().all(is_plain) {
        argument.to_owned()
    } else if cfg!(windows) {
        format!("\"{argument}\"")
    } else {
        format!("'{}'", argument.replace('\'', "'\\''"))
    }
}
