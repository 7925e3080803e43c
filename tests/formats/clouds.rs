//! Point clouds in each format, written here or by the formats' own crates.

use std::io::Cursor;

use glam::DVec3;
use rastty::load::{Format, Loaded};
use rastty::scene::Up;

use crate::samples::zip;
use crate::support::*;

const POINTS: [[f64; 3]; 3] = [[1.5, 2.0, 3.0], [4.0, -5.0, 6.0], [7.0, 8.0, 9.25]];

#[track_caller]
fn assert_are_the_points(loaded: &Loaded, shift: DVec3) {
    let mesh = &loaded.scene.meshes[0];
    let found: Vec<_> = mesh
        .points
        .iter()
        .map(|&it| mesh.positions[it as usize].as_dvec3() + loaded.scene.origin - shift)
        .collect();
    let is_near = found.iter().zip(POINTS).all(|(found, expected)| found.abs_diff_eq(expected.into(), 1e-5));
    assert!(is_near && found.len() == 3 && loaded.counts.points == 3, "{found:?}");
}

#[test]
fn columns_read_alike_with_any_separator_title_and_encoding() {
    let plain = "1.5 2 3 10\n4 -5 6 20\n7 8 9.25 30\n";
    let separated = [",", ", ", ";", "\t", "|", "   ", " \t"].map(|separator| plain.replace(' ', separator));
    let decimal = [";", "\t", " "].map(|separator| plain.replace(' ', separator).replace('.', ","));
    let titled = ["Scan 12 of 2024\n", "3\n", "# a comment\n", "//X Y Z Intensity\n3\n", "sep=;\n"]
        .map(|title| format!("{title}{plain}"));
    let quoted = "\"1,5\",2,3,10,\n4,-5,6,20,\n7,8,\"9,25\",30,\n,,,,\n".to_owned();
    let habits = separated.into_iter().chain(decimal).chain(titled).chain([quoted]).map(String::into_bytes);
    for file in resaved(plain).into_iter().chain(habits) {
        for name in ["a.csv", "download"] {
            let loaded = load(name, &file);
            assert_are_the_points(&loaded, DVec3::ZERO);
            assert_eq!(
                (&loaded.scene.meshes[0].fields[0].values[..], loaded.warnings.len()),
                (&[10.0, 20.0, 30.0][..], 0)
            );
        }
    }
}

#[test]
fn a_header_names_the_columns_in_any_order_and_words_are_classes() {
    let file = ",kind,Z (m),Y (m),X (m),R,G,B,time\n0,oak tree,3,2,1.5,255,0,0,1700000000.25\n\
                1,roof,6,-5,4,0,255,0,1700000000.5\n2,oak tree,9.25,8,7,0,0,255,\n";
    let loaded = load("a.csv", file);
    assert_are_the_points(&loaded, DVec3::ZERO);
    assert_eq!(loaded.scene.meshes[0].colors, [RED, GREEN, BLUE]);
    assert_eq!(field(&loaded, "time")[..2], [1_700_000_000.25, 1_700_000_000.5]);
    assert_eq!(field(&loaded, "kind"), [0.0, 1.0, 0.0]);
    assert_eq!(loaded.scene.meshes[0].fields[1].labels, ["oak tree", "roof"]);
}

#[test]
fn without_a_header_normals_and_colours_are_told_by_their_values() {
    let mesh = |name, rest: &str| load(name, format!("0 0 0 {rest}\n1 1 1 {rest}\n")).scene.meshes.remove(0);
    assert_eq!(mesh("a.xyz", "255 0 0").colors[0], RED);
    assert_near(mesh("a.xyz", "0 -0.6 0.8").normals[0], [0.0, -0.6, 0.8]);
    assert_eq!(mesh("a.xyz", "0 -0.6 0.8 0 0 255").colors[0], BLUE);
    assert_eq!(mesh("a.txt", "0 255 0 7").colors[0], GREEN);
    let scan = mesh("a.pts", "7 0 255 0");
    assert_eq!((scan.colors[0], &*scan.fields[0].name), (GREEN, "intensity"));
}

