//! Standing in for Moses: augment for the input at hand, then call the real decoder.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use super::augment::{Augmentation, Augmenting};
use crate::moses::flags::Flags;
use crate::moses::ini::Ini;
use crate::moses::programs::read_for_moses;
use crate::moses::system::System;
use crate::support::error::{Error, Result};
use crate::support::io::Scratch;
use crate::support::progress::Progress;
use crate::support::text::tokens;

/// Flags whose effect is in the augmented ini, and that would undo it or count twice.
const IN_THE_INI: &str = "input-file feature feature-add feature-name-overwrite feature-overwrite weight weight-add \
    mapping decoding-graph-backoff max-chart-span xml-input xml-brackets ttable-file ttable-limit distortion-file weight-t";

/// Augments a system for the input at hand, and runs `moses` on it. `arguments` are Moses' own.
/// Whatever Moses prints or writes is left as it is.
pub fn stand_in(
    moses: &Path,
    arguments: &[String],
    augmenting: &Augmenting,
    progress: &dyn Progress,
) -> Result<ExitStatus> {
    let (mut command, scratch) = (Command::new(moses), Scratch::new()?);
    let mut flags = Flags::parse(arguments)?;
    let Some(ini) = flags.take("config").filter(|_| flags.get("show-weights").is_none()) else {
        return Ok(scratch.run(command.args(arguments))?.status);
    };
    let mut ini = Ini::read_under(Path::new(&ini), &flags)?;
    if let Some(mode) = ["server", "daemon"].into_iter().find(|mode| ini.is_on(mode)) {
        let help = "give the server a system from `lexfill augment --top-words`";
        return Err(Error::call(
            format!("with `{mode}`, Moses' input does not pass through the plug-in"),
            help,
        ));
    }
    let source = PathBuf::from(ini.first("input-file").unwrap_or("-"));
    ini.replace("input-file", &[]);
    let system = System::from_ini(ini)?;
    let (text, folder) = (scratch.join("input"), scratch.join("system"));
    fs::write(&text, read_for_moses(&source)?).map_err(Error::io(&text))?;

    // Moses gets this text whatever its state, and no other text will use these tables.
    let mut augmenting = augmenting.clone();
    (augmenting.system.moses, augmenting.system.as_is) = (Some(moses.to_owned()), true);
    (augmenting.layout.filter, augmenting.layout.is_hidden_from_tuning) = (true, true);
    let system = &augmenting.system.complete(system);
    let summary = Augmentation { job: &augmenting, system, seed: 1, progress }
        .run(std::slice::from_ref(&text), &folder)?;
    progress.summary(&summary.to_string());

    let text = summary.marked.first().unwrap_or(&text);
    tokens(IN_THE_INI).for_each(|name| _ = flags.take(name));
    command.arg("-f").arg(folder.join("moses.ini")).args(flags.arguments());
    Ok(scratch.run(command.stdin(File::open(text).map_err(Error::io(text))?))?.status)
}
