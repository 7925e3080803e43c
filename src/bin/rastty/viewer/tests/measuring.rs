//! The ruler, sections and a printer's questions.

use crossterm::event::KeyCode;
use glam::{Vec2, Vec3};

use super::harness::Harness;
use super::models::{brick, square, tube};

#[test]
fn the_ruler_snaps_to_corners() {
    let mut harness = Harness::of(vec![brick()]);
    harness.keys("e");
    for corner in [Vec3::new(0.0, 0.0, 12.0), Vec3::new(3.0, 4.0, 0.0)] {
        harness.click(harness.place(corner).as_u16vec2().into());
    }
    harness.assert_shows("distance 13  dx 3  dy 4  dz 12  vertex to vertex");
}

#[test]
fn the_ruler_works_by_keyboard_alone() {
    let mut harness = Harness::of(vec![brick()]);
    harness.keys("3oe");
    let columns_a_unit = harness.place(Vec3::ZERO).distance(harness.place(Vec3::Z));
    for code in [KeyCode::Enter].into_iter().chain([KeyCode::Right; 10]).chain([KeyCode::Enter]) {
        harness.press(code);
    }
    let screen = harness.composer.grid().to_string();
    let reading = screen.split("distance ").nth(1).unwrap().split(' ').next().unwrap();
    assert!((reading.parse::<f32>().unwrap() - 10.0 / columns_a_unit).abs() < 0.01, "{screen}");
}

#[test]
fn the_ruler_measures_a_wall_between_the_outlines_of_a_cut() {
    for camera in ["1o", "1", ""] {
        let mut harness = Harness::of(vec![tube(&square(20.0), &square(18.0))]);
        harness.keys(camera).keys("xxxe");
        for point in [Vec3::new(20.0, 3.0, 5.0), Vec3::new(18.0, 3.5, 5.0)] {
            harness.click(harness.place(point).as_u16vec2().into());
        }
        harness.assert_shows("distance 2  dx 2  dy 0  dz 0  edge to edge");
        for point in [Vec3::new(20.0, 20.0, 5.0), Vec3::new(-20.0, 20.0, 5.0)] {
            harness.click(harness.place(point).as_u16vec2().into());
        }
        harness.assert_shows("distance 40  dx 40  dy 0  dz 0  corner to corner");
    }
}

#[test]
fn a_rim_gives_its_diameter_in_a_section_and_without_one() {
    let ring = |radius: f32| {
        (0..24).map(|side| Vec2::from_angle(side as f32 * 15_f32.to_radians()) * radius).collect::<Vec<_>>()
    };
    for (keys, height) in [("1e", 10.0), ("1xxxe", 5.0)] {
        let mut harness = Harness::of(vec![tube(&ring(9.0), &ring(3.25))]);
        let cell = harness.keys(keys).place(Vec3::new(3.25, 0.0, height));
        harness.click(cell.as_u16vec2().into());
        harness.until_shown(&format!("diameter 6.5  centre at 0, 0, {height}"));
    }
}

#[test]
fn the_panel_answers_a_printers_questions() {
    let mut harness = Harness::of(vec![tube(&square(20.0), &square(18.0))]);
    harness.keys("iI").until_shown("thinnest wall");
    // (40² - 36²) × 10 mm³ at 1.24 g/cm³.
    ["3.77 g", " 2 at ", "fits"].into_iter().for_each(|text| harness.assert_shows(text));
    harness.keys("ivvv").until_shown("thinnest 2 at");
}

#[test]
fn the_middle_of_a_cap_is_no_vertex() {
    let mut harness = Harness::of(vec![brick()]);
    harness.keys("1oxxxe").press(KeyCode::Enter);
    harness.assert_shows("surface at ");
}

#[test]
fn the_box_and_the_section_speak_in_the_files_units() {
    let mut harness = Harness::of(vec![brick()]);
    harness.keys("b");
    ["x 3", "y 4", "z 12"].into_iter().for_each(|label| harness.assert_shows(label));
    harness.keys("xxx").assert_shows("section z = 6 (50%)");
    harness.keys(".....").assert_shows("section z = 7.2 (60%)");
}
