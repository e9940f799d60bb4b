//! Runs work on several threads, and waits for all of it.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex};
use std::{panic, thread};

/// Maps `items` on one thread for each core.
pub fn map_on_cores<'a, T: Sync, R: Send>(
    items: &'a [T],
    work: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    // Counting them reads several files.
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    map_on_threads(*CORES, items, work)
}

/// Like [`map_on_cores`], for work that consumes its item.
pub fn into_map_on_cores<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let slots: Vec<_> = items
        .into_iter()
        .map(|item| Mutex::new(Some(item)))
        .collect();
    let results = map_on_cores(&slots, |slot| slot.lock().ok()?.take().map(&work));
    results.into_iter().flatten().collect()
}

/// Maps `items` on at most `threads` threads, this one included, and keeps their order.
pub fn map_on_threads<'a, T: Sync, R: Send>(
    threads: usize,
    items: &'a [T],
    work: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let worker = || work_until_done(items, &next, &work);
    let mut results = thread::scope(|scope| {
        let others: Vec<_> = (1..threads.min(items.len()))
            .map(|_| scope.spawn(worker))
            .collect();
        let mut results = worker();
        for other in others {
            results.extend(wait_for(other));
        }
        results
    });
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Claims the `next` item and works on it, until none is left. Gives each result with its index.
fn work_until_done<'a, T, R>(
    items: &'a [T],
    next: &AtomicUsize,
    work: impl Fn(&'a T) -> R,
) -> Vec<(usize, R)> {
    let mut results = Vec::new();
    loop {
        let index = next.fetch_add(1, Ordering::Relaxed);
        let Some(item) = items.get(index) else {
            return results;
        };
        results.push((index, work(item)));
    }
}

/// Runs `here` on this thread, and `there` on another meanwhile.
pub fn side_by_side<A, B: Send>(
    here: impl FnOnce() -> A,
    there: impl FnOnce() -> B + Send,
) -> (A, B) {
    thread::scope(|scope| {
        let there = scope.spawn(there);
        (here(), wait_for(there))
    })
}

/// Waits for a thread's result. If the thread panicked, the panic goes on in this one.
fn wait_for<T>(thread: thread::ScopedJoinHandle<T>) -> T {
    thread
        .join()
        .unwrap_or_else(|cause| panic::resume_unwind(cause))
}
