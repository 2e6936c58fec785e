//! Sets a system up to read options as XML markup.
//!
//! This file checks that the system can use markup, chooses the brackets for tags, and changes the ini.
//! `tags.rs` puts the tags into a line.
//!
//! Two fields of `system.syntax` say what the user's own ini does with tags. `brackets` is set if Moses reads
//! tags at all, which it does if `xml-input` is on or the input is trees. `obeys_tags` is set if Moses also
//! uses the translations in them.

use std::path::Path;

use super::default_scores;
use super::entries::NewEntries;
use super::forced::ForcedSpans;
use super::tags::Tagger;
use crate::error::{Error, Result};
use crate::lexicon::Lexicon;
use crate::moses::ini::{Ini, fits_ini};
use crate::moses::shape::TableShape;
use crate::moses::system::{System, stated_brackets};
use crate::progress::Progress;

/// A run of fewer braces than this is never used as a bracket.
const MIN_BRACES: usize = 3;

/// These features read an option's word alignment, and markup gives it none.
const NEEDS_ALIGNMENT: [&str; 5] = [
    "OpSequenceModel",
    "WordTranslationFeature",
    "UnalignedWordCountFeature",
    "TargetWordInsertionFeature",
    "SourceWordDeletionFeature",
];

/// These switches make Moses print word alignments, as `alignment-output-file` does.
const PRINTS_ALIGNMENT: [&str; 3] =
    ["print-alignment-info", "print-alignment-info-in-n-best", "report-segmentation-enriched"];

/// The values of `search-algorithm` that use a tag's options: both phrase-based ones, and the chart decoder.
const SEARCHES_WITH_MARKUP: [&str; 3] = ["0", "1", "3"];

/// The brackets in which tags are written for a system.
pub struct Markup {
    /// What opens and closes a tag.
    pub(super) brackets: [String; 2],
}

impl Markup {
    /// Chooses brackets. If Moses reads tags already, its brackets stay. Otherwise they are those of
    /// `xml-brackets`, if it names a pair that can be written into an ini, or else angle brackets. If the
    /// texts contain either bracket of that pair as ordinary characters, runs of braces such as `{{{` are
    /// used instead.
    pub fn for_texts(system: &System, texts: &[Vec<String>]) -> Self {
        let syntax = &system.syntax;
        if let Some(brackets) = &syntax.brackets {
            return Self { brackets: brackets.clone() };
        }
        let words = || texts.iter().flatten().flat_map(|line| syntax.words(line));
        let stated = system.ini.as_ref().and_then(stated_brackets).filter(|pair| fits_ini(&pair.join(" ")));
        let brackets = stated.unwrap_or_else(|| ["<", ">"].map(str::to_owned));
        if !words().any(|word| brackets.iter().any(|bracket| word.contains(bracket))) {
            return Self { brackets };
        }

        // The new brackets are longer than any run of braces in the text.
        let runs = |brace: char| words().flat_map(move |word| word.split(move |other| other != brace));
        let longest = runs('{').chain(runs('}')).map(str::len).max().unwrap_or(0);
        Self { brackets: ["{", "}"].map(|brace| brace.repeat(MIN_BRACES.max(longest + 1))) }
    }

    /// Chooses brackets for a text that is not yet known.
    pub fn for_stream(system: &System) -> Self {
        Self::for_texts(system, &[])
    }

    /// Prepares a text for a system that reads tags already, so that more can be added. A stray `<` or `>`
    /// would break the new tags, so a line with a stray bracket is escaped as `sanitise.rs` describes. Other
    /// brackets, such as `{{`, have no escape and stay. Fails if a line is a parse tree. For any other system
    /// this does nothing, since [`Self::for_texts`] then chooses brackets that the text does not have.
    pub fn prepare_text(system: &System, path: &Path, lines: &mut [String]) -> Result<()> {
        let syntax = &system.syntax;
        let Some([open, _]) = &syntax.brackets else { return Ok(()) };
        for (number, line) in (1..).zip(lines) {
            if Self::loses_labels(system, line) {
                let problem =
                    "the line is a parse tree, and Moses cannot read markup together with its labels";
                return Err(Error::at_line(path, number, problem, "use --form merged or second-table"));
            }
            // Moses would read from a stray bracket to the end of the next tag as one piece of text. Unlike
            // `words`, `all_words` includes those that a tag translates.
            // `true` says that this is a whole line and no chunk of one, so its own tags are kept.
            if syntax.all_words(line).iter().any(|word| word.contains(open)) {
                *line = String::from_utf8_lossy(&syntax.sanitised(line.as_bytes(), true)).into_owned();
            }
        }
        Ok(())
    }

