use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use glam::{DVec3, DVec4, Vec2, Vec3, Vec4};
use rastty::load::Cause;
use rastty::scene::{Alpha, Lighting, Up, Wrap};
use serde_json::json;

use crate::samples::{Gltf, TRIANGLE};
use crate::support::*;

#[test]
fn the_buffer_may_be_a_chunk_a_data_uri_or_a_file() {
    let gltf = Gltf::of(&TRIANGLE);
    assert_is_the_triangle(&gltf.load());
    assert_eq!(gltf.load().scene.up, Up::Y);
    for file in resaved(&(gltf.embedded() + "\n")) {
        assert_is_the_triangle(&load("a.gltf", file));
    }
    for (uri, name) in [("my%20data.bin", "my data.bin"), ("100%25.bin", "100%25.bin")] {
        let (text, buffer) = gltf.split(uri);
        assert_is_the_triangle(&load_with("a.gltf", &text, &[(name, buffer)]));
        assert_refused("a.gltf", &text, uri);
    }
}

#[test]
fn nulls_minus_ones_and_whole_floats_are_forgiven() {
    let mut gltf = Gltf::of(&TRIANGLE);
    gltf.primitive()["material"] = json!(-1);
    gltf.json["accessors"][0]["count"] = json!(3.0);
    gltf.json["nodes"][0]["children"] = json!(null);
    assert_is_the_triangle(&gltf.load());
}

