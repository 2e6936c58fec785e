//! How the library tells its caller what it is doing. It never prints.

/// Receives what a job has to say while it runs.
pub trait Progress: Sync {
    /// A task of `steps` steps begins, and the one before it is over. Zero means an unknown length.
    fn begin(&self, _task: &str, _steps: u64) {}

    /// So many more steps of the task are done.
    fn advance(&self, _steps: u64) {}

    /// Something that the user should read now.
    fn note(&self, message: &str);

    /// What one of several jobs came to.
    fn summary(&self, message: &str) {
        self.note(message);
    }
}

/// Reports nothing.
pub struct Silent;

impl Progress for Silent {
    fn note(&self, _message: &str) {}
}