    /// Whether the system reads trees and the line is one, with labels. Markup makes Moses read its input as
    /// plain text, where the labels mean nothing.
    pub fn loses_labels(system: &System, line: &str) -> bool {
        line.contains(" label=\"") && system.reads_trees()
    }

    /// Fails if the decoder would not read markup, would not use its options, or has a feature that cannot
    /// score them.
    pub fn check(system: &System) -> Result<()> {
        if system.runs_moses2() {
            return Err(Error::call(
                "moses2 cannot read this markup: it knows neither several options in a tag nor `span`",
                "use --form merged or second-table, and no stream",
            ));
        }
        let search = system.ini.as_ref().and_then(|ini| ini.first("search-algorithm"));
        if let Some(search) = search.filter(|search| !SEARCHES_WITH_MARKUP.contains(search)) {
            return Err(Error::call(
                format!("with `search-algorithm` {search}, Moses does not use the options in markup"),
                "use another form",
            ));
        }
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

    /// The ini for decoding a stream of marked-up lines; `None` if the system has no ini.
    ///
    /// A stream adds no lines to the reordering tables, so free options need the reordering features'
    /// `default-scores`, which Moses gives to every pair that such a table lacks. If there are no free
    /// options, that argument is not set, so that sentences without a forced option are translated just as
    /// before.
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
                default_scores::add(&mut ini, system, reordering, progress);
            }
        }
        self.switch_on(&mut ini, system, progress);
        Ok(Some(ini))
    }

    /// Advises a user who pipes a stream into Moses with their own ini, and not that of [`Self::ini`]. The
    /// notes name those settings that markup needs and the ini lacks: `xml-input`, `inputtype` and
    /// `default-scores`. Another warns if the ini asks for word alignments.
    pub fn advise(system: &System, has_free_options: bool, progress: &dyn Progress) {
        // While the ini has markup off, lexfill takes tags in the input for text, and escapes them.
        if !system.syntax.obeys_tags {
            progress.note(
                "run Moses with -xml-input inclusive; the text's own tags are escaped unless the ini says so too",
            );
        }
        if system.reads_trees() {
            progress.note(
                "run Moses with -inputtype 0, since it crashes on markup under the ini's `inputtype` 3",
            );
        }
        for reordering in &system.reorderings {
            if has_free_options && default_scores::are_needed(system, reordering) {
                progress.note(&format!(
                    "add default-scores={} to the ini's feature {}, or Moses reorders new options at no cost",
                    reordering.scores_of_new_pair().join(","),
                    reordering.feature.name
                ));
            }
        }
        note_missing_alignment(system, progress);
    }

    /// Makes an ini read the marked-up text from standard input.
    pub(super) fn switch_on(&self, ini: &mut Ini, system: &System, progress: &dyn Progress) {
        // Replacing a section's values by none removes the setting.
        ini.replace("input-file", &[]);
        if !system.syntax.obeys_tags {
            ini.replace("xml-input", &["inclusive".to_owned()]);
        }
        if system.syntax.brackets.is_none() {
            ini.replace("xml-brackets", self.unusual_brackets().as_slice());
        }
        // Moses' reader of trees crashes on a tag with a translation. The chart decoder takes plain text too.
        if system.reads_trees() {
            ini.replace("inputtype", &["0".to_owned()]);
        }
        note_missing_alignment(system, progress);
    }

    /// The value for `xml-brackets`, or `None` if tags open with `<`, as they do by default.
    pub(super) fn unusual_brackets(&self) -> Option<String> {
        (self.brackets[0] != "<").then(|| self.brackets.join(" "))
    }

    /// Returns the line with its tags, and a note for each forced target whose double quote had to be written
    /// as `&quot;`, since a raw one would end the tag's attribute. `sources` are the lexicon's sources as the
    /// line spells them.
    pub fn of_line(
        &self,
        line: &str,
        sources: &[&str],
        lexicon: &Lexicon,
        system: &System,
        shape: &TableShape,
    ) -> (String, Vec<String>) {
        // `None` means that no option is boosted, since tags force theirs by masking the source words.
        let entries = NewEntries::new(sources, lexicon, system, shape, None);
        let forced = ForcedSpans::new(sources, lexicon, &system.syntax);
        let tagger = Tagger { brackets: &self.brackets, entries: &entries, forced: &forced };
        (tagger.marked_line(line), tagger.changed_targets())
    }
}

/// Warns if the ini asks for word alignments, which markup cannot give.
fn note_missing_alignment(system: &System, progress: &dyn Progress) {
    let Some(ini) = &system.ini else { return };
    if ini.first("alignment-output-file").is_some() || PRINTS_ALIGNMENT.iter().any(|switch| ini.is_on(switch))
    {
        progress.note(
            "markup cannot state a word alignment, so Moses reports none for the words that a tag translates; \
             a merged or second table has one",
        );
    }
}
