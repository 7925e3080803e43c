//! VisibleCluster samples on their way through shading.
//!
//! Each stage is a short loop over a batch that shares one material. That keeps the choices out of
//! the loops, and lets the processor overlap the slow divisions of neighbouring blocks.

use glam::IVec2;

use super::values::{BATCH, Fragments, Place};
use crate::render::geometry::draw_list::DrawList;
use crate::render::geometry::draws::{self, Draw, FIRST_CAP, GROUND, OVERLAP};
use crate::render::simd::*;

/// A block of samples as the rasterizer left it.
pub struct Covered<S: Simd> {
    pub place: Place,
    pub depth: f32x8<S>,
    pub ids: u32x8<S>,
}

/// What a batch shows.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Mesh(&'a Draw),
    /// The cut faces of a section. Their primitives are the objects' numbers.
    Cap,
    Ground,
}

/// In blocks.
const CAPACITY: usize = 2 * BATCH;

pub struct Batch<'a> {
    list: &'a DrawList,
    /// The side of the square of samples that a lane stands for.
    pub rate: i32,
    source: Source<'a>,
    first_id: u32,
    ids: u32,
    len: usize,
    places: [Place; CAPACITY],
    depth: [[f32; LANES]; CAPACITY],
    primitives: [[u32; LANES]; CAPACITY],
    fragments: [Fragments; BATCH],
}

impl<'a> Batch<'a> {
    pub fn new(list: &'a DrawList, rate: i32) -> Self {
        Self {
            list,
            rate,
            source: Source::Cap,
            first_id: 0,
            ids: 0,
            len: 0,
            places: [Place::default(); CAPACITY],
            depth: [[0.0; LANES]; CAPACITY],
            primitives: [[0; LANES]; CAPACITY],
            fragments: [Fragments::default(); BATCH],
        }
    }

    /// Takes lanes out of `covered`. If it returns false some are left, and it has to be drained.
    #[inline(always)]
    pub fn take<S: Simd>(&mut self, covered: &mut Covered<S>) -> bool {
        let (place, slot) = (&mut covered.place, self.len);
        if slot == 0 && !self.adopt(covered.ids[place.lanes.trailing_zeros() as usize % LANES]) {
            return true;
        }
        let primitives = covered.ids - self.first_id;
        let lanes = place.lanes & primitives.simd_lt(self.ids).to_bitmask();
        if lanes == 0 || slot >= CAPACITY {
            return false;
        }
        self.put(slot, Place { lanes, ..*place }, covered.depth, primitives);
        self.len += 1;
        place.lanes &= !lanes;
        place.lanes == 0
    }

    /// Takes blocks of a row for as long as each fits whole, and returns how many. With no call in
    /// its loop, it is quicker than [`Self::take`].
    #[inline(always)]
    pub fn take_run<S: Simd>(&mut self, row: impl Iterator<Item = Covered<S>>) -> usize {
        let Self { first_id, ids: count, mut len, .. } = *self;
        let mut taken = 0;
        for Covered { place, depth, ids } in row {
            let primitives = ids - first_id;
            if len >= CAPACITY || place.lanes & primitives.simd_ge(count).to_bitmask() != 0 {
                break;
            }
            if place.lanes != 0 {
                self.put(len, place, depth, primitives);
                len += 1;
            }
            taken += 1;
        }
        self.len = len;
        taken
    }

    #[inline(always)]
    fn put<S: Simd>(&mut self, slot: usize, place: Place, depth: f32x8<S>, primitives: u32x8<S>) {
        self.places[slot] = place;
        depth.store_array(&mut self.depth[slot]);
        primitives.store_array(&mut self.primitives[slot]);
    }

    fn adopt(&mut self, id: u32) -> bool {
        if id.wrapping_sub(self.first_id) >= self.ids {
            (self.source, self.first_id, self.ids) = match (id, draws::find(&self.list.draws, id)) {
                (FIRST_CAP.., _) => (Source::Cap, FIRST_CAP, OVERLAP - FIRST_CAP + 1),
                (GROUND, _) => (Source::Ground, id, 1),
                (_, Some(draw)) => (Source::Mesh(draw), draw.first_id, draw.ids),
                (_, None) => return false,
            };
        }
        true
    }

