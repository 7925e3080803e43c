//! Loops on all cores. They share one use of rayon, as each use adds much to the time of a build.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// Calls `work` with each of the `jobs`, which should each be worth a lock.
pub fn for_each<T>(jobs: impl ExactSizeIterator<Item = T> + Send, work: impl Fn(T) + Sync) {
    let (count, jobs) = (jobs.len(), Mutex::new(jobs));
    repeat(count, &|| {
        let job = jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
        job.into_iter().for_each(&work);
    });
}

fn repeat(count: usize, task: &(dyn Fn() + Sync)) {
    (0..count).into_par_iter().with_max_len(1).for_each(|_| task());
}

/// What `work` gives for each of the `jobs`, in their order.
pub fn collect<T, U: Send>(
    jobs: impl ExactSizeIterator<Item = T> + Send,
    work: impl Fn(T) -> U + Sync,
) -> Vec<U> {
    let mut results: Vec<_> = (0..jobs.len()).map(|_| None).collect();
    for_each(jobs.zip(&mut results), |(job, result)| *result = Some(work(job)));
    results.into_iter().flatten().collect()
}

/// The same for work that may fail, which ends it. The first job that fails gives the error.
pub fn try_collect<T, U: Send, E: Send>(
    jobs: impl ExactSizeIterator<Item = T> + Send,
    work: impl Fn(T) -> Result<U, E> + Sync,
) -> Result<Vec<U>, E> {
    let first_failure = AtomicUsize::new(usize::MAX);
    let attempt = |(number, job)| {
        let note = |_: &E| _ = first_failure.fetch_min(number, Relaxed);
        (number < first_failure.load(Relaxed)).then(|| work(job).inspect_err(note))
    };
    collect(jobs.enumerate(), attempt).into_iter().flatten().collect()
}

/// The results of `work` on consecutive ranges of at most `length` of the numbers below `count`.
pub fn batches<T: Send>(count: usize, length: usize, work: impl Fn(Range<usize>) -> T + Sync) -> Vec<T> {
    collect((0..count).step_by(length), |start| work(start..count.min(start + length)))
}

/// Calls `work` with each of many small `items` and its number, `length` of them at a time.
pub fn update<T: Send>(items: &mut [T], length: usize, work: impl Fn(usize, &mut T) + Sync) {
    for_each(items.chunks_mut(length).enumerate(), |(batch, items)| {
        items.iter_mut().zip(batch * length..).for_each(|(item, number)| work(number, item));
    });
}

/// What `work` gives for each of the numbers below `count`, `length` of them at a time.
pub fn from_fn<T: bytemuck::Zeroable + Send>(
    count: usize,
    length: usize,
    work: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    // Zeroed pages are first touched by the thread that fills them.
    let mut items = bytemuck::zeroed_vec(count);
    update(&mut items, length, |number, item| *item = work(number));
    items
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

/// Whether `test` holds for each of the ranges of [`batches`]. It ends soon after one fails.
pub fn all(count: usize, length: usize, test: impl Fn(Range<usize>) -> bool + Sync) -> bool {
    let holds = AtomicBool::new(true);
    for_each((0..count).step_by(length), |start| {
        if holds.load(Relaxed) && !test(start..count.min(start + length)) {
            holds.store(false, Relaxed);
        }
    });
    holds.into_inner()
}
