//! Cutting polygons into triangles.

use earcut::Earcut;
use glam::{DVec3, Vec3};

/// Cuts polygons into triangles of the same winding, reusing its buffers.
#[derive(Default)]
pub(in crate::load) struct Triangulator {
    earcut: Earcut<f64>,
    /// The corners, as seen from the first.
    outline: Vec<DVec3>,
    cuts: Vec<u32>,
}

impl Triangulator {
    /// The triangles of a polygon, as places in `corners`, which must be in range of `positions`.
    #[inline]
    pub fn cut(&mut self, corners: &[u32], positions: &[Vec3]) -> &[[u32; 3]] {
        match corners.len() {
            0..3 => &[],
            3 => &[[0, 1, 2]],
            _ => self.cut_larger(corners, positions),
        }
    }

    fn cut_larger(&mut self, corners: &[u32], positions: &[Vec3]) -> &[[u32; 3]] {
        let Self { earcut, outline, cuts } = self;
        let at = |corner: u32| positions[corner as usize].as_dvec3();
        outline.clear();
        outline.extend(corners.iter().map(|&corner| at(corner) - at(corners[0])));
        let blades = || outline[1..].windows(2).map(|pair| pair[0].cross(pair[1]));
        let normal: DVec3 = blades().sum();

        cuts.clear();
        // A fan is right unless one of its blades faces backwards, as none does in a convex polygon.
        if normal.is_finite() && blades().any(|blade| blade.dot(normal) < 0.0) {
            let (x, y) = normal.normalize_or(DVec3::Z).any_orthonormal_pair();
            earcut.earcut(outline.iter().map(|corner| [corner.dot(x), corner.dot(y)]), &[], cuts);
            for cut in cuts.as_chunks_mut::<3>().0 {
                let [a, b, c] = cut.map(|corner| outline[corner as usize]);
                if (b - a).cross(c - a).dot(normal) < 0.0 {
                    cut.swap(1, 2);
                }
            }
        }
        if cuts.is_empty() {
            cuts.extend((2..corners.len() as u32).flat_map(|corner| [0, corner - 1, corner]));
        }
        cuts.as_chunks().0
    }
}

/// The triangles of a strip, every other one turned so that all wind alike.
pub(in crate::load) fn strip(indices: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    indices.windows(3).enumerate().map(|(i, three)| [three[0], three[1 + i % 2], three[2 - i % 2]])
}
