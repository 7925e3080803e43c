//! The path of the creature that wanders a room.

use glam::{Vec2, Vec3};

/// The time from one waypoint to the next.
const LEG_SECONDS: f64 = 3.0;
/// How far round the room it drifts in each leg, in radians.
const DRIFT: f64 = 0.55;
/// The ring that it keeps to, clear of the art and of the walls.
const RING: [f32; 2] = [0.36, 0.86];

/// Where it is on the floor. The path is a function of the seed and the time alone, so any moment
/// can be shown without playing those before it.
pub fn position(seed: u64, seconds: f64) -> Vec3 {
    let legs = seconds / LEG_SECONDS;
    // A waypoint is an angle off the drift, and a radius.
    let waypoint = |ahead: u64| {
        let mut random =
            fastrand::Rng::with_seed(seed ^ (legs as u64 + ahead).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        Vec2::new(0.9 * (random.f32() - 0.5), RING[0] + (RING[1] - RING[0]) * random.f32())
    };
    // A quadratic B-spline, so that it never turns on the spot.
    let ([a, b, c], t) = ([0, 1, 2].map(waypoint), legs.fract() as f32);
    let polar = a.midpoint(b).lerp(b, t).lerp(b.lerp(b.midpoint(c), t), t);
    // It sets out in view, on the left beyond the art, and crosses to the right.
    let angle = polar.x + ((legs * DRIFT) % std::f64::consts::TAU) as f32 - 1.2;
    Vec3::new(angle.sin(), 0.0, -angle.cos()) * polar.y
}
