//! One gap's list of raw candidates, on its way from the candidate sources to ranked candidates.
//!
//! [`CandidateList::new`] computes all features and asks the guards for their verdicts.
//! [`CandidateList::rank`] applies the ranker, pools the confidence of candidates that are forms of one
//! target word, and settles those verdicts that depend on confidence.

use compact_str::CompactString;
use foldhash::HashMap;

use super::{support, target, word};
use crate::error::Result;
use crate::learn::ranker::{Features, Ranker};
use crate::learn::spelling::romanise;
use crate::lexicon::{Candidate, GapKind};
use crate::morphology::truncated_stem;
use crate::propose::guards::{self, Verdict};
use crate::propose::query::WordQuery;
use crate::propose::resources::Resources;
use crate::propose::sources::RawCandidate;
use crate::sort;

/// The name of the feature that holds the logarithm of a candidate's prior. Feature names say "belief" for
/// the prior, and cannot change because models store them.
const LOG_PRIOR: &str = "belief.log";
/// The ranker's hand-set weights, which alone make a confidence proportional to the prior. Fitting keeps
/// them, and trains networks that add to their score.
pub const INITIAL_WEIGHTS: [(&str, f32); 1] = [(LOG_PRIOR, 1.0)];
/// The prior of "none of these is right".
const PRIOR_OF_NONE: f32 = 0.5;
/// Priors are raised to this before their logarithm is taken.
const PRIOR_FLOOR: f32 = 1e-5;
/// A rare word's candidate with a lower prior would not beat the table's entries, and is dropped at once.
const LEAST_PRIOR_FOR_RARE_WORD: f32 = 0.01;
/// Any other word's candidate with a lower prior is hardly ever right, and is not worth its features.
const LEAST_PRIOR: f32 = 0.002;
/// A form with this confidence keeps it all when forms are pooled.
const CONFIDENCE_TO_STAND_ALONE: f32 = 0.2;
/// A less likely form gives this share of its confidence to the likeliest form.
const POOLED_SHARE: f32 = 0.8;
/// A candidate with less confidence is no rival to another.
const LEAST_RIVAL_CONFIDENCE: f32 = 0.05;

/// A gap's raw candidates with all their features.
pub struct CandidateList {
    /// The first candidate is the copy.
    pub candidates: Vec<RawCandidate>,
    /// The guards' verdict on each candidate.
    pub verdicts: Vec<Verdict>,
    /// The features of "none of these is right".
    features_of_none: Features,
    /// Whether the gap is a rare word. Its candidates are not pooled, so that composed phrases can choose
    /// among their forms, and they cast no doubt on each other as [`Rival`]s.
    is_rare_word: bool,
}

impl CandidateList {
    /// Completes the candidates' features. The ranker adds features up in the order in which they are
    /// set, so another order changes the last digits of its results.
    pub fn new(
        query: &WordQuery<'_>,
        mut candidates: Vec<RawCandidate>,
        resources: &Resources,
    ) -> Result<Self> {
        let is_rare_word = query.kind == GapKind::Rare;
        let least_prior = if is_rare_word { LEAST_PRIOR_FOR_RARE_WORD } else { LEAST_PRIOR };
        candidates.retain(|candidate| candidate.is_copy() || candidate.prior >= least_prior);

        let mut word_features = word::features(query, resources);
        let best_prior = candidates[1..].iter().map(|candidate| candidate.prior).fold(0.0, f32::max);
        word_features.set("word.best_belief", best_prior.sqrt());

        for candidate in &mut candidates {
            // `is_word` is false for a token without letters, and for a very long one.
            if query.is_word {
                candidate.vector = resources.vectors.of_target_phrase(&candidate.target)?;
            }
            candidate.features.set(LOG_PRIOR, candidate.prior.max(PRIOR_FLOOR).ln());
        }
        // `target` describes each candidate's own words, and `support` the evidence for their stems.
        target::add_features(query, &mut candidates, &resources.vocabulary, &resources.endings);
        let translations = &mut candidates[1..];
        support::add_features(
            query,
            translations,
            resources.targets(),
            &resources.related_words,
            &resources.vectors,
        )?;
        let verdicts = guards::verdicts(query, &candidates, resources)?;

        for (candidate, verdict) in candidates.iter_mut().zip(&verdicts) {
            candidate.features.flag("guard", verdict.objection.is_some());
            if candidate.is_copy() {
                candidate.features.flag("copy", true);
                // "word.name" is the log-odds, by the word's letters, that it is copied.
                candidate.features.set("copy.name", word_features.get("word.name").unwrap_or(0.0));
            }
            candidate.features.extend(&word_features);
            // Training keeps thousands of lists, whose vectors would take much memory.
            candidate.vector = None;
        }

        let mut features_of_none = word_features;
        features_of_none.flag("none", true).set(LOG_PRIOR, PRIOR_OF_NONE.ln());
        Ok(Self { candidates, verdicts, features_of_none, is_rare_word })
    }

