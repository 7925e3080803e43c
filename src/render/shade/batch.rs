//! Visible samples on their way through shading.
//!
//! Each stage is a short loop over a batch that shares one material. That keeps the choices out of
//! the loops, and lets the processor overlap the slow divisions of neighbouring blocks.

use glam::IVec2;

use super::fragment::{Fragment, Pairs, Place};
use crate::render::camera::Lens;
use crate::render::lanes;
use crate::render::raster::draws::{self, CAP, Draw, GROUND};
use crate::render::wide::*;

/// A block of samples as the rasterizer left it.
pub struct Covered<S: Simd> {
    pub place: Place,
    pub closeness: lanes::Floats<S>,
    pub ids: lanes::Words<S>,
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
        // At an even number of cache lines, one field of all fragments would crowd into a few sets.
        debug_assert_eq!(size_of::<Fragment<S>>() / 64 % 2, 1);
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

    /// Empties the batch and hands out its blocks in pairs.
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

            let (inside, first_lane) =
                (Mask::from_bitmask(simd, lanes), lanes.trailing_zeros() as usize % WIDE);
            let (one, other) = (primitives[first_lane], primitives[(lanes | 1).ilog2() as usize % WIDE]);
            let seconds = lanes & primitives.simd_ne(one).to_bitmask();
            let has_two = seconds & primitives.simd_ne(other).to_bitmask() == 0;

            let fragment = &mut fragments[std::hint::select_unpredictable(has_two, free.start, free.end - 1)];
            free = free.start + usize::from(has_two)..free.end - usize::from(!has_two);
            (fragment.places[0], fragment.places[1]) = (*low, *high);
            fragment.closeness = inside.select(closeness, splat(simd, closeness[first_lane]));
            fragment.primitives = inside.select(primitives, Words::splat(simd, one));
            fragment.seconds = seconds;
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
