//! The features that describe a candidate to the scoring model.
//!
//! Features add up: a composed phrase has the features of its parts, and those of the step that joined them.
//! So a feature that is described as 1 counts how often that happened in the phrase. Some features are
//! multiplied by one of the system's [relative weights](crate::lexicon::entries::RelativeWeights), which are
//! the decoder's weights divided by the phrase table's, so that one set of fitted weights suits systems that
//! were tuned differently. Below, "× LM" stands for the language model's relative weight, and "× word reward"
//! for the word penalty's, negated: what an option gains for each target word.
//!
//! The *commonness* of a phrase is the sum of its words' unigram log-probabilities. A *junction* is a place
//! where two phrases meet, and its *agreement* is the log-odds that the words on its two sides fit together.
//! An entry's *score* is the weighted mean of the logarithms in its columns. All logarithms are natural.

use strum::EnumCount;

pub const FEATURE_COUNT: usize = Feature::COUNT;

/// One feature. `weights.tsv` has a row for each, under its name in snake case. The first word of a name says
/// what the feature describes, and the first feature of each such group explains that word.
#[derive(Clone, Copy, Debug, PartialEq, EnumCount, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Feature {
    /// For an unknown word: the logarithm of the candidate's share of all candidates' confidence, × LM. The
    /// copy's confidence is raised by a fixed factor first.
    UnknownLogShare,
    /// The target's commonness, × LM. The ranker has already weighed how common the target is, so a negative
    /// weight keeps the decoder's language model from counting that again.
    UnknownCommonness,
    /// The number of target words beyond the first.
    UnknownExtraWords,
    /// That number × word reward.
    UnknownExtraWordsByReward,

    /// For a rare word: always 1.
    RareBias,
    /// The logarithm of the candidate's confidence.
    RareLogConfidence,
    /// How much commoner the target is than a typical content word, but at least -2. A common target has many
    /// other sources, so its p(source | target) is low.
    RareCommonness,
    /// 1 if the target is among the table's best entries for this word.
    RareInTable,
    /// 1 if the target is the word itself.
    RareCopy,
    /// The number of target words beyond the first.
    RareExtraWords,
    /// That number × word reward.
    RareExtraWordsByReward,
    /// The score of the table's best entry for the word, which is the candidate's main rival.
    RareRivalScore,
    /// The number of that entry's target words beyond the first, × word reward.
    RareRivalExtraWordsByReward,

    /// For a part, which is a translation that a frame or a phrase is built from: its score, if it is a table
    /// entry.
    PartEntryScore,
    /// How far that score is below the one of the best entry for the same source.
    PartEntryShortfall,
    /// 1 if the part is a new option, and no table entry. It then also has the `Unknown` or `Rare` features
    /// that the option was scored by, if any.
    PartIsOption,
    /// The logarithm of that option's confidence, which counts as at least 0.01.
    PartLogConfidence,
    /// The number of the part's target words beyond the first, × word reward.
    PartExtraWordsByReward,
    /// 1 if the part leaves its source as it is.
    PartCopy,

    /// For a frame: always 1.
    FrameBias,
    /// The frame's log-odds against no frame, or 0 if it is likelier than none.
    FrameLogOdds,
    /// How much commoner the frame's words are than one typical function word, × LM.
    FrameCommonness,
    /// The number of the frame's words.
    FrameWords,
    /// That number × word reward.
    FrameWordsByReward,
    /// The agreement at the junctions whose bigrams the language model has, × LM.
    FrameSeenAgreement,
    /// The agreement at the other junctions, × LM.
    FrameUnseenAgreement,
    /// 1 if the language model has the bigrams of all junctions.
    FrameAllSeen,
    /// 1 if the frame has words after the translation.
    FrameFollows,
    /// The logarithm of how often the table has seen the source word that implies the frame. The count is
    /// clamped to the range from 1 to 50.
    FrameLogCount,
    /// 1 if that source word is unknown.
    FrameOfUnknownWord,
    /// 1 if the frame stands before a span's translation, and not around one word's.
    FrameOfSpan,
    /// 1 if the translation starts with a capital.
    FrameOfName,

    /// For two translations that a template joins: always 1.
    JoinBias,
    /// The logarithm of the template's probability.
    JoinLogProbability,
    /// The phrase penalty's relative weight, which is what a translation gains for each option that it uses.
    /// The two parts as options of their own would gain it twice, and the joined phrase gains it only once.
    JoinPhraseReward,
    /// 1 if the template swaps the two translations.
    JoinSwapped,
    /// The commonness of the function words that the template inserts, × LM.
    JoinCommonness,
    /// The number of those words.
    JoinWords,
    /// That number × word reward.
    JoinWordsByReward,
    /// The agreement at the junctions whose bigrams the language model has, × LM.
    JoinSeenAgreement,
    /// The agreement at the other junctions, × LM.
    JoinUnseenAgreement,
    /// 1 if the language model has the bigrams of all junctions.
    JoinAllSeen,
    /// The logarithm of how often the table has seen the span's rarest word. The count is clamped to the
    /// range from 1 to 1000.
    JoinLogCount,
    /// 1 if the span has an unknown word.
    JoinOfUnknownWord,
    /// The number of the span's words beyond two.
    JoinExtraSourceWords,
    /// 1 if both translations start with a capital.
    JoinOfNames,

    /// For two translations that are written as one closed compound: always 1.
    CompoundBias,
    /// The logarithm of the probability of the link that made the modifier from the first word's translation
    /// or, with `CompoundOwnModifier`, of the modifier itself.
    CompoundLogProbability,
    /// 1 if the table has this modifier for the first source word, as it has "Wirtschafts" for "economic".
    /// The modifier is then made from no part, so the head is the compound's only part.
    CompoundOwnModifier,
    /// 1 if the language model lacks the compound, and only the vectors have it.
    CompoundUnseen,
    /// How much commoner the compound is than a typical content word, but at least -2.
    CompoundCommonness,

    /// For a finished frame or phrase, however many steps built it: always 1.
    ComposedBias,
}

/// The values of all features for one candidate.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Features {
    /// The values, in the order of [`Feature`].
    pub values: [f32; FEATURE_COUNT],
    /// An amount that is added to the score as it is, such as the score that a user gave to a part.
    pub fixed_score: f32,
}

impl Default for Features {
    fn default() -> Self {
        Self { values: [0.0; FEATURE_COUNT], fixed_score: 0.0 }
    }
}

impl Features {
    /// Gives these features their values, and all others zero.
    pub fn of(values: &[(Feature, f32)]) -> Self {
        let mut features = Self::default();
        for &(feature, value) in values {
            features.add(feature, value);
        }
        features
    }

    pub fn get(&self, feature: Feature) -> f32 {
        self.values[feature as usize]
    }

    pub fn add(&mut self, feature: Feature, value: f32) {
        self.values[feature as usize] += value;
    }

    /// Adds all values of `other` to these.
    pub fn add_all(&mut self, other: &Self) {
        for (value, added) in self.values.iter_mut().zip(&other.values) {
            *value += added;
        }
        self.fixed_score += other.fixed_score;
    }
}
