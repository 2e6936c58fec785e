//! Finds the source words that announce a name, such as titles and first names.
//!
//! There is no source language model, so the target's stands in. "Herr" is translated as "Mr", and most words
//! that the language model has seen after "Mr" are names: they start with a capital, and have a small letter
//! too. That share is the *name cue* of "Herr".

use foldhash::HashSet;

use crate::morphology::{WordEntry, WordTable};
use crate::ngrams::TargetWords;
use crate::store::array::Array;
use crate::text::{is_capitalised, tokens};

/// A translation with a smaller probability is ignored, since it may be an accident of alignment.
const LEAST_SHARE: f32 = 0.05;
/// If the language model has no bigrams, this stands in for the share of names after any target word.
const CUE_WITHOUT_BIGRAMS: f32 = 0.6;
/// Smoothing: every target word is taken to have this many more followers that are not names.
const UNSEEN_FOLLOWERS: f32 = 0.5;

/// Returns the name cue of each row of the word table, from 0 to 1. Of a word's likely translations, those
/// count whose last word is capitalised, and the cue is the highest share of names after such a last word. It
/// is 0 if there is none.
pub fn learn_name_cues(word_table: &WordTable, targets: &TargetWords) -> Array<f32> {
    let names =
        targets.words().iter().filter(|word| is_capitalised(word) && word.contains(char::is_lowercase));
    // The language model's bigrams hold words only as hashes, which are called keys.
    let name_keys: HashSet<u32> = names.map(TargetWords::word_key).collect();
    let capitalises_nouns = capitalises_nouns(word_table);

    let cue = |entry: WordEntry<'_>| {
        // In a language that capitalises nouns, titles have a capital too, so a word in lower case is none.
        // Otherwise "deutschen" would get the high cue of "German", although the capitalised words after it
        // are just nouns.
        if capitalises_nouns && !is_mostly_capitalised(&entry) {
            return 0.0;
        }
        let likely = entry.translations.iter().filter(|&(_, share)| share >= LEAST_SHARE);
        let last_words = likely.filter_map(|(phrase, _)| tokens(phrase).next_back());
        let capitalised = last_words.filter(|word| is_capitalised(word));
        capitalised.map(|word| share_of_names_after(word, &name_keys, targets)).fold(0.0, f32::max)
    };
    word_table.entries().map(cue).collect()
}

/// Returns the share of names among the different words that the language model has seen after a target word.
fn share_of_names_after(word: &str, name_keys: &HashSet<u32>, targets: &TargetWords) -> f32 {
    if targets.pairs().is_empty() {
        return CUE_WITHOUT_BIGRAMS;
    }
    let mut names = 0.0;
    let mut followers = 0.0;
    for key in targets.keys_after(word) {
        names += f32::from(name_keys.contains(&key));
        followers += 1.0;
    }
    names / (followers + UNSEEN_FOLLOWERS)
}

/// Tells whether most capitalised source words have a best translation in lower case, as in German.
fn capitalises_nouns(word_table: &WordTable) -> bool {
    let mut capitalised = 0;
    let mut translated_in_lower_case = 0;
    for entry in word_table.entries().filter(is_mostly_capitalised) {
        let best = entry.translations.iter().next();
        capitalised += 1;
        translated_in_lower_case +=
            usize::from(best.is_some_and(|(phrase, _)| phrase.starts_with(char::is_lowercase)));
    }
    2 * translated_in_lower_case > capitalised
}

/// Tells whether most occurrences of the source word start with a capital.
fn is_mostly_capitalised(entry: &WordEntry<'_>) -> bool {
    entry.capital_share > 0.5
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::testing::vocabulary;

    #[test]
    fn a_title_is_mostly_followed_by_names() {
        // The arguments are the table's pairs, and further words of the language model.
        let vocabulary = vocabulary("Herr=Mr Haus=house Baum=tree deutschen=German", "Smith Jones said");
        let bigrams = [("Mr", "Smith"), ("Mr", "Jones"), ("Mr", "said"), ("German", "Smith")];
        let bigrams = bigrams.map(|(first, second)| (TargetWords::pair_key(first, second), -1.0));
        let targets = vocabulary.targets.clone().with_pairs(bigrams.into());

        // The word table's rows are alphabetical: "baum", "deutschen", "haus" and "herr". "tree" and "house"
        // have no capital. "deutschen" is in lower case, although this table capitalises nouns. Two of the
        // three words after "Mr" are names, and smoothing adds 0.5 to the three.
        assert_eq!(learn_name_cues(&WordTable::new(&vocabulary), &targets)[..], [0.0, 0.0, 0.0, 2.0 / 3.5]);
    }
}
