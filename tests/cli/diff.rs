//! `rastty diff`, on boxes whose differences are known.

use serde_json::{Value, json};

use crate::{BOX_FACES, Folder, box_obj, extent};

/// A cube of side 10, and the same made 3 taller.
fn versions() -> Folder {
    Folder::new()
        .with("old.obj", box_obj([10; 3], &BOX_FACES))
        .with("new.obj", box_obj([10, 13, 10], &BOX_FACES))
}

#[test]
fn the_figures_follow_the_picture() {
    let text = versions().run("diff old.obj new.obj --color none");
    let figures = "\
size x             10, unchanged
size y             10 -> 13 (+3, +30.00%)
size z             10, unchanged
area               600 -> 720 (+120, +20.00%)
volume             1000 -> 1300 (+300, +30.00%)
greatest distance  3; Chamfer distance ";
    let (picture, distances) = text.split_once(figures).unwrap_or_else(|| panic!("{text}"));
    assert!(
        distances.contains("old to new       3 ") && distances.contains("new to old       3 "),
        "{distances}"
    );
    assert!(["distance 0", "old: old.obj", "new: new.obj"].iter().all(|label| picture.contains(label)));
}

#[test]
fn json_has_the_same_figures() {
    let figures: Value = serde_json::from_str(&versions().run("diff old.obj new.obj --json")).unwrap();
    assert_eq!(
        (&figures["greatest_distance"], &figures["new"]["size"]),
        (&json!(3.0), &json!([10.0, 13.0, 10.0]))
    );
    // The new top is 3 away, and the band of wall below it 1.5 on average.
    let mean = (100.0 * 3.0 + 120.0 * 1.5) / 720.0;
    let found = &figures["new_to_old"];
    for (value, expected) in [(&found["mean"], mean), (&found["p95"], 3.0), (&found["at"][1], 13.0)] {
        assert!((value.as_f64().unwrap() - expected).abs() < 1e-3, "{found}");
    }
}

#[test]
fn versions_share_one_scale_and_the_furthest_part_is_red() {
    let folder = versions();
    let options =
        "--ortho --pitch 0 --yaw 0 --fov 90 --distance 2 --pixels 260x260 --background none --shading unlit";
    let [old, new] =
        ["old", "new"].map(|show| folder.picture(&format!("diff old.obj new.obj --show {show} {options}")));
    let between_labels = |picture| image::imageops::crop_imm(picture, 0, 30, 260, 200).to_image();
    assert_eq!([&old, &new].map(|picture| extent(&between_labels(picture))), [[100, 100], [100, 130]]);
    assert_eq!(new.get_pixel(130, 180).0, [190, 190, 190, 255]);
    assert!(matches!(new.get_pixel(130, 65).0, [250..=255, 0..110, 0..60, 255]));
}

#[test]
fn equal_files_and_the_missing_side_of_a_new_file_are_told() {
    let folder = versions();
    assert!(folder.run("diff old.obj old.obj --color none").contains("the surfaces are the same"));
    assert!(folder.run("diff /dev/null new.obj").contains("0 -> 13"));
    #[cfg(windows)]
    assert!(folder.run("diff nul new.obj").contains("0 -> 13"));
    assert!(folder.fail("diff old.obj gone.obj", 1).contains("gone.obj"));
}

#[test]
fn the_status_is_3_past_the_given_distance() {
    let folder = versions();
    let status = |most: &str| {
        folder
            .command(&format!("diff old.obj new.obj --json --fail-above {most}"))
            .output()
            .unwrap()
            .status
            .code()
    };
    assert_eq!(["3", "2.99"].map(status), [Some(0), Some(3)]);
}

#[test]
fn what_git_passes_for_an_empty_or_unmerged_file_is_no_failure() {
    let folder = versions().with("empty.obj", "");
    assert!(folder.run("diff empty.obj new.obj").contains("0 -> 13"));
    assert!(folder.run("diff /dev/null empty.obj").contains("nothing to compare"));
    assert!(folder.command("diff --print").args(["", ""]).output().unwrap().status.success());
    folder.fail("diff /dev/null empty.obj --fail-above 1", 1);
}
