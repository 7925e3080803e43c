//! What the rows of any PLY file add up to.

use glam::{DVec3, Vec2};

use super::header::{COLOR, EDGE, NORMAL, POSITION, PlyElement, PlyHeader, Role, UV};
use super::palette::ColorScale;
use super::rows::{self, Numbers, from_top, missing_vertex};
use crate::load::error::Cause;
use crate::load::geometry::{self, Faces, Positions, Triangulator};
use crate::load::limits;
use crate::load::progress::Progress;
use crate::parallel;
use crate::scene::{Field, Mesh};

#[derive(Default)]
pub(super) struct PlyBody {
    pub mesh: Mesh,
    pub faces: Faces,
    pub origin: DVec3,
}

/// The progress, and the size of the file.
type Gauge<'a> = (&'a Progress, usize);

impl PlyBody {
    pub fn read<N: Numbers>(header: &PlyHeader, mut numbers: N, gauge: Gauge) -> Result<Self, Cause> {
        let is_vertex = |element: &PlyElement| element.name == "vertex" && element.has(&POSITION[..2]);
        let vertices = header.elements.iter().position(is_vertex);
        let vertices = vertices.ok_or(Cause::NoGeometry("it has no vertices with x, y and z"))?;
        // Polygons cannot be cut before their vertices are known, so those that come first wait.
        let (mut body, mut waiting) = (Self::default(), Vec::new());
        for (place, element) in header.elements.iter().enumerate() {
            numbers.check_room(element)?;
            if place < vertices {
                waiting.push((element, numbers.clone()));
                numbers.read(element, element.count, gauge, |_| Ok(()))?;
            } else if place == vertices {
                body.read_vertices(element, &mut numbers, gauge)?;
            } else {
                body.read_shapes(element, &mut numbers, gauge)?;
            }
        }
        for (element, mut numbers) in waiting {
            body.read_shapes(element, &mut numbers, gauge)?;
        }
        Ok(body)
    }

    fn read_vertices<N: Numbers>(
        &mut self,
        element: &PlyElement,
        numbers: &mut N,
        gauge: Gauge,
    ) -> Result<(), Cause> {
        limits::VERTICES.check(element.count)?;
        let (has_normals, has_uvs) = (element.has(&NORMAL), element.has(&UV));
        let palette = palette(element, numbers, gauge)?;
        let mut fields: Vec<Field> = Vec::new();
        numbers.clone().read(element, element.count.min(1), gauge, |first| {
            fields = element
                .fields()
                .zip(&first.fields)
                .map(|(it, &value)| Field::near(it.label(), value))
                .collect();
            Ok(())
        })?;
        let pieces = in_pieces(element, numbers, |numbers, count| {
            let (mut positions, mut mesh) = (
                Positions::exact(Vec::with_capacity(count)),
                Mesh { fields: fields.clone(), ..Mesh::default() },
            );
            numbers.read(element, count, gauge, |row| {
                positions.push(row.get(POSITION).into());
                if has_normals {
                    mesh.normals.push(DVec3::from(row.get(NORMAL)).as_vec3());
                }
                if has_uvs {
                    mesh.uvs[0].push(from_top(row.get(UV).map(|value| value as f32)));
                }
                if let Some(palette) = &palette {
                    mesh.colors.push(palette.color(row.get(COLOR)));
                }
                mesh.fields.iter_mut().zip(&row.fields).for_each(|(field, &value)| field.push(value));
                Ok(())
            })?;
            Ok((positions, mesh))
        })?;

        let (mut positions, mesh) = (Positions::default(), &mut self.mesh);
        positions.reserve(element.count);
        mesh.fields = fields;
        for (more, piece) in pieces {
            positions.append(more);
            mesh.normals.extend(piece.normals);
            mesh.uvs[0].extend(piece.uvs[0].iter());
            mesh.colors.extend(piece.colors);
            mesh.fields
                .iter_mut()
                .zip(piece.fields)
                .for_each(|(field, more)| field.values.extend(more.values));
        }
        (self.origin, mesh.positions) = positions.finish();
        Ok(())
    }

