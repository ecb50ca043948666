//! Work on all cores.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// As much stack as the main thread has, so that evaluation seldom has to grow it.
const THREAD_STACK: usize = 8 << 20;

pub fn cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
}

/// Each thread's `work` takes items for as long as there are any, and gives a result for each.
/// The results are in the order of the items.
pub fn in_parallel<'i, T: Sync, U: Send>(
    items: &'i [T],
    work: impl Fn(&mut dyn Iterator<Item = &'i T>) -> Vec<U> + Sync,
) -> Vec<U> {
    let next = AtomicUsize::new(0);
    let take_turns = || {
        let mut taken = Vec::new();
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let results =
            work(&mut turns.map_while(|index| items.get(index).inspect(|_| taken.push(index))));
        taken.into_iter().zip(results).collect::<Vec<_>>()
    };
    let threads = if items.len() > 1 { cores() } else { 1 };
    let mut results = std::thread::scope(|scope| {
        // If a thread cannot be had, the others do its share.
        let thread = || std::thread::Builder::new().stack_size(THREAD_STACK);
        let spawn = |_| thread().spawn_scoped(scope, take_turns).ok();
        let others: Vec<_> = (1..threads.min(items.len())).filter_map(spawn).collect();
        let mut results = take_turns();
        results.extend(others.into_iter().flat_map(|other| {
            other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        }));
        results
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
