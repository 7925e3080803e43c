//! Visible samples on their way through shading.
//!
//! Each stage is a short loop over a batch that shares one material. That keeps the choices out of
//! the loops, and lets the processor overlap the slow divisions of neighbouring blocks.

use std::ops::Range;

use glam::{IVec2, Vec4};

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
    pub primitives: Words<S>,
    /// All lanes have the same primitive.
    pub is_uniform: bool,

    // From `surface`. Vectors are in the mesh's space, but for `normal`.
    pub vertices: [Words<S>; 3],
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

/// What a batch shows.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Mesh(&'a Draw),
    Cap,
    Ground,
}

const CAPACITY: usize = 24;

pub struct Batch<'a, S: Simd> {
    draws: &'a [Draw],
    pub subject: Subject<'a>,
    first_id: u32,
    ids: u32,
    /// Uniform fragments fill it from below and the others from above. That, and full batches all
    /// being as long, makes the stages' branches predictable.
    free: Range<usize>,
    fragments: [Fragment<S>; CAPACITY],
}

impl<'a, S: Simd> Batch<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, draws: &'a [Draw]) -> Self {
        let fragments = [Fragment::blank(simd); CAPACITY];
        Self { draws, subject: Subject::Cap, first_id: 0, ids: 0, free: 0..CAPACITY, fragments }
    }

    /// Takes lanes out of `covered`. If it returns false some are left, and it has to be drained.
    #[inline(always)]
    pub fn take(&mut self, covered: &mut Covered<S>) -> bool {
        if self.free.end - self.free.start == CAPACITY
            && !self.adopt(covered.ids[covered.inside.to_bitmask().trailing_zeros() as usize % LANES])
        {
            return true;
        }
        let primitives = covered.ids - self.first_id;
        let inside = covered.inside & primitives.simd_lt(self.ids);
        let lanes = inside.to_bitmask();
        if lanes == 0 || self.free.is_empty() {
            return false;
        }

        let (simd, mut primitives, mut closeness) = (primitives.simd, primitives, covered.closeness);
        if !inside.all_true() {
            let first = lanes.trailing_zeros() as usize % LANES;
            primitives = inside.select(primitives, Words::splat(simd, primitives[first]));
            closeness = inside.select(closeness, splat(simd, closeness[first]));
        }
        let is_uniform = primitives.simd_eq(primitives[0]).all_true();
        let place = std::hint::select_unpredictable(is_uniform, self.free.start, self.free.end - 1);
        self.free = self.free.start + usize::from(is_uniform)..self.free.end - usize::from(!is_uniform);

        let fragment = &mut self.fragments[place];
        (fragment.block, fragment.first_sample, fragment.inside) =
            (covered.block, covered.first_sample, inside);
        (fragment.closeness, fragment.primitives, fragment.is_uniform) = (closeness, primitives, is_uniform);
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
        let gap = std::mem::replace(&mut self.free, 0..CAPACITY);
        for (to, from) in gap.clone().zip((gap.end..CAPACITY).rev()) {
            let Fragment { block, first_sample, inside, closeness, primitives, .. } = self.fragments[from];
            let moved = &mut self.fragments[to];
            (moved.block, moved.first_sample, moved.inside) = (block, first_sample, inside);
            (moved.closeness, moved.primitives, moved.is_uniform) = (closeness, primitives, false);
        }
        &mut self.fragments[..CAPACITY - gap.len()]
    }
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
            primitives: zero.bitcast(),
            is_uniform: false,
            vertices: [zero.bitcast(); 3],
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
