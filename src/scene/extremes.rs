//! The outermost of many points.

use glam::{Mat4, Vec3, Vec4};

use super::bounds::Bounds;

/// The 13 axes through a cube's faces, edges and corners, as x, y and z in lanes of four.
const AXES: [[Vec4; 3]; 4] = [
    [Vec4::new(1.0, 0.0, 0.0, 0.0), Vec4::new(0.0, 1.0, 0.0, 0.0), Vec4::new(0.0, 0.0, 1.0, 1.0)],
    [Vec4::new(1.0, 1.0, 1.0, 1.0), Vec4::new(1.0, -1.0, 0.0, 0.0), Vec4::new(0.0, 0.0, 1.0, -1.0)],
    [Vec4::new(0.0, 0.0, 0.0, 0.0), Vec4::new(1.0, 1.0, 1.0, 1.0), Vec4::new(1.0, -1.0, 1.0, -1.0)],
    [Vec4::new(1.0, 1.0, 1.0, 1.0), Vec4::new(1.0, 1.0, -1.0, -1.0), Vec4::new(1.0, -1.0, 1.0, -1.0)],
];

/// The points that reach furthest each way along the [`AXES`].
#[derive(Clone)]
pub(super) struct Extremes {
    low: [Vec4; 4],
    high: [Vec4; 4],
    holders: [[Option<Vec3>; 16]; 2],
}

impl Default for Extremes {
    fn default() -> Self {
        Self { low: [Vec4::INFINITY; 4], high: [Vec4::NEG_INFINITY; 4], holders: [[None; 16]; 2] }
    }
}

impl Extremes {
    /// Whether no point of a box, once transformed, can reach further.
    #[inline]
    pub fn contain(&self, bounds: Bounds, transform: &Mat4) -> bool {
        let (center, half) = (transform.transform_point3(bounds.center()), bounds.size() / 2.0);
        let half = transform.x_axis.abs() * half.x
            + transform.y_axis.abs() * half.y
            + transform.z_axis.abs() * half.z;
        AXES.into_iter().zip(self.low).zip(self.high).all(|(([x, y, z], low), high)| {
            let middle = x * center.x + y * center.y + z * center.z;
            // A little is added for rounding.
            let radius =
                (x.abs() * half.x + y.abs() * half.y + z.abs() * half.z) * 1.001 + middle.abs() * 1e-6;
            ((middle - radius).cmpge(low) & (middle + radius).cmple(high)).all()
        })
    }

    #[inline]
    pub fn add(&mut self, point: Vec3) {
        for (group, [x, y, z]) in AXES.into_iter().enumerate() {
            let reach = x * point.x + y * point.y + z * point.z;
            let (lower, higher) = (reach.cmplt(self.low[group]), reach.cmpgt(self.high[group]));
            if (lower | higher).any() {
                self.low[group] = Vec4::select(lower, reach, self.low[group]);
                self.high[group] = Vec4::select(higher, reach, self.high[group]);
                for (holders, broken) in self.holders.iter_mut().zip([lower, higher]) {
                    (0..4)
                        .filter(|&lane| broken.test(lane))
                        .for_each(|lane| holders[4 * group + lane] = Some(point));
                }
            }
        }
    }

    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.holders.as_flattened().iter().flatten().copied()
    }
}
