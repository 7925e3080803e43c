//! Telling what a file is, and finding those that it refers to.

use std::fs;
use std::path::Path;

use rastty::load::{self, Cause, Format, Loaded, Options};

use crate::samples::*;
use crate::shapes::sphere;
use crate::support::*;

fn write(root: &Path, name: &str, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
    fs::write(root.join(name), bytes).unwrap();
}

/// Opens a model in `root` whose material names this texture.
fn open_textured(root: &Path, reference: &str) -> Loaded {
    write(root, "a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 2 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    write(root, "a.mtl", format!("newmtl a\nmap_Kd {reference}\n"));
    load::open(root.join("a.obj"), &Options::default()).unwrap()
}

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
    let files: [(&[u8], &str); 7] = [
        (b"", "empty"),
        (b"\n\n<!DOCTYPE html>\n<html>", "web page"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS"),
        (b"Kaydara FBX Binary  \0\x1a\0", "FBX"),
        (b"ISO-10303-21;\nHEADER;", "STEP"),
        (&png(&[RED]), "PNG"),
        (&gzip(OBJ.as_bytes())[..20], "cut short"),
    ];
    for (file, words) in files {
        ["a.obj", "a.stl", "a.glb"].into_iter().for_each(|name| assert_refused(name, file, words));
    }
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
fn a_texture_is_found_from_a_path_on_another_machine_and_in_another_case() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "model/Maps/Oak.PNG", png(&[RED]));
    write(folder.path(), "textures/pine.png", png(&[RED]));
    for reference in [
        "maps/oak.png",
        r"C:\Users\me\maps\\OAK.png",
        "/home/me/Maps/Oak.PNG",
        "../textures/pine.png",
        "pine.png",
    ] {
        let loaded = open_textured(&folder.path().join("model"), reference);
        assert_eq!((&color_map(&loaded)[..], loaded.files.len()), (&[RED][..], 3), "{reference}");
    }
}

#[test]
fn a_reference_is_only_ever_a_regular_file_found_from_the_models_folder() {
    let (folder, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    write(elsewhere.path(), "far.png", png(&[RED]));
    let far = elsewhere.path().join("far.png").display().to_string();
    fs::create_dir(folder.path().join("folder.png")).unwrap();
    #[cfg(unix)]
    assert!(
        std::process::Command::new("mkfifo").arg(folder.path().join("pipe.png")).status().unwrap().success()
    );
    for reference in [&far, &format!("file://{far}"), "folder.png", "pipe.png"] {
        let loaded = open_textured(folder.path(), reference);
        assert_eq!((loaded.scene.images.len(), loaded.warnings.len()), (0, 1), "{reference}");
    }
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
