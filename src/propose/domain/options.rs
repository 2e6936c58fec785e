//! Turns a domain's senses into options: passes them through the guards, spells them, and scores them.
//!
//! A sense's direct score is its confidence. Its inverse score is the share of the target's occurrences that
//! the word accounts for. So the options compete with the table's entries as if the table had been trained on
//! a translation of the domain's text.

use super::learner::Senses;
use super::rivals::{is_backed, is_trusted};
use super::signals::likeness;
use super::sources::SourceWord;
use super::state::Domain;
use super::targets::TargetId;
use crate::error::Result;
use crate::learn::weighted_texts::WeightedTexts;
use crate::lexicon::entries::{EntriesBySource, TableEntries};
use crate::lexicon::{
    COPY, Candidate, ChangedWord, Gap, GapKind, Lexicon, Origin, Proposal, Reason, Scores, TableOption, rank,
};
use crate::parallel;
use crate::propose::guards;
use crate::propose::phrases::PhraseModel;
use crate::propose::query::WordQuery;
use crate::propose::sources::{EvidenceKind, RawCandidates};
use crate::propose::{CandidateModel, Proposer};
use crate::text::{fold, is_capitalised};

/// The signal of an unknown word's sense.
const SIGNAL: &str = "domain";
/// A word gets options for at most this many senses.
const SENSES_PER_WORD: usize = 8;
/// A sense with a lower confidence is not offered.
const LEAST_CONFIDENCE: f32 = 0.02;
/// An unknown word gets no options unless its best sense has this confidence. It then stays unknown, and
/// `augment` judges it in each text.
const LEAST_CONFIDENCE_FOR_UNKNOWN: f32 = 0.2;
/// A sense is written in each spelling that has at least this share of its occurrences.
const LEAST_SPELLING_SHARE: f32 = 0.1;
/// If a word is written both with and without a capital, a sense's spellings of the same kind count this many
/// times.
const FAVOUR_OF_SAME_CASE: f32 = 3.0;
/// The guards pass a sense that has at least this prior from the table.
const ESTABLISHED_PRIOR: f32 = 0.2;
/// A word's translation counts as changed if its best sense has this confidence, and is no form of the
/// table's best translation.
const CONFIDENCE_OF_CHANGE: f32 = 0.3;
/// An example sentence is cut to this many words on each side of the word.
const CONTEXT_WORDS: usize = 20;

/// What a domain adds to a system.
#[derive(Default)]
pub struct DomainLexicon {
    pub lexicon: Lexicon,
    /// How often the domain's text has each source of the lexicon.
    pub counts: Vec<(String, f32)>,
    /// The words whose translation has changed, the commonest first.
    pub changes: Vec<ChangedWord>,
}

/// One spelling of a source word, with its options.
struct SpelledWord {
    spelling: String,
    count: f32,
    options: Vec<TableOption>,
}

