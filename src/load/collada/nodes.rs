//! The visual scene of a COLLADA document: its nodes, and what hangs on them.

use glam::{Mat4, Vec3};
use hashbrown::HashMap;

use super::controllers::ControlledGeometry;
use super::document::{ColladaDocument, ElementRef, floats_at, identity};
use super::materials::Effect;
use super::{primitives, transforms};
use crate::load::context::Context;
use crate::load::error::Cause;
use crate::load::pictures::Pictures;
use crate::load::{geometry, limits};
use crate::scene::{
    Instance, Joint, Light, LightKind, Material, Mount, NamedNode, Node, Projection, Scene, SceneCamera, Skin,
};

/// A scene as it is being filled. Node 0 scales all to metres, and each later one is an element.
pub(super) struct VisualScene<'a> {
    pub scene: Scene,
    /// The element of each node after the first.
    pub elements: Vec<ElementRef<'a>>,
    /// The nodes whose morph targets take their weights from the source of an id.
    pub morphed: HashMap<&'a str, Vec<usize>>,
    /// The nodes by their `sid`, `id` and `name`, in rising order.
    by_name: HashMap<&'a str, Vec<usize>>,
    /// By the primitive, its controller and its material.
    meshes: HashMap<[Option<usize>; 4], usize>,
    materials: HashMap<(Option<usize>, bool, bool), usize>,
    pictures: Pictures<usize>,
}

fn name_of(element: ElementRef) -> String {
    element.attribute("name").or(element.attribute("id")).unwrap_or_default().chars().take(256).collect()
}

impl<'a> VisualScene<'a> {
    pub fn read(document: &ColladaDocument<'a>, unit: f32, context: &mut Context) -> Result<Self, Cause> {
        let mut placed = Self {
            scene: Scene {
                nodes: vec![Node { parent: None, transform: Mat4::from_scale(Vec3::splat(unit)) }],
                ..Scene::default()
            },
            elements: Vec::new(),
            morphed: HashMap::new(),
            by_name: HashMap::new(),
            meshes: HashMap::new(),
            materials: HashMap::new(),
            pictures: Pictures::new(),
        };
        placed.add_nodes(document, context)?;
        for (element, node) in placed.elements.clone().into_iter().zip(1..) {
            context.progress.check()?;
            for child in &element.children {
                match &*child.name {
                    "instance_geometry" | "instance_controller" => {
                        match ControlledGeometry::of(document, child) {
                            Ok(shape) => placed.add_shape(document, shape, Some(child), node, context)?,
                            Err(cause) => context.leave_out(cause),
                        }
                    }
                    "instance_camera" => placed.scene.cameras.extend(camera(document, child, node, unit)),
                    "instance_light" => placed.scene.lights.extend(light(document, child, node)),
                    _ => {}
                }
            }
        }
        // A library of meshes that no node uses is shown as it lies.
        if placed.scene.instances.is_empty() {
            for geometry in
                document.root.all("library_geometries").flat_map(|library| library.all("geometry"))
            {
                placed.add_shape(
                    document,
                    ControlledGeometry { geometry, skin: None, morph: None },
                    None,
                    0,
                    context,
                )?;
            }
        }
        placed.scene.images = std::mem::replace(&mut placed.pictures, Pictures::new()).finish(context)?;
        Ok(placed)
    }

