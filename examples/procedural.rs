//! A mesh made in code, here the graph of a ripple: `cargo run --example procedural`.

use std::io::Write;

use rastty::glam::Vec3;
use rastty::scene::{Material, Mesh, Scene};
use rastty::{Format, Framebuffer, Model, Orbit, Renderer, Settings};

/// Vertices along each side.
const SIDE: u32 = 96;

fn surface(x: f32, z: f32) -> Vec3 {
    let radius = x.hypot(z);
    Vec3::new(x, 0.5 * (11.0 * radius).cos() * (-2.2 * radius).exp(), z)
}

fn ripple() -> Mesh {
    let mut mesh = Mesh::default();
    for vertex in 0..SIDE * SIDE {
        let (column, row) = (vertex % SIDE, vertex / SIDE);
        let [x, z] = [column, row].map(|step| step as f32 / (SIDE - 1) as f32 * 2.0 - 1.0);
        let point = surface(x, z);
        let [along_x, along_z] = [surface(x + 1e-3, z), surface(x, z + 1e-3)].map(|near| near - point);
        let color = Vec3::new(40.0, 130.0, 255.0).lerp(Vec3::new(255.0, 220.0, 90.0), 0.35 + 2.0 * point.y);
        mesh.positions.push(point);
        mesh.normals.push(along_z.cross(along_x).normalize());
        mesh.colors.push(color.extend(255.0).as_u8vec4().into());
        if column > 0 && row > 0 {
            let (left, behind) = (vertex - 1, vertex - SIDE);
            mesh.triangles.extend([[vertex, behind, behind - 1], [vertex, behind - 1, left]]);
        }
    }
    mesh
}

fn main() -> std::io::Result<()> {
    let mut scene = Scene::default();
    scene.add("ripple", ripple(), Material { color: Vec3::ONE.extend(1.0), ..Material::default() });
    let model = Model::new(scene);

    let format = Format::default();
    let mut picture = Framebuffer::new(0, 0);
    format.fit(&mut picture, 80, 24);
    let camera = Orbit::framing(&model, picture.aspect()).camera();
    Renderer::new().render(&model, &camera, &Settings::default(), &mut picture);
    std::io::stdout().write_all(&rastty::print(&picture, format))
}
