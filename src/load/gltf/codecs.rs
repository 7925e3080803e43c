//! Draco and meshopt compression, each behind its feature.

use super::schema::Meshopt;
use crate::load::error::Cause;

#[cfg(not(feature = "meshopt"))]
pub(super) fn meshopt(_: &Meshopt, _: &[u8]) -> Result<Vec<u8>, Cause> {
    Err(Cause::lacking("meshopt"))
}

#[cfg(feature = "meshopt")]
pub(super) fn meshopt(view: &Meshopt, packed: &[u8]) -> Result<Vec<u8>, Cause> {
    use meshoptimizer_rs::{Workspace, codec};

    let (count, stride, workspace) = (view.count, view.byte_stride, &mut Workspace::default());
    let decoded = match view.mode.as_str() {
        "TRIANGLES" => codec::decode_index_buffer(count, stride, packed, workspace),
        "INDICES" => codec::decode_index_sequence(count, stride, packed, workspace),
        _ => codec::decode_vertex_buffer(count, stride, packed, workspace),
    };
    let filtered = decoded.and_then(|mut bytes| {
        match view.filter.as_str() {
            "OCTAHEDRAL" => codec::decode_filter_oct(&mut bytes, count, stride, workspace)?,
            "QUATERNION" => codec::decode_filter_quat(&mut bytes, count, stride, workspace)?,
            "EXPONENTIAL" => codec::decode_filter_exp(&mut bytes, count, stride, workspace)?,
            "COLOR" => codec::decode_filter_color(&mut bytes, count, stride, workspace)?,
            _ => {}
        }
        Ok(bytes)
    });
    filtered.map_err(|error| Cause::Malformed(format!("bad meshopt data: {error}")))
}

/// A primitive that Draco has unpacked.
#[cfg(feature = "draco")]
pub(super) struct Draco(draco_core::Mesh);

#[cfg(feature = "draco")]
impl Draco {
    /// It may have at `most` so many vertices, and as many triangles.
    pub fn decode(packed: &[u8], most: usize) -> Result<Self, Cause> {
        let mut limits = draco_core::DecodeLimits::default();
        (limits.max_points, limits.max_faces) = (most as u64, most as u64);
        limits.max_decoded_bytes = most as u64 * 256;
        let mut buffer = draco_core::DecoderBuffer::new(packed).with_limits(limits);
        let mut mesh = draco_core::Mesh::new();
        let decoded = draco_core::MeshDecoder::new().decode(&mut buffer, &mut mesh);
        decoded.map_err(|error| Cause::Malformed(format!("bad Draco data: {error}")))?;
        Ok(Self(mesh))
    }

    pub fn vertex_count(&self) -> usize {
        self.0.num_points()
    }

    pub fn indices(&self) -> Vec<u32> {
        self.0.faces().as_flattened().iter().map(|point| point.0).collect()
    }

    /// The stored numbers of an attribute, `width` for each vertex.
    pub fn attribute(&self, id: usize, width: usize) -> Option<Vec<f32>> {
        Some(self.0.attribute_by_unique_id(id.try_into().ok()?)?.read_f32s(self.vertex_count(), width))
    }
}

#[cfg(not(feature = "draco"))]
pub(super) enum Draco {}

#[cfg(not(feature = "draco"))]
impl Draco {
    pub fn decode(_: &[u8], _: usize) -> Result<Self, Cause> {
        Err(Cause::lacking("draco"))
    }

    pub fn vertex_count(&self) -> usize {
        match *self {}
    }

    pub fn indices(&self) -> Vec<u32> {
        match *self {}
    }

    pub fn attribute(&self, _: usize, _: usize) -> Option<Vec<f32>> {
        match *self {}
    }
}