    fn add_nodes(&mut self, document: &ColladaDocument<'a>, context: &mut Context) -> Result<(), Cause> {
        let chosen = document
            .root
            .find("scene/instance_visual_scene")
            .and_then(|it| document.follow(it, "url", "visual_scene").ok());
        let visual_scene = chosen.or(document.root.find("library_visual_scenes/visual_scene"));
        let mut stack: Vec<_> =
            visual_scene.into_iter().flat_map(|it| it.all("node").rev()).map(|node| (node, 0, 1)).collect();
        while let Some((element, parent, depth)) = stack.pop() {
            let node = self.scene.nodes.len();
            limits::DEPTH.check(depth).and(limits::INSTANCES.check(node))?;
            document.spend(256 + 64 * element.children.len())?;
            self.scene.nodes.push(Node {
                parent: Some(parent),
                transform: transforms::product(&transforms::steps(element)),
            });
            self.scene.hierarchy.push(NamedNode {
                name: name_of(element),
                node,
                parent: parent.checked_sub(1),
            });
            self.elements.push(element);
            for name in ["sid", "id", "name"].into_iter().filter_map(|attribute| element.attribute(attribute))
            {
                self.by_name.entry(name).or_default().push(node);
            }
            for child in element.children.iter().rev() {
                match &*child.name {
                    "node" => stack.push((child, node, depth + 1)),
                    "instance_node" => match document.follow(child, "url", "node") {
                        Ok(shared) => stack.push((shared, node, depth + 1)),
                        Err(cause) => context.leave_out(cause),
                    },
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// The first node of this name from `start` on, or else anywhere.
    fn node_named(&self, name: &str, start: usize) -> Option<usize> {
        let nodes = self.by_name.get(name.trim_start_matches('#'))?;
        nodes.get(nodes.partition_point(|&node| node < start)).or(nodes.first()).copied()
    }

    fn add_skin(
        &mut self,
        document: &ColladaDocument<'a>,
        shape: ControlledGeometry<'a>,
        instance: Option<ElementRef>,
        node: usize,
    ) -> Result<usize, Cause> {
        // Several skeletons may use the same names, and each follows its root.
        let roots = instance.into_iter().flat_map(|it| it.all("skeleton"));
        let start = roots.filter_map(|root| self.node_named(root.text(), 0)).min().unwrap_or(0);
        let still = Joint { node, inverse_bind: Mat4::IDENTITY };
        let joint = |(name, inverse_bind)| {
            self.node_named(name, start).map_or(still, |node| Joint { node, inverse_bind })
        };
        let joints: Vec<_> = shape.joints(document)?.into_iter().map(joint).chain([still]).collect();
        document.spend(size_of_val(&joints[..]))?;
        self.scene.skins.push(Skin { joints });
        Ok(self.scene.skins.len() - 1)
    }

    fn add_shape(
        &mut self,
        document: &ColladaDocument<'a>,
        shape: ControlledGeometry<'a>,
        instance: Option<ElementRef<'a>>,
        node: usize,
        context: &mut Context,
    ) -> Result<(), Cause> {
        let Some(mesh) = shape.geometry.find("mesh").or(shape.geometry.find("convex_mesh")) else {
            context
                .leave_out(format!("the geometry {} is no mesh, and is left out", name_of(shape.geometry)));
            return Ok(());
        };
        let skin = shape.skin.map(|_| self.add_skin(document, shape, instance, node)).transpose()?;
        let mut weights = Vec::new();
        if let Some(source) = shape.morph_weights(document) {
            let numbers = document.numbers(source)?;
            weights.extend((0..numbers.len()).filter_map(|target| numbers.get::<1>(target)).flatten());
            self.morphed.entry(source.attribute("id").unwrap_or_default()).or_default().push(node);
        }
        let name = node
            .checked_sub(1)
            .map(|named| self.scene.hierarchy[named].name.clone())
            .filter(|it| !it.is_empty());
        self.scene.objects.push(name.unwrap_or_else(|| name_of(shape.geometry)));

        let bindings = instance
            .and_then(|it| it.find("bind_material/technique_common"))
            .map_or(&[][..], |it| &it.children);
        for primitive in mesh.children.iter().filter(|child| primitives::KINDS.contains(&&*child.name)) {
            document.spend(64 + bindings.len() + size_of_val(&weights[..]))?;
            let symbol = primitive.attribute("material");
            let binding = bindings
                .iter()
                .find(|it| it.attribute("symbol") == symbol)
                .or(bindings.first().filter(|_| bindings.len() == 1));
            let material = binding
                .and_then(|it| it.attribute("target"))
                .or(symbol)
                .and_then(|id| document.get("material", id));
            let key =
                [Some(primitive), shape.skin, shape.morph, material].map(|element| element.map(identity));
            if !self.meshes.contains_key(&key) {
                let effect = material.and_then(|material| Effect::of(document, material));
                let mut inputs = binding.into_iter().flat_map(|it| it.all("bind_vertex_input"));
                let uv_input =
                    inputs.find(|it| it.attribute("semantic") == effect.as_ref().and_then(Effect::uv_name));
                let mut builder = primitives::read(
                    document,
                    mesh,
                    primitive,
                    uv_input.and_then(|it| it.attribute("input_set")),
                )?;
                shape.deform(document, &mut builder)?;
                let mut mesh = builder.finish();
                let look =
                    effect.map(|effect| effect.convert(document, &mut self.pictures, context)).transpose()?;
                let look =
                    look.zip(material).map(|(look, material)| Material { name: name_of(material), ..look });
                geometry::assign_material(
                    &mut mesh,
                    look.as_ref(),
                    material.map(identity),
                    &mut self.materials,
                    &mut self.scene.materials,
                );
                self.meshes.insert(key, self.scene.meshes.len());
                self.scene.meshes.push(mesh);
            }
            let mesh = self.meshes[&key];
            let object = self.scene.objects.len() - 1;
            let instance =
                Instance { mesh, node, object, skin, weights: weights.clone(), ..Instance::default() };
            context.add_instance(&mut self.scene, instance)?;
        }
        Ok(())
    }
}

fn camera<'a>(
    document: &ColladaDocument<'a>,
    instance: ElementRef,
    node: usize,
    unit: f32,
) -> Option<SceneCamera> {
    let camera = document.follow(instance, "url", "camera").ok()?;
    let optics = camera.find("optics/technique_common")?.children.first()?;
    let stated = |name| floats_at(optics, name).first().copied().filter(|&value| value > 0.0);
    let aspect = stated("aspect_ratio").unwrap_or(1.0);
    let projection = if optics.name == "orthographic" {
        Projection::Orthographic {
            half_height: unit * stated("ymag").or(stated("xmag").map(|width| width / aspect))?,
        }
    } else {
        let from_width =
            |degrees: f32| 2.0 * ((degrees.to_radians() / 2.0).tan() / aspect).atan().to_degrees();
        Projection::Perspective { fov_degrees: stated("yfov").or(stated("xfov").map(from_width))? }
    };
    Some(SceneCamera { name: name_of(camera), node, projection })
}

fn light<'a>(document: &ColladaDocument<'a>, instance: ElementRef, node: usize) -> Option<Light> {
    let light = document.follow(instance, "url", "light").ok()?;
    let source = light.find("technique_common")?.children.first()?;
    let outer = floats_at(source, "falloff_angle").first().map_or(90.0, |cone| cone / 2.0).to_radians();
    let kind = match &*source.name {
        "directional" => LightKind::Directional,
        "point" => LightKind::Point,
        "spot" => LightKind::Spot { inner: 0.8 * outer, outer },
        _ => return None,
    };
    let color = Vec3::from(*floats_at(source, "color").first_chunk::<3>()?);
    Some(Light { name: name_of(light), mount: Mount::Node(node), kind, color, range: f32::INFINITY })
}
