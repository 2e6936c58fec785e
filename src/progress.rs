//! The channel by which a job tells its caller what it is doing.
//!
//! The library never prints. Each job takes a [`Progress`], which the command line implements with progress
//! bars and notes on standard error. [`Silent`] discards everything.

/// Receives a job's progress and notes while it runs, perhaps from several threads.
pub trait Progress: Sync {
    /// Begins a task such as "reading phrase-table.gz", and ends the one before it. The task has `steps`
    /// steps, or an unknown number if that is zero.
    fn begin(&self, _task: &str, _steps: u64) {}

    /// Reports that `steps` more steps of the current task are done.
    fn advance(&self, _steps: u64) {}

    /// Passes on a message that the user should read now, such as a warning about skipped lines.
    fn note(&self, message: &str);

    /// Passes on the outcome of a part of the work while more is to come, such as one step of an experiment.
    /// By default it becomes a note.
    fn summary(&self, message: &str) {
        self.note(message);
    }
}

/// A [`Progress`] that reports nothing.
pub struct Silent;

impl Progress for Silent {
    fn note(&self, _message: &str) {}
}
