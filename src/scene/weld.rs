//! Finding the vertices that stand at one position.

use std::hash::{BuildHasher, Hash};

use glam::{DVec3, Vec3};
use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};
use rayon::prelude::*;

/// Vertices whose table fits in a core's own cache.
const BATCH: usize = 3 << 14;

/// The distinct ones of `count` positions, in the order of their first appearance, and for each
/// of the `count` its number among them.
///
/// Repeats mostly stand close together in a file. So batches are welded side by side first, and
/// only what is left of them goes through the one large, slow table.
pub(crate) fn weld<P: Position>(count: usize, position: impl Fn(usize) -> P + Sync) -> (Vec<P>, Vec<u32>) {
    let mut numbers = vec![0; count];
    let weld_batch = |(batch, numbers): (usize, &mut [u32])| {
        let mut welder = Welder::with_capacity(numbers.len() / 2);
        for (number, index) in numbers.iter_mut().zip(batch * BATCH..) {
            *number = welder.number(position(index).canonical());
        }
        welder.positions.shrink_to_fit();
        welder.positions
    };
    let batches: Vec<_> = numbers.par_chunks_mut(BATCH).enumerate().map(weld_batch).collect();

    let mut welder = Welder::with_capacity(batches.iter().map(Vec::len).sum());
    let merge = |batch: Vec<P>| batch.iter().map(|&position| welder.number(position)).collect();
    let renumberings: Vec<Vec<u32>> = batches.into_iter().map(merge).collect();
    numbers.par_chunks_mut(BATCH).zip(renumberings).for_each(|(numbers, renumbering)| {
        numbers.iter_mut().for_each(|number| *number = renumbering[*number as usize]);
    });
    welder.positions.shrink_to_fit();
    (welder.positions, numbers)
}

/// Numbers distinct positions in the order that it meets them.
struct Welder<P> {
    positions: Vec<P>,
    table: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl<P: Position> Welder<P> {
    fn with_capacity(distinct: usize) -> Self {
        Self {
            positions: Vec::with_capacity(distinct),
            table: HashTable::with_capacity(distinct),
            hasher: DefaultHashBuilder::default(),
        }
    }

    #[inline]
    fn number(&mut self, position: P) -> u32 {
        let Self { positions, table, hasher } = self;
        let key = position.bits();
        let same = |&number: &u32| positions[number as usize].bits() == key;
        let rehash = |&number: &u32| hasher.hash_one(positions[number as usize].bits());
        match table.entry(hasher.hash_one(key), same, rehash) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                let number = positions.len() as u32;
                entry.insert(number);
                positions.push(position);
                number
            }
        }
    }
}

/// A point of either precision.
pub(crate) trait Position: Copy + Send {
    /// With 0 for -0, so that equal positions have equal bits.
    fn canonical(self) -> Self;
    fn bits(self) -> impl Hash + Eq + Copy;
}

impl Position for Vec3 {
    #[inline]
    fn canonical(self) -> Self {
        self + 0.0
    }

    #[inline]
    fn bits(self) -> impl Hash + Eq + Copy {
        (u64::from(self.x.to_bits()) << 32 | u64::from(self.y.to_bits()), self.z.to_bits())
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
}
