//! Visible samples on their way through shading.
//!
//! Each stage is a short loop over a batch that shares one material. That keeps the choices out of
//! the loops, and lets the processor overlap the slow divisions of neighbouring blocks.

use glam::{IVec2, Vec4};

use crate::render::camera::Lens;
use crate::render::lanes;
use crate::render::raster::draws::{self, CAP, Draw, GROUND};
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

/// A block of samples as the rasterizer left it.
pub struct Covered<S: Simd> {
    pub place: Place,
    pub closeness: lanes::Floats<S>,
    pub ids: lanes::Words<S>,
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
    /// The primitives, if there are at most two. Their attributes then need no gathering.
    pub only_two: Option<[u32; 2]>,
    /// The lanes that do not have the first of them.
    pub is_second: Mask<S>,

    // From `surface`. Vectors are in the mesh's space, but for `normal`.
    /// Of each lane's primitive or, with `only_two`, of those.
    pub vertices: [Words<S>; 3],
    pub two_vertices: [[u32; 3]; 2],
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

/// In blocks.
const CAPACITY: usize = 32;

pub struct Batch<'a, S: Simd> {
    draws: &'a [Draw],
    lens: &'a Lens,
    pub subject: Subject<'a>,
    first_id: u32,
    ids: u32,
    len: usize,
    places: [Place; CAPACITY],
    closeness: [lanes::Floats<S>; CAPACITY],
    primitives: [lanes::Words<S>; CAPACITY],
    fragments: [Fragment<S>; CAPACITY / 2],
}

impl<'a, S: Simd> Batch<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, draws: &'a [Draw], lens: &'a Lens) -> Self {
        let zero = lanes::splat(simd, 0.0);
        Self {
            draws,
            lens,
            subject: Subject::Cap,
            first_id: 0,
            ids: 0,
            len: 0,
            places: [Place::default(); CAPACITY],
            closeness: [zero; CAPACITY],
            primitives: [zero.bitcast(); CAPACITY],
            fragments: [Fragment::blank(simd); CAPACITY / 2],
        }
    }

    /// Takes lanes out of `covered`. If it returns false some are left, and it has to be drained.
    #[inline(always)]
    pub fn take(&mut self, covered: &mut Covered<S>) -> bool {
        let (place, slot) = (&mut covered.place, self.len);
        if slot == 0 && !self.adopt(covered.ids[place.lanes.trailing_zeros() as usize % LANES]) {
            return true;
        }
        let primitives = covered.ids - self.first_id;
        let lanes = place.lanes & primitives.simd_lt(self.ids).to_bitmask();
        if lanes == 0 || slot >= CAPACITY {
            return false;
        }
        self.places[slot] = Place { lanes, ..*place };
        (self.closeness[slot], self.primitives[slot]) = (covered.closeness, primitives);
        self.len += 1;
        place.lanes &= !lanes;
        place.lanes == 0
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
        let len = std::mem::take(&mut self.len);
        if len % 2 == 1 {
            self.places[len] = Place { lanes: 0, ..self.places[len - 1] };
        }
        let fragments = &mut self.fragments[..len.div_ceil(2)];
        // Those with two primitives come first, which makes the stages' branches predictable.
        let mut free = 0..fragments.len();
        for first in (0..len).step_by(2) {
            let (low, high) = (&self.places[first], &self.places[first + 1]);
            let closeness = self.closeness[first].combine(self.closeness[first + 1]);
            let primitives = self.primitives[first].combine(self.primitives[first + 1]);
            let (simd, lanes) = (closeness.simd, low.lanes | high.lanes << LANES);

            let (first_lane, last_lane) =
                (lanes.trailing_zeros() as usize % WIDE, (lanes | 1).ilog2() as usize % WIDE);
            let (inside, one, other) =
                (Mask::from_bitmask(simd, lanes), primitives[first_lane], primitives[last_lane]);
            let is_second = inside & primitives.simd_ne(one);
            let has_two = (is_second & primitives.simd_ne(other)).all_false();

            let fragment = &mut fragments[std::hint::select_unpredictable(has_two, free.start, free.end - 1)];
            free = free.start + usize::from(has_two)..free.end - usize::from(!has_two);
            (fragment.places[0], fragment.places[1]) = (*low, *high);
            fragment.closeness = inside.select(closeness, splat(simd, closeness[first_lane]));
            fragment.primitives = inside.select(primitives, Words::splat(simd, one));
            fragment.is_second = is_second;
            fragment.sight = sight(simd, self.lens, low.first_sample, high.first_sample);
            fragment.only_two = has_two.then_some([one, other]);
        }
        fragments
    }
}

#[inline(always)]
fn sight<S: Simd>(simd: S, lens: &Lens, low: IVec2, high: IVec2) -> Pairs<S> {
    let (left, row): (Ints<S>, Ints<S>) = (splat_each(simd, low.x, high.x), splat_each(simd, low.y, high.y));
    let column = left + Ints::from_fn(simd, |lane| (lane % LANES) as i32);
    [
        column.to_float::<Floats<S>>().mul_add(lens.step.x, lens.corner.x),
        row.to_float::<Floats<S>>().mul_add(lens.step.y, lens.corner.y),
    ]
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
            is_second: Mask::splat(simd, false),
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
