//! Geomview's Object File Format, as text.

use glam::{DVec3, Vec2, Vec3};

use super::context::Context;
use super::error::{Cause, excerpt};
use super::geometry::{self, Faces, Positions, Triangulator};
use super::input::Input;
use super::limits;
use super::loaded::Counts;
use super::text::{self, Words};
use crate::color::to_byte;
use crate::scene::{Material, Mesh, Scene};

/// Lines of numbers, without comments.
struct Rows<'a, I> {
    lines: I,
    line: &'a [u8],
    numbers: Vec<f64>,
}

impl<'a, I: Iterator<Item = &'a [u8]>> Rows<'a, I> {
    /// The next line's numbers, of which there must be at `least` so many.
    fn next(&mut self, least: usize) -> Result<&[f64], Cause> {
        self.numbers.clear();
        while self.numbers.is_empty() {
            let line = self
                .lines
                .next()
                .ok_or_else(|| Cause::Truncated("it has fewer lines than its header states".into()))?;
            self.line = &line[..memchr::memchr(b'#', line).unwrap_or(line.len())];
            for word in Words::starting_at(self.line, 0) {
                self.numbers.push(text::number(word).ok_or_else(|| self.unreadable())?);
            }
        }
        if self.numbers.len() < least { Err(self.unreadable()) } else { Ok(&self.numbers) }
    }

    fn unreadable(&self) -> Cause {
        Cause::Malformed(format!("cannot read the line {}", excerpt(self.line)))
    }
}

/// Colours are all fractions or all bytes.
fn to_colors(colors: &[Option<Vec3>]) -> Vec<[u8; 4]> {
    let white = if colors.iter().flatten().any(|color| color.max_element() > 1.0) { 255.0 } else { 1.0 };
    let plain = geometry::vertex_color(&Material::default());
    let any = colors.iter().any(Option::is_some);
    let convert =
        |color: &Option<Vec3>| color.map_or(plain, |it| (it / white).extend(1.0).to_array().map(to_byte));
    if any { colors.iter().map(convert).collect() } else { Vec::new() }
}

fn triple(numbers: &[f64]) -> Option<DVec3> {
    numbers.first_chunk().copied().map(DVec3::from)
}

pub(super) fn read(input: Input, context: &mut Context) -> Result<Scene, Cause> {
    let bytes = input.whole(context.progress)?;
    let text = text::decode(&bytes);
    let mut lines = text::lines(text.as_bytes()).filter(|line| !line.starts_with(b"#"));
    // Letters before the keyword say what a vertex has. The counts may follow it without a space.
    let first = lines.next().unwrap_or_default();
    let keyword = first.windows(3).position(|word| word.eq_ignore_ascii_case(b"OFF"));
    let (letters, after) = keyword.map_or((&[][..], first), |place| (&first[..place], &first[place + 3..]));
    if letters.contains(&b'4') || letters.contains(&b'n') || after.trim_ascii().starts_with(b"BINARY") {
        return Err(Cause::Unsupported("only OFF that is text, in three dimensions, can be read".into()));
    }
    let (has_normals, has_uvs) = (letters.contains(&b'N'), letters.starts_with(b"ST"));
    let mut rows = Rows { lines: [after].into_iter().chain(lines), line: first, numbers: Vec::new() };
    let counts = rows.next(2)?;
    let (vertices, polygons) = (counts[0] as usize, counts[1] as usize);

    let (mut positions, mut mesh, mut colors) = (Positions::default(), Mesh::default(), Vec::new());
    let (before_color, after_color) = (if has_normals { 6 } else { 3 }, if has_uvs { 2 } else { 0 });
    for step in 0..vertices {
        context.progress.report_sometimes(step, step, vertices.saturating_add(polygons))?;
        let row = rows.next(before_color + after_color)?;
        let (color, uv) = row[before_color..].split_at(row.len() - before_color - after_color);
        positions.push(DVec3::from_slice(row));
        mesh.normals.extend(triple(&row[3..before_color]).map(|normal| normal.as_vec3()));
        mesh.uvs[0].extend(uv.first_chunk().map(|&[u, v]| Vec2::new(u as f32, 1.0 - v as f32)));
        colors.push(triple(color).map(|color| color.as_vec3()));
    }
    let origin;
    (origin, mesh.positions) = positions.finish();
    mesh.colors = to_colors(&colors);

    colors.clear();
    let (mut triangulator, mut corners) = (Triangulator::default(), Vec::new());
    for step in 0..polygons {
        context.progress.report_sometimes(step, vertices + step, vertices.saturating_add(polygons))?;
        let row = rows.next(1)?;
        limits::CORNERS.check(row[0] as usize)?;
        let is_sound =
            |(indices, _): &(&[f64], _)| indices.iter().all(|index| (0.0..vertices as f64).contains(index));
        let Some((indices, color)) = row[1..].split_at_checked(row[0] as usize).filter(is_sound) else {
            return Err(rows.unreadable());
        };
        corners.clear();
        corners.extend(indices.iter().map(|&index| index as u32));
        match corners[..] {
            [point] => mesh.points.push(point),
            [from, to] => mesh.lines.push([from, to]),
            _ => _ = triangulator.add(&corners, &mesh.positions, &mut mesh.triangles, &mut mesh.diagonals),
        }
        colors.resize(mesh.triangles.len(), triple(color).map(|color| color.as_vec3()));
    }
    if polygons == 0 {
        mesh.points = (0..vertices as u32).collect();
    }
    context.count(Counts::of(&mesh))?;

    let faces = Faces {
        colors: to_colors(&colors).into_iter().map(|color| [color; 3]).collect(),
        ..Faces::default()
    };
    let mut scene = Scene { origin, ..Scene::default() };
    for (_, mesh) in faces.finish(mesh) {
        let material = geometry::plain_material(&mesh);
        scene.add(&context.stem(), mesh, material);
    }
    Ok(scene)
}
