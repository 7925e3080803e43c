//! 3MF: the core format, its materials and production extensions, and slicer projects.

mod looks;
mod model;
mod package;
mod slicer;

use std::ops::Range;

use glam::{DAffine3, DMat4, DVec3};
use hashbrown::HashMap;

use super::context::Context;
use super::{Cause, Counts, geometry, limits};
use crate::scene::{Instance, Mesh, Node, Scene, Up};
use looks::{Looks, Workshop};
use model::{Address, Model, Object, Placed};
use package::Package;
use slicer::Project;

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Result<Scene, Cause> {
    let mut package = Package::open(bytes, context.progress)?;
    let root = root_path(&mut package)?;
    let project = Project::read(&mut package)?;
    let mut model = Model::read(&mut package, &root)?;
    let (unit, mut build) = (model.unit, std::mem::take(&mut model.build));
    context.unit = Some(unit.0);
    if build.is_empty() {
        build = unplaced(&model, &root);
    }
    if build.is_empty() && package.has_name_ending(".gcode") {
        return Err(Cause::NoGeometry(
            "it is a sliced file, with G-code and no mesh; open the project instead",
        ));
    }

    let mut scene = Scene { up: Up::Z, ..Scene::default() };
    let mut assembly = Assembly {
        workshop: Workshop { package: &mut package, scene: &mut scene, context },
        parts: [(root.clone(), (model, Looks::default()))].into(),
        root,
        project,
        shapes: Vec::new(),
        numbers: HashMap::new(),
    };
    let mut items = Vec::new();
    for item in &build {
        items.push((assembly.shape(&item.object, 1)?, item.transform));
    }
    let shapes = assembly.shapes;
    limits::INSTANCES
        .check(items.iter().map(|item| shapes[item.0].instances).fold(0, u64::saturating_add))?;
    place(&shapes, &items, &mut scene, context)?;
    Ok(scene)
}

fn root_path(package: &mut Package) -> Result<String, Cause> {
    let mut root = package::key("3D/3dmodel.model");
    if package.has("_rels/.rels") {
        package.read_xml("_rels/.rels", |tag| {
            if tag.text("Type").ends_with("/3dmodel") {
                root = package::key(&tag.text("Target"));
            }
            Ok(())
        })?;
    }
    if package.has(&root) {
        Ok(root)
    } else {
        Err(Cause::Foreign("it is a ZIP archive, but not 3MF; unpack it first"))
    }
}

/// A file with nothing to build still shows its meshes.
fn unplaced(model: &Model, path: &str) -> Vec<Placed> {
    let mut ids: Vec<_> =
        model.objects.iter().filter(|(_, it)| !it.triangles.is_empty()).map(|(&id, _)| id).collect();
    ids.sort_unstable();
    ids.into_iter()
        .map(|id| Placed { object: (path.to_owned(), id), transform: DAffine3::IDENTITY })
        .collect()
}

/// An object whose mesh is in the scene, and whose components are known to end.
#[derive(Default)]
struct Shape {
    name: String,
    meshes: Range<usize>,
    /// The zero of the meshes, in the object's space.
    origin: DVec3,
    counts: Counts,
    components: Vec<(usize, DAffine3)>,
    /// The instances and nodes that placing it makes.
    instances: u64,
}

/// Turns objects into shapes, each once, reading parts as they are needed.
struct Assembly<'a, 'p, 'c> {
    workshop: Workshop<'a, 'p, 'c>,
    root: String,
    project: Project,
    parts: HashMap<String, (Model, Looks)>,
    shapes: Vec<Shape>,
    /// `None` while an object's components are being followed.
    numbers: HashMap<Address, Option<usize>>,
}

