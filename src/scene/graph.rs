//! A scene, and the nodes and instances that place its meshes.

use glam::{DVec3, Mat4, Vec2, Vec3};
use hashbrown::HashSet;

use super::animation::{Clip, Skin};
use super::bounds::Bounds;
use super::camera::SceneCamera;
use super::image::ImageSource;
use super::light::{Light, Rig};
use super::material::{Material, Texture, Variant};
use super::mesh::Mesh;
use super::robot::RobotJoint;
use super::up::Up;

/// Meshes, their looks and their places. Every index in a scene must be in range, which
/// [`Scene::validate`] checks.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// Geometry, each piece in its own space.
    pub meshes: Vec<Mesh>,
    /// What [`Mesh::material`] refers to.
    pub materials: Vec<Material>,
    /// What [`Texture::image`] refers to.
    pub images: Vec<ImageSource>,
    /// The tree of transforms. A parent comes before its children.
    pub nodes: Vec<Node>,
    /// The meshes that are drawn, and where.
    pub instances: Vec<Instance>,
    /// Names of the parts that a user can hide; see [`Instance::object`].
    pub objects: Vec<String>,
    /// The animations.
    pub clips: Vec<Clip>,
    /// What [`Instance::skin`] refers to.
    pub skins: Vec<Skin>,
    /// A robot's joints, in the order of their nodes.
    pub joints: Vec<RobotJoint>,
    /// The nodes as the file names and nests them, each followed by those inside it. May be empty.
    pub hierarchy: Vec<NamedNode>,
    /// Other sets of materials.
    pub variants: Vec<Variant>,
    /// What it is drawn in. The default is the studio.
    pub rig: Rig,
    /// The lights that its author placed, which [`Rig::of`] turns into a rig.
    pub lights: Vec<Light>,
    /// The cameras that its author placed.
    pub cameras: Vec<SceneCamera>,
    /// Pictures laid over the screen, bottom first.
    pub overlays: Vec<Overlay>,
    /// Haze that hides what is far away.
    pub fog: Option<Fog>,
    /// The axis that points up.
    pub up: Up,
    /// Where the scene's zero lies in the file's coordinates, so that `f32` is enough for a survey.
    pub origin: DVec3,
    /// The box that the camera's units are fitted to. `None` measures the geometry.
    pub frame: Option<Bounds>,
}

impl Scene {
    /// Adds a mesh with its own material, node and object, and returns the instance's number.
    pub fn add(&mut self, name: &str, mut mesh: Mesh, material: Material) -> usize {
        mesh.material = self.materials.len();
        self.instances.push(Instance {
            mesh: self.meshes.len(),
            node: self.nodes.len(),
            object: self.objects.len(),
            ..Instance::default()
        });
        self.meshes.push(mesh);
        self.materials.push(material);
        self.nodes.push(Node::default());
        self.objects.push(name.to_owned());
        self.instances.len() - 1
    }

    /// The nodes at the two ends of each bone of the skins, the parent first.
    pub fn bones(&self) -> Vec<[usize; 2]> {
        let joints: HashSet<_> =
            self.skins.iter().flat_map(|skin| &skin.joints).map(|joint| joint.node).collect();
        let links =
            self.hierarchy.iter().filter_map(|it| Some([self.hierarchy.get(it.parent?)?.node, it.node]));
        links.filter(|link| link.iter().all(|node| joints.contains(node))).collect()
    }
}

/// A place in the scene.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// An earlier node that this one moves with.
    pub parent: Option<usize>,
    /// From this node's space to its parent's.
    pub transform: Mat4,
}

/// A node as its author sees it. [`Node::parent`] may skip ancestors that never move; this does not.
#[derive(Clone, Debug, Default)]
pub struct NamedNode {
    /// The file's name for it; may be empty.
    pub name: String,
    /// Index into [`Scene::nodes`].
    pub node: usize,
    /// An earlier index into [`Scene::hierarchy`].
    pub parent: Option<usize>,
}

/// One mesh drawn at one node.
#[derive(Clone, Debug, Default)]
pub struct Instance {
    /// Index into [`Scene::meshes`].
    pub mesh: usize,
    /// Index into [`Scene::nodes`].
    pub node: usize,
    /// Index into [`Scene::objects`].
    pub object: usize,
    /// Whether it turns to the camera.
    pub facing: Facing,
    /// Index into [`Scene::skins`]. The joints then place the mesh, and the node does not.
    pub skin: Option<usize>,
    /// How much of each of [`Mesh::morphs`] applies while no clip says otherwise.
    pub weights: Vec<f32>,
}

/// How a billboard turns its +Z side to the camera, about its node's origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Facing {
    /// Not a billboard.
    #[default]
    Fixed,
    /// About the vertical axis alone.
    Upright,
    /// About every axis.
    Camera,
}

/// A picture composited over the finished frame.
#[derive(Clone, Debug)]
pub struct Overlay {
    /// The picture, stretched over the rectangle.
    pub texture: Texture,
    /// The top left corner, where the screen runs from 0 to 1.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
    /// Shrinks the picture about the rectangle's centre to keep its proportions.
    pub keep_aspect: bool,
    /// Multiplies the picture's alpha.
    pub opacity: f32,
}

/// Fog that thickens evenly with distance from the eye.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// In linear light.
    pub color: Vec3,
    /// The distance, in camera units, at which nothing else is left.
    pub end: f32,
}
