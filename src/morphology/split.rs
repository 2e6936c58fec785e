//! Finds the likeliest ways to cut a compound into known words: "Zeitungsmarkt" into "Zeitung" and "Markt".
//!
//! As in Koehn and Knight's splitter, frequent parts make a good split. A part scores roughly the logarithm
//! of its count, and a split the sum of its parts' scores, less a cost for each part. Every hyphen is a cut.
//! Each *segment* between hyphens may be cut further, by a beam search from left to right.

use compact_str::CompactString;

use super::compound_patterns::{CompoundPatterns, SHORTEST_PART};
use super::inflections::Inflections;
use super::stems::letter_boundaries;
use super::word_table::WordTable;
use crate::sort;
use crate::store::words::Words;
use crate::text::{fold, is_capitalised, joined};

/// A word may have at most this many segments, and a segment at most this many parts.
const MOST_PARTS: usize = 4;
/// A whole word may have at most this many parts.
const MOST_PARTS_IN_ALL: usize = 5;
/// The search keeps this many splits at each step, and returns at most as many.
const SPLITS_KEPT: usize = 3;
/// Each part lowers a split's score by this much.
const PART_COST: f32 = 5.0;
/// The score of a segment that is no known word, such as a name or a number.
const UNKNOWN_SEGMENT_SCORE: f32 = -3.0;
/// The cost of a part with [`SHORTEST_PART`] letters or fewer, which is often a word by accident.
const VERY_SHORT_COST: f32 = 2.5;
/// The cost of a part with one letter more.
const SHORT_COST: f32 = 0.8;
/// A part pays neither of those two costs if the table has it in at least this many compounds.
const USES_TO_EXCUSE_SHORTNESS: f32 = 2.0;
/// A word's count is scaled by this if the part is that word with the commonest link. For a rarer link, the
/// factor is lower in proportion to the link's share.
const LINKED_WEIGHT: f32 = 0.5;
/// A word's count is scaled by this, and by the form's trust, if the part is another inflected form of it.
const INFLECTED_WEIGHT: f32 = 0.05;
/// A word's count is capped at this before uses in compounds are added, or short function words would make
/// the best parts.
const HIGHEST_COUNT: f32 = 60.0;
/// A use in one of the table's compounds tells more than frequency does, and adds this much to a count.
const COUNT_PER_USE: f32 = 8.0;
/// At most this many uses in compounds are counted.
const MOST_USES: f32 = 30.0;
/// The rough chance that a compound starts with a capital though its last part as a word never does, or the
/// reverse. It is added to the share in [`Splitter::case_cost`], which keeps that cost finite.
const OTHER_CASE_PROBABILITY: f32 = 0.05;
/// By Zipf's law, a word's rank among the vectors gives it a count: this number divided by the rank.
const ZIPF_SCALE: f32 = 30_000.0;
/// This is added to the rank first, so that the most frequent words do not stand out.
const ZIPF_RANK_OFFSET: f32 = 1000.0;
/// A word's rank among the vectors gives it a count only if the word is longer than [`SHORTEST_PART`]. A word
/// beyond this rank must be at least two letters longer.
const RARE_RANK: usize = 30_000;

/// One part of a [`Split`].
#[derive(Clone)]
pub struct CompoundPart {
    /// The part as it stands in the compound, such as "Zeitungs".
    pub text: CompactString,
    /// The folded word that the part is a form of, such as "zeitung".
    pub base: CompactString,
    /// The natural logarithm of the part's count, less any cost for shortness. [`Splitter::part`] works out
    /// the count. A segment that is no known word has [`UNKNOWN_SEGMENT_SCORE`].
    pub score: f32,
    pub follows_hyphen: bool,
}

/// One reading of a word as a compound.
#[derive(Clone, Default)]
pub struct Split {
    pub parts: Vec<CompoundPart>,
    /// The sum of the parts' scores, less [`PART_COST`] for each part, and less the [`Splitter::case_cost`]
    /// of each segment that is cut. It is on the scale of a natural logarithm.
    pub score: f32,
}

impl Split {
    fn followed_by(&self, parts: &[CompoundPart], added_score: f32) -> Self {
        Self { parts: [&self.parts, parts].concat(), score: self.score + added_score }
    }
}

/// Splits compounds by what is known of their language.
#[derive(Clone, Copy)]
pub struct Splitter<'a> {
    pub word_table: &'a WordTable,
    pub inflections: &'a Inflections,
    pub patterns: &'a CompoundPatterns,
    /// The words that have vectors, most frequent first. They serve as parts that the table lacks.
    pub vector_words: Option<&'a Words>,
}

