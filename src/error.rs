//! The one error type of the library.
//!
//! An error states a *problem* and, where it can, gives *help*: what the user can do about it. Both are
//! written in lower case and without a full stop, though an [`Error::Io`] passes on the operating system's
//! own words. The command line prints them like this:
//!
//! ```text
//! error: terms.tsv:12: the line is longer than the limit of 16 MiB
//! help: check that this is a text file whose lines end in LF or CRLF
//! ```

use std::fmt;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// The help for a file that looks broken, as opposed to one of the wrong kind.
pub const DAMAGED_FILE_HELP: &str = "the file may be cut short or damaged; copy or download it again";
/// A message quotes at most this many bytes of the input.
const MAX_QUOTED_BYTES: usize = 70;

/// The result of a job, or of any step that can fail.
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
        /// The file, and the line if one is at fault.
        place: Place,
        /// What is wrong.
        problem: String,
        /// What the user can do about it.
        help: String,
    },
    /// The flags or settings are wrong, whatever the files hold.
    #[error("{problem}")]
    Call {
        /// What is wrong.
        problem: String,
        /// What the user can do about it.
        help: String,
    },
    /// No single file or setting is at fault, but the job cannot be done. Usually the inputs are each well
    /// formed, and together give no result.
    #[error("{problem}")]
    Job {
        /// What is wrong.
        problem: String,
        /// What the user can do about it.
        help: String,
    },
}

// The constructors are called in hundreds of places. Most are cold and out of line to keep the build quick.
impl Error {
    /// Gives a function for `map_err`, which attaches `path` to an error of the operating system.
    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::io_at(path, source)
    }

    #[cold]
    #[inline(never)]
    fn io_at(path: &Path, source: io::Error) -> Self {
        Self::Io { path: path.to_owned(), source }
    }

    /// Makes the error for a failed write to standard output.
    pub fn standard_output(source: io::Error) -> Self {
        Self::Io { path: "standard output".into(), source }
    }

    /// Makes an [`Error::Input`] about a file as a whole.
    #[cold]
    #[inline(never)]
    pub(crate) fn in_file(path: &Path, problem: impl Into<String>, help: impl Into<String>) -> Self {
        let place = Place { path: path.to_owned(), line: None };
        Self::Input { place, problem: problem.into(), help: help.into() }
    }

    /// Makes an [`Error::Input`] about one line of a file, counted from 1.
    #[cold]
    #[inline(never)]
    pub(crate) fn at_line(
        path: &Path,
        line: usize,
        problem: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        let place = Place { path: path.to_owned(), line: Some(line) };
        Self::Input { place, problem: problem.into(), help: help.into() }
    }

    /// Makes an [`Error::Call`], for wrong flags or settings.
    #[cold]
    #[inline(never)]
    pub fn call(problem: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Call { problem: problem.into(), help: help.into() }
    }

    /// Makes an [`Error::Job`], for a failure that no single file or setting causes.
    #[cold]
    #[inline(never)]
    pub(crate) fn job(problem: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Job { problem: problem.into(), help: help.into() }
    }

    /// The program's exit status: 2 for wrong flags or settings, and 1 for any other error.
    pub fn exit_status(&self) -> u8 {
        if matches!(self, Self::Call { .. }) { 2 } else { 1 }
    }

    /// The whole message for a user: a line with the error, and one with the help if there is any.
    pub fn with_help(&self) -> String {
        match self.help() {
            Some(help) => format!("error: {self}\nhelp: {help}"),
            None => format!("error: {self}"),
        }
    }

    /// What the user can do about the error. It is `None` only for some kinds of [`Error::Io`].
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
    /// The line's number, counted from 1.
    pub line: Option<usize>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        Ok(())
    }
}

/// Quotes some input for a message. Long input is cut short, and control characters become spaces, so that
/// it is safe to print.
pub fn quoted(text: impl AsRef<[u8]>) -> String {
    quoted_bytes(text.as_ref())
}

#[inline(never)]
fn quoted_bytes(text: &[u8]) -> String {
    let shown = String::from_utf8_lossy(&text[..text.len().min(MAX_QUOTED_BYTES)]);
    let shown = shown.replace(char::is_control, " ");
    let ellipsis = if text.len() > MAX_QUOTED_BYTES { "…" } else { "" };
    format!("\"{shown}{ellipsis}\"")
}
