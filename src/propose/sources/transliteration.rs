//! The word in the target's script, for names that no language model has seen.

use super::{Drafts, Source};
use crate::propose::shared::{Neighbours, Query, Shared};
use crate::support::store::stored;
use crate::support::text::capitalise;

const OFFERED: usize = 4;
/// About half of the unknown words in another script are names.
const BELIEF: f32 = 0.5;

pub struct Transliteration;

stored!(Transliteration {});

impl Source for Transliteration {
    fn about() -> (&'static str, &'static str) {
        ("transliteration", "The word in the target's script")
    }

    fn learn(_: &Shared) -> Self {
        Self
    }

    fn propose(&self, query: &Query<'_>, shared: &Shared, _: &Neighbours, drafts: &mut Drafts) {
        // A script without case does not show that this is a name, but little else is transliterated.
        let is_lower_case = query.word.starts_with(char::is_lowercase);
        if !shared.respeller.needs_other_script(&query.word) || (is_lower_case && shared.names.is_cased()) {
            return;
        }
        let total = query.respellings.total();
        for (rank, (spelling, share)) in query.respellings.iter().take(OFFERED).enumerate() {
            let target = shared.targets().known_spelling(&if is_lower_case {
                spelling.to_owned()
            } else {
                capitalise(spelling)
            });
            if let Some(features) = drafts.add(&target, BELIEF * share / total) {
                features.set("transliteration.share", share / total).set("transliteration.rank", rank as f32);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::propose::testing::proposed;

    const NAMES: &str = "Anton=Антон Boris=Борис Nina=Нина Marat=Марат Roman=Роман Sima=Сима Boba=Боба";

    #[test]
    fn a_name_gets_the_targets_letters_or_none() {
        assert_eq!(proposed("transliteration", NAMES, "", "Marina")[0], "Марина");
        assert!(
            ["Maxim", "marina"].iter().all(|word| proposed("transliteration", NAMES, "", word).is_empty())
        );
    }
}
