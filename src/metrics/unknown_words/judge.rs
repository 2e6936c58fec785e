//! Finds out which option a translation used for each unknown word, and which options are right.
//!
//! The input is plain text without word alignments, so both answers come from looking for the
//! options' words in the sentence. Say the lexicon offers "apple tree" and "orchard" for "Apfelbaum".
//! If the translation has "orchard" and the reference "apple tree", then the second option was
//! chosen, but only the first is right.

use foldhash::{HashMap, HashSet};

use super::JudgedOccurrence;
use crate::language::StopWords;
use crate::lexicon::{Lexicon, Origin, TableOption};
use crate::metrics::text::Text;
use crate::text::escape::unescape;
use crate::text::tokens;

/// Checks the unknown words of one source text against its references. All texts must have the same number of
/// lines.
pub struct Judge<'a> {
    pub source: &'a Text,
    pub references: &'a [Text],
    /// Whether the source, the references and the translation, in this order, are raw text: not
    /// tokenised, so that punctuation is attached to the words.
    pub is_raw: [bool; 3],
    /// The target language's function words.
    pub stop_words: &'a StopWords,
}

impl Judge<'_> {
    /// Judges each word of the source that the `lexicon` has an entry for, in the order of the text. The
    /// lexicon should therefore have only unknown words. An option is right if any one reference has its
    /// words.
    pub fn occurrences(&self, lexicon: &Lexicon, translation: &Text) -> Vec<JudgedOccurrence> {
        let [is_source_raw, is_reference_raw, is_translation_raw] = self.is_raw;
        let target_words: HashSet<&str> =
            lexicon.entries.values().flatten().flat_map(|option| tokens(&option.target)).collect();
        let is_target_word = |word: &str| target_words.contains(word);
        let is_source_word = |word: &str| lexicon.entries.contains_key(word);

        let mut occurrences = Vec::new();
        for (line, sentence) in self.source.lines.iter().enumerate() {
            let mut references: Vec<HashSet<String>> = Vec::new();
            for reference in self.references {
                let words = plain_words(&reference.lines[line], is_reference_raw, &is_target_word);
                references.push(words.into_iter().collect());
            }
            let is_right = |target: &str| references.iter().any(|words| self.has_words_of(words, target));
            let mut unclaimed = UnclaimedPhrases::new(plain_words(
                &translation.lines[line],
                is_translation_raw,
                &is_target_word,
            ));

            for word in plain_words(sentence, is_source_raw, &is_source_word) {
                let Some(listed) = lexicon.entries.get(&word) else { continue };
                let options = options_with_copy(&word, listed);
                let chosen = unclaimed.claim_option(&options);
                let mut judged_options = Vec::new();
                for option in options {
                    let is_option_right = is_right(&option.target);
                    judged_options.push((option, is_option_right));
                }
                let is_copy_right = is_right(&word);
                occurrences.push(JudgedOccurrence {
                    line,
                    word,
                    options: judged_options,
                    chosen,
                    is_copy_right,
                });
            }
        }
        occurrences
    }

    /// Whether the words of a `reference` sentence include all words of the phrase, in any order but in the
    /// same case. The phrase's function words may be missing, unless it has no other words.
    fn has_words_of(&self, reference: &HashSet<String>, phrase: &str) -> bool {
        let has_content_word = tokens(phrase).any(|word| !self.stop_words.contains(word));
        let may_be_missing = |word: &str| has_content_word && self.stop_words.contains(word);
        tokens(phrase).any(|word| reference.contains(word))
            && tokens(phrase).all(|word| reference.contains(word) || may_be_missing(word))
    }
}

/// The `listed` options that are not withheld, and the word's copy if it is not among them.
fn options_with_copy(word: &str, listed: &[TableOption]) -> Vec<TableOption> {
    let mut options: Vec<TableOption> =
        listed.iter().filter(|option| !option.is_withheld()).cloned().collect();
    if !options.iter().any(|option| option.target == word) {
        let unused_score = 0.0;
        options.push(TableOption::new(word, unused_score, Origin::Copy));
    }
    options
}

/// Splits a line into plain words, without escapes and factors. A token keeps its `|` if it starts with one
/// or if the lexicon has the whole token, since that is then no separator of factors. Each word of a raw line
/// is also spelled as [`spelling_in_lexicon`] says, which usually frees it of its punctuation.
fn plain_words(line: &str, is_raw: bool, is_in_lexicon: &dyn Fn(&str) -> bool) -> Vec<String> {
    let mut words = Vec::new();
    for token in tokens(line) {
        let first_factor = token.split('|').next().unwrap_or(token);
        let stays_whole = first_factor.is_empty() || is_in_lexicon(token);
        let word = unescape(if stays_whole { token } else { first_factor });
        if !is_raw {
            words.push(word.into_owned());
            continue;
        }

        let spelling = spelling_in_lexicon(&word, words.is_empty(), is_in_lexicon);
        words.push(spelling.clone());
        // A symbol that was cut off, such as "€", may be an unknown word itself.
        for mark in word.matches(is_mark) {
            if !spelling.contains(mark) && is_in_lexicon(mark) {
                words.push(mark.to_owned());
            }
        }
    }
    words
}

