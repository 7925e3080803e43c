use crate::support::*;

const OFF: &str = "OFF\n3 1 0\n0 0 0\n2.0 0 0\n0 1 0\n3 0 1 2\n";

#[test]
fn it_reads_alike_in_any_encoding_and_layout() {
    // ModelNet's files have the counts right after the keyword.
    let habits = [OFF.replace("OFF\n", "OFF"), format!("# a\n{}", OFF.replace("0 1 0", "# b\n0 1 0 # c"))];
    for file in resaved(OFF).into_iter().chain(habits.map(String::into_bytes)) {
        assert_is_the_triangle(&load("a", file));
    }
}

#[test]
fn vertices_and_faces_have_colours_as_bytes_or_fractions() {
    let colors = |file: &str| load("a.off", file).scene.meshes[0].colors.clone();
    assert_eq!(colors(&OFF.replace("1 2\n", "1 2 0.0 1.0 0.0\n")), [GREEN; 3]);
    let with_normals =
        "CNOFF 3 1 0\n0 0 0 0 0 1 255 0 0 255\n2 0 0 0 0 1 0 255 0 255\n0 1 0 0 0 1 0 0 255 255\n3 0 1 2";
    assert_eq!(colors(with_normals), [RED, GREEN, BLUE]);
}

#[test]
fn faults_are_named() {
    assert_refused("a.off", OFF.replace("3 1 0", "3 4000000000 0"), "cut short");
    assert_refused("a.off", OFF.replace("0 1 2", "0 1 3"), "`3 0 1 3`");
    assert_refused("a.off", "OFF BINARY\n", "text");
}
