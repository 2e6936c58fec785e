//! Why a job failed, and what to do about it.

use std::fmt;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// What every job returns.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a job failed. [`Error::help`] says what to do about it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the operating system said.
        source: io::Error,
    },
    /// A file holds something that it should not.
    #[error("{place}: {problem}")]
    Input {
        /// Where.
        place: Place,
        /// What is wrong.
        problem: String,
        /// What to do.
        help: String,
    },
    /// The request contradicts itself, whatever the files hold.
    #[error("{problem}")]
    Call {
        /// What is wrong.
        problem: String,
        /// What to do.
        help: String,
    },
    /// Each input is well formed, but together they give no result.
    #[error("{problem}")]
    Job {
        /// What is wrong.
        problem: String,
        /// What to do.
        help: String,
    },
}

impl Error {
    /// For `map_err`: attaches `path` to a failure of the operating system.
    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { path: path.to_owned(), source }
    }

    /// A failure to print.
    pub fn standard_output(source: io::Error) -> Self {
        Self::Io { path: "standard output".into(), source }
    }

    pub(crate) fn in_file(path: &Path, problem: impl Into<String>, help: impl Into<String>) -> Self {
        let place = Place { path: path.to_owned(), line: None };
        Self::Input { place, problem: problem.into(), help: help.into() }
    }

    pub(crate) fn at_line(
        path: &Path,
        line: usize,
        problem: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        let place = Place { path: path.to_owned(), line: Some(line) };
        Self::Input { place, problem: problem.into(), help: help.into() }
    }

    /// A wrong call.
    pub fn call(problem: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Call { problem: problem.into(), help: help.into() }
    }

    pub(crate) fn job(problem: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Job { problem: problem.into(), help: help.into() }
    }

    /// 2 for a wrong call, 1 for a failed job.
    pub fn exit_status(&self) -> u8 {
        if matches!(self, Self::Call { .. }) { 2 } else { 1 }
    }

    /// The whole message for a user.
    pub fn with_help(&self) -> String {
        format!("error: {self}{}", self.help().map(|help| format!("\nhelp: {help}")).unwrap_or_default())
    }

    /// What the user can do about it.
    pub fn help(&self) -> Option<&str> {
        match self {
            Self::Input { help, .. } | Self::Call { help, .. } | Self::Job { help, .. } => Some(help),
            Self::Io { source, .. } => match source.kind() {
                ErrorKind::NotFound => Some("check the path"),
                ErrorKind::IsADirectory => Some("name a file, not a folder"),
                ErrorKind::PermissionDenied => Some("check the permissions of the file and its folder"),
                ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                    Some("free some space or write elsewhere; earlier output is unchanged")
                }
                _ => None,
            },
        }
    }
}

/// A file, and a line of it if one is at fault.
#[derive(Debug)]
pub struct Place {
    /// The file.
    pub path: PathBuf,
    /// Counted from 1.
    pub line: Option<usize>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

/// The advice for a file that looks broken rather than mistaken.
pub const DAMAGED: &str = "the file may be cut short or damaged; copy or download it again";

/// The start of some input, quoted so that it is safe to print.
pub fn quoted(text: impl AsRef<[u8]>) -> String {
    const SHOWN_BYTES: usize = 70;
    let text = text.as_ref();
    let shown = String::from_utf8_lossy(&text[..text.len().min(SHOWN_BYTES)]);
    let shown = shown.replace(char::is_control, " ");
    let more = if text.len() > SHOWN_BYTES { "…" } else { "" };
    format!("\"{shown}{more}\"")
}
