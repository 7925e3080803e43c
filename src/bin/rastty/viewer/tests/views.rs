//! The keys for culling, wireframe, depth and the other views.

use rastty::{Cull, Shading, View};

use super::harness::Harness;
use super::models::brick;

#[test]
fn keys_cycle_the_settings_and_the_status_line_tells() {
    let mut harness = Harness::showing("boxes");
    let usual = harness.viewer.view.settings.clone();
    let mut after = |keys| harness.keys(keys).viewer.view.settings.clone();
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
    harness.keys("z").assert_shows("painter");
    harness.keys("zt").assert_shows("no-textures");
    harness.keys("tu").assert_shows("up:z");
    harness.assert_shows("/24 tris");
}

#[test]
fn culling_takes_the_far_side_from_a_see_through_wireframe() {
    let mut harness = Harness::showing("cube");
    let mut drawn = |keys| harness.keys(keys).composer.metrics.stats.triangles_drawn;
    let [all, front, back] = ["www", "c", "c"].map(&mut drawn);
    assert!(front > 0 && back > 0 && front + back == all, "{all} {front} {back}");
}

#[test]
fn depth_has_a_legend_in_the_files_units_and_overhang_opens_from_below() {
    let mut harness = Harness::of(vec![brick()]);
    harness.keys("d").assert_shows("depth: near ");
    let above = harness.camera();
    assert!(harness.keys("vv").camera().eye.y < 0.0);
    assert!(harness.keys("VV").camera().eye.abs_diff_eq(above.eye, 1e-4));
}
