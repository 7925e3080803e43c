//! From an FBX mesh to one mesh for each of its materials.

use glam::{Vec2, Vec3};
use hashbrown::HashMap;

use super::convert::vector;
use crate::color::to_byte;
use crate::load::error::Cause;
use crate::load::geometry::{MeshBuilder, PolygonCorner};
use crate::load::limits;
use crate::scene::{Mesh, Morph};

/// The joints of a skin that are used. The one after them holds still.
pub(super) fn clusters(skin: &ufbx::SkinDeformer) -> &[ufbx::Ref<ufbx::SkinCluster>] {
    let all = skin.clusters.as_ref();
    &all[..all.len().min(u16::MAX.into())]
}

/// The channels whose shapes become morph targets, in their order.
pub(super) fn channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| deformer.channels.iter()).map(|channel| &**channel)
}

pub(super) fn read_part(source: &ufbx::Mesh, part: &ufbx::MeshPart) -> Result<Mesh, Cause> {
    let (mut builder, mut vertices) = (MeshBuilder::default(), Vec::new());
    for &face in part.face_indices.iter() {
        let face = source.faces[face as usize];
        let indices = (face.index_begin as usize..).take(face.num_indices as usize);
        vertices.clear();
        vertices.extend(indices.map(|index| builder.vertex(&corner(source, index))));
        builder.polygon(&vertices)?;
    }
    if let Some(skin) = source.skin_deformers.first() {
        let joints = clusters(skin).len() as u32;
        builder.bind(joints as u16, |point| {
            let range = skin
                .vertices
                .get(point)
                .map_or(0..0, |it| it.weight_begin as usize..(it.weight_begin + it.num_weights) as usize);
            skin.weights
                .get(range)
                .unwrap_or_default()
                .iter()
                .map(|it| (it.cluster_index.min(joints) as u16, it.weight as f32))
        });
    }
    limits::MOVING_VERTICES.check(channels(source).count() * builder.points.len() / 8)?;
    for channel in channels(source) {
        let shape = channel
            .target_shape
            .iter()
            .flat_map(|it| it.offset_vertices.iter().zip(it.position_offsets.iter()));
        let offsets: HashMap<_, _> = shape.collect();
        let positions = builder
            .points
            .iter()
            .map(|point| offsets.get(point).map_or(Vec3::ZERO, |&&it| vector(it)))
            .collect();
        builder.mesh.morphs.push(Morph { positions, normals: Vec::new() });
    }
    Ok(builder.finish())
}

fn corner(mesh: &ufbx::Mesh, index: usize) -> PolygonCorner {
    /// An index that is out of range in the file is out of range here.
    fn get<T: Copy + Default>(exists: bool, values: &[T], indices: &[u32], index: usize) -> Option<T> {
        exists
            .then(|| indices.get(index).and_then(|&it| values.get(it as usize)).copied().unwrap_or_default())
    }
    let (positions, normals, uvs, colors) =
        (&mesh.vertex_position, &mesh.vertex_normal, &mesh.vertex_uv, &mesh.vertex_color);
    PolygonCorner {
        point: mesh.vertex_indices[index],
        position: get(true, &positions.values, &positions.indices, index).map_or(Vec3::ZERO, vector),
        normal: get(normals.exists, &normals.values, &normals.indices, index).map(vector),
        uv: get(uvs.exists, &uvs.values, &uvs.indices, index).map(|it| Vec2::new(it.x as f32, it.y as f32)),
        color: get(colors.exists, &colors.values, &colors.indices, index)
            .map(|it| [it.x, it.y, it.z, 1.0].map(|it| to_byte(it as f32))),
    }
}
