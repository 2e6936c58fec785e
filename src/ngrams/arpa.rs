//! Parses language models in the ARPA text format.
//!
//! After `\data\` and the counts, the file has a `\N-grams:` part for each order, with lines of
//! `log10-probability words [back-off]`, and then `\end\`. [`read`] streams the n-grams, and
//! [`target_words`] keeps the unigrams and the most probable bigrams.

use std::path::Path;

use bstr::ByteSlice;
use compact_str::CompactString;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::target_words::{MIN_LOG10_PROBABILITY, TargetWords};
use crate::error::{DAMAGED_FILE_HELP, Error, Result, quoted};
use crate::io::{Blocks, Codec, Input};
use crate::progress::Silent;
use crate::text::byte_tokens;
use crate::text::escape::{is_reserved, unescape};

/// An ARPA file has its `\data\` line within this many bytes.
const HEADER_BYTES: usize = 4096;

/// One line of the model.
pub struct Ngram<'a> {
    pub words: &'a [&'a [u8]],
    /// log₁₀ p(last word | earlier words).
    pub log10_probability: f32,
    /// The back-off weight of these words as a context; zero if the line has none.
    pub log10_backoff: f32,
}

/// Whether a language model is ARPA text, and not a binary format of KenLM, SRILM or IRSTLM.
pub fn is_arpa(path: &Path) -> Result<bool> {
    Ok(Input::open(path)?.peek(HEADER_BYTES)?.contains_str("\\data\\"))
}

