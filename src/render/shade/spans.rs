//! Scanline interpolation (Wylie et al., "Half-tone Perspective Drawings by Computer", 1967).
//!
//! A *span* is a run of samples in one row that show one primitive. Vertex attributes are looked up
//! and blended only at its two ends. Between those, each is a straight line over the surface.

use super::values::{BATCH, Fragments};
use crate::render::geometry::transform::ViewProjection;
use crate::render::simd::*;

/// The most spans in a batch: one for each sample.
const MOST_SPANS: usize = BATCH * WIDE;
/// The most groups of eight spans.
pub const SPAN_GROUPS: usize = MOST_SPANS / LANES;

/// The spans of one batch.
#[derive(Default)]
pub struct Spans {
    /// Eight spans each: their first samples in the low lanes, and their last ones in the high lanes.
    ends: [Fragments; SPAN_GROUPS],
    groups: usize,
    /// For each group of samples, the span that each lies in.
    owners: [RunLookup; BATCH],
    /// How far along its span each sample lies: on the surface, not on the screen.
    shares: [Wide; BATCH],
}

/// Room for the numbers of one attribute, at the ends of each span.
#[derive(Default)]
pub struct SpanTable {
    firsts: [RunValues; 6],
    /// From the first end to the last.
    changes: [RunValues; 6],
}

impl SpanTable {
    /// Takes values that are laid out as [`Spans::ends`].
    #[inline(always)]
    pub fn set<S: Simd, const M: usize>(&mut self, group: usize, values: [f32x16<S>; M]) {
        for (number, values) in values.into_iter().enumerate() {
            let (first, last) = values.split();
            self.firsts[number].set(group, first);
            self.changes[number].set(group, last - first);
        }
    }
}

/// The values of eight spans, for both of their ends.
#[inline(always)]
pub fn at_both_ends<S: Simd>(values: Vec3x8<S>) -> Vec3x16<S> {
    Vec3x16::new(values.x.combine(values.x), values.y.combine(values.y), values.z.combine(values.z))
}

impl Spans {
    #[inline(always)]
    pub fn ends(&self) -> &[Fragments] {
        &self.ends[..self.groups]
    }

    /// The first `M` numbers of a table, at one group of samples.
    #[inline(always)]
    pub fn interpolate<S: Simd, const M: usize>(
        &self,
        simd: S,
        table: &SpanTable,
        group: usize,
    ) -> [f32x16<S>; M] {
        let (owners, share) = (self.owners[group], self.shares[group].load(simd));
        let mut values = self.repeat(simd, table, group);
        for (value, changes) in values.iter_mut().zip(&table.changes) {
            *value = owners.pick(simd, changes).mul_add(share, *value);
        }
        values
    }

    /// The same for numbers that are alike at both ends.
    #[inline(always)]
    pub fn repeat<S: Simd, const M: usize>(
        &self,
        simd: S,
        table: &SpanTable,
        group: usize,
    ) -> [f32x16<S>; M] {
        let mut values = [f32x16::splat(simd, 0.0); M];
        for (value, firsts) in values.iter_mut().zip(&table.firsts) {
            *value = self.owners[group].pick(simd, firsts);
        }
        values
    }

    /// `rate` is the width in samples of what a lane stands for.
    #[inline(never)]
    #[simd]
    pub fn find<S: Simd>(
        &mut self,
        simd: S,
        fragments: &[Fragments],
        rate: i32,
        view: &ViewProjection,
        table: &mut SpanTable,
    ) {
        let continuing = continuing_lanes(simd, fragments, rate);
        let SpanTable { firsts: [left, row, left_depth, primitive, ..], changes: [right, right_depth, ..] } =
            table;
        let (mut begun, mut ended) = (0, 0);
        for (group, (fragment, owners)) in fragments.iter().zip(&mut self.owners).enumerate() {
            let (lanes, continuing) = (fragment.lanes(), continuing[group] | continuing[group + 1] << WIDE);
            let (begins, ends) = (lanes & !continuing, lanes & !(continuing >> 1));
            // Lanes that do not matter join the span before them, or else the very first.
            *owners =
                RunLookup::new(begun, if group == 0 { begins & begins.wrapping_sub(1) | 1 } else { begins });
            for half in 0..2 {
                let (begins, ends) = (begins.to_le_bytes()[half], ends.to_le_bytes()[half]);
                let (x, depth) = (fragment.ray[0].half(simd, half), fragment.depth.half(simd, half));
                left.pack(begun, x, begins);
                row.pack(begun, fragment.ray[1].half(simd, half), begins);
                left_depth.pack(begun, depth, begins);
                primitive.pack::<S>(begun, fragment.primitives.half(simd, half).bitcast(), begins);
                right.pack(ended, x, ends);
                right_depth.pack(ended, depth, ends);
                (begun, ended) = (begun + begins.count_ones() as usize, ended + ends.count_ones() as usize);
            }
        }
        // The lanes after the last span get primitive 0, which every draw has.
        primitive.pack(begun, f32x8::splat(simd, 0.0), 0);

        self.groups = begun.div_ceil(LANES);
        for (group, ends) in self.ends[..self.groups].iter_mut().enumerate() {
            let (x, last_depth) =
                ([left.get(simd, group), right.get(simd, group)], right_depth.get(simd, group));
            ends.ray[0].store(x[0].combine(x[1]));
            ends.ray[1].store(row.get(simd, group).combine(row.get(simd, group)));
            ends.depth.store(left_depth.get(simd, group).combine(last_depth));
            ends.primitives
                .store::<S>(primitive.get(simd, group).combine(primitive.get(simd, group)).bitcast());
            // A share of the way across the screen, over the last end's w and times the sample's own.
            let over_w = if view.orthographic { f32x8::splat(simd, 1.0) } else { last_depth };
            right.set(group, over_w / (x[1] - x[0]));
        }
        let slope = &*right;
        for ((fragment, owners), share) in fragments.iter().zip(&self.owners).zip(&mut self.shares) {
            let across = fragment.ray[0].load(simd) - owners.pick(simd, left);
            let over_w = across * owners.pick(simd, slope);
            share.store(unit_range(if view.orthographic {
                over_w
            } else {
                over_w / fragment.depth.load(simd)
            }));
        }
    }
}

/// For each group, and an empty one after them, a bit for each lane that goes on with its left neighbour's span.
#[inline(always)]
fn continuing_lanes<S: Simd>(simd: S, fragments: &[Fragments], rate: i32) -> [u32; BATCH + 1] {
    let mut continuing = [0; BATCH + 1];
    let Some(mut before) = fragments.first() else { return continuing };
    let step = glam::IVec2::X * (rate * LANES as i32);
    for (fragment, continuing) in fragments.iter().zip(&mut continuing) {
        let ([_, left], [low, high]) = (&before.places, &fragment.places);
        let gaps = u32::from(left.first_sample + step != low.first_sample)
            | u32::from(low.first_sample + step != high.first_sample) << LANES;
        let primitives = fragment.primitives.load(simd);
        let same =
            before.primitives.load(simd).slide::<{ WIDE - 1 }>(primitives).simd_eq(primitives).to_bitmask();
        *continuing =
            same as u32 & !gaps & fragment.lanes() & (fragment.lanes() << 1 | before.lanes() >> (WIDE - 1));
        before = fragment;
    }
    continuing[0] &= !1;
    continuing
}
