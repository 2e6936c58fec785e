//! Tokenises a target that a user or a dictionary has typed, as the system's own text was tokenised.
//!
//! lexfill does not know which tokeniser was used, so it goes by the system's vocabulary. If the target side
//! has the token "'s", then "dog's" becomes "dog 's". If either side has "@-@", hyphens are split as
//! `tokenizer.perl -a` splits them. The system *knows* a word that its target side has whole, in upper or
//! lower case. Such a word is never split. The results are plain text, without Moses' escapes.

use std::sync::LazyLock;

use regex::Regex;

use crate::lexicon::vocabulary::SystemVocabulary;
use crate::text::escape::unescape;
use crate::text::tokens;

/// At most this many clitics are split off a word. A clitic is a short word with an apostrophe, such as "l'"
/// or "'s".
const MOST_CLITICS: usize = 3;

/// Punctuation that is attached to a word: "(" at its start, one of `,;:!?)` at its end, or a comma or a
/// semicolon between two letters. The pattern does not match a full stop, since it may end an abbreviation.
static ATTACHED_MARK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\(|[,;:!?)]$|\pL[,;]\pL").expect("a valid pattern"));
/// Two words with a slash between them, as in "boat/ship".
static ALTERNATIVES: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\pL/\pL").expect("a valid pattern"));
/// Punctuation that a tokeniser makes a token of its own. A comma or a colon between two letters or digits,
/// as in "1,5", does not match.
static SEPARATE_MARK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"[()\[\]"“”„«»!?;%®™©¿¡]|[,:]\B|\B[,:]"#).expect("a valid pattern"));

/// Tokenises a translation of `source`.
///
/// Returns `None` for one such as "boat, ship" or "bank (river)", which may be a phrase, a list or a remark.
/// The sign of that is a token that the system does not know, and that has a letter or a digit and an
/// [`ATTACHED_MARK`]. A slash between letters counts as such a mark if the system has the token "/". No
/// translation is refused if `source` itself has any of `(),;:!?/`.
pub fn tokenised(source: &str, target: &str, vocabulary: &SystemVocabulary) -> Option<String> {
    let is_known = |word: &str| vocabulary.targets.words().find(word).is_some();
    let is_ambiguous = |token: &str| {
        let word = unescape(token);
        let has_mark = ATTACHED_MARK.is_match(&word) || (ALTERNATIVES.is_match(&word) && is_known("/"));
        has_mark && word.contains(char::is_alphanumeric) && !is_known(&word)
    };
    let source_has_marks = source.contains(|mark| "(),;:!?/".contains(mark));
    if !source_has_marks && tokens(target).any(|token| !is_known(token) && is_ambiguous(token)) {
        return None;
    }
    Some(split_clitics_and_hyphens(target, vocabulary))
}

/// Tokenises a term's target. That is one phrase whatever punctuation it has, so it is never refused. Each ’
/// becomes a straight apostrophe. A word that the system does not know then has every [`SEPARATE_MARK`] split
/// off, and its slashes too if the system has the token "/".
pub fn tokenised_term(target: &str, vocabulary: &SystemVocabulary) -> String {
    let is_known = |word: &str| vocabulary.targets.words().find(word).is_some();
    let slash = if is_known("/") { " / " } else { "/" };
    let mut phrases = Vec::new();
    for typed_word in target.split_whitespace() {
        let mut word = unescape(typed_word).replace('’', "'");
        if !is_known(&word) {
            word = SEPARATE_MARK.replace_all(&word, " $0 ").replace('/', slash);
        }
        phrases.push(split_clitics_and_hyphens(&word, vocabulary));
    }

    // A sentence from a translation memory ends in a full stop, which is a token. It is split off a target of
    // three or more tokens, if the system knows the last one only without it. So a known "etc." stays whole.
    let mut words: Vec<&str> = phrases.iter().flat_map(|phrase| tokens(phrase)).collect();
    if let [_, _, .., last] = words[..]
        && let Some(word) = last.strip_suffix('.').filter(|word| is_known(word) && !is_known(last))
    {
        words.pop();
        words.extend([word, "."]);
    }
    words.join(" ")
}

