//! What the stages of shading know about samples, and hand on to each other.

use glam::{IVec2, Vec3, Vec4};

use crate::render::camera::Lens;
use crate::render::lanes;
use crate::render::wide::*;

/// Where a block of samples lies, and which of them matter.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// Where the results go; the caller's business.
    pub block: usize,
    pub first_sample: IVec2,
    /// A bit for each lane.
    pub lanes: u64,
}

impl Place {
    #[inline(always)]
    pub fn inside<S: Simd>(&self, simd: S) -> lanes::Mask<S> {
        lanes::Mask::from_bitmask(simd, self.lanes)
    }
}

/// Two numbers for each lane.
pub type Pairs<S> = [Floats<S>; 2];

/// Two blocks of samples, from anywhere, and all that the stages find out about them.
#[derive(Clone, Copy)]
pub struct Fragment<S: Simd> {
    /// Lanes that do not matter repeat one that does, so that every stage can run on all.
    pub places: [Place; 2],
    /// The view-space x and y of the samples where w is 1.
    pub sight: Pairs<S>,
    pub closeness: Floats<S>,
    pub primitives: Words<S>,
    /// The primitives of the first and the last lane, if no lane has another. Their attributes then
    /// need no gathering.
    pub only_two: Option<[u32; 2]>,
    /// A bit for each lane that does not have the first of them.
    pub seconds: u64,

    // From `surface`. Vectors are in the mesh's space, but for `normal`.
    /// Of each lane's primitive or, with `only_two`, of those.
    pub vertices: [Words<S>; 3],
    pub two_vertices: [[u32; 3]; 2],
    /// The barycentric weights of the second and the third corner.
    pub weights: Pairs<S>,
    /// What a step of one column, and of one row, adds to them.
    pub weight_steps: [Pairs<S>; 2],
    /// From the first corner to the other two. Like the steps, they are set only if needed.
    pub edges: [Vectors<S>; 2],
    /// The triangle's normal on the side of the eye, of any length.
    pub face: Vectors<S>,
    /// Negative where the back of the surface shows.
    pub side: Floats<S>,
    /// The unit normal for lighting, in view space.
    pub normal: Vectors<S>,
    /// The unit vector to the eye, in view space.
    pub to_eye: Vectors<S>,

    // From `texture`.
    pub uv: Pairs<S>,
    pub uv_steps: [Pairs<S>; 2],
    pub uv_edges: [Pairs<S>; 2],
    /// The upper left texel of the four to be blended, and the distance to the row below.
    pub texel_places: [Ints<S>; 2],
    pub texel_shares: Pairs<S>,
    pub texel: (Vectors<S>, Floats<S>),

    // From `material`. Lighting then replaces `color`.
    pub color: Vectors<S>,
    pub alpha: Floats<S>,
    pub specular: Vectors<S>,
    pub metallic: Floats<S>,
    pub roughness: Floats<S>,
    /// The shares of the key light and of all other light that arrive.
    pub sun: Floats<S>,
    pub sky: Floats<S>,
    /// Handed from one loop of a reflection model to the next.
    pub terms: [Floats<S>; 3],
}

/// Starts fragments off in one colour and alpha, and in full light.
#[inline(always)]
pub fn fill<S: Simd>(simd: S, fragments: &mut [Fragment<S>], color: Vec4) {
    for fragment in fragments {
        (fragment.color, fragment.alpha) = (Vectors::splat(simd, color.truncate()), splat(simd, color.w));
        (fragment.sun, fragment.sky) = (splat(simd, 1.0), splat(simd, 1.0));
    }
}

impl<S: Simd> Fragment<S> {
    #[inline(always)]
    pub fn w(&self, lens: &Lens) -> Floats<S> {
        if lens.orthographic { splat(self.closeness.simd, 1.0) } else { self.closeness.recip() }
    }

    /// In view space.
    #[inline(always)]
    pub fn position(&self, lens: &Lens) -> Vectors<S> {
        let ([x, y], w) = (self.sight, self.w(lens));
        Vectors::new(x * w, y * w, if lens.orthographic { self.closeness - lens.eye_closeness } else { -w })
    }

    /// With `only_two`, a vertex attribute at one corner of each.
    #[inline(always)]
    pub fn of_both<T: Copy>(&self, attribute: &[T], corner: usize) -> Option<[T; 2]> {
        let [one, other] = &self.two_vertices;
        self.only_two.map(|_| [attribute[one[corner] as usize], attribute[other[corner] as usize]])
    }

    /// Gives each lane the value of its primitive.
    #[inline(always)]
    pub fn either(&self, one: f32, other: f32) -> Floats<S> {
        let simd = self.closeness.simd;
        Mask::from_bitmask(simd, self.seconds).select(splat(simd, other), splat(simd, one))
    }

    /// A vertex attribute at the three corners.
    #[inline(always)]
    pub fn at_corners(&self, attribute: &[Vec3]) -> [Vectors<S>; 3] {
        let mut corners = [self.face; 3];
        if self.only_two.is_some() {
            for (corner, values) in corners.iter_mut().enumerate() {
                let [a, b] = self.two_vertices.map(|vertices| attribute[vertices[corner] as usize]);
                *values = Vectors::new(self.either(a.x, b.x), self.either(a.y, b.y), self.either(a.z, b.z));
            }
        } else {
            let [a, b, c] = self.vertices;
            corners = [gather_threes(attribute, a), gather_threes(attribute, b), gather_threes(attribute, c)];
        }
        corners
    }

    /// Blends the values at the three corners.
    #[inline(always)]
    pub fn interpolate(&self, a: Floats<S>, b: Floats<S>, c: Floats<S>) -> Floats<S> {
        (c - a).mul_add(self.weights[1], (b - a).mul_add(self.weights[0], a))
    }

    /// Each block's red, green, blue and alpha. The colour is clipped to white first, so that a glint
    /// cannot outweigh the other samples of its pixel.
    #[inline(always)]
    pub fn premultiplied(&self) -> [[lanes::Floats<S>; 4]; 2] {
        let (Vectors { x, y, z }, alpha) = (self.color, self.alpha);
        split_channels([x.min(1.0) * alpha, y.min(1.0) * alpha, z.min(1.0) * alpha, alpha])
    }

    #[inline(always)]
    pub fn blank(simd: S) -> Self {
        let zero = splat(simd, 0.0);
        let (pair, vector) = ([zero; 2], Vectors::grey(zero));
        Self {
            places: [Place::default(); 2],
            sight: pair,
            closeness: zero,
            primitives: zero.bitcast(),
            only_two: None,
            seconds: 0,
            vertices: [zero.bitcast(); 3],
            two_vertices: [[0; 3]; 2],
            weights: pair,
            weight_steps: [pair; 2],
            edges: [vector; 2],
            face: vector,
            side: zero,
            normal: vector,
            to_eye: vector,
            uv: pair,
            uv_steps: [pair; 2],
            uv_edges: [pair; 2],
            texel_places: [zero.bitcast(); 2],
            texel_shares: pair,
            texel: (vector, zero),
            color: vector,
            alpha: zero,
            specular: vector,
            metallic: zero,
            roughness: zero,
            sun: zero,
            sky: zero,
            terms: [zero; 3],
        }
    }
}