#[test]
fn lines_that_are_no_points_or_are_missing_are_told_of() {
    assert!(load("a.xyz", "1 2 3\n4 5 6\noops\n7 8 9\n").incomplete[0].contains("`oops`"));
    assert!(load("a.pts", "5\n1 2 3\n4 5 6\n").incomplete[0].contains("5 points"));
    assert!(load("a.pts", "2\n1 2 3\n4 5 6\n1\n7 8 9\n").warnings.is_empty());
    assert_refused("a.txt", "Dear reader,\nthis is prose.\n", "no rows");
}

#[test]
fn a_kitti_scan_is_told_from_other_binary_files() {
    let scan = |rest: &[f32]| -> Vec<f32> {
        POINTS.iter().flat_map(|it| [&it.map(|it| it as f32)[..], rest].concat()).collect()
    };
    for rest in [&[0.5][..], &[0.5, 31.0]] {
        let loaded = load("a.bin", bytemuck::cast_slice::<_, u8>(&scan(rest)));
        assert_are_the_points(&loaded, DVec3::ZERO);
        assert_eq!(field(&loaded, "intensity"), [0.5; 3]);
    }
    assert_refused("a.bin", [1, 0, 2, 0].repeat(16), "glTF buffer");
}

fn pcd(encoding: &str, body: &[u8]) -> Vec<u8> {
    let header = "VERSION .7\nFIELDS x y z _ rgb label\nSIZE 8 8 8 1 4 2\nTYPE F F F U F U\nCOUNT 1 1 1 2 1 1\nWIDTH 3\nHEIGHT 1\nPOINTS 3\nDATA ";
    [header.as_bytes(), encoding.as_bytes(), b"\n", body].concat()
}

#[test]
fn pcd_is_read_in_all_three_encodings() {
    let colors = [0xff_0000_u32, 0xff00, 0xff];
    let cells = |row: usize| {
        let [x, y, z] = POINTS[row].map(|it| it.to_le_bytes().to_vec());
        [x, y, z, vec![0; 2], colors[row].to_le_bytes().into(), vec![7, 0]]
    };
    let by_row: Vec<u8> = (0..3).flat_map(cells).flatten().collect();
    let by_column: Vec<u8> =
        (0..6).flat_map(|column| (0..3).flat_map(move |row| cells(row)[column].clone())).collect();
    // Runs of plain bytes, and then the last two labels as a repetition of four bytes from two back.
    let mut packed: Vec<u8> =
        by_column[..92].chunks(32).flat_map(|run| [&[run.len() as u8 - 1], run].concat()).collect();
    packed.extend([2 << 5, 1]);
    let sizes = [packed.len() as u32, 96].map(u32::to_le_bytes).concat();
    let text =
        format!("1.5 2 3 0 0 {:e} 7\n4 -5 6 0 0 65280 7\n7 8 9.25 0 0 255 7\n", f32::from_bits(colors[0]));
    for file in [
        pcd("ascii", text.as_bytes()),
        pcd("binary", &by_row),
        pcd("binary_compressed", &[sizes, packed].concat()),
    ] {
        let loaded = load("a", file);
        assert_are_the_points(&loaded, DVec3::ZERO);
        assert_eq!(
            (&loaded.scene.meshes[0].colors[..], field(&loaded, "label")),
            (&[RED, GREEN, BLUE][..], vec![7.0; 3])
        );
    }
    assert!(load("a", pcd("binary", &by_row[..70])).incomplete[0].contains("holds 2"));
    assert_refused("a", pcd("binary_compressed", &[2, 0, 0, 0, 96, 0, 0, 0, 64, 9]), "broken");
}