/// Undoes Moses' escapes in those words of a phrase that the system does not know. If it still does not know
/// a word, the word's clitics are split off, and its hyphens too if the system's text has them split.
fn split_clitics_and_hyphens(phrase: &str, vocabulary: &SystemVocabulary) -> String {
    let is_known = |word: &str| vocabulary.targets.words().find(word).is_some();
    let mut words = Vec::new();
    for token in tokens(phrase) {
        let word = if is_known(token) { token.into() } else { unescape(token) };
        if is_known(&word) {
            words.push(word.into_owned());
        } else if vocabulary.splits_hyphens() {
            words.push(split_hyphens(&split_clitics(&word, &is_known)));
        } else {
            words.push(split_clitics(&word, &is_known));
        }
    }
    words.join(" ")
}

/// Splits off the clitics that the system has as tokens, one at a time, until the system knows what is left.
/// English keeps the apostrophe with what follows it ("dog 's", "do n't"), and French with what precedes it
/// ("l' eau").
fn split_clitics(word: &str, is_known: &dyn Fn(&str) -> bool) -> String {
    let is_clitic = |part: &str| part.len() > 1 && part.contains('\'') && is_known(part);
    let mut leading = Vec::new();
    let mut trailing = Vec::new();
    let mut stem = word;
    for _ in 0..MOST_CLITICS {
        if is_known(stem) {
            break;
        }
        // A cut may lie before the first or the last apostrophe, after it, or one letter before it.
        let apostrophes = stem.find('\'').into_iter().chain(stem.rfind('\''));
        let cuts = apostrophes
            .flat_map(|index| [index, index + 1, stem.floor_char_boundary(index.saturating_sub(1))]);
        let mut splits = cuts.filter(|&cut| cut > 0 && cut < stem.len()).map(|cut| stem.split_at(cut));
        let Some((head, tail)) = splits.find(|(head, tail)| is_clitic(head) || is_clitic(tail)) else {
            break;
        };
        if is_clitic(head) {
            leading.push(head);
            stem = tail;
        } else {
            trailing.insert(0, tail);
            stem = head;
        }
    }
    [leading, vec![stem], trailing].concat().join(" ")
}

/// Writes each hyphen between two letters or digits as the token "@-@".
fn split_hyphens(phrase: &str) -> String {
    let mut split = String::new();
    for (index, character) in phrase.char_indices() {
        let is_inner_hyphen = character == '-'
            && phrase[..index].ends_with(char::is_alphanumeric)
            && phrase[index + 1..].starts_with(char::is_alphanumeric);
        if is_inner_hyphen {
            split.push_str(" @-@ ");
        } else {
            split.push(character);
        }
    }
    split
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ngrams::TargetWords;

    #[test]
    fn a_term_keeps_its_capitals_and_its_punctuation_is_split_off() {
        let targets = TargetWords::from_counts(tokens("hard disk is full etc.").map(|word| (word, 1.0)));
        let vocabulary = SystemVocabulary { targets, ..Default::default() };
        let typed = ["Hard disk", "disk (hard)", "The disk is full.", "hard disk etc."];
        assert_eq!(
            typed.map(|target| tokenised_term(target, &vocabulary)),
            ["Hard disk", "disk ( hard )", "The disk is full .", "hard disk etc."]
        );
    }

    #[test]
    fn typed_targets_become_the_systems_tokens() {
        let targets = TargetWords::from_counts(tokens("dog 's l' it's :-) x) / @-@").map(|word| (word, 1.0)));
        let vocabulary = SystemVocabulary { targets, ..Default::default() };
        for (typed, expected) in [
            ("dog's l'eau l'eau's", Some("dog 's l' eau l' eau 's")),
            // "it's" and "x)" are known whole, "O'Hare" has no known clitic, and neither comma is attached to
            // a word.
            ("it's O'Hare 1,5 , x)", Some("it's O'Hare 1,5 , x)")),
            ("&quot; dog&apos;s R&amp;D", Some("\" dog 's R&D")),
            ("brother-in-law -5", Some("brother @-@ in @-@ law -5")),
            ("boat, ship", None),
            ("boat,ship", None),
            ("boat/ship", None),
            ("bank (river)", None),
        ] {
            assert_eq!(tokenised("Wort", typed, &vocabulary).as_deref(), expected, "{typed}");
        }
        // The source has an exclamation mark too, so the target is not refused.
        assert_eq!(tokenised("Haus-Hund!", "house Hund!", &vocabulary).unwrap(), "house Hund!");
    }
}
