//! Finds the files that an ini names, and rewrites their paths.
//!
//! Moses resolves a relative path from the working directory, and may add a suffix such as `.gz`. lexfill
//! does the same, but also looks beside the ini. The inis that it writes have absolute paths, so they run
//! from anywhere.

use std::path::{Path, PathBuf};

use super::ini::{Feature, Ini};
use crate::error::{Error, Result};
use crate::io::{OutputFolder, is_same_file};
use crate::progress::Progress;
use crate::text::tokens;

/// Moses may add one of these suffixes to a path in the ini. The empty one comes first, for the path itself.
const SUFFIXES: [&str; 6] = ["", ".gz", ".minphr", ".minlexr", ".binlexr.idx", ".binphr.idx"];
/// The sections whose values are files that Moses reads.
const FILE_SECTIONS: [&str; 3] = ["weight-file", "unknown-lhs", "input-file"];
/// The space-separated keys of those feature arguments that name a file, but do not end in "path" or "file".
const FILE_KEYS: &str = "filename references source-vocab target-vocab source_vocab target_vocab lex-e2f lex-f2e \
    alignment soft-matches model-path-prefix";

impl Ini {
    /// Resolves a path that the ini names. It is taken from the working directory, as Moses does, if it
    /// exists there with any of [`SUFFIXES`]. Otherwise it is taken from the ini's folder, whether or not it
    /// exists there. No suffix is added to the result.
    pub fn locate(&self, named: &str) -> PathBuf {
        if existing(Path::new(named)).is_some() { named.into() } else { self.beside(named) }
    }

    /// Every file that the ini names and that exists, with the first of [`SUFFIXES`] under which it does.
    pub fn files(&self) -> Vec<PathBuf> {
        self.named_files().iter().filter_map(|(_, named)| existing(&self.locate(named))).collect()
    }

    /// Makes every path absolute, so that the ini runs from any directory.
    pub fn make_paths_absolute(&mut self) -> Result<()> {
        for (line, named) in self.named_files() {
            let absolute = absolute_for_moses(&self.locate(&named))?;
            self.replace_path(line, &named, &absolute);
        }
        Ok(())
    }