fn npy(description: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': {description}, 'fortran_order': {fortran}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

#[test]
fn an_array_is_read_in_any_order_type_and_batch() {
    let by_row = POINTS.as_flattened();
    let by_column: Vec<_> = (0..9).map(|place| POINTS[place % 3][place / 3]).collect();
    let big: Vec<_> = by_row.iter().flat_map(|&it| (it as f32).to_be_bytes()).collect();
    let halves = [0x3e00_u16, 0x4000, 0x4200, 0x4400, 0xc500, 0x4600, 0x4700, 0x4800, 0x48a0];
    for file in [
        npy("'<f8'", "False", "(3, 3)", bytemuck::cast_slice(by_row)),
        npy("'<f8'", "True", "(3, 3)", bytemuck::cast_slice(&by_column)),
        npy("'>f4'", "False", "(1, 3, 3)", &big),
        npy("'<f2'", "False", "(3, 3)", bytemuck::cast_slice(&halves)),
        npy("[('x', '<f8'), ('y', '<f8'), ('z', '<f8')]", "False", "(3,)", bytemuck::cast_slice(by_row)),
        npy("[('pos', '<f8', (3,))]", "False", "(3,)", bytemuck::cast_slice(by_row)),
    ] {
        assert_are_the_points(&load("a", file), DVec3::ZERO);
    }
    let wide: Vec<u8> = (0..60).collect();
    assert_near(
        load("a", npy("'|u1'", "False", "(3, 20)", &wide)).scene.meshes[0].positions[1],
        [1.0, 21.0, 41.0],
    );
    assert_refused("a", npy("'|O'", "False", "()", b"pickle"), "objects");
    assert_refused("a", npy("'|u1'", "False", "(60,)", &wide), "(n, 3)");
    assert_refused("a", npy("'<f4'", "False", "(4000000000, 3)", &wide), "cut short");
}

#[test]
fn an_archive_of_arrays_gives_colours_fields_and_faces() {
    let arrays = [
        ("colors.npy", npy("'|u1'", "False", "(3, 3)", &[255, 0, 0, 0, 255, 0, 0, 0, 255])),
        ("cloud.npy", npy("'<f8'", "False", "(3, 3)", bytemuck::cast_slice(&POINTS))),
        ("loss.npy", npy("'|i1'", "False", "(3,)", &[1, 2, 255])),
        ("faces.npy", npy("'|u1'", "False", "(1, 3)", &[0, 1, 2])),
    ];
    let parts: Vec<_> = arrays.iter().map(|(name, bytes)| (*name, &bytes[..])).collect();
    let loaded = load("a", zip(&parts[..3]));
    assert_are_the_points(&loaded, DVec3::ZERO);
    assert_eq!(
        (&loaded.scene.meshes[0].colors[..], field(&loaded, "loss")),
        (&[RED, GREEN, BLUE][..], vec![1.0, 2.0, -1.0])
    );
    assert_eq!(triangles(&load("a", zip(&parts)).scene), [POINTS.map(DVec3::from)]);
}

const SURVEY: DVec3 = DVec3::new(500_000.0, 4_000_000.0, 0.0);

/// Point format 2 or 7, with one further byte, of class 6 and second return.
fn las(format: u8, is_packed: bool) -> Vec<u8> {
    let (size, color) = if format == 2 { (27, 20) } else { (37, 30) };
    let record = |row: usize| {
        let mut record = vec![0; size];
        record[..12].copy_from_slice(bytemuck::cast_slice(&POINTS[row].map(|it| (it * 100.0) as i32)));
        record[14] = if format == 2 { 2 | 3 << 3 } else { 2 | 3 << 4 };
        record[if format == 2 { 15 } else { 16 }] = 6;
        record[color + 2 * row..][..2].fill(255);
        record[size - 1] = 10 * row as u8;
        record
    };
    let described = |owner: &[u8], id: u16, content: &[u8]| {
        let mut header = vec![0; 54];
        header[2..2 + owner.len()].copy_from_slice(owner);
        header[18..22].copy_from_slice(bytemuck::cast_slice(&[id, content.len() as u16]));
        [&header, content].concat()
    };
    let mut extra = [0; 192];
    extra[2..9].copy_from_slice(b"\x01\x08width");
    extra[112..120].copy_from_slice(&0.5_f64.to_le_bytes());
    let layout =
        laz::LazVlrBuilder::default().with_point_format(format, 1).unwrap().with_fixed_chunk_size(2).build();
    let mut packing = Vec::new();
    layout.write_to(&mut packing).unwrap();

    let mut file = [
        &b"LASF"[..],
        &[0; 371],
        &described(b"LASF_Spec", 4, &extra),
        &described(b"laszip encoded", 22204, &packing),
    ]
    .concat();
    let start = file.len() as u32;
    let mut put = |place: usize, bytes: &[u8]| file[place..][..bytes.len()].copy_from_slice(bytes);
    put(24, &[1, 4]);
    put(94, &375_u16.to_le_bytes());
    put(96, &start.to_le_bytes());
    put(104, &[format | u8::from(is_packed) << 7, size as u8]);
    put(131, bytemuck::cast_slice(&[DVec3::splat(0.01), SURVEY]));
    put(247, &[3]);
    let records: Vec<_> = (0..3).flat_map(record).collect();
    if !is_packed {
        return [file, records].concat();
    }
    let mut output = Cursor::new(file);
    output.set_position(start.into());
    laz::compress_buffer(&mut output, &records, layout).unwrap();
    output.into_inner()
}

#[test]
fn las_and_laz_keep_survey_coordinates_colours_classes_and_further_values() {
    for (format, is_packed) in [(2, false), (2, true), (7, false), (7, true)] {
        let file = las(format, is_packed);
        let loaded = load("a", &file);
        assert_are_the_points(&loaded, SURVEY);
        assert_eq!(
            (loaded.format, loaded.scene.up, &loaded.scene.meshes[0].colors[..]),
            (Format::Las, Up::Z, &[RED, GREEN, BLUE][..])
        );
        let found = ["classification", "return_number", "number_of_returns", "width"]
            .map(|name| field(&loaded, name)[2]);
        assert_eq!(found, [6.0, 2.0, 3.0, 10.0]);
        assert_eq!(loaded.scene.meshes[0].fields[1].label(6.0), Some("building"));
        let cut = &file[..file.len() - 30];
        if is_packed {
            assert_refused("a", cut, "cut short")
        } else {
            assert_eq!(load("a", cut).incomplete.len(), 1)
        }
    }
}

#[test]
fn each_scan_of_an_e57_file_is_an_object_at_its_pose() {
    use e57::{Record, RecordValue};

    let mut file = Cursor::new(Vec::new());
    let mut writer = e57::E57Writer::new(&mut file, "file").unwrap();
    for name in ["hall", "yard"] {
        let layout = vec![
            Record::CARTESIAN_X_F64,
            Record::CARTESIAN_Y_F64,
            Record::CARTESIAN_Z_F64,
            Record::CARTESIAN_INVALID_STATE,
            Record::INTENSITY_U16,
        ];
        let mut scan = writer.add_pointcloud(name, layout).unwrap();
        scan.set_name(Some(name.into()));
        // Half a turn about z.
        let rotation = e57::Quaternion { w: 0.0, x: 0.0, y: 0.0, z: 1.0 };
        scan.set_transform(Some(e57::Transform {
            rotation,
            translation: e57::Translation { x: SURVEY.x, y: SURVEY.y, z: 0.0 },
        }));
        for ([x, y, z], invalid) in POINTS.into_iter().chain([[0.0; 3]]).zip([0, 0, 0, 2]) {
            let position = [-x, -y, z].map(RecordValue::Double);
            scan.add_point(position.into_iter().chain([invalid, 900].map(RecordValue::Integer)).collect())
                .unwrap();
        }
        scan.finalize().unwrap();
    }
    writer.finalize().unwrap();
    drop(writer);
    let mut loaded = load("a", file.get_ref());
    assert_eq!(
        (&loaded.scene.objects[1][..], loaded.counts.points, field(&loaded, "intensity")),
        ("yard", 6, vec![900.0; 3])
    );
    loaded.counts.points = 3;
    assert_are_the_points(&loaded, SURVEY);
    assert_refused("a", &file.get_ref()[..1500], "cut short");
}

#[test]
fn a_spreadsheets_thousands_are_read_and_a_bad_cell_costs_only_its_point() {
    for row in [r#""1,234.5",0.5,"2,000""#, "1.234,5;0,5;2000", "1 234,5;0,5;2 000"] {
        assert_near(
            load("a.csv", format!("{row}\n0{0}0{0}0\n", if row.contains(';') { ';' } else { ',' }))
                .scene
                .bounds()
                .max,
            [1234.5, 0.5, 2000.0],
        );
    }
    for bad in ["n/a", "#DIV/0!", "about 3"] {
        let loaded = load("a.csv", format!("x,y,z,i\n{bad},0,0,1\n1.5,2,3,1\n4,-5,6,1\n7,8,9.25,1\n"));
        assert_are_the_points(&loaded, DVec3::ZERO);
        assert_warns(&loaded, "1 of its 4 points");
    }
}
