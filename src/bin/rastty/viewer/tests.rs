//! The viewer, driven without a terminal.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use glam::{Quat, Vec2, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rastty::scene::{Clip, Curve, Interpolation, Track};
use rastty::{Camera, Cull, Format, Mode, Quality, Shading, View, analysis, load};

use super::keys::VIEWER_KEYS;
use super::playlist::Playlist;
use super::source::ModelSource;
use super::state::Viewer;
use crate::document::comparison::{Comparison, Shown};
use crate::document::contents::Document;
use crate::document::loader::Loader;
use crate::options::overrides::Overrides;
use crate::session::{Activity, App, Flow, FrameComposer};
use crate::terminal::Waker;
use crate::ui::key::Key;
use crate::ui::keymap::Keymap;
use crate::view::state::ViewState;

const FRAME: Duration = Duration::from_millis(20);

/// A viewer and a screen, with the loop's part played by the test.
struct Desk {
    viewer: Viewer,
    composer: FrameComposer,
}

impl Desk {
    fn of(sources: Vec<ModelSource>) -> Self {
        let waker = Waker::default();
        let viewer = Viewer::new(Playlist::new(sources, 0, false, &waker), &Loader::default(), &waker);
        let mut desk = Self { viewer, composer: FrameComposer::new(Format::default(), 80, 24) };
        desk.pass(Duration::ZERO);
        desk
    }

    fn showing(name: &str) -> Self {
        Self::of(vec![ModelSource::file(name.as_ref(), &Loader::default())])
    }

    /// Waits for any load, lets time pass, and draws.
    fn pass(&mut self, time: Duration) -> Activity {
        self.viewer.receive(Duration::MAX);
        let activity = self.viewer.advance(time);
        self.composer.frame(&mut self.viewer, Quality::Moving);
        activity
    }

    fn send(&mut self, event: Event) -> Flow {
        let flow = self.viewer.input(&event, &self.composer.context());
        self.pass(Duration::ZERO);
        flow
    }

    fn press(&mut self, code: KeyCode) -> Flow {
        self.send(Event::Key(code.into()))
    }

    fn keys(&mut self, keys: &str) -> &mut Self {
        keys.chars().for_each(|key| assert_eq!(self.press(KeyCode::Char(key)), Flow::Continue));
        self
    }

    fn mouse(&mut self, kind: MouseEventKind, [column, row]: [u16; 2], modifiers: KeyModifiers) {
        self.send(Event::Mouse(MouseEvent { kind, column, row, modifiers }));
    }

    fn drag(&mut self, button: MouseButton, modifiers: KeyModifiers, from: [u16; 2], to: [u16; 2]) {
        self.mouse(MouseEventKind::Down(button), from, modifiers);
        self.mouse(MouseEventKind::Drag(button), to, modifiers);
        self.mouse(MouseEventKind::Up(button), to, modifiers);
    }

    fn click(&mut self, cell: [u16; 2]) {
        self.drag(MouseButton::Left, KeyModifiers::NONE, cell, cell);
    }

    fn camera(&self) -> Camera {
        self.viewer.view.controls.camera()
    }

    /// Where a point of the scene is, in cells.
    fn place(&self, point: Vec3) -> Vec2 {
        self.viewer.view.projector.project(point).unwrap() * Vec2::new(80.0, 23.0)
    }

    /// Lets work in the background end.
    #[track_caller]
    fn until_shown(&mut self, text: &str) {
        for _ in 0..1000 {
            if self.composer.grid().to_string().contains(text) {
                return;
            }
            std::thread::sleep(FRAME);
            self.pass(FRAME);
        }
        self.assert_shows(text);
    }

    #[track_caller]
    fn assert_shows(&self, text: &str) {
        let screen = self.composer.grid().to_string();
        assert!(screen.contains(text), "no {text:?} in\n{screen}");
    }
}

