//! A sample candidate source, which translates a doubled word by its half: "rumahrumah" as "rumah".
//!
//! It is compiled only for tests. docs/architecture.md shows it as the pattern for a new source.

use super::evidence::EvidenceKind;
use super::raw_candidates::RawCandidates;
use super::source::Source;
use crate::propose::query::{VectorTranslations, WordQuery};
use crate::propose::resources::Resources;

pub static SOURCE: Source = Source {
    name: "doubled",
    description: "The translation of a word that is written twice over",
    evidence: EvidenceKind::RelatedWord,
    // This source needs no translations of other words from the vectors.
    vector_lookups: None,
    propose,
};

/// Votes for the table's translations of the word's half. `query.folded` is the word, folded.
fn propose(
    query: &WordQuery<'_>,
    resources: &Resources,
    _: &VectorTranslations,
    candidates: &mut RawCandidates,
) {
    let Some((first, second)) = query.folded.split_at_checked(query.folded.len() / 2) else { return };
    if first != second {
        return;
    }
    let Some(entry) = resources.word_table.get(first) else { return };
    for (target, probability) in entry.translations.iter() {
        // The table's probability serves as the vote's prior. `add` drops the vote and gives `None` if the
        // target's spelling rules it out. A source's repeated vote for a target counts, but gives `None` too.
        if let Some(features) = candidates.add(target, probability) {
            // This is a feature for the ranker. Its name must start with the source's name. `entry.count` is
            // how often the table has seen the half.
            features.set("doubled.count", entry.count.ln());
        }
    }
}

#[test]
fn a_doubled_word_is_translated_like_its_half() {
    use crate::propose::testing::proposed;

    // The arguments are the source, the table, further words of the target language, and the unknown word.
    assert_eq!(proposed(&SOURCE, "rumah=house", "", "rumahrumah"), ["house"]);
    assert!(proposed(&SOURCE, "rumah=house", "", "rumahsakit").is_empty());
}
