//! Measuring between two points of the surface.

use glam::{DVec3, Vec2, Vec3};
use rastty::analysis::{Circle, Workpiece};
use rastty::{Grid, Hit, Mark, Model, Settings, Style, Survey};

use super::cut::Cut;
use super::snap::{Feature, Snapped, Snapper, least};
use crate::document::contents::Document;
use crate::session::{Deferred, InputContext};
use crate::terminal::Waker;
use crate::ui::keymap::{KeyTable, bind};
use crate::ui::labels::{Labels, ink};
use crate::ui::numbers::coordinate;
use crate::ui::projector::Projector;

const COLOR: [u8; 3] = [90, 255, 220];
/// How far a cut's outline may lie from its circle, as a share of the radius.
const ROUNDNESS: f64 = 0.02;
/// The segments that a circle is drawn with.
const CIRCLE_SIDES: usize = 48;

/// What a key asks of the ruler.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RulerAction {
    Move(i8, i8),
    Pick,
}

/// While measuring, these come first.
#[rustfmt::skip]
pub const RULER_KEYS: KeyTable<RulerAction> = &[("", &[
    bind("move", &[
        ("left", "left", RulerAction::Move(-1, 0)), ("down", "down", RulerAction::Move(0, -1)),
        ("up", "up", RulerAction::Move(0, 1)), ("right", "right", RulerAction::Move(1, 0)),
    ]),
    bind("faster", &[
        ("far-left", "shift+left", RulerAction::Move(-8, 0)), ("far-down", "shift+down", RulerAction::Move(0, -4)),
        ("far-up", "shift+up", RulerAction::Move(0, 4)), ("far-right", "shift+right", RulerAction::Move(8, 0)),
    ]),
    bind("or a click picks", &[("pick", "enter", RulerAction::Pick)]),
])];

/// A cursor and up to two picked points.
#[derive(Clone)]
pub struct Ruler {
    /// On a screen that runs from 0 to 1, so that it outlives a resize.
    cursor: Vec2,
    ends: [Option<Snapped>; 2],
    /// The circle of the rim that the first point lies on, if any.
    circle: Deferred<Option<Circle>>,
    rim: Option<Rim>,
    values: Option<String>,
}

/// Where to look for a circle.
#[derive(Clone)]
enum Rim {
    /// The bends of a loop of a section's outline.
    Loop(Vec<DVec3>),
    /// A sharp edge within some distance of a point.
    Near(Vec3, f32),
}

impl Ruler {
    pub fn new(context: &InputContext) -> Self {
        let [column, row] = context.cells.map(|count| (count / 2) as u16);
        Self {
            cursor: context.position(column, row),
            ends: [None; 2],
            circle: Deferred::default(),
            rim: None,
            values: None,
        }
    }

    pub fn clear(&mut self) {
        self.ends = [None; 2];
        self.circle = Deferred::default();
        self.rim = None;
        self.values = None;
    }

    pub fn move_to(&mut self, at: Vec2) {
        self.cursor = at;
    }

    /// Moves the cursor by cells, right and up.
    pub fn move_by(&mut self, right: i8, up: i8, context: &InputContext) {
        let cells = Vec2::from(context.cells.map(|count| count.max(1) as f32));
        let cell = (self.cursor * cells).floor() + Vec2::new(right.into(), -f32::from(up));
        self.cursor = (cell.clamp(Vec2::ZERO, cells - 1.0) + 0.5) / cells;
    }

    /// Takes the point under the cursor, if there is one. A third starts a new measurement.
    pub fn pick(&mut self, model: &Model, settings: &Settings, projector: &Projector, rows: usize) -> bool {
        let survey = &Survey::new(model, &projector.camera, settings, projector.aspect);
        let cut = settings.section.map(|section| Cut::new(model, section));
        let snapper = Snapper { projector, survey, cut: cut.as_ref(), cursor: self.cursor, rows };
        let first = self.ends[0].filter(|_| self.ends[1].is_none());
        let Some(picked) = snapper.snap(first) else { return false };
        self.clear();
        self.ends = [first.or(Some(picked)), first.and(Some(picked))];
        self.values =
            picked.hit.filter(|_| picked.feature == Feature::Vertex).and_then(|hit| values_at(&hit, model));
        self.rim = match (&cut, picked.feature) {
            _ if first.is_some() => None,
            (Some(cut), Feature::Corner | Feature::Edge(_)) => {
                let distance =
                    |&segment: &usize| cut.segments[segment].closest_to(picked.point).distance(picked.point);
                least(0..cut.segments.len(), distance)
                    .and_then(|segment| cut.bends_of_loop(segment))
                    .map(Rim::Loop)
            }
            _ => Some(Rim::Near(picked.point, snapper.reach())),
        };
        true
    }

    /// Fits a circle to the rim at the first point, and says whether that has just ended.
    pub fn fit_circle(&mut self, model: &Model, waker: Option<&Waker>) -> bool {
        let Some(rim) = &self.rim else { return false };
        self.circle.request(waker, || {
            let rim = rim.clone();
            let model = model.clone();
            move || match rim {
                // The corners of a rectangle lie on a circle too.
                Rim::Loop(bends) => Circle::through(&bends).filter(|it| {
                    bends.len() >= 6 && it.deviation <= ROUNDNESS * it.radius && is_even(&bends)
                }),
                Rim::Near(point, reach) => Workpiece::new(model.scene(), &[]).ok()?.rim_circle(point, reach),
            }
        })
    }

