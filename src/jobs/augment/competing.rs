//! The options that compete with a table's own: those that the model builds, and a lexicon's.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::builder::LexiconBuilder;
use super::built_lexicon::BuiltLexicon;
use crate::lexicon::entries::{LONGEST_SPAN, TableEntries};
use crate::lexicon::{Authority, Gap, GapKind, Origin, PhraseMap, Proposal, TableOption, rank};
use crate::moses::table::is_label;
use crate::moses::table_weights::TableWeights;
use crate::propose::{Composer, Known};
use crate::text::escape::unescape;

impl LexiconBuilder {
    pub(super) fn add_competing(&self, sentences: &[Vec<&str>], built: &mut BuiltLexicon) {
        if !(self.scope.uses_model
            || (!self.proposer.user().competing().is_empty() && (self.scope.rare || self.scope.phrases)))
        {
            return;
        }
        let unescaped: Vec<Vec<Cow<'_, str>>> =
            sentences.iter().map(|tokens| tokens.iter().copied().map(unescape).collect()).collect();
        let plain: Vec<Vec<&str>> =
            unescaped.iter().map(|words| words.iter().map(AsRef::as_ref).collect()).collect();
        let restated = built.spans_where(|proposal, options| {
            proposal.authority > Authority::EarlierRun || options.iter().any(TableOption::is_forced)
        });
        let mut competing = self.compose(&plain, built);
        let mut source = String::new();
        for (tokens, words) in sentences.iter().zip(&plain) {
            for span in
                (1..=LONGEST_SPAN).flat_map(|length| (length..=words.len()).map(move |end| end - length..end))
            {
                source.clear();
                source.extend(words[span.clone()].iter().flat_map(|word| [" ", word]).skip(1));
                let composed = competing.remove(&source);
                let is_served = built
                    .lexicon
                    .entries
                    .get(&source)
                    .is_some_and(|options| options.iter().any(TableOption::competes));
                let options =
                    if is_served { None } else { self.of_earlier_run(&source, &restated).or(composed) };
                if options.is_some_and(|options| self.add(&source, options, built)) || is_served {
                    built.tokens.insert(tokens[span].join(" "));
                }
            }
        }
    }

    /// The user's word wins over what an earlier run built from the `restated` words.
    fn of_earlier_run(&self, source: &str, restated: &PhraseMap<()>) -> Option<Vec<TableOption>> {
        let rows = self.proposer.user().competing().get(source)?;
        if !restated.occurrences(&source.split(' ').collect::<Vec<_>>()).is_empty() {
            return None;
        }
        let is_in_scope =
            |row: &TableOption| if row.origin == Origin::Rare { self.scope.rare } else { self.scope.phrases };
        Some(
            rows.iter()
                .filter(|row| is_in_scope(row) && self.proposer.allows(source, &row.target))
                .cloned()
                .collect(),
        )
    }

    /// Returns whether any was of use.
    fn add(&self, source: &str, mut options: Vec<TableOption>, built: &mut BuiltLexicon) -> bool {
        let own = built.lexicon.entries.get(source).map_or(&[][..], Vec::as_slice);
        options.retain(|option| {
            own.iter().all(|other| other.target != option.target)
                && self.system.syntax.codec.encode(&option.target).is_some()
        });
        rank(&mut options);
        options.truncate(self.choosing.k.map_or(usize::MAX, |k| {
            k.get().saturating_sub(own.iter().filter(|option| !option.is_copy()).count())
        }));
        if options.is_empty() {
            return false;
        }
        built.tally.add_competing(&options);
        let guesses = options.iter().filter(|option| option.origin == Origin::Rare);
        let best = guesses.max_by(|a, b| a.confidence.total_cmp(&b.confidence));
        if let Some((held, best)) = self.survey.gathered.entries_by_source.get(source).zip(best)
            && let Some((usual, score)) = held.options.first()
            && held.score_of(&best.target).is_none()
            && *score < best.scores.direct.ln()
        {
            built.outranked_entries.insert(source.to_owned(), usual.to_string());
        }
        built.lexicon.entries.entry(source.to_owned()).or_default().extend(options);
        true
    }

    fn compose(&self, sentences: &[Vec<&str>], built: &BuiltLexicon) -> HashMap<String, Vec<TableOption>> {
        let BuiltLexicon { gaps, proposals, .. } = built;
        let fixed = built.spans_where(|_, options| options.iter().any(|option| option.origin.is_forced()));
        let (table_weights, holdings) =
            (TableWeights::of(&self.system, &self.survey.shape), &self.survey.gathered.entries_by_source);
        let Some(composer) = self
            .scope
            .uses_model
            .then(|| {
                Composer::new(
                    &self.proposer,
                    &fixed,
                    &self.stop_words,
                    table_weights.relative_weights(&self.system),
                )
            })
            .flatten()
        else {
            return HashMap::default();
        };
        let unknown = self.held_for_unknown(built, &table_weights);
        let guessed = gaps
            .iter()
            .zip(proposals)
            .filter(|(gap, proposal)| gap.kind == GapKind::Rare && proposal.authority == Authority::Model);
        let guessed: HashMap<&str, &Proposal> =
            guessed.map(|(gap, proposal)| (gap.word.as_str(), proposal)).collect();
        let mut seen = HashSet::default();
        let known = |&word| {
            let held = unknown.get(word).or_else(|| holdings.get(word));
            let proposal = guessed.get(word);
            let candidates = proposal.map_or(&[][..], |proposal| &proposal.candidates);
            let rejected = proposal.map_or(&[][..], |proposal| &proposal.rejected);
            Some(Known { word, held: held?, candidates, rejected })
        };
        let words: Vec<Known<'_>> =
            sentences.iter().flatten().filter(|word| seen.insert(**word)).filter_map(known).collect();
        composer.compose(&words, self.scope.phrases.then_some(sentences), holdings, self.scope.longest_span)
    }

    /// The unknown words, as the new table will hold them. A forced word is no piece of anything,
    /// nor is a word that Moses must copy itself.
    fn held_for_unknown<'a>(
        &self,
        built: &'a BuiltLexicon,
        table_weights: &TableWeights,
    ) -> HashMap<&'a str, TableEntries> {
        let drops_or_marks_copies = self.system.drops_or_marks_copies();
        let held = |gap: &'a Gap| {
            let options = built.lexicon.entries.get(&gap.word)?;
            if options.iter().any(TableOption::is_forced) || is_label(gap.word.as_bytes()) {
                return Some((gap.word.as_str(), TableEntries::default()));
            }
            let offered = options
                .iter()
                .filter(|option| option.is_usable() && !(drops_or_marks_copies && option.is_copy()));
            let scored = |option: &TableOption| {
                (
                    option.target.as_str().into(),
                    table_weights.mean_log_score(&table_weights.column_scores(option, &options[0], 1.0)),
                )
            };
            let mut scored: Vec<_> = offered.map(scored).collect();
            scored.sort_by(|a, b| b.1.total_cmp(&a.1));
            (gap.kind == GapKind::Unknown)
                .then_some((gap.word.as_str(), TableEntries { count: 0.0, options: scored }))
        };
        built.gaps.iter().filter_map(held).collect()
    }
}
