//! A private folder for files that another program must find by name, and that program's run.
//! Neither outlives lexfill, however it ends.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Output, Stdio};

use tempfile::TempDir;

use crate::error::{Error, Result};

/// No process can clean up after its own SIGKILL, so a second one waits for its pipe to close.
/// The last line that it was sent is the running program's id, or empty.
const WATCHDOG: &str = r#"trap '' HUP INT QUIT TERM
while read -r line; do running=$line; done
[ -z "$running" ] || kill "$running"
rm -rf -- "$0""#;

pub struct Scratch {
    folder: TempDir,
    /// `None` on a system without a shell.
    watchdog: Option<Child>,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        let (mut builder, mut watchdog) = (tempfile::Builder::new(), Command::new("/bin/sh"));
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            use std::os::unix::process::CommandExt;
            builder.permissions(std::fs::Permissions::from_mode(0o700));
            watchdog.process_group(0);
        }
        let folder = builder.prefix("lexfill-").tempdir().map_err(Error::io(&std::env::temp_dir()))?;
        watchdog.args(["-c", WATCHDOG]).arg(folder.path());
        let watchdog = watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        Ok(Self { folder, watchdog: watchdog.ok() })
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Runs a program to its end.
    pub fn run(&self, command: &mut Command) -> Result<Output> {
        let mut run = || -> io::Result<Output> {
            let child = command.spawn()?;
            self.tell(&child.id().to_string());
            let output = child.wait_with_output();
            self.tell("");
            output
        };
        run().map_err(Error::io(Path::new(command.get_program())))
    }

    /// Runs a program to its end while `feed` writes to its standard input.
    pub fn feed(
        &self,
        command: &mut Command,
        feed: impl FnOnce(&mut Child) -> Result<()>,
    ) -> Result<ExitStatus> {
        let program = PathBuf::from(command.get_program());
        let mut child = command.stdin(Stdio::piped()).spawn().map_err(Error::io(&program))?;
        self.tell(&child.id().to_string());
        let (fed, status) = (feed(&mut child), child.wait());
        self.tell("");
        fed.and(status.map_err(Error::io(&program)))
    }

    fn tell(&self, line: &str) {
        if let Some(mut pipe) = self.watchdog.as_ref().and_then(|watchdog| watchdog.stdin.as_ref()) {
            _ = pipe.write_all(format!("{line}\n").as_bytes());
        }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Waiting closes the pipe first.
        _ = self.watchdog.as_mut().map(Child::wait);
    }
}
