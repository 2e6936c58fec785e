//! The two steps that build a longer translation from shorter ones, and their features.
//!
//! A step either puts a frame around one translation, or joins two by a template. Its features are added to
//! those of the parts. `scoring/features.rs` says what each one means.

use crate::lexicon::entries::RelativeWeights;
use crate::scoring::Feature;

/// The natural logarithm of the unigram probability of a typical function word.
const TYPICAL_FUNCTION_WORD: f32 = -5.0;
/// A word's count is capped at this in a frame's features, since a higher one says no more about whether the
/// word needs a frame.
const HIGHEST_FRAME_COUNT: f32 = 50.0;
/// The count of a span's rarest word is capped at this in a join's features.
const HIGHEST_JOIN_COUNT: f32 = 1000.0;

/// How a translation is built from shorter ones.
#[derive(Clone, Copy)]
pub enum Step {
    Frame(FrameStep),
    Join(JoinStep),
}

/// Function words are put around a translation.
#[derive(Clone, Copy)]
pub struct FrameStep {
    /// The frame's log-odds against no frame.
    pub log_odds: f32,
    /// Whether the frame has words after the translation.
    pub has_words_after: bool,
    /// How often the table has seen the source word that implies the frame. It is zero for an unknown word.
    pub count: f32,
    /// Whether the frame is put around the translation of a span, and not of one word.
    pub is_of_span: bool,
    /// Whether the translation starts with a capital.
    pub is_of_name: bool,
}

/// Two translations are joined by a template.
#[derive(Clone, Copy)]
pub struct JoinStep {
    /// The template's probability.
    pub probability: f32,
    /// Whether the translation of the span's second half comes first. The halves may differ in length.
    pub is_swapped: bool,
    /// How often the table has seen the span's rarest word. It is zero for an unknown word.
    pub count: f32,
    /// The number of words in the span, which is at least 2.
    pub source_words: usize,
    /// Whether both translations start with a capital.
    pub is_of_names: bool,
}

/// What a step changes on the target side: the function words that it adds, and how well the words fit at its
/// junctions. A junction is a place where two of the combined phrases meet.
#[derive(Clone, Copy, Default)]
pub struct Junctions {
    /// The number of function words that the step adds.
    pub added_words: f32,
    /// The sum of the added words' unigram log-probabilities.
    pub added_commonness: f32,
    /// The sum of the agreement at the junctions whose bigram the language model has. Each is the log-odds
    /// that the second word can follow the first.
    pub seen_agreement: f32,
    /// The same sum for the junctions whose bigram it lacks.
    pub unseen_agreement: f32,
    /// Whether the language model lacks the bigram of any junction.
    pub has_unseen_bigram: bool,
}

impl Step {
    /// Calls `add` with each of the step's features and its value. Millions of steps are scored and then
    /// dropped, so this builds no list.
    ///
    /// `relative` holds the decoder's weights, divided by the sum of the table's positive weights. Besides
    /// the language model's, these are the *rewards* in the features' names: what a translation gains for
    /// each target word (`word`) and for each option that it uses (`phrase`). Features are scaled by them so
    /// that one set of fitted weights suits every system.
    #[inline]
    pub fn describe(
        &self,
        junctions: &Junctions,
        relative: RelativeWeights,
        mut add: impl FnMut(Feature, f32),
    ) {
        let language_model = relative.language_model;
        match self {
            Self::Frame(frame) => {
                add(Feature::FrameBias, 1.0);
                // A frame is penalised for being less likely than no frame, but gains nothing for being
                // likelier.
                add(Feature::FrameLogOdds, frame.log_odds.min(0.0));
                add(
                    Feature::FrameCommonness,
                    language_model * (junctions.added_commonness - TYPICAL_FUNCTION_WORD),
                );
                add(Feature::FrameWords, junctions.added_words);
                add(Feature::FrameWordsByReward, relative.word * junctions.added_words);
                add(Feature::FrameSeenAgreement, language_model * junctions.seen_agreement);
                add(Feature::FrameUnseenAgreement, language_model * junctions.unseen_agreement);
                add(Feature::FrameAllSeen, f32::from(!junctions.has_unseen_bigram));
                add(Feature::FrameFollows, f32::from(frame.has_words_after));
                add(Feature::FrameLogCount, frame.count.clamp(1.0, HIGHEST_FRAME_COUNT).ln());
                add(Feature::FrameOfUnknownWord, f32::from(frame.count == 0.0));
                add(Feature::FrameOfSpan, f32::from(frame.is_of_span));
                add(Feature::FrameOfName, f32::from(frame.is_of_name));
            }
            Self::Join(join) => {
                add(Feature::JoinBias, 1.0);
                add(Feature::JoinLogProbability, join.probability.ln());
                // The two parts as separate options would gain this reward twice, and their join only once.
                add(Feature::JoinPhraseReward, relative.phrase);
                add(Feature::JoinSwapped, f32::from(join.is_swapped));
                add(Feature::JoinCommonness, language_model * junctions.added_commonness);
                add(Feature::JoinWords, junctions.added_words);
                add(Feature::JoinWordsByReward, relative.word * junctions.added_words);
                add(Feature::JoinSeenAgreement, language_model * junctions.seen_agreement);
                add(Feature::JoinUnseenAgreement, language_model * junctions.unseen_agreement);
                add(Feature::JoinAllSeen, f32::from(!junctions.has_unseen_bigram));
                add(Feature::JoinLogCount, join.count.clamp(1.0, HIGHEST_JOIN_COUNT).ln());
                add(Feature::JoinOfUnknownWord, f32::from(join.count == 0.0));
                add(Feature::JoinExtraSourceWords, (join.source_words - 2) as f32);
                add(Feature::JoinOfNames, f32::from(join.is_of_names));
            }
        }
    }
}
