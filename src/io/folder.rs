//! Several files in one folder that make one result.
//!
//! A hidden ledger lists what lexfill wrote, a JSON line for each file. Only a file that still
//! matches its line is ever replaced or removed. The ledger is also the lock that runs take turns by.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::output::{Content, is_same_file, remove};
use super::{Output, Stamp, is_rereadable, is_stdin, protect_inputs};
use crate::error::{Error, Result};

/// Stands in a folder while its files are exchanged, and stays if that is cut short.
pub const UNFINISHED: &str = "lexfill-unfinished.txt";
pub const WHY_UNFINISHED: &str = "lexfill was stopped while it replaced this folder's files";

pub struct Folder {
    path: PathBuf,
    is_new: bool,
    ledger: PathBuf,
    inputs: Vec<Stamp>,
}

#[derive(Serialize, Deserialize)]
struct Written {
    name: String,
    #[serde(flatten)]
    content: Content,
}

impl Folder {
    /// Results of different `kind`s may share a folder. No input is replaced, and none may change
    /// between now and [`Self::publish`].
    pub fn open(path: &Path, kind: &str, inputs: &[PathBuf]) -> Result<Self> {
        if is_stdin(path) || (path.exists() && !path.is_dir()) {
            let problem = format!("{} is not a folder", path.display());
            return Err(Error::call(problem, "name a folder for the output"));
        }
        let is_new = !path.exists();
        fs::create_dir_all(path).map_err(Error::io(path))?;
        let path = std::path::absolute(path).map_err(Error::io(path))?;
        let inputs = inputs.iter().filter(|input| is_rereadable(input)).map(|input| Stamp::of(input));
        Ok(Self { ledger: path.join(ledger_name(kind)), path, is_new, inputs: inputs.collect() })
    }

    /// The names of the files that were written together with this one. It is empty unless the file
    /// is part of a result of this `kind`, and is still as lexfill wrote it.
    pub fn names_written_with(file: &Path, kind: &str) -> Vec<String> {
        let written = parse_ledger(&fs::read(file.with_file_name(ledger_name(kind))).unwrap_or_default());
        let is_unchanged = |entry: &Written| {
            entry.name == name(file)
                && file.is_file()
                && Content::of(file).is_ok_and(|content| content == entry.content)
        };
        if !written.iter().any(is_unchanged) {
            return Vec::new();
        }
        written.into_iter().map(|entry| entry.name).collect()
    }

    /// The absolute path of a file in the folder.
    pub fn join(&self, name: impl AsRef<Path>) -> PathBuf {
        self.path.join(name)
    }

    /// Fails now, before time is spent, if `output` plainly could not be published.
    pub fn claim(&self, output: &Path) -> Result<()> {
        protect_inputs(output, self.inputs.iter().map(|input| &input.path))?;
        if !is_taken(output) {
            return Ok(());
        }
        let locked = self.ledger.exists().then(|| self.lock()).transpose()?;
        let written = locked.as_ref().map_or(&[][..], |(_, written)| written);
        check_own(output, written, |content| {
            Ok(fs::metadata(output).is_ok_and(|file| file.len() == content.size))
        })
    }

    /// Takes the earlier result away, last file first, and then names `outputs` in their order.
    /// So a result whose last file is there is whole.
    pub fn publish(&self, mut outputs: Vec<Output>) -> Result<()> {
        let describe =
            |output: &mut Output| Ok(Written { content: output.sync()?, name: name(output.path()) });
        let new: Vec<Written> = outputs.iter_mut().map(describe).collect::<Result<_>>()?;
        if let Some(input) = self.inputs.iter().find(|input| !input.is_current()) {
            let help = "run lexfill again once nothing writes to it";
            return Err(Error::in_file(&input.path, "the file changed while lexfill was reading it", help));
        }
        let (mut ledger, old) = self.lock()?;
        let check = |path: &Path| check_own(path, &old, |content| Ok(Content::of(path)? == content));
        outputs.iter().try_for_each(|output| check(output.path()))?;
        let is_replaced = |path: &PathBuf| outputs.iter().any(|output| output.path() == path);
        let is_input = |path: &PathBuf| self.inputs.iter().any(|input| is_same_file(&input.path, path));
        let earlier = old.iter().rev().map(|file| self.join(name(Path::new(&file.name))));
        let earlier: Vec<PathBuf> =
            earlier.filter(|path| is_replaced(path) || (!is_input(path) && check(path).is_ok())).collect();

        // Until the end, the ledger vouches for both results' files.
        record(&mut ledger, &new).map_err(Error::io(&self.ledger))?;
        let marker = self.join(UNFINISHED);
        if marker.exists() {
            self.remove_strays(&old)?;
        }
        fs::write(&marker, format!("{WHY_UNFINISHED}. Run it again.\n")).map_err(Error::io(&marker))?;
        earlier.iter().try_for_each(|path| remove(path))?;
        outputs.into_iter().try_for_each(Output::commit)?;
        remove(&marker)?;
        ledger.rewind().and_then(|()| record(&mut ledger, &new)).map_err(Error::io(&self.ledger))
    }

