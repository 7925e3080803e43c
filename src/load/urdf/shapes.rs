//! What a robot's links look like: solids, and meshes in other files.

use std::path::Path;
use std::rc::Rc;

use glam::{Mat4, Vec3, Vec4};
use hashbrown::HashMap;

use super::solids;
use super::values::{number, numbers, origin};
use crate::color::to_linear;
use crate::load::context::Context;
use crate::load::error::Cause;
use crate::load::geometry::drop_degenerate;
use crate::load::input::Input;
use crate::load::references::{FileKind, Located};
use crate::load::textures;
use crate::load::xml::XmlElement;
use crate::scene::{Alpha, Instance, Material, Mesh, Node, Pose, Scene};

/// Reads a file of any format.
pub(in crate::load) type ReadMesh = fn(Input, &mut Context) -> Result<Scene, Cause>;

/// The meshes of one shape, which are in the scene, each with its place in the shape's space.
type Parts = Rc<[(usize, Mat4)]>;

pub(super) struct LinkShapes<'a> {
    read_mesh: ReadMesh,
    /// The first definition of each named material.
    definitions: HashMap<&'a str, &'a XmlElement<'a>>,
    materials: HashMap<*const XmlElement<'a>, usize>,
    files: HashMap<&'a str, Parts>,
    /// By their kind and the bits of their measures.
    solids: HashMap<(&'a str, [u32; 3]), Parts>,
    /// The copies of meshes without a look of their own, for each material that they are given.
    painted: HashMap<(usize, usize), usize>,
}

impl<'a> LinkShapes<'a> {
    pub fn new(robot: &'a XmlElement<'a>, read_mesh: ReadMesh) -> Self {
        let mut definitions = HashMap::new();
        for material in robot.all("material").chain(robot.descendants().filter(|it| it.name == "material")) {
            if let (Some(name), Some(_)) =
                (material.attribute("name"), material.find("color").or(material.find("texture")))
            {
                definitions.entry(name).or_insert(material);
            }
        }
        Self {
            read_mesh,
            definitions,
            materials: HashMap::new(),
            files: HashMap::new(),
            solids: HashMap::new(),
            painted: HashMap::new(),
        }
    }

    /// Adds a `visual` or a `collision` element to a link's node and object.
    pub fn add(
        &mut self,
        shape: &'a XmlElement<'a>,
        link: Instance,
        scene: &mut Scene,
        context: &mut Context,
    ) -> Result<(), Cause> {
        let Some(geometry) = shape.find("geometry").and_then(|it| it.children.first()) else { return Ok(()) };
        let material =
            shape.find("material").map(|it| self.material(it, scene, context)).transpose()?.flatten();
        let (parts, scale) = match &*geometry.name {
            "mesh" => {
                let scale = numbers(Some(geometry), "scale").or_else(|error| {
                    number(Some(geometry), "scale").map(|it| it.map(|it| [it; 3])).or(Err(error))
                })?;
                (
                    self.file(geometry.attribute("filename").unwrap_or_default(), scene, context)?,
                    scale.map_or(Vec3::ONE, Vec3::from),
                )
            }
            _ => (self.solid(geometry, scene, context)?, Vec3::ONE),
        };
        let placement = origin(shape)? * Mat4::from_scale(scale);
        for &(mut mesh, transform) in &*parts {
            // As in RViz, a mesh that brings its own look keeps it.
            if let Some(material) =
                material.filter(|_| scene.materials[scene.meshes[mesh].material] == Material::default())
            {
                mesh = *self.painted.entry((mesh, material)).or_insert_with(|| {
                    scene.meshes.push(Mesh { material, ..scene.meshes[mesh].clone() });
                    scene.meshes.len() - 1
                });
            }
            context.add_instance(scene, Instance { mesh, node: scene.nodes.len(), ..link.clone() })?;
            scene.nodes.push(Node { parent: Some(link.node), transform: placement * transform });
        }
        Ok(())
    }

