//! Provides the thread pools that the library's parallel loops run on.
//!
//! A forked process has none of its parent's threads, and rayon's global pool cannot be started
//! twice, so a child would wait for it for ever. The package therefore uses only pools of its own.

use std::process;
use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::convert::JobError;

/// The pool for short calls, with the id of the process that started it. It is locked only while
/// the GIL is held, and so is never locked at a fork.
static SHARED: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);

/// Starts a pool for one whole job, so that a job that waits for a pipe takes no thread from other calls.
pub fn new_pool() -> PyResult<ThreadPool> {
    ThreadPoolBuilder::new()
        .build()
        .map_err(|error| JobError::new_err(format!("threads could not be started: {error}")))
}

/// Returns this process's pool for calls that are too short to start threads for.
pub fn shared_pool(_holds_gil: Python<'_>) -> PyResult<&'static ThreadPool> {
    let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((owner, pool)) = *shared
        && owner == process::id()
    {
        return Ok(pool);
    }

    // A pool is never dropped, since in a forked child that would signal to threads that it does not have.
    let pool = Box::leak(Box::new(new_pool()?));
    *shared = Some((process::id(), pool));
    Ok(pool)
}
