//! Orbit, pan, zoom and framing.

use std::time::Duration;

use crossterm::event::{KeyCode, KeyModifiers, MouseButton, MouseEventKind};
use glam::{Vec2, Vec3};
use rastty::Quality;

use super::harness::{FRAME, Harness};
use super::models::{brick, square, tube};
use crate::session::Activity;

#[test]
fn built_in_models_fill_the_window_and_stay_inside_it_as_they_spin() {
    for name in rastty::BUILTIN_NAMES {
        let mut harness = Harness::showing(name);
        let scene = harness.viewer.view.document.model.scene().clone();
        harness.keys(" ");
        let reaches: Vec<_> = (0..60)
            .map(|_| {
                let places =
                    scene.meshes.iter().flat_map(|mesh| &mesh.positions).map(|&at| harness.place(at));
                let reach = places
                    .map(|at| (at / Vec2::new(40.0, 11.5) - 1.0).abs().max_element())
                    .fold(0.0, f32::max);
                harness.pass(Duration::from_millis(200));
                reach
            })
            .collect();
        assert!(
            reaches[0] > 0.95 && reaches.iter().all(|reach| (0.6..1.0).contains(reach)),
            "{name}: {reaches:?}"
        );
    }
}

#[test]
fn orbiting_there_and_back_leaves_the_camera_as_it_was() {
    let mut harness = Harness::showing("deer");
    let home = harness.camera();
    assert!(harness.keys("hhhhhhhhkk").camera().half_height() > home.half_height());
    assert!(harness.keys("lllllllljj").camera().eye.abs_diff_eq(home.eye, 1e-3));
}

#[test]
fn a_spin_follows_the_clock_and_not_the_frames() {
    let [coarse, fine] = [1, 50].map(|frames| {
        let mut harness = Harness::showing("cube");
        harness.keys(" ");
        (0..frames).for_each(|_| assert_eq!(harness.pass(Duration::from_secs(1) / frames), Activity::Moving));
        harness.camera().eye
    });
    assert!(coarse.distance(fine) < 1e-3);
    assert!(coarse.distance(Harness::showing("cube").camera().eye) > 1.0);
}

#[test]
fn a_still_picture_rests_and_sends_nothing() {
    let mut harness = Harness::showing("deer");
    assert_eq!(harness.pass(FRAME), Activity::Resting);
    assert_eq!(harness.composer.frame(&mut harness.viewer, Quality::Moving), b"");
}

#[test]
fn the_near_side_follows_keys_and_drags() {
    let moved = |act: &dyn Fn(&mut Harness)| {
        let mut harness = Harness::showing("cube");
        let near = Vec3::Z;
        let before = harness.keys("1-").place(near);
        act(&mut harness);
        harness.place(near) - before
    };
    for (keys, direction) in [("hH", Vec2::NEG_X), ("lL", Vec2::X), ("kK", Vec2::NEG_Y), ("jJ", Vec2::Y)] {
        for key in keys.chars() {
            let step = moved(&|harness| _ = harness.press(KeyCode::Char(key)));
            assert!(step.normalize().dot(direction) > 0.99, "{key}: {step}");
        }
    }
    let turned = moved(&|harness| harness.drag(MouseButton::Left, KeyModifiers::NONE, [40, 12], [44, 10]));
    assert!(turned.x > 1.0 && turned.y < -1.0);
}

#[test]
fn a_pan_keeps_the_target_under_the_pointer() {
    let none = KeyModifiers::NONE;
    for (button, held) in
        [(MouseButton::Right, none), (MouseButton::Middle, none), (MouseButton::Left, KeyModifiers::ALT)]
    {
        let mut harness = Harness::showing("cube");
        let target = harness.viewer.view.projector.unproject(Vec2::splat(0.5));
        harness.drag(button, held, [40, 12], [50, 9]);
        assert!(harness.place(target).abs_diff_eq(Vec2::new(50.0, 8.5), 0.01));
    }
}

#[test]
fn zooms_undo_each_other_and_reset_undoes_all() {
    let mut harness = Harness::showing("cube");
    let home = harness.camera();
    harness.mouse(MouseEventKind::ScrollUp, [0, 0], KeyModifiers::NONE);
    assert!(harness.camera().half_height() < 0.95 * home.half_height());
    assert!(harness.keys("-").camera().eye.abs_diff_eq(home.eye, 1e-4));
    assert_eq!(harness.keys("++hkLJor").camera(), home);
}

#[test]
fn digits_look_along_the_six_axes() {
    let mut harness = Harness::showing("cube");
    let axes = [Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y];
    for (key, axis) in ["1", "2", "3", "4", "5", "6"].into_iter().zip(axes) {
        assert!(harness.keys(key).camera().axes()[2].abs_diff_eq(axis, 1e-3));
    }
}

#[test]
fn a_double_click_centres_on_the_surface() {
    let mut harness = Harness::of(vec![brick()]);
    let point = Vec3::new(3.0, 2.0, 9.0);
    let cell = harness.place(point).as_u16vec2().into();
    (0..2).for_each(|_| harness.click(cell));
    let centre = harness.viewer.view.projector.unproject(Vec2::splat(0.5));
    assert!((centre.x - 3.0).abs() < 0.01 && centre.distance(point) < 0.4, "{centre}");
}

#[test]
fn the_camera_stays_in_the_files_units_unless_the_model_would_be_out_of_sight() {
    let far = square(5.0).map(|corner| corner + 500.0);
    let tubes = [square(20.0), square(25.0), far]
        .map(|outer| tube(&outer, &outer.map(|at| at.lerp(outer[0].midpoint(outer[2]), 0.1))));
    let mut harness = Harness::of(tubes.into());
    let point = Vec3::new(20.0, 20.0, 10.0);
    let before = harness.keys("hk-").place(point);
    harness.press(KeyCode::Tab);
    assert!(harness.place(point).abs_diff_eq(before, 0.01));
    harness.press(KeyCode::Tab);
    assert!(harness.place(Vec3::new(500.0, 500.0, 5.0)).abs_diff_eq(Vec2::new(40.0, 11.5), 2.0));
}

#[test]
fn zoom_reaches_a_centimetre_on_a_site_of_a_kilometre() {
    let mut harness = Harness::of(vec![tube(&square(500.0), &square(400.0))]);
    harness.keys(&"+".repeat(130));
    assert!(harness.viewer.view.projector.height() < 0.01);
}
