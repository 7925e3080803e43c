//! `rastty info` and `rastty check`, through the real binary.

use glam::Vec3;
use serde_json::{Value, json};

use crate::samples::*;
use crate::shapes::*;
use crate::support::*;

/// Runs in a folder with these files, and the first on standard input. Gives status, output and errors.
fn run(arguments: &str, files: &[(&str, &[u8])]) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_rastty"));
    let output =
        command.args(arguments.split(' ')).current_dir(&folder).write_stdin(files[0].1).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn info_describes_a_model_for_people() {
    let file = b"mtllib a.mtl\no lid\nusemtl oak\nv 0 0 0\nv 2 0 0\nv 0 1.5 0\nvt 0 0\nf 1/1 2/1 3/1\n";
    let files =
        [("a.obj", &file[..]), ("a.mtl", b"newmtl oak\nmap_Kd oak.png\nd 0.5"), ("oak.png", &png(&[RED; 2]))];
    let expected = "\
a.obj
  format      OBJ, Y up
  triangles   1
  vertices    3
  size        2 x 1.5 x 0
  centre      1, 0.75, 0
  area        1.5
  objects     lid
  materials   oak (#ffffff, textured, translucent)
  textures    oak.png (2x1)
";
    assert_eq!(run("info a.obj", &files), (0, expected.into(), String::new()));
}

#[test]
fn info_counts_every_instance_and_lists_clips_from_standard_input() {
    let mut gltf = Gltf::of(&TRIANGLE);
    gltf.json["nodes"] = json!([{ "mesh": 0, "children": [1] }, { "mesh": 0, "translation": [0, 0, 0.1] }]);
    let keys = json!({ "input": gltf.floats("SCALAR", &[2.5]), "output": 0 });
    let channel = json!({ "target": { "node": 1, "path": "translation" } });
    gltf.json["animations"] = json!([{ "name": "open", "samplers": [keys], "channels": [channel] }]);
    let facts: Value = run("info - --json", &[("a", &gzip(&gltf.glb()))]).1.parse().unwrap();
    let found = ["format", "triangles", "points", "size", "area", "animations"].map(|key| &facts[key]);
    assert_eq!(
        json!(found),
        json!(["glTF", 2, 0, [2.0, 1.0, 0.1], 2.0, [{ "name": "open", "duration": 2.5 }]])
    );
    assert!(run("info -", &[("a", &gltf.glb())]).1.ends_with("animations  1: open (2.5 s)\n"));
}

#[test]
fn names_in_a_file_do_not_reach_the_terminal_as_escapes() {
    let file = format!("o \x1b[2J\u{9b}31m\nusemtl \x1b]0;x\x07\n{OBJ}");
    for arguments in ["info a.obj", "info a.obj --json", "check a.obj"] {
        let (_, output, errors) = run(arguments, &[("a.obj", file.as_bytes())]);
        assert!(!output.is_empty() && !(output + &errors).contains(|c: char| c.is_control() && c != '\n'));
    }
}

#[test]
fn check_answers_by_its_status_and_goes_on_after_a_bad_file() {
    let solid = cube(Vec3::ZERO, 2.0);
    let files = [
        ("good.stl", &stl_of(&solid)[..]),
        ("inverted.stl", &stl_of(&inside_out(solid))),
        ("empty.stl", b""),
    ];
    let status = |models: &str| run(&format!("check {models}"), &files).0;
    assert_eq!(["good.stl", "inverted.stl good.stl", "empty.stl inverted.stl"].map(status), [0, 3, 1]);
    assert!(
        run("check inverted.stl", &files).1.starts_with("inverted.stl: not sound: it has flipped faces\n")
    );

    let (_, output, errors) = run("check empty.stl good.stl - --json", &files);
    assert_eq!((output.lines().count(), errors.as_str()), (2, "rastty: empty.stl: the file is empty\n"));
    let expected = json!({
        "file": "good.stl", "sound": true, "watertight": true, "boundary_edges": 0, "holes": 0,
        "non_manifold_edges": 0, "flipped_faces": 0, "degenerate_faces": 0, "components": 1,
        "area": 24.0, "volume": 8.0,
    });
    assert_eq!(output.lines().next().unwrap().parse::<Value>().unwrap(), expected);
}
