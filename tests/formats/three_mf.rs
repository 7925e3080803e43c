use glam::{Vec2, Vec3};
use rastty::load::Loaded;
use rastty::scene::{Alpha, Up};

use crate::samples::{MESH_3MF, model_part, three_mf, zip};
use crate::support::*;

fn object(id: u32, content: &str) -> String {
    format!(r#"<object id="{id}">{content}</object>"#)
}

/// The triangle with these attributes, after those resources.
fn painted(resources: &str, attributes: &str, others: &[(&str, &[u8])]) -> Loaded {
    let mesh = MESH_3MF.replace("v1=", &format!("{attributes} v1="));
    load("a.3mf", three_mf(&(resources.to_owned() + &object(1, &mesh)), others))
}

#[test]
fn the_model_is_found_by_its_relationship_and_stands_z_up() {
    let relationships = br#"<Relationships><Relationship Target="/3D/My%20Part.model"
        Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>"#;
    for model in resaved(&model_part(&object(1, MESH_3MF), r#"<item objectid="1"/>"#)) {
        let loaded = load("a.3mf", zip(&[("_rels/.rels", relationships), ("3d/my part.model", &model)]));
        assert_is_the_triangle(&loaded);
        assert_eq!((loaded.scene.up, loaded.unit), (Up::Z, Some("mm")));
    }
}

#[test]
fn components_compose_their_transforms_and_share_their_mesh() {
    let components = r#"<components><component objectid="2"/>
        <component objectid="2" transform="0 1 0 -1 0 0 0 0 1 0 0 5"/></components>"#;
    let resources = object(2, MESH_3MF) + &object(1, components) + &object(3, MESH_3MF);
    let model = model_part(&resources, r#"<item objectid="1" transform="2 0 0 0 2 0 0 0 2 10 0 0"/>"#);
    let loaded = load("a.3mf", zip(&[("3D/3dmodel.model", model.as_bytes())]));
    assert_eq!((loaded.scene.meshes.len(), loaded.counts.triangles), (1, 2));
    assert_near(triangles(&loaded.scene)[1][1].as_vec3(), [10.0, 4.0, 10.0]);
}

#[test]
fn a_part_in_another_unit_is_scaled_with_its_translations() {
    let inner = r#"<components><component objectid="2" transform="1 0 0 0 1 0 0 0 1 0 0 1"/></components>"#;
    let part = model_part(&(object(2, MESH_3MF) + &object(1, inner)), "")
        .replace("<model>", r#"<model unit="inch">"#);
    let root =
        object(1, r#"<components><component p:path="/3D/Objects/a.model" objectid="1"/></components>"#);
    let loaded = load("a.3mf", three_mf(&root, &[("3D/Objects/a.model", part.as_bytes())]));
    assert_near(triangles(&loaded.scene)[0][1].as_vec3(), [50.8, 0.0, 25.4]);
}

#[test]
fn materials_and_corner_colours_are_read() {
    let base = r##"<basematerials id="5"><base name="a" displaycolor="#000000"/>
        <base name="PETG &amp; dye" displaycolor="#FF000033"/></basematerials>"##;
    let loaded = painted(base, r#"pid="5" p1="1""#, &[]);
    let tinted = material(&loaded, 0);
    assert_eq!(
        (&*tinted.name, tinted.color, tinted.alpha),
        ("PETG & dye", Vec3::X.extend(0.2), Alpha::Blend)
    );

    let group =
        r##"<m:colorgroup id="5"><m:color color="#FF0000"/><m:color color="#00ff00ff"/></m:colorgroup>"##;
    assert_eq!(
        painted(group, r#"pid="5" p1="0" p2="1" p3="0""#, &[]).scene.meshes[0].colors,
        [RED, GREEN, RED]
    );
}

#[test]
fn a_texture_is_painted_over_the_layer_below() {
    let resources = r##"<m:texture2d id="4" path="/3D/Textures/a.png"/>
        <m:texture2dgroup id="5" texid="4"><m:tex2coord u="0.25" v="0"/></m:texture2dgroup>
        <m:colorgroup id="6"><m:color color="#0000FF"/></m:colorgroup>
        <m:multiproperties id="7" pids="6 5"><m:multi pindices="0 0"/></m:multiproperties>"##;
    let loaded = painted(resources, r#"pid="7" p1="0""#, &[("3D/Textures/a.png", &png(&[RED, [0; 4]]))]);
    assert_eq!(color_map(&loaded), [RED, BLUE]);
    assert_eq!(loaded.scene.meshes[0].uvs[0], [Vec2::new(0.25, 1.0); 3]);
    assert_eq!(painted(resources, r#"pid="5" p1="0""#, &[]).warnings.len(), 1);
}

#[test]
fn modifier_parts_of_bambu_studio_and_orca_are_left_out() {
    let components = r#"<components><component objectid="2" transform="9 0 0 0 9 0 0 0 9 0 0 0"/>
        <component objectid="2"/></components>"#;
    for subtype in ["modifier_part", "negative_part", "support_blocker", "support_enforcer"] {
        let settings = format!(
            r#"<config><object id="1"><metadata key="name" value="Hook"/>
            <part id="2" subtype="{subtype}"/><part id="2" subtype="normal_part"/></object></config>"#
        );
        let resources = object(2, MESH_3MF) + &object(1, components);
        let loaded =
            load("a.3mf", three_mf(&resources, &[("Metadata/model_settings.config", settings.as_bytes())]));
        assert_is_the_triangle(&loaded);
        assert_eq!(loaded.scene.objects, ["Hook"]);
    }
}

#[test]
fn modifier_volumes_of_prusaslicer_are_left_out() {
    let mesh = MESH_3MF.replace("</triangles>", r#"<triangle v1="2" v2="1" v3="0"/></triangles>"#);
    let settings = br#"<config><object id="1">
        <volume firstid="0" lastid="0"><metadata key="volume_type" value="ModelPart"/></volume>
        <volume firstid="1" lastid="1"><metadata key="volume_type" value="NegativeVolume"/></volume>
        </object></config>"#;
    assert_is_the_triangle(&load(
        "a.3mf",
        three_mf(&object(1, &mesh), &[("Metadata/Slic3r_PE_model.config", settings)]),
    ));
}

#[test]
fn faults_are_named() {
    let sliced =
        zip(&[("3D/3dmodel.model", model_part("", "").as_bytes()), ("Metadata/plate_1.gcode", b"G28")]);
    assert_refused("a.gcode.3mf", sliced, "sliced");
    assert_refused("a.3mf", zip(&[("notes.txt", b"")]), "not 3MF");
    assert_refused("a.3mf", &three_mf(&object(1, MESH_3MF), &[])[..100], "cut short");
    assert_refused("a.3mf", three_mf(&object(1, r#"<component objectid="1"/>"#), &[]), "cycle");
    assert_refused("a.3mf", three_mf(&object(2, MESH_3MF), &[]), "object 1");
    assert_refused("a.3mf", three_mf(&object(1, &MESH_3MF.replace(r#"v3="2""#, r#"v3="3""#)), &[]), "vertex");
}
