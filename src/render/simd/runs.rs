//! Hands one value to each run of lanes, without a branch for where the runs end.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f32x16, mask32x8, u8x64};

use super::lanes::{LANES, set_bits};
use super::wide::WIDE;

/// The most runs, so that a byte numbers them.
const MOST_RUNS: usize = 256;

/// For the lanes among eight that begin a run, the shuffle of bytes that gives each lane its run's
/// value. Each four count from their own first run.
static SHUFFLES: [[u8; 4 * LANES]; 256] = {
    let mut table = [[0; 4 * LANES]; 256];
    let mut step = 0;
    while step < 256 * 4 * LANES {
        let (begins, byte) = (step / (4 * LANES), step % (4 * LANES));
        let (four, lane) = (begins >> (byte / 16 * 4), byte / 4 % 4);
        table[begins][byte] = (4 * (four & ((2 << lane) - 2)).count_ones() as usize + byte % 4) as u8;
        step += 1;
    }
    table
};

/// SSE2 has no shuffle that a register controls, and would move byte by byte.
#[inline(always)]
fn has_shuffles<S: Simd>(_simd: S) -> bool {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return _simd.level().as_sse4_2().is_some();
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    true
}

/// A number for each run, with room for a load or a store to overrun.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct RunValues([f32; MOST_RUNS + LANES]);

impl Default for RunValues {
    fn default() -> Self {
        Self([0.0; MOST_RUNS + LANES])
    }
}

impl RunValues {
    /// Those of the `group`th eight runs.
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, group: usize) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0.as_chunks::<LANES>().0[group])
    }

    /// Writes the values of some `lanes` one after the other from `start`, and then zeros up to eight.
    #[inline(always)]
    pub fn pack<S: Simd>(&mut self, start: usize, values: f32x8<S>, lanes: u8) {
        let out = &mut self.0[start.min(MOST_RUNS)..][..LANES];
        if has_shuffles(values.simd) {
            values.compress(mask32x8::from_bitmask(values.simd, lanes.into())).store_slice(out);
        } else {
            out.fill(0.0);
            out.iter_mut().zip(set_bits(lanes.into())).for_each(|(out, lane)| *out = values[lane % LANES]);
        }
    }

    /// Sets those of the `group`th eight runs.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, group: usize, values: f32x8<S>) {
        values.store_array(&mut self.0.as_chunks_mut::<LANES>().0[group]);
    }
}

/// Which run each of sixteen lanes lies in.
#[derive(Clone, Copy, Default)]
pub struct RunLookup {
    /// The run of every fourth lane.
    firsts: [u8; 4],
    /// A bit for each lane that begins a run.
    begins: [u8; 2],
}

impl RunLookup {
    /// So many runs have begun `before` these lanes. If none, the first lane has to begin one.
    #[inline(always)]
    pub fn new(before: usize, begins: u32) -> Self {
        let run_of = |lane: u32| (before + (begins & ((2 << lane) - 1)).count_ones() as usize - 1) as u8;
        Self { firsts: [run_of(0), run_of(4), run_of(8), run_of(12)], begins: (begins as u16).to_le_bytes() }
    }

    /// Each lane's value. Four lanes have at most four runs, so they take one load and one shuffle.
    #[inline(always)]
    pub fn pick<S: Simd>(&self, simd: S, values: &RunValues) -> f32x16<S> {
        let shuffle = self.begins.map(|begins| SHUFFLES[usize::from(begins)]);
        let shuffle: &[u8; 4 * WIDE] = bytemuck::cast_ref(&shuffle);
        if !has_shuffles(simd) {
            let run =
                |lane: usize| usize::from(self.firsts[lane / 4]) + usize::from(shuffle[4 * lane] / 4 % 4);
            return f32x16::from_fn(simd, |lane| values.0[run(lane)]);
        }
        let mut fours = [f32x4::splat(simd, 0.0); 4];
        for (four, first) in fours.iter_mut().zip(self.firsts) {
            *four = f32x4::from_slice(simd, &values.0[first.into()..][..4]);
        }
        let fours = fours[0].combine(fours[1]).combine(fours[2].combine(fours[3]));
        fours.swizzle_dyn_within_blocks(u8x64::load_array_ref(simd, shuffle))
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn each_lane_gets_the_value_of_the_last_run_that_has_begun() {
        let values = RunValues(std::array::from_fn(|run| run as f32));
        dispatch!(Level::new(), simd => for begins in (0..1 << WIDE).step_by(7) {
            let picked = RunLookup::new(240, begins).pick(simd, &values);
            let mut run = 239;
            for lane in 0..WIDE {
                run += begins >> lane & 1;
                assert_eq!(picked[lane], run as f32, "{begins:b}");
            }
        });
    }
}
