//! Translating a text with the embedded decoder.

use std::io::Write;
use std::path::Path;

use crate::error::{Error, Result};
use crate::io::{Output, is_stdin, protect_inputs, read_lines};
use crate::moses::decoder::{Config, Decoder};
use crate::moses::flags::Flags;
use crate::moses::ini::Ini;
use crate::progress::Progress;

/// The embedded decoder's view of an ini under some of Moses' flags.
pub fn configure(ini: &Path, flags: &Flags) -> Result<Config> {
    Config::new(&Ini::read_under(ini, flags)?)
}

/// Translates as Moses would under these `arguments`, which are its own flags, `-f` among them.
pub fn decode(arguments: &[String], out: &mut dyn Write, progress: &dyn Progress) -> Result<()> {
    let mut flags = Flags::parse(arguments)?;
    let ini = flags.take("config").ok_or_else(|| Error::call("no ini is named", "give one with -f"))?;
    let source = flags.take("input-file").unwrap_or_else(|| "-".into());
    // Decoding makes no random choice.
    flags.take("seed");
    let config = configure(Path::new(&ini), &flags)?;
    if flags.get("show-weights").is_some() {
        return write_lines(out, &config.shown_weights().collect::<Vec<_>>())
            .and_then(|()| out.flush())
            .map_err(Error::standard_output);
    }
    translate_file(&config, Path::new(&source), out, Path::new("standard output"), progress)
}

/// Writes the translations to `out`, and any n-best list and unknown words to their files.
pub fn translate_file(
    config: &Config,
    source: &Path,
    out: &mut dyn Write,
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
    if nbest_path.is_some() && nbest_path == config.unknowns_path.as_deref() {
        return Err(Error::call(
            "the n-best list and the unknown words would be written to one file",
            "name a file for each",
        ));
    }
    config.system.ini.iter().for_each(|ini| ini.note_shadowed_files(progress));
    let mut nbest_file = nbest_path.filter(|_| !is_nbest_printed).map(create).transpose()?;
    let mut unknowns_file = config.unknowns_path.as_deref().map(create).transpose()?;

    // A reader such as `head` may leave early, and the files are still wanted.
    let has_files = nbest_file.is_some() || unknowns_file.is_some();
    let checked = |printed: std::io::Result<()>| match printed {
        Err(error) if has_files && error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        printed => printed.map_err(Error::io(out_name)),
    };
    Decoder::load(config, source, &read_lines(source)?, progress)?.translate(progress, |translation| {
        let printed =
            if is_nbest_printed { &translation.nbest[..] } else { std::slice::from_ref(&translation.best) };
        checked(write_lines(out, printed))?;
        nbest_file.iter_mut().try_for_each(|file| file.fill(|file| write_lines(file, &translation.nbest)))?;
        unknowns_file
            .iter_mut()
            .try_for_each(|file| file.fill(|file| writeln!(file, "{}", translation.unknowns)))
    })?;
    checked(out.flush())?;
    Output::commit_all(nbest_file.into_iter().chain(unknowns_file).collect())
}

fn write_lines(out: &mut dyn Write, lines: &[String]) -> std::io::Result<()> {
    lines.iter().try_for_each(|line| writeln!(out, "{line}"))
}
