use glam::{Vec2, Vec3};
use rastty::load::{Loaded, Options};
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

fn building(attributes: &str, resources: &str, ids: &[u32], others: &[(&str, &[u8])]) -> Vec<u8> {
    let build: String = ids.iter().map(|id| format!(r#"<item objectid="{id}"/>"#)).collect();
    let model = model_part(resources, &build).replace("<model>", &format!("<model {attributes}>"));
    zip(&[&[("3D/3dmodel.model", model.as_bytes())], others].concat())
}

#[test]
fn curas_blockers_are_left_out() {
    let mark = r#"<metadatagroup><metadata name="cura:anti_overhang_mesh">True</metadata></metadatagroup>"#;
    let resources =
        object(1, &(mark.replace("True", "False") + MESH_3MF)) + &object(2, &(mark.to_owned() + MESH_3MF));
    let loaded = load("a.3mf", building("", &resources, &[1, 2], &[]));
    assert_is_the_triangle(&loaded);
    assert_eq!(loaded.scene.objects.len(), 1);
}

#[test]
fn other_namespaces_are_passed_over_and_shapes_in_them_are_missed() {
    let open = |attributes: &str, resources: &str, ids| {
        let attributes = format!(r#"xmlns:x="urn:example" {attributes}"#);
        let loaded = load("a.3mf", building(&attributes, &(object(1, MESH_3MF) + resources), ids, &[]));
        assert_is_the_triangle(&loaded);
        loaded.incomplete.concat()
    };
    assert_eq!(
        open("", r#"<x:slice><x:vertex x="0" y="0"/></x:slice><a xmlns="urn:b"><vertex/></a>"#, &[1]),
        ""
    );
    assert!(open(r#"requiredextensions="x""#, "", &[1]).contains("urn:example"));
    assert!(open("", &object(2, "<mesh><x:beamlattice/></mesh>"), &[1, 2]).contains("beam lattice"));
    assert!(open("", &object(2, r#"<x:booleanshape objectid="1"/>"#), &[2]).contains("Boolean"));
}

#[test]
fn a_negative_part_leaves_the_volume_unknown() {
    let resources = object(2, MESH_3MF) + &object(1, &r#"<component objectid="2"/>"#.repeat(2));
    for (subtype, is_unknown) in [("negative_part", true), ("modifier_part", false)] {
        let settings =
            format!(r#"<config><object id="1"><part/><part subtype="{subtype}"/></object></config>"#);
        let loaded =
            load("a.3mf", three_mf(&resources, &[("Metadata/model_settings.config", settings.as_bytes())]));
        assert_eq!(loaded.volume_unknown.is_some(), is_unknown);
    }
}

#[test]
fn objects_parts_and_painted_triangles_take_their_filaments_colours() {
    let colors = |file| -> Vec<_> {
        let loaded = load("a.3mf", file);
        loaded.scene.instances.iter().map(|it| material(&loaded, it.mesh).color.truncate()).collect()
    };
    let bambu = (
        "Metadata/project_settings.config",
        &br##"{"filament_colour": ["#FF0000", "#00FF00", "#0000FF"]}"##[..],
    );
    let settings = br#"<config><object id="1"><metadata key="extruder" value="2"/>
        <part/><part><metadata key="extruder" value="3"/></part></object></config>"#;
    let resources = object(2, MESH_3MF) + &object(1, &r#"<component objectid="2"/>"#.repeat(2));
    assert_eq!(
        colors(three_mf(&resources, &[bambu, ("Metadata/model_settings.config", settings)])),
        [Vec3::Y, Vec3::Z]
    );

    let prusa = (
        "Metadata/Slic3r_PE.config",
        &b"; extruder_colour = \"\";#00FF00;\"\"\n; filament_colour = #FF0000;#FFFFFF;#0000FF\n"[..],
    );
    for (paint, color) in [("", Vec3::X), ("8", Vec3::Y), ("0C", Vec3::Z), ("48883", Vec3::Y)] {
        let mesh = MESH_3MF.replace("v1=", &format!(r#"slic3rpe:mmu_segmentation="{paint}" v1="#));
        assert_eq!(colors(three_mf(&object(1, &mesh), &[prusa])), [color], "{paint}");
    }
}

#[test]
fn a_plate_can_be_chosen() {
    let plate = |name, id| {
        format!(
            r#"<plate><metadata key="plater_name" value="{name}"/><metadata key="object_id" value="{id}"/></plate>"#
        )
    };
    let settings = format!("<config>{}{}</config>", plate("", 1), plate("Lids", 2));
    let resources = object(1, MESH_3MF) + &object(2, &MESH_3MF.replace("\"2\" y", "\"5\" y"));
    let file = building("", &resources, &[1, 2], &[("Metadata/model_settings.config", settings.as_bytes())]);
    let open = |scene: Option<&str>, one_plate| {
        let loaded = load_as(
            &Options { scene: scene.map(Into::into), one_plate, ..Options::default() },
            "a.3mf",
            &file,
        );
        assert_eq!(loaded.scenes, ["plate 1", "Lids"]);
        (signed_area(&loaded.scene), loaded.warnings.len())
    };
    assert_eq!(
        [open(None, false), open(Some("all"), true), open(None, true)],
        [(3.5, 0), (3.5, 0), (1.0, 1)]
    );
    assert_eq!([open(Some("2"), false), open(Some("Lids"), true)], [(2.5, 0); 2]);
}

#[test]
fn a_mesh_reads_alike_however_its_tags_are_written_and_tells_if_it_is_unwelded() {
    let habits = [
        MESH_3MF.replace("/>", " />").replace('"', "'").replace('=', " = "),
        MESH_3MF.replace("<vertices>", r#"<vertices><!-- <vertex x="9" y="9" z="9"/> -->"#),
        MESH_3MF.replace(r#"z="0"/>"#, r#"z="0"></vertex>"#),
    ];
    for mesh in habits {
        let loaded = load("a.3mf", three_mf(&object(1, &mesh), &[]));
        assert_is_the_triangle(&loaded);
        assert!(!loaded.unwelded);
    }
    let doubled = MESH_3MF
        .replace("</vertices>", r#"<vertex x="0" y="0" z="0"/></vertices>"#)
        .replace("</triangles>", r#"<triangle v1="2" v2="1" v3="3"/></triangles>"#);
    assert!(load("a.3mf", three_mf(&object(1, &doubled), &[])).unwelded);
}

#[test]
fn a_large_mesh_keeps_its_order_and_its_objects_material() {
    let ball = crate::shapes::sphere(1.0, 80, 80);
    let vertices: String = ball
        .positions
        .iter()
        .map(|it| format!("<vertex x=\"{}\" y=\"{}\" z=\"{}\"/>\n", it.x, it.y, it.z))
        .collect();
    let corners: String = ball
        .triangles
        .iter()
        .map(|[a, b, c]| format!(r#"<triangle v1="{a}" v2="{b}" v3="{c}" p1="1"/>"#))
        .collect();
    let resources = format!(
        r##"<basematerials id="5"><base displaycolor="#000000"/><base displaycolor="#00FF00"/></basematerials>
        <object id="1" pid="5"><mesh><vertices>{vertices}</vertices><triangles>{corners}</triangles></mesh></object>"##
    );
    let loaded = load("a.3mf", three_mf(&resources, &[]));
    assert!(
        triangles(&loaded.scene)
            .into_iter()
            .eq(ball.triangles.iter().map(|&it| ball.corners(it).map(|it| it.as_dvec3())))
    );
    assert_eq!(material(&loaded, 0).color.truncate(), Vec3::Y);
}
