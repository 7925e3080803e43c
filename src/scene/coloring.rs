//! Colouring a scene by one of its fields, or by height.

use std::collections::BTreeMap;

use super::field::Field;
use super::graph::Scene;
use super::legend::Legend;
use super::material::Material;
use super::mesh::Mesh;
use super::pose::Pose;
use crate::parallel;

/// The field that every scene has.
const HEIGHT: &str = "height";
/// Parts of the names of fields whose whole numbers are classes.
const CLASS_WORDS: [&str; 10] =
    ["class", "label", "segment", "semantic", "instance", "cluster", "categor", "_id", "return", "pred"];
/// Parts of the names of fields that tell how bright a surface is to a scanner.
const BRIGHTNESS_WORDS: [&str; 3] = ["intensity", "reflect", "remission"];
/// More classes than this are shown as a quantity.
const MOST_CLASSES: usize = 4096;
/// About how many values are looked at to choose a range.
const SAMPLES: usize = 1 << 16;

/// What to colour a scene by.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ColorBy {
    /// One of [`Scene::field_names`], in any letter case.
    pub name: String,
    /// The values at the two ends of the scale. Given this, classes too are shown as a quantity.
    pub range: Option<[f64; 2]>,
    /// The classes to leave out.
    pub hidden: Vec<i64>,
}

/// A name that no field of a scene has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it has no field `{name}`, only {}", .known.join(", "))]
#[non_exhaustive]
pub struct UnknownField {
    /// The name.
    pub name: String,
    /// Those that there are.
    pub known: Vec<String>,
}

impl Scene {
    /// The names that it can be coloured by: those of its fields, and then `height`.
    pub fn field_names(&self) -> Vec<&str> {
        let mut seen = hashbrown::HashSet::new();
        let names = self.meshes.iter().flat_map(|mesh| &mesh.fields).map(|field| &*field.name);
        names.chain([HEIGHT]).filter(|name| seen.insert(name.to_ascii_lowercase())).collect()
    }

    /// For a cloud without colours, the field that shows most of it: its classes, if they divide it,
    /// or else its brightness, its only field, or its height.
    pub fn default_field(&self) -> Option<&str> {
        let is_plain_cloud = |mesh: &Mesh| {
            !mesh.points.is_empty()
                && mesh.triangles.is_empty()
                && mesh.colors.is_empty()
                && self.materials[mesh.material] == Material::default()
        };
        let fields = &self.meshes.first().filter(|_| self.meshes.iter().all(is_plain_cloud))?.fields;
        let varies = |field: &&Field| {
            let mut sample: Vec<_> = sample(&[field]).into_iter().filter(|value| value.is_finite()).collect();
            sample.sort_by(f64::total_cmp);
            sample
                .chunk_by(|a, b| a == b)
                .map(<[f64]>::len)
                .max()
                .is_some_and(|most| most * 10 <= sample.len() * 9 && most < sample.len())
        };
        let named = |words: &[&str]| fields.iter().filter(|field| is_named(field, words)).find(varies);
        let labelled = || fields.iter().filter(|field| !field.labels.is_empty()).find(varies);
        let only =
            || fields.first().filter(|field| fields.len() == 1 && field.name != "index" && varies(field));
        let best = labelled()
            .or_else(|| named(&CLASS_WORDS[..7]))
            .or_else(|| named(&BRIGHTNESS_WORDS))
            .or_else(only);
        Some(best.map_or(HEIGHT, |field| &field.name))
    }

    /// A copy in the colours of a field, and what they stand for. Meshes that lack the field keep
    /// their look. Height is measured along [`Scene::up`], in the file's coordinates.
    pub fn colored_by(&self, by: &ColorBy) -> Result<(Self, Legend), UnknownField> {
        let place_in =
            |mesh: &Mesh| mesh.fields.iter().position(|field| field.name.eq_ignore_ascii_case(&by.name));
        let is_height = self.meshes.iter().all(|mesh| place_in(mesh).is_none());
        if is_height && !by.name.eq_ignore_ascii_case(HEIGHT) {
            return Err(UnknownField {
                name: by.name.clone(),
                known: self.field_names().into_iter().map(str::to_owned).collect(),
            });
        }
        let mut scene = self.clone();
        if is_height {
            scene.add_heights();
        }
        let fields: Vec<_> =
            scene.meshes.iter().filter_map(|mesh| Some(&mesh.fields[place_in(mesh)?])).collect();
        let legend = match by.range {
            Some([low, high]) => Legend::Scale { low, high },
            None => classes(&fields, &by.hidden).unwrap_or_else(|| Legend::robust_scale(sample(&fields))),
        };
        // The view stays as it was when classes are hidden.
        if !by.hidden.is_empty() {
            scene.frame = Some(self.framing());
        }
        for mesh in &mut scene.meshes {
            let Some(place) = place_in(mesh) else { continue };
            let field = &mesh.fields[place];
            mesh.colors =
                parallel::from_fn(field.values.len(), 1 << 14, |vertex| legend.color(field.value(vertex)));
            mesh.material = scene.materials.len();
            mesh.fields.truncate(mesh.fields.len() - usize::from(is_height));
            show_colors(mesh);
        }
        scene.materials.push(Material::white());
        scene.variants.clear();
        Ok((scene, legend))
    }

