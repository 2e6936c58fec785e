//! What a system needs to read options as XML markup: its brackets, and the settings of its ini.

use super::config;
use super::entries::Entries;
use super::forced::Forced;
use super::tags::Tags;
use crate::lexicon::Lexicon;
use crate::moses::ini::Ini;
use crate::moses::input::Syntax;
use crate::moses::shape::Shape;
use crate::moses::system::System;
use crate::support::error::{Error, Result};
use crate::support::progress::Progress;

/// These read an option's alignment, and markup gives it none.
const NEEDS_ALIGNMENT: [&str; 5] = [
    "OpSequenceModel",
    "WordTranslationFeature",
    "UnalignedWordCountFeature",
    "TargetWordInsertionFeature",
    "SourceWordDeletionFeature",
];

pub struct Markup {
    /// What opens and closes a tag.
    pub(super) brackets: [String; 2],
}

impl Markup {
    /// The system's own brackets; else angle brackets, unless the text has them as letters.
    pub fn for_texts(syntax: &Syntax, texts: &[Vec<String>]) -> Self {
        let words = || texts.iter().flatten().flat_map(|line| syntax.words(line));
        let runs = |brace: char| words().flat_map(move |word| word.split(move |other| other != brace));
        let brackets = syntax.brackets.clone().unwrap_or_else(|| {
            if !words().any(|word| word.contains(['<', '>'])) {
                return ["<", ">"].map(str::to_owned);
            }
            let longest = runs('{').chain(runs('}')).map(str::len).max().unwrap_or(0);
            ["{", "}"].map(|brace| brace.repeat(longest.max(2) + 1))
        });
        Self { brackets }
    }

    pub fn for_stream(system: &System) -> Self {
        Self::for_texts(&system.syntax, &[])
    }

    /// Fails if the system would not score markup as it should.
    pub fn check(system: &System) -> Result<()> {
        let mut kinds = system.ini.iter().flat_map(Ini::features).map(|feature| feature.kind);
        if let Some(kind) = kinds.find(|kind| NEEDS_ALIGNMENT.contains(&kind.as_str())) {
            return Err(Error::call(
                format!("markup gives an option no alignment, which the {kind} scores"),
                "use another form",
            ));
        }
        if system.ini.iter().flat_map(|ini| ini.values("xml-input")).any(|(_, mode)| mode == "ignore") {
            return Err(Error::call("the ini tells Moses to ignore markup", "use another form"));
        }
        Ok(())
    }

    /// For a stream, which brings no lines for the reordering table. If all its options are forced,
    /// the reordering feature stays as it is, and so do the sentences without a term.
    pub fn ini(
        &self,
        system: &System,
        has_free_options: bool,
        progress: &dyn Progress,
    ) -> Result<Option<Ini>> {
        let Some(mut ini) = system.ini.clone() else { return Ok(None) };
        ini.make_paths_absolute()?;
        if has_free_options {
            for reordering in &system.reorderings {
                config::default_reordering(&mut ini, system, reordering, progress);
            }
        }
        self.switch_on(&mut ini, system);
        Ok(Some(ini))
    }

    pub(super) fn switch_on(&self, ini: &mut Ini, system: &System) {
        ini.replace("input-file", &[]);
        if !system.syntax.obeys_tags {
            ini.replace("xml-input", &["inclusive".to_owned()]);
            self.unusual_brackets().into_iter().for_each(|pair| ini.replace("xml-brackets", &[pair]));
        }
    }

    pub(super) fn unusual_brackets(&self) -> Option<String> {
        (self.brackets[0] != "<").then(|| self.brackets.join(" "))
    }

    /// The line with its tags, and notes on targets that had to be changed. `tokens` are the
    /// lexicon's sources as the line spells them.
    pub fn of_line(
        &self,
        line: &str,
        tokens: &[&str],
        lexicon: &Lexicon,
        system: &System,
        shape: &Shape,
    ) -> (String, Vec<String>) {
        let entries = Entries::new(tokens, lexicon, system, shape, None);
        let tags =
            Tags { markup: self, entries: &entries, forced: &Forced::new(tokens, lexicon, &system.syntax) };
        (tags.added_to(line), tags.changed_targets())
    }
}
