//! Runs work on all threads of the current rayon pool.
//!
//! Rayon's iterators are compiled anew for each closure, and each copy takes about a second to
//! optimise. These functions call the closure through a `dyn` pointer, so one copy serves all
//! callers. That costs some tens of nanoseconds for an item. Where an item's own work is less than a
//! microsecond, pass chunks of items.
//!
//! Results come in the order of the items, whatever the number of threads.

use std::sync::Mutex;

use rayon::prelude::*;

/// The items are split into about this many tasks for each thread, or more. Items differ so much in cost that
/// a few long tasks would leave threads idle.
const TASKS_PER_THREAD: usize = 64;

/// An item on its way to a result.
enum Slot<T, R> {
    Waiting(T),
    Running,
    Done(R),
}

/// Applies `work` to each item. If `work` returns a `Result`, an error does not stop the other items, and
/// collecting the results then gives the error of the earliest item that failed.
pub fn map<T: Send, R: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let mut slots = Vec::new();
    for item in items {
        slots.push(Mutex::new(Slot::Waiting(item)));
    }

    run(slots.len(), &|index| {
        let mut slot = slots[index].lock().expect("only one task uses a slot");
        if let Slot::Waiting(item) = std::mem::replace(&mut *slot, Slot::Running) {
            *slot = Slot::Done(work(item));
        }
    });

    let mut results = Vec::with_capacity(slots.len());
    for slot in slots {
        if let Ok(Slot::Done(result)) = slot.into_inner() {
            results.push(result);
        }
    }
    results
}

/// Applies `work` to each item, for its effect.
pub fn for_each<T: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) + Sync) {
    map(items, work);
}

/// Runs two functions side by side if a thread is free, and otherwise one after the other. So neither may
/// wait for the other.
pub fn join<A: Send, B: Send>(first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B + Send) -> (A, B) {
    let mut first_result = None;
    let mut second_result = None;
    run_both(Box::new(|| first_result = Some(first())), Box::new(|| second_result = Some(second())));
    first_result.zip(second_result).expect("both functions have run")
}

#[inline(never)]
fn run(count: usize, task: &(dyn Fn(usize) + Sync)) {
    let max_items_per_task = count.div_ceil(TASKS_PER_THREAD * rayon::current_num_threads()).max(1);
    (0..count).into_par_iter().with_max_len(max_items_per_task).for_each(task);
}

#[inline(never)]
fn run_both(first: Box<dyn FnOnce() + Send + '_>, second: Box<dyn FnOnce() + Send + '_>) {
    rayon::join(first, second);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_the_order_of_the_items() {
        let squares = map(0..1000_u64, |number| number * number);
        assert!(squares.into_iter().eq((0..1000).map(|number| number * number)));
        assert_eq!(join(|| 1, || "two"), (1, "two"));
    }

    #[test]
    fn items_may_be_parts_of_one_buffer() {
        let mut numbers = [1, 2, 3, 4, 5];
        for_each(numbers.chunks_mut(2), |chunk| chunk.reverse());
        assert_eq!(numbers, [2, 1, 4, 3, 5]);
    }
}
