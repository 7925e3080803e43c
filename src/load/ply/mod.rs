//! PLY: meshes, strips, edges and point clouds, as text or in either byte order.

mod header;
mod palette;
mod rows;
mod table;

use glam::{DVec3, Vec2};

use super::context::Context;
use super::geometry::{self, Faces, Positions, Triangulator};
use super::input::{self, Input};
use super::text::Words;
use super::{Cause, Counts, Progress, format, images, limits, progress};
use crate::scene::{Instance, Mesh, Node, Scene, Up};
use header::{Element, Encoding, Header, Role};
use palette::Palette;
use rows::{Binary, Numbers};

const POSITION: [Role; 3] = [Role::X, Role::Y, Role::Z];
const NORMAL: [Role; 3] = [Role::NormalX, Role::NormalY, Role::NormalZ];
const COLOR: [Role; 3] = [Role::Red, Role::Green, Role::Blue];
const UV: [Role; 2] = [Role::U, Role::V];
const EDGE: [Role; 2] = [Role::From, Role::To];

pub(super) fn read(input: Input, context: &mut Context) -> Result<Scene, Cause> {
    let (header, body) = parse(input, context.progress)?;
    context.progress.report(progress::FINISHING, 0, 1)?;

    let Body { mut mesh, mut faces, origin, mut counts, .. } = body;
    if mesh.is_empty() {
        mesh.points = (0..mesh.positions.len() as u32).collect();
    }
    (counts.lines, counts.points) = (mesh.lines.len() as u64, mesh.points.len() as u64);
    context.count(counts)?;
    drop_unused_colors(&mut mesh, &mut faces);

    // On a map, x and y run to millions of metres, and the height does not.
    let is_on_map = origin.y.abs() > 1e5 && origin.z.abs() < 1e4;
    let mut scene = Scene {
        origin,
        up: if header.is_z_up || is_on_map { Up::Z } else { Up::Y },
        nodes: vec![Node::default()],
        objects: vec![context.stem()],
        ..Scene::default()
    };
    let has_uvs = !mesh.uvs[0].is_empty() || !faces.uvs.is_empty();
    let names = header.textures.iter().filter(|_| has_uvs);
    let sources = names.map(|name| (name.clone(), context.read(name))).collect();
    let mut pictures = images::decode_all(sources, context)?;
    let known = pictures.len() as u32;
    faces.parts.iter_mut().for_each(|texture| *texture = known.min(*texture));
    for (texture, mut mesh) in faces.finish(mesh) {
        mesh.material = scene.materials.len();
        if let Some(image) = pictures.get_mut(texture as usize).and_then(Option::take) {
            mesh.colors = Vec::new();
            scene.materials.push(images::material_of(&image, scene.images.len()));
            scene.images.push(image.into());
        } else {
            scene.materials.push(geometry::plain_material(&mesh));
        }
        scene.instances.push(Instance { mesh: scene.meshes.len(), ..Instance::default() });
        scene.meshes.push(mesh);
    }
    Ok(scene)
}

fn parse<'a>(input: Input, progress: &'a Progress) -> Result<(Header, Body<'a>), Cause> {
    if let Ok(header) = Header::parse(&input.head()?)
        && header.length < input::HEAD
        && let Some((origin, mesh)) = table::read(&header, &input, progress)?
    {
        let [triangles, vertices] = [mesh.triangles.len(), mesh.positions.len()].map(|count| count as u64);
        let counts = Counts { triangles, vertices, ..Counts::default() };
        return Ok((header, Body { mesh, origin, counts, ..Body::new((progress, 0)) }));
    }
    let mut bytes = input.whole(progress)?;
    if encoding_rs::Encoding::for_bom(&bytes).is_some_and(|(encoding, _)| encoding != encoding_rs::UTF_8) {
        bytes = format::text(&bytes).into_owned().into_bytes().into();
    }
    let header = Header::parse(&bytes)?;
    let mut body = Body::new((progress, bytes.len()));
    match header.encoding {
        Encoding::Text => body.read(&header, Words::starting_at(&bytes, header.length)),
        Encoding::LittleEndian => body.read(&header, Binary::<false>(&bytes[header.length..])),
        Encoding::BigEndian => body.read(&header, Binary::<true>(&bytes[header.length..])),
    }?;
    Ok((header, body))
}

/// Programs fill a kind of colour that is not in use with black, or MeshLab with white.
fn drop_unused_colors(mesh: &mut Mesh, faces: &mut Faces) {
    let all = |colors: &[[u8; 4]], level: u8| colors.iter().all(|color| color[..3] == [level; 3]);
    if all(&mesh.colors, 0) {
        mesh.colors = Vec::new();
    }
    let face_colors = faces.colors.as_flattened();
    let is_uniform = face_colors.iter().all(|color| *color == face_colors[0]);
    if all(face_colors, 0) || (is_uniform && !all(&mesh.colors, 255)) {
        faces.colors = Vec::new();
    }
}

/// What the rows add up to.
struct Body<'a> {
    mesh: Mesh,
    faces: Faces,
    origin: DVec3,
    counts: Counts,
    progress: (&'a Progress, usize),
}

