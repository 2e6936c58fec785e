//! Moses' own programs, each started without a shell.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use foldhash::HashSet;

use super::flags::Flags;
use super::paths::absolute_for_moses;
use super::system::System;
use crate::error::{Error, Result};
use crate::io::{Blocks, Input, Scratch};
use crate::progress::Silent;
use crate::text::byte_tokens;

/// A text as Moses needs it: unpacked, and with a line feed after its last line.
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
    text.extend(text.last().is_some_and(|&last| last != b'\n').then_some(b'\n'));
}

/// The file that starting `program` would run.
pub fn locate(program: &Path) -> PathBuf {
    let folders = std::env::var_os("PATH").filter(|_| program.components().count() == 1).unwrap_or_default();
    std::env::split_paths(&folders)
        .map(|folder| folder.join(program))
        .find(|path| path.is_file())
        .unwrap_or(program.to_owned())
}

pub fn decode(moses: &Path, ini: &Path, flags: &Flags, text: &[u8]) -> Result<Vec<u8>> {
    let mut command = Command::new(moses);
    command.arg("-f").arg(ini).args(flags.arguments());
    if flags.get("threads").is_none() {
        command.args(["-threads", &rayon::current_num_threads().to_string()]);
    }
    filter(&mut command, text)
}

/// Returns what a program printed for `text`, which must be a line for each of its lines.
pub fn filter(command: &mut Command, text: &[u8]) -> Result<Vec<u8>> {
    let mut input = nameless_file()?;
    input.write_all(text).and_then(|()| input.rewind()).map_err(Error::io(&std::env::temp_dir()))?;
    let (mut printed, log) = run(command.stdin(input))?;
    end_last_line(&mut printed);
    // Moses can give up with status 0.
    let [given, translated] = [text, &printed].map(|bytes| memchr::memchr_iter(b'\n', bytes).count());
    if translated == given {
        Ok(printed)
    } else {
        Err(Error::job(
            format!("{} translated {translated} of {given} lines", command.get_program().display()),
            log,
        ))
    }
}

/// Asks Moses which of `words` the system's binary tables lack. It loads nothing else.
pub fn unknown_to_binary_tables(
    moses: &Path,
    system: &System,
    words: &HashSet<String>,
) -> Result<HashSet<String>> {
    let (scratch, syntax) = (Scratch::new()?, &system.syntax);
    let (mut features, mut steps) = (String::new(), String::new());
    for (nth, (table, feature)) in system
        .used_tables()
        .filter(|table| !table.is_text)
        .filter_map(|table| Some((table, table.feature.as_ref()?)))
        .enumerate()
    {
        let named = system
            .ini
            .as_ref()
            .zip(feature.get("path"))
            .map_or(table.path.clone(), |(ini, path)| ini.locate(path));
        let others: String = feature
            .arguments
            .iter()
            .filter(|(key, _)| key != "path")
            .map(|(key, value)| format!(" {key}={value}"))
            .collect();
        features += &format!("{} path={}{others}\n", feature.kind, absolute_for_moses(&named)?);
        steps += &format!("{nth} T {nth}\n");
    }
    let factors =
        system.main_table().feature.as_ref().map_or("0", |feature| feature.factors()[0]).replace(',', "\n");
    let delimiter = if syntax.factor_delimiter.is_empty() { "none" } else { &syntax.factor_delimiter };
    let (ini, listed) = (scratch.join("moses.ini"), scratch.join("unknowns"));
    let text = format!(
        "[input-factors]\n{factors}\n[factor-delimiter]\n{delimiter}\n[mapping]\n{steps}[feature]\nUnknownWordPenalty\nWordPenalty\nDistortion\n{features}"
    );
    fs::write(&ini, text).map_err(Error::io(&ini))?;

    // A token such as "[x]" would stop Moses.
    let asked = words
        .iter()
        .filter(|word| !super::table::is_label(word.as_bytes()))
        .filter_map(|word| syntax.codec.encode(word));
    let text: Vec<u8> = asked.flat_map(|word| [&word, &b"\n"[..]].concat()).collect();
    let flags = Flags(vec![
        ("verbose".into(), vec!["0".into()]),
        ("output-unknowns".into(), vec![absolute_for_moses(&listed)?]),
    ]);
    decode(moses, &ini, &flags, &text)?;
    let listed = fs::read(&listed).map_err(Error::io(&listed))?;
    Ok(listed
        .split(|&byte| byte == b'\n')
        .flat_map(byte_tokens)
        .map(|word| syntax.codec.decode(word).into_owned())
        .collect())
}

/// Runs `processPhraseTableMin` or `processLexicalTableMin`, from beside `moses` or from the
/// search path, and returns the file that it wrote.
pub fn binarise(
    tool: &str,
    moses: Option<&Path>,
    text: &Path,
    arguments: &[String],
    suffix: &str,
) -> Result<PathBuf> {
    let program = moses.map_or(tool.into(), |moses| moses.with_file_name(tool));
    let compact = text.with_extension(suffix);
    let ran = run(Command::new(program)
        .arg("-in")
        .arg(text)
        .arg("-out")
        .arg(text.with_extension(""))
        .args(["-threads", &rayon::current_num_threads().to_string()])
        .args(arguments));
    match ran {
        Err(Error::Io { path, source }) if source.kind() == ErrorKind::NotFound => Err(Error::job(
            format!("Moses' binariser {} was not found", path.display()),
            "it must lie beside the --moses program or, without that flag, on the search path; Moses builds it only --with-cmph",
        )),
        ran => ran.map(|_| compact),
    }
}

/// Returns what a program printed, and the end of its log as advice for an error.
fn run(command: &mut Command) -> Result<(Vec<u8>, String)> {
    const LOG_TAIL: u64 = 800;
    let program = Path::new(command.get_program()).to_owned();
    let mut log = nameless_file()?;
    command.stdout(Stdio::piped()).stderr(log.try_clone().map_err(Error::io(&program))?);
    let output = Scratch::new()?.run(command)?;
    let mut tail = Vec::new();
    let read = log
        .stream_position()
        .and_then(|end| log.seek(SeekFrom::Start(end.saturating_sub(LOG_TAIL))))
        .and_then(|_| log.read_to_end(&mut tail));
    read.map_err(Error::io(&program))?;
    let advice = format!("its last words were:\n{}", String::from_utf8_lossy(&tail).trim());
    if output.status.success() {
        Ok((output.stdout, advice))
    } else {
        Err(Error::job(format!("{} failed ({})", program.display(), output.status), advice))
    }
}

fn nameless_file() -> Result<File> {
    tempfile::tempfile().map_err(Error::io(&std::env::temp_dir()))
}
