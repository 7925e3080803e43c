//! Small files that ask for more than the limits allow.

use rastty::load::Cause;
use rastty::load::limits::{self, Limit};
use serde_json::json;

use crate::samples::*;
use crate::support::*;

#[track_caller]
fn assert_past(limit: Limit, cause: Cause) {
    assert!(matches!(cause, Cause::TooLarge { what, .. } if what == limit.what), "{cause}");
}

#[test]
fn counts_in_headers_are_checked_against_the_size_of_the_file() {
    let mut stl = binary_stl(b"", &[(TRIANGLE, 0)]);
    stl[80..84].fill(255);
    let plys = ["vertex 3", "face 1"].map(|count| PLY.replace(count, &format!("{count}000000000000")).into());
    for file in plys.into_iter().chain([stl]) {
        assert!(matches!(refusal("a.stl", file), Cause::Truncated(_)));
    }
}

#[test]
fn an_accessor_without_data_cannot_ask_for_gigabytes() {
    for (count, limit) in [(400_000_000_u64, limits::EXPANSION), (1 << 40, limits::VERTICES)] {
        let mut gltf = Gltf::of(&[]);
        gltf.json["accessors"][0] = json!({ "type": "VEC3", "componentType": 5126, "count": count });
        assert_past(limit, refusal("a.glb", gltf.glb()));
    }
}

#[test]
fn morph_targets_count_in_every_instance() {
    let mut gltf = Gltf::of(&TRIANGLE.repeat(300));
    gltf.primitive()["targets"] = json!(vec![json!({ "POSITION": 0 }); 1000]);
    (gltf.json["nodes"], gltf.json["scenes"]) = (json!(vec![json!({ "mesh": 0 }); 1000]), json!([]));
    assert_past(limits::MOVING_VERTICES, refusal("a.glb", gltf.glb()));
}

#[test]
fn triangles_count_in_every_instance() {
    let mut gltf = Gltf::of(&TRIANGLE);
    gltf.primitive()["indices"] = gltf.bytes("SCALAR", &[0, 1, 2].repeat(50_001)).into();
    (gltf.json["nodes"], gltf.json["scenes"]) = (json!(vec![json!({ "mesh": 0 }); 5000]), json!([]));
    assert_past(limits::TRIANGLES, refusal("a.glb", gltf.glb()));
}

/// Objects 1 to `levels` each hold `copies` of the next, and the last is a triangle.
fn nested(levels: u64, copies: usize) -> Vec<u8> {
    let level = |id| {
        format!(
            r#"<object id="{id}">{}</object>"#,
            format!(r#"<component objectid="{}"/>"#, id + 1).repeat(copies)
        )
    };
    let resources: String = (1..levels).map(level).collect();
    three_mf(&format!(r#"{resources}<object id="{levels}">{MESH_3MF}</object>"#), &[])
}

#[test]
fn components_that_multiply_are_counted_before_they_are_placed() {
    assert_past(limits::INSTANCES, refusal("a.3mf", nested(40, 10)));
}

#[test]
fn nodes_nest_up_to_the_limit_and_no_further() {
    let chain = |levels: u64| {
        let mut gltf = Gltf::of(&TRIANGLE);
        gltf.json["nodes"] =
            (1..levels).map(|child| json!({ "children": [child] })).chain([json!({ "mesh": 0 })]).collect();
        gltf.glb()
    };
    for file in [chain, |levels| nested(levels, 1)] {
        assert_is_the_triangle(&load("a", file(limits::DEPTH.most)));
        assert_past(limits::DEPTH, refusal("a", file(limits::DEPTH.most + 1)));
    }
}

#[test]
fn a_polygon_has_only_so_many_corners() {
    assert_past(limits::CORNERS, refusal("a.obj", format!("{OBJ}f{}\n", " 1 2 3".repeat(40_000))));
}

#[test]
fn pictures_are_measured_before_they_are_decoded() {
    let claiming = |side: u32| {
        let mut bmp = picture(image::ImageFormat::Bmp, &[RED]);
        bmp[18..26].copy_from_slice(&side.to_le_bytes().repeat(2));
        let mut gltf = Gltf::of(&TRIANGLE);
        gltf.paint(&bmp);
        gltf
    };
    assert_past(limits::TEXTURE_SIDE, refusal("a.glb", claiming(16_385).glb()));

    let mut gltf = claiming(16_384);
    gltf.json["images"] = json!(vec![gltf.json["images"][0].clone(); 9]);
    gltf.json["textures"] = (0..9).map(|index| json!({ "source": index })).collect();
    gltf.json["materials"] = (0..9).map(|index| json!({ "normalTexture": { "index": index } })).collect();
    gltf.json["meshes"][0]["primitives"] =
        (0..9).map(|index| json!({ "attributes": { "POSITION": 0 }, "material": index })).collect();
    assert_past(limits::TEXELS, refusal("a.glb", gltf.glb()));
}

#[test]
fn a_gzip_bomb_is_refused_from_its_start() {
    // A gzip file may be any number of streams. These come to 5 GB.
    assert_past(limits::EXPANSION, refusal("a.obj.gz", gzip(&vec![b' '; 1 << 20]).repeat(5000)));
}

#[cfg(unix)]
#[test]
fn a_huge_file_is_refused_unread() {
    let sparse = tempfile::NamedTempFile::new().unwrap();
    sparse.as_file().set_len(limits::BYTES.most + 1).unwrap();
    assert_past(limits::BYTES, rastty::load::open(sparse.path(), &Default::default()).unwrap_err().cause);
}

#[test]
fn a_crowd_that_shares_one_mesh_is_no_packed_file() {
    let mut gltf = Gltf::of(&TRIANGLE.repeat(3000));
    gltf.primitive()["targets"] = json!([{ "POSITION": 0 }]);
    (gltf.json["nodes"], gltf.json["scenes"]) = (json!(vec![json!({ "mesh": 0 }); 1000]), json!([]));
    assert_eq!(gltf.load().scene.instances.len(), 1000);
}