/// The cube, with a clip of two seconds that slides it 4 along x.
fn slider() -> ModelSource {
    let mut loaded = load::builtin::open("cube").unwrap();
    let (times, values) = ([0.0, 2.0].into(), [Vec3::ZERO, Vec3::X * 4.0].into());
    let path = Curve { times, values, interpolation: Interpolation::Linear };
    let motion = Some((Curve::constant(Vec3::ONE), Curve::constant(Quat::IDENTITY), path));
    let tracks = vec![Track { node: loaded.scene.instances[0].node, motion, weights: Vec::new() }];
    loaded.scene.clips.push(Clip { name: "slide".into(), duration: 2.0, tracks });
    ModelSource::ready(Document::of_file(Path::new("slider"), loaded, Overrides::default()).unwrap())
}

fn two_cubes() -> ModelSource {
    let [old, new] = ["cube"; 2].map(|name| load::builtin::open(name).unwrap().scene);
    let names = ["before", "after"].map(String::from);
    let (comparison, both) = Comparison::new(analysis::diff(&old, &new), names, Shown::Both);
    let mut document = Document::new("after".into(), both, None, Overrides::default()).unwrap();
    document.comparison = Some(comparison);
    ModelSource::ready(document)
}

/// A box 3 by 4 by 12, whose long diagonal is 13.
fn brick() -> ModelSource {
    let corners: String = (0..8).map(|i| format!("v {} {} {}\n", i & 1, i >> 1 & 1, i >> 2)).collect();
    let faces = "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";
    let mut loaded =
        load::from_bytes("brick.obj", (corners + faces).as_bytes(), &[], &Default::default()).unwrap();
    loaded.scene.meshes[0].positions.iter_mut().for_each(|corner| *corner *= Vec3::new(3.0, 4.0, 12.0));
    ModelSource::ready(Document::of_file(Path::new("brick"), loaded, Overrides::default()).unwrap())
}

