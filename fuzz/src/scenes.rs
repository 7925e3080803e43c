//! Scenes that are valid, but whose numbers may be anything.

use std::sync::Arc;

use rastty::glam::{Affine2, Mat4, Quat, Vec3};
use rastty::scene::*;

use crate::Choices;

const NODES: usize = 4;
const JOINTS: usize = 2;
const TETRAHEDRON: [[u32; 3]; 4] = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];

pub fn scene(any: &mut Choices) -> Scene {
    let mut scene = Scene { up: any.among(&[Up::Y, Up::Z, Up::NegX]), ..Scene::default() };
    for _ in 0..=any.below(3) {
        scene.add("part", mesh(any), any.sometimes(material).unwrap_or_default());
    }
    scene.nodes = (0..NODES).map(|index| node(any, index)).collect();
    let meshes = scene.meshes.len();
    scene.instances.extend(any.up_to(3, |any| Instance {
        mesh: any.below(meshes),
        node: any.below(NODES),
        object: any.below(meshes),
        facing: any.among(&[Facing::Fixed, Facing::Fixed, Facing::Upright, Facing::Camera]),
        skin: any.sometimes(|_| 0),
        weights: any.up_to(2, Choices::number),
    }));
    let joint = |any: &mut Choices| Joint { node: any.below(NODES), inverse_bind: transform(any) };
    scene.skins.push(Skin { joints: any.list(JOINTS, joint) });
    let [width, height] = [1 + any.below(5), 1 + any.below(5)];
    let texels = any.list(width * height, Choices::bytes);
    scene.images.push(Image { name: String::new(), width, height, texels }.into());
    scene.clips.extend(any.sometimes(clip));
    scene.joints.extend(any.sometimes(robot_joint));
    scene.rig = any.sometimes(rig).unwrap_or_default();
    scene.origin = any.sometimes(Choices::vec3).unwrap_or_default().as_dvec3();
    scene.frame = any.sometimes(|any| Bounds { min: any.vec3(), max: any.vec3() });
    scene.fog = any.sometimes(|any| Fog { color: any.vec3(), end: any.number() });
    scene.overlays.extend(any.sometimes(|any| Overlay {
        texture: texture(any),
        min: any.vec2(),
        max: any.vec2(),
        keep_aspect: any.one_in(2),
        opacity: any.number(),
    }));
    scene.validate().unwrap();
    scene
}

fn mesh(any: &mut Choices) -> Mesh {
    let count = 4 + any.below(9);
    let mut mesh = Mesh { positions: any.list(count, Choices::vec3), ..Mesh::default() };
    let vertex = move |any: &mut Choices| any.below(count) as u32;
    // Closed surfaces reach most of `check`.
    for corners in any.up_to(3, |any| [0; 4].map(|_| vertex(any))) {
        mesh.triangles.extend(TETRAHEDRON.map(|face| face.map(|corner| corners[corner as usize])));
    }
    let [a, b] = [0; 2].map(|_| any.sometimes(|any| any.up_to(8, |any| [0; 3].map(|_| vertex(any)))));
    mesh.triangles.extend(a.unwrap_or_default());
    mesh.degenerate = b.unwrap_or_default();
    [mesh.lines, mesh.feature_edges] = [0; 2]
        .map(|_| any.sometimes(|any| any.up_to(4, |any| [vertex(any), vertex(any)])).unwrap_or_default());
    mesh.points = any.sometimes(|any| any.up_to(8, vertex)).unwrap_or_default();
    mesh.diagonals = attribute(any, mesh.triangles.len(), |any| any.below(8) as u8);
    mesh.normals = attribute(any, count, Choices::vec3);
    mesh.tangents = attribute(any, count, Choices::vec4);
    mesh.uvs = [0; 2].map(|_| attribute(any, count, Choices::vec2));
    mesh.colors = attribute(any, count, Choices::bytes);
    mesh.fields.extend(any.sometimes(|any| Field {
        name: any.among(&["class", "intensity"]).into(),
        values: any.list(count, Choices::number),
        offset: any.number().into(),
        labels: any.up_to(2, |_| "label".into()),
    }));
    let influence = |any: &mut Choices| Influence {
        joints: [0; 4].map(|_| any.below(JOINTS) as u16),
        weights: any.vec4().into(),
    };
    mesh.influences.extend(any.sometimes(|any| any.list(count, influence)));
    mesh.morphs.extend(any.sometimes(|any| Morph {
        positions: any.list(count, Choices::vec3),
        normals: attribute(any, count, Choices::vec3),
    }));
    mesh.splats = any.sometimes(|any| splats(any, count)).unwrap_or_default();
    mesh
}

fn attribute<T>(any: &mut Choices, length: usize, make: fn(&mut Choices) -> T) -> Vec<T> {
    any.sometimes(|any| any.list(length, make)).unwrap_or_default()
}

