//! Several files in one scene, each where its own coordinates put it.

use std::ops::Range;

use glam::{DMat3, DMat4};

use crate::load::Loaded;
use crate::scene::{Node, Scene};

/// One of the files that were joined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// The name that it was given.
    pub name: String,
    /// Its share of [`Scene::objects`].
    pub objects: Range<usize>,
    /// Its share of [`Scene::materials`].
    pub materials: Range<usize>,
}

/// Puts named files in one scene, and tells what came from which. `None` if there are none.
///
/// Those that state their unit and up axis take those of the first that does. The others are taken
/// as they are, and the whole then has no unit. Counts, warnings and files are added up.
pub fn join(files: Vec<(String, Loaded)>) -> Option<(Loaded, Vec<Part>)> {
    let reference = files.iter().map(|file| &file.1).find(|loaded| loaded.unit.is_some());
    let conversions: Vec<_> =
        files.iter().map(|(_, loaded)| Conversion::between(loaded, reference?)).collect();
    let unit = conversions.iter().map(|it| it.map(|it| it.unit)).reduce(Option::and)?;

    let first = &files[0].1.scene;
    let mut scene = Scene { up: first.up, origin: first.origin, ..Scene::default() };
    let (mut whole, mut parts) = (None::<Loaded>, Vec::new());
    for ((name, mut loaded), conversion) in files.into_iter().zip(conversions) {
        let own = std::mem::take(&mut loaded.scene);
        let matrix = conversion.map_or(DMat3::IDENTITY, |conversion| conversion.matrix);
        let transform =
            DMat4::from_translation(matrix * own.origin - scene.origin) * DMat4::from_mat3(matrix);
        let (root, objects, materials) = (scene.nodes.len(), scene.objects.len(), scene.materials.len());
        scene.nodes.push(Node { transform: transform.as_mat4(), ..Node::default() });
        scene.append(own, Some(root));
        loaded.sheets.iter_mut().for_each(|object| *object += objects);
        parts.push(Part {
            name,
            objects: objects..scene.objects.len(),
            materials: materials..scene.materials.len(),
        });
        match &mut whole {
            Some(whole) => add_facts(whole, loaded),
            None => whole = Some(loaded),
        }
    }
    Some((Loaded { scene, unit, ..whole? }, parts))
}

fn add_facts(whole: &mut Loaded, part: Loaded) {
    whole.counts.triangles += part.counts.triangles;
    whole.counts.lines += part.counts.lines;
    whole.counts.points += part.counts.points;
    whole.counts.vertices += part.counts.vertices;
    whole.warnings.extend(part.warnings);
    whole.incomplete.extend(part.incomplete);
    whole.missing_textures.extend(part.missing_textures);
    whole.unwelded |= part.unwelded;
    whole.sheets.extend(part.sheets);
    whole.files.extend(part.files);
    whole.volume_unknown = whole.volume_unknown.take().or(part.volume_unknown);
}

/// The length of a unit that [`Loaded::unit`] names.
pub fn millimeters_in(unit: &str) -> Option<f64> {
    Some(match unit {
        "um" => 0.001,
        "mm" => 1.0,
        "cm" => 10.0,
        "in" => 25.4,
        "ft" => 304.8,
        "m" => 1000.0,
        _ => return None,
    })
}

/// From one file's coordinates to another's.
#[derive(Clone, Copy)]
pub(super) struct Conversion {
    pub matrix: DMat3,
    /// The unit that both then have.
    pub unit: &'static str,
}

impl Conversion {
    /// `None` unless both state a unit. A format that does also fixes its up axis, which for the
    /// others is only a guess.
    pub fn between(from: &Loaded, to: &Loaded) -> Option<Self> {
        let unit = to.unit?;
        let scale = millimeters_in(from.unit?)? / millimeters_in(unit)?;
        let turn = to.scene.up.upright().transpose() * from.scene.up.upright();
        Some(Self { matrix: turn.as_dmat3() * scale, unit })
    }
}
