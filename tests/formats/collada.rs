use glam::Vec3;
use rastty::scene::{Alpha, Pose, Projection, Scene, Up};

use crate::support::*;

fn source(id: &str, stride: usize, numbers: &str) -> String {
    format!(
        r##"<source id="{id}"><float_array id="{id}-a">{numbers}</float_array><technique_common><accessor source="#{id}-a" stride="{stride}"/></technique_common></source>"##
    )
}

fn input(semantic: &str, id: &str, offset: usize) -> String {
    format!(r##"<input semantic="{semantic}" source="#{id}" offset="{offset}"/>"##)
}

/// `{in}` stands for the input of its vertices.
fn geometry(id: &str, positions: &str, rest: &str) -> String {
    let (source, input) =
        (source(&format!("{id}-p"), 3, positions), input("POSITION", &format!("{id}-p"), 0));
    let rest = rest.replace("{in}", &self::input("VERTEX", &format!("{id}-v"), 0));
    format!(
        r#"<library_geometries><geometry id="{id}"><mesh>{source}<vertices id="{id}-v">{input}</vertices>{rest}</mesh></geometry></library_geometries>"#
    )
}

fn triangle() -> String {
    geometry("g", "0 0 0 2 0 0 0 1 0", "<triangles>{in}<p>0 1 2</p></triangles>")
}

const SHOWN: &str = r##"<instance_geometry url="#g"/>"##;

fn document(libraries: &str, nodes: &str) -> String {
    format!(
        "<?xml version='1.0'?>\n<COLLADA>\n{libraries}\n<library_visual_scenes><visual_scene>{nodes}</visual_scene></library_visual_scenes>\n</COLLADA>\n"
    )
}

fn animation(id: &str, values: &str, target: &str) -> String {
    let (times, values) = (source(&format!("{id}-t"), 1, "1 3"), source(&format!("{id}-o"), 1, values));
    let inputs = input("INPUT", &format!("{id}-t"), 0) + &input("OUTPUT", &format!("{id}-o"), 0);
    format!(
        r##"<library_animations><animation id="{id}">{times}{values}<sampler id="{id}-s">{inputs}</sampler><channel source="#{id}-s" target="{target}"/></animation></library_animations>"##
    )
}

fn corner_at(scene: &Scene, seconds: f32) -> Vec3 {
    let mut pose = Pose::default();
    pose.update(scene, Some(0), seconds);
    pose.transforms[0].transform_point3(pose.positions(scene, 0)[1])
}

#[test]
fn it_reads_alike_in_any_encoding_and_comes_in_metres() {
    for file in resaved(&document(&triangle(), &format!("<node>{SHOWN}</node>"))) {
        assert_is_the_triangle(&load("a", file));
    }
    let asset = r#"<asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>"#;
    let loaded = load("a", document(&(triangle() + asset), &format!("<node>{SHOWN}</node>")));
    assert_near(loaded.scene.bounds().size(), [0.02, 0.01, 0.0]);
    assert_eq!((loaded.scene.up, loaded.unit), (Up::Z, Some("m")));
}

#[test]
fn every_kind_of_primitive_covers_its_area() {
    let positions = "0 0 0 4 0 0 4 4 0 0 4 0 1 1 0 1 2 0 2 1 0";
    for (primitive, area) in [
        ("<polylist>{in}<vcount>4 3</vcount><p>0 1 2 3 4 6 5</p></polylist>", 16.5),
        ("<polygons>{in}<p>0 1 2 3</p></polygons>", 16.0),
        ("<polygons>{in}<ph><p>0 1 2 3</p><h>4 5 6</h></ph></polygons>", 15.5),
        ("<tristrips>{in}<p>0 1 3 2</p></tristrips>", 16.0),
        ("<trifans>{in}<p>0 1 2 3</p></trifans>", 16.0),
    ] {
        assert_eq!(
            signed_area(&load("a", document(&geometry("g", positions, primitive), "")).scene),
            area,
            "{primitive}"
        );
    }
}

#[test]
fn steps_apply_from_the_last_and_shared_nodes_share_their_mesh() {
    let shared = format!(r#"<library_nodes><node id="n"><scale>2 2 2</scale>{SHOWN}</node></library_nodes>"#);
    let nodes = r##"<node name="a &amp; b"><translate>0 0 5</translate><rotate>0 0 1 90</rotate><instance_node url="#n"/></node>
        <node><matrix>1 0 0 7 0 1 0 0 0 0 1 0 0 0 0 1</matrix><instance_node url="#n"/></node>"##;
    let scene = load("a", document(&(triangle() + &shared), nodes)).scene;
    assert_near(triangles(&scene)[0][1].as_vec3(), [0.0, 4.0, 5.0]);
    assert_near(triangles(&scene)[1][1].as_vec3(), [11.0, 0.0, 0.0]);
    assert_eq!((scene.meshes.len(), &*scene.hierarchy[0].name), (1, "a & b"));
}

#[test]
fn a_material_has_its_colour_opacity_and_a_picture_beside_it_or_inside() {
    let open = |image: &str, shader: &str| {
        let rest = source("uv", 2, "0.25 0")
            + "<triangles material='s'>{in}"
            + &input("TEXCOORD", "uv", 1)
            + "<p>0 0 1 0 2 0</p></triangles>";
        let libraries = format!(
            r##"<library_images><image id="i">{image}</image></library_images>
            <library_effects><effect id="e"><profile_COMMON><newparam sid="f"><surface><init_from>i</init_from></surface></newparam>
            <newparam sid="s"><sampler2D><source>f</source></sampler2D></newparam><technique><phong>{shader}</phong></technique></profile_COMMON></effect></library_effects>
            <library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>"##
        );
        let node = r##"<node><instance_geometry url="#g"><bind_material><technique_common><instance_material symbol="s" target="#m"/></technique_common></bind_material></instance_geometry></node>"##;
        load_with(
            "a",
            document(&(libraries + &geometry("g", "0 0 0 2 0 0 0 1 0", &rest)), node),
            &[("my oak.png", &png(&[GREEN]))],
        )
    };
    let hex: String = png(&[GREEN]).iter().map(|byte| format!("{byte:02X}")).collect();
    for image in [
        "<init_from>file:///C:/maps/my%20oak.png</init_from>",
        &format!("<init_from><hex>{hex}</hex></init_from>"),
    ] {
        let loaded = open(image, r#"<diffuse><texture texture="s"/></diffuse>"#);
        assert_eq!(
            (color_map(&loaded), loaded.scene.meshes[0].uvs[0][0].to_array()),
            (vec![GREEN], [0.25, 1.0])
        );
    }
    let glass = open(
        "",
        r#"<diffuse><color>1 0 0 1</color></diffuse><transparent opaque="RGB_ZERO"><color>0.75 0.75 0.75 1</color></transparent>"#,
    );
    assert_eq!((material(&glass, 0).color, material(&glass, 0).alpha), (Vec3::X.extend(0.25), Alpha::Blend));
}

#[test]
fn a_skin_follows_a_joint_that_a_channel_turns_by_more_than_half_a_turn() {
    let skin = format!(
        r##"<library_controllers><controller id="c"><skin source="#g"><bind_shape_matrix>1 0 0 1 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>
        <source id="j"><Name_array>bone</Name_array></source>{}{}<joints>{}{}</joints>
        <vertex_weights>{}{}<vcount>1 1 1</vcount><v>0 0 0 0 0 0</v></vertex_weights></skin></controller></library_controllers>"##,
        source("b", 16, "1 0 0 0 0 1 0 0 0 0 1 -5 0 0 0 1"),
        source("w", 1, "1"),
        input("JOINT", "j", 0),
        input("INV_BIND_MATRIX", "b", 0),
        input("JOINT", "j", 0),
        input("WEIGHT", "w", 1),
    );
    let nodes = r##"<node id="arm" sid="bone"><translate>0 0 5</translate><rotate sid="turn">0 0 1 0</rotate></node>
        <node><instance_controller url="#c"><skeleton>#arm</skeleton></instance_controller></node>"##;
    let scene =
        load("a", document(&(triangle() + &skin + &animation("a", "0 360", "arm/turn.ANGLE")), nodes)).scene;
    assert_eq!(scene.clips[0].duration, 2.0);
    assert_near(corner_at(&scene, 0.0), [3.0, 0.0, 0.0]);
    assert_near(corner_at(&scene, 0.5), [0.0, 3.0, 0.0]);
}

#[test]
fn a_clip_blends_a_morph_target() {
    let morph = format!(
        r##"<library_controllers><controller id="c"><morph source="#g"><source id="t"><IDREF_array>far</IDREF_array></source>{}<targets>{}{}</targets></morph></controller></library_controllers>
        <library_animation_clips><animation_clip name="grow" start="2" end="3"><instance_animation url="#a"/></animation_clip></library_animation_clips>"##,
        source("w", 1, "0"),
        input("MORPH_TARGET", "t", 0),
        input("MORPH_WEIGHT", "w", 0),
    );
    let libraries =
        triangle() + &geometry("far", "0 0 0 6 0 0 0 1 0", "") + &morph + &animation("a", "0 1", "w(0)");
    let scene = load("a", document(&libraries, r##"<node><instance_controller url="#c"/></node>"##)).scene;
    assert_eq!((&*scene.clips[0].name, scene.clips[0].duration), ("grow", 1.0));
    assert_near(corner_at(&scene, 0.5), [5.0, 0.0, 0.0]);
}

#[test]
fn a_camera_that_states_its_width_gets_its_height() {
    let camera = r#"<library_cameras><camera id="c"><optics><technique_common><perspective><xfov>120</xfov>
        <aspect_ratio>1.7320508</aspect_ratio></perspective></technique_common></optics></camera></library_cameras>"#;
    let scene = load(
        "a",
        document(&(triangle() + camera), &format!(r##"<node>{SHOWN}<instance_camera url="#c"/></node>"##)),
    )
    .scene;
    assert!(matches!(scene.cameras[0].projection, Projection::Perspective { fov_degrees: 89.99..90.01 }));
}

#[test]
fn entities_are_not_expanded_and_nodes_cannot_multiply_without_end() {
    let file = document(&triangle(), &format!(r#"<node name="&b;">{SHOWN}</node>"#));
    let declared = file
        .replace("<COLLADA>", "<!DOCTYPE COLLADA [<!ENTITY a \"secret\"><!ENTITY b \"&a;&a;\">]>\n<COLLADA>");
    assert!(!load("a", declared).scene.objects[0].contains("secret"));
    assert_refused(
        "a",
        document(&triangle(), r##"<node id="n"><instance_node url="#n"/></node>"##),
        "levels of nodes",
    );
    let level = |id| {
        format!(
            r##"<node id="{id}">{}</node>"##,
            format!(r##"<instance_node url="#{}"/>"##, id + 1).repeat(9)
        )
    };
    assert_refused(
        "a",
        document(&triangle(), &((0..30).map(level).collect::<String>() + r#"<node id="30"/>"#)),
        "too large",
    );
    assert_refused("a", &file[..file.len() - 11], "cut short");
}
