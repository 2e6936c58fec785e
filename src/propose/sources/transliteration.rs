//! The candidate source that writes a name in the target's script: "Marina" as "Марина".
//!
//! It proposes the word's best respellings, with capitals as a name has them. Unlike in the source `cognate`,
//! which looks for target words that are spelled alike, a respelling need not be a word that the language
//! model knows, as most names are not.

use super::evidence::EvidenceKind;
use super::raw_candidates::RawCandidates;
use super::source::Source;
use crate::ngrams::TargetWords;
use crate::propose::query::{VectorTranslations, WordQuery};
use crate::propose::resources::Resources;
use crate::text::{capitalise, is_capitalised};

/// The source proposes at most this many spellings.
const MOST_PROPOSED: usize = 4;
/// This prior is divided among all of a word's respellings, proposed or not, in proportion to their
/// probabilities. About half of the unknown words in another script are names.
const TOTAL_PRIOR: f32 = 0.5;

pub static SOURCE: Source = Source {
    name: "transliteration",
    description: "The word in the target's script",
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
    // Only a small first letter shows that the word is no name, and only if the system's source text keeps
    // its capitals. A word needs another script if it is in Latin letters and the target language is not, or
    // the reverse.
    let is_common_word = query.word.starts_with(char::is_lowercase) && resources.names.is_cased();
    if is_common_word || !resources.respeller.needs_other_script(&query.word) {
        return;
    }
    let total = query.respellings.total();
    for (rank, (spelling, share)) in query.respellings.iter().take(MOST_PROPOSED).enumerate() {
        let target = choose_case(&query.word, spelling, resources.targets());
        // There are no features to set if the vote is dropped, as it is for a target that mixes scripts, or
        // if this source has voted for the target before.
        let Some(features) = candidates.add(&target, TOTAL_PRIOR * share / total) else { continue };
        features.set("transliteration.share", share / total);
        features.set("transliteration.rank", rank as f32);
    }
}

/// Gives a lower-case `spelling` the capitals of [`with_capitals_of`]. If the language model has it only in
/// another case, that case is taken, unless a capitalised `word` would lose its first capital: the target may
/// write "НАТО", but its common word "луна" is no spelling of the name "Louna". If the system's target text
/// has no capitals, the result has none.
fn choose_case(word: &str, spelling: &str, targets: &TargetWords) -> String {
    let cased = with_capitals_of(word, spelling);
    // This is `cased` if the language model has that, and else its commonest spelling. A word that it lacks
    // in every case stays, or is lower-cased if the system writes no capitals.
    let known = targets.known_spelling(&cased);
    let keeps_case = is_capitalised(&known) == is_capitalised(&cased) || targets.is_lower_case();
    if keeps_case || !is_capitalised(word) { known } else { cased }
}

/// Capitalises each part of a spelling, as in "Dewey-Hagborg", unless that part of the word starts with
/// a small letter. So a word in a script without case gets capitals too.
fn with_capitals_of(word: &str, spelling: &str) -> String {
    let mut word_parts = word.split('-');
    let cased = |part: &str| {
        let is_lower_case = word_parts.next().is_none_or(|original| original.starts_with(char::is_lowercase));
        if is_lower_case { part.to_owned() } else { capitalise(part) }
    };
    spelling.split('-').map(cased).collect::<Vec<_>>().join("-")
}

#[cfg(test)]
mod tests {
    use super::SOURCE;
    use crate::propose::testing::proposed;

    const NAMES: &str = "Anton=Антон Boris=Борис Nina=Нина Marat=Марат Roman=Роман Sima=Сима Boba=Боба";

    #[test]
    fn a_name_gets_the_targets_letters_or_none() {
        // `proposed` takes the table's pairs, further words of the language model, and the unknown word.
        assert_eq!(proposed(&SOURCE, NAMES, "", "Marina")[0], "Марина");
        assert_eq!(proposed(&SOURCE, NAMES, "", "Marina-Sabina")[0], "Марина-Сабина");
        // The language model's word in lower case does not take the name's capital away.
        assert_eq!(proposed(&SOURCE, NAMES, "марина", "Marina")[0], "Марина");
        // The table shows no spelling for "x", so the respellings of "Maxim" keep it, and are dropped for
        // mixing scripts. A word in lower case is no name.
        assert!(["Maxim", "marina"].iter().all(|word| proposed(&SOURCE, NAMES, "", word).is_empty()));
    }
}
