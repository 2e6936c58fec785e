//! The candidate source that proposes target words that are spelled like the word.
//!
//! It takes the word's respellings that are target words, as "causality" is for "Kausalität". Unless the word
//! is a rare one, it also searches the words that the system can write for those closest to the best
//! respelling, and to the word itself. The searches compare romanised spellings. A target that is found in
//! several of these ways gets a vote for each.

use super::evidence::EvidenceKind;
use super::raw_candidates::RawCandidates;
use super::source::Source;
use crate::learn::spelling::romanise;
use crate::lexicon::GapKind;
use crate::propose::query::{VectorTranslations, WordQuery};
use crate::propose::resources::Resources;

/// A search gives only target words whose similarity of spelling, from 0 to 1, is at least this.
const LEAST_SIMILARITY: f32 = 0.7;
/// The search for one spelling gives at most this many target words.
const HITS_PER_SPELLING: usize = 5;
/// A respelling that is a target word counts as this similar.
const RESPELLED_SIMILARITY: f32 = 0.95;
/// The prior of one vote for a target word with the similarity 1.
const HIGHEST_PRIOR: f32 = 0.3;
/// A vote's prior is [`HIGHEST_PRIOR`] times the similarity raised to this power.
const SIMILARITY_POWER: i32 = 12;

pub static SOURCE: Source = Source {
    name: "cognate",
    description: "Target words that are spelled alike",
    evidence: EvidenceKind::Spelling,
    vector_lookups: None,
    propose,
};

fn propose(
    query: &WordQuery<'_>,
    resources: &Resources,
    _: &VectorTranslations,
    candidates: &mut RawCandidates,
) {
    // `is_word` is false for a token that has no letter, or that is too long to be analysed.
    if !query.is_word {
        return;
    }
    let words = resources.targets().words();
    let mut add_row = |row: usize, similarity: f32| {
        let commonest_spelling = words.get(words.commonest(words.get(row)).unwrap_or(row));
        candidates.add(commonest_spelling, HIGHEST_PRIOR * similarity.powi(SIMILARITY_POWER));
    };

    for (respelling, _) in query.respellings.iter() {
        if let Some(row) = words.commonest(respelling) {
            add_row(row, RESPELLED_SIMILARITY);
        }
    }

    // The table translates a rare word already, and the slow search adds no BLEU for it on the dev sets.
    if query.kind == GapKind::Rare {
        return;
    }

    // The respellings are sorted best first. `query.romanised` is the word itself, romanised and without
    // hyphens.
    let best_respelling = query.respellings.iter().next().map(|(respelling, _)| romanise(respelling));
    let other_spelling = best_respelling.filter(|respelling| *respelling != query.romanised);
    for spelling in other_spelling.iter().chain([&query.romanised]) {
        for hit in resources.target_spellings.closest(words, spelling, LEAST_SIMILARITY, HITS_PER_SPELLING) {
            add_row(hit.row, hit.score);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::SOURCE;
    use crate::propose::testing::proposed;

    #[test]
    fn a_respelling_learned_from_the_table_leads_to_a_target_word() {
        // The table's pairs teach that "K" becomes "c" and "tät" becomes "ty". The system can also write
        // "causality", "casual" and "dog".
        let pairs = "Qualität=quality Realität=reality Kapazität=capacity Aktivität=activity Kultur=culture";
        assert_eq!(proposed(&SOURCE, pairs, "causality casual dog", "Kausalität")[0], "causality");
    }
}
