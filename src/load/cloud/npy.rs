//! NumPy's arrays: one in NPY, or several by name in NPZ. Pickled objects are never read.

use super::columns::{self, Column};
use crate::load::archive::Archive;
use crate::load::context::Context;
use crate::load::error::{Cause, excerpt};
use crate::load::input::Input;
use crate::load::numbers::NumberType;
use crate::load::{limits, text};
use crate::scene::Scene;

/// The names that people give to arrays in an archive, the likelier first.
const POSITIONS: [&str; 10] =
    ["points", "xyz", "vertices", "verts", "positions", "pos", "coords", "coord", "pts", "v"];
const FACES: [&str; 4] = ["faces", "triangles", "tris", "f"];

/// An array seen as a table.
struct Array<'a> {
    rows: usize,
    columns: Vec<Column<'a>>,
    shape: Vec<usize>,
}

impl<'a> Array<'a> {
    fn parse(bytes: &'a [u8]) -> Result<Self, Cause> {
        let (header, data) =
            split(bytes).ok_or_else(|| Cause::Truncated("it ends within the NPY header".into()))?;
        let header = text::decode(header).replace('"', "'");
        let unreadable =
            || Cause::Malformed(format!("cannot read the header {}", excerpt(header.trim().as_bytes())));
        let value =
            |key: &str| Some(header.split_once(&format!("'{key}'"))?.1.trim_start_matches([':', ' ']));
        let shape = value("shape").and_then(dimensions).ok_or_else(unreadable)?;
        let total =
            shape.iter().try_fold(1_usize, |total, &side| total.checked_mul(side)).ok_or_else(unreadable)?;
        let members = members(value("descr").ok_or_else(unreadable)?, data)?;
        let size = members.first().map_or(0, |member| member.stride);
        if total.saturating_mul(size.max(1)) > data.len() {
            return Err(Cause::Truncated(format!("it is too small for an array of shape {shape:?}")));
        }

        // A record is a row. Otherwise the last axis holds the columns, or the first if only it can.
        let plain = match &members[..] {
            [plain] if plain.name.is_empty() && shape.len() > 1 && total > 0 => plain,
            _ => return Ok(Self { rows: total, columns: members, shape }),
        };
        let sides: Vec<_> = shape.iter().copied().skip_while(|&side| side == 1 && shape.len() > 2).collect();
        let [first, last] = [sides.first(), sides.last()].map(|side| side.copied().unwrap_or(1));
        let is_transposed = (2..=16).contains(&first) && last > 16;
        let width = if is_transposed { first } else { last };
        limits::FIELDS.check(width)?;
        let rows = total / width;
        let is_fortran = value("fortran_order").is_some_and(|value| value.starts_with("True"));
        let (step, stride) =
            if is_transposed == is_fortran { (size, size * width) } else { (size * rows, size) };
        let column = |place: usize| Column { bytes: &data[place * step..], stride, ..plain.clone() };
        Ok(Self { rows, columns: (0..width).map(column).collect(), shape })
    }

    fn is_row_major(&self) -> bool {
        self.columns.iter().all(|column| column.name.is_empty() && column.stride > column.kind.size())
    }

    fn can_be_points(&self) -> bool {
        self.columns.len() >= 2
    }

    /// The columns of the array that holds the positions.
    fn into_points(mut self) -> Vec<Column<'a>> {
        if self.columns.iter().all(|column| column.name.is_empty()) {
            columns::guess_names(&mut self.columns, self.rows, false);
            let axes = if self.columns.len() > 2 { &["x", "y", "z"][..] } else { &["x", "y"] };
            self.columns.iter_mut().zip(axes).for_each(|(column, &axis)| column.name = axis.to_owned());
        }
        self.columns
    }
}

/// The header, which is a Python dictionary, and the data.
fn split(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let kind = if *bytes.get(6)? == 1 { NumberType::U16 } else { NumberType::U32 };
    let length = kind.read(bytes.get(8..)?, false)?;
    bytes[8 + kind.size()..].split_at_checked(length as usize)
}

/// Reads the `(100, 3)` at the start of some text.
fn dimensions(text: &str) -> Option<Vec<usize>> {
    let sides =
        text.strip_prefix('(')?.split(')').next()?.split(',').map(|side| side.trim().trim_end_matches('L'));
    sides.filter(|side| !side.is_empty()).map(|side| side.parse().ok()).collect()
}

/// A column for each number in one item. The type is `'<f4'`, or for records a list such as
/// `[('x', '<f4'), ('rgb', '|u1', (3,))]`.
fn members<'a>(description: &str, data: &'a [u8]) -> Result<Vec<Column<'a>>, Cause> {
    let unknown = || Cause::Unsupported("it holds objects or text, and not numbers".into());
    let plain = format!("'',{}", description.split(',').next().unwrap_or_default());
    let list =
        description.strip_prefix('[').map_or(&*plain, |list| list.split(")]").next().unwrap_or_default());
    let (mut columns, mut size) = (Vec::new(), 0_usize);
    let mut words = list.split('\'').skip(1);
    while let (Some(name), Some(_), Some(code)) = (words.next(), words.next(), words.next()) {
        let shape = words.next().and_then(|after| dimensions(after.trim_start_matches([',', ' '])));
        let count = shape.into_iter().flatten().fold(1, usize::saturating_mul);
        limits::FIELDS.check(count.saturating_add(columns.len()))?;
        let (letter, bytes) = code
            .get(1..2)
            .zip(code.get(2..).and_then(|it| it.split('[').next()?.parse::<u16>().ok()))
            .ok_or_else(unknown)?;
        let bytes = usize::from(bytes) * if letter == "U" { 4 } else { 1 };
        if let Some(kind) = NumberType::of(letter, bytes) {
            let parts = (0..count).map(|part| Column::new("", data, size + part * bytes, 0, kind));
            columns.extend(named(
                name,
                parts.map(|it| Column { big_endian: code.starts_with('>'), ..it }).collect(),
            ));
        }
        size += count * bytes;
    }
    columns.iter_mut().for_each(|column| column.stride = size);
    if columns.is_empty() { Err(unknown()) } else { Ok(columns) }
}

