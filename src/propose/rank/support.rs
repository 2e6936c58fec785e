//! Computes the ranker's features on how well a candidate's meaning is supported, whatever its form.
//!
//! Candidates are compared by the stems of their content words, so "scream" and "screams" support each
//! other. The `support.*` features add up the votes for all candidates with such a stem. The `back.*`
//! features translate the stem back through the table, and compare those source words with the gap's word.

use arrayvec::ArrayVec;
use compact_str::CompactString;
use foldhash::HashMap;

use crate::error::Result;
use crate::learn::ranker::Features;
use crate::morphology::{Analyser, RelatedWords, letter_boundaries};
use crate::ngrams::TargetWords;
use crate::propose::query::WordQuery;
use crate::propose::resources::Vectors;
use crate::propose::sources::{EvidenceKind, RawCandidate, Vote};

/// A candidate source counts as a supporter of a stem if its priors for the candidates with that stem add up
/// to more than this.
const LEAST_SUPPORTING_PRIOR: f32 = 0.02;
/// This many of a stem's best back-translations are compared with the word by their vectors.
const VECTORS_COMPARED: usize = 5;
/// The beginning of a back-translation counts as occurring in the word only if it has at least this many
/// letters.
const LEAST_SHARED_LETTERS: usize = 3;

/// Adds the features to a word's `translations`, which are its raw candidates without the copy.
pub fn add_features(
    query: &WordQuery<'_>,
    translations: &mut [RawCandidate],
    targets: &TargetWords,
    related_words: &RelatedWords,
    vectors: &Vectors,
) -> Result<()> {
    let stems: Vec<_> =
        translations.iter().map(|candidate| content_stems(&candidate.target, targets)).collect();
    let mut by_stem = HashMap::<&str, StemSupport>::default();
    for (candidate, stems) in translations.iter().zip(&stems) {
        for stem in stems {
            if !by_stem.contains_key(stem.as_str()) {
                by_stem
                    .insert(stem, StemSupport::from_back_translations(stem, query, related_words, vectors)?);
            }
            by_stem.entry(stem).or_default().add_votes(&candidate.votes);
        }
    }

    let highest_total = by_stem.values().map(StemSupport::total_prior).fold(0.0, f32::max);
    let mut supports = Vec::new();
    for (candidate, stems) in translations.iter_mut().zip(&stems) {
        supports.clear();
        supports.extend(stems.iter().map(|stem| &by_stem[stem.as_str()]));
        add_vote_features(candidate, &supports, highest_total);
        add_back_translation_features(&mut candidate.features, &supports);
    }
    Ok(())
}

/// Returns the stem of each word that is no function word. A stem is the first five letters of the folded
/// word.
fn content_stems(phrase: &str, targets: &TargetWords) -> Vec<CompactString> {
    // Without a stemmer, the stems are the truncated ones by which `RelatedWords` is indexed.
    let analyser = Analyser::default();
    let content_words = phrase.split([' ', '-']).filter(|word| !targets.is_function_word(word));
    content_words.map(|word| analyser.analyse(word).stem).collect()
}

/// Sets the `support.*` features. `supports` has an item for each of the candidate's stems, and
/// `highest_total` is the total prior of the word's best supported stem.
fn add_vote_features(candidate: &mut RawCandidate, supports: &[&StemSupport], highest_total: f32) {
    // The origin is the source of the candidate's strongest vote. `candidate.prior` is the sum of all its
    // votes' priors.
    let origin = candidate.origin();
    let total = mean(supports, StemSupport::total_prior);
    // This takes the square root of each stem's prior from the counted votes, and averages over the stems.
    let root_prior =
        |is_counted: &dyn Fn(&Vote) -> bool| mean(supports, |support| support.prior_of(is_counted).sqrt());
    // Such a vote comes from the table's entry for another spelling or form of the word, or for a related
    // word.
    let is_from_similar_word =
        |vote: &Vote| vote.evidence.is_table_entry_for_word() || vote.evidence == EvidenceKind::RelatedWord;

    let features = &mut candidate.features;
    features.set("support.total", total.sqrt());
    features.set("support.lead", (total / highest_total).sqrt());
    features.set("support.own", (candidate.prior / total).sqrt());
    features.set("support.others", root_prior(&|vote| vote.source != origin));
    features.set("support.vectors", root_prior(&|vote| vote.evidence == EvidenceKind::Vector));
    features.set("support.forms", root_prior(&is_from_similar_word));
    features.set("support.sources", mean(supports, |support| support.supporter_count() as f32));
}