impl Domain<'_> {
    /// Makes the options for the `senses`. The `proposer` applies the guards, and must have the `model`.
    pub fn lexicon(
        &self,
        senses: &Senses,
        entries: &EntriesBySource,
        model: &CandidateModel,
        proposer: &Proposer,
    ) -> Result<DomainLexicon> {
        // For each target, the number of source tokens that it translates, or that its own count suggests.
        let mut totals = vec![0.0_f32; self.targets.all.len()];
        for (word, senses) in self.sources.words.iter().zip(&senses.0) {
            for &(id, confidence) in senses {
                totals[id as usize] += word.count * confidence;
            }
        }
        for (total, target) in totals.iter_mut().zip(&self.targets.all) {
            *total = total.max(target.count / self.length_ratio());
        }

        let by_word = parallel::map(self.sources.words.iter().zip(&senses.0), |(word, senses)| {
            let likely = self.offered(word, senses);
            let mut spelled = Vec::new();
            for (spelling, share) in word.spellings.iter() {
                let candidates = self.candidates(word, spelling, &likely, &totals);
                let options =
                    self.guarded(word, spelling, candidates, entries.get(spelling), model, proposer)?;
                spelled.push(SpelledWord {
                    spelling: spelling.to_owned(),
                    count: share * word.count,
                    options,
                });
            }
            Ok(spelled)
        });

        let mut result = DomainLexicon::default();
        for (word, spelled) in self.sources.words.iter().zip(by_word.into_iter().collect::<Result<Vec<_>>>()?)
        {
            result.changes.extend(self.change(word, &spelled[0].options));
            for SpelledWord { spelling, count, options } in
                spelled.into_iter().filter(|word| !word.options.is_empty())
            {
                result.counts.push((spelling.clone(), count));
                result.lexicon.entries.insert(spelling, options);
            }
        }

        let templates = model.phrase_model.as_ref().map_or(&[][..], PhraseModel::templates);
        let of_pairs = self.pair_options(&result.lexicon, templates, entries);
        result.lexicon.entries.extend(of_pairs);
        Ok(result)
    }

    /// Chooses those of a word's senses that are likely enough, and can be trusted.
    fn offered(&self, word: &SourceWord, senses: &[(TargetId, f32)]) -> Vec<(TargetId, f32)> {
        let text = |id: TargetId| self.targets.get(id).text.as_str();
        let as_texts: Vec<(&str, f32)> =
            senses.iter().map(|&(id, confidence)| (text(id), confidence)).collect();
        let is_offered = |&(id, confidence): &(TargetId, f32)| {
            confidence >= LEAST_CONFIDENCE && is_trusted(text(id), &as_texts, self.sources.prior(word))
        };
        senses.iter().copied().filter(is_offered).take(SENSES_PER_WORD).collect()
    }

    /// Spells and scores the `senses` for one `spelling` of a word.
    fn candidates(
        &self,
        word: &SourceWord,
        spelling: &str,
        senses: &[(TargetId, f32)],
        totals: &[f32],
    ) -> Vec<Candidate> {
        let has_both_cases = (LEAST_SPELLING_SHARE..1.0 - LEAST_SPELLING_SHARE).contains(&word.capitalised);
        let mut candidates = Vec::new();
        for &(id, confidence) in senses {
            let target = self.targets.get(id);
            let favoured = target.spellings.iter().map(|(other, share)| {
                let has_same_case = has_both_cases && is_capitalised(other) == is_capitalised(spelling);
                (other, if has_same_case { FAVOUR_OF_SAME_CASE * share } else { share })
            });
            let spellings = favoured.collect::<WeightedTexts>().normalised(0.0);

            let inverse = word.count * confidence / totals[id as usize];
            for (other, share) in spellings.iter().filter(|(_, share)| *share >= LEAST_SPELLING_SHARE) {
                let signal = if other == spelling { COPY } else { SIGNAL };
                candidates.push(Candidate {
                    stated: Some(Scores { direct: confidence * share.sqrt(), inverse }),
                    ..Candidate::new(other, confidence, signal)
                });
            }
        }
        candidates
    }

    /// Returns the options of those `candidates` that pass the guards. `entries` are the table's for this
    /// `spelling` of the word, if it has any.
    fn guarded(
        &self,
        word: &SourceWord,
        spelling: &str,
        mut candidates: Vec<Candidate>,
        entries: Option<&TableEntries>,
        model: &CandidateModel,
        proposer: &Proposer,
    ) -> Result<Vec<TableOption>> {
        let gap = Gap::listed(spelling, if entries.is_some() { GapKind::Rare } else { GapKind::Unknown });
        self.add_objections(word, &gap, &mut candidates, model)?;
        if entries.is_none() && !candidates.iter().any(Candidate::is_copy) {
            // Moses stops copying a word once it has an entry, so the copy needs one too. The model's
            // confidence in it holds only if none of the senses is right.
            let unexplained = 1.0 - candidates.iter().map(|candidate| candidate.confidence).sum::<f32>();
            let confidence = word.copy_confidence() * unexplained.max(0.0);
            let scores = Scores::both(confidence.max(LEAST_CONFIDENCE * LEAST_CONFIDENCE));
            candidates.push(Candidate { stated: Some(scores), ..Candidate::new(spelling, confidence, COPY) });
        }
        candidates.retain(|candidate| candidate.objection.is_none());

        let mut proposal = Proposal::of_model(gap.class, candidates);
        proposer.apply_guards(&gap, &mut proposal);
        let is_likely = |candidate: &Candidate| {
            !candidate.is_copy() && candidate.confidence >= LEAST_CONFIDENCE_FOR_UNKNOWN
        };
        if entries.is_none() && !proposal.candidates.iter().any(is_likely) {
            return Ok(Vec::new());
        }

        let mut options: Vec<TableOption> = proposal.candidates.iter().map(Candidate::to_option).collect();
        if let Some(entries) = entries {
            for option in &mut options {
                option.origin = if entries.has(&option.target) { Origin::Rescored } else { Origin::Sense };
            }
        }
        rank(&mut options);
        Ok(options)
    }

    /// Notes on each candidate what the guards of the ranker's candidates have against it. Contexts confuse a
    /// word with its opposite or with a part of it, just as vectors do. So a sense that has nothing else
    /// behind it is judged like a vector's translation.
    fn add_objections(
        &self,
        word: &SourceWord,
        gap: &Gap,
        candidates: &mut [Candidate],
        model: &CandidateModel,
    ) -> Result<()> {
        let prior = self.sources.prior(word);
        let mut raw = RawCandidates::new(&gap.word, 0.0);
        for candidate in candidates.iter() {
            let is_backed = is_backed(&fold(&candidate.target), prior);
            raw.begin_source(SIGNAL, if is_backed { EvidenceKind::SameWord } else { EvidenceKind::Vector });
            raw.add(&candidate.target, candidate.confidence);
        }

        let resources = model.resources();
        let mut raw = raw.into_vec();
        for candidate in &mut raw {
            candidate.vector = resources.vectors.of_target_phrase(&candidate.target)?;
        }
        let verdicts = guards::verdicts(&WordQuery::new(gap, resources)?, &raw, resources)?;
        // What the table says of a word is no guess.
        let in_table = &self.sources.table[word.id as usize].prior;
        let is_established = |target: &str| {
            in_table.iter().any(|(other, prior)| prior >= ESTABLISHED_PRIOR && other == fold(target))
        };
        for candidate in candidates
            .iter_mut()
            .filter(|candidate| !candidate.is_copy() && !is_established(&candidate.target))
        {
            // A target that its spelling rules out has not become a raw candidate.
            let verdict = raw.iter().zip(&verdicts).find(|(raw, _)| raw.target == candidate.target);
            candidate.objection = verdict.map_or(Some(Reason::Reserved), |(_, verdict)| verdict.objection);
        }
        Ok(())
    }

    /// Describes the change, if the `options` of a word's commonest spelling give it another translation.
    fn change(&self, word: &SourceWord, options: &[TableOption]) -> Option<ChangedWord> {
        let best =
            options.first().filter(|best| best.confidence >= CONFIDENCE_OF_CHANGE && !best.is_copy())?;
        let old = self.sources.table[word.id as usize].prior.iter().next().map(|(target, _)| target);
        if old.is_some_and(|old| likeness(old, &fold(&best.target)) > 0.0) {
            return None;
        }
        Some(ChangedWord {
            word: word.spelling().to_owned(),
            count: word.count as usize,
            old: old.map(str::to_owned),
            new: best.target.clone(),
            confidence: best.confidence,
            sentence: self.source_text.example_of(word.id, word.spelling(), CONTEXT_WORDS),
        })
    }
}
