//! Publishes several files in one folder as one *result*, such as a phrase table with its moses.ini.
//!
//! A job opens the [`OutputFolder`], checks the paths that it means to write with [`OutputFolder::claim`],
//! fills an [`Output`] for each, and publishes them together. Publishing removes the earlier result, so old
//! and new files never mix.
//!
//! The user's work is never lost: a file is replaced or removed only if the folder's ledger (see
//! `ledger.rs`) shows that lexfill wrote it and that it has not changed since.

use std::fs;
use std::path::{Path, PathBuf};

use super::ledger::{Ledger, WrittenFile};
use super::output::{Fingerprint, Output};
use super::paths::{
    UNFINISHED_MARKER, UNFINISHED_MESSAGE, file_name, is_rereadable, is_same_file, is_stdin, protect_inputs,
    remove_if_present,
};
use super::stamp::FileStamp;
use crate::error::{Error, Result};

/// The folder into which a job writes its result.
pub struct OutputFolder {
    path: PathBuf,
    /// Whether this job made the folder. If so, it is removed again unless something is written to it.
    is_new: bool,
    ledger_path: PathBuf,
    /// The path and state of each input when the folder was opened. Only ordinary files are listed, and no
    /// pipes.
    inputs: Vec<FileStamp>,
}

/// How a file is compared with its line in the ledger.
#[derive(Clone, Copy)]
enum Comparison {
    /// Only the size is compared, which is quick.
    Size,
    /// The file is read, and its checksum is compared too.
    Content,
}

impl OutputFolder {
    /// Opens or makes the folder. Results of different `kind`s, such as "augment", may share it, each with
    /// its own ledger. [`Self::claim`] refuses to replace any of the `inputs`, and [`Self::publish`] fails if
    /// one of them has changed by then.
    pub fn open(path: &Path, kind: &str, inputs: &[PathBuf]) -> Result<Self> {
        if is_stdin(path) || (path.exists() && !path.is_dir()) {
            let problem = format!("{} is not a folder", path.display());
            return Err(Error::call(problem, "name a folder for the output"));
        }

        let is_new = !path.exists();
        fs::create_dir_all(path).map_err(Error::io(path))?;
        let path = std::path::absolute(path).map_err(Error::io(path))?;
        let inputs = inputs.iter().filter(|input| is_rereadable(input)).map(|input| FileStamp::of(input));
        Ok(Self { ledger_path: path.join(Ledger::file_name(kind)), path, is_new, inputs: inputs.collect() })
    }

    /// The names of all files in the result that `file` belongs to. The list is empty unless the file is
    /// part of a result of this `kind`, and is still as lexfill wrote it.
    pub fn names_written_with(file: &Path, kind: &str) -> Vec<String> {
        let result = Ledger::read(&file.with_file_name(Ledger::file_name(kind)));
        let describes_file = |written: &WrittenFile| {
            written.name == file_name(file) && file.is_file() && has_fingerprint(file, written.fingerprint)
        };
        if !result.iter().any(describes_file) {
            return Vec::new();
        }
        result.into_iter().map(|written| written.name).collect()
    }

    /// The absolute path of a file in the folder.
    pub fn join(&self, name: impl AsRef<Path>) -> PathBuf {
        self.path.join(name)
    }

    /// Checks early, before time is spent, that `output` would replace neither an input nor a file of the
    /// user's. It reserves nothing and compares only sizes, so [`Self::publish`] checks again for the user's
    /// files. Only this function checks for inputs.
    pub fn claim(&self, output: &Path) -> Result<()> {
        protect_inputs(output, self.inputs.iter().map(|input| &input.path))?;
        if !is_occupied(output) {
            return Ok(());
        }
        // Locking would create a ledger in a folder that may be the user's own.
        if !self.ledger_path.exists() {
            return ensure_replaceable(output, &[], Comparison::Size);
        }
        let ledger = Ledger::lock(&self.ledger_path)?;
        ensure_replaceable(output, &ledger.earlier_files, Comparison::Size)
    }