fn splats(any: &mut Choices, count: usize) -> Splats {
    let mut splats = Splats { degree: any.below(5), harmonic_step: any.number(), ..Splats::default() };
    splats.harmonics = vec![any.bytes().map(u8::cast_signed); count * splats.coefficients()];
    splats.gaussians = any.list(count, |any| Gaussian {
        scale: any.vec3().into(),
        rotation: [0; 4].map(|_| (any.number() * 1e4) as i16),
        color: any.vec3().into(),
        opacity: any.number(),
    });
    splats
}

fn material(any: &mut Choices) -> Material {
    let cutout = Alpha::Cutout(any.number());
    Material {
        alpha: any.among(&[Alpha::Opaque, Alpha::Blend, Alpha::FromTexture, cutout]),
        lighting: any.among(&[Lighting::BlinnPhong, Lighting::MetallicRoughness, Lighting::Unlit]),
        single_sided: any.one_in(2),
        color: any.vec4(),
        emissive: any.vec3(),
        sheen: any.vec3(),
        shininess: any.number(),
        metallic: any.number(),
        roughness: any.number(),
        normal_scale: any.number(),
        ior: any.number(),
        transmission: any.number(),
        clearcoat: any.number(),
        clearcoat_roughness: any.number(),
        sheen_roughness: any.number(),
        color_map: any.sometimes(texture),
        normal_map: any.sometimes(texture),
        metallic_roughness_map: any.sometimes(texture),
        occlusion_map: any.sometimes(texture),
        transmission_map: any.sometimes(texture),
        ..Material::default()
    }
}

fn texture(any: &mut Choices) -> Texture {
    let transform = any.sometimes(|any| Affine2::from_cols(any.vec2(), any.vec2(), any.vec2()));
    Texture {
        uv_set: any.below(2),
        transform: transform.unwrap_or_default(),
        wrap: [0; 2].map(|_| any.among(&[Wrap::Repeat, Wrap::Mirror, Wrap::Clamp])),
        crisp: any.one_in(2),
        frames: any.among(&[1, 1, 2, 7, u32::MAX]),
        frames_per_second: any.number(),
        ..Texture::new(0)
    }
}

fn transform(any: &mut Choices) -> Mat4 {
    match any.below(8) {
        ..4 => Mat4::IDENTITY,
        4 => Mat4::from_translation(any.vec3()),
        5 => Mat4::from_scale(Vec3::splat(any.number())),
        6 => Mat4::from_scale(any.vec3()) * Mat4::from_rotation_y(any.number()),
        _ => Mat4::from_cols(any.vec4(), any.vec4(), any.vec4(), any.vec4()),
    }
}

fn node(any: &mut Choices, index: usize) -> Node {
    Node { parent: index.checked_sub(any.below(8) + 1), transform: transform(any) }
}

fn curve<T>(any: &mut Choices, value: fn(&mut Choices) -> T) -> Curve<T> {
    let (interpolation, per_key) =
        any.among(&[(Interpolation::Step, 1), (Interpolation::Linear, 1), (Interpolation::Cubic, 3)]);
    let keys = 1 + any.below(3);
    let times = any.list(keys, Choices::number).into();
    Curve { times, values: any.list(keys * per_key, value).into(), interpolation }
}

fn clip(any: &mut Choices) -> Clip {
    let rotation = |any: &mut Choices| Quat::from_vec4(any.vec4());
    let track = Track {
        node: any.below(NODES),
        motion: Some((curve(any, Choices::vec3), curve(any, rotation), curve(any, Choices::vec3))),
        weights: any.up_to(2, |any| curve(any, Choices::number)),
    };
    Clip { name: String::new(), duration: any.number().abs().min(f32::MAX), tracks: vec![track] }
}

fn robot_joint(any: &mut Choices) -> RobotJoint {
    RobotJoint {
        name: String::new(),
        node: any.below(NODES),
        kind: any.among(&[JointKind::Revolute, JointKind::Prismatic]),
        axis: any.vec3(),
        limits: any.number()..=any.number(),
        value: any.number(),
        mimic: any.sometimes(|any| Mimic { leader: 0, multiplier: any.number(), offset: any.number() }),
    }
}

fn rig(any: &mut Choices) -> Rig {
    let lights = any.up_to(3, |any| {
        let (node, spot) =
            (Mount::Node(any.below(NODES)), LightKind::Spot { inner: any.number(), outer: any.number() });
        Light {
            mount: any.among(&[Mount::Key, node]),
            kind: any.among(&[LightKind::Directional, LightKind::Point, spot]),
            color: any.vec3(),
            range: any.number(),
            ..Light::default()
        }
    });
    let environment = if any.one_in(16) {
        let [width, height] = [any.below(4), any.below(4)];
        let texels = any.list(width * height, Choices::vec3);
        Environment::Panorama(Arc::new(Panorama { width, height, texels }))
    } else {
        Environment::Studio(any.number())
    };
    Rig { lights, environment }
}
