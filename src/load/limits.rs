//! The most that a file may hold. Each is checked before memory is reserved for it.

use super::error::Cause;

/// The most of something that is accepted.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// What is counted.
    pub what: &'static str,
    /// How many there may be.
    pub most: u64,
}

impl Limit {
    pub(super) fn check(self, count: impl TryInto<u64>) -> Result<(), Cause> {
        match count.try_into() {
            Ok(count) if count <= self.most => Ok(()),
            _ => Err(self.exceeded()),
        }
    }

    pub(super) fn exceeded(self) -> Cause {
        Cause::TooLarge { what: self.what, limit: self.most }
    }
}

/// Triangles, counting every instance.
pub const TRIANGLES: Limit = Limit { what: "triangles", most: 250_000_000 };
/// Vertices, counting every instance.
pub const VERTICES: Limit = Limit { what: "vertices", most: 500_000_000 };
/// Vertices that skins and morph targets move, counting every instance, and again for every eight
/// targets. Each instance has a copy of its own, which every frame makes anew.
pub const MOVING_VERTICES: Limit =
    Limit { what: "vertices that skins and morph targets move", most: 30_000_000 };
/// The meshes and simple solids of a robot. A few bytes of text make a sphere of 100 kB.
pub const SOLIDS: Limit = Limit { what: "shapes in a robot", most: 20_000 };
/// Gaussian splats.
pub const SPLATS: Limit = Limit { what: "splats", most: 50_000_000 };
/// Values that a file gives to each vertex.
pub const FIELDS: Limit = Limit { what: "values at a vertex", most: 4096 };
/// Corners of one polygon. Cutting up a tangled one takes time by their square.
pub const CORNERS: Limit = Limit { what: "corners in a polygon", most: 30_000 };
/// The degree of a B-spline in a STEP file.
pub const SPLINE_DEGREE: Limit = Limit { what: "as a spline's degree", most: 25 };
/// The work of meshing a STEP file, beyond three billion steps of about a nanosecond.
pub const STEP_WORK: Limit = Limit { what: "steps of meshing for each byte", most: 5000 };
/// Placed meshes, and likewise nodes.
pub const INSTANCES: Limit = Limit { what: "instances", most: 2_000_000 };
/// Levels of nodes or components inside each other.
pub const DEPTH: Limit = Limit { what: "levels of nodes", most: 1024 };
/// The width or height of an image.
pub const TEXTURE_SIDE: Limit = Limit { what: "pixels along a texture's side", most: 16_384 };
/// The pixels of all of a model's images.
pub const TEXELS: Limit = Limit { what: "pixels in all textures", most: 1 << 31 };
/// The pixels of a panorama.
pub const PANORAMA_PIXELS: Limit = Limit { what: "pixels in a panorama", most: 16_384 * 8192 };
/// The size of a file, also after unpacking.
pub const BYTES: Limit = Limit { what: "bytes, unpacked", most: 1 << 33 };
/// How many times larger than a compressed file its content may be, beyond [`ALWAYS_UNPACKED`].
/// Models pack 3 to 20 times; only a file made to fill memory packs hundreds of times.
pub const EXPANSION: Limit = Limit { what: "times the packed size, unpacked", most: 200 };
/// The bytes that any file may unpack to.
pub const ALWAYS_UNPACKED: u64 = 64 << 20;

/// Checks what `packed` bytes of a file have grown to.
pub(super) fn check_unpacked(packed: usize, unpacked: u64) -> Result<(), Cause> {
    BYTES.check(unpacked)?;
    EXPANSION.check(unpacked.saturating_sub(ALWAYS_UNPACKED) / packed.max(1) as u64)
}
