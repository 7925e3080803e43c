//! Visible samples on their way through shading.
//!
//! Each stage is a short loop over a batch that shares one material. That keeps the choices out of
//! the loops, and lets the processor overlap the slow divisions of neighbouring blocks.

use glam::IVec2;

use crate::render::lanes::*;
use crate::render::raster::draws::{self, CAP, Draw, GROUND};

/// A block of samples as the rasterizer left it.
pub struct Covered<S: Simd> {
    /// Where the results go; the caller's business.
    pub block: usize,
    pub first_sample: IVec2,
    pub inside: Mask<S>,
    pub closeness: Floats<S>,
    pub ids: Words<S>,
}

/// Two numbers for each lane.
pub type Pairs<S> = [Floats<S>; 2];

/// A block of samples and all that the stages find out about them.
#[derive(Clone, Copy)]
pub struct Fragment<S: Simd> {
    pub block: usize,
    pub first_sample: IVec2,
    /// The lanes that matter. The others repeat one that does, so that every stage can run on all.
    pub inside: Mask<S>,
    pub closeness: Floats<S>,
    pub primitives: [u32; LANES],
    /// All lanes have the same primitive.
    pub is_uniform: bool,

    // From `surface`. Vectors are in the mesh's space, but for `normal`.
    pub vertices: [[u32; LANES]; 3],
    /// The barycentric weights of the second and the third corner.
    pub weights: Pairs<S>,
    /// What a step of one column, and of one row, adds to them.
    pub weight_steps: [Pairs<S>; 2],
    /// From the first corner to the other two.
    pub edges: [Vectors<S>; 2],
    /// The triangle's normal on the side of the eye, of any length.
    pub face: Vectors<S>,
    /// Negative where the back of the surface shows.
    pub side: Floats<S>,
    /// The unit normal for lighting, in view space.
    pub normal: Vectors<S>,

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
}

/// What a batch shows.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Mesh(&'a Draw),
    Cap,
    Ground,
}

const CAPACITY: usize = 16;

pub struct Batch<'a, S: Simd> {
    draws: &'a [Draw],
    pub subject: Subject<'a>,
    first_id: u32,
    ids: u32,
    len: usize,
    fragments: [Fragment<S>; CAPACITY],
}

impl<'a, S: Simd> Batch<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, draws: &'a [Draw]) -> Self {
        let fragments = [Fragment::blank(simd); CAPACITY];
        Self { draws, subject: Subject::Cap, first_id: 0, ids: 0, len: 0, fragments }
    }

    /// Takes lanes out of `covered`. If it returns false some are left, and it has to be drained.
    #[inline(always)]
    pub fn take(&mut self, covered: &mut Covered<S>) -> bool {
        if self.len == 0
            && !self.adopt(covered.ids[covered.inside.to_bitmask().trailing_zeros() as usize % LANES])
        {
            return true;
        }
        let primitives = covered.ids - self.first_id;
        let inside = covered.inside & primitives.simd_lt(self.ids);
        let lanes = inside.to_bitmask();
        let Some(fragment) = self.fragments.get_mut(self.len).filter(|_| lanes != 0) else { return false };

        let (simd, first) = (primitives.simd, lanes.trailing_zeros() as usize % LANES);
        let stand_in = Words::splat(simd, primitives[first]);
        let primitives = inside.select(primitives, stand_in);
        (fragment.block, fragment.first_sample, fragment.inside) =
            (covered.block, covered.first_sample, inside);
        fragment.closeness = inside.select(covered.closeness, splat(simd, covered.closeness[first]));
        fragment.primitives = primitives.to_array();
        fragment.is_uniform = primitives.simd_eq(stand_in).all_true();
        self.len += 1;
        covered.inside &= !inside;
        covered.inside.all_false()
    }

    fn adopt(&mut self, id: u32) -> bool {
        if id.wrapping_sub(self.first_id) >= self.ids {
            (self.subject, self.first_id, self.ids) = match (id, draws::find(self.draws, id)) {
                (CAP, _) => (Subject::Cap, id, 1),
                (GROUND, _) => (Subject::Ground, id, 1),
                (_, Some(draw)) => (Subject::Mesh(draw), draw.first_id, draw.ids),
                (_, None) => return false,
            };
        }
        true
    }

    /// Empties the batch and hands out what it held.
    #[inline(always)]
    pub fn drain(&mut self) -> &mut [Fragment<S>] {
        &mut self.fragments[..std::mem::take(&mut self.len)]
    }
}

impl<S: Simd> Fragment<S> {
    /// Clipped to white first, so that a glint cannot outweigh the other samples of its pixel.
    #[inline(always)]
    pub fn premultiplied(&self) -> Vectors<S> {
        Vectors::new(self.color.x.min(1.0), self.color.y.min(1.0), self.color.z.min(1.0)) * self.alpha
    }

    #[inline(always)]
    pub fn blank(simd: S) -> Self {
        let zero = splat(simd, 0.0);
        let (pair, vector) = ([zero; 2], Vectors::grey(zero));
        Self {
            block: 0,
            first_sample: IVec2::ZERO,
            inside: zero.simd_lt(zero),
            closeness: zero,
            primitives: [0; LANES],
            is_uniform: false,
            vertices: [[0; LANES]; 3],
            weights: pair,
            weight_steps: [pair; 2],
            edges: [vector; 2],
            face: vector,
            side: zero,
            normal: vector,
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
        }
    }
}
