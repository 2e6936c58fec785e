//! The files that an ini names.

use std::path::{Path, PathBuf};

use super::ini::Ini;
use crate::error::{Error, Result};
use crate::io::{Folder, is_same_file};
use crate::progress::Progress;
use crate::text::tokens;

/// What Moses may add to a name.
const SUFFIXES: [&str; 6] = ["", ".gz", ".minphr", ".minlexr", ".binlexr.idx", ".binphr.idx"];
/// The sections whose values are files that Moses reads.
const FILE_SECTIONS: [&str; 3] = ["weight-file", "unknown-lhs", "input-file"];
/// Features' arguments that name a file and do not say so.
const FILE_KEYS: &str = "filename references source-vocab target-vocab source_vocab target_vocab lex-e2f lex-f2e \
    alignment soft-matches model-path-prefix";

impl Ini {
    /// Finds a file that the ini names, perhaps without its suffix: from the working directory
    /// as Moses does, and otherwise from the ini's folder. The suffix is not added.
    pub fn locate(&self, named: &str) -> PathBuf {
        if existing(Path::new(named)).is_some() { named.into() } else { self.beside(named) }
    }

    /// Every file that the ini names and that exists.
    pub fn files(&self) -> Vec<PathBuf> {
        self.named_files().iter().filter_map(|(_, named)| existing(&self.locate(named))).collect()
    }

    /// Makes the ini run from any directory.
    pub fn make_paths_absolute(&mut self) -> Result<()> {
        for (line, named) in self.named_files() {
            let absolute = absolute_for_moses(&self.locate(&named))?;
            self.replace_path(line, &named, &absolute);
        }
        Ok(())
    }

    /// An augmented ini names its tables by absolute paths. If its folder was copied or moved since,
    /// those may be gone or belong to another result, so the ini is pointed at the tables beside it.
    pub(super) fn follow_own_folder(&mut self) -> Result<()> {
        let written = Folder::names_written_with(self.path(), "augment");
        // Moses adds ".minlexr" itself.
        let is_written =
            |name: &str| written.iter().any(|own| own == name || own.strip_suffix(".minlexr") == Some(name));
        let mut tables: Vec<(usize, PathBuf)> = Vec::new();
        for (line, named) in self.named_files() {
            let path = PathBuf::from(named);
            if path.file_name().and_then(|name| name.to_str()).is_some_and(is_written) {
                tables.push((line, path));
            }
        }

        // A table of the user's own may have the same name as a written one. But only the folder
        // that was written to has all of them, and new tables come last in the ini.
        let folders = || tables.iter().map(|(_, path)| path.parent());
        let Some(first_home) = folders().max_by_key(|&one| folders().filter(|&other| other == one).count())
        else {
            return Ok(());
        };
        for (line, path) in tables.iter().filter(|(_, path)| path.parent() == first_home) {
            let own = self.path().with_file_name(path.file_name().unwrap_or_default());
            let is_in_use = existing(path).zip(existing(&own)).is_some_and(|(a, b)| is_same_file(&a, &b));
            if !is_in_use {
                self.replace_path(*line, &path.to_string_lossy(), &absolute_for_moses(&own)?);
            }
        }
        Ok(())
    }

    fn replace_path(&mut self, line: usize, old: &str, new: &str) {
        let replaced = |token: &str| match token.split_once('=') {
            Some((key, value)) if value == old && names_file(key) => format!("{key}={new}"),
            _ => token.to_owned(),
        };
        let is_positional = self.entries().any(|(at, section, _)| {
            at == line && section != "feature" && section != "alternate-weight-setting"
        });
        self.edit(line, |content| match content.strip_suffix(old).filter(|_| is_positional) {
            Some(start) => format!("{start}{new}"),
            None => tokens(content).map(replaced).collect::<Vec<_>>().join(" "),
        });
    }

    /// Moses would take the working directory's file too, but the user hardly means it.
    pub fn note_shadowed_files(&self, progress: &dyn Progress) {
        for (_, named) in self.named_files() {
            if let Some((here, beside)) = existing(Path::new(&named)).zip(existing(&self.beside(&named)))
                && here.is_file()
                && !is_same_file(&here, &beside)
            {
                let (here, beside) = (here.display(), beside.display());
                progress.note(&format!(
                    "{here} is read from the working directory, as Moses would, and not {beside}"
                ));
            }
        }
    }

    fn beside(&self, named: &str) -> PathBuf {
        self.path().parent().unwrap_or(Path::new("")).join(named)
    }

    /// Each with its line.
    fn named_files(&self) -> Vec<(usize, String)> {
        let mut files = Vec::new();
        for feature in self.features() {
            let named = feature.arguments.into_iter().filter(|(key, _)| names_file(key));
            files.extend(named.map(|(_, path)| (feature.line, path)));
        }
        for (line, section, value) in self.entries().filter(|&(.., value)| value != "-") {
            let sparse = tokens(value).filter_map(|token| token.strip_prefix("weight-file="));
            let named = FILE_SECTIONS.contains(&section).then_some(value).into_iter().chain(sparse);
            files.extend(named.map(|path| (line, path.to_owned())));
        }
        files
    }
}

fn names_file(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    key.ends_with("path")
        || key.ends_with("file")
        || key.contains("-words-")
        || tokens(FILE_KEYS).any(|known| known == key)
}

fn existing(named: &Path) -> Option<PathBuf> {
    SUFFIXES.iter().map(|suffix| with_suffix(named, suffix)).find(|path| path.exists())
}

pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// A path as an ini must give it for Moses to find it from any directory.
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
