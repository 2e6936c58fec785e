//! ARPA language models: after `\data\` and the counts, a `\N-grams:` part for each order with
//! lines of `log10-probability words [back-off]`, then `\end\`.

use std::path::Path;

use bstr::ByteSlice;
use compact_str::CompactString;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use crate::error::{DAMAGED, Error, Result, quoted};
use crate::io::{Blocks, Codec, Input};
use crate::ngrams::TargetWords;
use crate::progress::Silent;
use crate::text::byte_tokens;
use crate::text::escape::{is_reserved, unescape};

pub struct Ngram<'a> {
    pub words: &'a [&'a [u8]],
    pub log10_probability: f32,
    pub log10_backoff: f32,
}

/// False for the binary formats of KenLM, SRILM and IRSTLM.
pub fn is_arpa(path: &Path) -> Result<bool> {
    Ok(Input::open(path)?.peek(4096)?.contains_str("\\data\\"))
}

/// Visits every n-gram up to `max_order`, and reads no further.
pub fn read(path: &Path, max_order: usize, mut visit: impl FnMut(Ngram<'_>) + Send) -> Result<()> {
    let mut order = 0;
    let is_whole = Blocks::new(Input::open(path)?).until(&Silent, |block| {
        let mut words = Vec::new();
        for (number, line) in block.lines() {
            if line.starts_with(b"\\") {
                let heading = line[1..]
                    .split_once_str("-grams:")
                    .and_then(|(order, _)| order.to_str().ok()?.parse().ok());
                order = heading.unwrap_or(0);
                if order > max_order || line.starts_with(b"\\end\\") {
                    return Ok(true);
                }
            } else if order > 0 && !line.trim_ascii().is_empty() {
                let problem = || format!("{} is not a probability and {order} words", quoted(line));
                visit(
                    parse(line, order, &mut words)
                        .ok_or_else(|| Error::at_line(path, number, problem(), DAMAGED))?,
                );
            }
        }
        Ok(false)
    })?;
    if is_whole {
        Ok(())
    } else {
        Err(Error::in_file(path, "the language model ends before \\end\\", DAMAGED))
    }
}

fn parse<'line, 'a>(line: &'line [u8], order: usize, words: &'a mut Vec<&'line [u8]>) -> Option<Ngram<'a>> {
    let mut fields = byte_tokens(line);
    let log10_probability = fast_float2::parse(fields.next()?).ok()?;
    words.clear();
    // KenLM takes both spellings.
    words.extend(fields.by_ref().take(order).map(|word| if word == b"<UNK>" { b"<unk>" } else { word }));
    let log10_backoff = fields.next().map_or(Ok(0.0), fast_float2::parse).ok()?;
    (words.len() == order).then_some(Ngram { words, log10_probability, log10_backoff })
}

/// The model's wanted words, and up to `most_pairs` of its most probable bigrams.
pub fn target_words(
    path: &Path,
    codec: Codec,
    most_pairs: usize,
    is_wanted: impl Fn(&str) -> bool + Sync,
) -> Result<TargetWords> {
    let (mut scores, mut pairs) =
        (IndexMap::<CompactString, f32, RandomState>::default(), Vec::<(f32, (u64, f32))>::new());
    let keep_best = |pairs: &mut Vec<(f32, (u64, f32))>| {
        if pairs.len() > most_pairs {
            pairs.select_nth_unstable_by(most_pairs, |a, b| b.0.total_cmp(&a.0).then(a.1.0.cmp(&b.1.0)));
            pairs.truncate(most_pairs);
        }
    };
    read(path, if most_pairs > 0 { 2 } else { 1 }, |ngram| {
        let word = |at: usize| {
            Some(codec.decode(ngram.words[at]))
                .filter(|word| !is_reserved(word) && !word.contains('\u{fffd}'))
                .map(|word| if word.contains('&') { unescape(&word).into_owned().into() } else { word })
        };
        if ngram.words.len() == 1 {
            scores.extend(
                word(0)
                    .filter(|word| is_wanted(word))
                    .map(|word| (word.into(), ngram.log10_probability.max(-99.0))),
            );
        } else if let (Some(first), Some(second)) = (word(0), word(1)) {
            pairs.push((
                scores.get(&*first).unwrap_or(&-99.0) + ngram.log10_probability,
                (TargetWords::pair_key(&first, &second), ngram.log10_probability.clamp(-99.0, 0.0)),
            ));
            if pairs.len() == 2 * most_pairs {
                keep_best(&mut pairs);
            }
        }
    })?;
    keep_best(&mut pairs);
    Ok(TargetWords::from_scores(scores.iter().map(|(word, &score)| (word.as_str(), score)))
        .with_pairs(pairs.into_iter().map(|(_, pair)| pair).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_fails, file};

    const ARPA: &str = "\\data\\\r\nngram 1=3\r\n\r\n\\1-grams:\r\n-2\t&apos;s\t-0.5\r\n-1\ta\u{b}b\r\n-99\t<s>\r\n\r\n\\2-grams:\r\n-1\ta\r\n";

    #[test]
    fn unigrams_become_target_words() {
        let targets = target_words(file(ARPA).path(), Codec::default(), 0, |_| true).unwrap();
        assert_eq!(targets.words().iter().collect::<Vec<_>>(), ["a\u{b}b", "'s"]);
        assert_eq!(targets.score("'s"), Some(-2.0));
    }

    #[test]
    fn broken_models_are_errors() {
        assert_fails(read(file(ARPA).path(), 2, |_| {}), ":10: \"-1 a\" is not a probability and 2 words");
        assert_fails(target_words(file(&ARPA[..47]).path(), Codec::default(), 0, |_| true), "ends before");
    }
}
