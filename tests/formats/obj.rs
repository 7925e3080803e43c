use glam::{DVec3, Vec2, Vec3};
use rastty::load::Cause;
use rastty::scene::Up;

use crate::samples::OBJ;
use crate::support::*;

#[test]
fn any_encoding_and_line_end_reads_alike() {
    for file in resaved(OBJ) {
        assert_is_the_triangle(&load("a.obj", file));
    }
    assert_is_the_triangle(&load("a.obj", [b"o W\xfcrfel\n", OBJ.as_bytes()].concat()));
    assert_eq!(load("a.obj", OBJ).scene.up, Up::Y);
}

#[test]
fn exporters_habits_change_nothing() {
    let habits = [
        ("2.0", "2,0"),
        ("2.0", "+2.E+000"),
        ("2.0 0 0", "2.0, 0, 0"),
        ("2.0 0 0", "2 0 0 1.0"),
        ("2.0 0 0", "2 0 0 # corner"),
        ("2.0 0 0", "2 0 0#corner"),
        (" ", "\t"),
        ("f 1 2", "f 1 \\\n 2"),
        ("f 1 2 3", "f -3 -2 -1"),
        ("f 1 2 3", "f 1// 2// 3//"),
        ("f 1 2 3", "f 1/1/1 2/2/2 3/3/3"),
        ("f 1 2 3", "vt 0.5\nf 1/1 2/1 3/1"),
        ("f 1 2 3", "vt 0 0 0\nf 1/1 2 3/1"),
        ("f 1 2 3", "vn -1.#IND00 1.#QNAN nan\nf 1//1 2//1 3//1"),
        ("f 1 2 3", "usemtl\ng\no\ns\nvp 1\nf 1 2 3"),
        ("3\n", "3\x1a"),
        ("3\n", "3\0"),
    ];
    for (plain, habit) in habits {
        let loaded = load("a.obj", OBJ.replace(plain, habit));
        assert_is_the_triangle(&loaded);
        assert_eq!(loaded.scene.meshes[0].normals, [Vec3::Z; 3], "{habit}");
        assert_eq!(loaded.warnings, [""; 0]);
    }
}

#[test]
fn a_concave_polygon_covers_just_its_own_area_from_any_corner() {
    let ell = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nf";
    for first in 0..6 {
        let corners: String = (0..6).map(|step| format!(" {}", (first + step) % 6 + 1)).collect();
        let loaded = load("a.obj", format!("{ell}{corners}\n"));
        assert_eq!(loaded.counts.triangles, 4);
        assert_eq!((signed_area(&loaded.scene), rastty::analysis::area(&loaded.scene)), (3.0, 3.0));
    }
}

#[test]
fn a_polygon_keeps_every_edge_where_corners_lie_in_a_line_or_cross_over() {
    let outlines: [(&[[i32; 2]], Option<f64>); 3] = [
        (&[[0, 0], [1, 0], [2, 0], [2, 2], [0, 2], [0, 1]], Some(4.0)),
        (&[[0, 0], [1, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2], [0, 1]], Some(3.0)),
        (&[[0, 0], [9, 0], [9, 9], [2, 8], [3, 9], [3, 7]], None),
    ];
    for (outline, area) in outlines {
        let report = rastty::analysis::check(&polygon(outline.iter().copied()));
        assert_eq!(
            (report.boundary_edges.count, report.holes, report.degenerate_faces.count),
            (outline.len(), 1, 0)
        );
        assert!(area.is_none_or(|area| area == report.area));
    }
}

#[test]
fn a_ring_cut_open_and_a_long_saw_keep_their_gaps() {
    let ring = [[0, 0], [3, 0], [3, 3], [0, 3], [0, 0], [1, 1], [1, 2], [2, 2], [2, 1], [1, 1]];
    let saw = (0..=400).map(|x| [x, 2 * (x % 2)]).chain([[400, 3], [0, 3]]);
    for (scene, area) in [(polygon(ring), 8.0), (polygon(saw.clone()), 800.0), (polygon(saw.rev()), -800.0)] {
        assert_eq!((signed_area(&scene), rastty::analysis::area(&scene)), (area, f64::abs(area)));
    }
}

