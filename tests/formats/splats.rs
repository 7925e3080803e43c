//! One splat in each format, packed here by the formats' descriptions.

use glam::{Quat, Vec3, Vec4};
use rastty::load::{Format, Loaded};
use rastty::scene::Up;
use serde_json::json;

use crate::samples::zip;
use crate::support::*;

const POSITION: [f32; 3] = [1.0, -2.0, 0.5];
const LOG_SCALE: [f32; 3] = [-1.0, -2.0, -3.0];
const F_DC: [f32; 3] = [1.0, 0.0, -1.0];

/// Its quaternion is w 0.8 and x -0.6, its opacity 0.8, and green of its first harmonic 0.5.
#[track_caller]
fn assert_is_the_splat(loaded: &Loaded, degree: usize, up: Up) {
    let mesh = &loaded.scene.meshes[0];
    let (splats, gaussian) = (&mesh.splats, mesh.splats.gaussians[0]);
    let near = |found: [f32; 3], expected: Vec3| {
        assert!(expected.abs_diff_eq(found.into(), 0.02), "{found:?} is not {expected}")
    };
    assert_eq!((loaded.counts.points, splats.degree, loaded.scene.up), (1, degree, up));
    near((mesh.positions[0] + loaded.scene.origin.as_vec3()).into(), POSITION.into());
    near(gaussian.scale.map(f32::ln), LOG_SCALE.into());
    near(gaussian.color, 0.5 + 0.2821 * Vec3::from(F_DC));
    near([gaussian.opacity; 3], Vec3::splat(0.8));
    let rotation = Quat::from_vec4(Vec4::from(gaussian.rotation.map(f32::from)).normalize());
    assert!(rotation.dot(Quat::from_xyzw(-0.6, 0.0, 0.0, 0.8)).abs() > 0.999, "{rotation}");
    if degree > 0 {
        near(splats.harmonics[0].map(|it| f32::from(it) * splats.harmonic_step), Vec3::Y * 0.5);
    }
}

fn ply_element(name: &str, count: usize, kind: &str, properties: &str) -> String {
    let properties: String = properties.split(' ').map(|it| format!("property {kind} {it}\n")).collect();
    format!("element {name} {count}\n{properties}")
}

fn rest_names() -> String {
    (0..9).map(|number| format!("f_rest_{number}")).collect::<Vec<_>>().join(" ")
}

fn trained(format: &str, count: usize, body: &[u8]) -> Vec<u8> {
    let names = format!(
        "x y z scale_0 scale_1 scale_2 f_dc_0 f_dc_1 f_dc_2 opacity rot_0 rot_1 rot_2 rot_3 {}",
        rest_names()
    );
    [
        format!("ply\nformat {format} 1.0\n{}end_header\n", ply_element("vertex", count, "float", &names))
            .as_bytes(),
        body,
    ]
    .concat()
}

fn trained_row(position: [f32; 3]) -> Vec<f32> {
    [
        &position[..],
        &LOG_SCALE,
        &F_DC,
        &[4_f32.ln(), 1.6, -1.2, 0.0, 0.0],
        &[0.0, 0.0, 0.0, 0.5, 0.0, 0.0, 0.0, 0.0, 0.0],
    ]
    .concat()
}

#[test]
fn a_trainers_ply_is_read_without_the_splats_that_diverged() {
    let rows = [trained_row([f32::NAN; 3]), trained_row(POSITION)];
    let text: String =
        rows.iter().map(|row| row.iter().map(|it| format!("{it} ")).collect::<String>() + "\n").collect();
    for file in [
        trained("binary_little_endian", 2, bytemuck::cast_slice(&rows.concat())),
        trained("ascii", 2, text.as_bytes()),
    ] {
        let loaded = load("a.ply", file);
        assert_is_the_splat(&loaded, 1, Up::NegY);
        assert_warns(&loaded, "1 of its 2 points");
    }
}

#[test]
fn a_compressed_ply_is_read() {
    let header = [
        "ply\nformat binary_little_endian 1.0\n".to_owned(),
        ply_element("chunk", 1, "float", "min_x min_y min_z max_x max_y max_z"),
        "scale_x scale_y scale_z"
            .split(' ')
            .map(|it| format!("property float min_{it}\nproperty float max_{it}\n"))
            .collect(),
        ply_element("vertex", 1, "uint", "packed_position packed_rotation packed_scale packed_color"),
        ply_element("sh", 1, "uchar", &rest_names()),
        "end_header\n".to_owned(),
    ];
    let chunk = [0.0_f32, -2.0, 0.0, 1.0, 0.0, 0.5, -1.0, 0.0, -4.0, -2.0, -3.0, 0.0];
    let packed =
        [2047 << 21 | 2047, 77 << 20 | 512 << 10 | 512, 1023 << 11, u32::from_be_bytes([199, 128, 56, 204])];
    let rest = [128, 128, 128, 144, 128, 128, 128, 128, 128];
    let file =
        [header.concat().as_bytes(), bytemuck::cast_slice(&chunk), bytemuck::cast_slice(&packed), &rest]
            .concat();
    assert_is_the_splat(&load("a.ply", file), 1, Up::NegY);
}

