//! Splits a line of input into the words that Moses looks up.
//!
//! That depends on the ini: tokens may have factors, and the line may have markup. With the usual settings,
//! `<seg id="3"> das|ART Haus </seg>` has the words `das` and `Haus`. Words are returned as slices of the
//! line, so that markup can later be put around them.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::error::Result;
use crate::io::{Blocks, Codec, Input, is_rereadable};
use crate::progress::Progress;
use crate::text::tokens;

/// Matches a line in a `<seg>` wrapper, which Moses removes, and captures the text inside.
static SEGMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)^<seg(?: [^>]*)?>(.*)</seg>$").expect("a valid pattern"));

/// How a system's input is written: its encoding, its factors and its markup.
#[derive(Clone, Debug)]
pub struct InputSyntax {
    pub codec: Codec,
    /// What separates a token's factors; empty if tokens have none.
    pub factor_delimiter: String,
    /// How many of a token's first factors the table looks at. It is at least 1.
    pub source_factors: usize,
    /// What opens and closes a tag, such as `<` and `>`. It is `None` if the decoder reads no markup, so that
    /// tags are ordinary text.
    pub brackets: Option<[String; 2]>,
    /// Whether the decoder uses the translations in tags. Otherwise it only removes the tags.
    pub obeys_tags: bool,
}

impl Default for InputSyntax {
    fn default() -> Self {
        Self {
            codec: Codec::default(),
            factor_delimiter: "|".into(),
            source_factors: 1,
            brackets: None,
            obeys_tags: false,
        }
    }
}

impl InputSyntax {
    /// Visits each line of a text, decoded from the system's encoding, and without any byte-order mark at the
    /// file's start. It fails if the text is plainly in another encoding.
    pub fn for_each_line(
        &self,
        path: &Path,
        progress: &dyn Progress,
        mut visit: impl FnMut(&str) + Send,
    ) -> Result<()> {
        Blocks::new(Input::open_text(path)?).for_each(progress, |block| {
            self.codec.check(block, path)?;
            for (_, line) in block.lines() {
                visit(&self.codec.decode(line));
            }
            Ok(())
        })
    }

