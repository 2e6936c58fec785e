//! Finds the unknown words of a text, which both `oov` and `augment` do first.
//!
//! The [`Finder`] takes the text's word counts, and surveys the system: it reads the tables once to see which
//! words have an entry. The other words become gaps. It also checks that the text is tokenised, escaped and
//! cased like the table, and that the model suits the system. A model that was trained without a system
//! learns its candidate model here, from the same survey, if candidates are needed.

use std::cmp::Reverse;
use std::fmt;
use std::sync::Arc;

use foldhash::HashSet;

use super::mismatch::check_model;
use super::remembered::remembered_by;
use crate::error::Result;
use crate::formats::vectors::is_non_word_label;
use crate::induction::VectorModel;
use crate::language::{Languages, StopWords};
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::lexicon::{Class, Gap, GapKind, Proposal};
use crate::moses::counts::WordCounts;
use crate::moses::gather::GatherPlan;
use crate::moses::input::InputSyntax;
use crate::moses::preparation::{TextRole, check_preparation};
use crate::moses::survey::{Survey, SurveyDepth};
use crate::moses::system::System;
use crate::ngrams::TargetWords;
use crate::progress::Progress;
use crate::propose::{CandidateModel, Model};
use crate::sort;
use crate::text::{counted, percent, visible};

/// Where only the frequency ranks of words are known, the word at rank r gets this count divided by r
/// (Zipf's law).
const COUNT_AT_FIRST_RANK: f32 = 1e6;

/// The system and the settings with which to find unknown words.
pub struct Finder<'a> {
    pub system: &'a System,
    pub model: Option<&'a Model>,
    /// The languages that the user stated. If the source language is not among them, the model's applies, or
    /// else it is guessed from the text.
    pub languages: &'a Languages,
    /// How much of the system's vocabulary the caller needs. For a model without a candidate model, the
    /// survey always keeps enough to learn one.
    pub depth: SurveyDepth,
    /// What else the survey should collect while it reads the tables.
    pub gather_plan: GatherPlan<'a>,
    /// Whether to accept a text that does not seem tokenised, escaped and cased like the table.
    pub as_is: bool,
    /// The random seed for learning a candidate model.
    pub seed: u64,
    pub progress: &'a dyn Progress,
}

/// The unknown words of a text, and what else was learned while finding them.
pub struct Findings {
    /// The unknown words, most frequent first.
    pub gaps: Vec<Gap>,
    /// The number of tokens in the text.
    pub tokens: usize,
    /// The words of the text that the system knows.
    pub known: WordCounts,
    /// The function words of the source language.
    pub stop_words: StopWords,
    pub survey: Survey,
    /// The finder's model. If it lacked a candidate model and one is needed, it has one from this system.
    pub model: Option<Model>,
}

impl Finder<'_> {
    /// Finds the unknown words among the `counts` of a text.
    pub fn find(&self, mut counts: WordCounts) -> Result<Findings> {
        let lacks_candidate_model = self.model.is_some_and(|model| model.candidate_model.is_none());
        let depth = if lacks_candidate_model { SurveyDepth::Model } else { self.depth };
        // This starts as all tokens, and the survey removes those that have an entry.
        let mut unknown: HashSet<String> = counts.0.keys().cloned().collect();
        let survey = Survey::of(
            self.system,
            &mut unknown,
            depth,
            self.gather_plan,
            remembered_by(self.model),
            self.progress,
        )?;
        if let Some(model) = self.model {
            check_model(model, self.languages, &survey.vocabulary, self.progress)?;
        }

        let tokens = counts.tokens();
        let stop_words = self.source_stop_words(&counts);
        // The system is taken to be lower-cased if its text has no capitals. An empty text, which is all that
        // a stream has at this point, is no sign of that.
        let is_cased = tokens == 0 || counts.0.keys().any(|word| word.contains(char::is_uppercase));
        let gaps = take_gaps(unknown, GapKind::Unknown, &mut counts, &self.system.syntax, &stop_words);
        check_preparation(
            TextRole::Input,
            &gaps,
            &counts,
            tokens,
            &survey.vocabulary,
            self.as_is,
            self.progress,
        )?;

        // Even without unknown words, candidates are needed in two cases, which the plan shows. It `samples`
        // entries if rare words and phrases are to get options, and it `lists_words` for a stream, whose
        // unknown words are yet to come.
        let needs_candidates = !gaps.is_empty() || self.gather_plan.samples || self.gather_plan.lists_words;
        let mut model = self.model.cloned();
        if let Some(model) = &mut model
            && lacks_candidate_model
            && needs_candidates
        {
            model.candidate_model = Some(Arc::new(self.learn_candidate_model(model, &survey, is_cased)?));
        }
        Ok(Findings { gaps, tokens, known: counts, stop_words, survey, model })
    }

    /// Returns the function words of the source language, which is guessed from the `text` if neither the
    /// user nor the model names it.
    fn source_stop_words(&self, text: &WordCounts) -> StopWords {
        let of_model = self.model.and_then(|model| model.languages.source_lang.as_ref());
        let Some(language) = self.languages.source_lang.as_ref().or(of_model) else {
            return text.language().map(|language| language.stop_words()).unwrap_or_default();
        };

        let stop_words = language.stop_words();
        if stop_words.is_empty() {
            self.progress.note(&format!(
                "there is no list of function words for {language}, so they count as content words"
            ));
        }
        stop_words
    }

    /// Learns a candidate model from the survey. `is_cased` tells whether the system's text has capitals.
    fn learn_candidate_model(
        &self,
        model: &Model,
        survey: &Survey,
        is_cased: bool,
    ) -> Result<CandidateModel> {
        let Survey { vocabulary, gathered, .. } = survey;
        if let Some(vector_model) = &model.vector_model
            && vocabulary.sources.is_empty()
        {
            // The survey found no words, as happens with a binarised table, so the seed pairs stand in for
            // its entries. The ranker is left unfitted: the vector model was trained on those pairs, so a
            // ranker that was fitted on them would trust it too much.
            let vocabulary = vocabulary_from_seeds(vector_model, vocabulary, is_cased);
            return CandidateModel::unfitted(Arc::new(vocabulary), model.vector_model.clone());
        }

        // Frames and templates are learned from the sampled entries, the `aligned_pairs`. The `None` below
        // stands for no dev set.
        let aligned_pairs = self.gather_plan.samples.then_some(&gathered.aligned_pairs[..]);
        let vector_model = model.vector_model.clone();
        CandidateModel::learn(
            Arc::clone(vocabulary),
            vector_model,
            aligned_pairs,
            None,
            self.seed,
            self.progress,
        )
    }
}

