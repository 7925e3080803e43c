//! A face laid out flat: its boundary within a rectangle of the surface's parameters.
//!
//! Files differ in how they bound a face that goes all the way round a surface. Some have a *seam*
//! edge and some none, so those are ignored, and the boundary is cut afresh where it crosses the side
//! of the rectangle. A pole is drawn out into a whole side.
//!
//! The rectangle is divided by grid lines, as closely as the surface's bends need. The chart's own
//! coordinates count those lines, so that a plump triangle in the chart follows the surface well.

use glam::{DVec2, DVec3};
use hashbrown::HashMap;

use super::division::{CurveSample, MeshTolerance, divide};
use crate::load::step::exchange::Fault;
use crate::load::step::geometry::curve::wrap;
use crate::load::step::geometry::surface::{FaceSurface, with};

/// About the most cells of a grid.
const MOST_CELLS: usize = 250_000;

/// A straight piece of a face's boundary.
#[derive(Clone, Copy)]
pub struct BoundarySegment {
    /// The body's numbers for its points.
    pub points: [u32; 2],
    pub edge: usize,
    /// Which of the face's loops it is in.
    pub bound: usize,
}

/// A [`BoundarySegment`], or a part of one, in the chart.
#[derive(Clone, Copy)]
pub struct ChartSegment {
    pub segment: BoundarySegment,
    pub ends: [SegmentEnd; 2],
}

#[derive(Clone, Copy)]
pub struct SegmentEnd {
    pub at: DVec2,
    /// The point that it stands for. Where a segment is cut, that is its nearer end, so that the
    /// neighbouring face sees no new point.
    pub point: u32,
    /// That point's parameters.
    pub uv: DVec2,
}

/// What lies at a side of the rectangle.
#[derive(Clone, Copy, PartialEq)]
pub enum ChartSide {
    /// Nothing of the face.
    Outside,
    /// The opposite side.
    Seam,
    /// One point, which may be one of the boundary's.
    Pole(Option<u32>),
}

pub struct Chart {
    /// For u and for v, the low side and the high.
    pub sides: [[ChartSide; 2]; 2],
    /// For u and for v, the rising values at the grid lines.
    pub lines: [Vec<f64>; 2],
    pub strokes: Vec<ChartSegment>,
    /// A place that is known to be part of the face.
    pub inside: Option<DVec2>,
}

impl Chart {
    /// `inside` is a point on the face, and `spend` accounts for steps of work.
    pub fn new(
        surface: &FaceSurface,
        segments: &[BoundarySegment],
        points: &[DVec3],
        inside: Option<DVec3>,
        tolerance: MeshTolerance,
        spend: impl Fn(usize) -> Result<(), Fault>,
    ) -> Result<Self, Fault> {
        let mut sides = surface
            .parameters
            .map(|it| it.poles.map(|pole| pole.map_or(ChartSide::Outside, |_| ChartSide::Pole(None))));
        let mut strokes = project(surface, segments, points, tolerance, &mut sides, spend)?;
        let mut ranges = surface.parameters.map(|parameter| parameter.range);
        for axis in 0..2 {
            if surface.parameters[axis].is_periodic {
                let (start, is_clear) = place_for_seam(&strokes, axis, ranges[axis]);
                ranges[axis] = [start, start + ranges[axis][1] - ranges[axis][0]];
                strokes = cut_at_seam(&strokes, axis, ranges[axis]);
                // A line that meets no boundary on its way to the surface's rim is outside the face.
                if !is_clear || surface.parameters[1 - axis].is_closed() {
                    sides[axis] = [ChartSide::Seam; 2];
                }
            }
            let values = strokes.iter().flat_map(|stroke| stroke.ends).map(|end| end.at[axis]);
            let reached =
                [values.clone().fold(f64::INFINITY, f64::min), values.fold(f64::NEG_INFINITY, f64::max)];
            for end in (0..2).filter(|&end| sides[axis][end] == ChartSide::Outside && !strokes.is_empty()) {
                ranges[axis][end] = reached[end];
            }
        }
        if !ranges.as_flattened().iter().all(|end| end.is_finite()) {
            return Err("it has no boundary".into());
        }

        let lines = grid_lines(surface, ranges, tolerance);
        for end in strokes.iter_mut().flat_map(|stroke| &mut stroke.ends) {
            end.at = DVec2::from_array([0, 1].map(|axis| in_lines(&lines[axis], end.at[axis])));
        }
        let in_chart = |uv: DVec2| {
            let value = |axis: usize| {
                if surface.parameters[axis].is_periodic { wrap(uv[axis], ranges[axis]) } else { uv[axis] }
            };
            DVec2::from_array([0, 1].map(|axis| in_lines(&lines[axis], value(axis))))
        };
        // It is only needed where the face could be either side of its boundary.
        let inside = inside.filter(|_| surface.parameters.iter().all(|it| it.is_closed()));
        let inside = inside.map(|point| in_chart(surface.parameters_of(point, None).0));
        Ok(Self { sides, lines, strokes, inside })
    }

