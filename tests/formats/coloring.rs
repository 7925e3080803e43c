//! Colouring a scene by a field or by height.

use glam::{Mat4, Vec3};
use rastty::scene::{ColorBy, Instance, Legend, Node, Scene};

use crate::shapes::*;
use crate::support::*;

/// A hundred points up the z axis, with these further columns.
fn cloud(names: &str, cells: impl Fn(usize) -> String) -> Scene {
    let rows: String = (0..100).map(|row| format!("0 0 {row} {}\n", cells(row))).collect();
    load("a.xyz", format!("x y z {names}\n{rows}")).scene
}

fn by(name: &str) -> ColorBy {
    ColorBy { name: name.into(), ..ColorBy::default() }
}

#[test]
fn an_outlier_does_not_flatten_the_scale_and_a_range_fixes_it() {
    let scene = cloud("Heat", |row| if row == 50 { 1e9 } else { row as f64 + 0.5 }.to_string());
    assert_eq!(scene.colored_by(&by("heat")).unwrap().1, Legend::Scale { low: 2.5, high: 98.5 });
    let colors =
        &scene.colored_by(&ColorBy { range: Some([10.5, 30.5]), ..by("heat") }).unwrap().0.meshes[0].colors;
    for (row, share) in [(0, 0.0), (20, 0.5), (50, 1.0)] {
        assert_eq!(colors[row][..3], Legend::scale_color(share));
    }
    assert_eq!(scene.colored_by(&by("cold")).unwrap_err().known, ["Heat", "height"]);
}

#[test]
fn the_scale_grows_ever_lighter() {
    let lightness = |step| {
        rastty::color::linear_rgb(Legend::scale_color(step as f32 / 20.0))
            .dot(Vec3::new(0.2126, 0.7152, 0.0722))
    };
    assert!((0..=20).map(lightness).is_sorted_by(|a, b| a < b));
}

#[test]
fn labels_get_distinct_colours_and_can_be_hidden() {
    let scene = cloud("label", |row| (row / 2 * 10).to_string());
    let (colored, Legend::Classes(classes)) =
        scene.colored_by(&ColorBy { hidden: vec![0], ..by("label") }).unwrap()
    else {
        panic!("labels are classes");
    };
    let colors: std::collections::HashSet<_> = classes.iter().map(|class| class.color).collect();
    assert_eq!((colors.len(), classes[1].value, classes[1].count), (50, 10, 2));
    assert_eq!((colored.meshes[0].points[0], colored.framing()), (2, scene.framing()));
    assert_eq!(colored.meshes[0].colors[2][..3], classes[1].color);
}

#[test]
fn each_instance_is_coloured_by_its_own_height() {
    let mut scene = scene_of([cube(Vec3::ZERO, 1.0)]);
    scene.nodes.push(Node { parent: None, transform: Mat4::from_translation(Vec3::Y * 9.0) });
    scene.instances.push(Instance { node: 1, ..scene.instances[0].clone() });
    let (colored, legend) = scene.colored_by(&by("height")).unwrap();
    assert_eq!(legend, Legend::Scale { low: 0.0, high: 10.0 });
    let has = |instance: usize, share| {
        colored.meshes[colored.instances[instance].mesh]
            .colors
            .iter()
            .any(|it| it[..3] == Legend::scale_color(share))
    };
    assert_eq!([has(0, 0.0), has(0, 1.0), has(1, 0.0), has(1, 1.0)], [true, false, false, true]);
    assert!(colored.validate().is_ok() && colored.field_names() == ["height"]);
}

#[test]
fn a_cloud_without_colours_opens_on_what_varies() {
    let telling =
        |cells: fn(usize) -> String| cloud("intensity class", cells).default_field().map(str::to_owned);
    assert_eq!(telling(|row| format!("{row} {}", row % 3)).unwrap(), "class");
    assert_eq!(telling(|row| format!("{row} {}", row / 98)).unwrap(), "intensity");
    assert_eq!(telling(|_| "0 0".into()).unwrap(), "height");
    assert_eq!(cloud("r g b", |row| format!("{row} 0 0")).default_field(), None);
}
