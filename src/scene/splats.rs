//! Gaussian splats, as in Kerbl et al., "3D Gaussian Splatting for Real-Time Radiance Field
//! Rendering" (2023).

/// One Gaussian for each of a mesh's positions, or none at all.
#[derive(Clone, Debug, Default)]
pub struct Splats {
    /// Empty, or as long as [`Mesh::positions`](super::Mesh::positions).
    pub gaussians: Vec<Gaussian>,
    /// The highest degree of the spherical harmonics, 0 to 3.
    pub degree: usize,
    /// For each Gaussian, red, green and blue of each of its [`Splats::coefficients`], in the
    /// trainers' order and for directions in the mesh's space.
    pub harmonics: Vec<[i8; 3]>,
    /// What a step of one in `harmonics` is worth.
    pub harmonic_step: f32,
}

impl Splats {
    /// How many harmonics each Gaussian has beyond the constant one: 0, 3, 8 or 15.
    pub fn coefficients(&self) -> usize {
        (self.degree.min(3) + 1).pow(2) - 1
    }
}

/// The shape and the colour of one splat.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gaussian {
    /// The standard deviation along each of its own axes.
    pub scale: [f32; 3],
    /// The quaternion (x, y, z, w) from those axes to the mesh's, of any length.
    pub rotation: [i16; 4],
    /// The constant term in display values, about 0 to 1: 0.5 + 0.2821 times a trainer's `f_dc`.
    pub color: [f32; 3],
    /// Alpha at its centre, 0 to 1.
    pub opacity: f32,
}