    /// The cells along u and along v.
    pub fn cells(&self) -> [i32; 2] {
        self.lines.each_ref().map(|lines| lines.len() as i32 - 1)
    }
}

/// Finds the parameters of the boundary, and notes which of its points are poles.
fn project(
    surface: &FaceSurface,
    segments: &[BoundarySegment],
    points: &[DVec3],
    tolerance: MeshTolerance,
    sides: &mut [[ChartSide; 2]; 2],
    spend: impl Fn(usize) -> Result<(), Fault>,
) -> Result<Vec<ChartSegment>, Fault> {
    let (mut known, mut last) = (HashMap::new(), None);
    // Also gives the parameter that is fixed at a pole. The other may be anything there.
    let mut locate = |point: u32| -> Result<(DVec2, Option<usize>), Fault> {
        let position = points[point as usize];
        for (axis, end) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let parameter = surface.parameters[axis];
            if parameter.poles[end].is_some_and(|pole| pole.distance(position) < tolerance.deflection / 4.0) {
                sides[axis][end] = ChartSide::Pole(Some(point));
                last = None;
                return Ok((with(axis, parameter.range[end], 0.0), Some(axis)));
            }
        }
        let (uv, miss) = *known.entry(point).or_insert_with(|| surface.parameters_of(position, last));
        last = Some(uv);
        if miss < 100.0 * tolerance.deflection {
            Ok((uv, None))
        } else {
            Err("its edges are not on its surface".into())
        }
    };
    let mut strokes = Vec::with_capacity(segments.len());
    for &segment in segments {
        spend(surface.take_steps())?;
        let (from, to) = (locate(segment.points[0])?, locate(segment.points[1])?);
        let uvs = match (from, to) {
            ((_, Some(_)), (_, Some(_))) => continue,
            ((pole, Some(axis)), (uv, _)) => [with(axis, pole[axis], uv[1 - axis]), uv],
            ((uv, _), (pole, Some(axis))) => [uv, with(axis, pole[axis], uv[1 - axis])],
            ((from, _), (to, _)) => [from, to],
        };
        strokes.push(ChartSegment {
            segment,
            ends: [0, 1].map(|end| SegmentEnd { at: uvs[end], point: segment.points[end], uv: uvs[end] }),
        });
    }
    Ok(strokes)
}

