//! Finding the vertices that stand at one position.
//!
//! One table of all positions would miss the cache at every step, on one thread. Instead, batches
//! first drop the repeats that stand close together in the file, which are most. What is left is
//! dealt into shards by its hash, and each shard finds its own repeats.

use std::convert::Infallible;
use std::hash::{BuildHasher, Hash};
use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::{DVec3, Vec3};
use hashbrown::{DefaultHashBuilder, HashTable};

use crate::parallel;

/// Positions in a batch: whole triangles, and few enough to be numbered by a `u16`.
const BATCH: usize = 3 << 13;
/// The places in a batch's table of recent positions.
const RECENT: usize = 1 << 14;
/// Positions for each shard, repeats included, so that its table fits in a core's own cache.
const SHARD: usize = 1 << 16;

/// The distinct ones of `count` positions, in the order of their first appearance, and for each
/// of the `count` its number among them.
pub(crate) fn weld<P: Position>(count: usize, position: impl Fn(usize) -> P + Sync) -> (Vec<P>, Vec<u32>) {
    let Ok(welded) = try_weld(count, &|range| Ok::<_, Infallible>(range.map(&position).collect()));
    welded
}

/// The same, for positions that are fetched in ranges of whole triangles.
pub(crate) fn try_weld<P: Position, E: Send>(
    count: usize,
    fetch: &(dyn Fn(Range<usize>) -> Result<Vec<P>, E> + Sync),
) -> Result<(Vec<P>, Vec<u32>), E> {
    let shards = count.div_ceil(SHARD).next_power_of_two().min(256);
    let mut numbers = vec![0; count];
    let sift = |(batch, numbers): (usize, &mut [u32])| {
        Ok(WeldBatch::new(&fetch(batch * BATCH..batch * BATCH + numbers.len())?, numbers, shards))
    };
    let batches: Vec<_> = parallel::try_collect(numbers.chunks_mut(BATCH).enumerate(), sift)?;

    // The *candidates* that the batches have kept are numbered through, from each batch's start.
    let mut starts = vec![0];
    batches.iter().for_each(|batch| starts.push(starts[starts.len() - 1] + batch.positions.len()));
    let firsts: Vec<_> = (0..starts[batches.len()]).map(|_| AtomicU32::new(0)).collect();
    let hasher = DefaultHashBuilder::default();
    let find_repeats = |shard: usize| {
        let places = |batch: &WeldBatch<P>| batch.shard_starts[shard]..batch.shard_starts[shard + 1];
        let mut seen = HashTable::with_capacity(batches.iter().map(|batch| places(batch).len()).sum());
        let hash = |(position, _): &(P, u32)| hasher.hash_one(position.bits());
        for (batch, start) in batches.iter().zip(&starts) {
            for place in places(batch) {
                let new = (batch.positions[place], (start + place) as u32);
                let first = seen.entry(hash(&new), |old| old.0.bits() == new.0.bits(), hash).or_insert(new);
                firsts[start + place].store(first.get().1, Relaxed);
            }
        }
    };
    parallel::for_each(0..shards, find_repeats);
    Ok((number(&batches, &starts, &firsts, &mut numbers), numbers))
}

/// Gives the distinct positions, and turns each batch's own `numbers` into places among them.
/// `firsts` has, for each candidate, the earliest one at its position.
fn number<P: Position>(
    batches: &[WeldBatch<P>],
    starts: &[usize],
    firsts: &[AtomicU32],
    numbers: &mut [u32],
) -> Vec<P> {
    /// Marks an entry of `firsts` that has been replaced by its final number.
    const FINAL: u32 = 1 << 31;
    let first = |candidate: usize| firsts[candidate].load(Relaxed);
    let new_ones = |(batch, &start): (&WeldBatch<P>, &usize)| {
        let is_new = |&place: &u16| first(start + usize::from(place)) as usize == start + usize::from(place);
        batch.places.iter().copied().filter(is_new).collect()
    };
    let new: Vec<Vec<u16>> = parallel::collect(batches.iter().zip(starts), new_ones);

    let mut distinct = bytemuck::zeroed_vec(new.iter().map(Vec::len).sum());
    let (mut rest, mut lowest, mut rooms) = (&mut distinct[..], 0, Vec::new());
    for places in &new {
        rooms.push((places, lowest, rest.split_off_mut(..places.len()).unwrap_or_default()));
        lowest += places.len() as u32;
    }
    parallel::for_each(
        rooms.into_iter().zip(batches).zip(starts),
        |(((places, lowest, room), batch), start)| {
            for ((&place, position), number) in places.iter().zip(room).zip(lowest..) {
                *position = batch.positions[usize::from(place)];
                firsts[start + usize::from(place)].store(number | FINAL, Relaxed);
            }
        },
    );

    parallel::for_each(numbers.chunks_mut(BATCH).zip(batches).zip(starts), |((numbers, batch), start)| {
        let final_number = |&place: &u16| {
            let (own, entry) = (start + usize::from(place), first(start + usize::from(place)));
            first(select_unpredictable(entry >= FINAL, own, entry as usize)) - FINAL
        };
        let finals: Vec<_> = batch.places.iter().map(final_number).collect();
        numbers.iter_mut().for_each(|number| *number = finals[*number as usize]);
    });
    distinct
}

