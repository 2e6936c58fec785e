//! The spans whose translation is forced, and the bonus that makes the decoder use it.
//!
//! A bonus is counted in units, each worth more than anything that the other models can hold against an
//! option. A phrase table cannot tell one sentence from another, so the entry for "cell" is also there where
//! "cell range" should win. The span that should win therefore gets, up to a limit, more units than the
//! overlapping spans that could take its place have together. Those spans are called its rivals.

use std::ops::Range;

use foldhash::HashMap;

use crate::lexicon::{Lexicon, Occurrence, PhraseMap, TableOption, precedence};
use crate::moses::input::InputSyntax;
use crate::moses::table::is_label;
use crate::sort;
use crate::text::tokens;

/// A language model without `<unk>` charges much for each word that it lacks, so a span gets one more unit
/// for each group of this many words in its longest target.
const TARGET_WORDS_PER_UNIT: usize = 4;
/// The limit for raising a span's units. The term table writes a bonus as the score exp(units / 10), which
/// overflows a 32-bit float from 888 units on.
pub const MAX_UNITS: u32 = 800;
/// A one-word span is raised by at most this many units to beat its rivals.
const MAX_RAISE_OF_WORD: u32 = 4;
/// Each further word of a span multiplies that limit by this factor.
const RAISE_FACTOR_PER_WORD: u32 = 3;

/// A word or span that must be translated by one of its forced options.
pub struct ForcedSpan<'a> {
    /// The forced options, best first.
    pub options: Vec<&'a TableOption>,
    /// The size of the bonus for using one of them.
    pub units: u32,
}

/// All forced spans of a text, by their tokens as the text spells them.
pub struct ForcedSpans<'a> {
    pub spans: PhraseMap<ForcedSpan<'a>>,
}

/// A forced span that overlaps an occurrence of another, and must lose to it: it has fewer words, or equally
/// many and is later in the alphabet. See [`precedence`].
struct Rival {
    /// The rival's words in the sentence.
    positions: Range<usize>,
    phrase: String,
}

impl<'a> ForcedSpans<'a> {
    /// Finds those of the `sources` that have forced options and no [label](has_label). The sources are
    /// spelled as in the text. Their units take no account of rivals until [`Self::outbid_rivals`] is called.
    pub fn new(sources: &[&str], lexicon: &'a Lexicon, syntax: &InputSyntax) -> Self {
        let forced = |&source: &&str| {
            let options = lexicon.entries.get(&syntax.plain(without_bom(source, sources)))?;
            let options: Vec<&TableOption> = options.iter().filter(|option| option.is_forced()).collect();
            let longest_target = options.iter().map(|option| tokens(&option.target).count()).max()?;
            let units = 1 + (longest_target / TARGET_WORDS_PER_UNIT) as u32;
            (!has_label(source)).then(|| (source.to_owned(), ForcedSpan { options, units }))
        };
        Self { spans: sources.iter().filter_map(forced).collect() }
    }

    /// Raises each span's units so that it beats all entries of `earlier` term tables that overlap it in these
    /// `sentences`. This must come before [`Self::outbid_rivals`], which builds on the raised units.
    pub fn outbid_earlier_tables(&mut self, earlier: &PhraseMap<u32>, sentences: &[Vec<&str>]) {
        let mut raises = HashMap::<String, u32>::default();
        for words in sentences {
            let entries = earlier.occurrences(words);
            for found in self.spans.occurrences(words) {
                let overlapping = entries.iter().filter(|entry| overlap(&entry.span, &found.span));
                let to_beat = most_units_among(overlapping.map(|entry| (&entry.span, *entry.value)));
                let raise = raises.entry(found.phrase.to_owned()).or_default();
                *raise = to_beat.max(*raise);
            }
        }
        for (phrase, raise) in raises {
            self.raise(&phrase, raise);
        }
    }

