//! Visible samples on their way through shading.
//!
//! Each stage is a short loop over a batch that shares one material. That keeps the choices out of
//! the loops, and lets the processor overlap the slow divisions of neighbouring blocks.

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
        let (fragment, half) = (&mut self.fragments[slot / 2], slot % 2);
        fragment.places[half] = place;
        depth.store_array(&mut fragment.depth.0.as_chunks_mut().0[half]);
        primitives.store_array(&mut fragment.primitives.0.as_chunks_mut().0[half]);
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
        let fragments = &mut self.fragments[..len.div_ceil(2)];
        if let (1, Some(Fragments { places: [low, high], .. })) = (len % 2, fragments.last_mut()) {
            *high = Place { lanes: 0, ..*low };
        }
        // A lane's ray goes through the middle of its square.
        let (view, middle) = (&self.list.view, (self.rate - 1) as f32 / 2.0);
        let columns = f32x16::from_fn(simd, |lane| (lane % LANES) as f32).mul_add(self.rate as f32, middle);
        for fragment in &mut *fragments {
            let [low, high] = fragment.places.map(|place| place.first_sample);
            let (left, top): (i32x16<S>, i32x16<S>) =
                (splat_each(simd, low.x, high.x), splat_each(simd, low.y, high.y));
            fragment.ray[0]
                .store((left.to_float::<f32x16<S>>() + columns).mul_add(view.step.x, view.corner.x));
            fragment.ray[1].store((top.to_float::<f32x16<S>>() + middle).mul_add(view.step.y, view.corner.y));
            let lanes = fragment.lanes();
            if lanes != u32::from(u16::MAX) {
                let any = f32x16::splat(simd, fragment.depth.0[lanes.trailing_zeros() as usize % WIDE]);
                fragment.depth.store(
                    mask32x16::from_bitmask(simd, lanes.into()).select(fragment.depth.load(simd), any),
                );
            }
        }
        (self.source, fragments)
    }
}
