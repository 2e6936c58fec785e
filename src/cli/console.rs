//! Everything that the `lexfill` program shows its user.
//!
//! Results go to standard output, so that they can be piped. The progress bar, notes and summaries go
//! to standard error.

use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::PathBuf;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use lexfill::{Error, Progress, Result};

/// The progress bar is redrawn this often.
const TICK_INTERVAL: Duration = Duration::from_millis(100);

/// Shows the library's progress and messages. The progress bar appears only on a terminal.
pub struct Console {
    bar: ProgressBar,
}

impl Default for Console {
    fn default() -> Self {
        Self { bar: ProgressBar::no_length() }
    }
}

impl Console {
    /// Writes a line to standard error, while the progress bar is briefly taken off the screen.
    pub fn say(&self, message: &str) {
        // A failure to write is ignored, since it could only be reported on standard error too.
        self.bar.suspend(|| _ = writeln!(io::stderr(), "{message}"));
    }

    /// Removes the progress bar, and lets `write` write the command's result to standard output.
    pub fn print(&self, write: impl FnOnce(&mut BufWriter<StdoutLock<'_>>) -> io::Result<()>) -> Result<()> {
        self.clear();
        let mut out = BufWriter::new(io::stdout().lock());
        write(&mut out).and_then(|()| out.flush()).map_err(Error::standard_output)
    }

    /// Tells the user which files the command wrote.
    pub fn list_written(&self, files: impl IntoIterator<Item = PathBuf>) {
        for path in files {
            self.say(&format!("wrote {}", path.display()));
        }
    }

    /// Keeps the progress bar hidden for the rest of the command.
    pub fn hide_bar(&self) {
        self.bar.set_draw_target(ProgressDrawTarget::hidden());
    }

    /// Removes the progress bar from the screen, until the next task begins.
    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}

impl Progress for Console {
    fn begin(&self, task: &str, steps: u64) {
        if self.bar.is_hidden() {
            return;
        }
        // Zero steps mean that the length of the task is not known.
        let template =
            if steps == 0 { "{spinner} {msg}" } else { "{spinner} {msg:32!} {bar:30} {percent:>3}%" };
        self.bar.set_style(ProgressStyle::with_template(template).expect("a valid template"));
        self.bar.set_message(task.to_owned());
        self.bar.set_length(steps);
        self.bar.reset();
        self.bar.enable_steady_tick(TICK_INTERVAL);
    }

    fn advance(&self, steps: u64) {
        self.bar.inc(steps);
    }

    fn summary(&self, message: &str) {
        self.say(message);
    }

    fn note(&self, message: &str) {
        self.say(&format!("note: {message}"));
    }
}
