//! Rejects candidates that translate a word without its prefix, judging by vectors and spelling.
//!
//! Vectors put "disconnected" beside "connected", so they offer "angeschlossen" for both. The word
//! without its prefix, here "connected", is called its base. A target translates only the base if:
//!
//! - it is spelled like the base, or
//! - its vector is close to the base, at least about as close as to the word, and it has no prefix of its
//!   own.
//!
//! A target with a space or a hyphen always passes. Unlike the [guard for parts and affixes](super::meaning),
//! this one needs no entry for the base in the table.

use std::ops::RangeInclusive;

use compact_str::CompactString;

use super::thresholds::{COGNATE_SIMILARITY, TRANSLATION_COSINE};
use crate::error::Result;
use crate::learn::spelling::{common_prefix, romanise, similarity};
use crate::lexicon::Reason;
use crate::linalg::dot;
use crate::morphology::{AffixCut, NegationAffixes};
use crate::ngrams::TargetWords;
use crate::propose::query::WordQuery;
use crate::propose::resources::Vectors;
use crate::propose::sources::RawCandidate;
use crate::text::fold;

/// A source prefix has this many letters.
const SOURCE_PREFIX_LETTERS: RangeInclusive<usize> = 2..=3;
/// A target prefix has at most this many letters.
const LONGEST_TARGET_PREFIX: usize = 5;
/// A target must have at least this many letters after its prefix. A shorter rest is too often a word by
/// accident.
const SHORTEST_TARGET_BASE: usize = 4;
/// A prefix is taken to change meaning if, for at least this share of the table's words that have it, the
/// translation adds something to that of the base.
const LEAST_SHARE_ADDING_TEXT: f32 = 0.1;
/// Every prefix of a word is taken to change meaning if the upper estimate of the word's negation rate
/// (`possible`) reaches this. That estimate is the highest rate of any of the word's beginnings and endings.
const LEAST_NEGATION_RATE: f32 = 0.1;
/// A base must be among this many of the vectors' most frequent words.
const FREQUENT_WORDS: usize = 60_000;
/// A target is about as close to the base as to the word unless its cosine with the word is at least this
/// much higher.
const COSINE_MARGIN: f32 = 0.03;
/// A cognate of the base starts with at least this many of the same letters, when both are romanised.
const COGNATE_SHARED_LETTERS: usize = 3;

/// Knows one word's bases: one for each short prefix that may change its meaning, if the base is frequent
/// among the vectors.
pub struct PrefixGuard<'a> {
    bases: Vec<Base>,
    word_vector: Option<&'a [f32]>,
    vectors: &'a Vectors,
    targets: &'a TargetWords,
}

/// The word without one of its prefixes.
struct Base {
    romanised: CompactString,
    vector: Vec<f32>,
}

impl<'a> PrefixGuard<'a> {
    pub fn new(
        query: &'a WordQuery<'_>,
        negation: &NegationAffixes,
        vectors: &'a Vectors,
        targets: &'a TargetWords,
    ) -> Result<Self> {
        let mut guard = Self { bases: Vec::new(), word_vector: query.vector.as_deref(), vectors, targets };
        // A capitalised word may be a name, whose first letters are no prefix.
        if !query.word.starts_with(char::is_lowercase) {
            return Ok(guard);
        }

        // Aligners often leave a negation such as "no" unaligned, which makes the source prefix that it
        // translates seem to mean nothing. So the word's negation rate is consulted too.
        let may_be_negated = negation.rate(&query.folded).possible >= LEAST_NEGATION_RATE;
        // A cut is one way to divide the word into an affix and a base. An affix gives unrelated translations
        // if the table translates its words mostly unlike their bases, as with "verstehen" and "stehen".
        let changes_meaning = |cut: &AffixCut<'_>| {
            may_be_negated
                || cut.gives_unrelated_translations()
                || cut.share_that_adds_text() >= LEAST_SHARE_ADDING_TEXT
        };
        for cut in &query.analysis.affix_cuts {
            if cut.is_prefix
                && SOURCE_PREFIX_LETTERS.contains(&cut.affix.chars().count())
                && changes_meaning(cut)
                && vectors.source_rank(&cut.base).is_some_and(|rank| rank < FREQUENT_WORDS)
                && let Some(vector) = vectors.of_source_word(&cut.base)?
            {
                guard.bases.push(Base { romanised: romanise(&cut.base), vector });
            }
        }
        Ok(guard)
    }

    /// Objects if the candidate translates one of the bases, and not the word.
    pub fn objection(&self, candidate: &RawCandidate) -> Result<Option<Reason>> {
        // In a target of several words, one of them may translate the prefix.
        if self.bases.is_empty() || candidate.target.contains([' ', '-']) {
            return Ok(None);
        }
        let target = fold(self.targets.core(&candidate.target));
        let letters = romanise(&target);
        // There is no cosine if the target or the word has no vector.
        let cosine_with_word = candidate.cosine(self.word_vector).unwrap_or(0.0);
        for base in &self.bases {
            let is_cognate = common_prefix(&base.romanised, &letters) >= COGNATE_SHARED_LETTERS
                && similarity(&base.romanised, &letters) >= COGNATE_SIMILARITY;
            let cosine = candidate.cosine(Some(&base.vector)).unwrap_or(0.0);
            // A cosine of no more than `TRANSLATION_COSINE` does not show that the target translates the
            // base.
            let is_as_close = cosine > TRANSLATION_COSINE && cosine + COSINE_MARGIN > cosine_with_word;
            if is_cognate || (is_as_close && !self.has_own_prefix(&target, base, cosine)?) {
                return Ok(Some(Reason::DropsAffix));
            }
        }
        Ok(None)
    }

    /// Tells whether the target has a prefix, judging by whether it gets closer to the base without its first
    /// letters. `cosine` is that of the whole target with the base.
    fn has_own_prefix(&self, target: &str, base: &Base, cosine: f32) -> Result<bool> {
        for (offset, _) in target.char_indices().skip(1).take(LONGEST_TARGET_PREFIX) {
            let rest = &target[offset..];
            if rest.chars().count() >= SHORTEST_TARGET_BASE
                && let Some(vector) = self.vectors.of_target_phrase(rest)?
                && dot(&base.vector, &vector) > cosine
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::sources::EvidenceKind::Vector;
    use crate::propose::testing::raw_candidates;

    #[test]
    fn a_target_that_is_spelled_like_the_base_or_is_closer_to_it_is_rejected() {
        let guard = PrefixGuard {
            bases: vec![Base { romanised: "connected".into(), vector: vec![1.0, 0.0] }],
            word_vector: Some(&[0.0, 1.0]),
            vectors: &Vectors::default(),
            targets: &TargetWords::default(),
        };
        let objects = |target, vector: [f32; 2]| {
            // The list starts with the word's copy, so the target is at index 1.
            let mut candidate = raw_candidates("disconnected", &[(target, Vector, 0.5)]).remove(1);
            candidate.vector = Some(vector.into());
            guard.objection(&candidate).unwrap().is_some()
        };
        // The two numbers of a target's vector are its cosines with the base and with the word.
        assert!(objects("angeschlossen", [0.8, 0.6]));
        // This one is closer to the word, but is spelled like the base.
        assert!(objects("connecté", [0.6, 0.8]));
        assert!(!objects("getrennt", [0.6, 0.8]));
        assert!(!objects("nicht angeschlossen", [0.8, 0.6]));
    }
}
