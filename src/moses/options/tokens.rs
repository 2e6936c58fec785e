//! A typed target in the system's own tokens.

use std::sync::LazyLock;

use regex::Regex;

use crate::lexicon::vocabulary::SystemVocabulary;
use crate::text::escape::unescape;
use crate::text::tokens;

/// A full stop is none, since it may end an abbreviation.
static ATTACHED_MARK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\(|[,;:!?)]$|\pL[,;]\pL").expect("a valid pattern"));
static ALTERNATIVES: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\pL/\pL").expect("a valid pattern"));

/// Without escapes. `None` for "boat, ship" or "bank (river)",
/// which may be a phrase, a list or a remark, unless the `source` has such marks too.
pub fn tokenised(source: &str, target: &str, vocabulary: &SystemVocabulary) -> Option<String> {
    let is_known = |word: &str| vocabulary.targets.words().find(word).is_some();
    let has_mark = |word: &str| {
        word.contains(char::is_alphanumeric)
            && (ATTACHED_MARK.is_match(word) || (ALTERNATIVES.is_match(word) && is_known("/")))
    };
    let mut words = Vec::new();
    for token in tokens(target) {
        let word = if is_known(token) { token.into() } else { unescape(token) };
        if is_known(&word) {
            words.push(word.into_owned());
        } else if has_mark(&word) && !source.contains(|mark| "(),;:!?/".contains(mark)) {
            return None;
        } else {
            let parted = apart_from_clitics(&word, is_known);
            words.push(if vocabulary.splits_hyphens() { with_split_hyphens(&parted) } else { parted });
        }
    }
    Some(words.join(" "))
}

/// A term is one phrase, whatever marks it has.
pub fn tokenised_term(target: &str, vocabulary: &SystemVocabulary) -> String {
    static MARK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"[()\[\]"“”„«»!?;%®™©¿¡]|[,:]\B|\B[,:]"#).expect("a valid pattern"));
    let targets = &vocabulary.targets;
    let is_known = |word: &str| targets.words().find(word).is_some();
    let apart = |token: &str| {
        let word = unescape(token).replace('’', "'");
        let spaced = if is_known(&word) {
            word
        } else {
            MARK.replace_all(&word, " $0 ").replace('/', if is_known("/") { " / " } else { "/" })
        };
        tokenised("()", &spaced, vocabulary).unwrap_or(spaced)
    };
    let words: Vec<String> = target.split_whitespace().map(apart).collect();
    let mut words: Vec<&str> = words.iter().flat_map(|word| tokens(word)).collect();
    // A sentence from a translation memory ends in a full stop, and an abbreviation has its own.
    if let [_, _, .., last] = words[..]
        && let Some(word) = last.strip_suffix('.').filter(|word| is_known(word) && !is_known(last))
    {
        words.pop();
        words.extend([word, "."]);
    }
    words.join(" ")
}

/// English keeps the apostrophe with what follows it, French with what precedes it.
fn apart_from_clitics(word: &str, is_known: impl Fn(&str) -> bool) -> String {
    /// As in "qu'l'on's"; no word has more.
    const MOST_CLITICS: usize = 3;
    let is_clitic = |part: &str| part.len() > 1 && part.contains('\'') && is_known(part);
    let (mut before, mut stem, mut after) = (Vec::new(), word, Vec::new());
    for _ in 0..MOST_CLITICS {
        let ends = stem.find('\'').into_iter().chain(stem.rfind('\''));
        let cuts = ends.flat_map(|at| [at, at + 1, stem.floor_char_boundary(at.saturating_sub(1))]);
        let mut parts =
            cuts.filter(|&at| at > 0 && at < stem.len() && !is_known(stem)).map(|at| stem.split_at(at));
        match parts.find(|(head, tail)| is_clitic(head) || is_clitic(tail)) {
            Some((head, tail)) if is_clitic(head) => (_, stem) = (before.push(head), tail),
            Some((head, tail)) => (_, stem) = (after.insert(0, tail), head),
            None => break,
        }
    }
    [before, vec![stem], after].concat().join(" ")
}

/// As `tokenizer.perl -a` writes them.
fn with_split_hyphens(phrase: &str) -> String {
    let is_inner = |at: usize| {
        phrase[..at].ends_with(char::is_alphanumeric) && phrase[at + 1..].starts_with(char::is_alphanumeric)
    };
    let piece = |(at, letter): (usize, char)| {
        if letter == '-' && is_inner(at) { " @-@ ".to_owned() } else { letter.to_string() }
    };
    phrase.char_indices().map(piece).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ngrams::TargetWords;

    #[test]
    fn a_term_keeps_its_capitals_and_parts_from_its_punctuation() {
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
        assert_eq!(tokenised("Haus-Hund!", "house Hund!", &vocabulary).unwrap(), "house Hund!");
    }
}