fn polygon(outline: impl IntoIterator<Item = [i32; 2]>) -> rastty::scene::Scene {
    let (vertices, corners): (String, String) = outline
        .into_iter()
        .zip(1..)
        .map(|([x, y], number)| (format!("v {x} {y} 0\n"), format!(" {number}")))
        .unzip();
    load("a.obj", format!("{vertices}f{corners}\n")).scene
}

#[test]
fn vertex_colours_come_as_fractions_or_bytes_with_or_without_alpha() {
    for red in ["1 0 0", "255 0 0", "1.0 0.0 0.0 1.0"] {
        let loaded = load("a.obj", format!("v 0 0 0 {red}\nv 2 0 0 {red}\nv 0 1 0 {red}\nf 1 2 3\n"));
        assert_eq!(loaded.scene.meshes[0].colors, [RED; 3]);
        assert_eq!(material(&loaded, 0).color, glam::Vec4::ONE);
    }
}

#[test]
fn a_colour_on_some_vertices_stays_on_those() {
    let colors = &load("a.obj", OBJ.replace("2.0 0 0", "2 0 0 0 1 0")).scene.meshes[0].colors;
    assert_eq!((colors[1], colors[0]), (GREEN, colors[2]));
    assert_ne!(colors[0], GREEN);
}

#[test]
fn faces_with_and_without_attributes_stay_aligned() {
    let loaded = load("a.obj", format!("{OBJ}vt 0.25 0.25\nvn 1 0 0\nf 3/1/1 2/1/1 1/1/1\n"));
    let [plain, mapped] = &loaded.scene.meshes[..] else { panic!("not two meshes") };
    assert_eq!((plain.uvs[0].len(), &plain.normals[..]), (0, &[Vec3::Z; 3][..]));
    assert_eq!(mapped.uvs[0], [Vec2::new(0.25, 0.75); 3]);
    assert_eq!(mapped.normals, [Vec3::X; 3]);
}

#[test]
fn smoothing_groups_decide_which_faces_blend() {
    let normals = |first: &str, second: &str| {
        let roof = format!("v 0 0 1\nv 0 1 1\nv -2 0 0\nv 2 0 0\ns {first}\nf 1 2 3\ns {second}\nf 2 1 4\n");
        let mesh = &load("a.obj", roof).scene.meshes[0];
        [mesh.triangles[0][0], mesh.triangles[1][1]].map(|ridge| mesh.normals[ridge as usize])
    };
    normals("1", "1").into_iter().for_each(|normal| assert_near(normal, Vec3::Z));
    for [left, right] in [normals("1", "2"), normals("off", "0")] {
        assert_near(left, Vec3::new(-1.0, 0.0, 2.0).normalize());
        assert_near(right, Vec3::new(1.0, 0.0, 2.0).normalize());
    }
}

#[test]
fn polylines_points_and_bare_vertices_make_no_faces() {
    for (elements, lines, points) in
        [("l 1 2 3 1", 3, 0), ("p 1 3", 0, 2), ("", 0, 3), ("l 1/1 2/2\np -1", 1, 1)]
    {
        let loaded = load("a.obj", OBJ.replace("f 1 2 3", elements));
        let mesh = &loaded.scene.meshes[0];
        assert_eq!((mesh.triangles.len(), mesh.lines.len(), mesh.points.len()), (0, lines, points));
        assert_eq!((loaded.counts.lines, loaded.counts.points), (lines as u64, points as u64));
    }
}

#[test]
fn groups_become_objects_and_a_repeated_name_continues_one() {
    let loaded = load("lamp.obj", format!("{OBJ}g shade\nf 1 2 3\no foot\nf 1 2 3\ng shade\nf 1 2 3\n"));
    assert_eq!(loaded.scene.objects, ["lamp", "shade", "foot"]);
    assert_eq!(loaded.scene.meshes[1].triangles.len(), 2);
}

