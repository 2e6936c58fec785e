//! Titles and first names: the words whose translations the language model has seen before names.

use foldhash::HashSet;

use crate::morphology::WordTable;
use crate::ngrams::TargetWords;
use crate::store::array::Array;
use crate::text::{is_capitalised, tokens};

/// A translation with a smaller share may be an accident of alignment.
const LEAST_SHARE: f32 = 0.05;
/// Without bigrams, a translation with a capital is all the evidence there is.
const BY_CAPITAL_ALONE: f32 = 0.6;

/// For each word of the glossary, the share of the different words after it that are names.
pub fn learn(word_table: &WordTable, targets: &TargetWords) -> Array<f32> {
    let capitalised =
        targets.words().iter().filter(|word| is_capitalised(word) && word.contains(char::is_lowercase));
    let capitalised: HashSet<u32> = capitalised.map(TargetWords::word_key).collect();
    let of_target = |word: &str| {
        let (names, all) = targets
            .keys_after(word)
            .fold((0.0, 0.0), |(names, all), key| (names + f32::from(capitalised.contains(&key)), all + 1.0));
        if targets.pairs().is_empty() { BY_CAPITAL_ALONE } else { names / (all + 0.5) }
    };
    let starts_small = |row: &usize| {
        word_table
            .nth(*row)
            .translations
            .iter()
            .next()
            .is_some_and(|(phrase, _)| phrase.starts_with(char::is_lowercase))
    };
    let capitals: Vec<usize> =
        (0..word_table.len()).filter(|&row| word_table.nth(row).capital_share > 0.5).collect();
    // Where all nouns have a capital, so have titles, and "deutschen" leads to a noun though "German" leads to names.
    let has_capital_nouns = 2 * capitals.iter().copied().filter(starts_small).count() > capitals.len();
    let of_word = |row: usize| {
        if has_capital_nouns && word_table.nth(row).capital_share <= 0.5 {
            return 0.0;
        }
        let likely = word_table.nth(row).translations.iter().filter(|&(_, share)| share >= LEAST_SHARE);
        likely
            .filter_map(|(phrase, _)| tokens(phrase).next_back())
            .filter(|word| is_capitalised(word))
            .map(of_target)
            .fold(0.0, f32::max)
    };
    (0..word_table.len()).map(of_word).collect()
}
