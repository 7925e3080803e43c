//! Copying vertices with all their attributes.

use super::field::Field;
use super::mesh::Mesh;

/// Appends a copy of each of the vertices `sources`.
pub(crate) fn duplicate(mesh: &mut Mesh, sources: &[u32]) {
    fn grow<T: Copy>(values: &mut Vec<T>, sources: &[u32]) {
        if !values.is_empty() {
            values.reserve_exact(sources.len());
            sources.iter().for_each(|&source| values.push(values[source as usize]));
        }
    }
    grow(&mut mesh.positions, sources);
    grow(&mut mesh.normals, sources);
    grow(&mut mesh.tangents, sources);
    grow(&mut mesh.colors, sources);
    mesh.fields.iter_mut().for_each(|field| grow(&mut field.values, sources));
    mesh.uvs.iter_mut().for_each(|set| grow(set, sources));
    mesh.influences.iter_mut().for_each(|set| grow(set, sources));
    for morph in &mut mesh.morphs {
        grow(&mut morph.positions, sources);
        grow(&mut morph.normals, sources);
    }
}

/// Gives `part`, whose indices refer to the rigid mesh `whole`, the vertices that it uses.
/// `numbers` is scratch space, to be passed again for each part of the same whole.
pub(crate) fn extract(whole: &Mesh, part: &mut Mesh, numbers: &mut Vec<u32>) {
    const UNUSED: u32 = u32::MAX;
    numbers.resize(whole.positions.len(), UNUSED);
    let mut sources = Vec::new();
    let lists = [part.triangles.as_flattened_mut(), part.lines.as_flattened_mut(), &mut part.points];
    for index in lists.into_iter().flatten() {
        let number = &mut numbers[*index as usize];
        if *number == UNUSED {
            *number = sources.len() as u32;
            sources.push(*index);
        }
        *index = *number;
    }
    sources.iter().for_each(|&source| numbers[source as usize] = UNUSED);

    fn pick<T: Copy>(values: &[T], sources: &[u32]) -> Vec<T> {
        if values.is_empty() { Vec::new() } else { sources.iter().map(|&i| values[i as usize]).collect() }
    }
    part.positions = pick(&whole.positions, &sources);
    part.normals = pick(&whole.normals, &sources);
    part.tangents = pick(&whole.tangents, &sources);
    part.colors = pick(&whole.colors, &sources);
    let picked = |it: &Field| Field {
        name: it.name.clone(),
        values: pick(&it.values, &sources),
        labels: it.labels.clone(),
        ..*it
    };
    part.fields = whole.fields.iter().map(picked).collect();
    part.uvs = whole.uvs.each_ref().map(|set| pick(set, &sources));
}
