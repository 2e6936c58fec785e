//! The words of a domain's source text, with what the general system and the model say of each.
//!
//! That is a word's *prior*: the folded cores of its translations with their probabilities. A known word has
//! it from the table, and an unknown one from the model's candidates. Only content words that occur more than
//! once get senses. All other words still serve as context.

use compact_str::CompactString;

use super::text::{DomainText, WordId};
use crate::error::Result;
use crate::learn::weighted_texts::WeightedTexts;
use crate::lexicon::entries::EntriesBySource;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::lexicon::{Candidate, Gap, GapKind};
use crate::propose::{CandidateModel, Policy};
use crate::text::{fold, is_capitalised, tokens};
use crate::{parallel, sort};

/// A word needs this many occurrences to get senses.
const LEAST_COUNT: usize = 2;
/// At most this many of the commonest words get senses.
const MAX_SOURCES: usize = 20_000;
/// A function word is one that the table has seen more often than this, and that it translates by function
/// words or that has a [`FUNCTION_WORD_RATE`].
const FUNCTION_WORD_COUNT: f32 = 50.0;
/// About the 80 commonest words have this share of the table's tokens. They may have no counterpart at all, as
/// "the" has none in Russian, and any sense would be wrong for them.
const FUNCTION_WORD_RATE: f32 = 0.0012;
/// The model is asked about the words that the table has seen at most this often.
const HIGHEST_GUESSED_COUNT: f32 = 20.0;
/// This many of the model's candidates are kept for a word.
const GUESSES_KEPT: usize = 12;
/// A word's few best translations give this share of its prior, by their probabilities. The rest comes from
/// its many other entries, by their scores.
const SHARE_OF_BEST: f32 = 0.7;
/// A word's prior leaves as much to unseen translations as this many more occurrences would get.
const UNSEEN_COUNT: f32 = 0.5;

/// What the table says of one folded word, in all the spellings that the text has.
#[derive(Default)]
pub struct TableKnowledge {
    /// How often the table has seen the word. It is zero for an unknown word.
    pub count: f32,
    pub prior: WeightedTexts,
    is_function_word: bool,
}

/// A word that gets senses.
pub struct SourceWord {
    pub id: WordId,
    /// How often the domain's text has the word.
    pub count: f32,
    /// The word's spellings with their shares, the commonest first.
    pub spellings: WeightedTexts,
    /// The share of its occurrences that start with a capital.
    pub capitalised: f32,
    /// The model's candidates for its commonest spelling, if the table has seen it seldom or never.
    pub candidates: Vec<Candidate>,
    /// The folded cores of those candidates that pass the guards, with their confidences.
    pub guesses: WeightedTexts,
}

impl SourceWord {
    pub fn spelling(&self) -> &str {
        &self.spellings.0[0].0
    }

    /// The model's confidence that the word stays as it is.
    pub fn copy_confidence(&self) -> f32 {
        self.candidates.iter().find(|candidate| candidate.is_copy()).map_or(0.0, |copy| copy.confidence)
    }
}

/// The source side of a domain.
pub struct Sources {
    /// What the table says of each word of the text, by its id.
    pub table: Vec<TableKnowledge>,
    /// The number of source tokens that the table was trained on, roughly.
    pub table_length: f32,
    /// The words that get senses, the commonest first.
    pub words: Vec<SourceWord>,
}

impl Sources {
    /// `entries` are the table's for the words of the `text`.
    pub fn new(text: &DomainText, entries: &EntriesBySource, model: &CandidateModel) -> Result<Self> {
        let vocabulary = model.vocabulary();
        let spellings = parallel::map(&text.positions, |positions| text.spellings_at(positions, 1));
        let table_length = vocabulary.counts.iter().map(|count| count.max(1.0)).sum();
        let table = parallel::map(&spellings, |spellings| {
            TableKnowledge::of(spellings, entries, vocabulary, table_length)
        });

        let mut words = Vec::new();
        for ((id, spellings), known) in (0..).zip(spellings).zip(&table) {
            let word = text.word(id);
            let is_word = word.chars().filter(|letter| letter.is_alphabetic()).count() >= 2;
            if is_word
                && !word.contains(char::is_numeric)
                && !known.is_function_word
                && text.count(id) >= LEAST_COUNT
            {
                words.push(SourceWord {
                    id,
                    count: text.count(id) as f32,
                    capitalised: capitalised_share(&spellings),
                    spellings,
                    candidates: Vec::new(),
                    guesses: WeightedTexts::default(),
                });
            }
        }
        sort::best_first(&mut words, |word| word.count);
        words.truncate(MAX_SOURCES);

        let mut sources = Self { table, table_length, words };
        sources.ask_candidate_model(model)?;
        Ok(sources)
    }

