//! Loading from memory, and looking at what came of it.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use glam::{DVec3, Vec3};
use rastty::load::{self, Cause, Loaded, Options};
use rastty::scene::{Material, Pose, Scene};

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];

#[track_caller]
pub fn load(name: &str, bytes: impl AsRef<[u8]>) -> Loaded {
    load_with(name, bytes, &[])
}

#[track_caller]
pub fn load_with(name: &str, bytes: impl AsRef<[u8]>, companions: &[(&str, &[u8])]) -> Loaded {
    match load::from_bytes(name, bytes.as_ref(), companions, &Options::default()) {
        Ok(loaded) => loaded,
        Err(error) => panic!("{error}, for {:?}", String::from_utf8_lossy(bytes.as_ref())),
    }
}

#[track_caller]
pub fn load_as(options: &Options, name: &str, bytes: impl AsRef<[u8]>) -> Loaded {
    load::from_bytes(name, bytes.as_ref(), &[], options).unwrap()
}

#[track_caller]
pub fn assert_warns(loaded: &Loaded, words: &str) {
    assert!(
        loaded.warnings.iter().any(|it| it.contains(words)),
        "{:?} do not say {words:?}",
        loaded.warnings
    );
}

/// The values of one of the first mesh's fields.
#[track_caller]
pub fn field(loaded: &Loaded, name: &str) -> Vec<f64> {
    let fields = &loaded.scene.meshes[0].fields;
    let field = fields.iter().find(|it| it.name == name).unwrap_or_else(|| panic!("no {name} in {fields:?}"));
    (0..field.values.len()).map(|vertex| field.value(vertex)).collect()
}

/// Writes a file, and the folders above it.
pub fn write(root: &Path, name: &str, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
    fs::write(root.join(name), bytes).unwrap();
}

#[track_caller]
pub fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> Cause {
    load::from_bytes(name, bytes.as_ref(), &[], &Options::default()).map(drop).unwrap_err().cause
}

#[track_caller]
pub fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, words: &str) {
    let message = refusal(name, bytes).to_string();
    assert!(message.contains(words), "{message:?} does not say {words:?}");
}

/// Every triangle that is drawn, in the file's coordinates.
pub fn triangles(scene: &Scene) -> Vec<[DVec3; 3]> {
    let pose = Pose::rest(scene);
    let mut all = Vec::new();
    for (number, instance) in scene.instances.iter().enumerate() {
        let (positions, transform) = (pose.positions(scene, number), pose.transforms[number]);
        let place =
            |index: u32| transform.transform_point3(positions[index as usize]).as_dvec3() + scene.origin;
        all.extend(scene.meshes[instance.mesh].triangles.iter().map(|triangle| triangle.map(place)));
    }
    all
}

/// The area that faces +Z, less that which faces away.
pub fn signed_area(scene: &Scene) -> f64 {
    triangles(scene).iter().map(|[a, b, c]| (b - a).cross(c - a).z / 2.0).sum()
}

/// Checks for the one triangle that the samples of all formats hold.
#[track_caller]
pub fn assert_is_the_triangle(loaded: &Loaded) {
    assert_eq!(triangles(&loaded.scene), [[DVec3::ZERO, DVec3::X * 2.0, DVec3::Y]]);
    assert_eq!(loaded.counts.triangles, 1);
}

pub fn material(loaded: &Loaded, mesh: usize) -> &Material {
    &loaded.scene.materials[loaded.scene.meshes[mesh].material]
}

/// The texels of the first mesh's colour map.
pub fn color_map(loaded: &Loaded) -> Vec<[u8; 4]> {
    loaded.scene.images[material(loaded, 0).color_map.expect("a colour map").image]
        .decode()
        .unwrap()
        .texels
        .clone()
}

/// A picture of one row.
pub fn picture(format: image::ImageFormat, texels: &[[u8; 4]]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let row = image::RgbaImage::from_raw(texels.len() as u32, 1, texels.concat()).unwrap();
    image::DynamicImage::from(row).write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub fn png(texels: &[[u8; 4]]) -> Vec<u8> {
    picture(image::ImageFormat::Png, texels)
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}

/// The text as other systems and editors would have saved it.
pub fn resaved(text: &str) -> [Vec<u8>; 7] {
    let wide = || format!("\u{feff}{text}").encode_utf16().collect::<Vec<_>>().into_iter();
    [
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', " \t\n\n  ").into(),
        text.trim_end().into(),
        format!("\u{feff}{text}").into(),
        wide().flat_map(u16::to_le_bytes).collect(),
        wide().flat_map(u16::to_be_bytes).collect(),
    ]
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: impl Into<Vec3>) {
    let expected = expected.into();
    assert!(found.abs_diff_eq(expected, 1e-4), "{found} is not {expected}");
}

#[track_caller]
pub fn assert_close(found: impl Into<f64>, expected: f64) {
    let found = found.into();
    assert!((found - expected).abs() <= 2e-3 * expected.abs(), "{found} is not {expected}");
}
