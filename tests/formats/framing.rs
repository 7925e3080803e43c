use glam::Vec3;
use rastty::scene::Mesh;

use crate::shapes::*;
use crate::support::*;

const FAR: Vec3 = Vec3::new(500.0, -900.0, 40.0);

#[test]
fn a_stray_point_counts_for_the_size_and_not_for_the_view() {
    for (rings, steps) in [(4, 4), (100, 100)] {
        let mut cloud = Mesh { triangles: Vec::new(), ..sphere(1.0, rings, steps) };
        cloud.positions.insert(0, FAR);
        cloud.points = (0..cloud.positions.len() as u32).collect();
        let scene = scene_of([cloud]);
        assert_near(scene.framing().size(), [2.0; 3]);
        assert_near(scene.bounds().size(), [501.0, 901.0, 41.0]);
    }
}

#[test]
fn a_spike_or_a_crumb_does_not_shrink_a_scan() {
    let mut spiked = sphere(1.0, 40, 40);
    spiked.positions[333] = FAR;
    assert_near(scene_of([spiked]).framing().size(), [2.0; 3]);
    assert_near(scene_of([sphere(1.0, 40, 40), cube(FAR, 0.01)]).framing().size(), [2.0; 3]);
}

#[test]
fn a_floor_a_needles_tip_and_a_second_model_are_no_strays() {
    let mut needle = lathe(&[(1.0, 0.0), (0.0, 50.0)], 200, 0.0);
    needle.triangles.iter_mut().for_each(|triangle| triangle[2] = 200);
    let scenes = [
        scene_of([sphere(1.0, 40, 40), cube([-100.0, -201.0, -100.0], 200.0)]),
        scene_of([needle]),
        scene_of([cube(Vec3::ZERO, 1.0), cube(FAR, 1.0)]),
    ];
    for scene in scenes {
        assert_eq!(scene.framing(), scene.bounds());
    }
}

#[test]
fn a_vertex_that_nothing_uses_has_no_say() {
    let mut mesh = cube(Vec3::ZERO, 1.0);
    mesh.positions.extend([FAR, Vec3::NAN]);
    assert_eq!(scene_of([mesh]).bounds().size(), Vec3::ONE);
}

#[test]
fn a_small_separate_part_is_no_crumb() {
    let scene = scene_of([sphere(10.0, 60, 60), cube([120.0, 0.0, 0.0], 3.0)]);
    assert_eq!(scene.framing(), scene.bounds());
}
