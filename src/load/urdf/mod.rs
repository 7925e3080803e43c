//! Robots in ROS's Unified Robot Description Format.

mod joints;
mod shapes;
mod solids;
mod values;

use super::context::Context;
use super::error::Cause;
use super::input::Input;
use super::references::FileKind;
use super::{foreign, limits, text, xml};
use crate::scene::{Instance, Material, Scene};
use shapes::{LinkShapes, ReadMesh};

pub(super) fn read(input: Input, context: &mut Context, read_mesh: ReadMesh) -> Result<Scene, Cause> {
    if context.is_within_another {
        return Err(Cause::Unsupported("a robot cannot be another's mesh".into()));
    }
    let bytes = input.whole(context.progress)?;
    let text = text::decode(&bytes);
    let robot = xml::parse(&text, limits::DEPTH.most)?;
    for element in robot.descendants() {
        let file = element.attribute("filename").unwrap_or_default();
        match &*element.name {
            name if name.starts_with("xacro:") || file.contains("$(") => return Err(foreign::xacro()),
            "mesh" => context.mention(file, FileKind::Mesh),
            "texture" => context.mention(file, FileKind::Picture),
            _ => {}
        }
    }

    // Material 0 is for the solids that are given none.
    let mut scene = Scene { materials: vec![Material::default()], ..Scene::default() };
    let links = joints::add_tree(&robot, &mut scene, context)?;
    let mut kind = if context.options.collision { "collision" } else { "visual" };
    if links.iter().all(|link| link.find(kind).is_none()) {
        let other = if context.options.collision { "visual" } else { "collision" };
        context.warn(format!("it has no {kind} shapes, so its {other} shapes are shown"));
        kind = other;
    }
    limits::SOLIDS.check(links.iter().flat_map(|link| link.all(kind)).count())?;
    let mut shapes = LinkShapes::new(&robot, read_mesh);
    for (node, link) in links.into_iter().enumerate() {
        let instances_before = scene.instances.len();
        for shape in link.all(kind) {
            shapes.add(
                shape,
                Instance { node, object: scene.objects.len(), ..Instance::default() },
                &mut scene,
                context,
            )?;
        }
        if scene.instances.len() > instances_before {
            scene.objects.push(scene.hierarchy[node].name.clone());
        }
    }
    drop_unused_meshes(&mut scene);
    Ok(scene)
}

/// Those that were only copied into a material.
fn drop_unused_meshes(scene: &mut Scene) {
    let mut all = std::mem::take(&mut scene.meshes);
    let mut numbers = vec![None; all.len()];
    for instance in &mut scene.instances {
        instance.mesh = *numbers[instance.mesh].get_or_insert_with(|| {
            scene.meshes.push(std::mem::take(&mut all[instance.mesh]));
            scene.meshes.len() - 1
        });
    }
}
