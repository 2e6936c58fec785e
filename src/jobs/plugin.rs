//! The work of the plug-in `lexfill-moses`, a program that scripts such as MERT call in place of Moses.
//!
//! It takes Moses' own command line, augments the system for the input at hand in a scratch folder,
//! and runs the real Moses on the result. In a stream, Moses starts at once, and each line reaches it
//! with its options as XML markup.

use std::fs::{self, File};
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::time::Duration;

use super::augment::{Augmentation, Augmenting, Marker, Outcome};
use crate::error::{Error, Result};
use crate::io::{Input, ScratchFolder, require_files};
use crate::moses::flags::Flags;
use crate::moses::ini::{Ini, fits_ini};
use crate::moses::nbest_merger::NbestMerger;
use crate::moses::programs::read_for_moses;
use crate::moses::system::System;
use crate::progress::Progress;
use crate::store::check_mapped_models;

/// These flags are already applied in the augmented ini, or, in the case of `input-file`, by the plug-in's
/// reading of that file. Passed to Moses again, they would undo the augmentation or count twice.
const FLAGS_APPLIED_IN_INI: &[&str] = &[
    "input-file",
    "feature",
    "feature-add",
    "feature-name-overwrite",
    "feature-overwrite",
    "weight",
    "weight-add",
    "mapping",
    "decoding-graph-backoff",
    "max-chart-span",
    "inputtype",
    "xml-input",
    "ttable-file",
    "ttable-limit",
    "distortion-file",
    "weight-t",
];

/// The seed of random choices. The plug-in has no flag for it, so it uses the default of `lexfill --seed`.
const SEED: u64 = 1;
/// While a stream waits for input, it checks this often whether Moses has ended.
const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// Augments a system for the input at hand, and runs `moses` on it with Moses' own `arguments`.
///
/// Whatever Moses prints or writes is left as it is, except that an n-best list counts the scores of an added
/// table as the main table's. If the system's settings prevent that, a note says so. With `is_streamed`, each
/// line goes to Moses as soon as it arrives. Returns Moses' exit status.
pub fn stand_in(
    moses: &Path,
    arguments: &[String],
    augmenting: &Augmenting,
    is_streamed: bool,
    progress: &dyn Progress,
) -> Result<ExitStatus> {
    let mut command = Command::new(moses);
    let scratch = ScratchFolder::new()?;
    let mut flags = Flags::parse(arguments)?;
    let ini_path = match flags.take("config") {
        Some(path) if flags.get("show-weights").is_none() => path,
        // Without an ini, or with `-show-weights`, nothing is translated. So Moses gets the call unchanged.
        _ => return Ok(scratch.run(command.args(arguments))?.status),
    };

    let mut ini = Ini::read_with_flags(Path::new(&ini_path), &flags)?;
    refuse_server_mode(&ini)?;
    // Moses will read the text from its standard input, wherever the plug-in reads it from.
    let input = PathBuf::from(ini.first("input-file").unwrap_or("-"));
    ini.replace("input-file", &[]);
    let system = System::from_ini(ini)?;

    // `job.system` holds the user's settings for the system. `complete` copies those that an ini lacks, such
    // as the encoding, into the opened `system`.
    let mut job = augmenting.clone();
    job.system.moses = Some(moses.to_owned());
    // Moses itself accepts a badly tokenised text, so the plug-in must too.
    job.system.as_is = true;
    // No other text will use the tables that are written, so they are filtered for this one.
    job.layout.filter = true;
    // A second table is marked `tuneable=false`, so that tuning sees only the user's own features.
    job.layout.is_hidden_from_tuning = true;
    let system = Arc::new(job.system.complete(system));
    remove_applied_flags(&mut flags, &system);

    let augmentation = Augmentation { job: &job, system, domain_model: None, seed: SEED, progress };
    if is_streamed {
        run_on_stream(command, flags, &augmentation, input, &scratch, progress)
    } else {
        run_on_whole_input(command, flags, &augmentation, &input, &scratch, progress)
    }
}

fn refuse_server_mode(ini: &Ini) -> Result<()> {
    match ["server", "daemon"].into_iter().find(|mode| ini.is_on(mode)) {
        Some(mode) => Err(Error::call(
            format!("with `{mode}`, Moses' input does not pass through the plug-in"),
            "send the server lines that `lexfill augment --stream` has marked",
        )),
        None => Ok(()),
    }
}

/// Removes the flags whose effect is in the augmented ini, and leaves those that Moses still needs.
fn remove_applied_flags(flags: &mut Flags, system: &System) {
    for name in FLAGS_APPLIED_IN_INI {
        flags.take(name);
    }
    // `xml-brackets` is normally in the augmented ini too. But an ini cannot hold a value that starts with
    // `[`, such as `[[ ]]`, or that has a `#`. Then the flag must stay, unless the user's settings have
    // markup off (`syntax.brackets` is `None`). In that case lexfill chooses the brackets for any markup, and
    // the flag would override them.
    let are_brackets_in_ini = flags.get("xml-brackets").into_iter().flatten().all(|pair| fits_ini(pair));
    if are_brackets_in_ini || system.syntax.brackets.is_none() {
        flags.take("xml-brackets");
    }
}

