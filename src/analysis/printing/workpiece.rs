//! A scene that has been made ready for a printer's questions.

use glam::{DVec3, Vec3};

use super::bed::{self, BedFit};
use super::circle::{self, Circle};
use super::fit::{self, Fit};
use super::overhang::{self, Overhang};
use super::solid::Solid;
use super::thickness::{self, ThicknessView, Wall};
use crate::analysis::geometry::surface::{WeldedMesh, transform_of};
use crate::analysis::join::{Part, millimeters_in};
use crate::parallel;
use crate::scene::{Pose, Scene, Up};

/// The most triangles of a [`Workpiece`], counting every instance.
const MOST_TRIANGLES: usize = 30_000_000;

/// A scene has too many triangles to be copied into a [`Workpiece`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("too large to measure: the limit is {MOST_TRIANGLES} triangles")]
pub struct TooLarge;

/// The triangles of a scene as solids, at rest. Lengths and places are in the scene's coordinates.
pub struct Workpiece {
    solids: Vec<Solid>,
    /// For each solid, the name of its part, or else of each of its instances.
    names: Vec<Vec<String>>,
    /// An empty scene with the origin, up axis and frame of the real one.
    setting: Scene,
}

impl Workpiece {
    /// Each of the `parts` is a solid by itself. With none, the whole scene is one.
    pub fn new(scene: &Scene, parts: &[Part]) -> Result<Self, TooLarge> {
        if scene.instances.iter().map(|it| scene.meshes[it.mesh].triangles.len()).sum::<usize>()
            > MOST_TRIANGLES
        {
            return Err(TooLarge);
        }
        let pose = Pose::rest(scene);
        let solid = |objects: &std::ops::Range<usize>| {
            let instances =
                (0..scene.instances.len()).filter(|&it| objects.contains(&scene.instances[it].object));
            let placed: Vec<_> =
                instances.map(|instance| (instance, transform_of(&pose, instance))).collect();
            Solid::new(WeldedMesh::of(scene, &pose, &placed))
        };
        let (solids, names) = match parts {
            [] | [_] => {
                let names = scene.instances.iter().map(|instance| scene.objects[instance.object].clone());
                (vec![solid(&(0..scene.objects.len()))], vec![names.collect()])
            }
            _ => parallel::map(parts, |part| (solid(&part.objects), vec![part.name.clone()]))
                .into_iter()
                .unzip(),
        };
        let setting = Scene { origin: scene.origin, up: scene.up, frame: scene.frame, ..Scene::default() };
        Ok(Self { solids, names, setting })
    }

    /// Whether the parts collide, and how close they come. Without parts, the bodies of the scene
    /// take their place.
    pub fn fit(&self) -> Fit {
        match &self.solids[..] {
            [whole] => fit::of_bodies(whole, &self.names[0]),
            solids => fit::of_parts(solids, self.names.concat()),
        }
    }

    /// The thinnest wall of any part. `None` if no two faces lie opposite each other.
    pub fn thinnest_wall(&self) -> Option<Wall> {
        thickness::thinnest(&self.solids)
    }

    /// The surface, coloured by the thickness of its walls.
    pub fn thickness_view(&self) -> ThicknessView {
        thickness::view(&self.solids, self.setting.clone())
    }

    /// How the whole fits a printer whose width, depth and height are `bed`. `None` if it does not.
    pub fn bed_fit(&self, bed: DVec3, up: Up) -> Option<BedFit> {
        bed::fit(&self.solids, bed, up)
    }

    /// The area that leans out by more than `degrees` from the vertical, each way up.
    pub fn overhang(&self, degrees: f32, up: Up) -> Overhang {
        overhang::measure(&self.solids, degrees, up)
    }

    /// The circle that the sharp edge nearest to `point` runs along, as round a hole. `None` if
    /// there is no edge within `reach`, or it is not round.
    pub fn rim_circle(&self, point: Vec3, reach: f32) -> Option<Circle> {
        circle::of_rim(&self.solids, point.as_dvec3(), reach.into())
    }
}

/// The grams that a volume weighs at a density in grams a cubic centimetre. A file that states no
/// unit is taken to be in millimetres.
pub fn mass(volume: f64, unit: Option<&str>, density: f64) -> f64 {
    volume * (unit.and_then(millimeters_in).unwrap_or(1.0) / 10.0).powi(3) * density
}