impl Splitter<'_> {
    /// Returns the word's best splits, best first, or none if it cannot be cut. A split has at least two
    /// parts, unless the word's only hyphens are at its edges, as in "Haus-".
    pub(super) fn splits(&self, word: &str) -> Vec<Split> {
        let segments: Vec<&str> = word.split('-').filter(|segment| !segment.is_empty()).collect();
        if segments.len() > MOST_PARTS {
            return Vec::new();
        }

        let mut splits = vec![Split::default()];
        for (index, &segment) in segments.iter().enumerate() {
            let is_last = index + 1 == segments.len();
            let mut of_segment = self.split_segment(segment, is_last);
            if word.contains('-') {
                of_segment.push(self.whole_segment(segment, is_last));
            }
            for split in &mut of_segment {
                split.parts[0].follows_hyphen = index > 0;
            }

            let mut longer = Vec::new();
            for start in &splits {
                longer.extend(of_segment.iter().map(|end| start.followed_by(&end.parts, end.score)));
            }
            splits = keep_best(longer);
        }
        splits.retain(|split| (1..=MOST_PARTS_IN_ALL).contains(&split.parts.len()));
        splits
    }

    /// Takes a segment of a hyphenated word as a single part, even if it is no known word.
    fn whole_segment(&self, segment: &str, is_last: bool) -> Split {
        let part = self.part(segment, is_last).unwrap_or_else(|| CompoundPart {
            text: segment.into(),
            base: fold(segment).into(),
            score: UNKNOWN_SEGMENT_SCORE,
            follows_hyphen: false,
        });
        Split { score: part.score - PART_COST, parts: vec![part] }
    }

    /// Finds the best ways to cut a segment into two parts or more. `is_last` says whether the segment ends
    /// the word.
    fn split_segment(&self, segment: &str, is_last: bool) -> Vec<Split> {
        let offsets: Vec<usize> = letter_boundaries(segment).collect();
        let letters = offsets.len() - 1;

        // Item n holds the best splits of the segment's first n letters.
        let mut best_up_to: Vec<Vec<Split>> = vec![Vec::new(); offsets.len()];
        best_up_to[0].push(Split::default());
        for end in SHORTEST_PART..=letters {
            let ends_segment = end == letters;
            if !ends_segment && letters - end < SHORTEST_PART {
                continue;
            }
            let mut splits = Vec::new();
            for start in 0..=end - SHORTEST_PART {
                if best_up_to[start].is_empty() || (start == 0 && ends_segment) {
                    continue;
                }
                let text = &segment[offsets[start]..offsets[end]];
                let Some(part) = self.part(text, is_last && ends_segment) else { continue };
                let case_cost = if ends_segment { self.case_cost(segment, &part) } else { 0.0 };
                let score = part.score - (PART_COST + case_cost);
                for split in best_up_to[start].iter().filter(|split| split.parts.len() < MOST_PARTS) {
                    splits.push(split.followed_by(std::slice::from_ref(&part), score));
                }
            }
            best_up_to[end] = keep_best(splits);
        }

        let mut splits = best_up_to.swap_remove(letters);
        splits.retain(|split| split.parts.len() > 1);
        splits
    }

    /// Scores a stretch of letters as a part, which is the whole word's last one if `is_last`. Returns `None`
    /// if nothing suggests that it is one.
    fn part(&self, text: &str, is_last: bool) -> Option<CompoundPart> {
        let folded = fold(text);
        // `uses` counts the table's compounds that end in this part if `is_last`, and otherwise those that
        // start with it. A doubtful compound counts less than 1.
        let uses = self.patterns.translations_of_part(&folded, is_last).map_or(0.0, |counts| counts.total());
        let bases = self.possible_bases(&folded, is_last).into_iter();
        let counted = bases.map(|(base, weight)| (weight * self.count(&base), base));
        let (base_count, base) = counted.max_by(|one, other| one.0.total_cmp(&other.0))?;

        // One use alone does not make a part of something that is no word.
        let mut count = base_count.min(HIGHEST_COUNT);
        if base_count > 0.0 || uses > 1.0 {
            count += COUNT_PER_USE * uses.min(MOST_USES);
        }
        let shortness_cost = match text.chars().count().saturating_sub(SHORTEST_PART) {
            0 if uses < USES_TO_EXCUSE_SHORTNESS => VERY_SHORT_COST,
            1 if uses < USES_TO_EXCUSE_SHORTNESS => SHORT_COST,
            _ => 0.0,
        };
        (count > 0.0).then(|| CompoundPart {
            text: text.into(),
            base,
            score: count.ln() - shortness_cost,
            follows_hyphen: false,
        })
    }

    /// Lists the words that a part may be a form of, each with a weight for its count. The part itself is
    /// always listed. Any part but the last may have a link. The last part may be an inflected form of one of
    /// the table's words, if it has no count of its own and is at least two letters longer than
    /// [`SHORTEST_PART`].
    fn possible_bases(&self, folded: &str, is_last: bool) -> Vec<(CompactString, f32)> {
        let mut bases = vec![(folded.into(), 1.0)];
        if !is_last {
            let greatest_share = self.patterns.links().next().map_or(1.0, |link| link.share);
            // The links come commonest first, and `share` is the share of the table's compounds that have
            // one. Each is stated from the part to its word: "arbeits" has "s" removed, "schul" "e" added.
            for link in self.patterns.links() {
                let Some(stem) = folded.strip_suffix(link.removed) else { continue };
                let base = joined(stem, link.added);
                if base.chars().count() >= SHORTEST_PART {
                    bases.push((base, LINKED_WEIGHT * link.share / greatest_share));
                }
            }
        } else if self.count(folded) == 0.0 && folded.chars().count() > SHORTEST_PART + 1 {
            for (form, _) in self.inflections.forms_in_table(folded, self.word_table) {
                let weight = INFLECTED_WEIGHT * form.trust();
                bases.push((form.word, weight));
            }
        }
        bases
    }

    /// Returns a cost that is high if the segment and its last part, as a word, differ in their initial
    /// capital. A compound is capitalised as its last part is: "Zwangsehen" ends in "Ehen", not in "sehen".
    /// The cost is about 3 if they always differ, about 0 if they never do, and 0 if the word's case is
    /// unknown.
    fn case_cost(&self, segment: &str, last: &CompoundPart) -> f32 {
        let by_table = self.word_table.get(&last.base).map(|entry| entry.capital_share);
        let by_vectors = || {
            let words = self.vector_words?;
            Some(f32::from(is_capitalised(words.get(words.commonest(&last.base)?))))
        };
        let Some(capital_share) = by_table.or_else(by_vectors) else { return 0.0 };
        let same_case_share = if is_capitalised(segment) { capital_share } else { 1.0 - capital_share };
        -(OTHER_CASE_PROBABILITY + same_case_share).ln()
    }

    /// Returns a word's count in the table, or the count that its rank among the vectors suggests if
    /// that is higher.
    fn count(&self, folded: &str) -> f32 {
        // Nearly any short string has a vector, so only longer ones count.
        let is_long_enough =
            |rank: usize| folded.chars().count() > SHORTEST_PART + usize::from(rank > RARE_RANK);
        let by_vectors = match self.vector_words.and_then(|words| words.find(folded)) {
            Some(rank) if is_long_enough(rank) => ZIPF_SCALE / (rank as f32 + ZIPF_RANK_OFFSET),
            _ => 0.0,
        };
        let by_table = self.word_table.get(folded).map_or(0.0, |entry| entry.count);
        by_table.max(by_vectors)
    }
}

