//! FBX, text or binary, through ufbx: in metres, with Y up.

mod animation;
mod convert;
mod materials;
mod meshes;

use glam::Mat4;
use hashbrown::HashMap;
use ufbx::{CoordinateAxes, ErrorType};

use super::context::Context;
use super::error::Cause;
use super::input::Input;
use super::pictures::Pictures;
use super::references::FileKind;
use super::{geometry, limits};
use crate::scene::{
    Instance, Joint, Light, LightKind, Mount, NamedNode, Node, Projection, Scene, SceneCamera, Skin,
};
use convert::{matrix, vector};

pub(super) fn read(input: Input, context: &mut Context) -> Result<Scene, Cause> {
    let bytes = input.whole(context.progress)?;
    let memory = (limits::ALWAYS_UNPACKED + limits::EXPANSION.most * bytes.len() as u64)
        .min(limits::BYTES.most) as usize;
    let source = parse(&bytes, memory, context)?;
    drop(bytes);
    limits::INSTANCES.check(source.nodes.len())?;
    if !source.nurbs_surfaces.is_empty() || !source.nurbs_curves.is_empty() || !source.line_curves.is_empty()
    {
        context.leave_out("its curves and NURBS surfaces are not drawn; export it as polygons");
    }
    for texture in source.textures.iter().filter(|texture| texture.has_file && texture.content.is_empty()) {
        let file = materials::file_of(texture, context);
        context.mention(&file, FileKind::Picture);
    }

    let mut scene = Scene::default();
    let (numbers, shown) = add_nodes(&source, &mut scene);
    add_meshes(&shown, &numbers, &mut scene, context)?;
    scene.clips = animation::clips(&source, &numbers, memory).unwrap_or_else(|cause| {
        context.warn(format!("the animations are left out: {cause}"));
        Vec::new()
    });
    Ok(scene)
}

fn parse(bytes: &[u8], memory: usize, context: &Context) -> Result<ufbx::SceneRoot, Cause> {
    let allocator = || ufbx::AllocatorOpts { memory_limit: memory, ..Default::default() };
    let report = |it: &ufbx::Progress| match context.progress.report(
        super::progress::PARSING,
        it.bytes_read as usize,
        bytes.len(),
    ) {
        Ok(()) => ufbx::ProgressResult::Continue,
        Err(_) => ufbx::ProgressResult::Cancel,
    };
    let options = ufbx::LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        file_format: ufbx::FileFormat::Fbx,
        progress_cb: ufbx::ProgressCb::Ref(&report),
        node_depth_limit: limits::DEPTH.most as u32,
        target_axes: CoordinateAxes::right_handed_y_up(),
        target_camera_axes: CoordinateAxes::right_handed_y_up(),
        target_light_axes: CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        // Further nodes stand in for what a plain tree of transforms cannot say.
        geometry_transform_handling: ufbx::GeometryTransformHandling::HelperNodes,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        use_blender_pbr_material: true,
        ..Default::default()
    };
    ufbx::load_memory(bytes, options).map_err(|error| match error.type_ {
        ErrorType::TruncatedFile => Cause::Truncated("it ends within an FBX record".into()),
        ErrorType::MemoryLimit => limits::EXPANSION.exceeded(),
        ErrorType::NodeDepthLimit => limits::DEPTH.exceeded(),
        _ => Cause::Malformed(format!("bad FBX data: {}", &*error.description)),
    })
}

/// Gives the scene's number for each of the file's nodes, and those that are not hidden.
fn add_nodes<'a>(source: &'a ufbx::Scene, scene: &mut Scene) -> (Vec<usize>, Vec<&'a ufbx::Node>) {
    let (mut numbers, mut shown) = (vec![0; source.nodes.len()], Vec::new());
    let mut stack = vec![(&*source.root_node, None, None, true)];
    while let Some((source, parent, mut named, is_visible)) = stack.pop() {
        let node = scene.nodes.len();
        numbers[source.element.typed_id as usize] = node;
        scene.nodes.push(Node { parent, transform: matrix(&source.node_to_parent) });
        if !(source.is_root || source.is_geometry_transform_helper || source.is_scale_helper) {
            scene.hierarchy.push(NamedNode { name: source.element.name.to_string(), node, parent: named });
            named = Some(scene.hierarchy.len() - 1);
        }
        let is_visible = is_visible && source.visible;
        if is_visible {
            shown.push(source);
            scene.cameras.extend(source.camera.as_ref().map(|it| camera(it, name_of(source), node)));
            scene.lights.extend(source.light.as_ref().map(|it| light(it, name_of(source), node)));
        }
        stack.extend(source.children.iter().rev().map(|child| (&**child, Some(node), named, is_visible)));
    }
    (numbers, shown)
}

