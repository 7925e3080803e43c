//! Poses worked out from the glTF specification.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Mat4, Vec3};
use rastty::scene::{Pose, Scene};
use serde_json::json;

use crate::samples::{Gltf, TRIANGLE};
use crate::support::*;

const STILL: [f32; 4] = [0.0, 0.0, 0.0, 1.0];
const QUARTER_TURN: [f32; 4] = [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2];

/// Adds a clip of one channel, with keys at 1 and 3 seconds.
fn animate(mut gltf: Gltf, node: usize, path: &str, interpolation: &str, values: &[f32]) -> Scene {
    let shape = match path {
        "rotation" => "VEC4",
        "weights" => "SCALAR",
        _ => "VEC3",
    };
    let (input, output) = (gltf.floats("SCALAR", &[1.0, 3.0]), gltf.floats(shape, values));
    gltf.json["animations"] = json!([{
        "name": "wave",
        "samplers": [{ "input": input, "output": output, "interpolation": interpolation }],
        "channels": [{ "sampler": 0, "target": { "node": node, "path": path } }],
    }]);
    gltf.load().scene
}

fn moving(path: &str, interpolation: &str, values: &[f32]) -> Scene {
    animate(Gltf::of(&TRIANGLE), 0, path, interpolation, values)
}

fn pose(scene: &Scene, seconds: f32) -> Pose {
    let mut pose = Pose::default();
    pose.update(scene, Some(0), seconds);
    pose
}

fn vertex(scene: &Scene, seconds: f32, vertex: usize) -> Vec3 {
    let pose = pose(scene, seconds);
    pose.transforms[0].transform_point3(pose.positions(scene, 0)[vertex])
}

#[test]
fn a_step_holds_the_earlier_key() {
    let scene = moving("translation", "STEP", &[1., 0., 0., 5., 0., 0.]);
    assert_eq!([0.0, 1.0, 2.99, 3.0].map(|seconds| vertex(&scene, seconds, 0).x), [1.0, 1.0, 1.0, 5.0]);
}

#[test]
fn a_linear_curve_waits_for_its_first_key_and_the_clip_loops() {
    let scene = moving("scale", "LINEAR", &[1., 1., 1., 1., 5., 1.]);
    assert_eq!((scene.clips[0].name.as_str(), scene.clips[0].duration), ("wave", 3.0));
    assert_eq!(
        [0.5, 1.5, 3.0, 5.0, -1.0].map(|seconds| vertex(&scene, seconds, 2).y),
        [1.0, 2.0, 5.0, 3.0, 3.0]
    );
}

#[test]
fn a_rotation_turns_evenly_and_the_short_way() {
    for end in [QUARTER_TURN, QUARTER_TURN.map(|part| -part)] {
        let scene = moving("rotation", "LINEAR", &[STILL, end].concat());
        let (sin, cos) = 22.5_f32.to_radians().sin_cos();
        assert_near(vertex(&scene, 1.5, 1), [2.0 * cos, 2.0 * sin, 0.0]);
    }
}

#[test]
fn a_cubic_curve_scales_its_tangents_by_the_time_between_keys() {
    let keys = [9., 1., 3., -2., 5., 9.].map(|x| [x, 0., 0.]);
    let scene = moving("translation", "CUBICSPLINE", keys.as_flattened());
    // At t = 1/4 the four Hermite weights are 27/32, 9/64, 5/32 and -3/64, and the keys are 2 s apart.
    let expected = 27. / 32. * 1. + 2. * 9. / 64. * 3. + 5. / 32. * 5. + 2. * -3. / 64. * -2.;
    assert_near(vertex(&scene, 1.5, 0), [expected, 0.0, 0.0]);
    assert_near(vertex(&scene, 3.0, 0), [5.0, 0.0, 0.0]);
}

#[test]
fn a_cubic_rotation_is_normalized() {
    let keys = [[0.0; 4], STILL, [0.0; 4], [0.0; 4], QUARTER_TURN, [0.0; 4]];
    let scene = moving("rotation", "CUBICSPLINE", keys.as_flattened());
    assert_near(vertex(&scene, 2.0, 1), Vec3::new(2.0, 2.0, 0.0) * FRAC_1_SQRT_2);
}

