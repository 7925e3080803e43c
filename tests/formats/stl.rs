use glam::Vec3;
use rastty::load::Cause;
use rastty::scene::Up;

use crate::samples::{STL, TRIANGLE, binary_stl, stl_of};
use crate::shapes::sphere;
use crate::support::*;

#[test]
fn text_reads_alike_in_any_encoding_case_and_layout() {
    let habits = [
        STL.to_uppercase(),
        STL.replace('\n', " "),
        STL.replace("endsolid", "end solid").replace("endloop", "end loop"),
        STL.replace("2.0", "2,000000e+00"),
        STL.replace("normal 0 0 0", "normal -1.#IND nan 1"),
        STL.replace("part", "vertex holder"),
        format!("solid empty\nendsolid empty\n{STL}"),
    ];
    for file in resaved(STL).into_iter().chain(habits.map(String::into_bytes)) {
        let loaded = load("a.stl", file);
        assert_is_the_triangle(&loaded);
        assert_eq!((loaded.scene.up, loaded.scene.meshes[0].normals[0]), (Up::Z, Vec3::Z));
    }
}

#[test]
fn several_solids_become_objects() {
    assert_eq!(load("a.stl", format!("{STL}{}", STL.replace("part", "lid"))).scene.objects, ["part", "lid"]);
}

#[test]
fn a_binary_header_may_say_anything_and_bytes_may_follow() {
    for header in ["", "solid part", "ply", "<html>", "{", "solid\nfacet normal"] {
        let file = binary_stl(header.as_bytes(), &[(TRIANGLE, 0)]);
        assert_is_the_triangle(&load("a.stl", &file));
        assert_is_the_triangle(&load("a.stl", [&file[..], b"endsolid\r\n"].concat()));
    }
}

#[test]
fn a_count_that_was_never_filled_in_is_taken_from_the_size() {
    let mut file = binary_stl(b"", &[(TRIANGLE, 0)]);
    file[80] = 0;
    assert_is_the_triangle(&load("a.stl", file));
}

#[test]
fn both_colour_conventions_are_read() {
    let color = |header: &[u8], spare| {
        load("a.stl", binary_stl(header, &[(TRIANGLE, spare)])).scene.meshes[0].colors.first().copied()
    };
    assert_eq!(color(b"", 0x8000 | 31), Some(BLUE));
    assert_eq!(color(b"COLOR=\0\xff\0\xff", 31), Some(RED));
    assert_eq!(color(b"", 0x2020), None);
}

#[test]
fn corners_at_one_position_share_a_vertex() {
    let loaded = load("a.stl", stl_of(&sphere(1.0, 150, 200)));
    assert_eq!(loaded.counts.vertices, 149 * 200 + 2);
    assert_close(rastty::analysis::area(&loaded.scene), 4.0 * std::f64::consts::PI);
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let binary = binary_stl(b"solid", &[(TRIANGLE, 0); 2]);
    let cuts = (81..binary.len()).map(|length| &binary[..length]);
    for file in cuts.chain((5..STL.find("endloop").unwrap()).map(|length| &STL.as_bytes()[..length])) {
        let cause = refusal("a.stl", file);
        assert!(matches!(cause, Cause::Truncated(_)), "{cause} at {} bytes", file.len());
    }
}

#[test]
fn the_colours_of_meshlab_of_a_whole_magics_object_and_white_are_read() {
    let open =
        |header: &[u8], spares: [u16; 2]| load("a.stl", binary_stl(header, &spares.map(|it| (TRIANGLE, it))));
    assert_eq!(open(b"COLOR=\x7f\x7f\x7f MATERIAL=", [0x801f; 2]).scene.meshes[0].colors[0], RED);
    assert_eq!(material(&open(b"COLOR=\0\0\xff\xff", [0x8000; 2]), 0).color.truncate(), Vec3::Z);
    assert_eq!(open(b"", [0xffff, 0xfc00]).scene.meshes[0].colors, [[[255; 4]; 3], [RED; 3]].concat());
    assert!(open(b"", [0xffff; 2]).scene.meshes[0].colors.is_empty());
}

#[test]
fn triangles_beyond_the_count_are_read_but_padding_is_not() {
    let mut file = binary_stl(b"", &[(TRIANGLE, 0); 9]);
    assert_eq!(load("a.stl", [&file[..], &[0; 500]].concat()).counts.triangles, 9);
    assert_eq!(load("a.stl", [&file[..], STL.repeat(2).as_bytes()].concat()).incomplete.len(), 1);
    for count in 1..9 {
        file[80] = count;
        let loaded = load("a.stl", &file);
        assert_eq!(loaded.counts.triangles, 9);
        assert_warns(&loaded, "holds 9");
    }
}

#[test]
fn joined_binary_files_become_objects() {
    let ball = sphere(1.0, 70, 70);
    let loaded = load("a.stl", [stl_of(&ball), binary_stl(b"two", &[(TRIANGLE, 0)]), stl_of(&ball)].concat());
    assert_eq!(
        (loaded.counts.triangles, loaded.scene.objects.len()),
        (2 * ball.triangles.len() as u64 + 1, 3)
    );
    assert_eq!(loaded.scene.meshes[1].positions, TRIANGLE.map(Vec3::from));
}

#[test]
fn text_that_ends_between_facets_is_incomplete() {
    assert_eq!(load("a.stl", STL.replace("endsolid part", "")).incomplete.len(), 1);
}

#[test]
fn a_long_text_keeps_its_order_its_solids_and_its_line_numbers() {
    let facet =
        |x| format!("facet\nouter loop\nvertex {x} 0 0\nvertex {x} 1 0\nvertex {x} 0 1\nendloop\nendfacet\n");
    let solid = |name| format!("solid {name}\n{}endsolid\n", (0..6000).map(facet).collect::<String>());
    let file = solid("a") + &solid("b");
    let loaded = load("a.stl", &file);
    assert_eq!(loaded.scene.objects, ["a", "b"]);
    assert!(triangles(&loaded.scene).iter().map(|it| it[0].x).eq((0..6000).chain(0..6000).map(f64::from)));
    assert_refused("a.stl", file.replace("5999 1 0", "5999 one 0"), &format!("line {}:", 5999 * 7 + 5));
}
