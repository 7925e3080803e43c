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
    /// COLLADA, whose files end in `.dae`.
    Collada,
    /// Autodesk's FBX, text or binary.
    Fbx,
    /// Geomview's Object File Format.
    Off,
    /// A robot, in the Unified Robot Description Format.
    Urdf,
    /// Lidar points in LAS, or compressed as LAZ.
    Las,
    /// The Point Cloud Library's format.
    Pcd,
    /// Laser scans in ASTM E57.
    E57,
    /// NumPy arrays, as NPY or NPZ.
    Npy,
    /// A lidar scan as bare floats, as in the KITTI and nuScenes data sets.
    Kitti,
    /// Points as columns of text: XYZ, PTS or CSV.
    Xyz,
    /// Gaussian splats, in 32 bytes each.
    Splat,
    /// Gaussian splats in Niantic's compressed form.
    Spz,
    /// Gaussian splats in PlayCanvas's pictures, zipped or loose.
    Sog,
    /// STEP, the exchange format of CAD programs.
    Step,
    /// No file: a model that the library makes itself.
    BuiltIn,
}
