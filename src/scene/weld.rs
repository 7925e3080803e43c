//! Finding the vertices that stand at one position.

use std::hash::BuildHasher;

use glam::Vec3;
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
pub(crate) fn weld(count: usize, position: impl Fn(usize) -> Vec3 + Sync) -> (Vec<Vec3>, Vec<u32>) {
    let mut numbers = vec![0; count];
    let weld_batch = |(batch, numbers): (usize, &mut [u32])| {
        let mut welder = Welder::with_capacity(numbers.len() / 2);
        for (number, index) in numbers.iter_mut().zip(batch * BATCH..) {
            // Adding zero turns -0 into 0, so that equal positions have equal bits.
            *number = welder.number(position(index) + 0.0);
        }
        welder.positions.shrink_to_fit();
        welder.positions
    };
    let batches: Vec<_> = numbers.par_chunks_mut(BATCH).enumerate().map(weld_batch).collect();

    let mut welder = Welder::with_capacity(batches.iter().map(Vec::len).sum());
    let merge = |batch: Vec<Vec3>| batch.iter().map(|&position| welder.number(position)).collect();
    let renumberings: Vec<Vec<u32>> = batches.into_iter().map(merge).collect();
    numbers.par_chunks_mut(BATCH).zip(renumberings).for_each(|(numbers, renumbering)| {
        numbers.iter_mut().for_each(|number| *number = renumbering[*number as usize]);
    });
    welder.positions.shrink_to_fit();
    (welder.positions, numbers)
}

/// Numbers distinct positions in the order that it meets them.
struct Welder {
    positions: Vec<Vec3>,
    table: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl Welder {
    fn with_capacity(distinct: usize) -> Self {
        Self {
            positions: Vec::with_capacity(distinct),
            table: HashTable::with_capacity(distinct),
            hasher: DefaultHashBuilder::default(),
        }
    }

    #[inline]
    fn number(&mut self, position: Vec3) -> u32 {
        let Self { positions, table, hasher } = self;
        let key = bits(position);
        let same = |&number: &u32| bits(positions[number as usize]) == key;
        let rehash = |&number: &u32| hasher.hash_one(bits(positions[number as usize]));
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

#[inline]
fn bits(position: Vec3) -> (u64, u32) {
    (u64::from(position.x.to_bits()) << 32 | u64::from(position.y.to_bits()), position.z.to_bits())
}
