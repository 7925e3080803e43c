//! Binary files whose rows are all equally long, as those of scans are. Any row can be found without
//! reading those before it, so batches of them are decoded side by side, straight from the file.

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use bytemuck::zeroed_vec;
use glam::{DVec3, Vec3};

use super::header::{COLOR, Encoding, NORMAL, POSITION, PlyElement, PlyHeader, Role, UV};
use super::palette::ColorScale;
use super::rows::{self, from_top, missing_vertex};
use crate::load::error::Cause;
use crate::load::input::Input;
use crate::load::numbers::NumberType;
use crate::load::progress::Progress;
use crate::load::{geometry, limits, progress};
use crate::parallel;
use crate::scene::{Field, Mesh};

/// Rows in one job.
const BATCH: usize = 1 << 14;

/// The origin and the mesh, if the file holds just vertices and plain triangles.
pub(super) fn read(
    header: &PlyHeader,
    input: &Input,
    progress: &Progress,
) -> Result<Option<(DVec3, Mesh)>, Cause> {
    let Some(mut tables) = Table::all(header, input, progress) else { return Ok(None) };
    // PCL adds a camera.
    tables.retain(|table| table.element.name != "camera");
    let (vertices, faces) = match &tables[..] {
        [vertices] => (vertices, None),
        [vertices, faces] if faces.holds_plain_faces() => (vertices, Some(faces)),
        _ => return Ok(None),
    };
    if !vertices.holds_plain_vertices() {
        return Ok(None);
    }
    limits::VERTICES.check(vertices.element.count)?;
    let triangles = faces.map_or(Ok(Some(Vec::new())), |faces| faces.triangles(vertices.element.count))?;
    let Some(triangles) = triangles else { return Ok(None) };
    let (origin, mesh) = vertices.vertices()?;
    Ok(Some((origin, Mesh { triangles, ..mesh })))
}

/// The rows of an element, on the guess that each list has three entries.
pub(super) struct Table<'a> {
    pub element: &'a PlyElement,
    big_endian: bool,
    start: usize,
    pub stride: usize,
    /// Where each property stands in a row.
    offsets: Vec<usize>,
    input: &'a Input<'a>,
    progress: &'a Progress,
    rows_done: AtomicUsize,
}

/// Where a number stands in each row.
pub(super) type RowSlot = (usize, NumberType);

impl<'a> Table<'a> {
    /// One for each element that has rows, if the file is long enough and has no other lists.
    pub fn all(header: &'a PlyHeader, input: &'a Input, progress: &'a Progress) -> Option<Vec<Self>> {
        let mut start = header.length;
        let table = |element| {
            let table = Self::new(element, header.encoding, start, input, progress)?;
            start = table.end()?;
            Some(table)
        };
        header.elements.iter().filter(|element| element.count > 0).map(table).collect()
    }

    fn new(
        element: &'a PlyElement,
        encoding: Encoding,
        start: usize,
        input: &'a Input,
        progress: &'a Progress,
    ) -> Option<Self> {
        let (mut offsets, mut stride) = (Vec::new(), 0);
        for property in &element.properties {
            offsets.push(stride);
            stride += match property.length {
                None => property.kind.size(),
                Some(length) if element.name == "face" && property.role == Role::Corners => {
                    length.size() + 3 * property.kind.size()
                }
                Some(_) => return None,
            };
        }
        let big_endian = encoding == Encoding::BigEndian;
        let table =
            Self { element, big_endian, start, stride, offsets, input, progress, rows_done: 0.into() };
        (encoding != Encoding::Text && stride > 0).then_some(table)
    }

    /// `None` if the file is too short.
    fn end(&self) -> Option<usize> {
        self.stride
            .checked_mul(self.element.count)?
            .checked_add(self.start)
            .filter(|&end| end <= self.input.len())
    }

    fn holds_plain_vertices(&self) -> bool {
        self.element.name == "vertex"
            && self.element.has(&POSITION)
            && !ColorScale::needs_highest(self.element)
    }

    fn holds_plain_faces(&self) -> bool {
        let mut used = self.element.properties.iter().map(|it| it.role).filter(|&role| role != Role::Unused);
        self.element.name == "face" && used.next() == Some(Role::Corners) && used.next().is_none()
    }