    fn read_shapes(
        &mut self,
        element: &PlyElement,
        numbers: &mut impl Numbers,
        gauge: Gauge,
    ) -> Result<(), Cause> {
        let vertices = self.mesh.positions.len();
        match element.name.as_str() {
            "face" if self.mesh.triangles.is_empty() => self.read_faces(element, numbers, gauge),
            "tristrips" => numbers.read(element, element.count, gauge, |row| {
                // Strips have no looks of their own, and would leave those of the faces too short.
                self.faces = Faces::default();
                for strip in row.corners.split(|&index| index == u32::MAX) {
                    check(strip, vertices)?;
                    // A repeated vertex turns the strip round, and is no triangle.
                    self.mesh
                        .triangles
                        .extend(geometry::strip(strip).filter(|[a, b, c]| a != b && b != c && c != a));
                }
                limits::TRIANGLES.check(self.mesh.triangles.len())
            }),
            "edge" if element.has(&EDGE) => numbers.read(element, element.count, gauge, |row| {
                let line = row.get(EDGE).map(rows::index);
                check(&line, vertices).map(|()| self.mesh.lines.push(line))
            }),
            _ => numbers.read(element, element.count, gauge, |_| Ok(())),
        }
    }

    fn read_faces(
        &mut self,
        element: &PlyElement,
        numbers: &mut impl Numbers,
        gauge: Gauge,
    ) -> Result<(), Cause> {
        limits::TRIANGLES.check(element.count)?;
        let (has_uvs, has_textures) = (element.has(&[Role::CornerUvs]), element.has(&[Role::TextureNumber]));
        let palette = palette(element, numbers, gauge)?;
        let positions = &self.mesh.positions;
        let pieces = in_pieces(element, numbers, |numbers, count| {
            let (Self { mut mesh, mut faces, .. }, mut triangulator) =
                (Self::default(), Triangulator::default());
            numbers.read(element, count, gauge, |row| {
                limits::CORNERS.check(row.corners.len())?;
                check(&row.corners, positions.len())?;
                if let [from, to] = row.corners[..] {
                    mesh.lines.push([from, to]);
                }
                for cut in triangulator.add(&row.corners, positions, &mut mesh.triangles, &mut mesh.diagonals)
                {
                    if has_uvs {
                        let uvs = row.corner_uvs.as_chunks().0;
                        faces.uvs.push(
                            cut.map(|corner| uvs.get(corner as usize).map_or(Vec2::ZERO, |&uv| from_top(uv))),
                        );
                    }
                    if has_textures {
                        faces.parts.push(rows::index(row.get([Role::TextureNumber])[0]));
                    }
                    if let Some(palette) = &palette {
                        faces.colors.push([palette.color(row.get(COLOR)); 3]);
                    }
                }
                Ok(())
            })?;
            Ok((mesh, faces))
        })?;
        self.mesh.triangles.reserve_exact(pieces.iter().map(|(piece, _)| piece.triangles.len()).sum());
        for (piece, faces) in pieces {
            if !piece.diagonals.is_empty() {
                self.mesh.diagonals.resize(self.mesh.triangles.len(), 0);
                self.mesh.diagonals.extend(piece.diagonals);
            }
            self.mesh.triangles.extend(piece.triangles);
            self.mesh.lines.extend(piece.lines);
            self.faces.uvs.extend(faces.uvs);
            self.faces.colors.extend(faces.colors);
            self.faces.parts.extend(faces.parts);
        }
        Ok(())
    }
}

fn check(indices: &[u32], vertices: usize) -> Result<(), Cause> {
    if indices.iter().all(|&index| (index as usize) < vertices) {
        Ok(())
    } else {
        Err(missing_vertex(vertices))
    }
}

/// What `read` makes of an element's rows: of runs of them side by side, where that can be done.
fn in_pieces<N: Numbers, T: Send>(
    element: &PlyElement,
    numbers: &mut N,
    read: impl Fn(&mut N, usize) -> Result<T, Cause> + Sync,
) -> Result<Vec<T>, Cause> {
    let mut after = numbers.clone();
    if let Some(runs) = after.split_off_rows(element.count)
        && let Ok(pieces) = parallel::try_collect(runs.into_iter(), |(mut run, count)| read(&mut run, count))
    {
        *numbers = after;
        return Ok(pieces);
    }
    Ok(vec![read(numbers, element.count)?])
}

/// Reads ahead if the element's colours call for that.
fn palette(element: &PlyElement, numbers: &impl Numbers, gauge: Gauge) -> Result<Option<ColorScale>, Cause> {
    if !ColorScale::needs_highest(element) {
        return Ok(ColorScale::new(element, 0.0));
    }
    let highest = in_pieces(element, &mut numbers.clone(), |numbers, count| {
        let mut highest = 0.0;
        numbers.read(element, count, (&Progress::default(), gauge.1), |row| {
            highest = row.get(COLOR).into_iter().fold(highest, f64::max);
            gauge.0.check()
        })?;
        Ok(highest)
    })?;
    Ok(ColorScale::new(element, highest.into_iter().fold(0.0, f64::max)))
}