    /// Empties the batch and hands out its blocks in pairs.
    #[inline(never)]
    #[simd]
    pub fn drain<S: Simd>(&mut self, simd: S) -> (Source<'a>, &[Fragments]) {
        let len = std::mem::take(&mut self.len);
        if len % 2 == 1 {
            self.places[len] = Place { lanes: 0, ..self.places[len - 1] };
        }
        let fragments = &mut self.fragments[..len.div_ceil(2)];
        let places = &self.places.as_chunks::<2>().0[..fragments.len()];
        let depth = self.depth.as_flattened().as_chunks::<WIDE>().0;
        let primitives = self.primitives.as_flattened().as_chunks::<WIDE>().0;

        // A loop of its own, or each fragment would wait to learn where it goes.
        let mut mixes = [PrimitiveMix::default(); BATCH];
        for ((mix, [low, high]), primitives) in mixes.iter_mut().zip(places).zip(primitives) {
            *mix = PrimitiveMix::of(simd, primitives, low.lanes | high.lanes << LANES);
        }
        // Those with two primitives come first, which makes the stages' branches predictable.
        let mut free = 0..fragments.len();
        for (((mix, [low, high]), primitives), depth) in mixes.iter().zip(places).zip(primitives).zip(depth) {
            let fragment =
                &mut fragments[std::hint::select_unpredictable(mix.has_two, free.start, free.end - 1)];
            free = free.start + usize::from(mix.has_two)..free.end - usize::from(!mix.has_two);

            let inside = mask32x16::from_bitmask(simd, mix.lanes);
            let first = mix.lanes.trailing_zeros() as usize % WIDE;
            fragment.places = [*low, *high];
            let view = &self.list.view;
            let (column, row) = sample_places(simd, low.first_sample, high.first_sample, self.rate);
            fragment.ray[0].store(column.mul_add(view.step.x, view.corner.x));
            fragment.ray[1].store(row.mul_add(view.step.y, view.corner.y));
            fragment
                .depth
                .store(inside.select(f32x16::load_array_ref(simd, depth), f32x16::splat(simd, depth[first])));
            fragment.primitives.store(
                inside.select(u32x16::load_array_ref(simd, primitives), u32x16::splat(simd, mix.ends[0])),
            );
            fragment.only_two = mix.has_two.then_some(mix.ends);
            fragment.seconds = mix.seconds;
        }
        (self.source, fragments)
    }
}

/// Which primitives a fragment shows.
#[derive(Clone, Copy, Default)]
struct PrimitiveMix {
    /// The lanes that matter.
    lanes: u64,
    /// The primitives of the first and the last of them.
    ends: [u32; 2],
    /// The lanes that differ from the first.
    seconds: u64,
    /// Whether there is no other than `ends`.
    has_two: bool,
}

impl PrimitiveMix {
    #[inline(always)]
    fn of<S: Simd>(simd: S, primitives: &[u32; WIDE], lanes: u64) -> Self {
        let (first, last) = (lanes.trailing_zeros() as usize % WIDE, (lanes | 1).ilog2() as usize % WIDE);
        let (ends, all) = ([primitives[first], primitives[last]], u32x16::load_array_ref(simd, primitives));
        let seconds = lanes & all.simd_ne(ends[0]).to_bitmask();
        Self { lanes, ends, seconds, has_two: seconds & all.simd_ne(ends[1]).to_bitmask() == 0 }
    }
}

/// The column and the row of the middle of each lane's square.
#[inline(always)]
fn sample_places<S: Simd>(simd: S, low: IVec2, high: IVec2, rate: i32) -> (f32x16<S>, f32x16<S>) {
    let (left, top): (i32x16<S>, i32x16<S>) =
        (splat_each(simd, low.x, high.x), splat_each(simd, low.y, high.y));
    let middle = (rate - 1) as f32 / 2.0;
    let steps = f32x16::from_fn(simd, |lane| (lane % LANES) as f32).mul_add(rate as f32, middle);
    (left.to_float::<f32x16<S>>() + steps, top.to_float::<f32x16<S>>() + middle)
}
