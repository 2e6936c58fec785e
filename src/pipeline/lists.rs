//! The user's own lexicon and words to keep, as people type them.

use std::path::Path;
use std::sync::LazyLock;

use foldhash::HashSet;
use regex::Regex;

use super::find::Findings;
use crate::error::{Result, quoted};
use crate::io::sheet::Sheet;
use crate::lexicon::{Candidate, Lexicon};
use crate::moses::escape::unescape;
use crate::text::{counted, fold, tokens};
use crate::unknowns::Unknown;
use crate::vocabulary::TargetWords;
use crate::words::Words;

/// A full stop is none, since it may end an abbreviation.
static ATTACHED_MARK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\(|[,;:!?)]$|\pL[,;]\pL").expect("a valid pattern"));
static ALTERNATIVES: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\pL/\pL").expect("a valid pattern"));

/// Every word of a file, or of the column that its header names; folded and without escapes.
pub fn read_keep_list(path: &Path) -> Result<HashSet<String>> {
    let sheet = Sheet::open(path)?;
    let (skipped, taken) = if sheet.header.is_some() { (sheet.word_column(), 1) } else { (0, usize::MAX) };
    let cells = sheet.rows.iter().flat_map(|row| row.cells.iter().skip(skipped).take(taken));
    let words: Vec<_> = cells.flat_map(|cell| cell.lines()).flat_map(tokens).map(unescape).collect();
    // A comma may part two words, or belong to one.
    let readings = words.iter().flat_map(|word| word.split([',', ';']).chain([&**word]));
    Ok(readings.map(|word| fold(word).into_owned()).collect())
}

/// `sources` are the lexicon's. One that was pasted from `oov` still has its escapes.
pub fn rows_for<'a>(unknown: &Unknown, lexicon: &'a Lexicon, sources: &Words) -> Option<&'a [Candidate]> {
    let row = sources.find(&unknown.word).or_else(|| sources.find(&unknown.token))?;
    Some(&lexicon.entries[sources.get(row)])
}

/// A target in the system's own tokens, without escapes. `None` for "boat, ship" or "bank (river)",
/// which may be a phrase, a list or a remark, unless the `source` has such marks too.
pub fn tokenised(source: &str, target: &str, targets: &TargetWords) -> Option<String> {
    let is_known = |word: &str| targets.words().find(word).is_some();
    let has_mark = |word: &str| {
        word.contains(char::is_alphanumeric)
            && (ATTACHED_MARK.is_match(word) || (ALTERNATIVES.is_match(word) && is_known("/")))
    };
    let tokenised_word = |word: &str| {
        if is_known(word) {
            return Some(word.to_owned());
        }
        let word = unescape(word);
        if has_mark(&word) && !is_known(&word) && !source.contains(|mark| "(),;:!?/".contains(mark)) {
            return None;
        }
        // English keeps the apostrophe with what follows it, French with what precedes it.
        let is_clitic = |part: &str| part.len() > 1 && part.contains('\'') && is_known(part);
        let cuts = word.match_indices('\'').flat_map(|(at, _)| [at, at + 1]);
        let mut parts = cuts.filter(|&at| at > 0 && at < word.len()).map(|at| word.split_at(at));
        match parts.find(|(head, tail)| !is_known(&word) && (is_clitic(head) || is_clitic(tail))) {
            Some((head, tail)) => tokenised(source, &format!("{head} {tail}"), targets),
            None => Some(word.to_string()),
        }
    };
    Some(tokens(target).map(tokenised_word).collect::<Option<Vec<_>>>()?.join(" "))
}

/// Why rows of the lexicon have no effect, where the user would not expect that.
pub fn unused_rows(lexicon: &Lexicon, findings: &Findings) -> Vec<String> {
    let (unknowns, vocabulary) = (&findings.unknowns, &findings.survey.vocabulary);
    let sources: Words = lexicon.entries.keys().collect();
    let used = unknowns.iter().filter_map(|unknown| Some((unknown, rows_for(unknown, lexicon, &sources)?)));
    let mut causes = Vec::new();

    let unclear = used.clone().flat_map(|(unknown, rows)| {
        let others = rows.iter().map(|row| &row.target).filter(|&target| *target != unknown.word);
        others.filter(|target| tokenised(&unknown.word, target, &vocabulary.targets).is_none())
    });
    causes.extend(unclear.clone().next().map(|first| {
        format!(
            "left out {} of the lexicon with a mark attached to a word, such as {}: give each translation a row of its own, with spaces around its punctuation",
            counted(unclear.count(), "target"),
            quoted(first)
        )
    }));

    let is_served = |source: &&String| source.contains(' ') || vocabulary.sources.exact(source).is_some();
    let served = lexicon.entries.keys().filter(is_served);
    causes.extend(served.clone().next().map(|first| {
        format!(
            "phrases and known words get no new entries; the lexicon has {}, such as {}",
            served.count(),
            quoted(first)
        )
    }));

    if !unknowns.is_empty() && used.count() == 0 {
        let targets: Words = lexicon.entries.values().flatten().map(|row| &row.target).collect();
        causes.push(if unknowns.iter().any(|unknown| targets.find(&unknown.word).is_some()) {
            "the lexicon has unknown words only among its targets: its columns seem swapped".to_owned()
        } else {
            "the lexicon has no row for any of the unknown words".to_owned()
        });
    }
    causes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_targets_become_the_systems_tokens() {
        let targets = TargetWords::from_counts(tokens("dog 's l' it's :-) x) /").map(|word| (word, 1.0)));
        for (typed, expected) in [
            ("dog's l'eau", Some("dog 's l' eau")),
            ("it's O'Hare 1,5 , x)", Some("it's O'Hare 1,5 , x)")),
            ("&quot; dog&apos;s R&amp;D", Some("\" dog 's R&D")),
            ("boat, ship", None),
            ("boat,ship", None),
            ("boat/ship", None),
            ("bank (river)", None),
        ] {
            assert_eq!(tokenised("Wort", typed, &targets).as_deref(), expected, "{typed}");
        }
        assert_eq!(tokenised("Haus-Hund!", "house Hund!", &targets).unwrap(), "house Hund!");
    }
}