/// A node that ufbx has added goes by the name of the one that it helps.
fn name_of(node: &ufbx::Node) -> String {
    let mut chain = std::iter::successors(Some(node), |node| node.parent.as_deref());
    chain
        .find(|node| !node.element.name.is_empty())
        .map_or_else(String::new, |it| it.element.name.chars().take(256).collect())
}

fn add_meshes(
    shown: &[&ufbx::Node],
    numbers: &[usize],
    scene: &mut Scene,
    context: &mut Context,
) -> Result<(), Cause> {
    let (mut meshes, mut looks, mut pictures) = (HashMap::new(), HashMap::new(), Pictures::new());
    for (holder, source) in shown.iter().filter_map(|node| Some((node, node.mesh.as_ref()?))) {
        context.progress.check()?;
        let (node, object) = (numbers[holder.element.typed_id as usize], scene.objects.len());
        scene.objects.push(name_of(holder));
        let skin = source.skin_deformers.first().map(|skin| {
            let still = Joint { node, inverse_bind: Mat4::IDENTITY };
            let joint = |cluster: &ufbx::Ref<ufbx::SkinCluster>| {
                let inverse_bind = matrix(&cluster.geometry_to_bone);
                cluster.bone_node.as_ref().map_or(still, |bone| Joint {
                    node: numbers[bone.element.typed_id as usize],
                    inverse_bind,
                })
            };
            scene
                .skins
                .push(Skin { joints: meshes::clusters(skin).iter().map(joint).chain([still]).collect() });
            scene.skins.len() - 1
        });
        let weights: Vec<_> = meshes::channels(source).map(|channel| channel.weight as f32).collect();
        for part in source.material_parts.iter().filter(|part| part.num_faces > 0) {
            let material =
                holder.materials.get(part.index as usize).or(source.materials.get(part.index as usize));
            let material_id = material.map(|it| it.element.typed_id);
            let key = (source.element.typed_id, part.index, material_id);
            if !meshes.contains_key(&key) {
                let mut mesh = meshes::read_part(source, part)?;
                let look = material.map(|it| materials::convert(it, &mut pictures, context)).transpose()?;
                geometry::assign_material(
                    &mut mesh,
                    look.as_ref(),
                    material_id,
                    &mut looks,
                    &mut scene.materials,
                );
                meshes.insert(key, scene.meshes.len());
                scene.meshes.push(mesh);
            }
            let mesh = meshes[&key];
            let instance =
                Instance { mesh, node, object, skin, weights: weights.clone(), ..Instance::default() };
            context.add_instance(scene, instance)?;
        }
    }
    scene.images = pictures.finish(context)?;
    Ok(())
}

fn camera(source: &ufbx::Camera, name: String, node: usize) -> SceneCamera {
    let projection = match source.projection_mode {
        ufbx::ProjectionMode::Perspective => {
            Projection::Perspective { fov_degrees: source.field_of_view_deg.y as f32 }
        }
        ufbx::ProjectionMode::Orthographic => {
            Projection::Orthographic { half_height: source.orthographic_size.y as f32 / 2.0 }
        }
    };
    SceneCamera { name, node, projection }
}

fn light(source: &ufbx::Light, name: String, node: usize) -> Light {
    let [inner, outer] =
        [source.inner_angle, source.outer_angle].map(|cone| (cone as f32 / 2.0).to_radians());
    let kind = match source.type_ {
        ufbx::LightType::Directional => LightKind::Directional,
        ufbx::LightType::Spot => LightKind::Spot { inner: inner.min(outer), outer },
        _ => LightKind::Point,
    };
    Light {
        name,
        mount: Mount::Node(node),
        kind,
        color: vector(source.color) * source.intensity as f32,
        range: f32::INFINITY,
    }
}
