//! The table's translations of the same word in another case, spelling or inflection.

use super::{RawCandidates, Source};
use crate::propose::query::{Neighbours, Query};
use crate::propose::resources::Resources;
use crate::store::stored;

pub struct Variant;

stored!(Variant {});

impl Source for Variant {
    fn about() -> (&'static str, &'static str) {
        ("variant", "The table's translations of the word in another case, spelling or inflection")
    }

    fn learn(_: &Resources) -> Self {
        Self
    }

    fn propose(&self, query: &Query<'_>, resources: &Resources, _: &Neighbours, drafts: &mut RawCandidates) {
        if !query.is_word {
            return;
        }
        let word_table = &resources.word_table;
        let same_word = [
            ("variant.case", word_table.get(&query.folded)),
            ("variant.accents", word_table.respelled(&query.folded)),
        ];
        for (kind, entry) in same_word.into_iter().filter_map(|(kind, entry)| Some((kind, entry?))) {
            for (phrase, share) in entry.translations.iter() {
                if let Some(features) = drafts.add(phrase, share) {
                    features
                        .flag(kind, true)
                        .set("variant.same_share", share.sqrt())
                        .set("variant.count", entry.count.ln());
                }
            }
        }
        let (translations, trust) =
            resources.inflections.translate(&query.folded, word_table, resources.targets());
        for (rank, (phrase, share)) in translations.iter().enumerate() {
            if let Some(features) = drafts.add(phrase, share) {
                features
                    .set("variant.share", share.sqrt())
                    .set("variant.trust", trust)
                    .set_rank("variant.rank", rank);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::propose::testing::proposed;

    const PAIRS: &str =
        "Zeitung=paper Zeitungen=papers Lösung=solution Lösungen=solutions Wohnung=flat Straße=street";

    #[test]
    fn an_ending_carries_over_if_the_target_has_the_result() {
        assert_eq!(proposed("variant", PAIRS, "flats", "Wohnungen"), ["flats", "flat"]);
        assert_eq!(proposed("variant", PAIRS, "", "Wohnungen"), ["flat"]);
    }

    #[test]
    fn case_and_accents_hide_nothing() {
        assert_eq!(
            ["WOHNUNG", "Strasse"].map(|word| proposed("variant", PAIRS, "", word).concat()),
            ["flat", "street"]
        );
    }
}
