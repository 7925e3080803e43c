//! `rastty info` and `rastty check`, through the real binary.

use glam::Vec3;
use serde_json::{Value, json};

use crate::samples::*;
use crate::shapes::*;
use crate::support::*;

/// Runs in a folder with these files, and the first on standard input. Gives status, output and errors,
/// with `./` for the `.\` of Windows.
fn run(arguments: &str, files: &[(&str, &[u8])]) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_rastty"));
    let output =
        command.args(arguments.split(' ')).current_dir(&folder).write_stdin(files[0].1).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap().replace(".\\", "./");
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
    assert!(run("check inverted.stl", &files).1.starts_with("inverted.stl: not sound: 12 flipped faces\n"));

    let (_, output, errors) = run("check empty.stl good.stl - --json", &files);
    assert_eq!((output.lines().count(), errors.as_str()), (3, "rastty: empty.stl: the file is empty\n"));
    let expected = json!({
        "file": "good.stl", "sound": true, "watertight": true, "boundary_edges": 0, "holes": 0,
        "non_manifold_edges": 0, "flipped_faces": 0, "degenerate_faces": 0, "components": 1,
        "area": 24.0, "volume": 8.0, "closed": true, "notes": [], "non_manifold_vertices": 0, "self_intersections": 0,
        "objects": [{ "name": "good", "sound": true, "closed": true, "area": 24.0, "volume": 8.0 }],
    });
    let lines: Vec<Value> = output.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(lines[0], json!({ "file": "empty.stl", "error": "the file is empty" }));
    expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&lines[1][key], value, "{key}"));
}

#[test]
fn check_gives_a_line_for_each_sound_file_of_a_folder_and_fails_for_notes_only_if_strict() {
    let solid = cube(Vec3::ZERO, 2.0);
    let [mut holed, mut noted] = [solid.clone(), solid.clone()];
    holed.triangles.truncate(10);
    noted.triangles.push([0, 0, 1]);
    let files = [("a.stl", &stl_of(&solid)[..]), ("b.stl", &stl_of(&holed)), ("c.stl", &stl_of(&noted))];
    let expected = "\
./a.stl: sound
./b.stl: not sound: 1 hole
  closed          no
  boundary edges  4
  components      1
  area            20
  volume          none, as it is not closed
./c.stl: sound; note: 1 degenerate face
3 files: 2 passed, 1 failed
";
    assert_eq!(run("check .", &files), (3, expected.into(), String::new()));
    assert_eq!(["check c.stl", "check c.stl --strict"].map(|command| run(command, &files).0), [0, 3]);
}

#[test]
fn check_answers_a_printers_questions_and_fails_for_each_broken_rule() {
    let plate =
        |z: f32| stl_of(&moved(cube(Vec3::ZERO, 1.0), |it| it * Vec3::new(40.0, 25.0, 2.0) + Vec3::Z * z));
    let files = [("a.stl", &plate(0.0)[..]), ("b.stl", &plate(2.5)), ("c.stl", &plate(1.5))];
    let asked = "--min-wall 2 --clearance 0.5 --bed 25x40x5 --density 1.25 --max-mass 5 --max-overhang 1000";
    let (status, output, _) = run(&format!("check a.stl b.stl --together --json {asked}"), &files);
    let facts: Value = output.parse().unwrap();
    let keys = ["min_wall", "clearance", "overlap_volume", "overhang_area", "mass"];
    for (key, expected) in keys.into_iter().zip([2.0, 0.5, 0.0, 1000.0, 5.0]) {
        assert_close(facts[key].as_f64().unwrap(), expected);
    }
    assert_eq!((status, &facts["on_bed"]["turn"]), (0, &json!(90.0)));

    for rule in [
        "--min-wall 2.1",
        "--clearance 0.6",
        "--bed 20x20x39",
        "--density 2 --max-mass 7",
        "--max-overhang 999",
    ] {
        assert_eq!(run(&format!("check a.stl b.stl --together {rule}"), &files).0, 3, "{rule}");
    }
    let (status, output, _) = run("check a.stl c.stl --together --clearance 0", &files);
    assert!(status == 3 && output.contains("a.stl and c.stl share 500, 0.5 deep at"), "{output}");
    assert_eq!(run("check a.stl gone.stl --together", &files).0, 1);
}

#[test]
fn info_lists_joints_and_fields_and_gives_a_bad_file_its_line() {
    let robot = br#"<robot><link name="a"/><link name="b"><visual><geometry><box size="1 1 1"/></geometry></visual></link>
        <joint name="lift" type="prismatic"><parent link="a"/><child link="b"/><limit upper="2"/></joint></robot>"#;
    let files = [("a.urdf", &robot[..]), ("b.csv", b"x,y,z,heat\n0,0,0,0.1\n1,1,1,7\n"), ("c.stl", b"")];
    let (status, output, _) = run("info a.urdf b.csv c.stl --json --joint lift=1.5", &files);
    let lines: Vec<Value> = output.lines().map(|line| line.parse().unwrap()).collect();
    let joint = json!({ "name": "lift", "type": "prismatic", "lower": 0.0, "upper": 2.0, "value": 1.5, "mimics": null });
    assert_eq!((&lines[0]["joints"][0], &lines[0]["max"][0]), (&joint, &json!(2.0)));
    assert_eq!(lines[1]["fields"], json!([{ "name": "heat", "min": 0.1, "max": 7.0 }]));
    assert_eq!((status, &lines[2]), (1, &json!({ "file": "c.stl", "error": "c.stl: the file is empty" })));
}

#[test]
fn diff_refuses_to_copy_instances_without_end() {
    let mut gltf = Gltf::of(&TRIANGLE.repeat(10_000));
    (gltf.json["nodes"], gltf.json["scenes"]) = (json!(vec![json!({ "mesh": 0 }); 1002]), json!([]));
    let (status, _, errors) = run("diff a.glb a.glb --json", &[("a.glb", &gltf.glb())]);
    assert!(status == 1 && errors.contains("a.glb: too large to compare"), "{errors}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_lack_of_memory_names_the_file() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::File::create(folder.path().join("a.splat")).unwrap().set_len(1 << 30).unwrap();
    let mut shell = std::process::Command::new("sh");
    shell.args([
        "-c",
        "ulimit -v 500000 && exec \"$0\" a.splat --print --threads 2",
        env!("CARGO_BIN_EXE_rastty"),
    ]);
    let output = shell.current_dir(&folder).output().unwrap();
    let line = "rastty: out of memory; the last file opened was a.splat\n";
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(1), line));
}
