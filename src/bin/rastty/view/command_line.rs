//! The options that give a view back.

use std::fmt::Display;

use rastty::scene::ColorBy;
use rastty::{Orbit, Section, View};

use super::state::ViewState;
use crate::document::contents::Document;
use crate::document::names::argument_for;
use crate::options::choices::{Choice, ViewChoice};
use crate::options::look::{OptionValue, has_occlusion, options_of, usual_options};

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
    add("target", &(target + 0.0).to_array().map(|value| value.to_string()).join(","));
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
    if let Some(comparison) = &document.comparison {
        add("show", &format!("{:?}", comparison.shown).to_lowercase());
    }
    let names = document.groups().names();
    for (option, chosen) in
        [("hide", &document.visibility.hidden), ("translucent", &document.visibility.translucent)]
    {
        (0..names.len())
            .filter(|&group| chosen[group])
            .for_each(|group| add(option, &argument_for(&names, group)));
    }
    model.variant.iter().for_each(|variant| add("variant", &(variant + 1)));
    for (index, joint) in model.scene().joints.iter().enumerate().filter(|(_, joint)| joint.mimic.is_none()) {
        let value = model.pose().joint_value(model.scene(), index);
        if value != joint.clamp(0.0) {
            add("joint", &format_args!("{}={value}", joint.name));
        }
    }
    match &document.color_by {
        Some(ColorBy { name, range, hidden }) => {
            add("color-by", name);
            range.iter().for_each(|[low, high]| add("range", &format_args!("{low},{high}")));
            hidden.iter().for_each(|class| add("hide-class", class));
        }
        None if model.scene().default_field().is_some() || overrides.fields.color_by.is_some() => {
            add("color-by", &"none")
        }
        None => {}
    }

    let switch = |name: &str, on| format!("--{}{name}", if on { "" } else { "no-" });
    let switches = [
        ("ortho", orthographic, overrides.camera.ortho || document.comparison.is_some()),
        ("axes", guides.axes, overrides.inspection.axes),
        ("bounds", guides.bounds, overrides.inspection.bounds),
        ("lights", document.uses_own_lights, overrides.asset.lights),
        ("skeleton", view.skeleton.is_some(), overrides.asset.skeleton),
        ("spin", false, overrides.motion.spin),
    ];
    options.extend(
        switches.into_iter().filter(|&(_, on, asked)| on || asked).map(|(name, on, _)| switch(name, on)),
    );
    let usual = usual_options().zip(options_of(
        &overrides.look.settings(),
        overrides.look.view.unwrap_or(ViewChoice::Rendered(View::Shaded)),
    ));
    for ((name, value), ((_, usual), (_, asked))) in options_of(settings, view.view()).zip(usual) {
        // Other options change the defaults of these.
        let is_implied = (name == "occlusion" && !has_occlusion(settings.shading))
            || (name == "cull" && settings.see_through);
        if value != usual || value != asked || is_implied {
            match value {
                OptionValue::Unset => {}
                OptionValue::Switch(on) => options.push(switch(name, on)),
                OptionValue::Word(word) => options.push(format!("--{name}={word}")),
                OptionValue::Number(number) => options.push(format!("--{name}={number}")),
            }
        }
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