/// Names the columns of an array or a member after it.
fn named<'a>(name: &str, mut columns: Vec<Column<'a>>) -> Vec<Column<'a>> {
    let lower = name.to_ascii_lowercase();
    let known: &[&str] = match columns.len() {
        3 | 4 if ["color", "colour", "rgb"].iter().any(|it| lower.contains(it)) => {
            &["red", "green", "blue", "alpha"]
        }
        3 if lower.contains("normal") => &["nx", "ny", "nz"],
        3 if POSITIONS.contains(&&*lower) => &["x", "y", "z"],
        1 => &[name],
        _ => &[],
    };
    for (part, column) in columns.iter_mut().enumerate().filter(|(_, column)| column.name.is_empty()) {
        column.name = known.get(part).map_or_else(|| format!("{name}_{part}"), |&it| it.to_owned());
    }
    columns
}

pub(in crate::load) fn read(input: Input, context: &mut Context) -> Result<Scene, Cause> {
    let bytes = input.whole(context.progress)?;
    if bytes.starts_with(b"PK") {
        return read_archive(Archive::open(&bytes, context.progress)?, context);
    }
    let array = Array::parse(&bytes)?;
    if !array.can_be_points() {
        return Err(Cause::Unsupported(format!(
            "an array of shape {:?} holds no points; they need (n, 3)",
            array.shape
        )));
    }
    columns::scene_of(array.rows, array.into_points(), context)
}

fn read_archive(mut archive: Archive, context: &mut Context) -> Result<Scene, Cause> {
    let mut names: Vec<_> =
        archive.names().filter_map(|name| name.strip_suffix(".npy")).map(str::to_owned).collect();
    limits::FIELDS.check(names.len())?;
    names
        .sort_by_key(|name| (POSITIONS.iter().position(|it| it == name).unwrap_or(usize::MAX), name.clone()));
    let files: Vec<_> =
        names.iter().map(|name| archive.read(&format!("{name}.npy"))).collect::<Result<_, _>>()?;
    let mut arrays = Vec::new();
    for (name, bytes) in names.iter().zip(&files) {
        match Array::parse(bytes) {
            Ok(array) => arrays.push((name.as_str(), array)),
            Err(cause) => context.warn(format!("the array {name} is left out: {cause}")),
        }
    }
    // Without a telling name, the points are the longest array of floats.
    let candidates =
        arrays.iter().enumerate().filter(|(_, (name, array))| array.can_be_points() && !FACES.contains(name));
    let rank = |(name, array): &(&str, Array)| {
        (
            POSITIONS.contains(name),
            if POSITIONS.contains(name) { 0 } else { array.rows },
            array.columns[0].kind.is_float(),
        )
    };
    let place = candidates
        .rev()
        .max_by_key(|(_, it)| rank(it))
        .ok_or(Cause::NoGeometry("none of its arrays has the shape (n, 3)"))?
        .0;
    let points = arrays.remove(place).1;
    let (count, mut columns, mut triangles) = (points.rows, points.into_points(), Vec::new());
    for (name, array) in arrays {
        if let ([a, b, c], true) = (&array.columns[..], FACES.contains(&name)) {
            let is_vertex = |index: f64| (0.0..count as f64).contains(&index);
            let triangle =
                |row| Some([a, b, c].map(|it| it.get(row))).filter(|it| it.iter().copied().all(is_vertex));
            let all: Option<_> =
                (0..array.rows).map(|row| Some(triangle(row)?.map(|index| index as u32))).collect();
            triangles = all.ok_or_else(|| {
                Cause::Malformed(format!(
                    "the array {name} refers to a vertex beyond the {count} in the file"
                ))
            })?;
        } else if array.rows == count {
            columns.extend(named(name, array.columns));
        } else if array.rows * array.columns.len() == count
            && array.columns.len() > 16
            && array.is_row_major()
        {
            // A picture's worth of values, beside a picture's worth of points.
            let first = array.columns[0].clone();
            columns.push(Column { name: name.to_owned(), stride: first.kind.size(), ..first });
        } else if array.rows > 16 {
            context.warn(format!("the array {name} of shape {:?} is left out", array.shape));
        }
    }
    let (origin, mut mesh) = columns::vertices(count, columns, context)?;
    mesh.triangles = triangles;
    let mut scene = Scene::default();
    columns::add(&mut scene, &context.stem(), (origin, mesh), context)?;
    Ok(scene)
}
