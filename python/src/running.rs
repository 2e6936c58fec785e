//! Runs a long job on a thread of its own, so that Python stays responsive.
//!
//! The calling thread releases the GIL and waits. It wakes regularly to log the job's notes and to check
//! for Ctrl-C, which only Python's main thread can do.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use lexfill::Progress;
use pyo3::prelude::*;

use super::convert::to_exception;
use super::threads::{Threads, new_pool};

/// The calling thread checks this often for notes and for Ctrl-C.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// What the job's thread and the calling thread tell each other. The job sees it as its [`Progress`].
#[derive(Default)]
struct JobState {
    /// The caller sets this to make the job stop.
    is_cancelled: AtomicBool,
    /// The job's thread sets this just before it wakes the caller.
    is_done: AtomicBool,
    /// The notes that have not been logged yet.
    notes: Mutex<Vec<String>>,
}

impl Progress for JobState {
    fn begin(&self, _task: &str, steps: u64) {
        self.advance(steps);
    }

    /// Stops a cancelled job by unwinding its stack, which also deletes its unfinished files.
    fn advance(&self, _steps: u64) {
        if self.is_cancelled.load(Ordering::Relaxed) {
            resume_unwind(Box::new("interrupted"));
        }
    }

    fn note(&self, message: &str) {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner).push(message.to_owned());
    }
}

/// Sends the notes to Python's logger `lexfill`, as warnings.
pub fn log(py: Python<'_>, notes: &[String]) -> PyResult<()> {
    for note in notes {
        let logger = py.import("logging")?.call_method1("getLogger", ("lexfill",))?;
        logger.call_method1("warning", ("%s", note))?;
    }
    Ok(())
}

/// Runs the `job` and returns its result. After Ctrl-C this raises at once, and the job ends at its next
/// report of progress.
pub fn interruptible<T: Send + 'static>(
    py: Python<'_>,
    threads: Threads,
    job: impl FnOnce(&dyn Progress) -> lexfill::Result<T> + Send + 'static,
) -> PyResult<T> {
    let state = Arc::new(JobState::default());
    let pool = new_pool(threads)?;
    let caller = thread::current();
    let worker_state = Arc::clone(&state);
    let worker = thread::spawn(move || {
        let result = pool.install(|| job(&*worker_state));
        worker_state.is_done.store(true, Ordering::Release);
        caller.unpark();
        result
    });

    if let Err(exception) = wait_for(py, &worker, &state) {
        state.is_cancelled.store(true, Ordering::Relaxed);
        return Err(exception);
    }
    worker.join().unwrap_or_else(|panic| resume_unwind(panic)).map_err(to_exception)
}

/// Logs the job's notes until it ends. It fails if Python raises an exception, such as `KeyboardInterrupt`.
fn wait_for<T>(py: Python<'_>, worker: &thread::JoinHandle<T>, state: &JobState) -> PyResult<()> {
    loop {
        // This is read before the notes are taken, so that the last notes are not lost.
        let has_ended = state.is_done.load(Ordering::Acquire) || worker.is_finished();
        let notes = std::mem::take(&mut *state.notes.lock().unwrap_or_else(PoisonError::into_inner));
        log(py, &notes)?;
        if has_ended {
            return Ok(());
        }
        py.detach(|| thread::park_timeout(POLL_INTERVAL));
        py.check_signals()?;
    }
}