    fn circle(&self) -> Option<Circle> {
        *self.circle.get()?
    }

    pub fn mark(&self, projector: &Projector, marks: &mut Vec<Mark>) {
        if let [Some(from), Some(to)] = self.ends {
            marks.push(projector.line([from.point, to.point], COLOR));
        }
        if let Some(Circle { center, axis, radius, .. }) = self.circle() {
            let (x, y) = axis.any_orthonormal_pair();
            let at = |side: usize| {
                let (sin, cos) = (side as f64 / CIRCLE_SIDES as f64 * std::f64::consts::TAU).sin_cos();
                (center + (x * cos + y * sin) * radius).as_vec3()
            };
            marks.extend((0..CIRCLE_SIDES).map(|side| projector.line([at(side), at(side + 1)], COLOR)));
        }
        let dot = |end: &Snapped| Mark {
            width: 2.5 * projector.line_width,
            ..projector.line([end.point; 2], COLOR)
        };
        marks.extend(self.ends.iter().flatten().map(dot));
    }

    pub fn label(&self, projector: &Projector, document: &Document, labels: &mut Labels) {
        let [Some(from), Some(to)] = self.ends else { return };
        let [Some(start), Some(end)] = [from, to].map(|end| projector.project(end.point)) else { return };
        let length = document.rounded(from.point.as_dvec3().distance(to.point.as_dvec3()));
        let across = ((end - start) * Vec2::new(projector.aspect, 1.0)).perp().normalize_or(Vec2::NEG_Y);
        let text = format!(" {length}{} ", document.unit_suffix());
        labels.label_beside(start.midpoint(end), across * -across.y.signum(), text, ink(COLOR));
    }

    pub fn draw_cursor(&self, labels: &mut Labels) {
        labels.label(Some(self.cursor), '+', Style { foreground: [0; 3], background: Some(COLOR) });
    }

    /// The values that the file gives to the vertex that was picked last, such as `intensity 120`.
    pub fn values(&self) -> Option<&str> {
        self.values.as_deref()
    }

    /// Writes the reading on one row, and returns the column after it.
    pub fn report(&self, document: &Document, grid: &mut Grid, row: usize) -> usize {
        let unit = document.unit_suffix();
        match self.ends {
            [Some(from), Some(to)] => {
                let span = (to.point.as_dvec3() - from.point.as_dvec3()).abs();
                let [x, y, z, length] =
                    span.extend(span.length()).to_array().map(|value| document.rounded(value));
                let at = grid.text(0, row, format_args!(" distance {length}{unit} "), ink(COLOR));
                let text = format_args!(" dx {x}  dy {y}  dz {z}  {} to {} ", from.feature, to.feature);
                grid.text(at, row, text, Style::PANEL)
            }
            [Some(_), None] if let Some(circle) = self.circle() => {
                let at = grid.text(
                    0,
                    row,
                    format_args!(" diameter {}{unit} ", document.rounded(2.0 * circle.radius)),
                    ink(COLOR),
                );
                grid.text(
                    at,
                    row,
                    format_args!(" centre at {}; or pick a second point ", document.place(circle.center)),
                    Style::PANEL,
                )
            }
            [Some(from), None] => {
                let text = format!(
                    " {} at {}; pick the second point ",
                    from.feature,
                    document.place(from.point.as_dvec3())
                );
                grid.text(0, row, text, Style::PANEL)
            }
            _ => grid.text(0, row, " pick the first point ", Style::PANEL),
        }
    }
}

/// What the file says of the vertex that was hit.
fn values_at(hit: &Hit, model: &Model) -> Option<String> {
    let mesh = &model.scene().meshes[model.scene().instances[hit.instance].mesh];
    let transform = model.pose().transforms[hit.instance];
    let positions = model.pose().positions(model.scene(), hit.instance);
    let corners = [
        mesh.points.get(hit.primitive).map(std::slice::from_ref),
        mesh.lines.get(hit.primitive).map(|it| &it[..]),
        mesh.triangles.get(hit.primitive).map(|it| &it[..]),
    ];
    let corners = corners.into_iter().flatten().flatten().map(|&corner| corner as usize);
    let vertex =
        least(corners, |&corner| transform.transform_point3(positions[corner]).distance(hit.vertex))?;
    let value = |field: &rastty::scene::Field| {
        let value = field.value(vertex);
        let label = field.label(value).map(|label| format!(" ({label})")).unwrap_or_default();
        let figure = if field.offset == 0.0 {
            field.values[vertex].to_string()
        } else {
            coordinate(value, field.values[vertex].abs().max(1.0))
        };
        format!("{} {figure}{label}", field.name)
    };
    let color = mesh
        .colors
        .get(vertex)
        .filter(|_| mesh.fields.is_empty())
        .map(|[r, g, b, _]| format!("colour {r}, {g}, {b}"));
    Some(mesh.fields.iter().map(value).chain(color).collect::<Vec<_>>().join("  "))
        .filter(|text| !text.is_empty())
}

/// Whether no side of a polygon is much longer than the others, as the flats of a slot are.
fn is_even(corners: &[DVec3]) -> bool {
    let sides = corners.iter().zip(corners.iter().cycle().skip(1)).map(|(a, b)| a.distance(*b));
    sides.clone().fold(0.0, f64::max) <= 0.2 * sides.sum::<f64>()
}