    /// A word's prior: the table's translations or, for an unknown word, the model's.
    pub fn prior<'a>(&'a self, word: &'a SourceWord) -> &'a WeightedTexts {
        let known = &self.table[word.id as usize];
        if known.count > 0.0 { &known.prior } else { &word.guesses }
    }

    fn ask_candidate_model(&mut self, model: &CandidateModel) -> Result<()> {
        let table = &self.table;
        let count_of = |word: &SourceWord| table[word.id as usize].count;
        let asked: Vec<&mut SourceWord> =
            self.words.iter_mut().filter(|word| count_of(word) <= HIGHEST_GUESSED_COUNT).collect();
        let kind_of = |word: &SourceWord| if count_of(word) > 0.0 { GapKind::Rare } else { GapKind::Unknown };
        let gaps: Vec<Gap> = asked.iter().map(|word| Gap::listed(word.spelling(), kind_of(word))).collect();

        let targets = &model.vocabulary().targets;
        for (word, candidates) in
            asked.into_iter().zip(model.rank(&Vec::from_iter(&gaps), &Policy::default())?)
        {
            let passed = candidates.iter().filter(|candidate| candidate.objection.is_none());
            for candidate in passed.take(GUESSES_KEPT) {
                word.guesses.add(&fold(targets.core(&candidate.target)), candidate.confidence);
            }
            word.candidates = candidates;
        }
        Ok(())
    }
}

impl TableKnowledge {
    fn of(
        spellings: &WeightedTexts,
        entries: &EntriesBySource,
        vocabulary: &SystemVocabulary,
        table_length: f32,
    ) -> Self {
        let targets = &vocabulary.targets;
        let core = |target: &str| {
            let core = targets.core(target);
            CompactString::from(fold(if core.is_empty() { target } else { core }))
        };

        let mut known = Self::default();
        for (spelling, _) in spellings.iter() {
            let row = vocabulary.sources.exact(spelling);
            let best: WeightedTexts = row
                .into_iter()
                .flat_map(|row| vocabulary.translations(row))
                .map(|(target, statistics)| (core(target), statistics.probability))
                .collect();
            let of_spelling = entries.get(spelling);
            let options = of_spelling.into_iter().flat_map(|entries| &entries.options);
            let others: WeightedTexts = options.map(|(target, score)| (core(target), score.exp())).collect();

            let in_vocabulary = row.map_or(0.0, |row| vocabulary.counts[row].max(1.0));
            let count = of_spelling.map_or(in_vocabulary, |entries| entries.count);
            known.count += count;
            known.prior.mix(best.iter(), SHARE_OF_BEST * count);
            known.prior.mix(others.normalised(0.0).iter(), (1.0 - SHARE_OF_BEST) * count);
        }

        known.prior = known.prior.normalised(UNSEEN_COUNT).best(usize::MAX);
        let is_function_word = |word: &str| targets.is_function_word(word);
        let is_translated_so =
            known.prior.iter().next().is_some_and(|(best, _)| tokens(best).all(is_function_word));
        known.is_function_word = known.count > FUNCTION_WORD_COUNT
            && (is_translated_so || known.count >= FUNCTION_WORD_RATE * table_length);
        known
    }
}

/// The share of the `spellings` that start with a capital.
pub fn capitalised_share(spellings: &WeightedTexts) -> f32 {
    spellings.iter().filter(|(spelling, _)| is_capitalised(spelling)).map(|(_, share)| share).sum()
}