/// Visits every n-gram up to `max_order`, in the file's order, and reads no further. Fails on a malformed
/// line, or if the file ends before either `\end\` or the heading of a higher order.
pub fn read(path: &Path, max_order: usize, mut visit: impl FnMut(Ngram<'_>) + Send) -> Result<()> {
    // The order is zero outside the parts with n-grams.
    let mut order = 0;
    // The closure returns true to stop the reading, and `until` tells whether it did.
    let is_complete = Blocks::new(Input::open(path)?).until(&Silent, |block| {
        let mut words = Vec::new();
        for (number, line) in block.lines() {
            if let Some(heading) = line.strip_prefix(b"\\") {
                order = order_in_heading(heading).unwrap_or(0);
                if order > max_order || heading.starts_with(b"end\\") {
                    return Ok(true);
                }
            } else if order > 0 && !line.trim_ascii().is_empty() {
                let Some(ngram) = parse(line, order, &mut words) else {
                    let problem = format!("{} is not a probability and {order} words", quoted(line));
                    return Err(Error::at_line(path, number, problem, DAMAGED_FILE_HELP));
                };
                visit(ngram);
            }
        }
        Ok(false)
    })?;
    if is_complete {
        Ok(())
    } else {
        Err(Error::in_file(path, "the language model ends before \\end\\", DAMAGED_FILE_HELP))
    }
}

/// The number in a heading such as `2-grams:`.
fn order_in_heading(heading: &[u8]) -> Option<usize> {
    let (order, _) = heading.split_once_str("-grams:")?;
    order.to_str().ok()?.parse().ok()
}

/// Parses an n-gram's line, using `words` as a buffer.
fn parse<'line, 'a>(line: &'line [u8], order: usize, words: &'a mut Vec<&'line [u8]>) -> Option<Ngram<'a>> {
    let mut fields = byte_tokens(line);
    let log10_probability = fast_float2::parse(fields.next()?).ok()?;
    words.clear();
    // KenLM accepts `<UNK>` as another spelling of `<unk>`.
    words.extend(fields.by_ref().take(order).map(|word| if word == b"<UNK>" { b"<unk>" } else { word }));
    let log10_backoff = fields.next().map_or(Ok(0.0), fast_float2::parse).ok()?;
    (words.len() == order).then_some(Ngram { words, log10_probability, log10_backoff })
}

/// A bigram that may be among the most probable.
struct Bigram {
    /// The hashes of the two words.
    key: u64,
    /// log₁₀ p(second | first).
    conditional: f32,
    /// log₁₀ p(first, second), by which the bigrams are chosen. A first word that is not among the kept
    /// unigrams counts with the lowest probability.
    joint: f32,
}

/// Reads the words that `is_wanted` accepts, and up to `max_bigrams` of the most probable bigrams, whose
/// words need not be wanted. `codec` is the file's character encoding. All words lose Moses' escapes before
/// `is_wanted` sees them or they are stored.
pub fn target_words(
    path: &Path,
    codec: Codec,
    max_bigrams: usize,
    is_wanted: impl Fn(&str) -> bool + Sync,
) -> Result<TargetWords> {
    let mut unigrams = IndexMap::<CompactString, f32, RandomState>::default();
    let mut bigrams = Vec::new();
    let max_order = if max_bigrams > 0 { 2 } else { 1 };
    read(path, max_order, |ngram| {
        // Markers such as `<s>`, and words that are not valid in the system's encoding, are left out.
        let plain_word = |index: usize| {
            let word = codec.decode(ngram.words[index]);
            if is_reserved(&word) || word.contains(char::REPLACEMENT_CHARACTER) {
                return None;
            }
            Some(if word.contains('&') { unescape(&word).into_owned().into() } else { word })
        };
        if ngram.words.len() == 1 {
            if let Some(word) = plain_word(0)
                && is_wanted(&word)
            {
                unigrams.insert(word.into(), ngram.log10_probability.max(MIN_LOG10_PROBABILITY));
            }
        } else if let Some((first, second)) = plain_word(0).zip(plain_word(1)) {
            bigrams.push(Bigram {
                key: TargetWords::pair_key(&first, &second),
                conditional: ngram.log10_probability.clamp(MIN_LOG10_PROBABILITY, 0.0),
                joint: unigrams.get(&*first).unwrap_or(&MIN_LOG10_PROBABILITY) + ngram.log10_probability,
            });
            // Cutting the list back whenever it has doubled keeps the memory bounded.
            if bigrams.len() == 2 * max_bigrams {
                keep_most_probable(&mut bigrams, max_bigrams);
            }
        }
    })?;
    keep_most_probable(&mut bigrams, max_bigrams);

    let words = TargetWords::from_scores(unigrams.iter().map(|(word, &score)| (word.as_str(), score)));
    Ok(words.with_pairs(bigrams.into_iter().map(|bigram| (bigram.key, bigram.conditional)).collect()))
}

fn keep_most_probable(bigrams: &mut Vec<Bigram>, count: usize) {
    if bigrams.len() > count {
        bigrams.select_nth_unstable_by(count, |a, b| b.joint.total_cmp(&a.joint).then(a.key.cmp(&b.key)));
        bigrams.truncate(count);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_fails, file};

    /// The bigram in line 10 lacks its second word, and the file has no `\end\`. Neither matters if only the
    /// unigrams are read. One word has a vertical tab, which is no separator.
    const ARPA: &str = "\\data\\\r\nngram 1=3\r\n\r\n\\1-grams:\r\n-2\t&apos;s\t-0.5\r\n-1\ta\u{b}b\r\n-99\t<s>\r\n\r\n\\2-grams:\r\n-1\ta\r\n";

    #[test]
    fn unigrams_become_target_words() {
        let targets = target_words(file(ARPA).path(), Codec::default(), 0, |_| true).unwrap();
        // The most probable word comes first, and a word's score is its log₁₀ probability.
        assert_eq!(targets.words().iter().collect::<Vec<_>>(), ["a\u{b}b", "'s"]);
        assert_eq!(targets.score("'s"), Some(-2.0));
    }

    #[test]
    fn broken_models_are_errors() {
        assert_fails(read(file(ARPA).path(), 2, |_| {}), ":10: \"-1 a\" is not a probability and 2 words");
        // The first 47 bytes end after the first unigram.
        assert_fails(target_words(file(&ARPA[..47]).path(), Codec::default(), 0, |_| true), "ends before");
    }
}