    fn material(
        &mut self,
        stated: &'a XmlElement<'a>,
        scene: &mut Scene,
        context: &mut Context,
    ) -> Result<Option<usize>, Cause> {
        let name = stated.attribute("name").unwrap_or_default();
        let own = stated.find("color").or(stated.find("texture")).map(|_| stated);
        let Some(source) = own.or(self.definitions.get(name).copied()) else { return Ok(None) };
        if let Some(&number) = self.materials.get(&std::ptr::from_ref(source)) {
            return Ok(Some(number));
        }
        let file = source.find("texture").and_then(|it| it.attribute("filename"));
        let picture = file.map(|file| textures::referred_to(file, context)).transpose()?.flatten();
        let mut material =
            picture.map_or_else(Material::white, |it| textures::material_of(it, &mut scene.images));
        if let Some(color) =
            numbers::<4>(source.find("color"), "rgba")?.filter(|_| material.color_map.is_none())
        {
            let color = Vec4::from(color).clamp(Vec4::ZERO, Vec4::ONE);
            material.color = color.truncate().map(to_linear).extend(color.w);
            material.alpha = if color.w < 1.0 { Alpha::Blend } else { Alpha::Opaque };
        }
        material.name = name.to_owned();
        // Links often repeat one definition.
        let repeated =
            scene.materials.iter().enumerate().rev().take(64).find(|it| *it.1 == material).map(|it| it.0);
        let number = repeated.unwrap_or_else(|| {
            scene.materials.push(material);
            scene.materials.len() - 1
        });
        self.materials.insert(source, number);
        Ok(Some(number))
    }

    fn solid(
        &mut self,
        geometry: &'a XmlElement<'a>,
        scene: &mut Scene,
        context: &mut Context,
    ) -> Result<Parts, Cause> {
        let stated = |name| Ok::<_, Cause>(number(Some(geometry), name)?.unwrap_or(0.0));
        let kind = geometry.name.as_str();
        let measures = match kind {
            "box" => numbers(Some(geometry), "size")?.map_or(Vec3::ZERO, Vec3::from),
            "cylinder" | "sphere" | "capsule" => Vec3::new(stated("radius")?, stated("length")?, 0.0),
            other => {
                context.leave_out(format!("the shape `{other}` is not known"));
                return Ok(Parts::default());
            }
        }
        .abs();
        let parts = self.solids.entry((kind, measures.to_array().map(f32::to_bits))).or_insert_with(|| {
            let mut mesh = match kind {
                "box" => solids::cuboid(measures),
                "cylinder" => solids::cylinder(measures.x, measures.y),
                _ => solids::capsule(measures.x, measures.y),
            };
            drop_degenerate(&mut mesh, false);
            scene.meshes.push(mesh);
            [(scene.meshes.len() - 1, Mat4::IDENTITY)].into()
        });
        Ok(parts.clone())
    }

    fn file(&mut self, reference: &'a str, scene: &mut Scene, context: &mut Context) -> Result<Parts, Cause> {
        if !self.files.contains_key(reference) {
            let parts = match self.read_file(reference, context) {
                Ok(read) => adopt(read, scene),
                Err(cause @ (Cause::TooLarge { .. } | Cause::Cancelled)) => return Err(cause),
                Err(cause) => {
                    context.leave_out(format!("mesh {reference}: {cause}"));
                    Parts::default()
                }
            };
            self.files.insert(reference, parts);
        }
        Ok(self.files[reference].clone())
    }

    fn read_file(&self, reference: &str, context: &mut Context) -> Result<Scene, Cause> {
        let found = context.find(reference, FileKind::Mesh)?;
        let (name, input) = match &found {
            Located::OnDisk(path) => (path.as_path(), Input::open(path, context.progress)?),
            Located::InMemory(name, bytes) => (Path::new(name), Input::Memory((*bytes).into())),
        };
        context.read_within(name, &found, |inner| (self.read_mesh)(input, inner))
    }
}

/// Moves another scene's meshes, with their looks, into this one. Its up axis is ignored, as in ROS.
fn adopt(read: Scene, scene: &mut Scene) -> Parts {
    let (pose, shift) = (Pose::rest(&read), Mat4::from_translation(read.origin.as_vec3()));
    let place = |instance: &Instance| (scene.meshes.len() + instance.mesh, shift * pose.nodes[instance.node]);
    let parts = read.instances.iter().map(place).collect();
    let Scene { meshes, materials, images, .. } = read;
    scene.append(Scene { meshes, materials, images, ..Scene::default() }, None);
    parts
}