#[test]
fn a_splat_file_is_read() {
    let floats = [POSITION, LOG_SCALE.map(f32::exp)];
    let file = [bytemuck::cast_slice(&floats), &[199_u8, 128, 56, 204, 230, 51, 128, 128][..]].concat();
    assert_is_the_splat(&load("a.splat", file), 0, Up::NegY);
}

#[test]
fn spz_is_read_in_each_version_and_refused_when_cut() {
    let position: Vec<_> =
        POSITION.iter().flat_map(|it| ((it * 4096.0) as i32).to_le_bytes()[..3].to_vec()).collect();
    let smallest_three = u32::to_le_bytes(3 << 30 | (512 + 434) << 20);
    for version in 2..=4 {
        let rotation = if version == 2 { &[51, 128, 128][..] } else { &smallest_three };
        let streams = [
            &position[..],
            &[204],
            &[166, 128, 89],
            &[144, 128, 112],
            rotation,
            &[128, 192, 128, 128, 128, 128, 128, 128, 128],
        ];
        let mut file = [&b"NGSP"[..], &[version, 0, 0, 0, 1, 0, 0, 0, 1, 12, 0, 6]].concat();
        if version == 4 {
            // A Zstandard frame of one block that is stored as it is.
            let frames = streams
                .map(|it| [&[0x28, 0xb5, 0x2f, 0xfd, 0, 0, (it.len() as u8) << 3 | 1, 0, 0], it].concat());
            file.extend(32_u128.to_le_bytes());
            file.extend(
                frames
                    .iter()
                    .zip(streams)
                    .flat_map(|(frame, it)| [frame.len(), it.len()])
                    .flat_map(|it| (it as u64).to_le_bytes()),
            );
            file.extend(frames.concat());
        } else {
            file.extend(streams.concat());
        }
        assert_is_the_splat(&load("a", if version == 4 { file.clone() } else { gzip(&file) }), 1, Up::Y);
        (4..file.len()).for_each(|length| assert_refused("a.spz", &file[..length], "cut short"));
    }
}

#[test]
fn sog_is_read_zipped_and_loose() {
    let logarithms = POSITION.map(|it| it.abs().ln_1p().copysign(it));
    let meta = json!({
        "version": 2, "count": 1,
        "means": { "mins": [0, 0, 0], "maxs": logarithms, "files": ["l.webp", "u.webp"] },
        "scales": { "codebook": LOG_SCALE, "files": ["s.webp"] },
        "quats": { "files": ["q.webp"] },
        "sh0": { "codebook": F_DC, "files": ["c.webp"] },
        "shN": { "codebook": [0, 0.5], "files": ["p.webp", "n.webp"] },
    })
    .to_string();
    let webp = |texels: &[[u8; 4]]| picture(image::ImageFormat::WebP, texels);
    let mut palette = [[0, 0, 0, 255]; 64 * 3];
    palette[2 * 3][1] = 1;
    let pictures = [
        ("l.webp", webp(&[[255; 4]])),
        ("u.webp", webp(&[[255; 4]])),
        ("s.webp", webp(&[[0, 1, 2, 255]])),
        ("q.webp", webp(&[[19, 128, 128, 252]])),
        ("c.webp", webp(&[[0, 1, 2, 204]])),
        ("p.webp", webp(&palette)),
        ("n.webp", webp(&[[2, 0, 0, 255]])),
    ];
    let mut files: Vec<_> = pictures.iter().map(|(name, bytes)| (*name, &bytes[..])).collect();
    assert_is_the_splat(&load_with("meta.json", &meta, &files), 1, Up::NegY);
    files.push(("meta.json", meta.as_bytes()));
    let zipped = load("a", zip(&files));
    assert_is_the_splat(&zipped, 1, Up::NegY);
    assert_eq!(zipped.format, Format::Sog);
    assert_refused("meta.json", &meta, "l.webp");
}

#[test]
fn a_capture_is_framed_on_its_subject_and_not_on_its_sky() {
    let ball = crate::shapes::sphere(1.0, 30, 30).positions;
    let sky = ball.iter().step_by(3).map(|&it| it * 80.0);
    let rows: Vec<_> = ball.iter().copied().chain(sky).map(|it| trained_row(it.into())).collect();
    let scene =
        load("a.ply", trained("binary_little_endian", rows.len(), bytemuck::cast_slice(&rows.concat())))
            .scene;
    assert!(scene.framing().size().abs_diff_eq(Vec3::splat(2.0), 0.1));
    assert!(scene.bounds().size().min_element() > 150.0);
}
