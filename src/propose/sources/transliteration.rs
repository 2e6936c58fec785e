//! The word in the target's script, for names that no language model has seen.

use super::{RawCandidates, Source};
use crate::propose::query::{Neighbours, Query};
use crate::propose::resources::Resources;
use crate::store::stored;
use crate::text::{capitalise, is_capitalised};

const OFFERED: usize = 4;
/// About half of the unknown words in another script are names.
const BELIEF: f32 = 0.5;

pub struct Transliteration;

stored!(Transliteration {});

impl Source for Transliteration {
    fn about() -> (&'static str, &'static str) {
        ("transliteration", "The word in the target's script")
    }

    fn learn(_: &Resources) -> Self {
        Self
    }

    fn propose(&self, query: &Query<'_>, resources: &Resources, _: &Neighbours, drafts: &mut RawCandidates) {
        // A script without case does not show that this is a name, but little else is transliterated.
        let is_lower_case = query.word.starts_with(char::is_lowercase);
        if !resources.respeller.needs_other_script(&query.word)
            || (is_lower_case && resources.names.is_cased())
        {
            return;
        }
        let total = query.respellings.total();
        for (rank, (spelling, share)) in query.respellings.iter().take(OFFERED).enumerate() {
            let cased = with_capitals_of(&query.word, spelling);
            // The target may write "НАТО", but its "луна" is no spelling of the name "Louna".
            let known = resources.targets().known_spelling(&cased);
            let keeps_case =
                is_capitalised(&known) == is_capitalised(&cased) || resources.targets().is_lower_case();
            let target = if keeps_case || !is_capitalised(&query.word) { known } else { cased };
            if let Some(features) = drafts.add(&target, BELIEF * share / total) {
                features.set("transliteration.share", share / total).set("transliteration.rank", rank as f32);
            }
        }
    }
}

/// Each part of a name such as "Dewey-Hagborg" gets its capital. So does a script without case.
fn with_capitals_of(word: &str, spelling: &str) -> String {
    let mut own_parts = word.split('-');
    let cased = |part: &str| {
        let is_lower_case = own_parts.next().is_none_or(|own| own.starts_with(char::is_lowercase));
        if is_lower_case { part.to_owned() } else { capitalise(part) }
    };
    spelling.split('-').map(cased).collect::<Vec<_>>().join("-")
}

#[cfg(test)]
mod tests {
    use crate::propose::testing::proposed;

    const NAMES: &str = "Anton=Антон Boris=Борис Nina=Нина Marat=Марат Roman=Роман Sima=Сима Boba=Боба";

    #[test]
    fn a_name_gets_the_targets_letters_or_none() {
        assert_eq!(proposed("transliteration", NAMES, "", "Marina")[0], "Марина");
        assert_eq!(proposed("transliteration", NAMES, "", "Marina-Sabina")[0], "Марина-Сабина");
        assert_eq!(proposed("transliteration", NAMES, "марина", "Marina")[0], "Марина");
        assert!(
            ["Maxim", "marina"].iter().all(|word| proposed("transliteration", NAMES, "", word).is_empty())
        );
    }
}
