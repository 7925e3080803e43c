//! What the colours of a view stand for, along the top of the picture.

use crate::ui::numbers::place;
use glam::Vec2;
use rastty::WireDetail;
use rastty::analysis::thickness_color;
use rastty::color::to_byte;
use rastty::scene::{Class, Legend};
use rastty::{Stats, Style, View};

use super::state::ViewState;
use crate::document::coloring::ColorKey;
use crate::ui::labels::{Labels, ink};
use crate::ui::numbers::coordinate;

/// The most classes that are named over the picture. The panel lists all.
const MOST_CLASSES: usize = 8;

pub fn draw_legends(view: &ViewState, stats: &Stats, labels: &mut Labels) {
    let document = &view.document;
    if document.overrides.inspection.no_legend {
        return;
    }
    let unit = document.unit_suffix();
    let [left, mut row] = labels.corner;
    if let Some(comparison) = &document.comparison {
        comparison.legend(view.projector.aspect, &unit, labels);
        row += 1;
    }
    let scale = |labels: &mut Labels, title: &str, ends: [String; 2], color: &dyn Fn(f32) -> [u8; 3]| {
        labels.color_scale(row, format_args!("{title} {}", ends[0]), &ends[1], color)
    };
    let field = document.color_by.as_ref().map_or("", |by| &by.name);
    match (view.settings.view, document.color_key()) {
        (View::Defects, _) => {
            document.defects.get().iter().for_each(|defects| defects.legend(labels.grid, row))
        }
        (View::Depth, _) => {
            let Some([near, far]) = stats.depth_range.map(|range| range.map(|end| document.rounded(end)))
            else {
                return;
            };
            let grey = |share: f32| [to_byte(1.0 - 0.8 * share); 3];
            scale(labels, "depth: near", [near.to_string(), format!("{far}{unit} far")], &grey);
        }
        (View::Overdraw, _) => {
            let mut at = labels.grid.text(left, row, " layers ", Style::PANEL);
            for (count, color) in (1..).zip(rastty::OVERDRAW_COLORS) {
                let more = if count == rastty::OVERDRAW_COLORS.len() { '+' } else { ' ' };
                at = labels.grid.text(
                    at,
                    row,
                    format_args!(" {count}{more}"),
                    Style { foreground: [0; 3], background: Some(color) },
                );
            }
        }
        (View::Shaded, Some(ColorKey::Thickness { range, thinnest })) => {
            let [low, high] = range.map(|end| document.rounded(end));
            let at = scale(labels, "wall", [low.to_string(), format!("{high}{unit}")], &thickness_color);
            let wall = thinnest
                .as_ref()
                .map(|wall| (document.rounded(wall.thickness), wall.ends[0].midpoint(wall.ends[1])));
            if let Some((thickness, middle)) = wall {
                labels.grid.text(
                    at,
                    row,
                    format_args!(
                        " thinnest {thickness} at {} ",
                        place(
                            middle + document.model.scene().origin,
                            document.model.bounds().size().max_element().into()
                        )
                    ),
                    ink(thickness_color(0.0)),
                );
            }
        }
        (View::Shaded, Some(&ColorKey::Field(Legend::Scale { low, high }))) => {
            // Enough digits to tell the two ends apart, however far from zero they are.
            let ends = [low, high].map(|end| coordinate(end, 300.0 * (high - low).abs() as f32));
            scale(labels, field, ends, &Legend::scale_color);
        }
        (View::Shaded, Some(ColorKey::Field(Legend::Classes(classes)))) => {
            labels.grid.text(left, row, format_args!(" {field} "), Style::PANEL);
            let room = MOST_CLASSES.min(labels.rows / 2);
            for (row, class) in (row + 1..).zip(classes).take(room) {
                let at = labels.grid.text(left, row, " ■", ink(class.color));
                labels.grid.text(
                    at,
                    row,
                    format_args!(" {} ", class_name(class)),
                    if class.hidden { Style::DIM } else { Style::PANEL },
                );
            }
            if classes.len() > room {
                labels.grid.text(
                    left,
                    row + 1 + room,
                    format_args!(" and {} more ", classes.len() - room),
                    Style::DIM,
                );
            }
        }
        _ => {}
    }
    let left_out = match stats.wire_detail {
        Some(WireDetail::Outline) => " too dense here: creases and silhouettes only ",
        _ => "",
    };
    labels.label(Some(Vec2::X), left_out, Style::DIM);
}

pub fn class_name(class: &Class) -> String {
    format!("{} {}", class.value, class.label).trim_end().to_owned()
}
