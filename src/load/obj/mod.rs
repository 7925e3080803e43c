//! Wavefront OBJ, through tobj.

mod lines;
mod maps;
mod mtl;
mod polypaint;
mod tidy;

use std::ops::Range;

use glam::{DVec3, Vec2};
use hashbrown::HashMap;
use tobj::LoadError;

use super::context::Context;
use super::error::Cause;
use super::geometry::{self, Smoothing, Triangulator};
use super::input::Input;
use super::progress::Progress;
use super::{limits, progress, text};
use crate::color::to_byte;
use crate::parallel;
use crate::scene::{Instance, Material, Mesh, Node, Scene};
use tidy::{FaceRun, Notes, Share, Tidy};

/// Each reader holds all vertices, so more would cost memory and gain little.
const MOST_READERS: usize = 4;

pub(super) fn read(input: Input, context: &mut Context) -> Result<Scene, Cause> {
    let (models, notes) = {
        let bytes = input.whole(context.progress)?;
        parse(&polypaint::into_vertices(text::decode(&bytes)), false, context.progress)?
    };
    context.count(notes.counts)?;
    if notes.has_free_form {
        context.leave_out("its free-form curves and surfaces are not drawn; export it as polygons");
    }

    let origin = origin_of(&models);
    let (mut whole, spans) = join(models, &notes.runs, origin);
    context.progress.report(progress::FINISHING, 0, 1)?;
    // Normals come before the split into parts, so that a change of material leaves no crease.
    let mut smoothing = Vec::new();
    if notes.runs.iter().any(|run| run.smoothing != Smoothing::Unstated) {
        spans.iter().for_each(|span| smoothing.resize(span.triangles.end, span.run.smoothing));
    }
    let all_have_area = geometry::complete_normals(&mut whole, &smoothing, true);

    let mut scene = Scene { origin, nodes: vec![Node::default()], ..Scene::default() };
    let looks = mtl::read(&notes, &mut scene.images, context)?;
    let (mut objects, mut materials) = (HashMap::new(), HashMap::new());
    for (run, mut mesh) in split(whole, &spans)? {
        geometry::drop_degenerate(&mut mesh, all_have_area);
        let look = looks[run.material].as_ref();
        let colored = settle_colors(&mut mesh, look);
        let key = (look.map(|_| run.material), colored, mesh.uvs[0].is_empty());
        mesh.material = *materials.entry(key).or_insert_with(|| {
            scene.materials.push(geometry::material_for(&mesh, look));
            scene.materials.len() - 1
        });
        let object = *objects.entry(run.object).or_insert_with(|| {
            let name = &notes.objects.list[run.object];
            scene.objects.push(if name.is_empty() { context.stem() } else { name.clone() });
            scene.objects.len() - 1
        });
        scene.instances.push(Instance { mesh: scene.meshes.len(), object, ..Instance::default() });
        scene.meshes.push(mesh);
    }
    Ok(scene)
}

/// Gives one of tobj's meshes for each run. `colored` says that some vertex is known to have a colour.
fn parse(text: &str, colored: bool, progress: &Progress) -> Result<(Vec<tobj::Mesh>, Notes), Cause> {
    let readers = rayon::current_num_threads().min(MOST_READERS).min(text.len() / tidy::BLOCK + 1);
    let read = |first| parse_share(Tidy::new(text, Share { first, of: readers }, colored, progress));
    let mut shares: Vec<_> = parallel::batches(readers, 1, |first| read(first.start));
    // The fault that stands first in the file is the one to tell.
    shares.sort_by_key(|share| share.as_ref().err().map_or(usize::MAX, |(line, _)| *line));

    let (mut runs, mut all) = (Vec::new(), None::<Notes>);
    for share in shares {
        let (models, notes) = share.map_err(|(_, cause)| cause)?;
        if notes.has_late_colors {
            return parse(text, true, progress);
        }
        runs.extend(notes.runs.iter().copied().zip(models));
        match &mut all {
            None => all = Some(notes),
            Some(Notes { counts, .. }) => {
                counts.triangles += notes.counts.triangles;
                counts.lines += notes.counts.lines;
                counts.points += notes.counts.points;
            }
        }
    }
    runs.sort_by_key(|(run, _)| run.block);
    let (runs, models) = runs.into_iter().unzip();
    Ok((models, Notes { runs, ..all.unwrap_or_default() }))
}

/// An error comes with the number of the line that was reached.
fn parse_share(mut tidy: Tidy) -> Result<(Vec<tobj::Mesh>, Notes), (usize, Cause)> {
    let options = tobj::LoadOptions { single_index: true, ..Default::default() };
    let result = tobj::load_obj_buf(&mut tidy, &options, |_| Err(LoadError::OpenFileFailed));
    let missing = |what| Cause::Malformed(format!("a face refers to a {what} that the file does not have"));
    let line = tidy.line();
    let cause = match result {
        Ok((models, _)) => return Ok((models.into_iter().map(|model| model.mesh).collect(), tidy.notes)),
        Err(_) if tidy.notes.has_late_colors => return Ok((Vec::new(), tidy.notes)),
        Err(LoadError::FaceVertexOutOfBounds) => missing("vertex"),
        Err(LoadError::FaceTexCoordOutOfBounds) => missing("texture coordinate"),
        Err(LoadError::FaceNormalOutOfBounds) => missing("normal"),
        Err(error) => tidy.failure.unwrap_or_else(|| Cause::Malformed(format!("line {line}: {error}"))),
    };
    Err((line, cause))
}

