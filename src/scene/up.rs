//! Which way is up.

use glam::{Mat3, Vec3};

/// The axis of a scene that points up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Up {
    /// As in glTF and OBJ.
    #[default]
    Y,
    /// As in STL and 3MF.
    Z,
    /// As in a few scans.
    X,
    /// X points down.
    NegX,
    /// Y points down, as in COLMAP and splat trainers.
    NegY,
    /// Z points down.
    NegZ,
}

impl Up {
    /// The rotation that takes this axis to +Y.
    pub fn upright(self) -> Mat3 {
        let [x, y, z] = Vec3::AXES;
        match self {
            Self::Y => Mat3::IDENTITY,
            Self::Z => Mat3::from_cols(x, -z, y),
            Self::X => Mat3::from_cols(y, -x, z),
            Self::NegX => Mat3::from_cols(-y, x, z),
            Self::NegY => Mat3::from_cols(x, -y, -z),
            Self::NegZ => Mat3::from_cols(x, z, -y),
        }
    }
}