    fn columns<const N: usize>(&self, roles: [Role; N]) -> [RowSlot; N] {
        roles.map(|role| {
            let mut places = self.offsets.iter().zip(&self.element.properties);
            places
                .rfind(|(_, it)| it.role == role)
                .map_or((0, NumberType::U8), |(&offset, it)| (offset, it.kind))
        })
    }

    pub fn column(&self, name: &str) -> Option<RowSlot> {
        self.element.named(name).map(|place| (self.offsets[place], self.element.properties[place].kind))
    }

    #[inline(always)]
    pub fn number(&self, row: &[u8], (offset, kind): RowSlot) -> f64 {
        kind.read(&row[offset..], self.big_endian).unwrap_or(f64::NAN)
    }

    /// The same, and quick for the usual type.
    #[inline(always)]
    pub fn float(&self, row: &[u8], column: RowSlot) -> f32 {
        match row[column.0..].first_chunk() {
            Some(&bytes) if column.1 == NumberType::F32 && !self.big_endian => f32::from_le_bytes(bytes),
            _ => self.number(row, column) as f32,
        }
    }

    /// Fills `list` with what `convert` makes of each row's numbers.
    #[inline]
    fn decode<T, const N: usize>(
        &self,
        rows: &[u8],
        columns: [RowSlot; N],
        list: &mut [T],
        mut convert: impl FnMut([f64; N]) -> T,
    ) {
        // With the type known outside the loop, a number is one load.
        let rows = list.iter_mut().zip(rows.chunks_exact(self.stride));
        let all = |kind| columns.iter().all(|column| column.1 == kind);
        if all(NumberType::F32) && !self.big_endian {
            fill_in(
                rows,
                |row, i| NumberType::F32.read(&row[columns[i].0..], false).unwrap_or(f64::NAN),
                &mut convert,
            );
        } else if all(NumberType::U8) {
            fill_in(rows, |row, i| row[columns[i].0].into(), &mut convert);
        } else {
            fill_in(rows, |row, i| self.number(row, columns[i]), &mut convert);
        }
    }

