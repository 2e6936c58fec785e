//! Runs Moses' own programs: the decoder, the binarisers, and scripts that process a text line by line.
//!
//! Each is started without a shell. Its standard error goes to a temporary file, whose end is quoted if the
//! program fails.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::flags::Flags;
use crate::error::{Error, Result};
use crate::io::{Blocks, Input, ScratchFolder};
use crate::progress::Silent;

/// An error quotes this many bytes from the end of a program's log.
const QUOTED_LOG_BYTES: u64 = 800;

/// Reads a text as Moses needs it: unpacked, without a byte-order mark, and with a line feed after its last
/// line, which Moses would otherwise not translate.
pub fn read_for_moses(path: &Path) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    Blocks::new(Input::open_text(path)?).for_each(&Silent, |block| {
        text.extend_from_slice(&block.bytes);
        Ok(())
    })?;
    end_last_line(&mut text);
    Ok(text)
}

fn end_last_line(text: &mut Vec<u8>) {
    if !text.is_empty() && !text.ends_with(b"\n") {
        text.push(b'\n');
    }
}

/// The file that starting `program` would run. A bare name is looked up on the search path, and returned as
/// it is if it is not found there.
pub fn locate(program: &Path) -> PathBuf {
    if program.components().count() != 1 {
        return program.to_owned();
    }
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let mut paths = std::env::split_paths(&folders).map(|folder| folder.join(program));
    paths.find(|path| path.is_file()).unwrap_or(program.to_owned())
}

/// Translates a text with Moses, on as many threads as lexfill uses unless the flags say otherwise. The text
/// must be as [`filter`] needs it.
pub fn decode(moses: &Path, ini: &Path, flags: &Flags, text: &[u8]) -> Result<Vec<u8>> {
    let mut command = Command::new(moses);
    command.arg("-f").arg(ini).args(flags.arguments());
    if flags.get("threads").is_none() {
        command.args(["-threads", &rayon::current_num_threads().to_string()]);
    }
    filter(&mut command, text)
}

/// Pipes `text` through a program, which must print one line for each line that it is given. Returns what it
/// printed. Each line of `text` must end in a line feed, as [`read_for_moses`] ensures, and each line of the
/// result does.
pub fn filter(command: &mut Command, text: &[u8]) -> Result<Vec<u8>> {
    let mut input = temporary_file()?;
    input.write_all(text).and_then(|()| input.rewind()).map_err(Error::io(&std::env::temp_dir()))?;
    let (mut printed, advice) = run(command.stdin(input))?;
    end_last_line(&mut printed);

    // Moses can stop halfway and still exit with status 0, so the lines are counted.
    let given = memchr::memchr_iter(b'\n', text).count();
    let translated = memchr::memchr_iter(b'\n', &printed).count();
    if translated != given {
        let problem = format!("{} translated {translated} of {given} lines", command.get_program().display());
        return Err(Error::job(problem, advice));
    }
    Ok(printed)
}

/// Runs the `tool`, `processPhraseTableMin` or `processLexicalTableMin`, on the text table at the path
/// `text`. Returns the path of the result, which is `text` with `suffix` as its extension. `suffix` must be
/// the one that the tool adds by itself, "minphr" or "minlexr". The tool is taken from beside `moses` if that
/// is given, and from the search path if not.
pub fn binarise(
    tool: &str,
    moses: Option<&Path>,
    text: &Path,
    arguments: &[String],
    suffix: &str,
) -> Result<PathBuf> {
    let program = moses.map_or(tool.into(), |moses| moses.with_file_name(tool));
    let compact = text.with_extension(suffix);
    let outcome = run(Command::new(program)
        .arg("-in")
        .arg(text)
        .arg("-out")
        .arg(text.with_extension(""))
        .args(["-threads", &rayon::current_num_threads().to_string()])
        .args(arguments));
    match outcome {
        Err(Error::Io { path, source }) if source.kind() == ErrorKind::NotFound => Err(Error::job(
            format!("Moses' binariser {} was not found", path.display()),
            "it must lie beside the --moses program or, without that flag, on the search path; Moses builds it only --with-cmph",
        )),
        outcome => outcome.map(|_| compact),
    }
}

/// Runs a program, and fails unless it exits with success. Returns its standard output, and the end of its
/// standard error worded as advice, for a caller who finds fault with the output.
fn run(command: &mut Command) -> Result<(Vec<u8>, String)> {
    let program = Path::new(command.get_program()).to_owned();
    let mut log = temporary_file()?;
    command.stdout(Stdio::piped()).stderr(log.try_clone().map_err(Error::io(&program))?);
    // The folder is made only for its watchdog, which ends the program if lexfill itself is killed.
    let output = ScratchFolder::new()?.run(command)?;

    let tail = read_tail(&mut log).map_err(Error::io(&program))?;
    let advice = format!("its last words were:\n{}", String::from_utf8_lossy(&tail).trim());
    if output.status.success() {
        Ok((output.stdout, advice))
    } else {
        Err(Error::job(format!("{} failed ({})", program.display(), output.status), advice))
    }
}

fn read_tail(log: &mut File) -> io::Result<Vec<u8>> {
    let end = log.stream_position()?;
    log.seek(SeekFrom::Start(end.saturating_sub(QUOTED_LOG_BYTES)))?;
    let mut tail = Vec::new();
    log.read_to_end(&mut tail)?;
    Ok(tail)
}

fn temporary_file() -> Result<File> {
    tempfile::tempfile().map_err(Error::io(&std::env::temp_dir()))
}
