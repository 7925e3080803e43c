//! From a glTF primitive to a mesh.

use bytemuck::cast_vec;
use glam::Vec4;

use super::buffers::Buffers;
use super::codecs::Draco;
use super::schema::{GltfAttributes, GltfPrimitive};
use crate::color::{to_byte, to_srgb};
use crate::load::error::Cause;
use crate::load::loaded::Counts;
use crate::load::{geometry, limits, numbers};
use crate::scene::{Influence, Mesh, Morph};

const POINTS: u32 = 0;
const LINES: u32 = 1;
const LINE_LOOP: u32 = 2;
const LINE_STRIP: u32 = 3;
const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// Stands for "no material" in [`Mesh::material`] until the materials are read.
pub(super) const NO_MATERIAL: usize = usize::MAX;

/// The mesh, whose material is still the document's number, and what the file states of it.
pub(super) fn read(data: &Buffers, primitive: &GltfPrimitive) -> Result<(Mesh, Counts), Cause> {
    let mut mesh = Mesh { material: primitive.material.unwrap_or(NO_MATERIAL), ..Mesh::default() };
    let Some(&position) = primitive.attributes.get("POSITION") else { return Ok((mesh, Counts::default())) };
    let (source, indices) = AttributeSource::new(data, primitive, position)?;
    let restart =
        primitive.indices.map_or(Ok(u32::MAX), |indices| data.accessor(indices).map(|it| it.restart()))?;
    assemble(&mut mesh, primitive.mode.unwrap_or(TRIANGLES), indices, restart, source.count)?;

    mesh.positions = cast_vec(source.read::<3>("POSITION", false)?);
    mesh.normals = cast_vec(source.read::<3>("NORMAL", true)?);
    let material = data.document.materials.get(mesh.material);
    for (uvs, set) in mesh.uvs.iter_mut().zip(material.map_or([0, 1], |material| material.uv_sets())) {
        *uvs = cast_vec(source.read::<2>(&format!("TEXCOORD_{set}"), false)?);
    }
    if material.is_some_and(|material| material.normal_texture.is_some()) && !mesh.normals.is_empty() {
        mesh.tangents = source.read("TANGENT", true)?.into_iter().map(Vec4::from).collect();
    }
    mesh.colors = source.colors()?;
    mesh.influences = source.influences()?;
    mesh.morphs = primitive.targets.iter().map(|target| source.morph(target)).collect::<Result<_, _>>()?;
    let in_range = |list: &&[u32]| list.iter().all(|&index| (index as usize) < mesh.positions.len());
    if !mesh.drawn_indices().iter().all(in_range) {
        return Err(Cause::malformed("a primitive refers to a vertex that it does not have"));
    }

    let counts = Counts::of(&mesh);
    // Without normals, the specification asks for flat shading.
    let all_have_area = !mesh.normals.is_empty() && geometry::complete_normals(&mut mesh, &[], true);
    geometry::drop_degenerate(&mut mesh, all_have_area);
    Ok((mesh, counts))
}

fn assemble(
    mesh: &mut Mesh,
    mode: u32,
    indices: Vec<u32>,
    restart: u32,
    vertices: usize,
) -> Result<(), Cause> {
    let runs =
        || indices.split(|&index| index == restart && index as usize >= vertices).filter(|run| run.len() > 1);
    match mode {
        POINTS => mesh.points = indices,
        LINES => mesh.lines = numbers::regroup(indices),
        LINE_LOOP | LINE_STRIP => runs().for_each(|run| {
            mesh.lines.extend(run.windows(2).map(|pair| [pair[0], pair[1]]));
            mesh.lines.extend((mode == LINE_LOOP).then(|| [run[run.len() - 1], run[0]]));
        }),
        TRIANGLES => mesh.triangles = numbers::regroup(indices),
        TRIANGLE_STRIP => mesh.triangles.extend(runs().flat_map(geometry::strip)),
        TRIANGLE_FAN => {
            mesh.triangles
                .extend(runs().flat_map(|run| run[1..].windows(2).map(|pair| [run[0], pair[0], pair[1]])));
        }
        _ => return Err(Cause::Malformed(format!("a primitive has the unknown mode {mode}"))),
    }
    Ok(())
}

/// Where a primitive's attributes come from.
struct AttributeSource<'a> {
    data: &'a Buffers<'a>,
    primitive: &'a GltfPrimitive,
    draco: Option<Draco>,
    /// The vertices that are used, where many primitives share one long list.
    picks: Option<Vec<u32>>,
    count: usize,
}