#[test]
fn a_child_moves_with_its_parent_which_keeps_what_is_not_animated() {
    let mut gltf = Gltf::of(&TRIANGLE);
    gltf.json["nodes"] =
        json!([{ "children": [1], "translation": [0, 0, 7] }, { "mesh": 0, "translation": [1, 0, 0] }]);
    let scene = animate(gltf, 0, "rotation", "LINEAR", &[STILL, QUARTER_TURN].concat());
    assert_near(vertex(&scene, 3.0, 1), [0.0, 3.0, 7.0]);
}

#[test]
fn two_bones_bend_an_arm() {
    // The elbow is at x = 1. One vertex follows the upper arm, one the forearm, and one both.
    let mut gltf = Gltf::of(&[[0., 0., 0.], [2., 0., 0.], [1., 1., 0.]]);
    gltf.primitive()["attributes"]["NORMAL"] = gltf.floats("VEC3", &[0., 1., 0.].repeat(3)).into();
    gltf.primitive()["attributes"]["JOINTS_0"] = gltf.bytes("VEC4", &[0, 1, 99, 99].repeat(3)).into();
    gltf.primitive()["attributes"]["WEIGHTS_0"] =
        gltf.bytes("VEC4", &[255, 0, 0, 0, 0, 255, 0, 0, 127, 127, 0, 0]).into();
    let binds = [Mat4::IDENTITY, Mat4::from_translation(Vec3::NEG_X)].map(|matrix| matrix.to_cols_array());
    gltf.json["skins"] =
        json!([{ "joints": [1, 2], "inverseBindMatrices": gltf.floats("MAT4", binds.as_flattened()) }]);
    // The place of a skinned mesh's own node is to be ignored.
    gltf.json["nodes"] = json!([{ "mesh": 0, "skin": 0, "translation": [50, 0, 0] }, { "children": [2] }, { "translation": [1, 0, 0] }]);
    let scene = animate(gltf, 2, "rotation", "LINEAR", &[STILL, QUARTER_TURN].concat());

    assert_near(vertex(&scene, 0.0, 1), [2.0, 0.0, 0.0]);
    for (number, expected) in [[0., 0., 0.], [1., 1., 0.], [0.5, 0.5, 0.]].into_iter().enumerate() {
        assert_near(vertex(&scene, 3.0, number), expected);
    }
    let normals = pose(&scene, 3.0).deformed.remove(0).unwrap().normals;
    assert_near(normals[1], Vec3::NEG_X);
    assert_near(normals[2], [-FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0]);
}

#[test]
fn morph_targets_add_up_by_their_weights() {
    let mut gltf = Gltf::of(&TRIANGLE);
    let targets = [[0., 4., 0.], [0., 0., 8.]]
        .map(|offset| json!({ "POSITION": gltf.floats("VEC3", &offset.repeat(3)) }));
    gltf.primitive()["targets"] = json!(targets);
    gltf.json["meshes"][0]["weights"] = json!([0.5, 0]);
    assert_near(gltf.load().scene.bounds().min, [0.0, 2.0, 0.0]);
    gltf.json["nodes"][0]["weights"] = json!([0, 0.5]);
    assert_near(gltf.load().scene.bounds().min, [0.0, 0.0, 4.0]);
    let scene = animate(gltf, 0, "weights", "LINEAR", &[1., 0., 0., 1.]);
    assert_near(vertex(&scene, 1.5, 0), [0.0, 3.0, 2.0]);
}

#[test]
fn the_framing_holds_the_whole_motion_and_the_size_does_not() {
    // The corner at (2, 0) passes (0, 2) between the keys.
    let third = [0.0, 0.0, 60_f32.to_radians().sin(), 0.5];
    let scene = moving("rotation", "LINEAR", &[STILL, third].concat());
    assert_close(scene.framing().max.y, 2.0);
    assert_near(scene.framing().min, [-1.0, -0.5, 0.0]);
    assert_near(scene.bounds().size(), [2.0, 1.0, 0.0]);
}

#[test]
fn a_broken_clip_leaves_the_model_still() {
    let scene = moving("translation", "LINEAR", &[0.0; 3]);
    assert_eq!((scene.clips.len(), signed_area(&scene)), (0, 1.0));
}
