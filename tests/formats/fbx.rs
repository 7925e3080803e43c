use base64::Engine;
use glam::Vec3;
use rastty::scene::{Pose, Scene};

use crate::support::*;

/// A text file in centimetres, with Z up. Model 1 has geometry 2, a triangle of 2 by 1 metres that stands.
fn fbx(objects: &str, connections: &str) -> String {
    format!(
        r#"; FBX 7.4.0 project file
FBXHeaderExtension: {{
  FBXVersion: 7400
}}
GlobalSettings: {{
  Properties70: {{
    P: "UpAxis", "int", "Integer", "",2
    P: "UpAxisSign", "int", "Integer", "",1
    P: "FrontAxis", "int", "Integer", "",1
    P: "FrontAxisSign", "int", "Integer", "",-1
    P: "CoordAxis", "int", "Integer", "",0
    P: "CoordAxisSign", "int", "Integer", "",1
    P: "UnitScaleFactor", "double", "Number", "",1
  }}
}}
Objects: {{
  Model: 1, "Model::sail", "Mesh" {{
  }}
  Geometry: 2, "Geometry::", "Mesh" {{
    Vertices: *9 {{ a: 0,0,0,200,0,0,0,0,100 }}
    PolygonVertexIndex: *3 {{ a: 0,1,-3 }}
    LayerElementUV: 0 {{
      MappingInformationType: "ByPolygonVertex"
      ReferenceInformationType: "Direct"
      UV: *6 {{ a: 0.25,0,1,0,0,1 }}
    }}
  }}
{objects}
}}
Connections: {{
  C: "OO",1,0
  C: "OO",2,1
{connections}
}}
"#
    )
}

fn connect(links: &[(u32, u32, &str)]) -> String {
    let line = |&(from, to, property): &(u32, u32, &str)| match property {
        "" => format!("C: \"OO\",{from},{to}\n"),
        _ => format!("C: \"OP\",{from},{to},\"{property}\"\n"),
    };
    links.iter().map(line).collect()
}

/// Takes a number of an object from 0 to 100 in a second.
fn animated(
    objects: &str,
    links: &[(u32, u32, &str)],
    (object, property, number): (u32, &str, &str),
) -> Scene {
    let animation = r#"
  AnimationStack: 20, "AnimStack::wave", "" {
    Properties70: {
      P: "LocalStop", "KTime", "Time", "",46186158000
    }
  }
  AnimationLayer: 21, "AnimLayer::", "" {
  }
  AnimationCurveNode: 22, "AnimCurveNode::", "" {
  }
  AnimationCurve: 23, "AnimCurve::", "" {
    KeyTime: *2 { a: 0,46186158000 }
    KeyValueFloat: *2 { a: 0,100 }
    KeyAttrFlags: *1 { a: 4 }
    KeyAttrDataFloat: *4 { a: 0,0,0,0 }
    KeyAttrRefCount: *1 { a: 2 }
  }"#;
    let links = [links, &[(21, 20, ""), (22, 21, ""), (22, object, property), (23, 22, number)]].concat();
    load("a", fbx(&(objects.to_owned() + animation), &connect(&links))).scene
}

fn corners_halfway(scene: &Scene) -> [Vec3; 3] {
    let mut pose = Pose::default();
    pose.update(scene, Some(0), 0.5);
    scene.meshes[0].triangles[0]
        .map(|it| pose.transforms[0].transform_point3(pose.positions(scene, 0)[it as usize]))
}

#[test]
fn a_model_comes_upright_and_in_metres() {
    let loaded = load("a", fbx("", ""));
    assert_near(loaded.scene.bounds().max, [2.0, 1.0, 0.0]);
    assert_close(signed_area(&loaded.scene), 1.0);
    assert_eq!((&*loaded.scene.objects[0], loaded.unit), ("sail", Some("m")));
    assert_refused("a", &fbx("", "")[..560], "FBX");
}

#[test]
fn a_texture_lies_beside_the_model_or_inside_it() {
    let content = base64::prelude::BASE64_STANDARD.encode(png(&[BLUE]));
    let objects = format!(
        r#"Material: 3, "Material::cloth", "" {{
  ShadingModel: "lambert"
}}
Texture: 4, "Texture::", "" {{
  RelativeFilename: "maps\cloth.png"
}}
Video: 5, "Video::", "Clip" {{
  RelativeFilename: "other.png"
  Content: , "{content}"
}}"#
    );
    let links = [(3, 1, ""), (4, 3, "DiffuseColor"), (5, 4, "")];
    let open = |links| load_with("a", fbx(&objects, &connect(links)), &[("cloth.png", &png(&[GREEN]))]);
    assert_eq!([color_map(&open(&links[..2])), color_map(&open(&links))], [[GREEN], [BLUE]]);
    assert_eq!(open(&links).scene.meshes[0].uvs[0][0].to_array(), [0.25, 1.0]);
}

#[test]
fn a_bone_moves_its_vertices_and_leaves_the_others() {
    let identity = "*16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 }";
    let objects = format!(
        r#"Model: 3, "Model::bone", "LimbNode" {{
}}
Deformer: 4, "Deformer::", "Skin" {{
}}
Deformer: 5, "SubDeformer::", "Cluster" {{
  Indexes: *1 {{ a: 1 }}
  Weights: *1 {{ a: 1 }}
  Transform: {identity}
  TransformLink: {identity}
}}"#
    );
    let scene =
        animated(&objects, &[(3, 0, ""), (4, 2, ""), (5, 4, ""), (3, 5, "")], (3, "Lcl Translation", "d|Z"));
    assert_eq!((&*scene.clips[0].name, scene.clips[0].duration), ("wave", 1.0));
    assert_near(corners_halfway(&scene)[1], [2.0, 0.5, 0.0]);
    assert_near(corners_halfway(&scene)[2], [0.0, 1.0, 0.0]);
}

#[test]
fn a_clip_blends_a_shape() {
    let objects = r#"Deformer: 3, "Deformer::", "BlendShape" {
}
Deformer: 4, "SubDeformer::", "BlendShapeChannel" {
  FullWeights: *1 { a: 100 }
}
Geometry: 5, "Geometry::", "Shape" {
  Indexes: *1 { a: 1 }
  Vertices: *3 { a: 400,0,0 }
}"#;
    let scene =
        animated(objects, &[(3, 2, ""), (4, 3, ""), (5, 4, "")], (4, "DeformPercent", "d|DeformPercent"));
    assert_near(corners_halfway(&scene)[1], [4.0, 0.0, 0.0]);
}
