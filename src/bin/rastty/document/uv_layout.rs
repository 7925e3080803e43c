//! A material's texture as a flat model, with its triangles where they lie on it.

use glam::{Vec2, Vec3};
use rastty::scene::{Bounds, Lighting, Material, Mesh, Scene};

/// Far enough in front of the picture not to be lost in it.
const ISLAND_HEIGHT: f32 = 0.002;

/// The materials that have a layout.
pub fn mapped_materials(scene: &Scene) -> Vec<usize> {
    let mapped = scene.meshes.iter().filter(|mesh| !mesh.uvs[0].is_empty() && !mesh.triangles.is_empty());
    mapped.map(|mesh| mesh.material).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

/// The texture fills x and y from 0 to 1, with its top at the top, and repeats beyond.
pub fn layout_scene(scene: &Scene, material: usize) -> Scene {
    let own = &scene.materials[material];
    let texture = own.color_map.or(own.textures().next().copied());
    let flat = |uv: Vec2, height| Vec3::new(uv.x, 1.0 - uv.y, height);

    // One triangle far past the picture's edges, as a square would have a wire across it.
    let corners = vec![Vec2::new(-20.0, 21.0), Vec2::new(60.0, 21.0), Vec2::new(-20.0, -59.0)];
    let picture = Mesh {
        positions: corners.iter().map(|&uv| flat(uv, 0.0)).collect(),
        uvs: [corners, Vec::new()],
        triangles: vec![[0, 1, 2]],
        ..Mesh::default()
    };
    let border = Mesh {
        positions: [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|uv| flat(uv, ISLAND_HEIGHT)).into(),
        lines: vec![[0, 1], [1, 2], [2, 3], [3, 0]],
        ..Mesh::default()
    };
    let mut islands = Mesh::default();
    for mesh in scene.meshes.iter().filter(|mesh| mesh.material == material) {
        let uvs = &mesh.uvs[texture.map_or(0, |texture| texture.uv_set)];
        let first = islands.uvs[0].len() as u32;
        islands.uvs[0].extend(
            uvs.iter().map(|&uv| texture.map_or(uv, |texture| texture.transform.transform_point2(uv))),
        );
        let triangles = mesh.triangles.iter().filter(|_| !uvs.is_empty());
        islands.triangles.extend(triangles.map(|triangle| triangle.map(|corner| first + corner)));
    }
    // A repeating texture is the same a whole step further on, where many files put their layout.
    let shift = Bounds::around(islands.uvs[0].iter().map(|uv| uv.extend(0.0))).center().floor().truncate();
    islands.positions = islands.uvs[0].iter().map(|&uv| flat(uv - shift, ISLAND_HEIGHT)).collect();

    let mut layout =
        Scene { frame: Some(Bounds::around(border.positions.iter().copied())), ..Scene::default() };
    layout.images.extend(texture.map(|texture| scene.images[texture.image].clone()));
    let brightness = if texture.is_some() { 1.0 } else { 0.3 };
    let unlit = |share: f32| Material {
        color: Vec3::splat(share * brightness).extend(1.0),
        color_map: texture.map(|_| rastty::scene::Texture::new(0)),
        lighting: Lighting::Unlit,
        ..Material::default()
    };
    // What no triangle uses is dimmed.
    layout.add("texture", picture, unlit(0.15));
    layout.add("triangles", islands, unlit(1.0));
    layout.add("border", border, Material { lighting: Lighting::Unlit, ..Material::white() });
    layout
}