#[test]
fn transforms_compose_and_instances_share_their_mesh() {
    let mut gltf = Gltf::of(&TRIANGLE);
    gltf.json["nodes"] = json!([
        { "children": [1, 2], "translation": [10, 0, 0], "rotation": [0, 0, FRAC_1_SQRT_2, FRAC_1_SQRT_2], "scale": [2, 1, 1] },
        { "mesh": 0, "name": "first" },
        { "mesh": 0, "name": "second", "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1] },
        { "mesh": 0, "name": "in no scene" },
    ]);
    let loaded = gltf.load();
    assert_eq!((loaded.scene.meshes.len(), loaded.counts.triangles), (1, 2));
    assert_eq!(loaded.scene.objects, ["first", "second"]);
    assert_near(triangles(&loaded.scene)[1][1].as_vec3(), [10.0, 4.0, 5.0]);
}

#[test]
fn gpu_instancing_places_copies() {
    let mut gltf = Gltf::of(&TRIANGLE);
    let places = gltf.floats("VEC3", &[0., 0., 0., 0., 0., 7.]);
    gltf.json["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } });
    assert_near(gltf.load().scene.bounds().size(), [2.0, 1.0, 7.0]);
}

#[test]
fn a_model_placed_on_the_globe_keeps_its_shape() {
    let mut gltf = Gltf::of(&TRIANGLE);
    gltf.json["nodes"][0]["translation"] = json!([4_000_000.123, 800_000.456, 4_900_000.789]);
    let corner = triangles(&gltf.load().scene)[0][1];
    assert!(corner.abs_diff_eq(DVec3::new(4_000_002.123, 800_000.456, 4_900_000.789), 1e-5));
}

#[test]
fn every_primitive_mode_is_assembled() {
    let square = [[0., 0., 0.], [1., 0., 0.], [1., 1., 0.], [0., 1., 0.]];
    let expected =
        [(4, 0, 0.0), (0, 2, 0.0), (0, 4, 0.0), (0, 3, 0.0), (0, 0, 0.5), (0, 0, 1.0), (0, 0, 1.0)];
    for (mode, expected) in expected.into_iter().enumerate() {
        let mut gltf = Gltf::of(&square);
        gltf.primitive()["mode"] = mode.into();
        if mode == 5 {
            gltf.primitive()["indices"] = gltf.bytes("SCALAR", &[0, 1, 3, 2]).into();
        }
        let scene = gltf.load().scene;
        assert_eq!(
            (scene.meshes[0].points.len(), scene.meshes[0].lines.len(), signed_area(&scene)),
            expected
        );
    }
}

#[test]
fn a_sparse_accessor_needs_no_view() {
    let mut gltf = Gltf::of(&TRIANGLE[1..]);
    let indices = json!({ "bufferView": gltf.view(&[1, 2]), "componentType": 5121 });
    let sparse = json!({ "count": 2, "indices": indices, "values": { "bufferView": 0 } });
    gltf.json["accessors"][0] =
        json!({ "type": "VEC3", "componentType": 5126, "count": 3, "sparse": sparse });
    assert_is_the_triangle(&gltf.load());
}

#[test]
fn quantized_and_strided_accessors_are_scaled() {
    let mut gltf = Gltf::of(&[]);
    let positions = gltf.accessor::<i16>("VEC4", 5122, &[0, 0, 0, 9, -32767, 0, 0, 9, 0, 32767, 0, 9]);
    gltf.json["accessors"][positions]["type"] = "VEC3".into();
    gltf.json["accessors"][positions]["normalized"] = true.into();
    gltf.json["bufferViews"][positions]["byteStride"] = 8.into();
    gltf.json["nodes"][0]["scale"] = json!([-2, 1, 1]);
    gltf.primitive()["attributes"]["POSITION"] = positions.into();
    assert_is_the_triangle(&gltf.load());
}

#[test]
fn vertex_colours_are_linear() {
    let mut gltf = Gltf::of(&TRIANGLE);
    gltf.primitive()["attributes"]["COLOR_0"] = gltf.floats("VEC3", &[0.5, 0.0, 1.0].repeat(3)).into();
    assert_eq!(gltf.load().scene.meshes[0].colors, [[188, 0, 255, 255]; 3]);
    gltf.primitive()["attributes"]["COLOR_0"] = gltf.bytes("VEC4", &[255, 0, 0, 51].repeat(3)).into();
    assert_eq!(gltf.load().scene.meshes[0].colors, [[255, 0, 0, 51]; 3]);
}

#[test]
fn a_texture_has_its_sampler_set_and_transform() {
    let mut gltf = Gltf::of(&TRIANGLE);
    gltf.paint(&png(&[RED]));
    gltf.primitive()["attributes"]["TEXCOORD_1"] = gltf.floats("VEC2", &[0.5; 6]).into();
    gltf.json["samplers"] = json!([{ "magFilter": 9728, "wrapS": 33071, "wrapT": 33648 }]);
    gltf.json["textures"][0]["sampler"] = 0.into();
    let moved = json!({ "offset": [0, 1], "rotation": FRAC_PI_2, "scale": [0.5, 0.5], "texCoord": 1 });
    gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
        json!({ "KHR_texture_transform": moved });
    let loaded = gltf.load();
    let texture = material(&loaded, 0).color_map.unwrap();
    assert_eq!((texture.uv_set, texture.crisp, texture.wrap), (1, true, [Wrap::Clamp, Wrap::Mirror]));
    assert_eq!(loaded.scene.meshes[0].uvs[1], [Vec2::splat(0.5); 3]);
    // The extension's own example: this shows the lower left quarter, turned.
    assert_near(texture.transform.transform_point2(Vec2::ONE).extend(0.0), [0.5, 0.5, 0.0]);
}

#[test]
fn materials_have_the_defaults_of_the_specification() {
    let read = |described| {
        let mut gltf = Gltf::of(&TRIANGLE);
        (gltf.json["materials"], gltf.primitive()["material"]) = (json!([described]), 0.into());
        material(&gltf.load(), 0).clone()
    };
    let plain = read(json!({}));
    assert_eq!((plain.color, plain.metallic, plain.roughness), (Vec4::ONE, 1.0, 1.0));
    assert_eq!(
        (plain.lighting, plain.alpha, plain.single_sided),
        (Lighting::MetallicRoughness, Alpha::Opaque, true)
    );
    assert_eq!(read(json!({ "alphaMode": "MASK" })).alpha, Alpha::Cutout(0.5));
    assert_eq!(read(json!({ "alphaMode": "BLEND" })).alpha, Alpha::Blend);
    assert!(!read(json!({ "doubleSided": true })).single_sided);
    assert_eq!(read(json!({ "extensions": { "KHR_materials_unlit": {} } })).lighting, Lighting::Unlit);

    let gold = json!({ "diffuseFactor": [0, 0, 0, 1], "specularFactor": [1.0, 0.77, 0.34], "glossinessFactor": 0.75 });
    let gold = read(json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": gold } }));
    assert_near(gold.color.truncate(), [1.0, 0.77, 0.34]);
    assert_near(Vec3::new(gold.metallic, gold.roughness, 0.0), [1.0, 0.25, 0.0]);
}

/// A KTX2 file of one UASTC block, in the mode that holds a single colour.
fn ktx2(color: [u8; 4]) -> Vec<u8> {
    let header = [0, 1, 4, 4, 0, 0, 1, 1, 0];
    let index = [104, 44, 0, 0, 0, 0, 0, 0, 160, 0, 16, 0, 16, 0];
    let descriptor = [44, 0, 40 << 16 | 2, 0x0002_01a6, 0x0303, 16, 0, 127 << 16, 0, 0, u32::MAX, 0, 0, 0];
    let block = u128::from(u32::from_le_bytes(color)) << 5 | 0x17;
    let words = [&header[..], &index, &descriptor].concat();
    [b"\xabKTX 20\xbb\r\n\x1a\n", bytemuck::cast_slice(&words), &block.to_le_bytes()].concat()
}

#[test]
fn webp_and_ktx2_textures_decode() {
    let webp = picture(image::ImageFormat::WebP, &[BLUE]);
    for (extension, file) in [("EXT_texture_webp", webp), ("KHR_texture_basisu", ktx2(BLUE))] {
        let mut gltf = Gltf::of(&TRIANGLE);
        gltf.paint(&file);
        gltf.json["textures"][0] = json!({ "extensions": { extension: { "source": 0 } } });
        gltf.json["extensionsRequired"] = json!([extension]);
        let loaded = gltf.load();
        assert_eq!(loaded.warnings, [""; 0]);
        assert_eq!(color_map(&loaded)[0], BLUE);
    }
}

#[test]
fn draco_geometry_decodes() {
    let mut gltf = Gltf::of(&[]);
    // `draco_encoder -qp 0 -cl 0` of the sample OBJ.
    let view = gltf.view(include_bytes!("triangle.drc"));
    gltf.json["accessors"][0] = json!({ "type": "VEC3", "componentType": 5126, "count": 3 });
    gltf.primitive()["extensions"] =
        json!({ "KHR_draco_mesh_compression": { "bufferView": view, "attributes": { "POSITION": 0 } } });
    assert_is_the_triangle(&gltf.load());
    gltf.json["bufferViews"][view]["byteLength"] = 20.into();
    assert_refused("a.glb", gltf.glb(), "Draco");
}

#[test]
fn meshopt_geometry_decodes_in_each_version_and_mode() {
    // A strip of nine unit squares, as meshoptimizer packs it.
    let zeros = |count| "00".repeat(count);
    let attributes = [
        format!(
            "a00000050cccccccffff8080404040cc0000004020050c8000007e8000000000000700{}000000ffffffff0700{}7eff0000007d7e7d7e{}",
            "ff".repeat(16),
            "7e7d".repeat(7),
            zeros(36)
        ),
        format!("a11aeaaa0040558080404040050040200114007f0100{}{}011200", "7f".repeat(19), zeros(21)),
    ];
    let indices = [
        ("TRIANGLES", format!("e1fe1e{}f004007687566778a9866589689801690000", "1e0e".repeat(8))),
        ("INDICES", format!("d1000802000404{}{}", "020802000404".repeat(8), zeros(4))),
    ];
    for (attributes, (mode, indices)) in attributes.into_iter().zip(indices) {
        let mut gltf = Gltf::of(&[]);
        for (hex, mode, count, stride) in [(attributes, "ATTRIBUTES", 20, 12), (indices, mode, 54, 2)] {
            let packed: Vec<_> = (0..hex.len())
                .step_by(2)
                .map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap())
                .collect();
            let view = gltf.view(&packed);
            let mut source = gltf.json["bufferViews"][view].take();
            (source["mode"], source["count"], source["byteStride"]) =
                (mode.into(), count.into(), stride.into());
            gltf.json["bufferViews"][view] = json!({ "extensions": { "EXT_meshopt_compression": source } });
        }
        gltf.json["accessors"] = json!([
            { "bufferView": 1, "type": "VEC3", "componentType": 5126, "count": 20 },
            { "bufferView": 2, "type": "SCALAR", "componentType": 5123, "count": 54 },
        ]);
        gltf.primitive()["indices"] = 1.into();
        let scene = gltf.load().scene;
        assert_eq!((signed_area(&scene), scene.bounds().max.to_array()), (9.0, [9.0, 1.0, 0.0]));
    }
}

#[test]
fn a_broken_texture_or_an_unknown_extension_warns_and_shows_the_shape() {
    let (mut broken, mut unknown) = (Gltf::of(&TRIANGLE), Gltf::of(&TRIANGLE));
    broken.paint(b"no picture");
    unknown.json["extensionsRequired"] = json!(["ACME_sparkle"]);
    for loaded in [broken.load(), unknown.load()] {
        assert_is_the_triangle(&loaded);
        assert_eq!(loaded.warnings.len(), 1);
    }
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let gltf = Gltf::of(&TRIANGLE);
    for file in [gltf.glb(), gltf.embedded().into_bytes()] {
        for length in 4..file.len() {
            let cause = refusal("a.glb", &file[..length]);
            assert!(matches!(cause, Cause::Truncated(_)), "{cause} at {length} bytes");
        }
    }
}

#[test]
fn faults_are_named() {
    let faults = [
        ("/nodes", json!([{ "mesh": 0, "children": [1] }, { "children": [0] }]), "cycle"),
        ("/nodes/0", json!({ "mesh": 0, "children": [0] }), "cycle"),
        ("/nodes/0/mesh", json!(7), "mesh 7"),
        ("/accessors/0/count", json!(4), "beyond buffer view"),
        ("/meshes/0/primitives/0", json!({ "attributes": { "POSITION": 0 }, "indices": 1 }), "vertex"),
    ];
    for (pointer, value, words) in faults {
        let mut gltf = Gltf::of(&TRIANGLE);
        gltf.bytes("SCALAR", &[0, 1, 3]);
        *gltf.json.pointer_mut(pointer).unwrap() = value;
        assert_refused("a.glb", gltf.glb(), words);
    }
    assert_refused("a.gltf", r#"{ "asset": { "version": "1.0" }, "meshes": {} }"#, "glTF 1");
    assert_refused("a.gltf", r#"{ "message": "Not Found" }"#, "not glTF");
}

#[test]
fn hidden_nodes_are_left_out_with_their_children() {
    let mut gltf = Gltf::of(&TRIANGLE);
    let hidden =
        json!({ "mesh": 0, "children": [2], "extensions": { "KHR_node_visibility": { "visible": false } } });
    gltf.json["nodes"] = json!([{ "mesh": 0, "children": [1] }, hidden, { "mesh": 0 }]);
    assert_is_the_triangle(&gltf.load());
}

#[test]
fn a_scene_can_be_chosen_and_the_others_are_told_of() {
    let mut gltf = Gltf::of(&TRIANGLE);
    gltf.json["nodes"] = json!([{ "mesh": 0 }, { "mesh": 0, "scale": [3, 1, 1] }]);
    gltf.json["scenes"] = json!([{ "nodes": [0] }, { "name": "wide", "nodes": [1] }]);
    assert_warns(&gltf.load(), "scene 1 of 2");
    let open = |scene: &str| {
        let options = rastty::load::Options { scene: Some(scene.into()), ..Default::default() };
        rastty::load::from_bytes("a", &gltf.glb(), &[], &options)
            .map(|loaded| signed_area(&loaded.scene))
            .ok()
    };
    assert_eq!(["1", "2", "wide", "all", "3"].map(open), [Some(1.0), Some(3.0), Some(3.0), Some(4.0), None]);
}

#[test]
fn a_pointer_moves_a_node_and_any_other_is_told_of() {
    let mut gltf = Gltf::of(&TRIANGLE);
    let keys = json!({ "input": gltf.floats("SCALAR", &[0.0, 1.0]), "output": 0 });
    let channel = |to| json!({ "target": { "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": to } } } });
    let channels = ["/nodes/0/translation", "/materials/0/alphaCutoff"].map(channel);
    gltf.json["animations"] = json!([{ "samplers": [keys], "channels": channels }]);
    let (loaded, mut pose) = (gltf.load(), rastty::scene::Pose::default());
    pose.update(&loaded.scene, Some(0), 0.5);
    assert_near(pose.transforms[0].w_axis.truncate(), [1.0, 0.0, 0.0]);
    assert_warns(&loaded, "alphaCutoff");
}

#[test]
fn a_further_uv_set_and_tangents_reach_the_mesh() {
    let mut gltf = Gltf::of(&TRIANGLE);
    gltf.paint(&png(&[GREEN]));
    gltf.primitive()["attributes"]["TEXCOORD_2"] = gltf.floats("VEC2", &[0.25; 6]).into();
    gltf.primitive()["attributes"]["NORMAL"] = gltf.floats("VEC3", &[0.0, 0.0, 1.0].repeat(3)).into();
    gltf.primitive()["attributes"]["TANGENT"] = gltf.floats("VEC4", &[1.0, 0.0, 0.0, -1.0].repeat(3)).into();
    gltf.json["materials"][0]["normalTexture"] = json!({ "index": 0, "texCoord": 2 });
    let loaded = gltf.load();
    let (mesh, look) = (&loaded.scene.meshes[0], material(&loaded, 0));
    assert_eq!([look.color_map, look.normal_map].map(|map| mesh.uvs[map.unwrap().uv_set][0].x), [0.0, 0.25]);
    assert_eq!(mesh.tangents[0].to_array(), [1.0, 0.0, 0.0, -1.0]);
}

#[test]
fn vrm_0_is_turned_to_the_front() {
    let mut gltf = Gltf::of(&TRIANGLE);
    gltf.json["extensions"] = json!({ "VRM": {} });
    assert_eq!(signed_area(&gltf.load().scene), -1.0);
}

#[test]
fn variants_bring_their_materials_with_their_extensions() {
    let mut gltf = Gltf::of(&TRIANGLE);
    gltf.json["materials"] = json!([{}, { "extensions": {
        "KHR_materials_transmission": { "transmissionFactor": 0.5 },
        "KHR_materials_clearcoat": { "clearcoatFactor": 0.25 },
        "KHR_materials_sheen": { "sheenColorFactor": [0, 0.75, 0] },
        "KHR_materials_specular": { "specularFactor": 0.5, "specularColorFactor": [0.25, 1, 1] },
        "KHR_materials_ior": { "ior": 2 },
    } }]);
    gltf.json["extensions"] = json!({ "KHR_materials_variants": { "variants": [{ "name": "glass" }] } });
    gltf.primitive()["extensions"] =
        json!({ "KHR_materials_variants": { "mappings": [{ "material": 1, "variants": [0] }] } });
    let scene = gltf.load().scene;
    let glass = &scene.materials[scene.variants[0].materials[0].1];
    assert_eq!(
        [glass.transmission, glass.clearcoat, glass.sheen.y, glass.reflectance.x, glass.ior],
        [0.5, 0.25, 0.75, 0.125, 2.0]
    );
}

#[test]
fn cameras_lights_and_names_hang_on_their_nodes_and_lights_are_exposed_alike_in_any_unit() {
    let lit = |intensity: f32| {
        let mut gltf = Gltf::of(&TRIANGLE);
        let lamp = json!({ "name": "lamp", "camera": 0, "translation": [0, 0, 50], "extensions": { "KHR_lights_punctual": { "light": 0 } } });
        gltf.json["nodes"] = json!([{ "mesh": 0, "children": [1] }, lamp]);
        gltf.json["cameras"] = json!([{ "perspective": { "yfov": std::f32::consts::FRAC_PI_2 } }]);
        gltf.json["extensions"] =
            json!({ "KHR_lights_punctual": { "lights": [{ "type": "point", "intensity": intensity }] } });
        gltf.load().scene
    };
    let scene = lit(1.0);
    assert_eq!(scene.cameras[0].projection, rastty::scene::Projection::Perspective { fov_degrees: 90.0 });
    assert_near(
        rastty::scene::Pose::rest(&scene).nodes[scene.cameras[0].node].w_axis.truncate(),
        [0.0, 0.0, 50.0],
    );
    assert_eq!((&*scene.hierarchy[1].name, scene.hierarchy[1].parent), ("lamp", Some(0)));
    assert!((0.5..2.0).contains(&(scene.lights[0].color.x / 2500.0)));
    assert_close(lit(54_000.0).lights[0].color.x, scene.lights[0].color.x.into());
}

/// What a meshopt filter makes of one element, whose parts are of this component type and size.
fn unfiltered(filter: &str, element: &[u8], (component_type, size): (u32, usize)) -> [f64; 4] {
    // A stream in which no byte differs from the baseline in its tail.
    let (stride, words) = (element.len(), element.len() / 4);
    let packed =
        [&[0xa1], &vec![0xaa; words][..], &vec![0; 24 - stride - words], element, &vec![0; words]].concat();
    let [[a, b, c], [.., d]] = [0, size].map(|offset| {
        let mut gltf = Gltf::of(&[]);
        let view = gltf.view(&packed);
        let mut source = gltf.json["bufferViews"][view].take();
        (source["mode"], source["filter"]) = ("ATTRIBUTES".into(), filter.into());
        (source["count"], source["byteStride"]) = (1.into(), stride.into());
        gltf.json["bufferViews"][view] = json!({ "extensions": { "KHR_meshopt_compression": source } });
        gltf.json["accessors"][0] = json!({
            "bufferView": view, "byteOffset": offset, "type": "VEC3", "componentType": component_type, "count": 1,
        });
        gltf.primitive()["mode"] = 0.into();
        let scene = gltf.load().scene;
        (scene.meshes[0].positions[0].as_dvec3() + scene.origin).to_array()
    });
    [a, b, c, d]
}

/// Little-endian parts of `size` bytes.
fn element(parts: [f64; 4], size: usize) -> Vec<u8> {
    parts.iter().flat_map(|part| (part.round() as i32).to_le_bytes().into_iter().take(size)).collect()
}

#[track_caller]
fn assert_within(found: [f64; 4], expected: DVec4, most: f64) {
    assert!(DVec4::from(found).abs_diff_eq(expected, most), "{found:?} is not {expected}");
}

#[test]
fn meshopt_unfolds_directions_from_an_octahedron() {
    for (kind @ (_, size), one, largest) in [((5120, 1), 127.0, 127.0), ((5122, 2), 511.0, 32767.0)] {
        for direction in [[1.0, 2.0, 3.0], [-1.0, 2.0, -3.0], [3.0, -1.0, -0.5], [0.0, -1.0, 0.0]] {
            let unit = DVec3::from(direction).normalize();
            let DVec3 { x, y, z } = unit / unit.abs().element_sum();
            let [u, v] =
                if z < 0.0 { [(1.0 - y.abs()).copysign(x), (1.0 - x.abs()).copysign(y)] } else { [x, y] };
            let found = unfiltered("OCTAHEDRAL", &element([u * one, v * one, one, -7.0], size), kind);
            assert_within(found, (unit * largest).extend(-7.0), 2.0 * largest / one);
        }
    }
}

#[test]
fn meshopt_restores_the_largest_part_of_a_quaternion_in_its_place() {
    for largest in 0..4 {
        let mut rotation = DVec4::new(0.1, -0.2, 0.3, -0.4);
        rotation[largest] = 0.9;
        let rotation = rotation.normalize();
        let [a, b, c] = [1, 2, 3].map(|next| rotation[(largest + next) % 4] * 2_f64.sqrt() * 2047.0);
        let found = unfiltered("QUATERNION", &element([a, b, c, (2044 + largest) as f64], 2), (5122, 2));
        assert_within(found, rotation * 32767.0, 12.0);
    }
}

#[test]
fn meshopt_exponents_are_exact() {
    let words = [(3, 0), (-5, 4), (0x7f_ffff, -23), (-1, -100)];
    let bytes =
        words.map(|(mantissa, exponent): (i32, i32)| (exponent << 24 | mantissa & 0xff_ffff).to_le_bytes());
    let expected = words.map(|(mantissa, exponent)| f64::from(mantissa) * f64::from(exponent).exp2());
    assert_eq!(unfiltered("EXPONENTIAL", bytes.as_flattened(), (5126, 4)), expected);
}

#[test]
fn meshopt_colors_come_from_luma_and_chroma_at_the_depth_that_alpha_marks() {
    for (kind @ (_, size), bits) in [((5121, 1), 8), ((5121, 1), 6), ((5123, 2), 16), ((5123, 2), 10)] {
        let (one, white) = (f64::from((1 << bits) - 1), f64::from((1 << (8 * size)) - 1));
        for color in [DVec4::new(0.9, 0.6, 0.1, 1.0), DVec4::new(0.2, 0.1, 0.8, 0.3)] {
            let [r, g, b, alpha] = (color * one).to_array();
            let marked = (alpha / 2.0).floor() + (one + 1.0) / 2.0;
            let parts = [(r + 2.0 * g + b) / 4.0, (r - b) / 2.0, (2.0 * g - r - b) / 4.0, marked];
            assert_within(unfiltered("COLOR", &element(parts, size), kind), color * white, 2.0 * white / one);
        }
    }
}
