//! Provides the thread pools that the library's parallel loops run on.
//!
//! A forked process has none of its parent's threads, and rayon's global pool cannot be started
//! twice, so a child would wait for it for ever. The package therefore uses only pools of its own.

use std::num::NonZeroU16;
use std::process;
use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::convert::JobError;

/// The number of threads that a call may use. `None` stands for one on each core.
pub type Threads = Option<NonZeroU16>;

/// The pools for short calls, each with the id of the process that started it, and with its size. The list is
/// locked only while the GIL is held, and so is never locked at a fork.
static SHARED: Mutex<Vec<((u32, Threads), &ThreadPool)>> = Mutex::new(Vec::new());

/// Starts a pool for one whole job, so that a job that waits for a pipe takes no thread from other calls.
pub fn new_pool(threads: Threads) -> PyResult<ThreadPool> {
    ThreadPoolBuilder::new()
        .num_threads(threads.map_or(0, |count| count.get().into()))
        .build()
        .map_err(|error| JobError::new_err(format!("threads could not be started: {error}")))
}

/// Returns this process's pool for calls that are too short to start threads for.
pub fn shared_pool(_holds_gil: Python<'_>, threads: Threads) -> PyResult<&'static ThreadPool> {
    let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    let wanted = (process::id(), threads);
    if let Some(&(_, pool)) = shared.iter().find(|(key, _)| *key == wanted) {
        return Ok(pool);
    }

    // A pool is never dropped, since in a forked child that would signal to threads that it does not have.
    let pool = Box::leak(Box::new(new_pool(threads)?));
    shared.push((wanted, pool));
    Ok(pool)
}
