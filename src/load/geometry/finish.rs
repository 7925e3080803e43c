//! The last steps for a mesh of any format.

use std::hash::Hash;

use hashbrown::HashMap;
use rayon::prelude::*;

use crate::color::{linear_rgb, to_byte, to_srgb};
use crate::scene::{Material, Mesh, edges, plainly_has_area};

/// Sets aside the triangles that have no area, and drops what is not finite. `all_have_area` is what
/// `complete_normals` gave, which spares a pass through the vertices.
pub(in crate::load) fn drop_degenerate(mesh: &mut Mesh, all_have_area: bool) {
    // A triangle that is flat at rest may open up when it moves.
    let moves = !mesh.morphs.is_empty() || !mesh.influences.is_empty();
    let Mesh { positions, triangles, lines, diagonals, points, degenerate, .. } = mesh;
    let at = |index: u32| positions[index as usize];
    let has_area = |&triangle: &[u32; 3]| {
        plainly_has_area(edges(positions, triangle)) || {
            let [a, b, c] = triangle.map(|index| at(index).as_dvec3());
            let squared = (b - a).cross(c - a).length_squared();
            squared.is_finite() && (squared > 0.0 || moves)
        }
    };
    if !all_have_area && !triangles.par_chunks(1 << 14).all(|chunk| chunk.iter().all(has_area)) {
        let mut kept = triangles.iter().map(has_area);
        diagonals.retain(|_| kept.next() == Some(true));
        degenerate.extend(triangles.extract_if(.., |triangle| !has_area(triangle)));
    }
    lines.retain(|line| line.iter().all(|&index| at(index).is_finite()));
    if !points.par_chunks(1 << 16).all(|chunk| chunk.iter().all(|&index| at(index).is_finite())) {
        points.retain(|&index| at(index).is_finite());
    }
}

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

/// A flat list in groups of `N`, without a copy where that can be done. A remainder is dropped.
pub(in crate::load) fn regroup<T: bytemuck::Pod, const N: usize>(flat: Vec<T>) -> Vec<[T; N]>
where
    [T; N]: bytemuck::Pod,
{
    bytemuck::try_cast_vec(flat).unwrap_or_else(|(_, flat)| flat.as_chunks().0.to_vec())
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
pub(in crate::load) fn dress<K: Eq + Hash>(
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