/// Tries the ways in which a tokeniser and a truecaser may have changed a raw word, and returns the
/// first result that the lexicon has. Failing that, it returns the word without its outer punctuation.
fn spelling_in_lexicon(word: &str, starts_sentence: bool, is_in_lexicon: &dyn Fn(&str) -> bool) -> String {
    let bare = word.trim_matches(is_mark);
    // A tokeniser leaves the full stop on an abbreviation.
    let with_full_stop =
        word.trim_start_matches(is_mark).trim_end_matches(|character| character != '.' && is_mark(character));
    // The longest part between apostrophes: "l'avion" gives "avion".
    let without_clitic = bare.split(['\'', '’']).max_by_key(|part| part.len()).unwrap_or(bare);
    // A truecaser changes only a sentence's first word. The empty string matches nothing.
    let lower_case = if starts_sentence { bare.to_lowercase() } else { String::new() };

    let spellings = [word, with_full_stop, bare, without_clitic, &lower_case];
    spellings.into_iter().find(|spelling| is_in_lexicon(spelling)).unwrap_or(bare).to_owned()
}

/// Whether the character is neither a letter nor a digit, such as punctuation or a symbol.
fn is_mark(character: char) -> bool {
    !character.is_alphanumeric()
}

/// The phrases of one translated sentence that no unknown word has been credited with yet. Two unknown words
/// with the same option cannot both claim a single occurrence of it. Each phrase is counted by itself, so
/// claiming "apple tree" leaves "tree" unclaimed.
struct UnclaimedPhrases {
    words: Vec<String>,
    /// For each phrase length that was asked for, the number of unclaimed occurrences of each phrase.
    counts_by_length: HashMap<usize, HashMap<String, usize>>,
}

impl UnclaimedPhrases {
    fn new(words: Vec<String>) -> Self {
        Self { words, counts_by_length: HashMap::default() }
    }

    /// Guesses which of the `options` the decoder used, claims its phrase, and returns its index. Returns
    /// `None` if no option has an unclaimed occurrence. Of those that have, a one-word copy wins, since an
    /// unknown word is hardly there for another reason. Then the one with most words wins, since it may
    /// contain a shorter one, and then the first.
    fn claim_option(&mut self, options: &[TableOption]) -> Option<usize> {
        let mut best = None;
        for (index, option) in options.iter().enumerate() {
            let is_shown = self.unclaimed_count(&option.target).is_some_and(|count| *count > 0);
            let length = tokens(&option.target).count();
            let priority = (option.is_copy() && length == 1, length);
            if is_shown && best.is_none_or(|(_, best_priority)| priority > best_priority) {
                best = Some((index, priority));
            }
        }
        let (index, _) = best?;
        *self.unclaimed_count(&options[index].target)? -= 1;
        Some(index)
    }

    /// The number of the phrase's unclaimed occurrences, or `None` if the sentence lacks the phrase.
    fn unclaimed_count(&mut self, phrase: &str) -> Option<&mut usize> {
        let length = tokens(phrase).count().max(1);
        let counts = self.counts_by_length.entry(length).or_insert_with(|| {
            let mut counts = HashMap::default();
            for words in self.words.windows(length) {
                *counts.entry(words.join(" ")).or_default() += 1;
            }
            counts
        });
        counts.get_mut(phrase)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_occurrence_claims_one_phrase_of_the_translation() {
        let text = |line: &str| Text { name: String::new(), lines: vec![line.into()] };
        let options = ["apple tree", "orchard"].map(|target| TableOption::stated(target, Origin::Lexicon));
        let lexicon = Lexicon { entries: [("Apfelbaum".to_owned(), options.to_vec())].into() };
        let judge = Judge {
            source: &text("Apfelbaum , Apfelbaum , Apfelbaum"),
            references: &[text("An apple tree.")],
            is_raw: [false, true, false],
            stop_words: &StopWords::default(),
        };

        let occurrences = judge.occurrences(&lexicon, &text("orchard , apple tree"));
        // Each result is the index of the chosen option, and whether that option is right.
        let results: Vec<_> = occurrences.iter().map(|word| (word.chosen, word.is_right())).collect();
        // The first occurrence claims the longer option, "apple tree", wherever that stands, and the
        // reference has it. The second claims "orchard", and nothing is left for the third.
        assert_eq!(results, [(Some(0), true), (Some(1), false), (None, false)]);
    }
}
