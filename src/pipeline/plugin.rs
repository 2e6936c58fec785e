//! Standing in for Moses: augment for the input at hand, then call the real decoder.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use super::augment::Augmenting;
use super::decode::write_lines;
use crate::augment::Form;
use crate::error::{Error, Result};
use crate::io::{Output, read_lines};
use crate::moses::flags::Flags;
use crate::moses::ini::Ini;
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

    let scratch =
        tempfile::Builder::new().prefix("lexfill-").tempdir().map_err(Error::io(&std::env::temp_dir()))?;
    let text = scratch.path().join("input");
    let mut output = Output::create(&text)?;
    let lines = read_lines(&source)?;
    output.fill(|output| write_lines(output, &lines))?;
    output.commit()?;

    let summary =
        augmenting.run_on(&System::from_ini(ini)?, std::slice::from_ref(&text), scratch.path(), progress)?;
    progress.summary(&summary.to_string());
    let augmented = scratch.path().join("moses.ini");
    if summary.destination.form == Form::SecondTable {
        hide_last_feature(&augmented)?;
    }
    command
        .arg("-f")
        .arg(augmented)
        .args(flags.arguments())
        .stdin(File::open(&text).map_err(Error::io(&text))?);
    command.status().map_err(Error::io(moses))
}

/// Keeps the second table out of n-best lists, so that tuning sees only the user's own features.
fn hide_last_feature(path: &Path) -> Result<()> {
    let mut ini = Ini::read(path)?;
    ini.features().last().inspect(|feature| ini.set_argument(feature.line, "tuneable", "false"));
    std::fs::write(path, ini.to_string()).map_err(Error::io(path))
}