#[test]
fn survey_coordinates_keep_their_millimetres() {
    let file =
        "v 500000.001 5400000.001 310\nv 500000.003 5400000.001 310\nv 500000.001 5400000.002 310\nf 1 2 3";
    let [a, b, c] = triangles(&load("a.obj", file).scene)[0];
    assert!(a.abs_diff_eq(DVec3::new(500_000.001, 5_400_000.001, 310.0), 1e-6));
    assert!((b - c).abs_diff_eq(DVec3::new(0.002, -0.001, 0.0), 1e-6));
}

#[test]
fn a_long_file_keeps_every_face_with_its_own_vertices() {
    let quad = |x: u32| format!("v {x} 0 0\nv {x}.5 0 0\nv {x}.5 1 0\nv {x} 1 0\nf -4 -3 -2 -1\n");
    let file: String = (0..40_000).map(quad).collect();
    assert_eq!(signed_area(&load("a.obj", &file).scene), 20_000.0);
    let last_is_red = load("a.obj", format!("{file}v 0 0 1 1 0 0\np -1\n")).scene.meshes.remove(0);
    assert_eq!(
        (last_is_red.triangles.len(), last_is_red.colors[last_is_red.points[0] as usize]),
        (80_000, RED)
    );
    assert_refused("a.obj", file + "f 1 2 x\nf 1 2 3\n", "line 200001");
}

#[test]
fn triangles_without_area_are_counted_and_not_drawn() {
    let loaded = load("a.obj", format!("{OBJ}v nan 0 0\nf 1 1 2\nf 1 2 4\n"));
    assert_eq!((loaded.counts.triangles, triangles(&loaded.scene).len()), (3, 1));
}

#[test]
fn free_form_surfaces_are_said_to_be_missing() {
    let loaded = load("a.obj", format!("{OBJ}cstype bspline\nsurf 0 1 0 1 1 2 3\nend\n"));
    assert!(loaded.warnings[0].contains("free-form"));
}

#[test]
fn an_attribute_index_far_out_of_range_does_not_overflow() {
    for corner in ["1/-2/1", "1/-9/1", "1/00/1", "1/1/-9", "1/1/6148914691236517206"] {
        assert_refused("a.obj", format!("{OBJ}vt 0 0\nvn 0 0 1\nf {corner} 2/1/1 3/1/1\n{OBJ}"), "line 7");
    }
}

#[test]
fn faults_are_named() {
    assert_refused("a.obj", OBJ.replace("1 2 3", "1 2 4"), "refers to a vertex");
    assert_refused("a.obj", OBJ.replace("1 2 3", "-4 2 3"), "refers to a vertex");
    assert_refused("a.obj", OBJ.replace("2.0", "two"), "line 2");
    assert_refused("a.obj", OBJ.replace("2.0", "2.0.0"), "line 2");
    assert_refused("a.obj", "# nothing\n", "no faces");
    assert!(matches!(refusal("a.obj", "v 0 0 0\nv 1 0"), Cause::Truncated(_)));
    assert!(matches!(refusal("a.obj", format!("{OBJ}f 1 2")), Cause::Truncated(_)));
}

#[test]
fn zbrush_keeps_its_colours_in_comments() {
    let loaded = load("a.obj", OBJ.replace("f 1", "#MRGB ffff0000ff00ff00\n#MRGB 000000ff\nf 1"));
    assert_eq!(loaded.scene.meshes[0].colors, [RED, GREEN, BLUE]);
}

#[test]
fn the_edges_that_only_cut_up_a_polygon_are_marked() {
    let file =
        "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 1 1 0\nv 0 2 0\nv 1 -1 0\nf 1 6 2\nf 1 2 3 4 5\nf 1 1 2\nf 1 2 6\n";
    let mesh = &load("a.obj", file).scene.meshes[0];
    let edges = mesh.triangles.iter().zip(&mesh.diagonals).flat_map(|(&it, bits)| {
        let corners = mesh.corners(it);
        (0..3).filter(move |k| bits >> k & 1 == 0).map(move |k| corners[k].distance(corners[(k + 1) % 3]))
    });
    assert_close(edges.sum::<f32>(), 10.0 + 6.0 * 2_f64.sqrt());
}
