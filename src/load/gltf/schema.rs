//! The parts of a glTF document that are used, with its fields under the specification's names.
//!
//! The gltf crate refuses compressed and quantized files and rounds transforms to `f32`, so the
//! document is read directly.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::load::error::Cause;

/// Declares structs in which every field may be absent.
macro_rules! objects {
    ($($name:ident { $($(#[$meta:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub(super) struct $name { $($(#[$meta])* pub $field: $type),* }
    )*};
}

/// Accessors by the names of their attributes.
pub(super) type GltfAttributes = BTreeMap<String, usize>;

objects! {
    Versioned { asset: Asset }
    Asset { version: Option<serde_json::Value> }
    GltfDocument {
        asset: Option<Asset>,
        extensions_required: Vec<String>,
        extensions_used: Vec<String>,
        extensions: DocumentExtensions,
        cameras: Vec<GltfCamera>,
        scene: usize,
        scenes: Vec<GltfScene>,
        nodes: Vec<GltfNode>,
        meshes: Vec<GltfMesh>,
        skins: Vec<GltfSkin>,
        animations: Vec<Animation>,
        materials: Vec<GltfMaterial>,
        textures: Vec<GltfTexture>,
        samplers: Vec<GltfSampler>,
        images: Vec<GltfImage>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<GltfView>,
        buffers: Vec<GltfBuffer>,
    }

    DocumentExtensions {
        #[serde(rename = "KHR_lights_punctual")]
        lights: Lights,
        #[serde(rename = "KHR_materials_variants")]
        variants: Variants,
        #[serde(rename = "VRM")]
        vrm_0: Option<Present>,
    }
    Present {}

    GltfCamera { name: Option<String>, perspective: Perspective, orthographic: Option<Orthographic> }
    Perspective { yfov: f32 }
    Orthographic { ymag: f32 }
    Lights { lights: Vec<GltfLight> }
    GltfLight {
        name: Option<String>,
        #[serde(rename = "type")]
        kind: String,
        color: Option<[f32; 3]>,
        intensity: Option<f32>,
        range: Option<f32>,
        spot: Spot,
    }
    Spot { inner_cone_angle: f32, outer_cone_angle: Option<f32> }

    GltfScene { name: Option<String>, nodes: Vec<usize> }
    GltfNode {
        name: Option<String>,
        children: Vec<usize>,
        mesh: Option<usize>,
        skin: Option<usize>,
        camera: Option<usize>,
        weights: Vec<f32>,
        matrix: Option<Box<[f64; 16]>>,
        translation: [f64; 3],
        rotation: Option<[f64; 4]>,
        scale: Option<[f64; 3]>,
        extensions: NodeExtensions,
    }
    NodeExtensions {
        #[serde(rename = "EXT_mesh_gpu_instancing")]
        instancing: Option<Instancing>,
        #[serde(rename = "KHR_lights_punctual")]
        light: LightUse,
        #[serde(rename = "KHR_node_visibility")]
        visibility: Visibility,
    }
    LightUse { light: Option<usize> }
    Visibility { visible: Option<bool> }
    Instancing { attributes: GltfAttributes }

    GltfMesh { name: Option<String>, primitives: Vec<GltfPrimitive>, weights: Vec<f32> }
    GltfPrimitive {
        attributes: GltfAttributes,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        targets: Vec<GltfAttributes>,
        extensions: PrimitiveExtensions,
    }
    PrimitiveExtensions {
        #[serde(rename = "KHR_draco_mesh_compression")]
        draco: Option<GltfDraco>,
        #[serde(rename = "KHR_materials_variants")]
        variants: Mappings,
    }
    Variants { variants: Vec<GltfVariant> }
    GltfVariant { name: String }
    Mappings { mappings: Vec<Mapping> }
    Mapping { material: usize, variants: Vec<usize> }
    GltfDraco { buffer_view: usize, attributes: GltfAttributes }

    GltfSkin { joints: Vec<usize>, inverse_bind_matrices: Option<usize> }
    Animation { name: Option<String>, channels: Vec<GltfChannel>, samplers: Vec<GltfKeys> }
    GltfChannel { sampler: usize, target: GltfTarget }
    GltfTarget { node: Option<usize>, path: String, extensions: TargetExtensions }
    TargetExtensions {
        #[serde(rename = "KHR_animation_pointer")]
        pointer: Pointer,
    }
    Pointer { pointer: String }
    GltfKeys { input: usize, output: usize, interpolation: String }

    GltfMaterial {
        name: Option<String>,
        pbr_metallic_roughness: MetallicRoughness,
        normal_texture: Option<GltfMap>,
        occlusion_texture: Option<GltfMap>,
        emissive_texture: Option<GltfMap>,
        emissive_factor: [f32; 3],
        alpha_mode: String,
        alpha_cutoff: Option<f32>,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    MetallicRoughness {
        base_color_factor: Option<[f32; 4]>,
        base_color_texture: Option<GltfMap>,
        metallic_factor: Option<f32>,
        roughness_factor: Option<f32>,
        metallic_roughness_texture: Option<GltfMap>,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
        specular_glossiness: Option<SpecularGlossiness>,
        #[serde(rename = "KHR_materials_unlit")]
        unlit: Option<Present>,
        #[serde(rename = "KHR_materials_emissive_strength")]
        emission: Emission,
        #[serde(rename = "KHR_materials_transmission")]
        transmission: Transmission,
        #[serde(rename = "KHR_materials_clearcoat")]
        clearcoat: Clearcoat,
        #[serde(rename = "KHR_materials_sheen")]
        sheen: Sheen,
        #[serde(rename = "KHR_materials_specular")]
        specular: Specular,
        #[serde(rename = "KHR_materials_ior")]
        refraction: Refraction,
    }
    Clearcoat { clearcoat_factor: f32, clearcoat_texture: Option<GltfMap>, clearcoat_roughness_factor: f32 }
    Sheen { sheen_color_factor: [f32; 3], sheen_color_texture: Option<GltfMap>, sheen_roughness_factor: f32 }
    Specular {
        specular_factor: Option<f32>,
        specular_color_factor: Option<[f32; 3]>,
        specular_color_texture: Option<GltfMap>,
    }
    Refraction { ior: Option<f32> }
    SpecularGlossiness {
        diffuse_factor: Option<[f32; 4]>,
        diffuse_texture: Option<GltfMap>,
        specular_factor: Option<[f32; 3]>,
        glossiness_factor: Option<f32>,
        specular_glossiness_texture: Option<GltfMap>,
    }
    Emission { emissive_strength: Option<f32> }
    Transmission { transmission_factor: f32, transmission_texture: Option<GltfMap> }
    GltfMap {
        index: Option<usize>,
        tex_coord: usize,
        #[serde(alias = "strength")]
        scale: Option<f32>,
        extensions: MapExtensions,
    }
    MapExtensions {
        #[serde(rename = "KHR_texture_transform")]
        transform: MapTransform,
    }
    MapTransform { offset: [f32; 2], rotation: f32, scale: Option<[f32; 2]>, tex_coord: Option<usize> }
    GltfTexture { source: Option<usize>, sampler: Option<usize>, extensions: TextureExtensions }
    TextureExtensions {
        #[serde(rename = "EXT_texture_webp")]
        webp: GltfSource,
        #[serde(rename = "KHR_texture_basisu")]
        ktx2: GltfSource,
        #[serde(rename = "MSFT_texture_dds")]
        dds: GltfSource,
    }
    GltfSource { source: Option<usize> }
    GltfSampler { mag_filter: u32, wrap_s: u32, wrap_t: u32 }
    GltfImage { name: Option<String>, uri: Option<String>, buffer_view: Option<usize> }

    Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        #[serde(rename = "type")]
        shape: String,
        sparse: Option<Sparse>,
    }
    Sparse { count: usize, indices: SparseList, values: SparseList }
    SparseList { buffer_view: usize, byte_offset: usize, component_type: u32 }
    GltfView { buffer: usize, byte_offset: usize, byte_length: usize, byte_stride: usize, extensions: ViewExtensions }
    ViewExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
        meshopt: Option<Meshopt>,
    }
    Meshopt {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: String,
        filter: String,
    }
    GltfBuffer { uri: Option<String> }
}

/// Follows a reference into one of the document's lists.
pub(super) fn item<'a, T>(list: &'a [T], index: usize, what: &str) -> Result<&'a T, Cause> {
    list.get(index)
        .ok_or_else(|| Cause::Malformed(format!("it refers to {what} {index}, which it does not have")))
}
