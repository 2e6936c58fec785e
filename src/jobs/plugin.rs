//! Standing in for Moses: augment for the input at hand, then call the real decoder.

use std::fs::{self, File};
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::time::Duration;

use super::augment::{Augmentation, Augmenting, Marker};
use crate::error::{Error, Result};
use crate::io::{Input, Scratch, require_files};
use crate::moses::flags::Flags;
use crate::moses::ini::{Ini, fits_ini};
use crate::moses::nbest_folding::Folding;
use crate::moses::programs::read_for_moses;
use crate::moses::system::System;
use crate::progress::Progress;
use crate::text::tokens;

/// Flags whose effect is in the augmented ini, and that would undo it or count twice.
const IN_THE_INI: &str = "input-file feature feature-add feature-name-overwrite feature-overwrite weight weight-add \
    mapping decoding-graph-backoff max-chart-span inputtype xml-input ttable-file ttable-limit distortion-file weight-t";

/// Augments a system for the input at hand, and runs `moses` on it. `arguments` are Moses' own.
/// Whatever Moses prints or writes is left as it is, except that an n-best list counts an added table's
/// scores as the main table's. If it `is_streamed`, each line goes to Moses as it comes.
pub fn stand_in(
    moses: &Path,
    arguments: &[String],
    augmenting: &Augmenting,
    is_streamed: bool,
    progress: &dyn Progress,
) -> Result<ExitStatus> {
    let (mut command, scratch) = (Command::new(moses), Scratch::new()?);
    let mut flags = Flags::parse(arguments)?;
    let Some(ini) = flags.take("config").filter(|_| flags.get("show-weights").is_none()) else {
        return Ok(scratch.run(command.args(arguments))?.status);
    };
    let mut ini = Ini::read_under(Path::new(&ini), &flags)?;
    if let Some(mode) = ["server", "daemon"].into_iter().find(|mode| ini.is_on(mode)) {
        let help = "send the server lines that `lexfill augment --stream` has marked";
        return Err(Error::call(
            format!("with `{mode}`, Moses' input does not pass through the plug-in"),
            help,
        ));
    }
    let source = PathBuf::from(ini.first("input-file").unwrap_or("-"));
    ini.replace("input-file", &[]);
    let system = System::from_ini(ini)?;
    let (text, folder) = (scratch.join("input"), scratch.join("system"));

    // Moses gets this text whatever its state, and no other text will use these tables.
    let mut augmenting = augmenting.clone();
    (augmenting.system.moses, augmenting.system.as_is) = (Some(moses.to_owned()), true);
    (augmenting.layout.filter, augmenting.layout.is_hidden_from_tuning) = (true, true);
    let augmentation = Augmentation {
        job: &augmenting,
        system: Arc::new(augmenting.system.complete(system)),
        seed: 1,
        progress,
    };
    tokens(IN_THE_INI).for_each(|name| _ = flags.take(name));
    // Brackets such as `[[ ]]` cannot stand in an ini, so Moses needs the flag if it reads the text's own tags.
    let are_brackets_in_ini = flags.get("xml-brackets").into_iter().flatten().all(|pair| fits_ini(pair));
    if are_brackets_in_ini || augmentation.system.syntax.brackets.is_none() {
        flags.take("xml-brackets");
    }

    if is_streamed {
        let (marker, ini) = (Marker::of(&augmentation)?, scratch.join("moses.ini"));
        marker
            .ini(progress)?
            .iter()
            .try_for_each(|marked| fs::write(&ini, marked.to_string()))
            .map_err(Error::io(&ini))?;
        require_files([&source])?;
        return scratch.feed(command.arg("-f").arg(ini).args(flags.arguments()), |moses| {
            pass_lines(marker, source, moses, progress)
        });
    }
    fs::write(&text, read_for_moses(&source)?).map_err(Error::io(&text))?;
    let summary = augmentation.run(std::slice::from_ref(&text), &folder)?;
    progress.summary(&summary.to_string());

    let ini_path = folder.join("moses.ini");
    let mut ini = Ini::read(&ini_path)?;
    let folding = Folding::prepare(&augmentation.system, &mut ini, &scratch.join("n-best"), progress)?;
    if let Some(folding) = &folding {
        fs::write(&ini_path, ini.to_string()).map_err(Error::io(&ini_path))?;
        flags.take("n-best-list");
        if folding.is_printed() {
            command.stdout(Stdio::null());
        }
    }

    let text = summary.marked.first().unwrap_or(&text);
    command.arg("-f").arg(ini_path).args(flags.arguments());
    let status = scratch.run(command.stdin(File::open(text).map_err(Error::io(text))?))?.status;
    if status.success() {
        folding.iter().try_for_each(Folding::finish)?;
    }
    Ok(status)
}

/// Until the input ends or Moses does. Its answers go straight to the caller.
fn pass_lines(mut marker: Marker, source: PathBuf, moses: &mut Child, progress: &dyn Progress) -> Result<()> {
    const PATIENCE: Duration = Duration::from_millis(200);
    // A read cannot be cancelled, so it has a thread that nobody waits for. Even opening reads.
    let (sender, lines) = sync_channel(0);
    std::thread::spawn(move || match Input::open(&source).map(BufReader::new) {
        Ok(mut input) => {
            std::iter::from_fn(|| Marker::read(&mut input).transpose()).all(|line| sender.send(line).is_ok())
        }
        Err(error) => sender.send(Err(error)).is_ok(),
    });
    let Some(mut pipe) = moses.stdin.take() else { return Ok(()) };
    loop {
        let is_over = match lines.recv_timeout(PATIENCE) {
            Ok(line) => pipe.write_all(&marker.pass(&line?, progress)?).is_err(),
            Err(RecvTimeoutError::Timeout) => !matches!(moses.try_wait(), Ok(None)),
            Err(RecvTimeoutError::Disconnected) => {
                marker.tell_terms(progress);
                return Ok(());
            }
        };
        if is_over {
            progress.note("Moses ended before its input did");
            return Ok(());
        }
    }
}
