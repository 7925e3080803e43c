//! A scene made ready to draw.

use std::sync::{Arc, OnceLock};

use glam::{Mat4, Vec3};

use super::prepare::edges::{MeshCensus, MeshEdges};
use super::prepare::part::MeshPart;
use super::prepare::primitive::Geometry;
use super::prepare::solid::Flux;
use super::prepare::textures::Textures;
use crate::parallel;
use crate::scene::{Bounds, Invalid, Lighting, Mesh, Overlay, Pose, Rig, Scene, Up};

/// A scene made ready to draw, and its present state. Clones share the heavy data.
#[derive(Clone)]
pub struct Model {
    shared: Arc<Shared>,
    pose: Pose,
    seconds: f32,
    /// For each instance that a skin or a morph deforms, parts that follow it.
    deformed: Vec<Vec<MeshPart>>,
    /// The axis that points up; at first the scene's own.
    pub up: Up,
    /// For each of the scene's objects, whether it is left out.
    pub hidden: Vec<bool>,
    /// The scene's overlays, which may be moved and faded between frames.
    pub overlays: Vec<Overlay>,
    /// The light that it is drawn in; at first the scene's own.
    pub rig: Rig,
    /// Which of the scene's variants gives the materials.
    pub variant: Option<usize>,
    /// For each of the scene's objects, what is changed of its look.
    pub tints: Vec<Tint>,
}

/// A change to the look of one object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tint {
    /// In linear light, in place of its own colours. Its cuts in a section take it too.
    pub color: Option<Vec3>,
    /// Below 1, it is see-through.
    pub opacity: f32,
}

impl Default for Tint {
    fn default() -> Self {
        Self { color: None, opacity: 1.0 }
    }
}

struct Shared {
    scene: Scene,
    bounds: Bounds,
    /// For each mesh.
    parts: Vec<Vec<MeshPart>>,
    textures: Textures,
    census: OnceLock<Vec<MeshCensus>>,
    is_machined: OnceLock<bool>,
    edges: Vec<OnceLock<MeshEdges>>,
    invalid: Option<Invalid>,
    /// For each object; see [`Flux::solidity`].
    solidity: OnceLock<Vec<i32>>,
}

impl Model {
    /// Does the least that the first frame needs. A scene that fails [`Scene::validate`] is replaced
    /// by an empty one, and [`Model::warnings`] says why.
    pub fn new(scene: Scene) -> Self {
        let invalid = scene.validate().err();
        let scene = if invalid.is_some() { Scene::default() } else { scene };
        let shared = Shared {
            bounds: scene.framing(),
            parts: parallel::map(&scene.meshes, MeshPart::all_of),
            textures: Textures::new(&scene),
            invalid,
            census: OnceLock::new(),
            is_machined: OnceLock::new(),
            edges: scene.meshes.iter().map(|_| OnceLock::new()).collect(),
            solidity: OnceLock::new(),
            scene,
        };
        let scene = &shared.scene;
        let mut model = Self {
            pose: Pose::default(),
            seconds: 0.0,
            deformed: Vec::new(),
            up: scene.up,
            hidden: vec![false; scene.objects.len()],
            overlays: scene.overlays.clone(),
            rig: scene.rig.clone(),
            variant: None,
            tints: vec![Tint::default(); scene.objects.len()],
            shared: Arc::new(shared),
        };
        model.set_time(None, 0.0);
        model
    }

    /// Makes later frames faster, for this model and its clones. Another thread may draw meanwhile.
    pub fn optimize(&self) {
        self.for_each_part(MeshPart::pack);
        self.shared.textures.complete(self.scene());
    }

    /// Also builds what [`Settings::level_of_detail`](super::Settings::level_of_detail) draws.
    /// Another thread may draw meanwhile.
    pub fn simplify(&self) {
        self.optimize();
        self.for_each_part(MeshPart::simplify);
    }