    /// Raises each span's units so that it beats its rivals wherever it should win in these `sentences`, as
    /// far as the limits on a raise and on the units allow.
    pub fn outbid_rivals(&mut self, sentences: &[Vec<&str>]) {
        // For each span, the rivals of each of its occurrences.
        let mut rivals_by_span = HashMap::<String, Vec<Vec<Rival>>>::default();
        for words in sentences {
            let occurrences = self.spans.occurrences(words);
            // The winners are the occurrences that remain once precedence has settled all overlaps.
            for winner in self.spans.winners(words) {
                let rivals = rivals_of(&winner, &occurrences);
                if !rivals.is_empty() {
                    rivals_by_span.entry(winner.phrase.to_owned()).or_default().push(rivals);
                }
            }
        }

        // The spans that lose overlaps come first, so that a span's rivals have their final units before it.
        let mut contested: Vec<_> = rivals_by_span.into_iter().collect();
        sort::by(&mut contested, |(a, _), (b, _)| precedence(b.split(' ')).cmp(&precedence(a.split(' '))));
        for (phrase, all_rivals) in contested {
            let to_beat = all_rivals.iter().map(|rivals| self.most_units_of(rivals)).max().unwrap_or(0);
            // Without a limit, each in a long chain of equally long rivals would need more than the last.
            let further_words = phrase.split(' ').count() as u32 - 1;
            let limit = MAX_RAISE_OF_WORD
                .saturating_mul(RAISE_FACTOR_PER_WORD.saturating_pow(further_words))
                .min(MAX_UNITS);
            self.raise(&phrase, to_beat.min(limit));
        }
    }

    fn raise(&mut self, phrase: &str, units: u32) {
        if let Some(span) = self.spans.get_mut(phrase) {
            span.units = (span.units + units).min(MAX_UNITS);
        }
    }

    fn most_units_of(&self, rivals: &[Rival]) -> u32 {
        let units_of = |rival: &Rival| self.spans.get(&rival.phrase).map_or(0, |span| span.units);
        most_units_among(rivals.iter().map(|rival| (&rival.positions, units_of(rival))))
    }
}

/// The greatest sum of units that spans can earn without overlapping each other. Each is given by its
/// positions and its units, in the order of their starts.
fn most_units_among<'p>(spans: impl Iterator<Item = (&'p Range<usize>, u32)>) -> u32 {
    // For each span so far, its end and the best sum that ends with it.
    let mut best: Vec<(usize, u32)> = Vec::new();
    for (positions, units) in spans {
        let before = best.iter().filter(|&&(end, _)| end <= positions.start).map(|&(_, sum)| sum).max();
        best.push((positions.end, before.unwrap_or(0) + units));
    }
    best.into_iter().map(|(_, sum)| sum).max().unwrap_or(0)
}

fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}

/// The rivals of `winner` among a sentence's `occurrences`, in the order of their starts.
fn rivals_of<T>(winner: &Occurrence<'_, T>, occurrences: &[Occurrence<'_, T>]) -> Vec<Rival> {
    let mut rivals = Vec::new();
    for other in occurrences {
        let overlaps = overlap(&other.span, &winner.span);
        // `precedence` is a sort key that puts the winner first, so a greater key loses.
        if overlaps && precedence(other.phrase.split(' ')) > precedence(winner.phrase.split(' ')) {
            rivals.push(Rival { positions: other.span.clone(), phrase: other.phrase.to_owned() });
        }
    }
    rivals
}

/// Whether a source has a token such as "[x]". It can have no entry, as Moses would take that for a rule's
/// label.
pub(super) fn has_label(source: &str) -> bool {
    source.split(' ').any(|word| is_label(word.as_bytes()))
}

/// Removes a byte-order mark from a source, if the `sources` also have it without the mark. Moses takes the
/// mark for part of a text's first word, so that word is listed in both ways, while the lexicon has it only
/// without the mark.
pub(super) fn without_bom<'s>(source: &'s str, sources: &[&str]) -> &'s str {
    source.strip_prefix('\u{feff}').filter(|rest| sources.contains(rest)).unwrap_or(source)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::lexicon::Origin;

    /// The greatest sum of units that forced spans can earn in `words[start..]` without overlapping, and in
    /// how many ways it is reached.
    fn best_cover(forced: &ForcedSpans<'_>, words: &[&str], start: usize) -> (u32, usize) {
        if start == words.len() {
            return (0, 1);
        }
        let mut covers = vec![best_cover(forced, words, start + 1)];
        for found in forced.spans.occurrences(words).into_iter().filter(|found| found.span.start == start) {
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
            let mut forced = ForcedSpans::new(&terms.iter().map(String::as_str).collect::<Vec<_>>(), &lexicon, &InputSyntax::default());
            forced.outbid_rivals(&text);
            for words in &text {
                let of_winners: u32 = forced.spans.winners(words).iter().map(|winner| winner.value.units).sum();
                prop_assert_eq!(best_cover(&forced, words, 0), (of_winners, 1));
            }
        }
    }
}