impl<'a> Body<'a> {
    fn new(progress: (&'a Progress, usize)) -> Self {
        let (mesh, faces, origin, counts) = Default::default();
        Self { mesh, faces, origin, counts, progress }
    }

    fn read<N: Numbers>(&mut self, header: &Header, mut numbers: N) -> Result<(), Cause> {
        let is_vertex = |element: &Element| element.name == "vertex" && element.has(&POSITION[..2]);
        let vertices = header.elements.iter().position(is_vertex);
        let vertices = vertices.ok_or(Cause::NoGeometry("it has no vertices with x, y and z"))?;
        // Polygons cannot be cut before their vertices are known, so those that come first wait.
        let mut waiting = Vec::new();
        for (place, element) in header.elements.iter().enumerate() {
            numbers.check_room(element)?;
            if place < vertices {
                waiting.push((element, numbers.clone()));
                numbers.read(element, self.progress, |_| Ok(()))?;
            } else if place == vertices {
                self.read_vertices(element, &mut numbers)?;
            } else {
                self.read_shapes(element, &mut numbers)?;
            }
        }
        waiting.into_iter().try_for_each(|(element, mut numbers)| self.read_shapes(element, &mut numbers))
    }

    fn read_vertices(&mut self, element: &Element, numbers: &mut impl Numbers) -> Result<(), Cause> {
        limits::VERTICES.check(element.count)?;
        let (has_normals, has_uvs, palette) =
            (element.has(&NORMAL), element.has(&UV), palette(element, numbers, self.progress)?);
        let mesh = &mut self.mesh;
        let mut positions = Positions::exact(Vec::with_capacity(element.count));
        mesh.normals.reserve_exact(if has_normals { element.count } else { 0 });
        mesh.colors.reserve_exact(if palette.is_some() { element.count } else { 0 });
        numbers.read(element, self.progress, |row| {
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
            Ok(())
        })?;
        (self.origin, mesh.positions) = positions.finish();
        self.counts.vertices = element.count as u64;
        Ok(())
    }

    fn read_shapes(&mut self, element: &Element, numbers: &mut impl Numbers) -> Result<(), Cause> {
        let Self { mesh, faces, counts, progress, .. } = self;
        let vertices = mesh.positions.len();
        let check = |indices: &[u32]| match indices.iter().all(|&index| (index as usize) < vertices) {
            true => Ok(()),
            false => Err(missing_vertex(vertices)),
        };
        match element.name.as_str() {
            "face" if mesh.triangles.is_empty() => {
                limits::TRIANGLES.check(element.count)?;
                mesh.triangles.reserve_exact(element.count.min(numbers.bytes_left() / 4));
                let (has_uvs, has_textures) =
                    (element.has(&[Role::CornerUvs]), element.has(&[Role::TextureNumber]));
                let (mut triangulator, palette) =
                    (Triangulator::default(), palette(element, numbers, *progress)?);
                numbers.read(element, *progress, |row| {
                    limits::CORNERS.check(row.corners.len())?;
                    check(&row.corners)?;
                    counts.triangles += row.corners.len().saturating_sub(2) as u64;
                    if let [from, to] = row.corners[..] {
                        mesh.lines.push([from, to]);
                    }
                    for cut in triangulator.cut(&row.corners, &mesh.positions) {
                        mesh.triangles.push(cut.map(|corner| row.corners[corner as usize]));
                        if has_uvs {
                            let uvs = row.corner_uvs.as_chunks().0;
                            faces.uvs.push(cut.map(|corner| {
                                uvs.get(corner as usize).map_or(Vec2::ZERO, |&uv| from_top(uv))
                            }));
                        }
                        if has_textures {
                            faces.parts.push(rows::index(row.get([Role::TextureNumber])[0]));
                        }
                        if let Some(palette) = &palette {
                            faces.colors.push([palette.color(row.get(COLOR)); 3]);
                        }
                    }
                    Ok(())
                })
            }
            "tristrips" => numbers.read(element, *progress, |row| {
                // Strips have no looks of their own, and would leave those of the faces too short.
                *faces = Faces::default();
                for strip in row.corners.split(|&index| index == u32::MAX) {
                    check(strip)?;
                    // A repeated vertex turns the strip round, and is no triangle.
                    mesh.triangles
                        .extend(geometry::strip(strip).filter(|[a, b, c]| a != b && b != c && c != a));
                }
                counts.triangles = mesh.triangles.len() as u64;
                limits::TRIANGLES.check(counts.triangles)
            }),
            "edge" if element.has(&EDGE) => numbers.read(element, *progress, |row| {
                let line = row.get(EDGE).map(rows::index);
                check(&line).map(|()| mesh.lines.push(line))
            }),
            _ => numbers.read(element, *progress, |_| Ok(())),
        }
    }
}

fn from_top([u, v]: [f32; 2]) -> Vec2 {
    Vec2::new(u, 1.0 - v)
}

fn missing_vertex(vertices: usize) -> Cause {
    Cause::Malformed(format!("a face or an edge refers to a vertex beyond the {vertices} in the file"))
}

/// Reads ahead if the element's colours call for that.
fn palette(
    element: &Element,
    numbers: &impl Numbers,
    progress: (&Progress, usize),
) -> Result<Option<Palette>, Cause> {
    let mut highest = 0.0;
    if Palette::needs_survey(element) {
        numbers.clone().read(element, (&Progress::default(), progress.1), |row| {
            highest = row.get(COLOR).into_iter().fold(highest, f64::max);
            progress.0.check()
        })?;
    }
    Ok(Palette::new(element, highest))
}
