//! The candidate source that writes a number's digits in the target's format: "23,4" as "23.4".
//!
//! The [formats](crate::propose::resources::NumberFormats) are learned from the table's own numbers.

use super::evidence::EvidenceKind;
use super::raw_candidates::RawCandidates;
use super::source::Source;
use crate::propose::query::{VectorTranslations, WordQuery};
use crate::propose::resources::Resources;
use crate::text::is_numeric;

pub static SOURCE: Source = Source {
    name: "number",
    description: "The same digits in the target's format",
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
    if !query.word.contains(is_numeric) {
        return;
    }
    // A format's `share` is roughly the fraction of the table's numbers of the word's shape that have it. A
    // number's shape is its pattern of marks, letters and runs of digits.
    for (target, share) in resources.number_formats.rewrite(&query.word) {
        if let Some(features) = candidates.add(&target, share) {
            features.set("number.share", share);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::SOURCE;
    use crate::propose::testing::proposed;

    #[test]
    fn a_number_is_written_like_others_of_its_shape() {
        // These are the table's entries. "7,1=8.2" changes digits, and teaches no format. A run's length
        // matters to the shape only in telling whether it can be a group of thousands. So "0,125" has the
        // shape of "1,5", since the table's decimal mark is the comma. "4711.250" gets no candidate: it has
        // too many digits before the point to have the shape of "3.000".
        let pairs = "1,5=1.5 2,25=2.25 3.000=3,000 1980er=1980s 7,1=8.2";
        assert_eq!(
            ["0,125", "12.500", "1990er", "4711.250"].map(|word| proposed(&SOURCE, pairs, "", word).concat()),
            ["0.125", "12,500", "1990s", ""]
        );
    }
}
