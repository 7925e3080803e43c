//! From columns of numbers to points with colours, normals and fields.

use std::ops::Range;

use glam::DVec3;

use crate::color::to_byte;
use crate::load::context::Context;
use crate::load::error::Cause;
use crate::load::geometry::{self, Faces};
use crate::load::limits;
use crate::load::loaded::Counts;
use crate::load::numbers::NumberType;
use crate::parallel;
use crate::scene::{Field, Mesh, Scene};

/// The least rows that are worth another thread.
const BATCH: usize = 1 << 13;

/// One number of every point.
#[derive(Clone)]
pub(super) struct Column<'a> {
    /// Empty if the file gives none.
    pub name: String,
    /// From the first point's number on.
    pub bytes: &'a [u8],
    pub stride: usize,
    pub kind: NumberType,
    pub big_endian: bool,
    /// The bits of the number that count, if not all.
    pub bits: Option<Range<u32>>,
    pub scale: f64,
    pub offset: f64,
    pub labels: Vec<String>,
}

impl<'a> Column<'a> {
    /// A little-endian number at `place` in each of `rows`.
    pub fn new(
        name: impl Into<String>,
        rows: &'a [u8],
        place: usize,
        stride: usize,
        kind: NumberType,
    ) -> Self {
        let bytes = rows.get(place..).unwrap_or_default();
        Self {
            name: name.into(),
            bytes,
            stride,
            kind,
            big_endian: false,
            bits: None,
            scale: 1.0,
            offset: 0.0,
            labels: Vec::new(),
        }
    }

    /// The columns of numbers that have been decoded, row after row.
    pub fn of_rows(names: impl ExactSizeIterator<Item = String>, numbers: &'a [f64]) -> Vec<Self> {
        let stride = 8 * names.len();
        let column = |(place, name)| Self {
            big_endian: cfg!(target_endian = "big"),
            ..Self::new(name, bytemuck::cast_slice(numbers), 8 * place, stride, NumberType::F64)
        };
        names.enumerate().map(column).collect()
    }

    #[inline]
    pub fn get(&self, row: usize) -> f64 {
        let bytes = self.bytes.get(row * self.stride..).unwrap_or_default();
        let mut number = self.kind.read(bytes, self.big_endian).unwrap_or(f64::NAN);
        if let Some(bits) = &self.bits {
            number = (number as u32 >> bits.start & ((1 << bits.len()) - 1)).into();
        }
        number * self.scale + self.offset
    }

    /// The name as it is compared: `Normal X (m)` is `normalx`.
    fn key(&self) -> String {
        let name = self.name.split(['(', '[']).next().unwrap_or_default();
        name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
    }
}

const POSITION_NAMES: [[&str; 3]; 8] = [
    ["x", "y", "z"],
    ["posx", "posy", "posz"],
    ["positionx", "positiony", "positionz"],
    ["pointx", "pointy", "pointz"],
    ["points0", "points1", "points2"],
    ["xcoord", "ycoord", "zcoord"],
    ["easting", "northing", "elevation"],
    ["easting", "northing", "height"],
];
const COLOR_NAMES: [[&str; 3]; 3] = [["red", "green", "blue"], ["r", "g", "b"], ["rf", "gf", "bf"]];
const NORMAL_NAMES: [[&str; 3]; 3] =
    [["nx", "ny", "nz"], ["normalx", "normaly", "normalz"], ["normals0", "normals1", "normals2"]];

/// Takes out the first three columns that have one of these sets of names.
fn take<'a>(columns: &mut Vec<Column<'a>>, choices: &[[&str; 3]]) -> Option<[Column<'a>; 3]> {
    let keys: Vec<_> = columns.iter().map(Column::key).collect();
    let places = choices.iter().find_map(|names| {
        let [a, b, c] = names.map(|name| keys.iter().position(|key| key == name));
        Some([a?, b?, c?])
    })?;
    let taken = places.map(|place| columns[place].clone());
    let mut place = 0..;
    columns.retain(|_| place.next().is_some_and(|place| !places.contains(&place)));
    Some(taken)
}

/// Without names for them, the first columns of numbers are the position.
fn take_position<'a>(columns: &mut Vec<Column<'a>>) -> Option<[Column<'a>; 3]> {
    let has = |name: &str| columns.iter().any(|column| column.key() == name);
    if !has("z") && (has("x") && has("y") || columns.len() == 2) {
        columns.push(Column::new("z", &[0], 0, 0, NumberType::U8));
    }
    take(columns, &POSITION_NAMES).or_else(|| {
        let is_number = |it: &mut Column| it.labels.is_empty() && !matches!(&*it.key(), "id" | "index");
        columns.extract_if(.., is_number).take(3).collect::<Vec<_>>().try_into().ok()
    })
}

