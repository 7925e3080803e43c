//! Colour scales.

use glam::Vec3;

/// The sRGB colour at `place`, between stops in rising order. Beyond the ends it stays the same.
pub(super) fn color_at(stops: &[(f32, [u8; 3])], place: f32) -> [u8; 3] {
    let place = if place > stops[0].0 { place.min(stops[stops.len() - 1].0) } else { stops[0].0 };
    let next = stops.partition_point(|stop| stop.0 < place).max(1);
    let [(low, from), (high, to)] =
        [stops[next - 1], stops[next]].map(|(place, color)| (place, Vec3::from(color.map(f32::from))));
    from.lerp(to, (place - low) / (high - low)).to_array().map(|channel| (channel + 0.5) as u8)
}
