//! The options that choose among what a file brings.

use crate::{Folder, extent};

/// A red triangle with a blue variant, a camera 5 in front of it, and a green light.
fn asset() -> Folder {
    let numbers: [f32; 15] = [0., 0., 0., 2., 0., 0., 0., 2., 0., 0., 1., 0.5, 1., 0., 0.5];
    let gltf = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1, 2]}],
        "nodes": [{"mesh": 0}, {"camera": 0, "translation": [1, 0.5, 5]},
            {"extensions": {"KHR_lights_punctual": {"light": 0}}}],
        "cameras": [{"name": "front", "type": "perspective", "perspective": {"yfov": 1.0471976, "znear": 0.1}}],
        "extensions": {"KHR_materials_variants": {"variants": [{"name": "blue"}]},
            "KHR_lights_punctual": {"lights": [{"type": "directional", "color": [0, 1, 0]}]}},
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.2, 0, 1], "metallicFactor": 0}},
            {"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1, 1]}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0,
            "extensions": {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}}]}],
        "buffers": [{"uri": "data.bin", "byteLength": 60}], "bufferViews": [{"buffer": 0, "byteLength": 60}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2"}]}"#;
    Folder::new().with("a.gltf", gltf).with("data.bin", numbers.map(f32::to_le_bytes).as_flattened())
}

/// The colour of the triangle, head-on.
fn color(folder: &Folder, options: &str) -> [u8; 4] {
    folder
        .picture(&format!("a.gltf --from 0.5,0.5,3 --at 0.5,0.5,0 --pixels 9x9 {options}"))
        .get_pixel(4, 4)
        .0
}

#[test]
fn a_files_camera_sees_what_geometry_says() {
    let folder = asset();
    // At 60 degrees and a distance of 5, a side of 2 takes 0.346 of the height.
    let size = extent(&folder.picture("a.gltf --camera front --pixels 200x200 --background none --no-edges"));
    assert!(size.iter().all(|side| (68..=70).contains(side)), "{size:?}");
    assert!(folder.fail("a.gltf --camera back", 1).contains("it has 1 front"));
}

#[test]
fn variants_channels_lights_and_environments_change_the_colour() {
    let folder = asset();
    assert_eq!(color(&folder, "--view base-color --variant blue"), [0, 0, 255, 255]);
    assert_eq!(color(&folder, "--view metallic"), [0, 0, 0, 255]);
    let [studio, own] = ["--no-lights", "--lights"].map(|options| color(&folder, options));
    assert!(studio[0] > studio[1] && own[0] < studio[0] - 60 && own[1] > 80, "{studio:?} {own:?}");

    image::RgbImage::from_pixel(8, 4, image::Rgb([0, 200, 0])).save(folder.path("sky.png")).unwrap();
    let picture = folder.picture("a.gltf --environment sky.png --backdrop --pixels 9x9 --distance 9");
    assert!(matches!(picture.get_pixel(0, 0).0, [0..40, 120..=255, 0..40, 255]));
    assert!(matches!(color(&folder, "--environment sky.png"), [0..40, 60..=255, 0..40, 255]));
}

#[test]
fn a_uv_layout_has_its_triangles_where_the_texture_does() {
    // The triangle has the lower left quarter's corner.
    let picture = asset().picture("a.gltf --uv-layout --pixels 100x100");
    let [inside, others @ ..] =
        [(14, 86), (14, 14), (86, 86), (70, 30)].map(|(x, y)| picture.get_pixel(x, y)[0]);
    assert!(others.iter().all(|&other| other == others[0] && inside > other + 40), "{inside} {others:?}");
}

#[test]
fn in_a_pipe_the_best_mode_is_block_elements_alone() {
    let text = crate::run("torus --mode best --wires --bounds");
    assert!(text.chars().all(|glyph| glyph.is_ascii() || ('\u{2580}'..='\u{259f}').contains(&glyph)));
    assert!(text == crate::run("torus --mode blocks --wires --bounds") && text.contains('▃'));
}

#[test]
fn a_legend_can_be_left_out() {
    assert!(
        crate::run("cube --view depth").contains("near")
            && !crate::run("cube --view depth --no-legend").contains("near")
    );
}