    pub fn rows(&self, first: usize, count: usize) -> Result<Cow<'_, [u8]>, Cause> {
        self.input.piece(self.start + first * self.stride..self.start + (first + count) * self.stride)
    }

    fn batch(&self, number: usize) -> Result<Cow<'_, [u8]>, Cause> {
        self.progress.report(
            progress::PARSING,
            self.rows_done.fetch_add(BATCH, Relaxed),
            self.element.count,
        )?;
        self.rows(number * BATCH, BATCH.min(self.element.count - number * BATCH))
    }

    fn vertices(&self) -> Result<(DVec3, Mesh), Cause> {
        let PlyElement { count, .. } = *self.element;
        let origin = geometry::origin_of(count, |row| {
            let mut position = [DVec3::NAN];
            self.decode(
                &self.rows(row, 1).unwrap_or_default(),
                self.columns(POSITION),
                &mut position,
                DVec3::from,
            );
            position[0]
        });
        let length = |roles: &[Role]| if self.element.has(roles) { count } else { 0 };
        let places =
            self.offsets.iter().zip(&self.element.properties).filter(|(_, it)| it.role == Role::Field);
        let field_columns: Vec<_> = places.map(|(&offset, property)| (offset, property.kind)).collect();
        let first_row = self.rows(0, 1)?;
        let fields = self.element.fields().zip(&field_columns).map(|(property, &column)| Field {
            values: zeroed_vec(count),
            ..Field::near(property.label(), self.number(&first_row, column))
        });
        let mut mesh = Mesh {
            fields: fields.collect(),
            positions: zeroed_vec(count),
            normals: zeroed_vec(length(&NORMAL)),
            uvs: [zeroed_vec(length(&UV)), Vec::new()],
            colors: zeroed_vec(length(&COLOR)),
            ..Mesh::default()
        };
        let palette = ColorScale::new(self.element, 0.0);
        let (mut normals, mut uvs, mut colors) =
            (mesh.normals.chunks_mut(BATCH), mesh.uvs[0].chunks_mut(BATCH), mesh.colors.chunks_mut(BATCH));
        let mut fields: Vec<_> =
            mesh.fields.iter_mut().map(|it| (it.offset, it.values.chunks_mut(BATCH))).collect();
        let mut next_fields =
            || -> Vec<_> { fields.iter_mut().map(|(offset, runs)| (*offset, runs.next())).collect() };
        let batches: Vec<_> = mesh
            .positions
            .chunks_mut(BATCH)
            .map(|positions| (positions, normals.next(), uvs.next(), colors.next(), next_fields()))
            .collect();
        parallel::try_collect(
            batches.into_iter().enumerate(),
            |(number, (positions, normals, uvs, colors, fields))| {
                let rows = &self.batch(number)?;
                self.decode(rows, self.columns(POSITION), positions, |it| {
                    (DVec3::from(it) - origin).as_vec3()
                });
                self.decode(rows, self.columns(NORMAL), normals.unwrap_or_default(), |it| {
                    Vec3::from(it.map(|value| value as f32))
                });
                self.decode(rows, self.columns(UV), uvs.unwrap_or_default(), |it| {
                    from_top(it.map(|value| value as f32))
                });
                for ((offset, values), &column) in fields.into_iter().zip(&field_columns) {
                    self.decode(rows, [column], values.unwrap_or_default(), |[value]| {
                        (value - offset) as f32
                    });
                }
                if let Some((colors, palette)) = colors.zip(palette.as_ref()) {
                    self.decode(rows, self.columns(COLOR), colors, |it| palette.color(it));
                }
                Ok::<_, Cause>(())
            },
        )?;
        Ok((origin, mesh))
    }

    /// `None` if a face turns out to be no triangle.
    fn triangles(&self, vertices: usize) -> Result<Option<Vec<[u32; 3]>>, Cause> {
        limits::TRIANGLES.check(self.element.count)?;
        let [(offset, kind)] = self.columns([Role::Corners]);
        let length = self.element.property(Role::Corners).and_then(|it| it.length).unwrap_or(NumberType::U8);
        let first = offset + length.size();
        let is_usual =
            !self.big_endian && length == NumberType::U8 && matches!(kind, NumberType::I32 | NumberType::U32);

        let (mut triangles, has_polygons) =
            (zeroed_vec::<[u32; 3]>(self.element.count), AtomicBool::new(false));
        let read_batch = |(number, batch): (usize, &mut [[u32; 3]])| {
            if has_polygons.load(Relaxed) {
                return Ok(0);
            }
            let (rows, mut all_three) = (self.batch(number)?, true);
            if is_usual {
                for (triangle, row) in batch.iter_mut().zip(rows.chunks_exact(self.stride)) {
                    all_three &= row[offset] == 3;
                    *triangle =
                        bytemuck::pod_read_unaligned::<[u32; 3]>(&row[first..first + 12]).map(u32::from_le);
                }
            } else {
                let corner = |place: usize| (first + place * kind.size(), kind);
                self.decode(
                    &rows,
                    [(offset, length), corner(0), corner(1), corner(2)],
                    batch,
                    |[length, corners @ ..]| {
                        all_three &= length == 3.0;
                        corners.map(rows::index)
                    },
                );
            }
            has_polygons.fetch_or(!all_three, Relaxed);
            Ok::<_, Cause>(batch.as_flattened().iter().copied().fold(0, u32::max))
        };
        let highest = parallel::try_collect(triangles.chunks_mut(BATCH).enumerate(), read_batch)?
            .into_iter()
            .fold(0, u32::max);
        match has_polygons.into_inner() {
            true => Ok(None),
            false if highest as usize >= vertices => Err(missing_vertex(vertices)),
            false => Ok(Some(triangles)),
        }
    }
}

#[inline(always)]
fn fill_in<'a, T: 'a, const N: usize>(
    rows: impl Iterator<Item = (&'a mut T, &'a [u8])>,
    number: impl Fn(&[u8], usize) -> f64,
    convert: &mut impl FnMut([f64; N]) -> T,
) {
    let mut numbers = [0.0; N];
    for (item, row) in rows {
        numbers.iter_mut().enumerate().for_each(|(column, slot)| *slot = number(row, column));
        *item = convert(numbers);
    }
}
