//! Adds the options that compete with the table's own entries: those of rare words, frames and spans.
//!
//! Their candidates are scored by the same [`Scorer`] as an unknown word's. They are added to the lexicon
//! last, and never replace anything that it has. If the user gives a lexicon from an earlier run, its rows
//! for a source are used in place of the model's, unless the user has since decided how a part of that source
//! is translated.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::builder::LexiconBuilder;
use super::built_lexicon::BuiltLexicon;
use crate::lexicon::entries::{LONGEST_SPAN, TableEntries};
use crate::lexicon::{Authority, Gap, GapKind, PhraseMap, Proposal, Reason, TableOption, rank};
use crate::moses::options::Scorer;
use crate::moses::table::is_label;
use crate::propose::{Composer, WordTranslations};
use crate::text::escape::unescape;

/// Options by their plain source.
type OptionsBySource = HashMap<String, Vec<TableOption>>;

/// What became of the candidates of one frame or span.
struct ComposedGap {
    source: String,
    options: Vec<TableOption>,
    /// The reason for each candidate that was rejected.
    rejections: Vec<Reason>,
}

impl LexiconBuilder {
    /// Adds the competing options to `built`. `sentences` are the text's tokens. The unknown words and the
    /// user's spans must have their options already.
    pub(super) fn add_competing(&self, sentences: &[Vec<&str>], built: &mut BuiltLexicon) {
        // `scope` says whether the job gives options to rare words, whether to phrases (frames and spans),
        // and whether the model proposes them. `user().competing()` has an earlier run's competing options.
        let has_earlier_rows =
            !self.proposer.user().competing().is_empty() && (self.scope.rare || self.scope.phrases);
        if !self.scope.uses_model && !has_earlier_rows {
            return;
        }
        let unescaped: Vec<Vec<Cow<'_, str>>> =
            sentences.iter().map(|tokens| tokens.iter().copied().map(unescape).collect()).collect();
        let plain_sentences: Vec<Vec<&str>> =
            unescaped.iter().map(|words| words.iter().map(AsRef::as_ref).collect()).collect();
        // These are the words and spans that the user has decided: the winning instruction is the user's own,
        // or an option is forced, even if it is from an earlier run.
        let instructed = built.spans_where(|proposal, options| {
            proposal.authority > Authority::EarlierRun || options.iter().any(TableOption::is_forced)
        });
        let mut of_model = self.options_of_model(&plain_sentences, built);

        // One plain source may be spelled in several ways, and each spelling needs entries. So all places are
        // visited, and `built.tokens` collects the spellings.
        let mut source = String::new();
        for (tokens, words) in sentences.iter().zip(&plain_sentences) {
            for start in 0..words.len() {
                source.clear();
                for end in start..words.len().min(start + LONGEST_SPAN) {
                    if end > start {
                        source.push(' ');
                    }
                    source.push_str(words[end]);
                    let has_competing = built.lexicon.options_of(&source).iter().any(TableOption::competes);
                    if has_competing
                        || self.add_for_source(&source, of_model.remove(&source), &instructed, built)
                    {
                        built.tokens.insert(tokens[start..=end].join(" "));
                    }
                }
            }
        }
    }

    /// Returns the options of the rare words, and those of the frames and spans that are composed from all
    /// words' options. The rejected candidates of frames and spans are counted in `built.tally`.
    fn options_of_model(&self, sentences: &[Vec<&str>], built: &mut BuiltLexicon) -> OptionsBySource {
        let scorer = self.scorer();
        let mut options = OptionsBySource::default();
        for (gap, proposal) in
            built.proposed_gaps().filter(|(gap, proposal)| is_guessed_rare_word(gap, proposal))
        {
            options.insert(gap.word.clone(), scorer.options(gap, &proposal.candidates));
        }

        for composed in self.compose(sentences, &options, built, &scorer) {
            options.entry(composed.source).or_default().extend(composed.options);
            for reason in composed.rejections {
                *built.tally.rejected_composed.entry(reason).or_default() += 1;
            }
        }
        options
    }

    /// Builds the frames and spans of the plain `sentences` from the table's entries and the words' new
    /// options.
    fn compose(
        &self,
        sentences: &[Vec<&str>],
        of_rare_words: &OptionsBySource,
        built: &BuiltLexicon,
        scorer: &Scorer<'_>,
    ) -> Vec<ComposedGap> {
        if !self.scope.uses_model || !self.scope.phrases {
            return Vec::new();
        }
        let entries = &self.survey.gathered.entries_by_source;
        // Nothing is composed over a word or a span with an option from a term, a correction or a word to
        // keep. Unlike `TableOption::is_forced`, `origin.is_forced()` also holds if the decoder never gets
        // that option, as with a forbidden term.
        let forced = built.spans_where(|_, options| options.iter().any(|option| option.origin.is_forced()));
        // `weights` are lexfill's fitted ones. `relative_weights` are the decoder's for the language model, a
        // word and a phrase, relative to the table's.
        let composer = Composer::new(
            &self.proposer,
            entries,
            &forced,
            &self.stop_words,
            &self.weights,
            scorer.relative_weights,
        );
        // There is no composer without a model that has learned phrases.
        let Some(composer) = composer else { return Vec::new() };

        let no_entries = TableEntries::default();
        let gaps: HashMap<&str, (&Gap, &Proposal)> =
            built.proposed_gaps().map(|pair| (pair.0.word.as_str(), pair)).collect();
        // If Moses is set to drop or mark unknown words, the copy gets no entry, since that would prevent it.
        let copy_has_entry = !self.system.drops_or_marks_copies();
        let mut seen = HashSet::default();
        let mut words = Vec::new();
        for &source in sentences.iter().flatten().filter(|word| seen.insert(**word)) {
            // Nothing is built on a forced word, nor on one like "[X]", which Moses would take for a label.
            let options = built.lexicon.options_of(source);
            if options.iter().any(TableOption::is_forced) || is_label(source.as_bytes()) {
                continue;
            }
            let mut word = WordTranslations {
                source,
                entries: entries.get(source).unwrap_or(&no_entries),
                options: Vec::new(),
                rejected: &[],
            };
            match gaps.get(source) {
                Some((gap, _)) if gap.kind == GapKind::Unknown => {
                    word.options = with_scores(options, copy_has_entry, scorer)
                }
                Some((gap, proposal)) if is_guessed_rare_word(gap, proposal) => {
                    word.options = with_scores(&of_rare_words[source], copy_has_entry, scorer);
                    word.rejected = &proposal.rejected;
                }
                _ => {}
            }
            words.push(word);
        }

        // Features take much memory, and only the fitter of the weights needs them.
        let keeps_features = self.keeps_features;
        composer.compose(&words, sentences, self.scope.longest_span, |gap, proposal| {
            let mut options = scorer.options(&gap, &proposal.candidates);
            if !keeps_features {
                for option in &mut options {
                    option.features = None;
                }
            }
            let rejections = proposal.rejected.iter().map(|&(_, reason)| reason).collect();
            ComposedGap { source: gap.word, options, rejections }
        })
    }

