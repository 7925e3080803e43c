//! Bodies that the file gives as triangles, as AP242 allows.

use glam::DVec3;
use hashbrown::{HashMap, HashSet};

use super::exchange::{AttributeValue, Entity, Fault};
use super::patch::FacePatch;
use super::styles::StyleColor;

/// One result for each face. `color` is what the body has by default.
pub fn patches(
    body: Entity,
    colors: &HashMap<u64, StyleColor>,
    color: Option<StyleColor>,
) -> Vec<Result<FacePatch, Fault>> {
    let color = colors.get(&body.number).copied().or(color);
    let faces = match body.attributes() {
        Ok([_, items]) if body.kind().starts_with("TESSELLATED") => {
            items.items().map(AttributeValue::entity).collect()
        }
        _ => vec![Ok(body)],
    };
    // Faces often share one list of coordinates.
    let mut lists = HashMap::new();
    let patch = |face: Result<Entity, Fault>| {
        let face = face?;
        let patch = read_face(face, &mut lists).map_err(|fault| format!("{face}: {fault}"))?;
        Ok(FacePatch { color: colors.get(&face.number).copied().or(color), ..patch })
    };
    let is_face = |item: &Result<Entity, Fault>| {
        !item.as_ref().is_ok_and(|it| it.kind().ends_with("EDGE") || it.kind().ends_with("VERTEX"))
    };
    faces.into_iter().filter(is_face).map(patch).collect()
}

fn read_face(face: Entity, lists: &mut HashMap<Option<u64>, Vec<DVec3>>) -> Result<FacePatch, Fault> {
    let attributes: Vec<_> = face.all().items().collect();
    let (list, normals, chosen, shapes) = match (face.kind().trim_start_matches("COMPLEX_"), &attributes[..])
    {
        ("TRIANGULATED_FACE", [_, list, _, normals, _, chosen, shapes @ ..])
        | ("TRIANGULATED_SURFACE_SET", [_, list, _, normals, chosen, shapes @ ..]) => {
            (list, normals, chosen, shapes)
        }
        _ => return face.unsupported(),
    };
    let vectors =
        |list: AttributeValue| list.items().map(AttributeValue::vector).collect::<Result<Vec<_>, _>>();
    if !lists.contains_key(&list.reference()) {
        lists.insert(list.reference(), vectors(list.entity()?.attributes::<3>()?[2])?);
    }
    let coordinates = &lists[&list.reference()];
    let normals = vectors(*normals)?;
    // Numbers start from 1, and go through `chosen` if that is not empty.
    let indices = |list: AttributeValue| {
        Ok::<_, Fault>(
            list.numbers()?.into_iter().map(|it| (it as usize).wrapping_sub(1)).collect::<Vec<_>>(),
        )
    };
    let chosen = indices(*chosen)?;

    let mut corners = Vec::new();
    for (place, runs) in shapes.iter().enumerate() {
        for run in runs.items() {
            let run = indices(run)?;
            // First come strips, of which a triangle is the shortest, and then fans.
            corners.extend((2..run.len()).map(|last| match (place, last % 2) {
                (0, 0) => [run[last - 2], run[last - 1], run[last]],
                (0, _) => [run[last - 1], run[last - 2], run[last]],
                _ => [run[0], run[last - 1], run[last]],
            }));
        }
    }

    let (mut patch, mut numbers) = (FacePatch::default(), HashMap::new());
    let mut vertex = |index: usize| -> Result<u32, Fault> {
        let number = *numbers.entry(index).or_insert(patch.positions.len());
        if number == patch.positions.len() {
            let listed = if chosen.is_empty() { Some(&index) } else { chosen.get(index) };
            patch
                .positions
                .push(*listed.and_then(|&it| coordinates.get(it)).ok_or("it refers to a missing point")?);
            let normal = normals.get(if normals.len() == 1 { 0 } else { index });
            patch.normals.extend(normal.and_then(|normal| normal.as_vec3().try_normalize()));
        }
        Ok(number as u32)
    };
    let distinct = corners.into_iter().filter(|[a, b, c]| a != b && b != c && c != a);
    patch.triangles =
        distinct.map(|[a, b, c]| Ok([vertex(a)?, vertex(b)?, vertex(c)?])).collect::<Result<_, Fault>>()?;
    if patch.normals.len() != patch.positions.len() {
        patch.normals.clear();
    }
    if face.kind().ends_with("FACE") {
        let sides = patch.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let all: HashSet<_> = sides.clone().collect();
        patch.edges = sides.filter(|&[from, to]| !all.contains(&[to, from])).collect();
    }
    Ok(patch)
}
