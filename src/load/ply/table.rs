//! Binary files whose rows are all equally long, as those of scans are. Any row can be found without
//! reading those before it, so batches of them are decoded side by side, straight from the file.

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use bytemuck::zeroed_vec;
use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::header::{Element, Encoding, Header, Kind, Role};
use super::palette::Palette;
use super::{COLOR, NORMAL, POSITION, UV, from_top, missing_vertex, rows};
use crate::load::input::Input;
use crate::load::{Cause, Progress, geometry, limits, progress};
use crate::scene::Mesh;

/// Rows in one job.
const BATCH: usize = 1 << 14;

/// The origin and the mesh, if the file holds just vertices and plain triangles.
pub(super) fn read(
    header: &Header,
    input: &Input,
    progress: &Progress,
) -> Result<Option<(DVec3, Mesh)>, Cause> {
    let (mut tables, mut start) = (Vec::new(), header.length);
    for element in header.elements.iter().filter(|element| element.count > 0) {
        let table = Table::new(element, header.encoding, start, input, progress);
        let Some((table, end)) = table.and_then(|table| table.end().map(|end| (table, end))) else {
            return Ok(None);
        };
        tables.push(table);
        start = end;
    }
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
struct Table<'a> {
    element: &'a Element,
    big_endian: bool,
    start: usize,
    stride: usize,
    /// Where each property stands in a row.
    offsets: Vec<usize>,
    input: &'a Input<'a>,
    progress: &'a Progress,
    rows_done: AtomicUsize,
}

/// Where a number stands in each row.
type Column = (usize, Kind);

impl<'a> Table<'a> {
    fn new(
        element: &'a Element,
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
        self.element.name == "vertex" && self.element.has(&POSITION) && !Palette::needs_survey(self.element)
    }

    fn holds_plain_faces(&self) -> bool {
        let mut used = self.element.properties.iter().map(|it| it.role).filter(|&role| role != Role::Unused);
        self.element.name == "face" && used.next() == Some(Role::Corners) && used.next().is_none()
    }

    fn columns<const N: usize>(&self, roles: [Role; N]) -> [Column; N] {
        roles.map(|role| {
            let mut places = self.offsets.iter().zip(&self.element.properties);
            places.rfind(|(_, it)| it.role == role).map_or((0, Kind::U8), |(&offset, it)| (offset, it.kind))
        })
    }

    /// Fills `list` with what `convert` makes of each row's numbers.
    #[inline]
    fn decode<T, const N: usize>(
        &self,
        rows: &[u8],
        columns: [Column; N],
        list: &mut [T],
        mut convert: impl FnMut([f64; N]) -> T,
    ) {
        // With the type known outside the loop, a number is one load.
        let rows = list.iter_mut().zip(rows.chunks_exact(self.stride));
        let all = |kind| columns.iter().all(|column| column.1 == kind);
        match self.big_endian {
            false if all(Kind::F32) => {
                fill_in(rows, |row, i| rows::number::<false>(&row[columns[i].0..], Kind::F32), &mut convert)
            }
            false if all(Kind::U8) => fill_in(rows, |row, i| row[columns[i].0].into(), &mut convert),
            false => fill_in(
                rows,
                |row, i| rows::number::<false>(&row[columns[i].0..], columns[i].1),
                &mut convert,
            ),
            true => {
                fill_in(rows, |row, i| rows::number::<true>(&row[columns[i].0..], columns[i].1), &mut convert)
            }
        }
    }

    fn rows(&self, first: usize, count: usize) -> Result<Cow<'_, [u8]>, Cause> {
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
        let Element { count, .. } = *self.element;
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
        let mut mesh = Mesh {
            positions: zeroed_vec(count),
            normals: zeroed_vec(length(&NORMAL)),
            uvs: [zeroed_vec(length(&UV)), Vec::new()],
            colors: zeroed_vec(length(&COLOR)),
            ..Mesh::default()
        };
        let palette = Palette::new(self.element, 0.0);
        let (mut normals, mut uvs, mut colors) =
            (mesh.normals.chunks_mut(BATCH), mesh.uvs[0].chunks_mut(BATCH), mesh.colors.chunks_mut(BATCH));
        let batches: Vec<_> = mesh
            .positions
            .chunks_mut(BATCH)
            .map(|positions| (positions, normals.next(), uvs.next(), colors.next()))
            .collect();
        batches.into_par_iter().enumerate().try_for_each(|(number, (positions, normals, uvs, colors))| {
            let rows = &self.batch(number)?;
            self.decode(rows, self.columns(POSITION), positions, |it| (DVec3::from(it) - origin).as_vec3());
            self.decode(rows, self.columns(NORMAL), normals.unwrap_or_default(), |it| {
                Vec3::from(it.map(|value| value as f32))
            });
            self.decode(rows, self.columns(UV), uvs.unwrap_or_default(), |it| {
                from_top(it.map(|value| value as f32))
            });
            if let Some((colors, palette)) = colors.zip(palette.as_ref()) {
                self.decode(rows, self.columns(COLOR), colors, |it| palette.color(it));
            }
            Ok::<_, Cause>(())
        })?;
        Ok((origin, mesh))
    }

    /// `None` if a face turns out to be no triangle.
    fn triangles(&self, vertices: usize) -> Result<Option<Vec<[u32; 3]>>, Cause> {
        limits::TRIANGLES.check(self.element.count)?;
        let [(offset, kind)] = self.columns([Role::Corners]);
        let length = self.element.property(Role::Corners).and_then(|it| it.length).unwrap_or(Kind::U8);
        let first = offset + length.size();
        let is_usual = !self.big_endian && length == Kind::U8 && matches!(kind, Kind::I32 | Kind::U32);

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
        let highest = triangles
            .par_chunks_mut(BATCH)
            .enumerate()
            .map(read_batch)
            .try_reduce(|| 0, |a, b| Ok(a.max(b)))?;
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
