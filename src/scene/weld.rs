//! Finding the vertices that stand at one position.

use std::hash::BuildHasher;

use glam::Vec3;
use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

/// Numbers distinct positions in the order that it meets them.
pub(crate) struct Welder {
    pub positions: Vec<Vec3>,
    table: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl Welder {
    pub fn with_capacity(distinct: usize) -> Self {
        Self {
            positions: Vec::with_capacity(distinct),
            table: HashTable::with_capacity(distinct),
            hasher: DefaultHashBuilder::default(),
        }
    }

    #[inline]
    pub fn number(&mut self, position: Vec3) -> u32 {
        // Adding zero turns -0 into 0, so that equal positions have equal bits.
        let position = position + 0.0;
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
