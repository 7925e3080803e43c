//! Cutting polygons into triangles.

use earcut::Earcut;
use glam::{DVec2, DVec3, Vec3};

/// Cuts polygons into triangles of the same winding, reusing its buffers.
#[derive(Default)]
pub(in crate::load) struct Triangulator {
    earcut: Earcut<f64>,
    flat: Vec<DVec2>,
    cuts: Vec<u32>,
}

impl Triangulator {
    /// Appends the triangles of a polygon, whose corners must be in range of `positions`.
    #[inline]
    pub fn cut(&mut self, corners: &[u32], positions: &[Vec3], triangles: &mut Vec<[u32; 3]>) {
        match *corners {
            [a, b, c] => triangles.push([a, b, c]),
            [_, _, _, _, ..] => self.cut_larger(corners, positions, triangles),
            _ => {}
        }
    }

    fn cut_larger(&mut self, corners: &[u32], positions: &[Vec3], triangles: &mut Vec<[u32; 3]>) {
        let first = positions[corners[0] as usize].as_dvec3();
        let at = |corner: u32| positions[corner as usize].as_dvec3() - first;
        let blades = || corners[1..].windows(2).map(|pair| at(pair[0]).cross(at(pair[1])));
        let normal: DVec3 = blades().sum();
        // A fan is right whenever all of its blades face the same way, as in any convex polygon.
        let fans = blades().all(|blade| blade.dot(normal) > 0.0);
        if let Some(normal) = normal.try_normalize().filter(|_| !fans) {
            let (x, y) = normal.any_orthonormal_pair();
            self.flat.clear();
            self.flat.extend(corners.iter().map(|&corner| DVec2::new(at(corner).dot(x), at(corner).dot(y))));
            self.earcut.earcut(self.flat.iter().map(DVec2::to_array), &[], &mut self.cuts);
            // Ear cutting passes over corners on a straight edge, but neighbours may meet them.
            if self.cuts.len() / 3 == corners.len() - 2 || blades().any(|blade| blade.dot(normal) < 0.0) {
                triangles.extend(self.cuts.as_chunks().0.iter().map(|cut: &[u32; 3]| {
                    let [a, b, c] = cut.map(|corner| corners[corner as usize]);
                    if (at(b) - at(a)).cross(at(c) - at(a)).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] }
                }));
                return;
            }
        }
        triangles.extend(corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]));
    }
}