    /// Removes the earlier result, last file first, and then commits `outputs` in their order. So a result is
    /// whole if its last file is there. It fails before it replaces anything if an input has changed, or if a
    /// file of the user's is in the way.
    pub fn publish(&self, mut outputs: Vec<Output>) -> Result<()> {
        let mut new_files = Vec::new();
        for output in &mut outputs {
            // `sync` puts the content on disk, but not yet at its path, and returns its size and checksum.
            new_files.push(WrittenFile { fingerprint: output.sync()?, name: file_name(output.path()) });
        }

        self.ensure_inputs_unchanged()?;
        let mut ledger = Ledger::lock(&self.ledger_path)?;
        for output in &outputs {
            ensure_replaceable(output.path(), &ledger.earlier_files, Comparison::Content)?;
        }
        let obsolete_paths = self.obsolete_paths(&ledger.earlier_files, &outputs);

        // Until the end, the ledger lists both results, in case this run is killed.
        ledger.append(&new_files)?;
        // The marker file exists only while files are being replaced, so an old one shows that a run was
        // killed.
        let marker = self.join(UNFINISHED_MARKER);
        if marker.exists() {
            self.remove_temporary_files(&ledger.earlier_files)?;
        }
        fs::write(&marker, format!("{UNFINISHED_MESSAGE}. Run it again.\n")).map_err(Error::io(&marker))?;

        for path in &obsolete_paths {
            remove_if_present(path)?;
        }
        for output in outputs {
            output.commit()?;
        }
        remove_if_present(&marker)?;
        ledger.replace(&new_files)
    }

    fn ensure_inputs_unchanged(&self) -> Result<()> {
        if let Some(input) = self.inputs.iter().find(|input| !input.is_current()) {
            let help = "run lexfill again once nothing writes to it";
            return Err(Error::in_file(&input.path, "the file changed while lexfill was reading it", help));
        }
        Ok(())
    }

    /// The files of the earlier result that are to be removed, last one first. A file that no output
    /// replaces stays if it is an input of this job or has been edited.
    fn obsolete_paths(&self, earlier_files: &[WrittenFile], outputs: &[Output]) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for written in earlier_files.iter().rev() {
            // Only the last component counts, so that a ledger cannot point out of its folder.
            let path = self.join(file_name(Path::new(&written.name)));
            let is_replaced = outputs.iter().any(|output| output.path() == path);
            let is_input = || self.inputs.iter().any(|input| is_same_file(&input.path, &path));
            let is_unchanged = || ensure_replaceable(&path, earlier_files, Comparison::Content).is_ok();
            if is_replaced || (!is_input() && is_unchanged()) {
                paths.push(path);
            }
        }
        paths
    }

    /// Cleans up after a killed run. While a file is committed, it is briefly called `.NAME.RANDOM`. Such a
    /// file is removed only if the ledger lists NAME with the same size and checksum.
    fn remove_temporary_files(&self, earlier_files: &[WrittenFile]) -> Result<()> {
        for entry in fs::read_dir(&self.path).map_err(Error::io(&self.path))?.flatten() {
            let path = entry.path();
            let stem = file_name(&path.with_extension(""));
            let is_temporary_of = |written: &WrittenFile| {
                stem == format!(".{}", written.name) && has_fingerprint(&path, written.fingerprint)
            };
            if earlier_files.iter().any(is_temporary_of) {
                remove_if_present(&path)?;
            }
        }
        Ok(())
    }
}

impl Drop for OutputFolder {
    fn drop(&mut self) {
        if self.is_new {
            // This fails, as it should, once the folder holds a result.
            let _ = fs::remove_dir(&self.path);
        }
    }
}

