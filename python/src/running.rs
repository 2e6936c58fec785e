//! A job on a thread of its own, so that Python's threads run and Ctrl-C is answered meanwhile.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use lexfill::Progress;
use pyo3::prelude::*;

use super::convert::raised;
use super::threads::new_pool;

const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

#[derive(Default)]
struct Watch {
    is_stopped: AtomicBool,
    notes: Mutex<Vec<String>>,
}

impl Progress for Watch {
    fn begin(&self, _task: &str, steps: u64) {
        self.advance(steps);
    }

    /// Unwinding takes the job's unfinished files with it.
    fn advance(&self, _steps: u64) {
        if self.is_stopped.load(Ordering::Relaxed) {
            resume_unwind(Box::new("interrupted"));
        }
    }

    fn note(&self, message: &str) {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner).push(message.to_owned());
    }
}

/// Notes go to the logger `lexfill`.
pub fn log(py: Python<'_>, notes: &[String]) -> PyResult<()> {
    for note in notes {
        let logger = py.import("logging")?.call_method1("getLogger", ("lexfill",))?;
        logger.call_method1("warning", ("%s", note))?;
    }
    Ok(())
}

/// After Ctrl-C, the job ends at its next report of progress.
pub fn interruptible<T: Send + 'static>(
    py: Python<'_>,
    job: impl FnOnce(&dyn Progress) -> lexfill::Result<T> + Send + 'static,
) -> PyResult<T> {
    let (watch, caller, is_done) =
        (Arc::new(Watch::default()), thread::current(), Arc::new(AtomicBool::new(false)));
    let (progress, done) = (Arc::clone(&watch), Arc::clone(&is_done));
    let pool = new_pool()?;
    let worker = thread::spawn(move || {
        let result = pool.install(|| job(&*progress));
        done.store(true, Ordering::Release);
        caller.unpark();
        result
    });
    let wait = || -> PyResult<()> {
        loop {
            let is_over = is_done.load(Ordering::Acquire) || worker.is_finished();
            let notes = std::mem::take(&mut *watch.notes.lock().unwrap_or_else(PoisonError::into_inner));
            log(py, &notes)?;
            if is_over {
                return Ok(());
            }
            py.detach(|| thread::park_timeout(BETWEEN_LOOKS));
            py.check_signals()?;
        }
    };
    wait().inspect_err(|_| watch.is_stopped.store(true, Ordering::Relaxed))?;
    worker.join().unwrap_or_else(|panic| resume_unwind(panic)).map_err(raised)
}
