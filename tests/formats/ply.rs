use glam::{Vec2, Vec3};
use rastty::load::Cause;
use rastty::scene::Up;

use crate::samples::PLY;
use crate::support::*;

const XYZ: &str = "float x, float y, float z";
const CORNERS: &str = "list uchar int vertex_indices";
const SQUARE: &[&[f64]] = &[&[0., 0., 0.], &[1., 0., 0.], &[1., 1., 0.], &[0., 1., 0.]];

/// A name, the properties parted by commas, and the rows.
type Element<'a> = (&'a str, &'a str, &'a [&'a [f64]]);

/// The same file as text and in both byte orders.
fn encodings(comment: &str, elements: &[Element]) -> [Vec<u8>; 3] {
    ["ascii", "binary_little_endian", "binary_big_endian"].map(|encoding| {
        let (mut header, mut body) = (format!("ply\nformat {encoding} 1.0\ncomment {comment}\n"), Vec::new());
        for (name, properties, rows) in elements {
            header += &format!(
                "element {name} {}\nproperty {}\n",
                rows.len(),
                properties.replace(", ", "\nproperty ")
            );
            for row in *rows {
                let mut values = row.iter().copied();
                let mut write =
                    |kind| values.next().inspect(|&value| body.extend(encode(value, kind, encoding)));
                for property in properties.split(", ") {
                    match property.split(' ').collect::<Vec<_>>()[..] {
                        ["list", length, kind, _] => {
                            (0..write(length).unwrap() as usize).for_each(|_| _ = write(kind))
                        }
                        ref scalar => _ = write(scalar[0]),
                    }
                }
                body.extend((encoding == "ascii").then_some(b'\n'));
            }
        }
        [header.as_bytes(), b"end_header\n", &body].concat()
    })
}

fn encode(value: f64, kind: &str, encoding: &str) -> Vec<u8> {
    let whole = (value as i64).to_le_bytes();
    let bytes = match kind {
        _ if encoding == "ascii" => return format!("{value} ").into(),
        "float" => &(value as f32).to_le_bytes()[..],
        "double" => &value.to_le_bytes(),
        "char" | "uchar" => &whole[..1],
        "short" | "ushort" => &whole[..2],
        _ => &whole[..4],
    };
    if encoding.contains("big") { bytes.iter().rev().copied().collect() } else { bytes.to_vec() }
}

fn each(elements: &[Element]) -> [rastty::load::Loaded; 3] {
    encodings("", elements).map(|file| load("a.ply", file))
}

#[test]
fn text_reads_alike_however_it_was_saved() {
    let habits = [
        ("vertex_indices", "vertex_index"),
        ("2.0", "2,0"),
        ("float", "float32"),
        ("1.0\n", "1.0\ncomment end_header\n"),
    ];
    for file in resaved(PLY).into_iter().chain(habits.map(|(plain, habit)| PLY.replace(plain, habit).into()))
    {
        assert_is_the_triangle(&load("a.ply", file));
    }
}

#[test]
fn properties_and_elements_come_in_any_order_and_type() {
    let vertices: &[&[f64]] =
        &[&[0., 9., 0., 1., 7., 0.], &[0., 9., 0., 0., 2.], &[0., 9., 1., 2., 7., 7., 0.]];
    let elements: [Element; 3] = [
        (
            "face",
            "char flags, list ushort uint vertex_indices, float quality",
            &[&[-1., 3., 0., 1., 2., 0.5]],
        ),
        ("camera", "float x", &[&[5.]]),
        ("vertex", "short z, uchar extra, double y, list uchar float more, int x", vertices),
    ];
    each(&elements).iter().for_each(assert_is_the_triangle);
}

#[test]
fn triangles_polygons_strips_and_edges_are_read() {
    let shapes: [(Element, f64); 3] = [
        (("face", CORNERS, &[&[3., 0., 1., 2.], &[3., 0., 2., 3.]]), 1.0),
        (("face", CORNERS, &[&[3., 0., 1., 2.], &[4., 0., 1., 2., 3.], &[3., 0., 2., 3.]]), 2.0),
        (("tristrips", "list int int vertex_indices", &[&[8., 0., 1., 3., 2., -1., 0., 1., 2.]]), 1.5),
    ];
    for (element, area) in shapes {
        for loaded in each(&[("vertex", XYZ, SQUARE), element]) {
            assert_eq!((signed_area(&loaded.scene), loaded.counts.triangles), (area, (area * 2.0) as u64));
        }
    }
    for loaded in each(&[("vertex", XYZ, SQUARE), ("edge", "int vertex1, int vertex2", &[&[0., 2.]])]) {
        assert_eq!(loaded.scene.meshes[0].lines, [[0, 2]]);
    }
}

#[test]
fn a_cloud_keeps_its_colours_in_any_range_and_drops_its_gaps() {
    for (kind, full) in [("uchar", 255.), ("float", 1.), ("float", 255.), ("ushort", 65535.), ("int", 255.)] {
        let properties =
            format!("{XYZ}, {kind} blue, {kind} green, {kind} red, float nz, float ny, float nx");
        let rows: &[&[f64]] =
            &[&[1., 2., 3., 0., 0., full, 2., 0., 0.], &[f64::NAN, 0., 0., 0., 0., 0., 0., 0., 1.]];
        for loaded in each(&[("vertex", &properties, rows), ("face", CORNERS, &[])]) {
            let mesh = &loaded.scene.meshes[0];
            assert_eq!((mesh.colors[0], mesh.normals[0], &mesh.points[..]), (RED, Vec3::Z, &[0][..]));
            assert_eq!(loaded.counts.points, 1);
        }
    }
}

#[test]
fn colours_that_were_never_filled_in_do_not_blacken_the_model() {
    let properties = format!("{XYZ}, uchar red, uchar green, uchar blue");
    for loaded in each(&[("vertex", &properties, &[&[1., 2., 3., 0., 0., 0.]])]) {
        assert!(loaded.scene.meshes[0].colors.is_empty());
    }
}

#[test]
fn face_colours_do_not_bleed_across_shared_vertices() {
    let properties = format!("{CORNERS}, uchar red, uchar green, uchar blue");
    let faces: &[&[f64]] = &[&[3., 0., 1., 2., 255., 0., 0.], &[3., 0., 2., 3., 0., 0., 255.]];
    for loaded in each(&[("vertex", XYZ, SQUARE), ("face", &properties, faces)]) {
        let mesh = &loaded.scene.meshes[0];
        let colors: Vec<_> =
            mesh.triangles.iter().map(|it| it.map(|vertex| mesh.colors[vertex as usize])).collect();
        assert_eq!(colors, [[RED; 3], [BLUE; 3]]);
    }
}

#[test]
fn texture_coordinates_stand_at_vertices_or_at_corners() {
    let (at_vertices, at_corners) =
        (format!("{XYZ}, float s, float t"), format!("{CORNERS}, list uchar float texcoord"));
    let layouts: [[Element; 2]; 2] = [
        [
            ("vertex", &at_vertices, &[&[0., 0., 0., 0., 0.], &[1., 0., 0., 1., 0.], &[1., 1., 0., 1., 1.]]),
            ("face", CORNERS, &[&[3., 0., 1., 2.]]),
        ],
        [("vertex", XYZ, SQUARE), ("face", &at_corners, &[&[3., 0., 1., 2., 6., 0., 0., 1., 0., 1., 1.]])],
    ];
    for file in layouts.iter().flat_map(|elements| encodings("TextureFile My Skin.png", elements)) {
        let loaded = load_with("a.ply", file, &[("My Skin.png", &png(&[RED]))]);
        assert_eq!(loaded.scene.meshes[0].uvs[0][..3], [Vec2::Y, Vec2::ONE, Vec2::X]);
        assert_eq!(color_map(&loaded), [RED]);
    }
}

#[test]
fn a_survey_keeps_its_precision_and_stands_z_up() {
    let rows: &[&[f64]] = &[&[500_000.01, 5_400_000.01, 300.], &[500_000.03, 5_400_000.02, 300.5]];
    for loaded in each(&[("vertex", "double x, double y, double z", rows)]) {
        assert_near(loaded.scene.bounds().size(), [0.02, 0.01, 0.5]);
        assert_eq!(loaded.scene.up, Up::Z);
    }
    let up = |comment| load("a.ply", &encodings(comment, &[("vertex", XYZ, SQUARE)])[0]).scene.up;
    assert_eq!(["Created in Blender version 4.2", "VCGLIB generated"].map(up), [Up::Z, Up::Y]);
}

#[test]
fn binary_rows_may_begin_with_a_line_feed() {
    let [_, file, _] =
        encodings("", &[("vertex", "uchar x, uchar y, uchar z", &[&[10., 13., 10.], &[0.; 3]])]);
    assert_near(load("a.ply", file).scene.bounds().size(), [10.0, 13.0, 10.0]);
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    for file in encodings("", &[("vertex", XYZ, SQUARE), ("face", CORNERS, &[&[3., 0., 1., 2.]])]) {
        for length in 3..file.len() - 2 {
            let cause = refusal("a.ply", &file[..length]);
            assert!(matches!(cause, Cause::Truncated(_)), "{cause} at {length} bytes");
        }
    }
}

#[test]
fn faults_are_named() {
    for index in [4., -1.] {
        for file in encodings("", &[("vertex", XYZ, SQUARE), ("face", CORNERS, &[&[3., 0., 1., index]])]) {
            assert_refused("a.ply", file, "refers to a vertex");
        }
    }
    assert_refused("a.ply", PLY.replace("2.0", "two"), "line 11");
    assert_refused("a.ply", PLY.replace("float y", "quad y"), "quad y");
}

/// A cloud with these properties after x, y and z, all floats, as text and as binary.
fn clouds(comment: &str, names: &[&str], rows: &[&[f32]]) -> [Vec<u8>; 2] {
    let properties: String =
        ["x", "y", "z"].iter().chain(names).map(|it| format!("property float {it}\n")).collect();
    let header = |format| {
        format!(
            "ply\nformat {format} 1.0\ncomment {comment}\nelement vertex {}\n{properties}end_header\n",
            rows.len()
        )
    };
    let text: String =
        rows.iter().map(|row| row.iter().map(|it| format!("{it} ")).collect::<String>() + "\n").collect();
    [
        (header("ascii") + &text).into(),
        [header("binary_little_endian").as_bytes(), bytemuck::cast_slice(&rows.concat())].concat(),
    ]
}

#[test]
fn further_properties_become_fields() {
    for file in
        clouds("", &["scalar_Intensity", "t"], &[&[0.0, 0.0, 0.0, 7.0, 0.5], &[1.0, 0.0, 0.0, 9.0, 1.5]])
    {
        let loaded = load("a.ply", file);
        assert_eq!([field(&loaded, "Intensity"), field(&loaded, "t")], [[7.0, 9.0], [0.5, 1.5]]);
    }
}

#[test]
fn points_that_are_not_finite_or_not_there_are_told_of_and_not_counted() {
    for file in clouds("", &[], &[&[0.0; 3], &[f32::NAN, 0.0, 0.0], &[1.0; 3], &[2.0; 3]]) {
        assert_warns(&load("a.ply", &file), "1 of its 4 points are not finite");
        let short = load("a.ply", &file[..file.len() - 4]);
        assert_eq!(
            (short.counts.points, &*short.incomplete[0]),
            (2, "its header states 4 points, and it holds 3")
        );
    }
}

#[test]
fn plain_colours_win_over_a_harmonic_and_a_stated_axis_is_up() {
    let names = ["f_dc_0", "f_dc_1", "f_dc_2", "red", "green", "blue"];
    for file in clouds("Vertical Axis: z", &names, &[&[0.0, 0.0, 0.0, 1.7, -1.7, -1.7, 255.0, 0.0, 0.0]]) {
        let scene = load("a.ply", file).scene;
        assert_eq!((scene.meshes[0].colors[0], scene.up), (RED, rastty::scene::Up::Z));
    }
}

#[test]
fn a_long_text_keeps_its_order_also_where_rows_span_lines() {
    let rows: Vec<_> = (0..20_000).map(|x| [x as f32, 0.0, 1.0]).collect();
    let [file, _] = clouds("", &[], &rows.iter().map(|row| &row[..]).collect::<Vec<_>>());
    let file = String::from_utf8(file).unwrap();
    for file in [file.replace("\n9000 ", "\n9000\n"), file] {
        assert_eq!(bytemuck::cast_slice::<_, [f32; 3]>(&load("a.ply", file).scene.meshes[0].positions), rows);
    }
}

#[test]
fn faces_whose_corners_have_an_unknown_name_are_left_out_with_a_warning() {
    let header = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n\
                  element face 1\nproperty list uchar int corners\nend_header\n";
    assert_warns(&load("a.ply", format!("{header}0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n")), "vertex_indices");
}
