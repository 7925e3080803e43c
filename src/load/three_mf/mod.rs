//! 3MF: the core format, its materials and production extensions, and slicer projects.

mod assembly;
mod looks;
mod model;
mod runs;
mod slicer;
mod triangles;
mod xml;

use glam::{DAffine3, DMat4};
use hashbrown::{HashMap, HashSet};

use super::archive::{self, Archive};
use super::context::Context;
use super::error::Cause;
use super::input::Input;
use super::{geometry, limits};
use crate::scene::{Instance, Material, Node, Scene};
use assembly::{BuiltObject, Component, ShapeLibrary};
use looks::Destination;
use model::{ModelPart, PlacedObject};
use slicer::{Plate, Project};
use xml::Next;

pub(super) fn read(input: Input, context: &mut Context) -> Result<Scene, Cause> {
    let bytes = input.whole(context.progress)?;
    let mut archive = Archive::open(&bytes, context.progress)?;
    let root = root_path(&mut archive)?;
    let project = Project::read(&mut archive)?;
    let mut model = ModelPart::read(&mut archive, &root, project.filaments.len() > 1)?;
    context.loaded.unit = Some(model.unit.0);
    let mut build = std::mem::take(&mut model.build);
    if build.is_empty() {
        build = unplaced(&model, &root);
    }
    if build.is_empty() && archive.names().any(|name| name.ends_with(".gcode")) {
        return Err(Cause::NoGeometry(
            "it is a sliced file, with G-code and no mesh; open the project instead",
        ));
    }
    choose_plate(&mut build, &project.plates, context)?;

    let mut scene = Scene::default();
    let mut assembly = ShapeLibrary {
        destination: Destination { archive: &mut archive, scene: &mut scene, context },
        root: root.clone(),
        project,
        parts: HashMap::new(),
        shapes: Vec::new(),
        numbers: HashMap::new(),
    };
    assembly.add_part(&root, model);
    let mut items = Vec::new();
    for item in &build {
        items.push(Component {
            shape: assembly.shape(&item.object, 1)?,
            transform: item.transform,
            filament: 0,
        });
    }
    let ShapeLibrary { shapes, project, .. } = assembly;
    limits::INSTANCES
        .check(items.iter().map(|item| shapes[item.shape].instances).fold(0, u64::saturating_add))?;
    let filaments = place(&shapes, &items, &mut scene, context)?;
    if !project.filaments.is_empty() {
        color_by_filament(&mut scene, &filaments, &project.filaments);
    }
    Ok(scene)
}

fn root_path(archive: &mut Archive) -> Result<String, Cause> {
    let mut root = archive::key("3D/3dmodel.model");
    if archive.has("_rels/.rels") {
        xml::read("_rels/.rels", &archive.read("_rels/.rels")?, archive.progress, |tag| {
            if tag.text("Type").ends_with("/3dmodel") {
                root = archive::key(&tag.text("Target"));
            }
            Ok(Next::Children)
        })?;
    }
    if archive.has(&root) {
        Ok(root)
    } else {
        Err(Cause::Foreign("it is a ZIP archive, but not 3MF; unpack it first"))
    }
}

/// A file with nothing to build still shows its meshes.
fn unplaced(model: &ModelPart, path: &str) -> Vec<PlacedObject> {
    let mut ids: Vec<_> =
        model.objects.iter().filter(|(_, it)| !it.triangles.corners.is_empty()).map(|(&id, _)| id).collect();
    ids.sort_unstable();
    ids.into_iter()
        .map(|id| PlacedObject { object: (path.to_owned(), id), transform: DAffine3::IDENTITY })
        .collect()
}

fn choose_plate(build: &mut Vec<PlacedObject>, plates: &[Plate], context: &mut Context) -> Result<(), Cause> {
    let several_used = plates.iter().filter(|plate| !plate.items.is_empty()).count() > 1;
    let first = plates.iter().position(|plate| !plate.items.is_empty());
    let usual = first.filter(|_| several_used && context.options.one_plate);
    let name = |(plate, number): (&Plate, usize)| match plate.name.as_str() {
        "" => format!("plate {number}"),
        name => name.to_owned(),
    };
    if let Some(chosen) = context.choose_scene(plates.iter().zip(1..).map(name).collect(), usual, "plate")? {
        let (wanted, mut seen): (HashSet<_>, _) = (plates[chosen].items.iter().collect(), HashMap::new());
        build.retain(|&PlacedObject { object: (_, id), .. }| {
            wanted.contains(&(id, *seen.entry(id).and_modify(|earlier| *earlier += 1).or_insert(0)))
        });
    }
    Ok(())
}

/// Each item of the build becomes an object, with a node for each mesh among its components.
/// Gives each instance's filament.
fn place(
    shapes: &[BuiltObject],
    items: &[Component],
    scene: &mut Scene,
    context: &mut Context,
) -> Result<Vec<u32>, Cause> {
    let (mut transforms, mut filaments) = (Vec::new(), Vec::new());
    for (&item, number) in items.iter().zip(1..) {
        let (object, instances_before) = (scene.objects.len(), scene.instances.len());
        let mut stack = vec![Component { filament: shapes[item.shape].filament.max(1), ..item }];
        while let Some(outer) = stack.pop() {
            let shape = &shapes[outer.shape];
            stack.extend(shape.components.iter().rev().map(|inner| Component {
                shape: inner.shape,
                transform: outer.transform * inner.transform,
                filament: if inner.filament == 0 { outer.filament } else { inner.filament },
            }));
            if !shape.meshes.is_empty() {
                context.count(shape.counts)?;
                let node = transforms.len();
                transforms
                    .push((outer.transform * DAffine3::from_translation(shape.origin), shape.meshes.start));
                scene.instances.extend(shape.meshes.clone().map(|mesh| Instance {
                    mesh,
                    node,
                    object,
                    ..Instance::default()
                }));
                filaments.resize(scene.instances.len(), outer.filament);
            }
        }
        if scene.instances.len() > instances_before {
            let name: String = shapes[item.shape].name.chars().take(256).collect();
            scene.objects.push(if name.is_empty() { format!("object {number}") } else { name });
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
    Ok(filaments)
}

/// Gives what has no colour of its own that of its filament. A mesh is copied for each further one.
fn color_by_filament(scene: &mut Scene, filaments: &[u32], colors: &[[u8; 3]]) {
    let Scene { instances, meshes, materials, .. } = scene;
    let is_plain: Vec<_> =
        meshes.iter().map(|mesh| materials[mesh.material] == Material::default()).collect();
    let (mut versions, mut numbers, mut taken) = (HashMap::new(), HashMap::new(), HashSet::new());
    for (instance, &filament) in instances.iter_mut().zip(filaments).filter(|(it, _)| is_plain[it.mesh]) {
        let filament = if filament as usize > colors.len() { 1 } else { filament as usize };
        let material = *numbers.entry(filament).or_insert_with(|| {
            materials.push(Material {
                name: format!("filament {filament}"),
                ..geometry::colored_material(colors[filament - 1])
            });
            materials.len() - 1
        });
        let original = instance.mesh;
        instance.mesh = *versions.entry((original, filament)).or_insert_with(|| {
            let version = if taken.insert(original) { original } else { meshes.len() };
            if version != original {
                meshes.push(meshes[original].clone());
            }
            meshes[version].material = material;
            version
        });
    }
}
