//! Checks the words of a vector file for two things that would mislead training: rows that stand for no word
//! of a text, and an alphabetical order.

use crate::store::words::Words;
use crate::text::fold;

/// Capitals before a word's first slash or colon need at least this many bytes to be a namespace:
/// "ENTITY/Honey" has one, and "TCP/IP" has none.
const MIN_NAMESPACE_BYTES: usize = 5;
/// Up to this many evenly spaced words are sampled to judge the order. A list with fewer words is never taken
/// for alphabetical.
const ORDER_SAMPLE_SIZE: usize = 200;
/// A list is alphabetical if at least this percentage of the neighbouring pairs in the sample are in
/// ascending order, either as they are spelled or when folded. It is under 100 because tools sort by various
/// rules.
const MIN_ASCENDING_PERCENT: usize = 93;

/// Whether a row's word stands for a page, a class or a tagged lemma, and not for a word or a phrase of text.
/// Examples are "ENTITY/Honey", "__label__food", "honey|NOUN" and "honey_NN". Capitals after the last
/// underscore count as a tag only if the word has a small letter too, so "US_GDP" is no label.
pub fn is_non_word_label(word: &str) -> bool {
    let is_tag =
        |part: &str| part.len() > 1 && part.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    word.contains('|')
        || word.starts_with(['/', '_'])
        || word.ends_with('_')
        || word
            .split_once(['/', ':'])
            .is_some_and(|(prefix, _)| prefix.len() >= MIN_NAMESPACE_BYTES && is_tag(prefix))
        || word
            .rsplit_once('_')
            .is_some_and(|(_, suffix)| is_tag(suffix) && word.contains(char::is_lowercase))
}

/// Whether the words are sorted by the alphabet. They should be sorted by frequency, since training reads
/// only a file's first words, and takes a later word for a rarer one.
pub fn is_alphabetical(words: &Words) -> bool {
    if words.len() < ORDER_SAMPLE_SIZE {
        return false;
    }
    let sample: Vec<&str> = words.iter().step_by(words.len() / ORDER_SAMPLE_SIZE + 1).collect();
    let ascending =
        sample.windows(2).filter(|pair| pair[0] <= pair[1] || fold(pair[0]) <= fold(pair[1])).count();
    100 * ascending >= MIN_ASCENDING_PERCENT * (sample.len() - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_and_namespaces_mark_labels_but_abbreviations_do_not() {
        assert!(
            ["ENTITY/Honey", "__label__food", "honey|NOUN", "honey_NN"].into_iter().all(is_non_word_label)
        );
        assert!(!["honey", "New_York", "TCP/IP", "US_GDP"].into_iter().any(is_non_word_label));
    }

    #[test]
    fn only_a_long_ascending_list_is_alphabetical() {
        let words: Vec<String> = (100..900).map(|number| format!("w{number}")).collect();
        assert!(is_alphabetical(&words.iter().collect()));
        assert!(!is_alphabetical(&words.iter().rev().collect()));
        assert!(!is_alphabetical(&words.iter().take(50).collect()));
    }
}