/// A run of positions without most of its repeats.
struct WeldBatch<P> {
    /// Those of one shard stand together.
    positions: Vec<P>,
    shard_starts: Vec<usize>,
    /// Where they are, in the order of their appearance.
    places: Vec<u16>,
}

impl<P: Position> WeldBatch<P> {
    /// Sets `numbers` to each position's entry in [`WeldBatch::places`].
    fn new(all: &[P], numbers: &mut [u32], shards: usize) -> Self {
        // A collision only forgets a position. Neither loop has a branch to mispredict.
        let mut recent = [0_u16; RECENT];
        for ((position, earlier), place) in all.iter().zip(&mut *numbers).zip(0..) {
            let last = std::mem::replace(&mut recent[(position.mix() >> 50) as usize % RECENT], place);
            *earlier =
                select_unpredictable(all[usize::from(last)].bits() == position.bits(), last, place).into();
        }
        let (mut firsts, mut kept) = ([0_u16; BATCH], 0);
        for place in 0..numbers.len() {
            let earlier = numbers[place] as usize;
            (firsts[kept], numbers[place]) = (place as u16, kept as u32);
            numbers[place] = numbers[earlier];
            kept += usize::from(earlier == place);
        }
        let positions: Vec<_> =
            firsts[..kept].iter().map(|&first| all[usize::from(first)].canonical()).collect();

        let shard = |position: &P| (position.mix() >> 56) as usize & (shards - 1);
        let mut shard_starts = vec![0; shards + 1];
        positions.iter().for_each(|position| shard_starts[shard(position) + 1] += 1);
        (0..shards).for_each(|shard| shard_starts[shard + 1] += shard_starts[shard]);
        let (mut sorted, mut next) = (positions.clone(), shard_starts.clone());
        let deal = |position: &P| {
            let place = next[shard(position)];
            (sorted[place], next[shard(position)]) = (*position, place + 1);
            place as u16
        };
        let places = positions.iter().map(deal).collect();
        Self { positions: sorted, shard_starts, places }
    }
}

/// A point of either precision.
pub(crate) trait Position: bytemuck::Pod + Send + Sync {
    /// With 0 for -0, so that equal positions have equal bits.
    fn canonical(self) -> Self;

    fn bits(self) -> impl Hash + Eq + Copy;

    /// A quick hash, whose high bits are the good ones.
    fn mix(self) -> u64;
}

impl Position for Vec3 {
    #[inline]
    fn canonical(self) -> Self {
        self + 0.0
    }

    #[inline]
    fn bits(self) -> impl Hash + Eq + Copy {
        let (xy, z) = (u64::from(self.x.to_bits()) | u64::from(self.y.to_bits()) << 32, self.z.to_bits());
        u128::from(xy) | u128::from(z) << 64
    }

    #[inline]
    fn mix(self) -> u64 {
        let xy = u64::from(self.x.to_bits()) | u64::from(self.y.to_bits()) << 32;
        (xy ^ u64::from(self.z.to_bits()).wrapping_mul(0xc2b2_ae3d_27d4_eb4f))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

impl Position for DVec3 {
    #[inline]
    fn canonical(self) -> Self {
        self + 0.0
    }

    #[inline]
    fn bits(self) -> impl Hash + Eq + Copy {
        (self.x.to_bits(), self.y.to_bits(), self.z.to_bits())
    }

    #[inline]
    fn mix(self) -> u64 {
        self.as_vec3().mix()
    }
}
