//! What the status line says of a view.

use std::fmt;

use rastty::{Cull, Style};

use super::state::ViewState;
use crate::options::choices::Choice;
use crate::options::look::{OptionValue, options_of, usual_options};
use crate::session::FrameMetrics;
use crate::ui::numbers::{Rounded, ShortCount};
use crate::ui::status::{Priority, StatusLine};

/// The size, the count of what is drawn, and the switches that are not as usual.
pub fn describe(view: &ViewState, metrics: &FrameMetrics, line: &mut StatusLine) {
    let ViewState { document, settings, .. } = view;
    if document.stated.is_some() || document.comparison.is_some() {
        line.add(format_args!(" {}", document.dimensions()), Style::PANEL, Priority::Middle);
    }
    let stats = metrics.stats;
    let points = document.stated.map_or(0, |(_, counts)| counts.points as usize);
    if stats.triangles > 0 || points == 0 {
        let about = if stats.simplified { "~" } else { "" };
        let [drawn, total] = [stats.triangles_drawn, stats.triangles].map(ShortCount);
        let priority = if metrics.frames_per_second > 0.0 && settings.cull == Cull::Auto {
            Priority::Low
        } else {
            Priority::Middle
        };
        line.add(format_args!(" {about}{drawn}/{total} tris "), Style::PANEL, priority);
    }
    if points > 0 {
        line.add(format_args!(" {} points ", ShortCount(points)), Style::PANEL, Priority::Middle);
    }
    let model = &document.model;
    if model.up != model.scene().up {
        line.add(format_args!("up:{}", Choice::name(model.up)), Style::ACCENT, Priority::High);
    }
    if view.controls.camera().orthographic {
        line.add("ortho", Style::ACCENT, Priority::High);
    }
    for ((name, value), (_, usual)) in options_of(settings, view.view()).zip(usual_options()) {
        let text = fmt::from_fn(|out| match value {
            OptionValue::Unset => Ok(()),
            OptionValue::Word(word) if name == "view" => out.write_str(word),
            OptionValue::Word(word) => write!(out, "{name}:{word}"),
            OptionValue::Number(number) => write!(out, "{name}:{}", Rounded(number.into())),
            OptionValue::Switch(on) => write!(out, "{}{name}", if on { "" } else { "no-" }),
        });
        if value != usual {
            line.add(text, Style::ACCENT, Priority::High);
        } else if name == "cull" {
            line.add(text, Style::DIM, Priority::Spare);
        }
    }
}
