//! Fitting a file's material, or the lack of one, to a mesh.

use std::hash::Hash;

use hashbrown::HashMap;

use crate::color::{linear_rgb, to_byte, to_srgb};
use crate::scene::{Material, Mesh};

/// The look of a mesh whose file gives it no material.
pub(in crate::load) fn plain_material(mesh: &Mesh) -> Material {
    if mesh.colors.is_empty() { Material::default() } else { Material::white() }
}

/// The look of a mesh whose file gives it one sRGB colour.
pub(in crate::load) fn colored_material(color: [u8; 3]) -> Material {
    Material { color: linear_rgb(color).extend(1.0), ..Material::white() }
}

/// The vertex colour that looks like a material's, for the plain vertices among coloured ones.
pub(in crate::load) fn vertex_color(material: &Material) -> [u8; 4] {
    material.color.with_w(1.0).to_array().map(|channel| to_byte(to_srgb(channel)))
}

/// A file's material, if there is one, as it suits a mesh: vertex colours replace its colour, and
/// its maps need coordinates.
pub(in crate::load) fn material_for(mesh: &Mesh, look: Option<&Material>) -> Material {
    let mut material = look.cloned().unwrap_or_else(|| plain_material(mesh));
    if !mesh.colors.is_empty() {
        material.color = glam::Vec3::ONE.extend(material.color.w);
    }
    if mesh.uvs[0].is_empty() {
        (material.color_map, material.specular_map) = (None, None);
        (material.normal_map, material.emissive_map, material.occlusion_map) = (None, None, None);
    }
    material
}

/// Gives a mesh the material that the file knows as `id`. `numbers` has those that were added before.
pub(in crate::load) fn assign_material<K: Eq + Hash>(
    mesh: &mut Mesh,
    look: Option<&Material>,
    id: K,
    numbers: &mut HashMap<(K, bool, bool), usize>,
    materials: &mut Vec<Material>,
) {
    // A texture replaces vertex colours, and exporters fill unused ones with white or black.
    let is_textured = look.is_some_and(|look| look.color_map.is_some()) && !mesh.uvs[0].is_empty();
    if is_textured
        || [0, 255].into_iter().any(|level| mesh.colors.iter().all(|color| color[..3] == [level; 3]))
    {
        mesh.colors = Vec::new();
    }
    mesh.material =
        *numbers.entry((id, mesh.colors.is_empty(), mesh.uvs[0].is_empty())).or_insert_with(|| {
            materials.push(material_for(mesh, look));
            materials.len() - 1
        });
}