impl<'a> AttributeSource<'a> {
    /// Also gives the indices.
    fn new(
        data: &'a Buffers<'a>,
        primitive: &'a GltfPrimitive,
        position: usize,
    ) -> Result<(Self, Vec<u32>), Cause> {
        let count = data.accessor(position)?.count;
        let index_count =
            primitive.indices.map_or(Ok(count), |indices| data.accessor(indices).map(|it| it.count))?;
        limits::VERTICES.check(count)?;
        let mut source = Self { data, primitive, draco: None, picks: None, count };
        if let Some(packed) = &primitive.extensions.draco {
            // Some exporters state the counts from before compression, which splits vertices.
            let most = count.max(index_count).saturating_mul(3).saturating_add(1024);
            data.spend(most, 2)?;
            let draco = Draco::decode(data.view(packed.buffer_view)?, most)?;
            source.count = draco.vertex_count();
            let is_cloud = primitive.mode == Some(POINTS);
            let indices = if is_cloud { (0..source.count as u32).collect() } else { draco.indices() };
            source.draco = Some(draco);
            return Ok((source, indices));
        }
        let Some(accessor) = primitive.indices else {
            data.spend(count, size_of::<u32>())?;
            return Ok((source, (0..count as u32).collect()));
        };
        let mut indices = data.stored::<u32, 1>(accessor, None)?.into_flattened();
        if count > indices.len() && indices.iter().all(|&index| (index as usize) < count) {
            let mut picks = indices.clone();
            picks.sort_unstable();
            picks.dedup();
            indices.iter_mut().for_each(|index| *index = picks.partition_point(|pick| pick < index) as u32);
            (source.count, source.picks) = (picks.len(), Some(picks));
        }
        Ok((source, indices))
    }

    /// An attribute for every vertex, or nothing. A `fraction` is one whether or not it says so.
    fn read<const N: usize>(&self, name: &str, fraction: bool) -> Result<Vec<[f32; N]>, Cause> {
        let packed = self.primitive.extensions.draco.as_ref().and_then(|draco| draco.attributes.get(name));
        self.read_from(&self.primitive.attributes, name, packed.copied(), fraction)
    }

    fn read_from<const N: usize>(
        &self,
        attributes: &GltfAttributes,
        name: &str,
        draco_id: Option<usize>,
        fraction: bool,
    ) -> Result<Vec<[f32; N]>, Cause> {
        let Some(&index) = attributes.get(name) else { return Ok(Vec::new()) };
        let accessor = self.data.accessor(index)?;
        let mut values = match self.draco.as_ref().zip(draco_id) {
            Some((draco, id)) => {
                self.data.spend(self.count, size_of::<[f32; N]>())?;
                draco.attribute(id, N).unwrap_or_default().as_chunks().0.to_vec()
            }
            None => self.data.stored(index, self.picks.as_deref())?,
        };
        if values.len() < self.count {
            return Err(Cause::Malformed(format!("a primitive's {name} is shorter than its positions")));
        }
        values.truncate(self.count);
        if accessor.normalized || fraction {
            accessor.normalize(values.as_flattened_mut());
        }
        Ok(values)
    }

    fn colors(&self) -> Result<Vec<[u8; 4]>, Cause> {
        let Some(&index) = self.primitive.attributes.get("COLOR_0") else { return Ok(Vec::new()) };
        let has_alpha = self.data.accessor(index)?.width() == 4;
        let encode =
            |[r, g, b, a]: [f32; 4]| [to_srgb(r), to_srgb(g), to_srgb(b), if has_alpha { a } else { 1.0 }];
        Ok(self.read("COLOR_0", true)?.into_iter().map(|color| encode(color).map(to_byte)).collect())
    }

    fn influences(&self) -> Result<Vec<Vec<Influence>>, Cause> {
        let mut sets: Vec<Vec<Influence>> = Vec::new();
        loop {
            let joints = self.read::<4>(&format!("JOINTS_{}", sets.len()), false)?;
            let weights = self.read::<4>(&format!("WEIGHTS_{}", sets.len()), true)?;
            if joints.is_empty() || weights.is_empty() {
                break;
            }
            // The number of a joint that has no weight is often left as rubbish.
            let influence = |(joints, weights): ([f32; 4], [f32; 4])| Influence {
                joints: std::array::from_fn(|i| if weights[i] > 0.0 { joints[i] as u16 } else { 0 }),
                weights: weights.map(|weight| weight.max(0.0)),
            };
            sets.push(joints.into_iter().zip(weights).map(influence).collect());
        }
        for vertex in 0..sets.first().map_or(0, Vec::len) {
            let sum: f32 = sets.iter().flat_map(|set| set[vertex].weights).sum();
            if sum > 0.0 {
                sets.iter_mut().flat_map(|set| &mut set[vertex].weights).for_each(|weight| *weight /= sum);
            } else {
                sets[0][vertex].weights[0] = 1.0;
            }
        }
        Ok(sets)
    }

    fn morph(&self, target: &GltfAttributes) -> Result<Morph, Cause> {
        let offsets = |name| self.read_from::<3>(target, name, None, false).map(cast_vec);
        Ok(Morph { positions: offsets("POSITION")?, normals: offsets("NORMAL")? })
    }
}