fn origin_of(models: &[tobj::Mesh]) -> DVec3 {
    let count: usize = models.iter().map(|model| model.positions.len() / 3).sum();
    let all = models.iter().flat_map(|model| model.positions.as_chunks().0);
    let sample: Vec<_> = all.step_by(count / 256 + 1).collect();
    geometry::origin_of(sample.len(), |index| DVec3::from_array(*sample[index]))
}

/// Where a run lies in the joined mesh.
struct Span {
    run: FaceRun,
    has_uvs: bool,
    triangles: Range<usize>,
    lines: Range<usize>,
    points: Range<usize>,
}

/// Joins the runs into one mesh. An attribute that a run lacks is zero there.
fn join(models: Vec<tobj::Mesh>, runs: &[FaceRun], origin: DVec3) -> (Mesh, Vec<Span>) {
    fn append<T: Copy + Default>(list: &mut Vec<T>, start: usize, more: impl ExactSizeIterator<Item = T>) {
        if more.len() > 0 {
            list.resize(start, T::default());
            list.extend(more);
        }
    }
    fn triples(values: &[f64]) -> impl ExactSizeIterator<Item = DVec3> {
        values.as_chunks().0.iter().map(|&triple| DVec3::from_array(triple))
    }
    let in_bytes = models.iter().flat_map(|model| &model.vertex_color).any(|&value| value > 2.0);
    let color = |rgb: DVec3| {
        let [r, g, b] = (rgb / if in_bytes { 255.0 } else { 1.0 }).as_vec3().to_array().map(to_byte);
        [r, g, b, if rgb.x == -1.0 { 0 } else { 255 }]
    };

    let (mut whole, mut spans, mut triangulator) = (Mesh::default(), Vec::new(), Triangulator::default());
    for (mut model, &run) in models.into_iter().zip(runs) {
        let start = whole.positions.len();
        whole.positions.extend(triples(&model.positions).map(|position| (position - origin).as_vec3()));
        append(&mut whole.normals, start, triples(&model.normals).map(|normal| normal.as_vec3()));
        append(&mut whole.colors, start, triples(&model.vertex_color).map(color));
        let uvs = model.texcoords.as_chunks().0.iter().map(|&[u, v]| Vec2::new(u as f32, 1.0 - v as f32));
        append(&mut whole.uvs[0], start, uvs);

        let before = (whole.triangles.len(), whole.lines.len(), whole.points.len());
        model.indices.iter_mut().for_each(|index| *index += start as u32);
        let mut indices = &model.indices[..];
        for &arity in &model.face_arities {
            match *indices.split_off(..arity as usize).unwrap_or_default() {
                [point] => whole.points.push(point),
                [from, to] => whole.lines.push([from, to]),
                ref polygon => {
                    _ = triangulator.add(
                        polygon,
                        &whole.positions,
                        &mut whole.triangles,
                        &mut whole.diagonals,
                    )
                }
            }
        }
        // tobj lists no arities when all are 3.
        whole.triangles.extend_from_slice(indices.as_chunks().0);
        spans.push(Span {
            run,
            has_uvs: !model.texcoords.is_empty(),
            triangles: before.0..whole.triangles.len(),
            lines: before.1..whole.lines.len(),
            points: before.2..whole.points.len(),
        });
    }
    fn pad<T: Copy + Default>(list: &mut Vec<T>, length: usize) {
        list.resize(if list.is_empty() { 0 } else { length }, T::default());
    }
    pad(&mut whole.normals, whole.positions.len());
    pad(&mut whole.uvs[0], whole.positions.len());
    whole.pad_diagonals();
    (whole, spans)
}

/// Makes one mesh for each pair of object and material.
fn split(whole: Mesh, spans: &[Span]) -> Result<Vec<(FaceRun, Mesh)>, Cause> {
    let key = |span: &Span| (span.run.object, span.run.material, span.has_uvs);
    let mut spans: Vec<_> = spans.iter().collect();
    spans.sort_by_key(|span| key(span));
    let parts: Vec<_> = spans.chunk_by(|a, b| key(a) == key(b)).collect();
    limits::INSTANCES.check(parts.len())?;
    if let [only] = parts[..] {
        return Ok(vec![(only[0].run, whole)]);
    }
    let mut scratch = Vec::new();
    let extract = |spans: &[&Span]| {
        let mut mesh = Mesh::default();
        for span in spans {
            mesh.triangles.extend(&whole.triangles[span.triangles.clone()]);
            mesh.diagonals.extend(whole.diagonals.get(span.triangles.clone()).unwrap_or_default());
            mesh.lines.extend(&whole.lines[span.lines.clone()]);
            mesh.points.extend(&whole.points[span.points.clone()]);
        }
        geometry::extract(&whole, &mut mesh, &mut scratch);
        if !spans[0].has_uvs {
            mesh.uvs[0] = Vec::new();
        }
        (spans[0].run, mesh)
    };
    Ok(parts.into_iter().map(extract).collect())
}

/// Vertex colours replace the material's, which vertices without one take instead. A texture
/// replaces both: scanners write the same colours both ways. Tells whether any are left.
fn settle_colors(mesh: &mut Mesh, look: Option<&Material>) -> bool {
    let textured = look.is_some_and(|look| look.color_map.is_some()) && !mesh.uvs[0].is_empty();
    if textured || mesh.colors.iter().all(|color| color[3] == 0) {
        mesh.colors = Vec::new();
    }
    let plain = geometry::vertex_color(look.unwrap_or(&Material::default()));
    mesh.colors.iter_mut().filter(|color| color[3] == 0).for_each(|color| *color = plain);
    !mesh.colors.is_empty()
}