/// Reads all of the `input`, augments the system for it, and then runs Moses.
fn run_on_whole_input(
    mut moses: Command,
    mut flags: Flags,
    augmentation: &Augmentation<'_>,
    input: &Path,
    scratch: &ScratchFolder,
    progress: &dyn Progress,
) -> Result<ExitStatus> {
    let saved_input = scratch.join("input");
    let folder = scratch.join("system");
    fs::write(&saved_input, read_for_moses(input)?).map_err(Error::io(&saved_input))?;
    // The model's file is mapped into memory, so overwriting it during the run may lead to any error. After a
    // failure, an overwritten model is therefore reported in place of that error. Success needs no such
    // check: the run publishes no tables if an input changed meanwhile, and the model is not used afterwards.
    let Outcome { summary, .. } = augmentation
        .run(std::slice::from_ref(&saved_input), &folder, Default::default())
        .or_else(|error| check_mapped_models().and(Err(error)))?;
    progress.summary(&summary.to_string());

    // Tuning must see only the user's own features. So if a table was added and an n-best list is wanted,
    // Moses writes that list to the scratch folder. The merger then writes the user's list from it, with the
    // added table's scores summed into the main table's.
    let ini_path = folder.join("moses.ini");
    let mut ini = Ini::read(&ini_path)?;
    let nbest_merger =
        NbestMerger::prepare(&augmentation.system, &mut ini, &scratch.join("n-best"), progress)?;
    if let Some(nbest_merger) = &nbest_merger {
        fs::write(&ini_path, ini.to_string()).map_err(Error::io(&ini_path))?;
        flags.take("n-best-list");
        // An n-best list on standard output takes the translations' place, and the merger will print it.
        if nbest_merger.is_printed() {
            moses.stdout(Stdio::null());
        }
    }

    // If the options were written as markup, Moses reads the marked copy of the input.
    let text = summary.marked.first().unwrap_or(&saved_input);
    moses.arg("-f").arg(ini_path).args(flags.arguments());
    let status = scratch.run(moses.stdin(File::open(text).map_err(Error::io(text))?))?.status;
    if let Some(nbest_merger) = &nbest_merger
        && status.success()
    {
        nbest_merger.finish()?;
    }
    Ok(status)
}

/// Starts Moses with an ini that accepts markup, and feeds it the `input` line by line.
fn run_on_stream(
    mut moses: Command,
    flags: Flags,
    augmentation: &Augmentation<'_>,
    input: PathBuf,
    scratch: &ScratchFolder,
    progress: &dyn Progress,
) -> Result<ExitStatus> {
    // A `Marker` adds a line's options to it as markup. Its ini is `None` only for a system without one.
    let marker = Marker::of(augmentation)?;
    let ini_path = scratch.join("moses.ini");
    if let Some(ini) = marker.ini(progress)? {
        fs::write(&ini_path, ini.to_string()).map_err(Error::io(&ini_path))?;
    }
    require_files([&input])?;

    moses.arg("-f").arg(ini_path).args(flags.arguments());
    scratch.feed(&mut moses, |process| pass_lines(marker, input, process, progress))
}

/// Marks each line of the `input` and sends it to Moses, until the input ends or Moses does. Moses'
/// translations go straight to the plug-in's caller.
fn pass_lines(mut marker: Marker, input: PathBuf, moses: &mut Child, progress: &dyn Progress) -> Result<()> {
    // A blocked read cannot be cancelled when Moses ends, so reading gets a thread that nobody waits for.
    // That thread also opens the input, since opening reads the first bytes and may block too.
    let (sender, lines) = sync_channel(0);
    std::thread::spawn(move || match Input::open(&input).map(BufReader::new) {
        Ok(mut reader) => {
            while let Some(line) = Marker::read(&mut reader).transpose() {
                if sender.send(line).is_err() {
                    break;
                }
            }
        }
        Err(error) => _ = sender.send(Err(error)),
    });

    let Some(mut pipe) = moses.stdin.take() else { return Ok(()) };
    loop {
        let has_moses_ended = match lines.recv_timeout(POLL_INTERVAL) {
            Ok(line) => pipe.write_all(&marker.pass(&line?, progress)?).is_err(),
            Err(RecvTimeoutError::Timeout) => !matches!(moses.try_wait(), Ok(None)),
            Err(RecvTimeoutError::Disconnected) => {
                // The input has ended. This notes how many terms were enforced, and the near matches.
                marker.tell_terms(progress);
                return Ok(());
            }
        };
        if has_moses_ended {
            progress.note("Moses ended before its input did");
            return Ok(());
        }
    }
}