    /// Lists the features of each candidate, and last those of "none of these is right".
    pub fn features(&self) -> impl Iterator<Item = &Features> {
        self.candidates.iter().map(|candidate| &candidate.features).chain([&self.features_of_none])
    }

    /// Returns the candidates with their confidences and objections, best first. If `is_explained`, each also
    /// lists what each group of features adds to its score.
    pub fn rank(self, ranker: &Ranker, is_explained: bool) -> Vec<Candidate> {
        let mut confidences = ranker.probabilities(self.features());
        let mut rivals = Vec::new();
        if !self.is_rare_word {
            self.pool_forms(&mut confidences);
            rivals = self.rivals(&confidences);
        }

        let mut ranked = Vec::with_capacity(self.candidates.len());
        for ((raw, verdict), confidence) in self.candidates.iter().zip(&self.verdicts).zip(confidences) {
            let stem = romanised_stem(&raw.target);
            let best_rival = rivals.iter().find(|rival| rival.stem != stem);
            ranked.push(Candidate {
                objection: verdict
                    .final_objection(confidence, best_rival.map_or(0.0, |rival| rival.confidence)),
                contributions: if is_explained { ranker.contributions(&raw.features) } else { Vec::new() },
                ..Candidate::new(raw.target.as_str(), confidence, raw.origin())
            });
        }
        sort::best_first(&mut ranked, |candidate| candidate.confidence);
        ranked
    }

    /// Moves most of the confidence of a target word's unlikely forms to its likeliest form. Otherwise
    /// "scream", "screams" and "screaming" would split the chance of their one meaning, and all seem
    /// doubtful.
    fn pool_forms(&self, confidences: &mut [f32]) {
        let is_allowed = |&index: &usize| self.verdicts[index].objection.is_none();
        let mut order: Vec<usize> = (1..self.candidates.len()).filter(is_allowed).collect();
        sort::best_first(&mut order, |&index| confidences[index]);

        let mut likeliest_by_stems = HashMap::<Vec<CompactString>, usize>::default();
        for index in order {
            let stems = self.candidates[index].target.split([' ', '-']).map(romanised_stem).collect();
            let likeliest = *likeliest_by_stems.entry(stems).or_insert(index);
            if confidences[index] < CONFIDENCE_TO_STAND_ALONE {
                let moved = POOLED_SHARE * confidences[index];
                confidences[index] -= moved;
                confidences[likeliest] += moved;
            }
        }
    }

    /// Returns the translations that are likely enough to cast doubt on another, best first.
    fn rivals(&self, confidences: &[f32]) -> Vec<Rival> {
        let mut rivals = Vec::new();
        for (candidate, &confidence) in self.candidates.iter().zip(confidences) {
            if !candidate.is_copy() && confidence >= LEAST_RIVAL_CONFIDENCE {
                rivals.push(Rival { stem: romanised_stem(&candidate.target), confidence });
            }
        }
        sort::best_first(&mut rivals, |rival| rival.confidence);
        rivals
    }
}

/// A likely translation, which competes with all candidates that have another stem.
struct Rival {
    stem: CompactString,
    confidence: f32,
}

/// The first few letters of the romanised target, which its forms usually share.
fn romanised_stem(target: &str) -> CompactString {
    truncated_stem(&romanise(target)).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::sources::EvidenceKind::Vector;
    use crate::propose::testing::{query, raw_candidates, resources, unknown};

    #[test]
    fn the_likeliest_form_gets_most_of_the_confidence_of_unlikely_ones() {
        let resources = resources("Haus=house", "screams scream screaming yells");
        let targets = ["screams", "scream", "screaming", "yells"].map(|target| (target, Vector, 0.1));
        let candidates = raw_candidates("schreit", &targets);
        let list =
            CandidateList::new(&query(&unknown("schreit"), &resources), candidates, &resources).unwrap();

        // The copy comes first. "screaming" gives 0.08 to "screams", and "scream" is likely enough to stand
        // alone.
        let mut confidences = [0.1, 0.3, 0.25, 0.1, 0.1];
        list.pool_forms(&mut confidences);
        assert_eq!(confidences.map(|confidence| (100.0 * confidence).round()), [10.0, 38.0, 25.0, 2.0, 10.0]);
    }
}
