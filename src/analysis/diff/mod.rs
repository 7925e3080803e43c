//! What changed between two versions of a model.
//!
//! Each version is flattened to a [`shape`], which can tell its nearest point to any other. Samples
//! give the [`statistics`] of the distance, [`hausdorff`] bounds its greatest value, and [`picture`]
//! colours the shapes by it.

mod hausdorff;
mod picture;
mod shape;
mod statistics;

use glam::{DMat3, DVec3, Vec3};

use super::area::area;
use super::check::volume;
use super::join::Conversion;
use crate::load::Loaded;
use crate::scene::Scene;
pub use picture::distance_color;
use shape::PrimitiveSet;
use statistics::Samples;

/// Two versions of a model, compared where their files put them. All figures are in one unit, and
/// all places in the new version's coordinates.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diff {
    /// The earlier version.
    pub old: Version,
    /// The later version.
    pub new: Version,
    /// The furthest that a point of either lies from the other: the Hausdorff distance.
    pub greatest_distance: f64,
    /// The sum of the two mean distances.
    pub chamfer_distance: f64,
    /// Distances up to this are what rounding to six digits can do, and count as 0.
    pub tolerance: f64,
    /// The distance that [`distance_color`] shows in red. It leaves out outliers.
    pub color_scale: f64,
    /// Which of [`DiffOptions::viewpoints`] shows the change best.
    pub clearest_viewpoint: usize,
    /// The unit of all figures, if both files state one.
    pub unit: Option<&'static str>,
}

/// One side of a [`Diff`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Version {
    /// Its shape, coloured by the distance to the other. Both have the same frame, origin and up axis.
    pub scene: Scene,
    /// The sides of its box.
    pub size: DVec3,
    /// Of all its triangles.
    pub area: f64,
    /// `None` unless it is closed.
    pub volume: Option<f64>,
    /// The furthest that a point of it lies from the other, to 0.1%.
    pub greatest_distance: f64,
    /// What the greatest distance cannot exceed. It is more than 0.1% above only if the search ran
    /// out of steps.
    pub distance_bound: f64,
    /// That point, in the file's coordinates. `None` if the distance is 0.
    pub furthest_point: Option<DVec3>,
    /// Of the distance to the other: by area, or if there is none by length, or else by point.
    pub mean_distance: f64,
    /// The root of the mean square, likewise.
    pub rms_distance: f64,
    /// The 95th percentile, likewise.
    pub p95_distance: f64,
}

/// What [`diff_files`] is to find beside the figures.
#[derive(Clone, Debug, Default)]
pub struct DiffOptions {
    /// Leaves [`Version::scene`] empty, which saves much of the work.
    pub figures_only: bool,
    /// Directions from the model to an eye, to choose from. The first wins unless another is clearly better.
    pub viewpoints: Vec<Vec3>,
}

/// Measures how far each version's surface, lines and points lie from the other's.
pub fn diff(old: &Scene, new: &Scene) -> Diff {
    compare(old, new, DMat3::IDENTITY, &DiffOptions::default())
}

/// The same for files. If both state their unit and up axis, the old one takes those of the new.
/// `None` stands for a file that has been added or deleted.
pub fn diff_files(old: Option<&Loaded>, new: Option<&Loaded>, options: &DiffOptions) -> Diff {
    let present = new.or(old).map(|loaded| (loaded.scene.up, loaded.scene.origin));
    let (up, origin) = present.unwrap_or_default();
    let nothing = Scene { up, origin, ..Scene::default() };
    let conversion = old.or(new).zip(new.or(old)).and_then(|(old, new)| Conversion::between(old, new));
    let [old_scene, new_scene] = [old, new].map(|file| file.map_or(&nothing, |loaded| &loaded.scene));
    let mut diff = compare(old_scene, new_scene, conversion.map_or(DMat3::IDENTITY, |it| it.matrix), options);
    diff.unit = conversion.map(|conversion| conversion.unit);
    for (version, file) in [(&mut diff.old, old), (&mut diff.new, new)] {
        version.volume =
            version.volume.filter(|_| file.is_some_and(|loaded| loaded.volume_unknown.is_none()));
    }
    diff
}

/// `old_to_new` turns and scales the old file's coordinates into the new one's.
fn compare(old: &Scene, new: &Scene, old_to_new: DMat3, options: &DiffOptions) -> Diff {
    let prepare = |scene: &Scene, matrix: DMat3| {
        let scale = matrix.x_axis.length();
        let measures = || (area(scene) * scale.powi(2), volume(scene).map(|volume| volume * scale.powi(3)));
        rayon::join(|| PrimitiveSet::of(scene, matrix, new.origin), measures)
    };
    let ((old_shape, old_measures), (new_shape, new_measures)) =
        rayon::join(|| prepare(old, old_to_new), || prepare(new, DMat3::IDENTITY));
    let tolerance = old_shape.rounding.max(new_shape.rounding);

    let measure = |from: &PrimitiveSet, to: &PrimitiveSet, (area, volume)| {
        let samples = Samples::of(from, to, tolerance);
        let greatest = hausdorff::greatest_distance(from, to, samples.furthest(), tolerance);
        let version = Version {
            scene: Scene::default(),
            size: from.tree.bounds.size().as_dvec3(),
            area,
            volume,
            greatest_distance: greatest.furthest.distance,
            distance_bound: greatest.bound,
            furthest_point: (greatest.furthest.distance > 0.0).then(|| greatest.furthest.point + new.origin),
            mean_distance: samples.mean(),
            rms_distance: samples.rms(),
            p95_distance: samples.percentile(0.95),
        };
        (version, samples, greatest.furthest)
    };
    let ((mut old_version, old_samples, old_furthest), (mut new_version, new_samples, new_furthest)) =
        rayon::join(
            || measure(&old_shape, &new_shape, old_measures),
            || measure(&new_shape, &old_shape, new_measures),
        );
    let greatest_distance = old_furthest.distance.max(new_furthest.distance);
    let color_scale = picture::color_scale([&old_samples, &new_samples], greatest_distance);
    let changes = [(&old_shape, &old_samples, old_furthest), (&new_shape, &new_samples, new_furthest)];
    let clearest_viewpoint = picture::clearest_viewpoint(changes, color_scale, &options.viewpoints);

    if !options.figures_only {
        let frame = old_shape.frame(old).union(new_shape.frame(new));
        let paint = |name, from: &PrimitiveSet, to: &PrimitiveSet| Scene {
            origin: new.origin,
            up: new.up,
            frame: Some(frame),
            ..picture::painted(name, from, to, frame, color_scale, tolerance)
        };
        (old_version.scene, new_version.scene) =
            rayon::join(|| paint("old", &old_shape, &new_shape), || paint("new", &new_shape, &old_shape));
    }
    Diff {
        chamfer_distance: old_version.mean_distance + new_version.mean_distance,
        old: old_version,
        new: new_version,
        greatest_distance,
        tolerance,
        color_scale,
        clearest_viewpoint,
        unit: None,
    }
}