    /// Adds the options for one source word or span to the lexicon, and returns whether any were added. They
    /// are an earlier run's rows if those apply, and otherwise `of_model`. A target is left out if the
    /// lexicon has it already, if the system's encoding cannot spell it, or if the source would get more
    /// options beside its copy than the user's limit `k`.
    fn add_for_source(
        &self,
        source: &str,
        of_model: Option<Vec<TableOption>>,
        instructed: &PhraseMap<()>,
        built: &mut BuiltLexicon,
    ) -> bool {
        let Some(mut options) = self.rows_of_earlier_run(source, instructed).or(of_model) else {
            return false;
        };
        let existing = built.lexicon.options_of(source);
        options.retain(|option| {
            existing.iter().all(|other| other.target != option.target)
                && self.system.syntax.codec.encode(&option.target).is_some()
        });
        // This sorts by score, best first, and drops repeated targets.
        rank(&mut options);
        if let Some(limit) = self.choosing.k {
            let translations = existing.iter().filter(|option| !option.is_copy()).count();
            options.truncate(limit.get().saturating_sub(translations));
        }
        if options.is_empty() {
            return false;
        }

        built.tally.add_competing(&options);
        // This is noted for the review sheet.
        if self.outranks_entries(source, &options) {
            built.outranking_words.insert(source.to_owned());
        }
        built.lexicon.entries.entry(source.to_owned()).or_default().extend(options);
        true
    }

    /// Returns the competing options that a lexicon from an earlier run has for `source`. Left out are those
    /// outside the job's scope, those that the user or a dictionary rules out, and those with something from
    /// the user's list of targets to block. That may leave an empty list. Returns `None` if the lexicon has
    /// no such options, or if `source` contains one of the `instructed` words or spans, since the user's
    /// instruction outdates them.
    fn rows_of_earlier_run(&self, source: &str, instructed: &PhraseMap<()>) -> Option<Vec<TableOption>> {
        let rows = self.proposer.user().competing().get(source)?;
        if !instructed.occurrences(&source.split(' ').collect::<Vec<_>>()).is_empty() {
            return None;
        }
        let is_in_scope = |row: &TableOption| {
            if row.origin.is_for_known_word() { self.scope.rare } else { self.scope.phrases }
        };
        Some(
            rows.iter()
                .filter(|row| is_in_scope(row) && self.proposer.allows(source, &row.target))
                .cloned()
                .collect(),
        )
    }

    /// Whether a rare word's most confident option has a target that its entries lack, and scores higher than
    /// the best of them.
    fn outranks_entries(&self, word: &str, options: &[TableOption]) -> bool {
        let guesses = options.iter().filter(|option| option.origin.is_for_known_word());
        let Some(likeliest) = guesses.max_by(|one, other| one.confidence.total_cmp(&other.confidence)) else {
            return false;
        };
        let Some(entries) = self.survey.gathered.entries_by_source.get(word) else { return false };
        // An entry's score is a weighted mean of the logarithms in its columns. The `Scorer` gives a rare
        // word's option the same value for p(target | source), which is `direct`, as for p(source | target).
        // So the logarithm of `direct` is on that scale.
        let is_outscored = |(_, score): &(_, f32)| *score < likeliest.scores.direct.ln();
        entries.score_of(&likeliest.target).is_none() && entries.options.first().is_some_and(is_outscored)
    }
}

/// Whether the gap is a rare word whose candidates come from the model, and not from one of the user's files.
fn is_guessed_rare_word(gap: &Gap, proposal: &Proposal) -> bool {
    gap.kind == GapKind::Rare && proposal.authority == Authority::Model
}

/// Returns those of a word's options that will be entries of the new table, each with the score that it has
/// there: the weighted mean of the logarithms in its columns.
fn with_scores<'a>(
    options: &'a [TableOption],
    copy_has_entry: bool,
    scorer: &Scorer<'_>,
) -> Vec<(&'a TableOption, f32)> {
    let written = options.iter().filter(|option| option.is_usable() && (copy_has_entry || !option.is_copy()));
    // A column with a negative weight would favour the worst option. So in such a column, the options that do
    // not compete all get the value of the first.
    written.map(|option| (option, scorer.score_of_entry(option, &options[0]))).collect()
}
