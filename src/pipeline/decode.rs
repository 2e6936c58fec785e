//! Translating a text, with the embedded decoder or with the user's Moses.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::Command;

use crate::decoder::{Config, Decoder};
use crate::error::{Error, Result};
use crate::io::{Output, is_stdin, protect_inputs, read_lines};
use crate::moses::flags::Flags;
use crate::moses::ini::Ini;
use crate::progress::Progress;

/// The embedded decoder's view of an ini under some of Moses' flags.
pub fn configure(ini: &Path, flags: &Flags) -> Result<Config> {
    let mut ini = Ini::read(ini)?;
    ini.override_with(flags);
    Config::new(&ini)
}

/// Writes the translations to `out`, and any n-best list and unknown words to their files.
pub fn decode(
    config: &Config,
    source: &Path,
    out: &mut impl Write,
    out_name: &Path,
    progress: &dyn Progress,
) -> Result<()> {
    let create = |path: &Path| {
        protect_inputs(path, config.system.files().into_iter().chain([source.to_owned()]))?;
        Output::create(path)
    };
    // An n-best list on standard output takes the translations' place.
    let nbest_path = config.nbest.as_ref().map(|nbest| nbest.path.as_path());
    let is_nbest_printed = nbest_path.is_some_and(|path| is_stdin(path) || path == "/dev/stdout");
    let mut nbest_file = nbest_path.filter(|_| !is_nbest_printed).map(create).transpose()?;
    let mut unknowns_file = config.unknowns_path.as_deref().map(create).transpose()?;

    Decoder::load(config, source, &read_lines(source)?, progress)?.translate(progress, |translation| {
        let printed =
            if is_nbest_printed { &translation.nbest[..] } else { std::slice::from_ref(&translation.best) };
        write_lines(out, printed).map_err(Error::io(out_name))?;
        nbest_file.iter_mut().try_for_each(|file| file.fill(|file| write_lines(file, &translation.nbest)))?;
        unknowns_file
            .iter_mut()
            .try_for_each(|file| file.fill(|file| writeln!(file, "{}", translation.unknowns)))
    })?;
    out.flush().map_err(Error::io(out_name))?;
    Output::commit_all(nbest_file.into_iter().chain(unknowns_file).collect())
}

/// Runs Moses itself, without a shell, and returns a translation for each line.
pub fn decode_with_moses(moses: &Path, ini: &Path, flags: &Flags, lines: &[String]) -> Result<Vec<String>> {
    let mut command = Command::new(moses);
    command.arg("-f").arg(ini).args(flags.arguments());
    if flags.get("threads").is_none() {
        command.args(["-threads", &rayon::current_num_threads().to_string()]);
    }
    let (printed, complaint) = run_program(command.stdin(spool(lines)?))?;
    let translations: Vec<String> = printed.lines().map(str::to_owned).collect();
    // Moses can give up with status 0.
    if translations.len() != lines.len() {
        return Err(Error::job(
            format!("{} translated {} of {} lines", moses.display(), translations.len(), lines.len()),
            complaint,
        ));
    }
    Ok(translations)
}

/// Returns what a program printed, and the end of its log as advice for an error.
pub fn run_program(command: &mut Command) -> Result<(String, String)> {
    const LOG_TAIL: u64 = 800;
    let program = Path::new(command.get_program()).to_owned();
    let mut log = tempfile::tempfile().map_err(Error::io(&std::env::temp_dir()))?;
    let output = log.try_clone().and_then(|log| command.stderr(log).output()).map_err(Error::io(&program))?;
    let mut tail = Vec::new();
    let read = log
        .stream_position()
        .and_then(|end| log.seek(std::io::SeekFrom::Start(end.saturating_sub(LOG_TAIL))))
        .and_then(|_| log.read_to_end(&mut tail));
    read.map_err(Error::io(&program))?;
    let complaint = format!("its last words were:\n{}", String::from_utf8_lossy(&tail).trim());
    if !output.status.success() {
        return Err(Error::job(format!("{} failed ({})", program.display(), output.status), complaint));
    }
    Ok((String::from_utf8_lossy(&output.stdout).into_owned(), complaint))
}

/// The lines as a nameless file: unpacked, and with the last line feed that Moses needs.
fn spool(lines: &[String]) -> Result<File> {
    let write = || {
        let mut file = std::io::BufWriter::new(tempfile::tempfile()?);
        write_lines(&mut file, lines)?;
        let mut file = file.into_inner()?;
        file.rewind().map(|()| file)
    };
    write().map_err(Error::io(&std::env::temp_dir()))
}

pub fn write_lines(out: &mut impl Write, lines: &[String]) -> std::io::Result<()> {
    lines.iter().try_for_each(|line| writeln!(out, "{line}"))
}
