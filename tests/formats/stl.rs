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