    /// Gives each mesh its height as a last field. A mesh that stands at several is copied.
    fn add_heights(&mut self) {
        let (pose, up) = (Pose::rest(self), self.up.upright().row(1));
        let mut meshes = hashbrown::HashMap::new();
        let mut is_taken = vec![false; self.meshes.len()];
        for (number, instance) in self.instances.iter_mut().enumerate() {
            let plane = pose.transforms[number].transpose() * up.extend(0.0);
            let deformed = pose.deformed[number].as_ref();
            let key = (instance.mesh, plane.to_array().map(f32::to_bits), deformed.map(|_| number));
            instance.mesh = *meshes.entry(key).or_insert_with(|| {
                let mut place = instance.mesh;
                if std::mem::replace(&mut is_taken[place], true) {
                    let mut copy = self.meshes[place].clone();
                    copy.fields.pop();
                    place = self.meshes.len();
                    self.meshes.push(copy);
                }
                let mesh = &mut self.meshes[place];
                let positions = deformed.map_or(&mesh.positions, |deformed| &deformed.positions);
                let values = positions.iter().map(|position| plane.dot(position.extend(1.0))).collect();
                mesh.fields.push(Field {
                    name: HEIGHT.to_owned(),
                    values,
                    offset: self.origin.dot(up.as_dvec3()),
                    labels: Vec::new(),
                });
                place
            });
        }
    }
}

fn is_named(field: &Field, words: &[&str]) -> bool {
    let name = field.name.to_ascii_lowercase();
    words.iter().any(|word| name.contains(word))
}

fn sample(fields: &[&Field]) -> Vec<f64> {
    let step = (fields.iter().map(|field| field.values.len()).sum::<usize>() / SAMPLES) | 1;
    fields
        .iter()
        .flat_map(|field| (0..field.values.len()).step_by(step).map(|vertex| field.value(vertex)))
        .collect()
}

/// Whole numbers are classes if the field says so by its labels or its name, or if they are few and small.
fn classes(fields: &[&Field], hidden: &[i64]) -> Option<Legend> {
    let first = fields.first()?;
    let is_said = !first.labels.is_empty() || is_named(first, &CLASS_WORDS);
    if !is_said && (first.name == HEIGHT || is_named(first, &BRIGHTNESS_WORDS)) {
        return None;
    }
    let mut counts = BTreeMap::new();
    for field in fields {
        for run in field.values.chunk_by(|a, b| a == b).filter(|run| run[0].is_finite()) {
            let value = f64::from(run[0]) + field.offset;
            *counts.entry(value as i64).or_insert(0) += run.len();
            if value.fract() != 0.0
                || counts.len() > MOST_CLASSES
                || (!is_said && !(-1.0..=32.0).contains(&value))
            {
                return None;
            }
        }
    }
    Some(Legend::of_classes(counts, |value| first.label(value as f64).unwrap_or_default().to_owned(), hidden))
}

/// Drops what has only hidden vertices, and hands the colours to any splats.
fn show_colors(mesh: &mut Mesh) {
    let Mesh { colors, triangles, diagonals, lines, points, splats, .. } = mesh;
    if colors.iter().any(|color| color[3] == 0) {
        let shows = |vertices: &[u32]| vertices.iter().any(|&vertex| colors[vertex as usize][3] > 0);
        let mut kept = triangles.iter().map(|triangle| shows(triangle));
        diagonals.retain(|_| kept.next() == Some(true));
        triangles.retain(|triangle| shows(triangle));
        lines.retain(|line| shows(line));
        points.retain(|&point| shows(&[point]));
    }
    for (gaussian, &[r, g, b, alpha]) in splats.gaussians.iter_mut().zip(&*colors) {
        gaussian.color = [r, g, b].map(|byte| f32::from(byte) / 255.0);
        gaussian.opacity *= f32::from(alpha) / 255.0;
    }
    splats.degree = 0;
    splats.harmonics = Vec::new();
    colors.iter_mut().for_each(|color| color[3] = 255);
}
