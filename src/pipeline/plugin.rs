//! Standing in for Moses: augment for the input at hand, then call the real decoder.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use super::augment::Augmenting;
use crate::augment::Form;
use crate::error::{Error, Result};
use crate::moses::flags::Flags;
use crate::moses::ini::Ini;
use crate::moses::programs::{read_for_moses, scratch_folder};
use crate::moses::system::System;
use crate::progress::Progress;

/// `arguments` are Moses' own. Whatever Moses prints or writes is left as it is.
pub fn stand_in(
    moses: &Path,
    arguments: &[String],
    augmenting: &Augmenting,
    progress: &dyn Progress,
) -> Result<ExitStatus> {
    let mut command = Command::new(moses);
    let mut flags = Flags::parse(arguments)?;
    let Some(ini) = flags.take("config").filter(|_| flags.get("show-weights").is_none()) else {
        return command.args(arguments).status().map_err(Error::io(moses));
    };
    let mut ini = Ini::read(Path::new(&ini))?;
    // During tuning, these are the weights that new entries must work under.
    ini.overwrite_weights(flags.get("weight-overwrite").unwrap_or_default());
    let setting = |name: &'static str| {
        flags
            .get(name)
            .and_then(<[String]>::first)
            .map(String::as_str)
            .or(ini.values(name).next().map(|(_, value)| value))
    };
    if setting("inputtype").is_some_and(|kind| kind != "0") {
        return Err(Error::call(
            "the input is a lattice, confusion network or tree",
            "lexfill reads plain text; call Moses itself",
        ));
    }
    let source = PathBuf::from(setting("input-file").unwrap_or("-"));

    let scratch = scratch_folder()?;
    let (text, folder) = (scratch.path().join("input"), scratch.path().join("system"));
    fs::write(&text, read_for_moses(&source)?).map_err(Error::io(&text))?;
    flags.take("input-file");
    ini.replace("input-file", &[]);
    let syntax_flags = flags
        .0
        .iter()
        .filter(|(name, _)| ["xml-input", "xml-brackets", "factor-delimiter"].contains(&name.as_str()));
    ini.override_with(&Flags(syntax_flags.cloned().collect()));

    // Moses gets this text whatever its state, and no other text will use these tables.
    let mut augmenting = augmenting.clone();
    (augmenting.system.moses, augmenting.system.as_is, augmenting.layout.filter) =
        (Some(moses.to_owned()), true, true);
    let summary = augmenting.run_on(
        &augmenting.system.complete(System::from_ini(ini)?),
        std::slice::from_ref(&text),
        &folder,
        1,
        progress,
    )?;
    progress.summary(&summary.to_string());
    let (augmented, text) = (folder.join("moses.ini"), summary.destination.marked.first().unwrap_or(&text));
    if summary.destination.form == Form::SecondTable {
        hide_last_feature(&augmented)?;
    }
    command
        .arg("-f")
        .arg(augmented)
        .args(flags.arguments())
        .stdin(File::open(text).map_err(Error::io(text))?);
    command.status().map_err(Error::io(moses))
}

/// Keeps the second table out of n-best lists, so that tuning sees only the user's own features.
fn hide_last_feature(path: &Path) -> Result<()> {
    let mut ini = Ini::read(path)?;
    ini.features().last().inspect(|feature| _ = ini.set_argument(feature.line, "tuneable", "false"));
    fs::write(path, ini.to_string()).map_err(Error::io(path))
}