/// A value of a periodic parameter that no point of the boundary has, and whether no stroke crosses it.
fn place_for_seam(strokes: &[ChartSegment], axis: usize, [low, high]: [f64; 2]) -> (f64, bool) {
    let period = high - low;
    // A stroke takes the short way round.
    let covered = |stroke: &ChartSegment| {
        let [from, to] = stroke.ends.map(|end| end.at[axis]);
        let length = to - from - ((to - from) / period).round() * period;
        let start = low + (from.min(from + length) - low).rem_euclid(period);
        [start, start + length.abs()]
    };
    let mut spans: Vec<_> = strokes.iter().map(covered).collect();
    spans.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
    let widest_gap = |spans: &[[f64; 2]]| {
        let mut reach = spans.iter().map(|span| span[1] - period).fold(f64::NEG_INFINITY, f64::max);
        let gaps = spans.iter().map(|&[start, end]| {
            let gap = (reach, start - reach);
            reach = reach.max(end);
            gap
        });
        gaps.max_by(|a, b| a.1.total_cmp(&b.1))
    };
    match widest_gap(&spans) {
        None => (low, false),
        Some((start, width)) if width > 1e-7 * period => (start + width / 2.0, true),
        Some(_) => {
            // Just past a point, so that the cut moves little when it is taken for that point.
            let mut ends: Vec<_> =
                spans.as_flattened().iter().map(|end| [low + (end - low).rem_euclid(period); 2]).collect();
            ends.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
            (widest_gap(&ends).map_or(low, |(start, width)| start + 0.01 * width), false)
        }
    }
}

/// Brings all strokes into one turn, in two parts where they cross its end.
fn cut_at_seam(strokes: &[ChartSegment], axis: usize, range @ [low, high]: [f64; 2]) -> Vec<ChartSegment> {
    let period = high - low;
    let mut cut = Vec::with_capacity(strokes.len() + 4);
    for &ChartSegment { segment, mut ends } in strokes {
        ends.iter_mut().for_each(|end| end.at[axis] = low + (end.at[axis] - low).rem_euclid(period));
        let [from, to] = ends;
        if (to.at[axis] - from.at[axis]).abs() <= period / 2.0 {
            cut.push(ChartSegment { segment, ends });
            continue;
        }
        let leaves = usize::from(from.at[axis] > to.at[axis]);
        let [before, after] =
            [(range[leaves] - from.at[axis]).abs(), (to.at[axis] - range[1 - leaves]).abs()];
        let share = before / (before + after + f64::MIN_POSITIVE);
        let across = from.at[1 - axis] + (to.at[1 - axis] - from.at[1 - axis]) * share;
        let crossing = |side: usize| SegmentEnd {
            at: with(axis, range[side], across),
            ..if share < 0.5 { from } else { to }
        };
        cut.extend(
            [[from, crossing(leaves)], [crossing(1 - leaves), to]].map(|ends| ChartSegment { segment, ends }),
        );
    }
    cut
}

fn grid_lines(surface: &FaceSurface, ranges: [[f64; 2]; 2], tolerance: MeshTolerance) -> [Vec<f64>; 2] {
    if surface.is_plane() {
        let side = ranges.iter().map(|[low, high]| high - low).fold(0.0, f64::max);
        return ranges.map(|[low, _]| vec![low, low + side * 1.01]);
    }
    let along = |axis: usize| {
        let [from, to] = ranges[1 - axis];
        let samples = |value: f64| {
            [0.02, 0.26, 0.5, 0.74, 0.98].map(|share| {
                let [point, by_u, by_v, normal] = surface.at(with(axis, value, from + (to - from) * share));
                CurveSample { point, tangent: [by_u, by_v][axis], normal }
            })
        };
        divide(&surface.probes(axis, ranges[axis]), tolerance, samples)
    };
    let lines = [0, 1].map(along);
    let every = (lines[0].len() * lines[1].len() / MOST_CELLS).isqrt() + 1;
    lines.map(|lines| lines[..lines.len() - 1].iter().step_by(every).chain(lines.last()).copied().collect())
}

/// How many lines along a value lies, counting from 0.
fn in_lines(lines: &[f64], value: f64) -> f64 {
    let cell = lines.partition_point(|&line| line <= value).clamp(1, lines.len() - 1) - 1;
    let share = (value - lines[cell]) / (lines[cell + 1] - lines[cell]);
    // The triangulation takes no numbers that are very nearly 0.
    cell as f64 + if share > 1e-30 { share.min(1.0) } else { 0.0 }
}
