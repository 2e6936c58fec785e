//! The `decode` command: translates a text with the embedded decoder, taking Moses' own flags.
//!
//! The search itself is in `moses/decoder/`. This file reads the flags, and sends the translations,
//! the n-best list and the list of unknown words to where Moses would write them.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::io::{Codec, Output, is_stdin, protect_inputs, read_lines};
use crate::moses::decoder::{Decoder, DecoderConfig};
use crate::moses::flags::Flags;
use crate::moses::ini::Ini;
use crate::moses::programs;
use crate::progress::Progress;

/// Reads the embedded decoder's settings from a moses.ini, with `flags` overriding its sections.
pub fn configure(ini: &Path, flags: &Flags) -> Result<DecoderConfig> {
    DecoderConfig::new(&Ini::read_with_flags(ini, flags)?)
}

/// Translates as Moses would with the command line `arguments`, which must name an ini with `-f`.
pub fn decode(arguments: &[String], out: &mut dyn Write, progress: &dyn Progress) -> Result<()> {
    let mut flags = Flags::parse(arguments)?;
    // `Flags` holds each flag under its long name, which for `-f` is `config`.
    let ini = flags.take("config").ok_or_else(|| Error::call("no ini is named", "give one with -f"))?;
    let source = flags.take("input-file").unwrap_or_else(|| "-".into());
    // lexfill's global --seed is accepted and dropped, since decoding makes no random choice.
    flags.take("seed");
    let config = configure(Path::new(&ini), &flags)?;

    if flags.get("show-weights").is_some() {
        let weights: Vec<String> = config.shown_weights().collect();
        return write_lines(out, &weights).and_then(|()| out.flush()).map_err(Error::standard_output);
    }
    translate_file(&config, Path::new(&source), out, Path::new("standard output"), progress)
}

/// Translates the file `source` with the `moses` program if there is one, and otherwise with the embedded
/// decoder. Returns what the decoder prints.
pub fn translate_text(
    ini: &Path,
    flags: &Flags,
    moses: Option<&Path>,
    source: &Path,
    progress: &dyn Progress,
) -> Result<Vec<u8>> {
    if let Some(moses) = moses {
        progress.begin("decoding with Moses", 0);
        return programs::decode(moses, ini, flags, &programs::read_for_moses(source)?);
    }
    let mut printed = Vec::new();
    translate_file(&configure(ini, flags)?, source, &mut printed, Path::new("the translation"), progress)?;
    Ok(printed)
}

/// The settings of [`decode_file`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Decoding {
    /// The system's moses.ini.
    pub ini: PathBuf,
    /// A Moses program to decode with, instead of the embedded decoder.
    pub moses: Option<PathBuf>,
    /// The decoder's further arguments, spelled as for Moses.
    pub flags: Vec<String>,
    /// The encoding of the system's text; by default, utf-8. Any other needs `moses`.
    pub encoding: Option<Codec>,
}

/// Translates the file `source`, and returns a line for each of its lines, without the space at its end.
pub fn decode_file(job: &Decoding, source: &Path, progress: &dyn Progress) -> Result<Vec<String>> {
    let printed =
        translate_text(&job.ini, &Flags::parse(&job.flags)?, job.moses.as_deref(), source, progress)?;
    let text = job.encoding.unwrap_or_default().decode(&printed);
    Ok(text.lines().map(|line| line.trim_ascii_end().to_owned()).collect())
}

/// Writes the translations of `source` to `out`, which error messages call `out_name`. An n-best list and the
/// unknown words go to the files that `config` names, if any. An n-best list for `-` or `/dev/stdout` goes to
/// `out`, in place of the translations.
pub fn translate_file(
    config: &DecoderConfig,
    source: &Path,
    out: &mut dyn Write,
    out_name: &Path,
    progress: &dyn Progress,
) -> Result<()> {
    let nbest_path = config.nbest.as_ref().map(|nbest| nbest.path.as_path());
    if nbest_path.is_some() && nbest_path == config.unknowns_path.as_deref() {
        return Err(Error::call(
            "the n-best list and the unknown words would be written to one file",
            "name a file for each",
        ));
    }
    if let Some(ini) = &config.system.ini {
        // Warn if a relative path in the ini names both a file in the working directory, which is the one
        // that is read, and another beside the ini.
        ini.note_shadowed_files(progress);
    }

    let create = |path: &Path| {
        // This refuses an output that would overwrite an input.
        protect_inputs(path, config.system.files().into_iter().chain([source.to_owned()]))?;
        Output::create(path)
    };
    // `is_stdin` tests for the path `-`, which here means standard output.
    let is_nbest_printed = nbest_path.is_some_and(|path| is_stdin(path) || path == "/dev/stdout");
    let mut nbest_file = if is_nbest_printed { None } else { nbest_path.map(create).transpose()? };
    let mut unknowns_file = config.unknowns_path.as_deref().map(create).transpose()?;

    // A reader such as `head` may close the pipe early, but the files must still be completed.
    let has_files = nbest_file.is_some() || unknowns_file.is_some();
    let check_printed = |outcome: io::Result<()>| match outcome {
        Err(error) if has_files && error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.map_err(Error::io(out_name)),
    };

    Decoder::load(config, source, &read_lines(source)?, progress)?.translate(progress, |translation| {
        let printed =
            if is_nbest_printed { &translation.nbest[..] } else { std::slice::from_ref(&translation.best) };
        check_printed(write_lines(out, printed))?;
        if let Some(file) = &mut nbest_file {
            file.fill(|file| write_lines(file, &translation.nbest))?;
        }
        if let Some(file) = &mut unknowns_file {
            file.fill(|file| writeln!(file, "{}", translation.unknowns))?;
        }
        Ok(())
    })?;

    check_printed(out.flush())?;
    Output::commit_all(nbest_file.into_iter().chain(unknowns_file).collect())
}

fn write_lines(out: &mut dyn Write, lines: &[String]) -> io::Result<()> {
    lines.iter().try_for_each(|line| writeln!(out, "{line}"))
}
