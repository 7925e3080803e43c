//! Whether a model fits a printer.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::overhang::ways_up;
use super::solid::Solid;
use crate::scene::Up;

/// The turns about the vertical that are tried, in half a circle.
const TURNS: usize = 1800;

/// A way to put a model on a bed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BedFit {
    /// Which of its axes points up.
    pub up: Up,
    /// How far it is turned about that axis, anticlockwise from above.
    pub turn_degrees: f64,
    /// The width, depth and height that it then takes.
    pub size: DVec3,
}

/// Prefers the model as it stands, then a quarter turn, then the turn that leaves the most room,
/// and only then another way up.
pub(super) fn fit(solids: &[Solid], bed: DVec3, up: Up) -> Option<BedFit> {
    let points: Vec<_> = solids.iter().flat_map(|solid| solid.surface.used_positions()).collect();
    let fit_with = |up: Up| {
        // The printer's axes: Z is up.
        let to_bed = (Up::Z.upright().transpose() * up.upright()).as_dmat3();
        let points = points.iter().map(|point| to_bed * point);
        let (low, high) =
            points.clone().fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it.z), high.max(it.z)));
        let hull = convex_hull(points.map(|point| point.xy()).collect());
        let turned = |turn_degrees: f64| {
            let turn = DVec2::from_angle(turn_degrees.to_radians());
            let corners = hull.iter().map(|&point| turn.rotate(point));
            let (min, max) =
                corners.fold((DVec2::MAX, DVec2::MIN), |(min, max), it| (min.min(it), max.max(it)));
            BedFit { up, turn_degrees, size: (max - min).extend(high - low).max(DVec3::ZERO) }
        };
        let fits = |fit: &BedFit| fit.size.cmple(bed * (1.0 + 1e-6)).all();
        let roomiest = || {
            let filled = |fit: &BedFit| (fit.size.xy() / bed.xy()).max_element();
            let all: Vec<_> = (0..TURNS).map(|step| turned(180.0 * step as f64 / TURNS as f64)).collect();
            all.into_iter().min_by(|a, b| filled(a).total_cmp(&filled(b))).filter(fits)
        };
        [0.0, 90.0].map(turned).into_iter().find(fits).or_else(roomiest)
    };
    // Upside down, it takes the same room.
    let mut ways = ways_up(up).into_iter().filter(|&way| way == up || matches!(way, Up::X | Up::Y | Up::Z));
    ways.find_map(fit_with)
}

/// Andrew's monotone chain (1979).
fn convex_hull(mut points: Vec<DVec2>) -> Vec<DVec2> {
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let chain = |points: &mut dyn Iterator<Item = &DVec2>| {
        let mut chain: Vec<DVec2> = Vec::new();
        for &point in points {
            while matches!(chain[..], [.., a, b] if (b - a).perp_dot(point - a) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain
    };
    [chain(&mut points.iter()), chain(&mut points.iter().rev())].concat()
}