#[test]
fn built_in_models_fill_the_window_and_stay_inside_it_as_they_spin() {
    for name in rastty::BUILTIN_NAMES {
        let mut desk = Desk::showing(name);
        let scene = desk.viewer.view.document.model.scene().clone();
        desk.keys(" ");
        let reaches: Vec<_> = (0..60)
            .map(|_| {
                let places = scene.meshes.iter().flat_map(|mesh| &mesh.positions).map(|&at| desk.place(at));
                let reach = places
                    .map(|at| (at / Vec2::new(40.0, 11.5) - 1.0).abs().max_element())
                    .fold(0.0, f32::max);
                desk.pass(Duration::from_millis(200));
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
    let mut desk = Desk::showing("deer");
    let home = desk.camera();
    assert!(desk.keys("hhhhhhhhkk").camera().half_height() > home.half_height());
    assert!(desk.keys("lllllllljj").camera().eye.abs_diff_eq(home.eye, 1e-3));
}

#[test]
fn a_spin_follows_the_clock_and_not_the_frames() {
    let [coarse, fine] = [1, 50].map(|frames| {
        let mut desk = Desk::showing("cube");
        desk.keys(" ");
        (0..frames).for_each(|_| assert_eq!(desk.pass(Duration::from_secs(1) / frames), Activity::Moving));
        desk.camera().eye
    });
    assert!(coarse.distance(fine) < 1e-3);
    assert!(coarse.distance(Desk::showing("cube").camera().eye) > 1.0);
}

#[test]
fn a_still_picture_rests_and_sends_nothing() {
    let mut desk = Desk::showing("deer");
    assert_eq!(desk.pass(FRAME), Activity::Resting);
    assert_eq!(desk.composer.frame(&mut desk.viewer, Quality::Moving), b"");
}

#[test]
fn the_near_side_follows_keys_and_drags() {
    let moved = |act: &dyn Fn(&mut Desk)| {
        let mut desk = Desk::showing("cube");
        let near = Vec3::Z;
        let before = desk.keys("1-").place(near);
        act(&mut desk);
        desk.place(near) - before
    };
    for (keys, direction) in [("hH", Vec2::NEG_X), ("lL", Vec2::X), ("kK", Vec2::NEG_Y), ("jJ", Vec2::Y)] {
        for key in keys.chars() {
            let step = moved(&|desk| _ = desk.press(KeyCode::Char(key)));
            assert!(step.normalize().dot(direction) > 0.99, "{key}: {step}");
        }
    }
    let turned = moved(&|desk| desk.drag(MouseButton::Left, KeyModifiers::NONE, [40, 12], [44, 10]));
    assert!(turned.x > 1.0 && turned.y < -1.0);
}

#[test]
fn a_pan_keeps_the_target_under_the_pointer() {
    let none = KeyModifiers::NONE;
    for (button, held) in
        [(MouseButton::Right, none), (MouseButton::Middle, none), (MouseButton::Left, KeyModifiers::ALT)]
    {
        let mut desk = Desk::showing("cube");
        let target = desk.viewer.view.projector.unproject(Vec2::splat(0.5));
        desk.drag(button, held, [40, 12], [50, 9]);
        assert!(desk.place(target).abs_diff_eq(Vec2::new(50.0, 8.5), 0.01));
    }
}

#[test]
fn zooms_undo_each_other_and_reset_undoes_all() {
    let mut desk = Desk::showing("cube");
    let home = desk.camera();
    desk.mouse(MouseEventKind::ScrollUp, [0, 0], KeyModifiers::NONE);
    assert!(desk.camera().half_height() < 0.95 * home.half_height());
    assert!(desk.keys("-").camera().eye.abs_diff_eq(home.eye, 1e-4));
    assert_eq!(desk.keys("++hkLJor").camera(), home);
}

#[test]
fn digits_look_along_the_six_axes() {
    let mut desk = Desk::showing("cube");
    let axes = [Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y];
    for (key, axis) in ["1", "2", "3", "4", "5", "6"].into_iter().zip(axes) {
        assert!(desk.keys(key).camera().axes()[2].abs_diff_eq(axis, 1e-3));
    }
}

#[test]
fn keys_cycle_the_settings_and_the_status_line_tells() {
    let mut desk = Desk::showing("boxes");
    let usual = desk.viewer.view.settings.clone();
    let mut after = |keys| desk.keys(keys).viewer.view.settings.clone();
    assert!(after("w").wire_overlay);
    assert_eq!(after("w").view, View::Wireframe);
    assert!(after("w").see_through);
    assert!(after("wn").normal_lines);
    assert_eq!(after("n").view, View::Normals);
    assert_eq!(after("nd").view, View::Depth);
    assert_eq!(after("dc").cull, Cull::On);
    assert_eq!(after("cccs").shading, Shading::Flat);
    assert_eq!(after("ssss]").light_yaw, usual.light_yaw + 15.0);
    assert_ne!(after("[S").shadows, usual.shadows);
    assert_eq!(after("S"), usual);
    desk.keys("z").assert_shows("painter");
    desk.keys("zt").assert_shows("no-textures");
    desk.keys("tu").assert_shows("up:z");
    desk.assert_shows("/24 tris");
}

#[test]
fn a_double_click_centres_on_the_surface() {
    let mut desk = Desk::of(vec![brick()]);
    let point = Vec3::new(3.0, 2.0, 9.0);
    let cell = desk.place(point).as_u16vec2().into();
    (0..2).for_each(|_| desk.click(cell));
    let centre = desk.viewer.view.projector.unproject(Vec2::splat(0.5));
    assert!((centre.x - 3.0).abs() < 0.01 && centre.distance(point) < 0.4, "{centre}");
}

#[test]
fn the_ruler_snaps_to_corners() {
    let mut desk = Desk::of(vec![brick()]);
    desk.keys("e");
    for corner in [Vec3::new(0.0, 0.0, 12.0), Vec3::new(3.0, 4.0, 0.0)] {
        desk.click(desk.place(corner).as_u16vec2().into());
    }
    desk.assert_shows("distance 13  dx 3  dy 4  dz 12  vertex to vertex");
}

#[test]
fn the_ruler_works_by_keyboard_alone() {
    let mut desk = Desk::of(vec![brick()]);
    desk.keys("3oe");
    let columns_a_unit = desk.place(Vec3::ZERO).distance(desk.place(Vec3::Z));
    for code in [KeyCode::Enter].into_iter().chain([KeyCode::Right; 10]).chain([KeyCode::Enter]) {
        desk.press(code);
    }
    let screen = desk.composer.grid().to_string();
    let reading = screen.split("distance ").nth(1).unwrap().split(' ').next().unwrap();
    assert!((reading.parse::<f32>().unwrap() - 10.0 / columns_a_unit).abs() < 0.01, "{screen}");
}

/// A closed tube along z from 0 to 10, between two rings that run anticlockwise.
fn tube(outer: &[Vec2], inner: &[Vec2]) -> ModelSource {
    let rings = [(outer, 0), (outer, 10), (inner, 10), (inner, 0)];
    let vertices =
        rings.iter().flat_map(|(ring, z)| ring.iter().map(move |at| format!("v {} {} {z}\n", at.x, at.y)));
    let sides = outer.len();
    let faces = (0..4 * sides).map(|face| {
        let corner = |ring: usize, side: usize| (face / sides + ring) % 4 * sides + (face + side) % sides + 1;
        format!("f {} {} {} {}\n", corner(0, 0), corner(0, 1), corner(1, 1), corner(1, 0))
    });
    source_in("tube.obj", &vertices.chain(faces).collect::<String>())
}

fn square(half: f32) -> [Vec2; 4] {
    [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|corner| Vec2::from(corner) * half)
}

#[test]
fn the_ruler_measures_a_wall_between_the_outlines_of_a_cut() {
    for camera in ["1o", "1", ""] {
        let mut desk = Desk::of(vec![tube(&square(20.0), &square(18.0))]);
        desk.keys(camera).keys("xxxe");
        for point in [Vec3::new(20.0, 3.0, 5.0), Vec3::new(18.0, 3.5, 5.0)] {
            desk.click(desk.place(point).as_u16vec2().into());
        }
        desk.assert_shows("distance 2  dx 2  dy 0  dz 0  edge to edge");
        for point in [Vec3::new(20.0, 20.0, 5.0), Vec3::new(-20.0, 20.0, 5.0)] {
            desk.click(desk.place(point).as_u16vec2().into());
        }
        desk.assert_shows("distance 40  dx 40  dy 0  dz 0  corner to corner");
    }
}

#[test]
fn a_rim_gives_its_diameter_in_a_section_and_without_one() {
    let ring = |radius: f32| {
        (0..24).map(|side| Vec2::from_angle(side as f32 * 15_f32.to_radians()) * radius).collect::<Vec<_>>()
    };
    for (keys, height) in [("1e", 10.0), ("1xxxe", 5.0)] {
        let mut desk = Desk::of(vec![tube(&ring(9.0), &ring(3.25))]);
        let cell = desk.keys(keys).place(Vec3::new(3.25, 0.0, height));
        desk.click(cell.as_u16vec2().into());
        desk.until_shown(&format!("diameter 6.5  centre at 0, 0, {height}"));
    }
}

#[test]
fn the_panel_answers_a_printers_questions() {
    let mut desk = Desk::of(vec![tube(&square(20.0), &square(18.0))]);
    desk.keys("iI").until_shown("thinnest wall");
    // (40² - 36²) × 10 mm³ at 1.24 g/cm³.
    ["3.77 g", " 2 at ", "fits"].into_iter().for_each(|text| desk.assert_shows(text));
    desk.keys("ivvv").until_shown("thinnest 2 at");
}

#[test]
fn culling_takes_the_far_side_from_a_see_through_wireframe() {
    let mut desk = Desk::showing("cube");
    let mut drawn = |keys| desk.keys(keys).composer.metrics.stats.triangles_drawn;
    let [all, front, back] = ["www", "c", "c"].map(&mut drawn);
    assert!(front > 0 && back > 0 && front + back == all, "{all} {front} {back}");
}

#[test]
fn depth_has_a_legend_in_the_files_units_and_overhang_opens_from_below() {
    let mut desk = Desk::of(vec![brick()]);
    desk.keys("d").assert_shows("depth: near ");
    let above = desk.camera();
    assert!(desk.keys("vv").camera().eye.y < 0.0);
    assert!(desk.keys("VV").camera().eye.abs_diff_eq(above.eye, 1e-4));
}

fn source_in(name: &str, text: &str) -> ModelSource {
    let loaded = load::from_bytes(name, text.as_bytes(), &[], &Default::default()).unwrap();
    ModelSource::ready(Document::of_file(Path::new(name), loaded, Overrides::default()).unwrap())
}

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
    let mut desk = Desk::of(vec![source_in("r.urdf", &robot)]);
    desk.keys("i").press(KeyCode::Right);
    [" 5°", "follows -5°"].into_iter().for_each(|text| desk.assert_shows(text));
    (0..5).for_each(|_| _ = desk.press(KeyCode::Right));
    desk.assert_shows("limit 11.5°");
    let turned = desk.viewer.view.document.model.pose().transforms.iter().map(|it| it.y_axis.z);
    assert!(turned.into_iter().any(|sine| (sine - 0.2_f32.sin()).abs() < 1e-6));
}

#[test]
fn a_cloud_is_coloured_by_its_fields_and_a_picked_point_tells_its_values() {
    let header = "ply\nformat ascii 1.0\nelement vertex 40\nproperty float x\nproperty float y\nproperty float z\n\
                  property uchar label\nproperty float heat\nend_header\n";
    let rows = (0..40).map(|at| format!("{} {} 0 {} {at}.5\n", at % 8, at / 8, at % 2));
    let mut desk =
        Desk::of(vec![source_in("cloud.ply", &rows.fold(header.to_owned(), |text, row| text + &row))]);
    ["40 points", "■ 1"].into_iter().for_each(|text| desk.assert_shows(text));
    let cell = desk.keys("1e").place(Vec3::new(3.0, 2.0, 0.0));
    desk.click(cell.as_u16vec2().into());
    desk.assert_shows("label 1  heat 19.5");
    desk.keys("eiI").press(KeyCode::Enter);
    desk.until_shown("[ ] 0");
    assert_eq!(desk.viewer.view.document.drawn().scene().meshes[0].points.len(), 20);
    desk.keys("iD").until_shown(" heat 0.");
}

#[test]
fn the_middle_of_a_cap_is_no_vertex() {
    let mut desk = Desk::of(vec![brick()]);
    desk.keys("1oxxxe").press(KeyCode::Enter);
    desk.assert_shows("surface at ");
}

#[test]
fn the_camera_stays_in_the_files_units_unless_the_model_would_be_out_of_sight() {
    let far = square(5.0).map(|corner| corner + 500.0);
    let tubes = [square(20.0), square(25.0), far]
        .map(|outer| tube(&outer, &outer.map(|at| at.lerp(outer[0].midpoint(outer[2]), 0.1))));
    let mut desk = Desk::of(tubes.into());
    let point = Vec3::new(20.0, 20.0, 10.0);
    let before = desk.keys("hk-").place(point);
    desk.press(KeyCode::Tab);
    assert!(desk.place(point).abs_diff_eq(before, 0.01));
    desk.press(KeyCode::Tab);
    assert!(desk.place(Vec3::new(500.0, 500.0, 5.0)).abs_diff_eq(Vec2::new(40.0, 11.5), 2.0));
}

#[test]
fn zoom_reaches_a_centimetre_on_a_site_of_a_kilometre() {
    let mut desk = Desk::of(vec![tube(&square(500.0), &square(400.0))]);
    desk.keys(&"+".repeat(130));
    assert!(desk.viewer.view.projector.height() < 0.01);
}

#[test]
fn the_grid_is_searched_and_enter_opens_a_model() {
    let mut desk = Desk::of(
        ["cube", "missing.obj", "deer"]
            .map(|name| ModelSource::file(name.as_ref(), &Loader::default()))
            .into(),
    );
    desk.keys("g");
    while desk.composer.grid().to_string().contains('…') {
        std::thread::sleep(FRAME);
        desk.pass(FRAME);
    }
    ["cube 1/3", "unreadable", "deer"].into_iter().for_each(|text| desk.assert_shows(text));
    desk.keys("/EE").assert_shows("deer 1/1");
    desk.press(KeyCode::Enter);
    desk.assert_shows("deer 3/3");
    desk.press(KeyCode::Esc);
    desk.assert_shows("/ search");
}

#[test]
fn the_box_and_the_section_speak_in_the_files_units() {
    let mut desk = Desk::of(vec![brick()]);
    desk.keys("b");
    ["x 3", "y 4", "z 12"].into_iter().for_each(|label| desk.assert_shows(label));
    desk.keys("xxx").assert_shows("section z = 6 (50%)");
    desk.keys(".....").assert_shows("section z = 7.2 (60%)");
}

#[test]
fn the_panel_hides_a_part_or_shows_it_alone() {
    let mut desk = Desk::showing("boxes");
    desk.keys("i").press(KeyCode::Enter);
    assert_eq!(desk.viewer.view.document.model.hidden, [true, false]);
    desk.assert_shows("/12 tris");
    assert_eq!(desk.keys("/").viewer.view.document.model.hidden, [false, true]);
    assert_eq!(desk.keys("/").viewer.view.document.model.hidden, [false, false]);
}

#[test]
fn escape_closes_what_is_open_and_never_quits() {
    let mut desk = Desk::showing("cube");
    desk.keys("ie?");
    (0..5).for_each(|_| assert_eq!(desk.press(KeyCode::Esc), Flow::Continue));
    assert!(desk.viewer.help.is_none() && desk.viewer.panel.is_none() && desk.viewer.view.ruler.is_none());
    desk.assert_shows("q quits");
}

#[test]
fn no_key_or_name_is_bound_twice() {
    let keys = bound_keys();
    assert!(keys.iter().enumerate().all(|(index, key)| !keys[..index].contains(key)), "{keys:?}");
    let names: Vec<_> =
        Keymap::new(VIEWER_KEYS).help_lines().into_iter().flat_map(|line| line.names).collect();
    assert_eq!(names.iter().collect::<HashSet<_>>().len(), names.len());
}

#[test]
fn the_help_shows_every_key_in_pages_and_finds_them() {
    let mut desk = Desk::showing("cube");
    desk.keys("?");
    ["orbit", "wireframe", "quit"].into_iter().for_each(|text| desk.assert_shows(text));
    let pages: String = (0..VIEWER_KEYS.len()).map(|_| desk.keys(" ").composer.grid().to_string()).collect();
    for line in Keymap::new(VIEWER_KEYS).help_lines() {
        assert!(pages.contains(&format!("{:17}{} ", line.keys, line.help)), "{}", line.help);
    }
    desk.keys("/shadow").assert_shows("S                shadows");
    assert!(!desk.composer.grid().to_string().contains("orbit"));
}

#[test]
fn a_clip_plays_pauses_steps_and_changes_speed() {
    let mut desk = Desk::of(vec![slider()]);
    let slid = |desk: &Desk| desk.viewer.view.document.model.pose().transforms[0].w_axis.x;
    desk.pass(Duration::from_millis(500));
    assert_eq!(slid(&desk), 1.0);
    desk.keys(")").pass(Duration::from_millis(250));
    assert_eq!(slid(&desk), 2.0);
    assert_eq!(desk.keys("P").pass(FRAME), Activity::Resting);
    assert!((slid(desk.keys(">>>")) - 2.2).abs() < 1e-4);
    desk.assert_shows("clip 1/1 slide 1.10/2.00 s");
    assert_eq!(slid(desk.keys("A")), 0.0);
}

#[test]
fn a_diff_shows_both_versions_or_flips_between_them() {
    let mut desk = Desk::of(vec![two_cubes()]);
    let mut hidden = |keys| desk.keys(keys).viewer.view.document.model.hidden.clone();
    assert_eq!(
        ["", "f", "f", "F"].map(&mut hidden),
        [[false, false], [false, true], [true, false], [false, false]]
    );
    desk.assert_shows("old: before");
    desk.assert_shows("new: after");
}

#[test]
fn one_bad_file_does_not_end_the_viewer() {
    let mut desk = Desk::of(
        ["missing.obj", "cube"].map(|name| ModelSource::file(name.as_ref(), &Loader::default())).into(),
    );
    assert_eq!(desk.pass(FRAME), Activity::Resting);
    desk.assert_shows("missing.obj: ");
    desk.press(KeyCode::Tab);
    desk.assert_shows("cube 2/2");
    assert_eq!(Desk::showing("missing.obj").pass(FRAME), Activity::Finished);
}

#[test]
fn escape_cancels_a_load_and_keeps_the_model() {
    let mut desk =
        Desk::of(["cube", "deer"].map(|name| ModelSource::file(name.as_ref(), &Loader::default())).into());
    desk.viewer.input(&Event::Key(KeyCode::Tab.into()), &desk.composer.context());
    assert!(desk.viewer.playlist.is_loading());
    assert_eq!(desk.press(KeyCode::Esc), Flow::Continue);
    desk.assert_shows("cube 1/2");
}

fn bound_keys() -> Vec<Key> {
    let keymap = Keymap::new(VIEWER_KEYS);
    keymap.help_lines().iter().flat_map(|line| &line.names).flat_map(|name| keymap.keys_of(name)).collect()
}

/// Any bound key but the one that writes files, any mouse event, or a new screen.
fn any_event() -> impl Strategy<Value = Event> {
    let others = ["enter", "pagedown", "/", "é"].map(|key| key.parse().unwrap());
    let keys =
        bound_keys().into_iter().chain(others).map(Key::event).filter(|key| key.code != KeyCode::Char('p'));
    let buttons = [MouseButton::Left, MouseButton::Right].into_iter();
    let kinds =
        buttons.flat_map(|it| [MouseEventKind::Down(it), MouseEventKind::Drag(it), MouseEventKind::Up(it)]);
    let kinds: Vec<_> = kinds.chain([MouseEventKind::ScrollUp, MouseEventKind::ScrollDown]).collect();
    let coordinate = || prop_oneof![3 => Just(10), 3 => 0..90_u16, 1 => any::<u16>()];
    let mouse =
        |(kind, column, row)| Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE });
    let side = |most: u16| prop_oneof![1..4_u16, 1..most];
    prop_oneof![
        8 => prop::sample::select(keys.collect::<Vec<_>>()).prop_map(Event::Key),
        4 => (prop::sample::select(kinds), coordinate(), coordinate()).prop_map(mouse),
        1 => (side(100), side(30)).prop_map(|(columns, rows)| Event::Resize(columns, rows)),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_input_leaves_the_viewer_sound(
        first in 0..5_usize,
        events in prop::collection::vec((any_event(), prop_oneof![9 => Just(1), 1 => Just(20)]), 80),
    ) {
        let paths = ["deer", "missing.obj"].map(|name| ModelSource::file(name.as_ref(), &Loader::default()));
        let mut sources: Vec<_> = [slider(), two_cubes(), brick()].into_iter().chain(paths).collect();
        sources.rotate_left(first);
        let mut desk = Desk::of(sources);
        for (number, (event, times)) in events.into_iter().enumerate() {
            if let Event::Resize(columns, rows) = event {
                let format = Format { mode: Mode::ALL[number % 6], ..Format::default() };
                desk.composer = FrameComposer::new(format, columns.into(), rows.into());
            }
            (0..times).for_each(|_| _ = desk.viewer.input(&event, &desk.composer.context()));
            prop_assert_ne!(desk.pass(FRAME), Activity::Finished);
            let camera = desk.camera();
            prop_assert!(camera.eye.is_finite() && camera.half_height() > 0.0, "{camera:?}");
        }
        // From wherever that has led, a reset gives the picture that the model opens with.
        desk.composer = FrameComposer::new(Format::default(), 80, 24);
        desk.viewer.help = None;
desk.viewer.gallery.is_open = false;
        desk.keys("R");
        let ViewState { document, settings, .. } = &desk.viewer.view;
        prop_assert_eq!(settings.view, View::Shaded);
        prop_assert!(document.is_empty() || desk.composer.metrics.stats.triangles_drawn > 0);
    }
}
