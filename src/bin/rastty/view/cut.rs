//! The outline in which a section's plane meets the surface.

use std::collections::HashMap;

use glam::{DVec3, Vec3};
use rastty::{Model, Section};
use rayon::prelude::*;

/// An outline that turns by more than this has a corner there.
const CORNER_DEGREES: f32 = 25.0;

/// Where the plane crosses one triangle.
#[derive(Clone, Copy, Debug)]
pub struct CutSegment {
    /// Neighbours share their ends exactly.
    pub ends: [Vec3; 2],
    /// In the plane, and out of the solid.
    pub normal: Vec3,
}

impl CutSegment {
    pub fn closest_to(&self, point: Vec3) -> Vec3 {
        let [from, to] = self.ends;
        from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0))
    }
}

/// A section's plane, and the segments of every object that is shown, in the scene's coordinates.
pub struct Cut {
    section: Section,
    offset: f32,
    pub segments: Vec<CutSegment>,
    /// The segments that end at each point.
    meeting: HashMap<[u32; 3], Vec<usize>>,
}

fn key(point: Vec3) -> [u32; 3] {
    (point + 0.0).to_array().map(f32::to_bits)
}

impl Cut {
    pub fn new(model: &Model, section: Section) -> Self {
        let offset =
            model.bounds().min[section.axis] + section.fraction * model.bounds().size()[section.axis];
        let mut cut = Self { section, offset, segments: Vec::new(), meeting: HashMap::new() };
        let scene = model.scene();
        for (number, instance) in
            scene.instances.iter().enumerate().filter(|(_, it)| !model.hidden[it.object])
        {
            let positions = model.pose().positions(scene, number);
            let transform = model.pose().transforms[number];
            let corners = |triangle: &[u32; 3]| {
                triangle.map(|index| transform.transform_point3(positions[index as usize]))
            };
            let triangles = scene.meshes[instance.mesh].triangles.par_iter().with_min_len(1 << 14);
            let crossed: Vec<_> = triangles.filter_map(|triangle| cut.cross(corners(triangle))).collect();
            cut.segments.extend(crossed);
        }
        for (number, segment) in cut.segments.iter().enumerate() {
            segment.ends.into_iter().for_each(|end| cut.meeting.entry(key(end)).or_default().push(number));
        }
        cut
    }

    /// How far a point lies on the side that is cut away.
    pub fn height_of(&self, point: Vec3) -> f32 {
        (point[self.section.axis] - self.offset) * if self.section.flipped { -1.0 } else { 1.0 }
    }

    fn cross(&self, corners @ [a, b, c]: [Vec3; 3]) -> Option<CutSegment> {
        let is_gone = corners.map(|corner| self.height_of(corner) > 0.0);
        let mut crossings =
            [(0, 1), (1, 2), (2, 0)].into_iter().filter(|&(i, j)| is_gone[i] != is_gone[j]).map(|(i, j)| {
                // Always from the end that stays, so that both triangles of an edge find the same point.
                let [kept, gone] =
                    if is_gone[j] { [corners[i], corners[j]] } else { [corners[j], corners[i]] };
                let share = self.height_of(kept) / (self.height_of(kept) - self.height_of(gone));
                let mut crossing = kept + (gone - kept) * share;
                crossing[self.section.axis] = self.offset;
                crossing
            });
        let ends = [crossings.next()?, crossings.next()?];
        let normal =
            (b - a).cross(c - a).reject_from_normalized(Vec3::AXES[self.section.axis]).try_normalize()?;
        (ends[0] != ends[1]).then_some(CutSegment { ends, normal })
    }

    /// The angle by which the outline turns at an end of a segment. Where it stops, that is 180°.
    fn turn_at(&self, end: Vec3) -> f32 {
        match self.meeting[&key(end)][..] {
            [a, b] => self.segments[a].normal.dot(self.segments[b].normal).min(1.0).acos().to_degrees(),
            _ => 180.0,
        }
    }

    pub fn is_corner(&self, end: Vec3) -> bool {
        self.turn_at(end) > CORNER_DEGREES
    }

    /// The points at which the loop through a segment bends, in order. `None` if it does not close.
    pub fn bends_of_loop(&self, first: usize) -> Option<Vec<DVec3>> {
        let mut bends = Vec::new();
        let mut segment = first;
        let mut end = self.segments[first].ends[0];
        loop {
            // Where a flat side's diagonal is crossed, the point lies inside the circle.
            bends.extend((self.turn_at(end) > 0.1).then(|| end.as_dvec3()));
            let [a, b] = self.meeting[&key(end)][..] else { return None };
            segment = if a == segment { b } else { a };
            if segment == first {
                return Some(bends);
            }
            let [from, to] = self.segments[segment].ends;
            end = if from == end { to } else { from };
        }
    }
}
