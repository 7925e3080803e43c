//! The point that a cursor means: a corner or an edge of a cut, a vertex, or else the surface.

use std::fmt::{self, Display};

use glam::{Vec2, Vec3};
use rastty::{Hit, Survey};

use super::cut::{Cut, CutSegment};
use crate::ui::projector::Projector;

/// How near something has to be to catch the cursor, in rows.
const REACH: f32 = 1.25;
/// A corner of a cut gives way sooner, as a thin wall's edges have to be reached beside it.
const CORNER_REACH: f32 = 0.7;

/// What a picked point lies on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feature {
    Vertex,
    /// Of a section's outline.
    Corner,
    /// Of a section's outline, with its normal.
    Edge(Vec3),
    Surface,
}

impl Display for Feature {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Vertex => "vertex",
            Self::Corner => "corner",
            Self::Edge(_) => "edge",
            Self::Surface => "surface",
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Snapped {
    pub point: Vec3,
    pub feature: Feature,
    /// What was drawn there, unless it is a section's outline.
    pub hit: Option<Hit>,
}

/// A cursor over one view of a model.
pub struct Snapper<'a> {
    pub projector: &'a Projector,
    pub survey: &'a Survey,
    pub cut: Option<&'a Cut>,
    pub cursor: Vec2,
    /// The picture's height.
    pub rows: usize,
}

impl Snapper<'_> {
    /// `first` is the other end of the measurement, if this is its second.
    pub fn snap(&self, first: Option<Snapped>) -> Option<Snapped> {
        let under = || self.survey.pick(self.cursor);
        let surface =
            || under().map(|hit| Snapped { point: hit.position, feature: Feature::Surface, hit: Some(hit) });
        self.on_outline(first).or_else(|| self.on_vertex()).or_else(surface)
    }

    /// How far the cursor reaches, in the scene's units.
    pub fn reach(&self) -> f32 {
        REACH * self.projector.height() / self.rows.max(1) as f32
    }

    /// One row's length across the screen and down it.
    fn row(&self) -> Vec2 {
        Vec2::new(1.0 / self.projector.aspect, 1.0) / self.rows.max(1) as f32
    }

    fn rows_to(&self, point: Vec3) -> f32 {
        self.projector.project(point).map_or(f32::INFINITY, |at| ((at - self.cursor) / self.row()).length())
    }

    /// Whether nothing is drawn in front of a point, at least on one side of it.
    fn is_visible(&self, point: Vec3) -> bool {
        let Some(at) = self.projector.project(point) else { return false };
        let (_, away) = self.projector.ray(at);
        let slack = 0.01 * self.projector.height();
        let is_clear = |side: Vec2| {
            self.survey.pick(at + side * 0.002).is_none_or(|hit| (point - hit.position).dot(away) < slack)
        };
        [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().any(is_clear)
    }

    fn on_vertex(&self) -> Option<Snapped> {
        // Corners lie on the silhouette, so the search looks around the cursor as well as under it.
        let offsets = (-5..=5).flat_map(|y| (-5..=5).map(move |x| Vec2::new(x as f32, y as f32) / 5.0));
        let hits = offsets.filter_map(|offset| self.survey.pick(self.cursor + offset * REACH * self.row()));
        // A cap has no vertices, and those of a triangle that is cut may be gone.

        let stays = |hit: &Hit| self.cut.is_none_or(|cut| cut.height_of(hit.vertex) <= 0.0);
        let near = hits.filter(|hit| {
            !hit.is_cap && stays(hit) && self.rows_to(hit.vertex) <= REACH && self.is_visible(hit.vertex)
        });
        let hit = least(near, |hit| self.rows_to(hit.vertex))?;
        Some(Snapped { point: hit.vertex, feature: Feature::Vertex, hit: Some(hit) })
    }

    fn on_outline(&self, first: Option<Snapped>) -> Option<Snapped> {
        let cut = self.cut?;
        let near = cut.segments.iter().map(|segment| (segment, self.under_cursor(segment)));
        let near: Vec<_> =
            near.filter(|&(_, point)| self.rows_to(point) <= REACH && self.is_visible(point)).collect();
        let on_edge = |(segment, point): (&CutSegment, Vec3)| Snapped {
            point,
            feature: Feature::Edge(segment.normal),
            hit: None,
        };
        let across = || match first? {
            Snapped { point, feature: Feature::Edge(normal), .. } => {
                self.straight_across(&near, point, normal).map(on_edge)
            }
            _ => None,
        };
        let corner = || {
            let ends = near.iter().flat_map(|(segment, _)| segment.ends);
            let corners = ends.filter(|&end| self.rows_to(end) <= CORNER_REACH && cut.is_corner(end));
            least(corners, |&end| self.rows_to(end)).map(|point| Snapped {
                point,
                feature: Feature::Corner,
                hit: None,
            })
        };
        across()
            .or_else(corner)
            .or_else(|| least(near.iter().copied(), |&(_, point)| self.rows_to(point)).map(on_edge))
    }

    /// The far side of a wall or a gap, square across from a point on its near side.
    fn straight_across<'a>(
        &self,
        near: &[(&'a CutSegment, Vec3)],
        from: Vec3,
        normal: Vec3,
    ) -> Option<(&'a CutSegment, Vec3)> {
        let facing = near.iter().filter(|(segment, _)| segment.normal.dot(normal) < -0.7);
        let nearest = facing.clone().map(|&(_, point)| self.rows_to(point)).reduce(f32::min)?;
        // A curved side is many segments, all about as near to the cursor.
        let side = facing.filter(|&&(_, point)| self.rows_to(point) <= nearest + 0.25);
        let feet = side.map(|&(segment, _)| (segment, segment.closest_to(from)));
        least(feet, |(_, foot)| foot.distance(from)).filter(|&(_, foot)| self.rows_to(foot) <= 1.5 * REACH)
    }

    /// The point of a segment that is nearest to the cursor's line of sight.
    fn under_cursor(&self, segment: &CutSegment) -> Vec3 {
        let (origin, direction) = self.projector.ray(self.cursor);
        let [from, to] = segment.ends.map(|end| (end - origin).reject_from_normalized(direction));
        let share = from.dot(from - to) / from.distance_squared(to).max(f32::MIN_POSITIVE);
        let [start, end] = segment.ends;
        start + (end - start) * share.clamp(0.0, 1.0)
    }
}

pub fn least<T>(items: impl Iterator<Item = T>, measure: impl Fn(&T) -> f32) -> Option<T> {
    items.min_by(|a, b| measure(a).total_cmp(&measure(b)))
}
