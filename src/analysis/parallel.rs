//! Loops on all cores. They share one use of rayon, as each use adds much to the time of a build.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// The results of `work` on consecutive ranges of at most `length` of the numbers below `count`.
pub fn batches<T: Send>(count: usize, length: usize, work: impl Fn(Range<usize>) -> T + Sync) -> Vec<T> {
    let results: Vec<_> = (0..count.div_ceil(length)).map(|_| Mutex::new(None)).collect();
    run(results.len(), &|batch| {
        let result = work(batch * length..count.min((batch + 1) * length));
        *results[batch].lock().unwrap_or_else(PoisonError::into_inner) = Some(result);
    });
    results.into_iter().filter_map(|slot| slot.into_inner().ok().flatten()).collect()
}

fn run(tasks: usize, task: &(dyn Fn(usize) + Sync)) {
    (0..tasks).into_par_iter().for_each(task);
}

/// All that `work` gives for the numbers below `count`, in their order.
pub fn flat_map<I: IntoIterator<Item: Send>>(count: usize, work: impl Fn(usize) -> I + Sync) -> Vec<I::Item> {
    let parts = batches(count, count / 256 + 1, |numbers| numbers.flat_map(&work).collect::<Vec<_>>());
    let mut all = Vec::with_capacity(parts.iter().map(Vec::len).sum());
    parts.into_iter().for_each(|part| all.extend(part));
    all
}

/// What `work` gives for each of the `items`.
pub fn map<'a, T: Sync, U: Send>(items: &'a [T], work: impl Fn(&'a T) -> U + Sync) -> Vec<U> {
    flat_map(items.len(), |number| [work(&items[number])])
}
