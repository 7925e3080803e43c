//! Telling what a file is.

use rastty::load::{self, Cause, Format, Options};

use crate::samples::*;
use crate::shapes::sphere;
use crate::support::*;

#[test]
fn content_decides_the_format_whatever_the_name_also_inside_gzip() {
    let samples = [
        (Format::Obj, OBJ.into()),
        (Format::Stl, STL.into()),
        (Format::Stl, binary_stl(b"", &[(TRIANGLE, 0)])),
        (Format::Ply, PLY.into()),
        (Format::Gltf, Gltf::of(&TRIANGLE).glb()),
        (Format::Gltf, Gltf::of(&TRIANGLE).embedded().into()),
        (Format::ThreeMf, three_mf(&format!(r#"<object id="1">{MESH_3MF}</object>"#), &[])),
    ];
    for (format, file) in samples {
        for name in ["download", "a.obj", "a.stl", "a.ply.gz", "a.glb", "a.3mf"] {
            for loaded in [load(name, &file), load(name, gzip(&file))] {
                assert_is_the_triangle(&loaded);
                assert_eq!(loaded.format, format);
            }
        }
    }
}

#[test]
fn what_is_no_model_is_called_by_its_name() {
    let files: [(&[u8], &str); 8] = [
        (b"", "empty"),
        (b"\n\n<!DOCTYPE html>\n<html>", "web page"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS"),
        (b"<?xml version='1.0'?>\n<!-- a > b -->\n<amf unit='inch'>", "AMF"),
        (b"#usda 1.0", "USD"),
        (b"# vtk DataFile Version 2.0", "VTK"),
        (&png(&[RED]), "PNG"),
        (&gzip(OBJ.as_bytes())[..20], "cut short"),
    ];
    for (file, words) in files {
        ["a.obj", "a.stl", "a.glb"].into_iter().for_each(|name| assert_refused(name, file, words));
    }
    assert_refused("a.SLDPRT", [0xd0, 0xcf, 0], "SolidWorks");
    assert!(matches!(refusal("a.ply", "404: Not Found"), Cause::Foreign(_)));
}

#[test]
fn text_from_a_file_or_its_name_cannot_act_on_the_terminal() {
    let error = load::from_bytes("\x1b[2J\n.obj", b"v \x1b]0;x\x07\xc2\x9b 0 0\nv", &[], &Options::default())
        .unwrap_err();
    let warnings = load("a.obj", format!("mtllib \x1b[2J\n{OBJ}")).warnings;
    assert!(!(error.to_string() + &warnings[0]).contains(char::is_control));
}

#[test]
fn a_given_texture_goes_on_what_has_coordinates() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "skin.png", png(&[GREEN]));
    let options = Options { texture: Some(folder.path().join("skin.png")), ..Options::default() };
    let open = |file: &str| load::from_bytes("a.obj", file.as_bytes(), &[], &options).unwrap();
    assert_eq!(color_map(&open(&OBJ.replace("f 1 2 3", "vt 0 0\nf 1/1 2/1 3/1"))), [GREEN]);
    assert!(open(OBJ).warnings[0].contains("no texture coordinates"));
}

#[test]
fn a_folder_gives_its_models_in_order() {
    let folder = tempfile::tempdir().unwrap();
    assert!(load::models_in(folder.path()).is_err());
    for name in ["sub/c.ply.gz", "B.STL", "a.obj", "a.mtl", "._a.obj"] {
        write(folder.path(), name, "");
    }
    assert_eq!(
        load::models_in(folder.path()).unwrap(),
        ["a.obj", "B.STL", "sub/c.ply.gz"].map(|it| folder.path().join(it))
    );
}

#[test]
fn a_load_reports_its_end_and_can_be_cancelled() {
    let options = Options::default();
    let open = |file: &str| load::from_bytes("a", file.as_bytes(), &[], &options).map(drop);
    open(OBJ).unwrap();
    assert_eq!(options.progress.fraction(), 1.0);
    options.progress.cancel();
    for file in [OBJ, STL, PLY, &Gltf::of(&TRIANGLE).embedded()] {
        assert!(matches!(open(file).unwrap_err().cause, Cause::Cancelled));
    }
}

#[test]
fn a_large_file_reads_from_disk_as_from_memory() {
    let (folder, ball) = (tempfile::tempdir().unwrap(), sphere(1.0, 120, 150));
    let corners = |&triangle| ball.corners(triangle).map(|corner| corner.as_dvec3());
    let expected: Vec<_> = ball.triangles.iter().map(corners).collect();
    for file in [stl_of(&ball), ply_of(&ball)] {
        write(folder.path(), "ball", &file);
        for loaded in
            [load::open(folder.path().join("ball"), &Options::default()).unwrap(), load("ball", &file)]
        {
            assert!(triangles(&loaded.scene) == expected);
        }
    }
}