impl Assembly<'_, '_, '_> {
    fn shape(&mut self, address: &Address, depth: usize) -> Result<usize, Cause> {
        let (path, id) = address;
        if let Some(number) = self.numbers.get(address) {
            return number
                .ok_or_else(|| Cause::Malformed(format!("its components form a cycle at object {id}")));
        }
        limits::DEPTH.check(depth)?;
        self.numbers.insert(address.clone(), None);
        let (mut shape, components) = self.read_object(address)?;
        for (place, component) in components.iter().enumerate() {
            if *path == self.root && self.project.helper_components.contains(&(*id, place)) {
                continue;
            }
            let number = self.shape(&component.object, depth + 1)?;
            let scale = self.parts[&component.object.0].0.unit.1 / self.parts[path].0.unit.1;
            shape.components.push((number, component.transform * DAffine3::from_scale(DVec3::splat(scale))));
            shape.instances = shape.instances.saturating_add(self.shapes[number].instances);
        }
        self.numbers.insert(address.clone(), Some(self.shapes.len()));
        self.shapes.push(shape);
        Ok(self.shapes.len() - 1)
    }

    /// Kept out of the recursion, whose frames have to stay small.
    #[inline(never)]
    fn read_object(&mut self, (path, id): &Address) -> Result<(Shape, Vec<Placed>), Cause> {
        if !self.parts.contains_key(path) {
            self.parts.insert(path.clone(), (Model::read(self.workshop.package, path)?, Looks::default()));
        }
        let missing = || Cause::Malformed(format!("it refers to object {id}, which it does not have"));
        let (model, looks) = self.parts.get_mut(path).ok_or_else(missing)?;
        let Object { mut name, positions, triangles, paints, paint, components } =
            model.objects.remove(id).ok_or_else(missing)?;
        if triangles.as_flattened().iter().any(|&index| index as usize >= positions.len()) {
            return Err(Cause::Malformed(format!(
                "a triangle of object {id} refers to a vertex that it does not have"
            )));
        }
        let mut printed = vec![true; triangles.len()];
        if *path == self.root {
            name = self.project.names.remove(id).unwrap_or(name);
            for range in self.project.helper_triangles.remove(id).unwrap_or_default() {
                printed.get_mut(range).unwrap_or_default().fill(false);
            }
        }
        let kept = || (0..printed.len()).filter(|&triangle| printed[triangle]);

        let (origin, positions) = positions.finish();
        let mesh = Mesh {
            positions,
            triangles: kept().map(|triangle| triangles[triangle]).collect(),
            ..Mesh::default()
        };
        let counts = Counts {
            triangles: mesh.triangles.len() as u64,
            vertices: mesh.positions.len() as u64,
            ..Counts::default()
        };
        let start = self.workshop.scene.meshes.len();
        if !mesh.is_empty() {
            let paints = kept().map(|triangle| paints.get(triangle).copied().flatten().or(paint));
            let meshes = looks.apply(mesh, paints, model, &mut self.workshop)?;
            self.workshop.scene.meshes.extend(meshes);
        }
        let meshes = start..self.workshop.scene.meshes.len();
        let instances = meshes.len().max(1) as u64;
        Ok((Shape { name, meshes, origin, counts, components: Vec::new(), instances }, components))
    }
}

/// Each item of the build becomes an object, with a node for each mesh among its components.
fn place(
    shapes: &[Shape],
    items: &[(usize, DAffine3)],
    scene: &mut Scene,
    context: &mut Context,
) -> Result<(), Cause> {
    let mut transforms = Vec::new();
    for (object, &item) in items.iter().enumerate() {
        let name: String = shapes[item.0].name.chars().take(256).collect();
        scene.objects.push(if name.is_empty() { format!("object {}", object + 1) } else { name });
        let mut stack = vec![item];
        while let Some((number, transform)) = stack.pop() {
            let shape = &shapes[number];
            stack.extend(shape.components.iter().rev().map(|&(number, inner)| (number, transform * inner)));
            if !shape.meshes.is_empty() {
                context.count(shape.counts)?;
                let node = transforms.len();
                transforms.push((transform * DAffine3::from_translation(shape.origin), shape.meshes.start));
                scene.instances.extend(shape.meshes.clone().map(|mesh| Instance {
                    mesh,
                    node,
                    object,
                    ..Instance::default()
                }));
            }
        }
    }
    // Three vertices of each placed mesh stand for it.
    let sample = |index: usize| {
        let (transform, mesh) = transforms[index / 3];
        let positions = &scene.meshes[mesh].positions;
        transform.transform_point3(positions[positions.len() * (index % 3) / 3].as_dvec3())
    };
    scene.origin = geometry::origin_of(transforms.len() * 3, sample);
    let shift = DAffine3::from_translation(-scene.origin);
    let node = |&(transform, _): &(DAffine3, usize)| Node {
        parent: None,
        transform: DMat4::from(shift * transform).as_mat4(),
    };
    scene.nodes = transforms.iter().map(node).collect();
    Ok(())
}
