//! The area that needs support.

use glam::DVec3;

use super::solid::Solid;
use crate::analysis::geometry::triangle;
use crate::scene::{Bounds, Up};

/// A level face rests on the bed if it is within this share of the model's size of it.
const BED_TOLERANCE: f64 = 0.001;

/// What overhangs, leaving out what rests on the bed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Overhang {
    /// The area as the model stands.
    pub area: f64,
    /// The area for each axis that could point up, the least first. Of equals, the way that the
    /// model stands comes first.
    pub ways_up: [(Up, f64); 6],
}

/// All six, beginning with one.
pub(super) fn ways_up(first: Up) -> [Up; 6] {
    let mut ways = [Up::Z, Up::Y, Up::X, Up::NegZ, Up::NegY, Up::NegX];
    ways.sort_by_key(|&way| way != first);
    ways
}

pub(super) fn measure(solids: &[Solid], degrees: f32, up: Up) -> Overhang {
    let bounds = solids.iter().map(|solid| solid.tree.bounds).fold(Bounds::EMPTY, Bounds::union);
    // A face modelled at exactly the limit passes.
    let limit = -f64::from(degrees + 0.05).min(89.9).to_radians().sin();
    let ways = ways_up(up);
    let upward = ways.map(|way| way.upright().row(1).as_dvec3());
    let bed_tops = upward.map(|upward: DVec3| {
        let floor = bounds.min.as_dvec3().dot(upward).min(bounds.max.as_dvec3().dot(upward));
        floor + BED_TOLERANCE * f64::from(bounds.size().max_element())
    });

    let mut areas = [0.0; 6];
    for corners in
        solids.iter().flat_map(|it| it.surface.triangles.iter().map(|&triangle| it.surface.at(triangle)))
    {
        let (normal, area) = (triangle::normal(corners).normalize_or_zero(), triangle::area(corners));
        for way in 0..6 {
            let rise = normal.dot(upward[way]);
            let on_bed = rise < -0.99 && corners.iter().all(|corner| corner.dot(upward[way]) < bed_tops[way]);
            areas[way] += if rise < limit && !on_bed { area } else { 0.0 };
        }
    }
    let mut ways_up = std::array::from_fn(|way| (ways[way], areas[way]));
    // Rounding is no reason to turn a model over.
    let key = |&(way, area): &(Up, f64)| if way == up { area * 0.999_9 } else { area };
    ways_up.sort_by(|a, b| key(a).total_cmp(&key(b)));
    Overhang { area: areas[0], ways_up }
}
