//! Results go to standard output; bars, notes and summaries to standard error.

use std::io::{self, BufWriter, StdoutLock, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use lexfill::{Error, Progress, Result};

/// The bar draws itself only on a terminal.
pub struct Console {
    bar: ProgressBar,
}

impl Default for Console {
    fn default() -> Self {
        Self { bar: ProgressBar::no_length() }
    }
}

impl Console {
    pub fn say(&self, message: &str) {
        // With standard error gone, there is nobody left to tell.
        self.bar.suspend(|| _ = writeln!(io::stderr(), "{message}"));
    }

    pub fn print(&self, write: impl FnOnce(&mut BufWriter<StdoutLock<'_>>) -> io::Result<()>) -> Result<()> {
        self.clear();
        let mut out = BufWriter::new(io::stdout().lock());
        write(&mut out).and_then(|()| out.flush()).map_err(Error::standard_output)
    }

    pub fn wrote(&self, files: impl IntoIterator<Item = std::path::PathBuf>) -> Result<()> {
        files.into_iter().for_each(|path| self.say(&format!("wrote {}", path.display())));
        Ok(())
    }

    pub fn hide_bar(&self) {
        self.bar.set_draw_target(ProgressDrawTarget::hidden());
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}

impl Progress for Console {
    fn begin(&self, task: &str, steps: u64) {
        if self.bar.is_hidden() {
            return;
        }
        let template =
            if steps == 0 { "{spinner} {msg}" } else { "{spinner} {msg:32!} {bar:30} {percent:>3}%" };
        self.bar.set_style(ProgressStyle::with_template(template).expect("a valid template"));
        self.bar.set_message(task.to_owned());
        self.bar.set_length(steps);
        self.bar.reset();
        self.bar.enable_steady_tick(Duration::from_millis(100));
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
