//! Finding the files that a model refers to, and keeping it from others.

use std::fs;
use std::path::Path;

use rastty::load::{self, Loaded, Options};

use crate::samples::*;
use crate::support::*;

/// Opens a model in `root` whose material names this texture.
fn open_textured(root: &Path, reference: impl AsRef<[u8]>) -> Loaded {
    write(root, "a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 2 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    write(root, "a.mtl", [b"newmtl a\nmap_Kd ", reference.as_ref()].concat());
    load::open(root.join("a.obj"), &Options::default()).unwrap()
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
fn a_name_is_found_in_a_legacy_encoding_or_another_unicode_form() {
    let names: [(&str, &[u8]); 5] = [
        ("t\u{fc}r.png", b"t\xfcr.png"),
        ("\u{434}\u{443}\u{431}.png", b"\xe4\xf3\xe1.png"),
        // The second byte is that of a backslash.
        ("\u{8868}.png", b"\x95\x5c.png"),
        ("e\u{301}.png", "\u{e9}.png".as_bytes()),
        ("\u{e9}.png", "e\u{301}.png".as_bytes()),
    ];
    for (on_disk, written) in names {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), on_disk, png(&[RED]));
        assert_eq!(color_map(&open_textured(folder.path(), written)), [RED], "{on_disk}");
    }
}

#[test]
fn a_buffer_outside_the_folder_or_hidden_in_it_is_refused_unless_its_folder_is_allowed() {
    for place in ["../private/key", "../textures/a.bin", "../textures/a.png", ".git/config"] {
        let (root, gltf) = (tempfile::tempdir().unwrap(), Gltf::of(&TRIANGLE));
        let (document, buffer) = gltf.split(place);
        write(root.path(), ".git/HEAD", "");
        write(root.path(), "model/a.gltf", document);
        write(&root.path().join("model"), place, buffer);
        let open = |options| load::open(root.path().join("model/a.gltf"), &options);
        assert!(open(Options::default()).unwrap_err().to_string().contains("--allow-folder"), "{place}");
        assert_is_the_triangle(
            &open(Options { allowed_folders: vec![root.path().into()], ..Options::default() }).unwrap(),
        );
    }
}

#[test]
fn a_picture_elsewhere_is_read_only_within_a_repository_or_package() {
    for mark in [".git/HEAD", "package.xml"] {
        let root = tempfile::tempdir().unwrap();
        write(root.path(), "project/art/oak.png", png(&[RED]));
        write(root.path(), "project/art/oak.txt", png(&[RED]));
        write(root.path(), "private/oak.png", png(&[RED]));
        let open = |reference| open_textured(&root.path().join("project/models/chair"), reference);
        assert_warns(&open("../../art/oak.png"), "--allow-folder");
        write(&root.path().join("project"), mark, "");
        assert_eq!(color_map(&open("../../art/oak.png")), [RED]);
        for refused in ["../../art/oak.txt", "../../../private/oak.png"] {
            assert_eq!(open(refused).missing_textures, [refused]);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_out_and_a_home_folder_is_no_repository() {
    let home = tempfile::tempdir().unwrap();
    write(home.path(), "private/oak.png", png(&[RED]));
    let model = home.path().join("model");
    fs::create_dir(&model).unwrap();
    std::os::unix::fs::symlink("../private/oak.png", model.join("link.png")).unwrap();
    assert_warns(&open_textured(&model, "link.png"), "--allow-folder");

    write(home.path(), ".git/HEAD", "");
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_rastty"));
    let output = command.arg("info").arg(model.join("a.obj")).env("HOME", home.path()).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("--allow-folder"));
}

#[test]
fn files_that_are_missing_or_not_used_are_listed_too() {
    let folder = tempfile::tempdir().unwrap();
    ["spare.png", "height.png"].into_iter().for_each(|name| write(folder.path(), name, png(&[RED])));
    let loaded = open_textured(folder.path(), "maps/gone.png\ndisp height.png\nnewmtl b\nmap_Kd spare.png");
    for name in ["a.obj", "a.mtl", "maps/gone.png", "height.png", "spare.png"] {
        assert!(loaded.files.contains(&folder.path().join(name)), "{name}");
    }
}
