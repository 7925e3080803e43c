//! Several models, or several views, in one picture.

use image::GenericImageView;

use crate::{BOX_FACES, Folder, box_obj, extent};

#[test]
fn a_sheet_has_its_views_at_one_scale_with_their_dimensions() {
    let folder = Folder::new().with("box.obj", box_obj([1, 2, 4], &BOX_FACES));
    let text = folder.run("box.obj --sheet --color none");
    for caption in [
        "box.obj  1 × 2 × 4",
        "top  x 1 wide, z 4 high",
        "front  x 1 wide, y 2 high",
        "side  z 4 wide, y 2 high",
    ] {
        assert!(text.contains(caption), "{text}");
    }
    // Each view has 30x12 cells of 8x16 pixels.
    let picture = folder.picture("box.obj --sheet --size 61x27 --background none");
    let size = |column: u32, row: u32| {
        extent(&picture.view(column * 8, row * 16, 240, 192).to_image()).map(|side| side as f32)
    };
    let unit = size(0, 2)[1] / 4.0;
    for (found, expected) in [(size(0, 2), [1.0, 4.0]), (size(0, 15), [1.0, 2.0]), (size(31, 15), [4.0, 2.0])]
    {
        assert!(
            unit > 30.0 && (0..2).all(|axis| (found[axis] - expected[axis] * unit).abs() < 2.5),
            "{found:?}"
        );
    }
}

#[test]
fn a_grid_has_each_model_as_it_prints_in_the_order_that_people_count() {
    let folder = Folder::new()
        .with("part_10.obj", box_obj([1; 3], &BOX_FACES))
        .with("part_2.obj", box_obj([1, 5, 1], &BOX_FACES));
    let names = folder.run(". --grid --color none").lines().last().unwrap().to_owned();
    assert_eq!(names.split_whitespace().collect::<Vec<_>>(), ["part_2.obj", "part_10.obj"]);
    let grid = folder.picture(". --grid --size 40x8");
    assert!(grid.view(160, 0, 152, 112).to_image() == folder.picture("part_10.obj --pixels 152x112"));
}

#[test]
fn a_bad_file_keeps_its_place_in_a_grid_and_fails_the_command() {
    let output = Folder::new().with("a.obj", "").command("a.obj cube --grid --color none").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stdout).contains("unreadable"));
}

#[test]
fn files_together_keep_their_places() {
    let beside = box_obj([1; 3], &BOX_FACES).replace("v 0 ", "v 3 ").replace("v 1 ", "v 4 ");
    let folder = Folder::new().with("a.obj", box_obj([1; 3], &BOX_FACES)).with("b.obj", beside);
    let front = "a.obj b.obj --together --ortho --fov 90 --from 2,0.5,2.5 --pixels 96x64 --background none";
    // The view is 4 of the files' units high.
    assert_eq!(extent(&folder.picture(front)), [64, 16]);
    assert_eq!(extent(&folder.picture(&format!("{front} --hide b.obj"))), [16, 16]);
    assert_eq!(extent(&folder.picture(&format!("{front} --section-at x=3.5"))), [56, 16]);
}

#[test]
fn from_and_at_are_in_the_files_own_axes() {
    let folder = Folder::new().with("box.obj", box_obj([1, 2, 4], &BOX_FACES));
    for (up, from, expected) in
        [("z", "0.5,-3,2", [8, 32]), ("-y", "4.5,1,2", [32, 16]), ("x", "0.5,1,6", [16, 8])]
    {
        let camera = format!("--up {up} --from {from} --at 0.5,1,2 --ortho --fov 90");
        assert_eq!(
            extent(&folder.picture(&format!("box.obj {camera} --pixels 64x64 --background none"))),
            expected
        );
    }
}