/// Names the columns after the position, if they have no names, by what a sample of them holds.
/// `intensity_first` says that a lone number comes before a colour and not after it.
pub(super) fn guess_names(columns: &mut [Column], count: usize, intensity_first: bool) {
    let first_number = columns.iter().position(|column| column.labels.is_empty()).unwrap_or(0);
    let total = columns.len();
    let mut place = first_number + 3;
    let (mut has_normals, mut has_colors) = (false, false);
    while place + 3 <= total {
        let rows = (0..count).step_by(count / 256 + 1);
        let sample: Vec<_> = rows
            .map(|row| DVec3::from([0, 1, 2].map(|i| columns[place + i].get(row))))
            .filter(|it| it.is_finite())
            .collect();
        let is_unit = |it: &&DVec3| (it.length() - 1.0).abs() < 0.02;
        let all = |test: fn(f64) -> bool| sample.iter().all(|it| it.to_array().into_iter().all(test));
        let is_color = all(|it| (0.0..=1.0).contains(&it))
            || all(|it| (0.0..=65535.0).contains(&it) && it.fract() == 0.0);
        let names = if !has_normals && sample.iter().filter(is_unit).count() * 10 > sample.len() * 9 {
            has_normals = true;
            NORMAL_NAMES[0]
        } else if !has_colors && is_color && !(intensity_first && place == first_number + 3 && total % 3 == 1)
        {
            has_colors = true;
            COLOR_NAMES[0]
        } else {
            place += 1;
            continue;
        };
        columns[place..].iter_mut().zip(names).for_each(|(column, name)| column.name = name.to_owned());
        place += 3;
    }
    if let Some(fourth) = columns.get_mut(3).filter(|it| intensity_first && it.name.is_empty()) {
        fourth.name = "intensity".to_owned();
    }
}

/// Colours are fractions, bytes or 16 bits, and only the highest value tells. All black is none.
fn colors(count: usize, rgb: &[Column; 3]) -> Vec<[u8; 4]> {
    let highest_in =
        |rows: Range<usize>| rows.flat_map(|row| rgb.iter().map(move |it| it.get(row))).fold(0.0, f64::max);
    let highest = parallel::batches(count, BATCH, highest_in).into_iter().fold(0.0, f64::max);
    let white = match highest {
        0.0 => return Vec::new(),
        ..=1.5 if rgb[0].kind.is_float() => 1.0,
        ..=256.0 => 255.0,
        _ => 65535.0,
    };
    parallel::from_fn(count, BATCH, |row| {
        let [r, g, b] = rgb.each_ref().map(|column| to_byte((column.get(row) / white) as f32));
        [r, g, b, 255]
    })
}

/// The vertices of `count` rows, and the origin that they are measured from.
pub(super) fn vertices(
    count: usize,
    mut columns: Vec<Column>,
    context: &Context,
) -> Result<(DVec3, Mesh), Cause> {
    limits::VERTICES.check(count)?;
    limits::FIELDS.check(columns.len())?;
    for (column, number) in columns.iter_mut().zip(1..).filter(|(column, _)| column.name.is_empty()) {
        column.name = format!("column{number}");
    }
    let step = context.progress.steps(columns.len());
    let vector =
        |axes: &[Column; 3], row: usize| DVec3::new(axes[0].get(row), axes[1].get(row), axes[2].get(row));
    let position =
        take_position(&mut columns).ok_or(Cause::NoGeometry("it has no columns for x, y and z"))?;
    let origin = geometry::origin_of(count, |row| vector(&position, row));
    let mut mesh = Mesh {
        positions: parallel::from_fn(count, BATCH, |row| (vector(&position, row) - origin).as_vec3()),
        ..Mesh::default()
    };
    if let Some(normal) = take(&mut columns, &NORMAL_NAMES) {
        mesh.normals = parallel::from_fn(count, BATCH, |row| vector(&normal, row).as_vec3());
    }
    if let Some(rgb) = take(&mut columns, &COLOR_NAMES) {
        mesh.colors = colors(count, &rgb);
    }
    for column in columns {
        step()?;
        let field = Field::near(&column.name, column.get(0));
        let values = parallel::from_fn(count, BATCH, |row| (column.get(row) - field.offset) as f32);
        mesh.fields.push(Field { values, labels: column.labels, ..field });
    }
    Ok((origin, mesh))
}

/// Adds vertices to a scene as an object: a cloud, unless they have been given triangles.
pub(super) fn add(
    scene: &mut Scene,
    name: &str,
    (origin, mut mesh): (DVec3, Mesh),
    context: &mut Context,
) -> Result<(), Cause> {
    if mesh.triangles.is_empty() {
        mesh.points = (0..mesh.positions.len() as u32).collect();
    }
    context.count(Counts::of(&mesh))?;
    if scene.meshes.is_empty() {
        scene.origin = origin;
    }
    let shift = (origin - scene.origin).as_vec3();
    if shift != glam::Vec3::ZERO {
        mesh.positions.iter_mut().for_each(|position| *position += shift);
    }
    for (_, mesh) in Faces::default().finish(mesh) {
        let material = geometry::plain_material(&mesh);
        scene.add(name, mesh, material);
    }
    Ok(())
}

/// A scene of one cloud.
pub(super) fn scene_of(count: usize, columns: Vec<Column>, context: &mut Context) -> Result<Scene, Cause> {
    let mut scene = Scene::default();
    add(&mut scene, &context.stem(), vertices(count, columns, context)?, context)?;
    Ok(scene)
}
