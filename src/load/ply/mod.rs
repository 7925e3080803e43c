//! PLY: meshes, strips, edges, point clouds and splats, as text or in either byte order.

mod body;
mod header;
mod palette;
mod rows;
mod splats;
mod table;

use super::context::Context;
use super::error::Cause;
use super::geometry::{self, Faces};
use super::input::{self, Input};
use super::loaded::Counts;
use super::references::FileKind;
use super::text::Words;
use super::{progress, textures};
use crate::scene::{Instance, Mesh, Node, Scene, Up};
use body::PlyBody;
use header::{Encoding, PlyHeader, Role};
use rows::Binary;

pub(super) fn read(mut input: Input, context: &mut Context) -> Result<Scene, Cause> {
    let header = PlyHeader::parse(&input.head()?)
        .ok()
        .filter(|it| it.length < input::HEAD && it.encoding != Encoding::Text);
    let mut header = match header {
        Some(header) => header,
        None => {
            input = Input::Memory(input.without_mark(context.progress)?.whole(context.progress)?);
            PlyHeader::parse(&input.piece(0..input.len())?)?
        }
    };
    header.textures.iter().for_each(|name| context.mention(name, FileKind::Picture));
    match read_rows(&header, &input, context) {
        // Unlike a mesh, what there is of a cloud can be shown.
        Err(Cause::Truncated(_)) if shorten_cloud(&mut header, &input, context)? => {
            read_rows(&header, &input, context)
        }
        result => result,
    }
}

/// If the file has vertices alone, and fewer than it states, makes the header tell the truth.
fn shorten_cloud(header: &mut PlyHeader, input: &Input, context: &mut Context) -> Result<bool, Cause> {
    let mut filled = header.elements.iter_mut().filter(|element| element.count > 0);
    let (Some(vertices), None) = (filled.next(), filled.next()) else { return Ok(false) };
    let held = if header.encoding == Encoding::Text {
        Words::starting_at(&input.piece(0..input.len())?, header.length)
            .count()
            .checked_div(vertices.properties.len())
    } else {
        (input.len() - header.length).checked_div(vertices.properties.iter().map(|it| it.kind.size()).sum())
    };
    let Some(held) = held.filter(|held| (1..vertices.count).contains(held)) else { return Ok(false) };
    context.leave_out(format!("its header states {} points, and it holds {held}", vertices.count));
    vertices.count = held;
    Ok(true)
}

fn read_rows(header: &PlyHeader, input: &Input, context: &mut Context) -> Result<Scene, Cause> {
    if splats::are_in(header) {
        // Trainers keep the axes of COLMAP's cameras.
        context.up = header.up.unwrap_or(Up::NegY);
        return splats::read(header, input, context);
    }
    let body = match table::read(header, input, context.progress)? {
        Some((origin, mesh)) => PlyBody { mesh, origin, ..PlyBody::default() },
        None => {
            let (bytes, gauge) = (input.piece(0..input.len())?, (context.progress, input.len()));
            match header.encoding {
                Encoding::Text => PlyBody::read(header, Words::starting_at(&bytes, header.length), gauge),
                Encoding::LittleEndian => {
                    PlyBody::read(header, Binary::<false>(&bytes[header.length..]), gauge)
                }
                Encoding::BigEndian => PlyBody::read(header, Binary::<true>(&bytes[header.length..]), gauge),
            }?
        }
    };
    context.progress.report(progress::FINISHING, 0, 1)?;
    scene_of(body, header, context)
}

fn scene_of(
    PlyBody { mut mesh, mut faces, origin }: PlyBody,
    header: &PlyHeader,
    context: &mut Context,
) -> Result<Scene, Cause> {
    if header.elements.iter().any(|it| it.name == "face" && it.count > 0 && !it.has(&[Role::Corners])) {
        context.leave_out("its faces have no list named vertex_indices");
    }
    if mesh.is_empty() {
        mesh.points = (0..mesh.positions.len() as u32).collect();
    }
    context.count(Counts::of(&mesh))?;
    drop_unused_colors(&mut mesh, &mut faces);

    // On a map, x and y run to millions of metres, and the height does not.
    let is_on_map = origin.y.abs() > 1e5 && origin.z.abs() < 1e4;
    context.up = header.up.unwrap_or(if is_on_map { Up::Z } else { context.up });
    let mut scene =
        Scene { origin, nodes: vec![Node::default()], objects: vec![context.stem()], ..Scene::default() };
    let has_uvs = !mesh.uvs[0].is_empty() || !faces.uvs.is_empty();
    let names = header.textures.iter().filter(|_| has_uvs);
    let mut pictures: Vec<_> =
        names.map(|name| textures::referred_to(name, context)).collect::<Result<_, _>>()?;
    let known = pictures.len() as u32;
    faces.parts.iter_mut().for_each(|texture| *texture = known.min(*texture));
    for (texture, mut mesh) in faces.finish(mesh) {
        mesh.material = scene.materials.len();
        if let Some(image) = pictures.get_mut(texture as usize).and_then(Option::take) {
            mesh.colors = Vec::new();
            scene.materials.push(textures::material_of(image, &mut scene.images));
        } else {
            scene.materials.push(geometry::plain_material(&mesh));
        }
        scene.instances.push(Instance { mesh: scene.meshes.len(), ..Instance::default() });
        scene.meshes.push(mesh);
    }
    Ok(scene)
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