fn keep_best(mut splits: Vec<Split>) -> Vec<Split> {
    sort::best_first(&mut splits, |split| split.score);
    splits.truncate(SPLITS_KEPT);
    splits
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::testing::vocabulary;

    /// Returns the bases of the best split with a plus sign between them, or an empty text if there is no
    /// split. `pairs` are the table's entries, in which `_` stands for a space.
    fn best_split(pairs: &str, vector_words: &[&str], word: &str) -> String {
        let vocabulary = vocabulary(pairs, "");
        let word_table = WordTable::new(&vocabulary);
        let splitter = Splitter {
            word_table: &word_table,
            inflections: &Inflections::learn(&word_table),
            patterns: &CompoundPatterns::learn(&word_table, &vocabulary.targets),
            vector_words: Some(&vector_words.iter().copied().collect()),
        };
        let best = splitter.splits(word).into_iter().next().unwrap_or_default();
        best.parts.iter().map(|part| part.base.as_str()).collect::<Vec<_>>().join("+")
    }

    #[test]
    fn a_part_is_a_word_of_the_table_or_the_vectors_unless_hyphens_set_it_off() {
        assert_eq!(best_split("Garten=garden Haus=house", &[], "Gartenhaus"), "garten+haus");
        assert_eq!(best_split("Haus=house", &[], "Gartenhaus"), "");
        assert_eq!(best_split("Haus=house", &["Garten"], "Gartenhaus"), "garten+haus");
        assert_eq!(best_split("Haus=house", &[], "Goethe-Haus"), "goethe+haus");
    }

    #[test]
    fn a_link_is_removed_and_the_last_part_is_capitalised_like_the_compound() {
        // "Arbeitszeit" teaches the link "s".
        let pairs = "Arbeit=work Zeit=time Arbeitszeit=work_time Zwang=force Ehen=marriages sehen=see";
        assert_eq!(best_split(pairs, &[], "Zwangsehen"), "zwang+ehen");
        assert_eq!(best_split(pairs, &[], "zwangsehen"), "zwang+sehen");
    }
}