    pub fn read_lines(&self, path: &Path, progress: &dyn Progress) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        self.for_each_line(path, progress, |line| lines.push(line.to_owned()))?;
        Ok(lines)
    }

    /// The words that need a translation: [`Self::all_words`] without those that a tag translates, provided
    /// that the decoder obeys tags.
    pub fn words<'a>(&self, line: &'a str) -> Vec<&'a str> {
        self.words_of(line, self.obeys_tags)
    }

    /// Splits [`Self::words`] into runs of adjacent words. Each word that is left out because a tag
    /// translates it ends a run, so a run may be empty.
    pub fn runs_of_words<'a>(&self, line: &'a str) -> Vec<Vec<&'a str>> {
        let words = self.words(line);
        if !self.obeys_tags {
            return vec![words];
        }
        let mut wanted = words.into_iter().peekable();
        let mut runs = vec![Vec::new()];
        for word in self.all_words(line) {
            // Both lists are slices of the line, so their addresses tell two occurrences of one word apart.
            match (wanted.next_if(|next| std::ptr::eq(*next, word)), runs.last_mut()) {
                (Some(word), Some(run)) => run.push(word),
                _ => runs.push(Vec::new()),
            }
        }
        runs
    }

    /// The words that Moses looks up, as slices of the line: without a `<seg>` wrapper, tags, Moses' empty
    /// word `*EPS*`, and the factors that the table does not look at.
    pub fn all_words<'a>(&self, line: &'a str) -> Vec<&'a str> {
        self.words_of(line, false)
    }

    /// If the file starts with a byte-order mark, this returns its first word, read as UTF-8. The word
    /// includes the mark, which Moses takes for a letter. Any other file gives `None`, and so does a pipe,
    /// since peeking would consume its start.
    pub fn first_token_with_bom(&self, path: &Path) -> Result<Option<String>> {
        const PEEKED_BYTES: usize = 1024;
        if !is_rereadable(path) {
            return Ok(None);
        }
        // Unlike `open_text`, `open` keeps the mark.
        let start = Input::open(path)?.peek(PEEKED_BYTES)?;
        if encoding_rs::Encoding::for_bom(&start).is_none() {
            return Ok(None);
        }
        let text = String::from_utf8_lossy(&start);
        let first_line = text.lines().next().unwrap_or_default();
        Ok(self.all_words(first_line).first().map(|&token| token.to_owned()))
    }

    /// [`Self::all_words`] or, with `hides_translated`, only those outside the tags that have a translation.
    fn words_of<'a>(&self, line: &'a str, hides_translated: bool) -> Vec<&'a str> {
        let mut line = line.trim_ascii();
        if line.starts_with('<')
            && let Some(inner) = SEGMENT.captures(line).and_then(|segment| segment.get(1))
        {
            line = inner.as_str();
        }
        let tokens = self.text_between_tags(line, hides_translated).into_iter().flat_map(tokens);
        tokens
            .map(|token| self.factors(token, self.source_factors))
            .filter(|word| !word.is_empty() && *word != "*EPS*")
            .collect()
    }

    /// A token's first `count` factors, or the whole token if it has no more. `count` must be at least 1.
    pub fn factors<'a>(&self, token: &'a str, count: usize) -> &'a str {
        // Few tokens have factors, and a search for a string is slow to set up. So the delimiter's first byte
        // is looked for first.
        if !self.factor_delimiter.bytes().next().is_some_and(|first| token.bytes().any(|byte| byte == first))
        {
            return token;
        }
        token.match_indices(&self.factor_delimiter).nth(count - 1).map_or(token, |(end, _)| &token[..end])
    }

    /// Each token of a phrase with its first `count` factors.
    pub fn phrase_factors(&self, phrase: &str, count: usize) -> String {
        // This is the usual case, in which no token has a factor to lose.
        if self.factors(phrase, 1).len() == phrase.len() {
            return phrase.to_owned();
        }
        phrase.split(' ').map(|token| self.factors(token, count)).collect::<Vec<_>>().join(" ")
    }

    /// Turns tokens into plain words: the first factor of each, without escapes.
    pub fn plain(&self, phrase: &str) -> String {
        crate::text::escape::unescape(&self.phrase_factors(phrase, 1)).into_owned()
    }

    /// Gives each word of a phrase without factors `count` factors, of which the word itself is the first.
    /// The added ones are UNK, as for a word that Moses copies.
    pub fn with_factors(&self, phrase: &str, count: usize) -> String {
        let mut factored = String::with_capacity(phrase.len());
        for word in tokens(phrase) {
            if !factored.is_empty() {
                factored.push(' ');
            }
            factored.push_str(word);
            for _ in 1..count {
                factored.extend([&self.factor_delimiter, "UNK"]);
            }
        }
        factored
    }

    /// The pieces of a line that are not tags. Brackets make a tag only if their content starts with an ASCII
    /// letter or a slash. With `hides_translated`, the text between a tag that has a translation and its
    /// closing tag is left out too, up to the line's last tag if it is never closed.
    fn text_between_tags<'a>(&self, mut line: &'a str, hides_translated: bool) -> Vec<&'a str> {
        let Some([open, close]) = &self.brackets else { return vec![line] };
        let mut pieces = Vec::new();
        // How many tags are open, counting from the outermost one with a translation.
        let mut translated_depth = 0_usize;
        while let Some((text, after_open)) = line.split_once(open)
            && let Some((tag, rest)) = after_open.split_once(close)
        {
            let is_shown = translated_depth == 0 || !hides_translated;
            if is_shown {
                pieces.push(text);
            }
            if tag.starts_with('/') {
                translated_depth = translated_depth.saturating_sub(1);
            } else if tag.starts_with(|first: char| first.is_ascii_alphabetic()) {
                // `english` is Moses' older name for the attribute `translation`.
                let is_translated =
                    translated_depth > 0 || tag.contains("translation=") || tag.contains("english=");
                if is_translated && !tag.ends_with('/') {
                    translated_depth += 1;
                }
            } else if is_shown {
                // To Moses, "< 3 >" is text like any other, and its brackets are words.
                pieces.push(&line[text.len()..line.len() - rest.len()]);
            }
            line = rest;
        }
        pieces.push(line);
        pieces
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrappers_and_factors_are_no_words() {
        for line in ["<seg id=\"3\"> das|ART *EPS* Haus </seg>", "<seg>das Haus</seg>", "das\tHaus\r"] {
            assert_eq!(InputSyntax::default().words(line), ["das", "Haus"], "{line}");
        }
        assert_eq!(
            InputSyntax { source_factors: 2, factor_delimiter: "++".into(), ..InputSyntax::default() }
                .words("a++b++c a|b"),
            ["a++b", "a|b"]
        );
    }

    #[test]
    fn markup_hides_the_words_that_it_translates() {
        let syntax = InputSyntax {
            brackets: Some(["<".into(), ">".into()]),
            obeys_tags: true,
            ..InputSyntax::default()
        };
        assert_eq!(syntax.all_words("am <ne translation=\"@num@\">@num@</ne> Mai"), ["am", "@num@", "Mai"]);
        assert_eq!(
            syntax.words("a <zone>b <n translation=\"X\"><i>c</i> d</n></zone> <wall/> e"),
            ["a", "b", "e"]
        );
        assert_eq!(syntax.words("1 < das Haus > 2 <b>a</b>"), ["1", "<", "das", "Haus", ">", "2", "a"]);
    }
}
