use std::f32::consts::FRAC_PI_2;
use std::f64::consts::PI;

use glam::Vec3;
use rastty::load::{self, Options, limits};
use rastty::scene::{Pose, Scene, Up};

use crate::samples::STL;
use crate::support::*;

fn link(name: &str, geometry: &str, rest: &str) -> String {
    format!(r#"<link name="{name}"><visual><geometry>{geometry}</geometry>{rest}</visual></link>"#)
}

fn joint(name: &str, kind: &str, [parent, child]: [&str; 2], rest: &str) -> String {
    format!(
        r#"<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>{rest}</joint>"#
    )
}

fn robot(parts: &[String]) -> String {
    format!("<?xml version='1.0'?>\n<robot name='r'>\n{}\n</robot>\n", parts.join("\n"))
}

const BOX: &str = r#"<box size="1 2 3"/>"#;

/// An elbow about z at x = 1, and a finger 2 further on that slides as the elbow turns.
fn arm() -> String {
    robot(&[
        link("finger", BOX, ""),
        link("base", BOX, ""),
        link("arm", BOX, ""),
        joint(
            "slide",
            "prismatic",
            ["arm", "finger"],
            r#"<origin xyz="2 0 0"/><axis xyz="0 0 2"/><mimic joint="elbow" multiplier="2" offset="1"/>"#,
        ),
        joint(
            "elbow",
            "revolute",
            ["base", "arm"],
            r#"<origin xyz="1 0 0"/><axis xyz="0 0 1"/><limit lower="0.5" upper="2"/>"#,
        ),
    ])
}

fn finger(scene: &Scene, values: &[f32]) -> Vec3 {
    let mut pose = Pose::default();
    pose.joint_values = values.into();
    pose.update(scene, None, 0.0);
    pose.transforms[2].w_axis.truncate()
}

#[test]
fn solids_have_their_size_area_and_outward_faces() {
    for (geometry, size, area, volume) in [
        (BOX, [1.0, 2.0, 3.0], 22.0, 6.0),
        (r#"<cylinder radius="1" length="3"/>"#, [2.0, 2.0, 3.0], 8.0 * PI, 3.0 * PI),
        (r#"<sphere radius="1"/>"#, [2.0; 3], 4.0 * PI, 4.0 / 3.0 * PI),
        (r#"<capsule radius="1" length="3"/>"#, [2.0, 2.0, 5.0], 10.0 * PI, 13.0 / 3.0 * PI),
    ] {
        let scene = load("a", robot(&[link("a", geometry, "")])).scene;
        assert_near(scene.bounds().size(), size);
        let measures = triangles(&scene)
            .into_iter()
            .map(|[a, b, c]| [(b - a).cross(c - a).length() / 2.0, a.dot(b.cross(c)) / 6.0]);
        let found = measures.fold([0.0; 2], |sum, it| [sum[0] + it[0], sum[1] + it[1]]);
        assert!(
            (found[0] / area - 1.0).abs() < 0.005 && (found[1] / volume - 1.0).abs() < 0.01,
            "{geometry}: {found:?}"
        );
    }
}

#[test]
fn an_origin_rolls_then_pitches_then_yaws() {
    let turned = format!(r#"<origin xyz="10 0 0" rpy="{FRAC_PI_2} 0 {FRAC_PI_2}"/>"#);
    for file in resaved(&robot(&[link("a", BOX, &turned)])) {
        let scene = load("a", file).scene;
        assert_near(scene.bounds().max, [11.5, 0.5, 1.0]);
        assert_eq!(scene.up, Up::Z);
    }
}

#[test]
fn joints_open_at_their_nearest_limit_keep_to_it_and_lead_their_mimics() {
    let scene = load("a", arm()).scene;
    assert_eq!(scene.objects, ["base", "arm", "finger"]);
    let at = |angle: f32| [1.0 + 2.0 * angle.cos(), 2.0 * angle.sin(), 2.0 * angle + 1.0];
    assert_near(finger(&scene, &[]), at(0.5));
    assert_near(finger(&scene, &[1.0, 99.0]), at(1.0));
    assert_near(finger(&scene, &[9.0]), at(2.0));

    let open = |name: &str, value| {
        load::from_bytes(
            "a",
            arm().as_bytes(),
            &[],
            &Options { joints: vec![(name.into(), value)], ..Options::default() },
        )
    };
    assert_near(finger(&open("elbow", 1.5).unwrap().scene, &[]), at(1.5));
    assert_warns(&open("elbow", 90.0).unwrap(), "limit of 2");
    assert!(open("knee", 0.0).unwrap_err().to_string().contains("only elbow, slide"));
    assert!(open("slide", 0.0).unwrap_err().to_string().contains("follows elbow"));
}

#[test]
fn a_package_is_found_without_ros_and_a_missing_mesh_is_a_warning() {
    let root = tempfile::tempdir().unwrap();
    let mesh = |file| format!(r#"<mesh filename="package://arm_description/{file}" scale="2 2 2"/>"#);
    let parts = [
        r#"<material name="red"><color rgba="1 0 0 1"/></material>"#.to_owned(),
        link("a", &mesh("parts/a.stl"), r#"<material name="red"/>"#),
        link("b", &mesh("parts/gone.stl"), ""),
        link("c", &mesh("urdf/arms/a.urdf"), ""),
    ];
    write(root.path(), "renamed/package.xml", "");
    write(root.path(), "renamed/parts/a.stl", STL);
    write(root.path(), "renamed/urdf/arms/a.urdf", robot(&parts));
    let loaded = load::open(root.path().join("renamed/urdf/arms/a.urdf"), &Options::default()).unwrap();
    assert_eq!((signed_area(&loaded.scene), material(&loaded, 0).color.truncate()), (4.0, Vec3::X));
    assert_warns(&loaded, "gone.stl");
    assert_eq!(loaded.incomplete.len(), 2);
}

#[test]
fn collision_shapes_take_the_place_of_the_visual_ones_on_request() {
    let file = robot(&[link("a", BOX, "")
        .replace("</link>", r#"<collision><geometry><sphere radius="4"/></geometry></collision></link>"#)]);
    assert_near(
        load_as(&Options { collision: true, ..Options::default() }, "a", file).scene.bounds().size(),
        [8.0; 3],
    );
}

#[test]
fn faults_are_named() {
    assert_refused("a", robot(&["<xacro:include filename='b'/>".into()]), "converters.xacro");
    assert_refused("a", robot(&[link("a", r#"<box size="1 2"/>"#, "")]), "`1 2`");
    let joints = [["a", "b"], ["b", "a"]].map(|ends| joint("j", "fixed", ends, ""));
    assert_refused("a", robot(&[link("a", BOX, ""), link("b", BOX, ""), joints.concat()]), "cycle");
}

#[test]
fn equal_solids_share_a_mesh_and_are_counted_to_the_limit() {
    let ball = r#"<visual><geometry><sphere radius="1"/></geometry></visual>"#;
    let balls = |count: u64| robot(&[format!("<link name='a'>{}</link>", ball.repeat(count as usize))]);
    let scene = load("a", balls(limits::SOLIDS.most)).scene;
    assert_eq!((scene.meshes.len(), scene.instances.len() as u64), (1, limits::SOLIDS.most));
    assert_refused("a", balls(limits::SOLIDS.most + 1), limits::SOLIDS.what);
}

#[test]
fn links_nest_up_to_the_limit_and_no_further() {
    let chain = |count: u64| {
        let links = (0..count).map(|it| link(&it.to_string(), BOX, ""));
        let joints = (1..count).map(|it| joint("j", "fixed", [&(it - 1).to_string(), &it.to_string()], ""));
        robot(&links.chain(joints).collect::<Vec<_>>())
    };
    assert_eq!(load("a", chain(limits::DEPTH.most)).scene.objects.len() as u64, limits::DEPTH.most);
    assert_refused("a", chain(limits::DEPTH.most + 1), limits::DEPTH.what);
}
