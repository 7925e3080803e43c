//! Cutting polygons into triangles.

use earcut::Earcut;
use glam::{DVec2, DVec3, Vec3};

/// Up to this many corners, ears are clipped here. earcut is far quicker on more, but it skips
/// corners that lie in a line or cross over, which opens the surface along their edges.
const MOST_CLIPPED: usize = 128;

/// Cuts polygons into triangles of the same winding, reusing its buffers.
#[derive(Default)]
pub(in crate::load) struct Triangulator {
    earcut: Earcut<f64>,
    /// The corners, as seen from the first.
    outline: Vec<DVec3>,
    /// The corners in the polygon's plane, each with its place.
    ring: Vec<(DVec2, u32)>,
    cuts: Vec<u32>,
}

impl Triangulator {
    /// Adds a polygon, whose `corners` must be in range, to a mesh's triangles and diagonals. Gives
    /// the new triangles as places in `corners`. The diagonals end at the last polygon that has any.
    #[inline]
    pub fn add(
        &mut self,
        corners: &[u32],
        positions: &[Vec3],
        triangles: &mut Vec<[u32; 3]>,
        diagonals: &mut Vec<u8>,
    ) -> &[[u32; 3]] {
        match *corners {
            [] | [_] | [_, _] => &[],
            [a, b, c] => {
                triangles.push([a, b, c]);
                &[[0, 1, 2]]
            }
            _ => {
                let cuts = self.cut(corners, positions);
                let is_diagonal = |from: u32, to: u32| u8::from((from + 1) % corners.len() as u32 != to);
                diagonals.resize(triangles.len(), 0);
                for &cut @ [a, b, c] in cuts {
                    triangles.push(cut.map(|place| corners[place as usize]));
                    diagonals.push(is_diagonal(a, b) | is_diagonal(b, c) << 1 | is_diagonal(c, a) << 2);
                }
                cuts
            }
        }
    }

    fn cut(&mut self, corners: &[u32], positions: &[Vec3]) -> &[[u32; 3]] {
        let Self { earcut, outline, ring, cuts } = self;
        let at = |corner: u32| positions[corner as usize].as_dvec3();
        outline.clear();
        outline.extend(corners.iter().map(|&corner| at(corner) - at(corners[0])));
        let blades = || outline[1..].windows(2).map(|pair| pair[0].cross(pair[1]));
        let normal: DVec3 = blades().sum();

        cuts.clear();
        // A fan is right if all its blades face forwards, as they do in a convex polygon.
        if let Some(normal) =
            blades().any(|blade| blade.dot(normal) <= 0.0).then_some(normal).and_then(DVec3::try_normalize)
        {
            // Dropping an axis keeps corners that lie in a line exactly so.
            let axis = normal.abs().max_position();
            let flatten = |corner: &DVec3| {
                DVec2::new(corner[(axis + 1) % 3], corner[(axis + 2) % 3] * normal[axis].signum())
            };
            ring.clear();
            ring.extend(outline.iter().map(flatten).zip(0..));
            if ring.len() <= MOST_CLIPPED {
                clip_ears(ring, cuts);
            } else {
                earcut.earcut(ring.iter().map(|corner| corner.0.to_array()), &[], cuts);
                // In the order of the outline, they wind as it does.
                cuts.chunks_mut(3).for_each(<[u32]>::sort_unstable);
            }
        }
        if cuts.is_empty() {
            cuts.extend((2..corners.len() as u32).flat_map(|corner| [0, corner - 1, corner]));
        }
        cuts.as_chunks().0
    }
}

/// Cuts a counter-clockwise ring of n corners into n - 2 triangles, whatever its shape.
fn clip_ears(ring: &mut Vec<(DVec2, u32)>, cuts: &mut Vec<u32>) {
    let mut last = 0;
    while ring.len() >= 3 {
        let ear = |place: usize| [place, place + 1, place + 2].map(|place| ring[place % ring.len()]);
        let is_left = |from: DVec2, to: DVec2, point: DVec2| (to - from).perp_dot(point - from) >= 0.0;
        let is_free = |&place: &usize| {
            let [a, b, c] = ear(place).map(|corner| corner.0);
            let covers = |p: DVec2| {
                is_left(a, b, p) && is_left(b, c, p) && is_left(c, a, p) && ![a, b, c].contains(&p)
            };
            !is_left(a, c, b) && !ring.iter().any(|corner| covers(corner.0))
        };
        last = (last..last + ring.len()).find(is_free).unwrap_or(last) % ring.len();
        cuts.extend(ear(last).map(|corner| corner.1));
        ring.remove((last + 1) % ring.len());
    }
}

/// The triangles of a strip, every other one turned so that all wind alike.
pub(in crate::load) fn strip(indices: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    indices.windows(3).enumerate().map(|(i, three)| [three[0], three[1 + i % 2], three[2 - i % 2]])
}
