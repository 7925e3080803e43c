//! The formats that can be read.

/// A file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Wavefront OBJ, with MTL.
    Obj,
    /// STL, text or binary.
    Stl,
    /// The Stanford polygon format, text or binary.
    Ply,
    /// glTF 2, as JSON or GLB.
    Gltf,
    /// The 3D Manufacturing Format.
    ThreeMf,
    /// Gaussian splats, in 32 bytes each.
    Splat,
    /// Gaussian splats in Niantic's compressed form.
    Spz,
    /// Gaussian splats in PlayCanvas's pictures, zipped or loose.
    Sog,
    /// No file: a model that the library makes itself.
    BuiltIn,
}