    fn for_each_part(&self, work: fn(&MeshPart, &Mesh)) {
        parallel::for_each(self.shared.parts.iter().zip(&self.scene().meshes), |(parts, mesh)| {
            parts.iter().for_each(|part| work(part, mesh));
        });
    }

    /// The scene that it draws.
    pub fn scene(&self) -> &Scene {
        &self.shared.scene
    }

    /// What drawing has had to leave out so far, such as a texture that proved to be broken.
    /// The lines hold text from the file; see [`load::printable`](crate::load::printable).
    pub fn warnings(&self) -> Vec<String> {
        let invalid = self.shared.invalid.iter().map(|invalid| format!("nothing is drawn: {invalid}"));
        invalid.chain(self.shared.textures.failures()).collect()
    }

    /// Whether the two are clones of one model.
    pub fn shares_scene_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared)
    }

    /// The box, in the scene's coordinates, that camera units are fitted to.
    pub fn bounds(&self) -> Bounds {
        self.shared.bounds
    }

    /// Where everything is now.
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// Moves to a moment of a clip. Texture strips follow the same clock.
    pub fn set_time(&mut self, clip: Option<usize>, seconds: f32) {
        let Shared { scene, parts, .. } = &*self.shared;
        self.seconds = seconds;
        self.pose.update(scene, clip, seconds);
        for (number, (instance, deformed)) in scene.instances.iter().zip(&self.pose.deformed).enumerate() {
            let Some(deformed) = deformed else { continue };
            self.deformed.resize_with(scene.instances.len(), Vec::new);
            let moving = &mut self.deformed[number];
            if moving.is_empty() {
                moving.extend(parts[instance.mesh].iter().map(MeshPart::movable_copy));
            }
            for part in moving {
                part.refit(&Geometry::new(&scene.meshes[instance.mesh], &deformed.positions, part.primitive));
            }
        }
    }

    /// Gives one of a robot's joints a value, from the next [`Model::set_time`] on.
    pub fn set_joint(&mut self, joint: usize, value: f32) {
        let (scene, pose) = (&self.shared.scene, &mut self.pose);
        if joint < scene.joints.len() {
            let unset: Vec<_> =
                (pose.joint_values.len()..=joint).map(|other| pose.joint_value(scene, other)).collect();
            pose.joint_values.extend(unset);
            pose.joint_values[joint] = value;
        }
    }

    /// Puts an instance somewhere else in the scene, until the next [`Model::set_time`].
    pub fn place(&mut self, instance: usize, transform: Mat4) {
        if let Some(place) = self.pose.transforms.get_mut(instance) {
            *place = transform;
        }
    }

    /// From the scene's coordinates to the camera's: centred, 2 across and upright.
    pub fn to_world(&self) -> Mat4 {
        let side = self.bounds().size().max_element();
        let scale = if side.is_normal() { 2.0 / side } else { 1.0 };
        Mat4::from_mat3(self.up.upright())
            * Mat4::from_scale(Vec3::splat(scale))
            * Mat4::from_translation(-self.bounds().center())
    }

    /// Half the size of the model's box, in the camera's units and axes.
    pub(super) fn half_size(&self) -> Vec3 {
        self.to_world().transform_vector3(self.bounds().size()).abs() / 2.0
    }

    pub(super) fn is_hidden(&self, instance: usize) -> bool {
        self.hidden.get(self.scene().instances[instance].object) == Some(&true)
    }

    pub(super) fn has_overlays(&self) -> bool {
        self.overlays.iter().any(|overlay| overlay.opacity > 0.0)
    }

    pub(super) fn seconds(&self) -> f32 {
        self.seconds
    }

    pub(super) fn textures(&self) -> &Textures {
        &self.shared.textures
    }

    pub(super) fn tint(&self, object: usize) -> Tint {
        self.tints.get(object).copied().unwrap_or_default()
    }

    /// The number of a mesh's material, in the present variant.
    pub(super) fn material_of(&self, mesh: usize) -> usize {
        let changes = self.variant.and_then(|variant| self.scene().variants.get(variant));
        let changed = changes.and_then(|variant| {
            let place = variant.materials.binary_search_by_key(&mesh, |&(mesh, _)| mesh).ok()?;
            Some(variant.materials[place].1)
        });
        changed.unwrap_or(self.scene().meshes[mesh].material)
    }

    /// Whether an instance's skin turns its winding over.
    pub(super) fn is_skin_mirrored(&self, instance: usize) -> bool {
        self.pose.deformed[instance].as_ref().is_some_and(|deformed| deformed.mirrored)
    }

    /// An instance's mesh as it stands now.
    #[inline]
    pub(super) fn posed(&self, instance: usize) -> Posed<'_> {
        let number = self.scene().instances[instance].mesh;
        let mesh = &self.scene().meshes[number];
        match &self.pose.deformed[instance] {
            None => Posed {
                mesh,
                positions: &mesh.positions,
                normals: &mesh.normals,
                parts: &self.shared.parts[number],
            },
            Some(moved) => Posed {
                mesh,
                positions: &moved.positions,
                normals: &moved.normals,
                parts: &self.deformed[instance],
            },
        }
    }

    /// Whether it is mostly flat and extruded faces without textures, as CAD parts are. Such a model
    /// gets lines along its edges unless [`Settings::edges`](super::Settings::edges) says otherwise.
    pub fn is_machined(&self) -> bool {
        *self.shared.is_machined.get_or_init(|| {
            let (mut machined, mut all) = (0.0, 0.0);
            for (number, instance) in self.scene().instances.iter().enumerate() {
                let census = self.census(instance.mesh);
                let area = census.area * self.pose.transforms[number].determinant().abs().powf(2.0 / 3.0);
                let material = &self.scene().materials[self.scene().meshes[instance.mesh].material];
                let is_bare = material.color_map.is_none()
                    && material.lighting != Lighting::Unlit
                    && instance.skin.is_none();
                machined += if is_bare { area * census.machined } else { 0.0 };
                all += area;
            }
            machined > 0.3 * all
        })
    }

    pub(super) fn census(&self, mesh: usize) -> &MeshCensus {
        &self.shared.census.get_or_init(|| self.scene().meshes.iter().map(MeshCensus::of).collect())[mesh]
    }

    pub(super) fn edges(&self, mesh: usize) -> &MeshEdges {
        let cell = &self.shared.edges[mesh];
        // The cell is not held during the work, as rayon may run another frame's job meanwhile.
        let found = cell.get().is_none().then(|| MeshEdges::of(&self.scene().meshes[mesh]));
        cell.get_or_init(|| found.unwrap_or_default())
    }

    /// For each object, 1 if it is a closed solid, -1 if that is inside out, and 0 if it is open.
    pub(super) fn solidity(&self) -> &[i32] {
        if let Some(known) = self.shared.solidity.get() {
            return known;
        }
        let mut objects = vec![(None, Flux::ZERO); self.scene().objects.len()];
        for (number, instance) in self.scene().instances.iter().enumerate() {
            let (Posed { mesh, positions, .. }, transform) =
                (self.posed(number), &self.pose.transforms[number]);
            if let (Some((origin, flux)), Some(&first)) =
                (objects.get_mut(instance.object), positions.first())
            {
                let origin = *origin.get_or_insert(transform.transform_point3(first));
                *flux = flux.add_up(Flux::of(mesh, positions, transform, origin));
            }
        }
        self.shared.solidity.get_or_init(|| objects.iter().map(|(_, flux)| flux.solidity()).collect())
    }
}

/// A mesh with the vertices of the present pose.
#[derive(Clone, Copy)]
pub struct Posed<'a> {
    pub mesh: &'a Mesh,
    pub positions: &'a [Vec3],
    pub normals: &'a [Vec3],
    pub parts: &'a [MeshPart],
}

impl<'a> Posed<'a> {
    pub fn geometry(&self, part: usize) -> Geometry<'a> {
        Geometry::new(self.mesh, self.positions, self.parts[part].primitive)
    }
}
