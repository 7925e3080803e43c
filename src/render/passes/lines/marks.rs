//! Vertex normals, as marks.

use glam::Mat3;

use crate::color;
use crate::render::model::Model;
use crate::render::settings::Mark;

/// As many normals as the model has room for on the screen, each coloured by its direction.
pub fn normal_lines(model: &Model, pixel_width: f32, mut add: impl FnMut(&Mark)) {
    let (scene, to_world) = (model.scene(), model.to_world());
    let shown = || (0..scene.instances.len()).filter(|&number| !model.is_hidden(number));
    let sources = |number| match model.posed(number) {
        posed if posed.normals.is_empty() => posed.mesh.triangles.len(),
        posed => posed.normals.len(),
    };
    let room = (0.1 / (pixel_width * pixel_width)).clamp(120.0, 20_000.0) as u64;
    let keep_one_in = shown().map(sources).sum::<usize>() as f64 / room as f64;
    let length = (5.0 * pixel_width).clamp(0.06, 0.2) / to_world.x_axis.length();

    let mut next = 0.0f64;
    for number in shown() {
        let (posed, transform) = (model.posed(number), model.pose().transforms[number]);
        let normal_matrix = Mat3::from_mat4(transform).inverse().transpose();
        while (next as usize) < sources(number) {
            let (start, normal) = if let Some(&normal) = posed.normals.get(next as usize) {
                (posed.positions[next as usize], normal)
            } else {
                let [a, b, c] =
                    posed.mesh.triangles[next as usize].map(|vertex| posed.positions[vertex as usize]);
                ((a + b + c) / 3.0, (b - a).cross(c - a))
            };
            let (start, normal) =
                (transform.transform_point3(start), (normal_matrix * normal).normalize_or_zero());
            let tint = to_world.transform_vector3(normal).normalize_or_zero() * 0.45 + 0.55;
            let color = tint.to_array().map(color::to_byte);
            add(&Mark { ends: [start, start + normal * length], color, width: 0.8, on_top: false });
            // An uneven step keeps a regular mesh from showing its normals in a few stripes.
            next += 1f64.max(keep_one_in * (0.5 + (next * 0.618_034).fract()));
        }
        next -= sources(number) as f64;
    }
}
