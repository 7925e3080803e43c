//! Draco and meshopt compression, each behind its feature.

use super::schema::Meshopt;
use crate::load::error::Cause;

#[cfg(not(feature = "meshopt"))]
pub(super) fn meshopt(_: &Meshopt, _: &[u8]) -> Result<Vec<u8>, Cause> {
    Err(Cause::lacking("meshopt"))
}

#[cfg(feature = "meshopt")]
pub(super) fn meshopt(view: &Meshopt, packed: &[u8]) -> Result<Vec<u8>, Cause> {
    use super::meshopt::{attributes, sequence, triangles, unfilter};

    let (count, stride) = (view.count, view.byte_stride);
    let narrow = |indices: Vec<u32>| {
        indices.into_iter().flat_map(|it| it.to_le_bytes().into_iter().take(stride)).collect()
    };
    let decoded = match (view.mode.as_str(), stride) {
        ("TRIANGLES", 2 | 4) => triangles(packed, count).map(narrow),
        ("INDICES", 2 | 4) => sequence(packed, count).map(narrow),
        _ => attributes(packed, count, stride)
            .and_then(|mut bytes| unfilter(&view.filter, &mut bytes, stride).map(|()| bytes)),
    };
    decoded.ok_or_else(|| Cause::malformed("bad meshopt data"))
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
