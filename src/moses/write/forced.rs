//! The spans whose translation is forced, and the bonus that makes the decoder use it.
//!
//! A bonus is counted in units, each worth more than anything that the other models can hold against
//! an option. A phrase table cannot tell one sentence from another, so the entry for "cell" is also
//! there where "cell range" should win. The longer span therefore gets more units than all the
//! spans that could take its place together.

use foldhash::HashMap;

use crate::lexicon::{Lexicon, Occurrence, Spans, TableOption, precedence};
use crate::moses::input::Syntax;
use crate::moses::table::is_label;
use crate::text::tokens;

/// A language model without `<unk>` charges much for each word that it lacks, so a target gets one
/// more unit for every so many words.
const TARGET_WORDS_PER_UNIT: usize = 4;
/// A score that holds more units would not fit a 32-bit float.
pub const MOST_UNITS: u32 = 800;

pub struct ForcedSpan<'a> {
    /// Best first.
    pub options: Vec<&'a TableOption>,
    pub units: u32,
}

/// By their tokens, as the text spells them.
pub struct Forced<'a>(pub Spans<ForcedSpan<'a>>);

/// The spans of lower precedence that overlap one occurrence of a span: their start, end and tokens.
type Rivals = Vec<(usize, usize, String)>;

impl<'a> Forced<'a> {
    /// `sources` are the lexicon's sources as the text spells them.
    pub fn new(sources: &[&str], lexicon: &'a Lexicon, syntax: &Syntax) -> Self {
        let forced = |&source: &&str| {
            let options = lexicon.entries.get(&syntax.plain(without_mark(source, sources)))?;
            let options: Vec<&TableOption> = options.iter().filter(|option| option.is_forced()).collect();
            let longest = options.iter().map(|option| tokens(&option.target).count()).max()?;
            let units = 1 + (longest / TARGET_WORDS_PER_UNIT) as u32;
            // Moses would take "[x]" for a rule's label.
            let has_label = source.split(' ').any(|word| is_label(word.as_bytes()));
            (!has_label).then(|| (source.to_owned(), ForcedSpan { options, units }))
        };
        Self(sources.iter().filter_map(forced).collect())
    }

    /// Raises each span's units until it beats its rivals in all of these `sentences`.
    pub fn outbid_rivals(&mut self, sentences: &[Vec<&str>]) {
        let mut rivals_by_span = HashMap::<String, Vec<Rivals>>::default();
        for words in sentences {
            let occurrences = self.0.occurrences(words);
            for winner in self.0.winners(words) {
                let rivals = rivals_of(&winner, &occurrences);
                if !rivals.is_empty() {
                    rivals_by_span.entry(winner.phrase.to_owned()).or_default().push(rivals);
                }
            }
        }

        // A span's rivals have lower precedence, so going upwards we know their units already.
        let mut contested: Vec<(String, Vec<Rivals>)> = rivals_by_span.into_iter().collect();
        contested.sort_by(|(a, _), (b, _)| precedence(b.split(' ')).cmp(&precedence(a.split(' '))));
        for (phrase, all_rivals) in contested {
            let to_beat = all_rivals.iter().map(|rivals| self.most_units_among(rivals)).max().unwrap_or(0);
            // In a long chain of equally long rivals, each would need more than the last.
            let limit = 4 * 3_u32.saturating_pow(phrase.split(' ').count() as u32 - 1).min(MOST_UNITS / 4);
            if let Some(span) = self.0.get_mut(&phrase) {
                span.units = (span.units + to_beat.min(limit)).min(MOST_UNITS);
            }
        }
    }

    /// The greatest sum of units that rivals can earn without overlapping each other.
    fn most_units_among(&self, rivals: &Rivals) -> u32 {
        // For each rival, its end and the best sum that ends with it.
        let mut best: Vec<(usize, u32)> = Vec::new();
        for (start, end, phrase) in rivals {
            let before =
                best.iter().filter(|(earlier_end, _)| earlier_end <= start).map(|&(_, sum)| sum).max();
            best.push((*end, before.unwrap_or(0) + self.0.get(phrase).map_or(0, |span| span.units)));
        }
        best.into_iter().map(|(_, sum)| sum).max().unwrap_or(0)
    }
}

/// In the order of their starts.
fn rivals_of<T>(winner: &Occurrence<'_, T>, occurrences: &[Occurrence<'_, T>]) -> Rivals {
    let is_rival = |other: &&Occurrence<'_, T>| {
        let overlaps = other.span.start < winner.span.end && winner.span.start < other.span.end;
        overlaps && precedence(other.phrase.split(' ')) > precedence(winner.phrase.split(' '))
    };
    occurrences
        .iter()
        .filter(is_rival)
        .map(|other| (other.span.start, other.span.end, other.phrase.to_owned()))
        .collect()
}

/// A text's first word is also among the `sources` with the byte-order mark that Moses sees before it.
pub(super) fn without_mark<'s>(source: &'s str, sources: &[&str]) -> &'s str {
    source.strip_prefix('\u{feff}').filter(|rest| sources.contains(rest)).unwrap_or(source)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::lexicon::Origin;

    /// The greatest sum of units in any way to cover `words[start..]`, and in how many ways it is reached.
    fn best_cover(forced: &Forced<'_>, words: &[&str], start: usize) -> (u32, usize) {
        if start == words.len() {
            return (0, 1);
        }
        let mut covers = vec![best_cover(forced, words, start + 1)];
        for found in forced.0.occurrences(words).into_iter().filter(|found| found.span.start == start) {
            let (units, ways) = best_cover(forced, words, found.span.end);
            covers.push((units + found.value.units, ways));
        }
        let most = covers.iter().map(|&(units, _)| units).max().unwrap();
        (most, covers.iter().filter(|(units, _)| *units == most).map(|(_, ways)| ways).sum())
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn the_winners_alone_earn_the_most_units(
            terms in prop::collection::btree_set("[a-d]( [a-d]){0,3}", 1..9),
            text in prop::collection::vec(prop::sample::subsequence(vec!["a", "b", "c", "d"], 1..5).prop_shuffle(), 1..12),
        ) {
            let entry = |source: &String| (source.clone(), vec![TableOption::stated("x", Origin::Term)]);
            let lexicon = Lexicon { entries: terms.iter().map(entry).collect() };
            let mut forced = Forced::new(&terms.iter().map(String::as_str).collect::<Vec<_>>(), &lexicon, &Syntax::default());
            forced.outbid_rivals(&text);
            for words in &text {
                let of_winners: u32 = forced.0.winners(words).iter().map(|winner| winner.value.units).sum();
                prop_assert_eq!(best_cover(&forced, words, 0), (of_winners, 1));
            }
        }
    }
}