/// Fails unless `path` is free, or holds a file that is just as the ledger describes it.
fn ensure_replaceable(path: &Path, earlier_files: &[WrittenFile], comparison: Comparison) -> Result<()> {
    if !is_occupied(path) {
        return Ok(());
    }

    // After a killed run, the ledger may list both an old and a new version of the file.
    let name = file_name(path);
    let versions: Vec<&WrittenFile> = earlier_files.iter().filter(|written| written.name == name).collect();
    if versions.is_empty() || path.is_symlink() || !path.is_file() {
        let problem = "lexfill has no record of writing this file, and will not replace it";
        let help = "choose another folder for the output, or move the file away";
        return Err(Error::in_file(path, problem, help));
    }

    for version in versions {
        let is_unchanged = match comparison {
            Comparison::Size => fs::metadata(path).is_ok_and(|file| file.len() == version.fingerprint.size),
            Comparison::Content => Fingerprint::of(path)? == version.fingerprint,
        };
        if is_unchanged {
            return Ok(());
        }
    }
    let help = "move it away or choose another folder; if it is a corrected lexicon, give it with --lexicon";
    Err(Error::in_file(path, "this file was changed after lexfill wrote it, and will not be replaced", help))
}

/// Whether the file can be read and has this fingerprint.
fn has_fingerprint(path: &Path, expected: Fingerprint) -> bool {
    Fingerprint::of(path).is_ok_and(|fingerprint| fingerprint == expected)
}

/// Whether anything is at this path, even a broken symbolic link.
fn is_occupied(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::testing::assert_fails;

    fn publish(folder: &OutputFolder, names: &[&str], text: &str) -> Result<()> {
        let write = |name| Output::filled(&folder.join(name), |output| output.write_all(text.as_bytes()));
        folder.publish(names.iter().map(write).collect::<Result<_>>()?)
    }

    /// Each file of the folder except the ledger, as "name=content".
    fn listing(folder: &OutputFolder) -> Vec<String> {
        let paths = fs::read_dir(&folder.path).unwrap().map(|entry| entry.unwrap().path());
        let shown = paths.filter(|path| *path != folder.ledger_path);
        let mut files: Vec<_> = shown
            .map(|path| format!("{}={}", file_name(&path), fs::read_to_string(&path).unwrap()))
            .collect();
        files.sort();
        files
    }

    #[test]
    fn a_new_result_replaces_all_of_the_old_one_and_nothing_else() {
        let temporary = tempfile::tempdir().unwrap();
        let folder = OutputFolder::open(temporary.path(), "test", &[]).unwrap();
        publish(&folder, &["a", "b", "edited"], "old").unwrap();
        for name in ["edited", "notes"] {
            fs::write(folder.join(name), "own").unwrap();
        }
        publish(&folder, &["a", "c"], "new").unwrap();
        assert_eq!(listing(&folder), ["a=new", "c=new", "edited=own", "notes=own"]);
    }

    #[test]
    fn a_file_that_is_foreign_or_edited_stops_the_whole_result() {
        let temporary = tempfile::tempdir().unwrap();
        let folder = OutputFolder::open(temporary.path(), "test", &[]).unwrap();
        publish(&folder, &["a", "b"], "old").unwrap();
        for name in ["b", "c"] {
            fs::write(folder.join(name), "own").unwrap();
        }
        assert_fails(publish(&folder, &["a", "b"], "new"), "b: this file was changed");
        assert_fails(folder.claim(&folder.join("c")), "c: lexfill has no record");
        assert_eq!(listing(&folder), ["a=old", "b=own", "c=own"]);
    }

    #[test]
    fn an_input_is_never_removed_and_may_not_change() {
        let temporary = tempfile::tempdir().unwrap();
        publish(&OutputFolder::open(temporary.path(), "test", &[]).unwrap(), &["a"], "old").unwrap();
        let folder = OutputFolder::open(temporary.path(), "test", &[temporary.path().join("a")]).unwrap();
        publish(&folder, &["b"], "new").unwrap();
        assert_eq!(listing(&folder), ["a=old", "b=new"]);
        fs::write(folder.join("a"), "o").unwrap();
        assert_fails(publish(&folder, &["b"], "newer"), "a: the file changed");
    }
}