    /// Finds the file of a feature's `path` argument under the first of `suffixes` with which it exists.
    /// Returns the path, suffix included, and that suffix. If there is no such file, it returns the bare path
    /// and "".
    pub(super) fn feature_file(
        &self,
        feature: &Feature,
        suffixes: &[&'static str],
    ) -> Result<(PathBuf, &'static str)> {
        let named = self.locate(self.required(feature, "path")?);
        for &suffix in suffixes {
            let path = with_suffix(&named, suffix);
            if path.exists() {
                return Ok((path, suffix));
            }
        }
        Ok((named, ""))
    }

    /// An augmented ini names its tables by absolute paths. If its folder was copied or moved since, those
    /// may be gone or have been overwritten by a later run, so the ini is pointed at the tables beside it.
    pub(super) fn follow_moved_folder(&mut self) -> Result<()> {
        // The files that `lexfill augment` wrote with this ini. There are none if the ini is the user's own,
        // or has been edited since.
        let written_names = OutputFolder::names_written_with(self.path(), "augment");
        // The ini names a binarised reordering table without its ".minlexr", which Moses adds itself.
        let is_written = |name: &str| {
            written_names
                .iter()
                .any(|written| written == name || written.strip_suffix(".minlexr") == Some(name))
        };
        let mut tables: Vec<(usize, PathBuf)> = Vec::new();
        for (line, named) in self.named_files() {
            let path = PathBuf::from(named);
            if path.file_name().and_then(|name| name.to_str()).is_some_and(is_written) {
                tables.push((line, path));
            }
        }

        // A table of the user's own may have the same name as a written one. So the folder that was written
        // to is taken to be the one that most of these paths lie in. In a tie the last wins, as new tables
        // come last in the ini.
        let folders = || tables.iter().map(|(_, path)| path.parent());
        let fullest_folder = folders().max_by_key(|&one| folders().filter(|&other| other == one).count());
        let Some(original_folder) = fullest_folder else { return Ok(()) };

        for (line, path) in tables.iter().filter(|(_, path)| path.parent() == original_folder) {
            let beside_ini = self.path().with_file_name(path.file_name().unwrap_or_default());
            let is_unmoved =
                existing(path).zip(existing(&beside_ini)).is_some_and(|(a, b)| is_same_file(&a, &b));
            if !is_unmoved {
                self.replace_path(*line, &path.to_string_lossy(), &absolute_for_moses(&beside_ini)?);
            }
        }
        Ok(())
    }

    /// Replaces a path on a line. It is either the value of a `key=value` argument, or the line's last field.
    fn replace_path(&mut self, line: usize, old: &str, new: &str) {
        let replace_argument = |token: &str| match token.split_once('=') {
            Some((key, value)) if value == old && names_file(key) => format!("{key}={new}"),
            _ => token.to_owned(),
        };
        // Only these two sections consist of `key=value` arguments. `entries` lists the ini's lines that hold
        // a value.
        let is_positional = self.entries().any(|(number, section, _)| {
            number == line && section != "feature" && section != "alternate-weight-setting"
        });
        self.edit(line, |content| match content.strip_suffix(old) {
            Some(start) if is_positional => format!("{start}{new}"),
            _ => tokens(content).map(replace_argument).collect::<Vec<_>>().join(" "),
        });
    }

    /// Warns of each file in the working directory that hides one beside the ini. Moses too would read the
    /// former, but the user probably means the latter.
    pub fn note_shadowed_files(&self, progress: &dyn Progress) {
        for (_, named) in self.named_files() {
            if let Some((here, beside)) = existing(Path::new(&named)).zip(existing(&self.beside(&named)))
                && here.is_file()
                && !is_same_file(&here, &beside)
            {
                let here = here.display();
                let beside = beside.display();
                progress.note(&format!(
                    "{here} is read from the working directory, as Moses would, and not {beside}"
                ));
            }
        }
    }

    /// Resolves a path against the ini's folder. An absolute path stays as it is.
    fn beside(&self, named: &str) -> PathBuf {
        self.path().parent().unwrap_or(Path::new("")).join(named)
    }

    /// Every path as the ini spells it, with its line number.
    fn named_files(&self) -> Vec<(usize, String)> {
        let mut files = Vec::new();
        for feature in self.features() {
            for (key, value) in feature.arguments {
                if names_file(&key) {
                    files.push((feature.line, value));
                }
            }
        }
        for (line, section, value) in self.entries() {
            // "-" stands for standard input.
            if FILE_SECTIONS.contains(&section) && value != "-" {
                files.push((line, value.to_owned()));
            }
            // An alternate weight setting may name a file of sparse weights.
            for path in tokens(value).filter_map(|token| token.strip_prefix("weight-file=")) {
                files.push((line, path.to_owned()));
            }
        }
        files
    }
}

/// Whether a feature's argument with this key is a path. "-words-" and "-clusters-" stand for the word
/// lists of sparse reordering features, whose keys are like `sparse-words-source-NAME`.
fn names_file(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    key.ends_with("path")
        || key.ends_with("file")
        || key.contains("-words-")
        || key.contains("-clusters-")
        || tokens(FILE_KEYS).any(|known| known == key)
}

/// The first file that exists among the path's forms with each of [`SUFFIXES`].
fn existing(named: &Path) -> Option<PathBuf> {
    SUFFIXES.iter().map(|suffix| with_suffix(named, suffix)).find(|path| path.exists())
}

pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// A path as an ini must give it for Moses to find it from any directory. It fails if the absolute path has a
/// blank or a "#", or is not UTF-8.
pub fn absolute_for_moses(path: &Path) -> Result<String> {
    let absolute = std::path::absolute(path).map_err(Error::io(path))?;
    match absolute.to_str() {
        Some(text) if !text.contains([' ', '\t', '\n', '\r', '#']) => Ok(text.to_owned()),
        _ => Err(Error::call(
            format!(
                "a moses.ini cannot name {}: Moses reads no path with a blank or a #",
                absolute.display()
            ),
            "use another folder, or a symbolic link with a plain path",
        )),
    }
}
