//! Shares the bands of a frame among threads.

use std::sync::Mutex;

use rayon::prelude::*;

/// Runs `work` on a thread for each of `scratch`, where it takes jobs until none is left. Returns the
/// sum of what it returns.
pub fn share<Scratch: Send, Job>(
    scratch: &mut [Scratch],
    mut jobs: impl DoubleEndedIterator<Item = Job> + Send,
    work: impl Fn(&mut Scratch, &mut dyn Iterator<Item = Job>) -> usize + Sync,
) -> usize {
    if let [alone] = scratch {
        return work(alone, &mut jobs);
    }
    let jobs = Mutex::new(jobs);
    // Working from both ends, a thread tends to shade the rows that it has just rasterized.
    let next = |worker: usize| {
        let mut jobs = jobs.lock().ok()?;
        if worker.is_multiple_of(2) { jobs.next() } else { jobs.next_back() }
    };
    let workers = scratch.par_iter_mut().enumerate().with_max_len(1);
    workers.map(|(worker, scratch)| work(scratch, &mut std::iter::from_fn(|| next(worker)))).sum()
}

/// The scratch of as many threads as pay off for a job of about `samples` samples' cost.
pub fn scratch_for<Scratch: Default>(scratch: &mut Vec<Scratch>, samples: usize) -> &mut [Scratch] {
    /// Waking a thread costs about as much as this many samples.
    const SAMPLES_A_THREAD: usize = 3000;
    let threads = rayon::current_num_threads();
    if scratch.len() < threads {
        scratch.resize_with(threads, Scratch::default);
    }
    &mut scratch[..(samples / SAMPLES_A_THREAD).clamp(1, threads)]
}
