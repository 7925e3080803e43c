//! Measuring between two points of the surface.

use glam::{Vec2, Vec3};
use rastty::{Grid, Mark, Model, Style, Survey};

use crate::session::InputContext;
use crate::ui::keymap::{KeyTable, bind};
use crate::ui::labels::{Labels, ink};
use crate::ui::numbers::Rounded;
use crate::ui::projector::Projector;

const COLOR: [u8; 3] = [90, 255, 220];
/// How near a vertex has to be to catch the cursor, in rows.
const SNAP_ROWS: f32 = 1.25;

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

/// A point of the surface, and whether it is a vertex.
type Pick = (Vec3, bool);

/// A cursor and up to two picked points.
#[derive(Clone)]
pub struct Ruler {
    /// On a screen that runs from 0 to 1, so that it outlives a resize.
    cursor: Vec2,
    ends: [Option<Pick>; 2],
}

impl Ruler {
    pub fn new(context: &InputContext) -> Self {
        let [column, row] = context.cells.map(|count| (count / 2) as u16);
        Self { cursor: context.position(column, row), ends: [None; 2] }
    }

    pub fn clear(&mut self) {
        self.ends = [None; 2];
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
    pub fn pick(&mut self, projector: &Projector, survey: &Survey, rows: usize) -> bool {
        // Corners lie on the outline, so the search looks around the cursor as well as under it.
        let row = Vec2::new(1.0 / projector.aspect, 1.0) / rows.max(1) as f32;
        let offsets = (-5..=5).flat_map(|y| (-5..=5).map(move |x| Vec2::new(x as f32, y as f32) / 5.0));
        let hits = offsets.filter_map(|offset| survey.pick(self.cursor + offset * SNAP_ROWS * row));
        let vertices = hits.filter_map(|hit| {
            Some((((projector.project(hit.vertex)? - self.cursor) / row).length(), hit.vertex))
        });
        let nearest = vertices.filter(|&(rows, _)| rows <= SNAP_ROWS).min_by(|a, b| a.0.total_cmp(&b.0));
        let under = || survey.pick(self.cursor).map(|hit| (hit.position, false));
        let Some(pick) = nearest.map(|(_, vertex)| (vertex, true)).or_else(under) else { return false };
        self.ends = match self.ends {
            [Some(first), None] => [Some(first), Some(pick)],
            _ => [Some(pick), None],
        };
        true
    }

    pub fn mark(&self, projector: &Projector, marks: &mut Vec<Mark>) {
        if let [Some((from, _)), Some((to, _))] = self.ends {
            marks.push(projector.line([from, to], COLOR));
        }
        let dot = |&(point, _): &Pick| Mark {
            width: 2.5 * projector.line_width,
            ..projector.line([point; 2], COLOR)
        };
        marks.extend(self.ends.iter().flatten().map(dot));
    }

    pub fn label(&self, projector: &Projector, unit: &str, labels: &mut Labels) {
        if let [Some((from, _)), Some((to, _))] = self.ends {
            let length = Rounded(from.as_dvec3().distance(to.as_dvec3()));
            labels.label(projector.project(from.midpoint(to)), format_args!(" {length}{unit} "), ink(COLOR));
        }
    }

    pub fn draw_cursor(&self, labels: &mut Labels) {
        labels.label(Some(self.cursor), '+', Style { foreground: [0; 3], background: Some(COLOR) });
    }

    /// Writes the reading on one row, and returns the column after it.
    pub fn report(&self, model: &Model, unit: &str, grid: &mut Grid, row: usize) -> usize {
        let kind = |is_vertex| if is_vertex { "vertex" } else { "surface" };
        match self.ends {
            [Some((from, first)), Some((to, second))] => {
                let span = (to.as_dvec3() - from.as_dvec3()).abs();
                let ([x, y, z], length) = (span.to_array().map(Rounded), Rounded(span.length()));
                let at = grid.text(0, row, format_args!(" distance {length}{unit} "), ink(COLOR));
                let (first, second) = (kind(first), kind(second));
                grid.text(
                    at,
                    row,
                    format_args!(" dx {x}  dy {y}  dz {z}  {first} to {second} "),
                    Style::PANEL,
                )
            }
            [Some((from, is_vertex)), None] => {
                let [x, y, z] = (model.scene().origin + from.as_dvec3()).to_array().map(Rounded);
                let text = format_args!(" {} at {x}, {y}, {z}; pick the second point ", kind(is_vertex));
                grid.text(0, row, text, Style::PANEL)
            }
            _ => grid.text(0, row, " pick the first point ", Style::PANEL),
        }
    }
}