/// Moves the distinct `tokens` out of `counts`, and returns them as gaps, most frequent first. A gap's class
/// goes by spelling and stop words alone, so a name still counts as a content word.
pub fn take_gaps(
    tokens: impl IntoIterator<Item = String>,
    kind: GapKind,
    counts: &mut WordCounts,
    syntax: &InputSyntax,
    stop_words: &StopWords,
) -> Vec<Gap> {
    let mut gaps = Vec::new();
    for token in tokens {
        let word = syntax.plain(&token);
        let usage = counts.0.remove(&token).unwrap_or_default();
        // `visible` removes invisible characters.
        let class = Class::by_spelling(&visible(&word), stop_words).unwrap_or(Class::Content);
        gaps.push(Gap { token, word, kind, class, usage });
    }
    sort::by(&mut gaps, |a, b| (Reverse(a.usage.count), &a.token).cmp(&(Reverse(b.usage.count), &b.token)));
    gaps
}

/// Checks that a text with these `counts` is tokenised, escaped and cased like the system. `unknown` are its
/// tokens that the system lacks. With `as_is`, the user accepts the text anyway.
pub fn check_prepared(
    role: TextRole<'_>,
    mut counts: WordCounts,
    unknown: HashSet<String>,
    vocabulary: &SystemVocabulary,
    syntax: &InputSyntax,
    as_is: bool,
    progress: &dyn Progress,
) -> Result<()> {
    let length = counts.tokens();
    // This leaves only the known words in `counts`.
    let gaps = take_gaps(unknown, GapKind::Unknown, &mut counts, syntax, &StopWords::default());
    check_preparation(role, &gaps, &counts, length, vocabulary, as_is, progress)
}

/// Makes up a vocabulary for a binarised system, whose table cannot be read. The model's seed pairs stand
/// in for the table's entries. If the language model cannot be read either, the words of the target
/// vectors stand in for its words.
fn vocabulary_from_seeds(
    vector_model: &VectorModel,
    surveyed: &SystemVocabulary,
    is_cased: bool,
) -> SystemVocabulary {
    let targets = if surveyed.targets.words().is_empty() {
        target_words_from_vectors(vector_model, is_cased)
    } else {
        surveyed.targets.clone()
    };
    // All pairs get the same weight, so a word's translations are equally likely.
    let pairs = vector_model.seed_pairs().map(|(source, target)| (source, target, 1.0));
    SystemVocabulary { targets, ..SystemVocabulary::default() }.with_pairs(pairs)
}

/// Estimates the target words' counts from their order in the vectors, which is by frequency. The words are
/// lower-cased unless the system `is_cased`.
fn target_words_from_vectors(vector_model: &VectorModel, is_cased: bool) -> TargetWords {
    let mut by_rank = Vec::new();
    for word in vector_model.space().target.words.iter() {
        // Labels such as "ENTITY/Honey" are left out, and so are phrases such as "New_York".
        if !word.contains('_') && !is_non_word_label(word) {
            by_rank.push(if is_cased { word.to_owned() } else { word.to_lowercase() });
        }
    }
    let counts =
        by_rank.iter().zip(1..).map(|(word, rank)| (word.as_str(), COUNT_AT_FIRST_RANK / rank as f32));
    TargetWords::from_counts(counts)
}

/// Counts that tell how much of a text is unknown to a system. They print as a one-line summary.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Extent {
    /// How many different words are unknown.
    pub words: usize,
    /// How often the unknown words occur.
    pub unknown_tokens: usize,
    /// How many of those occurrences are of names.
    pub name_tokens: usize,
    /// The number of tokens in the text.
    pub tokens: usize,
}

impl Extent {
    /// Counts the unknown words among the `gaps`. The `proposals` are theirs, in the same order, and a
    /// proposal's class tells whether its word is a name. `tokens` is the text's length.
    pub(crate) fn of(gaps: &[Gap], proposals: &[Proposal], tokens: usize) -> Self {
        let unknown = || gaps.iter().zip(proposals).filter(|(gap, _)| gap.kind == GapKind::Unknown);
        let names = unknown().filter(|(_, proposal)| proposal.class == Class::Name);
        Self {
            words: unknown().count(),
            unknown_tokens: unknown().map(|(gap, _)| gap.usage.count).sum(),
            name_tokens: names.map(|(gap, _)| gap.usage.count).sum(),
            tokens,
        }
    }
}

impl fmt::Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { words, unknown_tokens, name_tokens, tokens } = *self;
        write!(f, "{}", counted(words, "unknown word"))?;
        if tokens > 0 {
            write!(
                f,
                ": {unknown_tokens} of {} ({:.1}%)",
                counted(tokens, "token"),
                percent(unknown_tokens, tokens)
            )?;
            write!(f, ", of which {:.0}% are names", percent(name_tokens, unknown_tokens))?;
        }
        Ok(())
    }
}