    /// On its way to its name, a file has a hidden one for a moment, and a kill may leave it there.
    fn remove_strays(&self, written: &[Written]) -> Result<()> {
        for path in
            fs::read_dir(&self.path).map_err(Error::io(&self.path))?.flatten().map(|entry| entry.path())
        {
            let is_it = |file: &Written| {
                name(&path.with_extension("")) == format!(".{}", file.name)
                    && Content::of(&path).is_ok_and(|content| content == file.content)
            };
            if written.iter().any(is_it) {
                remove(&path)?;
            }
        }
        Ok(())
    }

    fn lock(&self) -> Result<(File, Vec<Written>)> {
        let (mut file, mut lines) = (lock(&self.ledger)?, Vec::new());
        file.read_to_end(&mut lines).map_err(Error::io(&self.ledger))?;
        Ok((file, parse_ledger(&lines)))
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if self.is_new {
            // Fails, as it should, once the folder holds results.
            let _ = fs::remove_dir(&self.path);
        }
    }
}

/// Waits until no other process holds the file. Some cluster file systems have no locks, and
/// there it goes on without one.
pub fn lock(path: &Path) -> Result<File> {
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
    file.inspect(|file| _ = file.lock()).map_err(Error::io(path))
}

fn ledger_name(kind: &str) -> String {
    format!(".lexfill-{kind}")
}

fn parse_ledger(lines: &[u8]) -> Vec<Written> {
    lines.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect()
}

/// Ends the ledger with these files, from where it stands.
fn record(ledger: &mut File, files: &[Written]) -> io::Result<()> {
    let lines: String = files.iter().map(|file| format!("\n{}", serde_json::json!(file))).collect();
    ledger.write_all(format!("{lines}\n").as_bytes())?;
    let end = ledger.stream_position()?;
    ledger.set_len(end).and_then(|()| ledger.sync_all())
}

fn check_own(path: &Path, written: &[Written], holds: impl Fn(Content) -> Result<bool>) -> Result<()> {
    if !is_taken(path) {
        return Ok(());
    }
    let versions: Vec<_> = written.iter().filter(|file| file.name == name(path)).collect();
    if versions.is_empty() || path.is_symlink() || !path.is_file() {
        let problem = "lexfill has no record of writing this file, and will not replace it";
        return Err(Error::in_file(
            path,
            problem,
            "choose another folder for the output, or move the file away",
        ));
    }
    for version in versions {
        if holds(version.content)? {
            return Ok(());
        }
    }
    let help = "move it away or choose another folder; a corrected lexicon goes back in with --lexicon";
    Err(Error::in_file(path, "this file was changed after lexfill wrote it, and will not be replaced", help))
}

fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_fails;

    fn publish(folder: &Folder, names: &[&str], text: &str) -> Result<()> {
        let write = |name| Output::filled(&folder.join(name), |output| output.write_all(text.as_bytes()));
        folder.publish(names.iter().map(write).collect::<Result<_>>()?)
    }

    fn listing(folder: &Folder) -> Vec<String> {
        let paths = fs::read_dir(&folder.path).unwrap().map(|entry| entry.unwrap().path());
        let shown = paths.filter(|path| *path != folder.ledger);
        let mut files: Vec<_> =
            shown.map(|path| format!("{}={}", name(&path), fs::read_to_string(&path).unwrap())).collect();
        files.sort();
        files
    }

    #[test]
    fn a_new_result_replaces_all_of_the_old_one_and_nothing_else() {
        let place = tempfile::tempdir().unwrap();
        let folder = Folder::open(place.path(), "test", &[]).unwrap();
        publish(&folder, &["a", "b", "edited"], "old").unwrap();
        ["edited", "notes"].iter().for_each(|name| fs::write(folder.join(name), "own").unwrap());
        publish(&folder, &["a", "c"], "new").unwrap();
        assert_eq!(listing(&folder), ["a=new", "c=new", "edited=own", "notes=own"]);
    }

    #[test]
    fn a_file_that_is_foreign_or_edited_stops_the_whole_result() {
        let place = tempfile::tempdir().unwrap();
        let folder = Folder::open(place.path(), "test", &[]).unwrap();
        publish(&folder, &["a", "b"], "old").unwrap();
        ["b", "c"].iter().for_each(|name| fs::write(folder.join(name), "own").unwrap());
        assert_fails(publish(&folder, &["a", "b"], "new"), "b: this file was changed");
        assert_fails(folder.claim(&folder.join("c")), "c: lexfill has no record");
        assert_eq!(listing(&folder), ["a=old", "b=own", "c=own"]);
    }

    #[test]
    fn an_input_is_never_removed_and_may_not_change() {
        let place = tempfile::tempdir().unwrap();
        publish(&Folder::open(place.path(), "test", &[]).unwrap(), &["a"], "old").unwrap();
        let folder = Folder::open(place.path(), "test", &[place.path().join("a")]).unwrap();
        publish(&folder, &["b"], "new").unwrap();
        assert_eq!(listing(&folder), ["a=old", "b=new"]);
        fs::write(folder.join("a"), "o").unwrap();
        assert_fails(publish(&folder, &["b"], "newer"), "a: the file changed");
    }
}
