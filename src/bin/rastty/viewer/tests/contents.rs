//! What a model holds: parts, joints, fields, clips and two versions.

use std::time::Duration;

use crossterm::event::KeyCode;
use glam::Vec3;

use super::harness::{FRAME, Harness};
use super::models::{slider, source_in, two_cubes};
use crate::session::Activity;

#[test]
fn a_joint_moves_within_its_limits_and_its_mimic_follows() {
    let link = |name| {
        format!(r#"<link name="{name}"><visual><geometry><box size="1 1 1"/></geometry></visual></link>"#)
    };
    let joint = |name, child, more| {
        format!(
            r#"<joint name="{name}" type="revolute"><parent link="base"/><child link="{child}"/><limit lower="-0.5" upper="0.2"/>{more}</joint>"#
        )
    };
    let joints =
        joint("elbow", "arm", "") + &joint("twin", "hand", r#"<mimic joint="elbow" multiplier="-1"/>"#);
    let robot = format!(r#"<robot name="r">{}{joints}</robot>"#, ["base", "arm", "hand"].map(link).concat());
    let mut harness = Harness::of(vec![source_in("r.urdf", &robot)]);
    harness.keys("i").press(KeyCode::Right);
    [" 5°", "follows -5°"].into_iter().for_each(|text| harness.assert_shows(text));
    (0..5).for_each(|_| _ = harness.press(KeyCode::Right));
    harness.assert_shows("limit 11.5°");
    let turned = harness.viewer.view.document.model.pose().transforms.iter().map(|it| it.y_axis.z);
    assert!(turned.into_iter().any(|sine| (sine - 0.2_f32.sin()).abs() < 1e-6));
}

#[test]
fn a_cloud_is_coloured_by_its_fields_and_a_picked_point_tells_its_values() {
    let header = "ply\nformat ascii 1.0\nelement vertex 40\nproperty float x\nproperty float y\nproperty float z\n\
                  property uchar label\nproperty float heat\nend_header\n";
    let rows = (0..40).map(|at| format!("{} {} 0 {} {at}.5\n", at % 8, at / 8, at % 2));
    let mut harness =
        Harness::of(vec![source_in("cloud.ply", &rows.fold(header.to_owned(), |text, row| text + &row))]);
    ["40 points", "■ 1"].into_iter().for_each(|text| harness.assert_shows(text));
    let cell = harness.keys("1e").place(Vec3::new(3.0, 2.0, 0.0));
    harness.click(cell.as_u16vec2().into());
    harness.assert_shows("label 1  heat 19.5");
    harness.keys("eiI").press(KeyCode::Enter);
    harness.until_shown("[ ] 0");
    assert_eq!(harness.viewer.view.document.drawn().scene().meshes[0].points.len(), 20);
    harness.keys("iD").until_shown(" heat 0.");
}

#[test]
fn the_panel_hides_a_part_or_shows_it_alone() {
    let mut harness = Harness::showing("boxes");
    harness.keys("i").press(KeyCode::Enter);
    assert_eq!(harness.viewer.view.document.model.hidden, [true, false]);
    harness.assert_shows("/12 tris");
    assert_eq!(harness.keys("/").viewer.view.document.model.hidden, [false, true]);
    assert_eq!(harness.keys("/").viewer.view.document.model.hidden, [false, false]);
}

#[test]
fn a_clip_plays_pauses_steps_and_changes_speed() {
    let mut harness = Harness::of(vec![slider()]);
    let slid = |harness: &Harness| harness.viewer.view.document.model.pose().transforms[0].w_axis.x;
    harness.pass(Duration::from_millis(500));
    assert_eq!(slid(&harness), 1.0);
    harness.keys(")").pass(Duration::from_millis(250));
    assert_eq!(slid(&harness), 2.0);
    assert_eq!(harness.keys("P").pass(FRAME), Activity::Resting);
    assert!((slid(harness.keys(">>>")) - 2.2).abs() < 1e-4);
    harness.assert_shows("clip 1/1 slide 1.10/2.00 s");
    assert_eq!(slid(harness.keys("A")), 0.0);
}

#[test]
fn a_diff_shows_both_versions_or_flips_between_them() {
    let mut harness = Harness::of(vec![two_cubes()]);
    let mut hidden = |keys| harness.keys(keys).viewer.view.document.model.hidden.clone();
    assert_eq!(
        ["", "f", "f", "F"].map(&mut hidden),
        [[false, false], [false, true], [true, false], [false, false]]
    );
    harness.assert_shows("old: before");
    harness.assert_shows("new: after");
}
