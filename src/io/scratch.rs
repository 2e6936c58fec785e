//! A temporary folder, and a way to run other programs, neither of which outlives lexfill.
//!
//! The files that lexfill hands to Moses and its tools must have names, so the operating system does not
//! remove them, and they can be huge. No process can clean up after its own SIGKILL, so each
//! [`ScratchFolder`] starts a small shell script, the *watchdog*, which reads from a pipe. However lexfill
//! ends, the pipe closes. Then the watchdog stops the running program and removes the folder.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Output, Stdio};

use tempfile::TempDir;

use crate::error::{Error, Result};

/// The watchdog's script, which ignores the usual signals to stop. `$0` is the folder. The last line that it
/// has read is the process id of the running program, or empty if none is running. So it can watch only one
/// program at a time.
const WATCHDOG_SCRIPT: &str = r#"trap '' HUP INT QUIT TERM
while read -r line; do running=$line; done
[ -z "$running" ] || kill "$running"
rm -rf -- "$0""#;

/// A private temporary folder, which is removed when this is dropped or lexfill is killed.
pub struct ScratchFolder {
    folder: TempDir,
    /// The watchdog's process. It is `None` if it could not be started, as on a machine without a shell. Then
    /// the folder is removed only when this is dropped, and no program is stopped.
    watchdog: Option<Child>,
}

impl ScratchFolder {
    pub fn new() -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        let mut watchdog = Command::new("/bin/sh");
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            use std::os::unix::process::CommandExt;
            builder.permissions(std::fs::Permissions::from_mode(0o700));
            // In a process group of its own, the watchdog survives a signal to lexfill's group.
            watchdog.process_group(0);
        }

        let folder = builder.prefix("lexfill-").tempdir().map_err(Error::io(&std::env::temp_dir()))?;
        watchdog.args(["-c", WATCHDOG_SCRIPT]).arg(folder.path());
        let watchdog = watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        Ok(Self { folder, watchdog: watchdog.ok() })
    }

    /// The path of a file in the folder.
    pub fn join(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Runs a program to its end, watched by the watchdog. The result holds only the streams that `command`
    /// pipes. An exit status of failure is no error here.
    pub fn run(&self, command: &mut Command) -> Result<Output> {
        let program = PathBuf::from(command.get_program());
        let child = command.spawn().map_err(Error::io(&program))?;
        self.tell_watchdog(Some(&child));
        let output = child.wait_with_output();
        self.tell_watchdog(None);
        output.map_err(Error::io(&program))
    }

    /// Like [`Self::run`], but calls `feed` to write to the program's standard input, which is then closed.
    /// It waits for the program even if `feed` fails, and then returns that error. It collects no output.
    pub fn feed(
        &self,
        command: &mut Command,
        feed: impl FnOnce(&mut Child) -> Result<()>,
    ) -> Result<ExitStatus> {
        let program = PathBuf::from(command.get_program());
        let mut child = command.stdin(Stdio::piped()).spawn().map_err(Error::io(&program))?;
        self.tell_watchdog(Some(&child));
        let fed = feed(&mut child);
        let status = child.wait();
        self.tell_watchdog(None);
        fed.and(status.map_err(Error::io(&program)))
    }

    /// Tells the watchdog which program it must stop if lexfill ends now.
    fn tell_watchdog(&self, running: Option<&Child>) {
        let process_id = running.map(|child| child.id().to_string()).unwrap_or_default();
        if let Some(mut pipe) = self.watchdog.as_ref().and_then(|watchdog| watchdog.stdin.as_ref()) {
            _ = pipe.write_all(format!("{process_id}\n").as_bytes());
        }
    }
}

impl Drop for ScratchFolder {
    fn drop(&mut self) {
        if let Some(watchdog) = &mut self.watchdog {
            // `wait` first closes the pipe, so the watchdog cleans up and ends.
            _ = watchdog.wait();
        }
    }
}
