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
    closeness: [[f32; LANES]; CAPACITY],
    primitives: [[u32; LANES]; CAPACITY],
    fragments: [Fragment<S>; CAPACITY / 2],
}

impl<'a, S: Simd> Batch<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, draws: &'a [Draw], lens: &'a Lens) -> Self {
        // At an even number of cache lines, one field of all fragments would crowd into a few sets.
        debug_assert_eq!(size_of::<Fragment<S>>() / 64 % 2, 1);
        Self {
            draws,
            lens,
            subject: Subject::Cap,
            first_id: 0,
            ids: 0,
            len: 0,
            places: [Place::default(); CAPACITY],
            closeness: [[0.0; LANES]; CAPACITY],
            primitives: [[0; LANES]; CAPACITY],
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
        self.put(slot, Place { lanes, ..*place }, covered.closeness, primitives);
        self.len += 1;
        place.lanes &= !lanes;
        place.lanes == 0
    }

    /// Takes blocks of a row for as long as each fits whole, and returns how many. With no call in
    /// its loop, it is quicker than [`Self::take`].
    #[inline(always)]
    pub fn take_run(&mut self, row: impl Iterator<Item = Covered<S>>) -> usize {
        let (first_id, count, mut len, mut taken) = (self.first_id, self.ids, self.len, 0);
        for Covered { place, closeness, ids } in row {
            let primitives = ids - first_id;
            if len >= CAPACITY || place.lanes & primitives.simd_ge(count).to_bitmask() != 0 {
                break;
            }
            if place.lanes != 0 {
                self.put(len, place, closeness, primitives);
                len += 1;
            }
            taken += 1;
        }
        self.len = len;
        taken
    }

    #[inline(always)]
    fn put(&mut self, slot: usize, place: Place, closeness: lanes::Floats<S>, primitives: lanes::Words<S>) {
        self.places[slot] = place;
        closeness.store_array(&mut self.closeness[slot]);
        primitives.store_array(&mut self.primitives[slot]);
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
    pub fn drain(&mut self, simd: S) -> &mut [Fragment<S>] {
        let len = std::mem::take(&mut self.len);
        if len % 2 == 1 {
            self.places[len] = Place { lanes: 0, ..self.places[len - 1] };
        }
        let fragments = &mut self.fragments[..len.div_ceil(2)];
        let places = &self.places.as_chunks::<2>().0[..fragments.len()];
        let closeness = self.closeness.as_flattened().as_chunks::<WIDE>().0;
        let primitives = self.primitives.as_flattened().as_chunks::<WIDE>().0;

        // A loop of its own, or each fragment would wait to learn where it goes.
        let mut mixes = [Mix::default(); CAPACITY / 2];
        for ((mix, [low, high]), primitives) in mixes.iter_mut().zip(places).zip(primitives) {
            *mix = Mix::of(simd, primitives, low.lanes | high.lanes << LANES);
        }
        // Those with two primitives come first, which makes the stages' branches predictable.
        let mut free = 0..fragments.len();
        for (((mix, [low, high]), primitives), closeness) in
            mixes.iter().zip(places).zip(primitives).zip(closeness)
        {
            let fragment =
                &mut fragments[std::hint::select_unpredictable(mix.has_two, free.start, free.end - 1)];
            free = free.start + usize::from(mix.has_two)..free.end - usize::from(!mix.has_two);

            let inside = Mask::from_bitmask(simd, mix.lanes);
            let first = mix.lanes.trailing_zeros() as usize % WIDE;
            (fragment.places[0], fragment.places[1]) = (*low, *high);
            fragment.sight = sight(simd, self.lens, low.first_sample, high.first_sample);
            fragment.closeness =
                inside.select(Floats::load_array_ref(simd, closeness), splat(simd, closeness[first]));
            fragment.primitives =
                inside.select(Words::load_array_ref(simd, primitives), Words::splat(simd, mix.ends[0]));
            (fragment.only_two, fragment.seconds) = (mix.has_two.then_some(mix.ends), mix.seconds);
        }
        fragments
    }
}

/// Which primitives a fragment shows.
#[derive(Clone, Copy, Default)]
struct Mix {
    /// The lanes that matter.
    lanes: u64,
    /// The primitives of the first and the last of them.
    ends: [u32; 2],
    /// The lanes that differ from the first.
    seconds: u64,
    /// Whether there is no other than `ends`.
    has_two: bool,
}

impl Mix {
    #[inline(always)]
    fn of<S: Simd>(simd: S, primitives: &[u32; WIDE], lanes: u64) -> Self {
        let (first, last) = (lanes.trailing_zeros() as usize % WIDE, (lanes | 1).ilog2() as usize % WIDE);
        let (ends, all) = ([primitives[first], primitives[last]], Words::load_array_ref(simd, primitives));
        let seconds = lanes & all.simd_ne(ends[0]).to_bitmask();
        Self { lanes, ends, seconds, has_two: seconds & all.simd_ne(ends[1]).to_bitmask() == 0 }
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
