//! The table's translations of the same word in another case, spelling or inflection.

use super::{Drafts, Source};
use crate::propose::shared::{Neighbours, Query, Shared};
use crate::support::store::stored;

pub struct Variant;

stored!(Variant {});

impl Source for Variant {
    fn about() -> (&'static str, &'static str) {
        ("variant", "The table's translations of the word in another case, spelling or inflection")
    }

    fn learn(_: &Shared) -> Self {
        Self
    }

    fn propose(&self, query: &Query<'_>, shared: &Shared, _: &Neighbours, drafts: &mut Drafts) {
        if !query.is_word {
            return;
        }
        let glossary = &shared.glossary;
        let same_word = [
            ("variant.case", glossary.get(&query.folded)),
            ("variant.accents", glossary.respelled(&query.folded)),
        ];
        for (kind, gloss) in same_word.into_iter().filter_map(|(kind, gloss)| Some((kind, gloss?))) {
            for (phrase, share) in gloss.translations.iter() {
                if let Some(features) = drafts.add(phrase, share) {
                    features
                        .flag(kind, true)
                        .set("variant.same_share", share.sqrt())
                        .set("variant.count", gloss.count.ln());
                }
            }
        }
        let (translations, trust) = shared.inflections.translate(&query.folded, glossary, shared.targets());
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
