//! The axis marker, the scale bar and the bounding box.

use glam::{Vec2, Vec3};
use rastty::scene::Bounds;
use rastty::{Mark, Style};

use crate::document::contents::Document;
use crate::ui::labels::{Labels, ink};
use crate::ui::numbers::Rounded;
use crate::ui::projector::Projector;

pub const AXES: [(char, [u8; 3]); 3] =
    [('x', [255, 105, 97]), ('y', [120, 224, 110]), ('z', [110, 170, 255])];
const BOX_COLOR: [u8; 3] = [130, 138, 156];
/// The length of the marker's arms, in picture heights.
const ARM: f32 = 0.11;
/// Where the scale bar ends on the screen, and the most of its width that it takes.
const BAR_END: Vec2 = Vec2::new(0.97, 0.945);
const BAR_REACH: f32 = 0.25;

/// Which guides are shown.
#[derive(Clone, Copy, Debug, Default)]
pub struct Guides {
    /// The axis marker and the scale bar.
    pub axes: bool,
    pub bounds: bool,
}

impl Guides {
    pub fn mark(self, projector: &Projector, document: &Document, marks: &mut Vec<Mark>) {
        let mut on_screen = |ends: [Vec2; 2], color| {
            marks.push(projector.line(ends.map(|at| projector.unproject(at)), color))
        };
        if self.axes {
            for (axis, (_, color)) in AXES.into_iter().enumerate() {
                on_screen([0.0, 1.0].map(|along| arm(projector, axis, along)), color);
            }
            let (_, ends) = scale_bar(projector);
            on_screen(ends, Style::PANEL.foreground);
            ends.into_iter().for_each(|end| on_screen([end, end - Vec2::Y * 0.02], Style::PANEL.foreground));
        }
        if self.bounds {
            let bounds = document.bounds();
            for (axis, (_, color)) in AXES.into_iter().enumerate() {
                let labelled = labelled_edge(projector, bounds, axis).map(|(ends, _)| ends);
                let color = |ends| if Some(ends) == labelled { color } else { BOX_COLOR };
                marks.extend(
                    edges(bounds, axis)
                        .map(|ends| Mark { on_top: false, ..projector.line(ends, color(ends)) }),
                );
            }
        }
    }

    pub fn label(self, projector: &Projector, document: &Document, labels: &mut Labels) {
        if !self.axes && !self.bounds {
            return;
        }
        let bounds = document.bounds();
        let unit = document.unit_suffix();
        for (axis, (name, color)) in AXES.into_iter().enumerate() {
            let foreshortened =
                (arm(projector, axis, 1.0) - arm(projector, axis, 0.0)) * Vec2::new(projector.aspect, 1.0);
            if self.axes && foreshortened.length() > 0.15 * ARM {
                labels.label(
                    Some(arm(projector, axis, 1.25)),
                    name,
                    Style { foreground: color, background: None },
                );
            }
            if let Some(([from, to], outward)) =
                labelled_edge(projector, bounds, axis).filter(|_| self.bounds)
            {
                let length = document.rounded(bounds.size()[axis]);
                let middle = projector.project(from.midpoint(to)).unwrap_or(Vec2::NEG_ONE);
                labels.label_beside(middle, outward, format_args!(" {name} {length}{unit} "), ink(color));
            }
        }
        if self.axes {
            let (length, [left, right]) = scale_bar(projector);
            let above = left.midpoint(right) - Vec2::Y * (0.01 + 1.0 / labels.rows.max(1) as f32);
            let style = Style { background: None, ..Style::PANEL };
            labels.label(Some(above), format_args!("{}{unit}", Rounded(length)), style);
        }
    }
}

/// A place along one of the marker's arms, on the screen.
fn arm(projector: &Projector, axis: usize, along: f32) -> Vec2 {
    let [right, up, _] = projector.camera.axes();
    let direction = projector.to_world.transform_vector3(Vec3::AXES[axis]) / projector.scale();
    let tip = Vec2::new(direction.dot(right), -direction.dot(up)) * along;
    Vec2::Y + (Vec2::new(1.4, -1.4) + tip) * ARM / Vec2::new(projector.aspect, 1.0)
}

/// The longest round length that fits, true at the target's distance, and its ends on the screen.
fn scale_bar(projector: &Projector) -> (f64, [Vec2; 2]) {
    let screen_width =
        f64::from(2.0 * projector.camera.half_height() * projector.aspect) / f64::from(projector.scale());
    let most = screen_width * f64::from(BAR_REACH);
    let decade = 10_f64.powf(most.log10().floor());
    let length =
        [5.0, 2.0].into_iter().map(|step| step * decade).find(|&length| length <= most).unwrap_or(decade);
    (length, [BAR_END - Vec2::X * (length / screen_width) as f32, BAR_END])
}

/// The four edges along an axis.
fn edges(bounds: Bounds, axis: usize) -> impl Iterator<Item = [Vec3; 2]> {
    let (corners, bit) = (bounds.corners(), 1 << axis);
    (0..8).filter(move |corner| corner & bit == 0).map(move |corner| [corners[corner], corners[corner | bit]])
}

/// The edge that carries an axis's length, and the direction away from the box there. It is on the
/// outside, to the bottom or else the left. An edge that
/// points at the camera gets no label, as that would seem to belong to another.
fn labelled_edge(projector: &Projector, bounds: Bounds, axis: usize) -> Option<([Vec3; 2], Vec2)> {
    let (_, sight) = projector.ray(Vec2::splat(0.5));
    let on_screen = |point| Some(projector.project(point)? * Vec2::new(projector.aspect, 1.0));
    let scored = edges(bounds, axis).filter(|_| sight[axis].abs() < 0.98).filter_map(|ends| {
        let [from, to] = [on_screen(ends[0])?, on_screen(ends[1])?];
        let across = (to - from).perp().normalize_or(Vec2::Y);
        let outward = across * across.dot(Vec2::new(-0.2, 1.0)).signum();
        Some((from.midpoint(to).dot(outward), ends, outward))
    });
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, ends, outward)| (ends, outward))
}
