//! The maps of a glTF material, and the sets of texture coordinates that they use.

use super::schema::{GltfMap, GltfMaterial};

impl GltfMap {
    pub fn uv_set(&self) -> usize {
        self.extensions.transform.tex_coord.unwrap_or(self.tex_coord)
    }
}

impl GltfMaterial {
    /// Those that are drawn, the more telling first.
    pub fn maps(&self) -> impl Iterator<Item = &GltfMap> {
        let (metal, extensions) = (&self.pbr_metallic_roughness, &self.extensions);
        let [color, surface] = match &extensions.specular_glossiness {
            Some(gloss) => [&gloss.diffuse_texture, &gloss.specular_glossiness_texture],
            None => [&metal.base_color_texture, &metal.metallic_roughness_texture],
        };
        let core = [color, &self.emissive_texture, &self.normal_texture, surface, &self.occlusion_texture];
        let further = [
            &extensions.transmission.transmission_texture,
            &extensions.sheen.sheen_color_texture,
            &extensions.clearcoat.clearcoat_texture,
            &extensions.specular.specular_color_texture,
        ];
        core.into_iter().chain(further).flatten()
    }

    /// The file's sets that become a mesh's two. Sets 0 and 1 stay where they are, if they can.
    pub fn uv_sets(&self) -> [usize; 2] {
        let mut used = self.maps().map(GltfMap::uv_set);
        let first = used.next().unwrap_or(0);
        let second = used.find(|&set| set != first).unwrap_or(usize::from(first == 0));
        if first == 1 || second == 0 { [second, first] } else { [first, second] }
    }
}