fn add_back_translation_features(features: &mut Features, supports: &[&StemSupport]) {
    // Models store the features' names. The fields of `StemSupport` say what each one measures.
    features.set("back.kin", mean(supports, |support| support.share_of_back_translation));
    // The words of a phrase may each cover another part of a compound, so their shares add up.
    features.set("back.cover", supports.iter().map(|support| support.share_of_word).sum::<f32>().min(1.0));
    features.set("back.cosine", mean(supports, |support| support.best_cosine.unwrap_or(f32::NAN)));
}

/// Averages over a candidate's stems. If it has no content word, the mean is NaN, and a feature that is set
/// to NaN is left out.
fn mean(supports: &[&StemSupport], value: impl Fn(&StemSupport) -> f32) -> f32 {
    supports.iter().map(|support| value(support)).sum::<f32>() / supports.len() as f32
}

/// The support for one target stem. Its *back-translations* are the source words that the table
/// translates by it.
#[derive(Default)]
struct StemSupport {
    /// One vote for each candidate source, with the sum of its priors for the candidates that have this stem,
    /// and the kind of evidence of the first of those votes.
    votes: Vec<Vote>,
    /// For each back-translation, take its longest beginning that occurs anywhere in the word. This is the
    /// highest share of a back-translation's bytes that such a beginning makes up.
    share_of_back_translation: f32,
    /// The longest such beginning, as a share of the word's bytes.
    share_of_word: f32,
    /// The highest cosine between the word and one of the best back-translations, or `None` if they or the
    /// word have no vector.
    best_cosine: Option<f32>,
}

impl StemSupport {
    /// Compares the stem's back-translations with the word, by their letters and by their vectors.
    fn from_back_translations(
        stem: &str,
        query: &WordQuery<'_>,
        related_words: &RelatedWords,
        vectors: &Vectors,
    ) -> Result<Self> {
        let word = query.folded.as_str();
        // A word without a vector may borrow that of a relative.
        let word_vector = query.vector.as_deref().or(query.borrowed_vector());
        let mut support = Self::default();
        let mut vector_rows = ArrayVec::<usize, VECTORS_COMPARED>::new();
        for (rank, (source, vector_row)) in related_words.sources_of(stem).enumerate() {
            // These are the lengths in bytes of the back-translation's beginnings that have enough letters.
            let ends = letter_boundaries(source).skip(LEAST_SHARED_LETTERS);
            let shared_bytes =
                ends.take_while(|&end| word.contains(&source[..end])).last().unwrap_or(0) as f32;
            support.share_of_back_translation =
                support.share_of_back_translation.max(shared_bytes / source.len() as f32);
            support.share_of_word = support.share_of_word.max(shared_bytes / word.len() as f32);
            if rank < VECTORS_COMPARED {
                vector_rows.extend(vector_row);
            }
        }

        if let Some((word_vector, model)) = word_vector.zip(vectors.model()) {
            let cosines = model.space().source.dots(word_vector, &vector_rows)?;
            support.best_cosine = cosines.into_iter().reduce(f32::max);
        }
        Ok(support)
    }

    fn add_votes(&mut self, votes: &[Vote]) {
        for vote in votes {
            match self.votes.iter_mut().find(|sum| sum.source == vote.source) {
                Some(sum) => sum.prior += vote.prior,
                None => self.votes.push(*vote),
            }
        }
    }

    fn total_prior(&self) -> f32 {
        self.votes.iter().map(|vote| vote.prior).sum()
    }

    fn prior_of(&self, is_counted: &dyn Fn(&Vote) -> bool) -> f32 {
        self.votes.iter().filter(|vote| is_counted(vote)).fold(0.0, |sum, vote| sum + vote.prior)
    }

    fn supporter_count(&self) -> usize {
        self.votes.iter().filter(|vote| vote.prior > LEAST_SUPPORTING_PRIOR).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::testing::{query, raw_candidates, resources, unknown};

    #[test]
    fn forms_support_each_other_and_are_translated_back() {
        let resources = resources("Schrei=scream", "");
        let gap = unknown("Schreien");
        let proposals =
            [("screams", EvidenceKind::Vector, 0.25), ("screaming", EvidenceKind::OtherForm, 0.0625)];
        // The first raw candidate is the copy. The two votes come from different sources.
        let mut candidates = raw_candidates(&gap.word, &proposals);
        let query = query(&gap, &resources);
        add_features(
            &query,
            &mut candidates[1..],
            resources.targets(),
            &resources.related_words,
            &resources.vectors,
        )
        .unwrap();

        let feature = |name| candidates[1].features.get(name).unwrap();
        // Both candidates have the stem "screa", so "screams" has the support of both votes. These are the
        // square roots of the two priors, and the number of sources that gave them.
        assert_eq!(["support.vectors", "support.forms", "support.sources"].map(feature), [0.5, 0.25, 2.0]);
        // All of "schrei" is in the word, and makes up 6 of its 8 letters.
        assert_eq!(["back.kin", "back.cover"].map(feature), [1.0, 0.75]);
    }
}
