//! Finds a word's other inflected forms, and adapts their translations to it.
//!
//! The table's words that differ only in their endings are compared. If their translations too differ at most
//! in their endings, they count as *related*, and the pair supports a *rule*: "Zeitungen" (papers) and
//! "Zeitung" (paper) show that a word in "-en" has a form without it, whose translation needs an "s". So the
//! unknown "Wohnungen" leads to "Wohnung", and "flat" to "flats".

use std::collections::BTreeMap;

use compact_str::CompactString;
use rayon::slice::ParallelSliceMut;

use super::stems::letter_boundaries;
use super::word_table::{WordEntry, WordTable, collect_in_parallel};
use crate::learn::lists::{WeightedList, WeightedListMap, WeightedLists};
use crate::learn::spelling::common_prefix;
use crate::learn::weighted_texts::WeightedTexts;
use crate::ngrams::TargetWords;
use crate::sort;
use crate::store::stored;
use crate::text::joined;

/// A rule is applied only if it leaves a stem of at least this many letters. Two related translations share
/// at least as many.
const SHORTEST_STEM: usize = 3;
/// Rules are learned only from source words that share at least this many letters.
const SHORTEST_LEARNED_STEM: usize = 4;
/// An ending has at most this many letters.
const LONGEST_ENDING: usize = 5;
/// A word is compared with at most this many that follow it in the alphabet.
const WORDS_COMPARED: usize = 24;
/// The one-word translations among this many of each word's best are compared.
const TRANSLATIONS_COMPARED: usize = 2;
/// In a larger table, only every n-th word is compared with its followers, so that at most this many are.
/// They suffice to learn from, and memory stays bounded.
const MOST_WORDS: usize = 120_000;
/// An ending keeps at most this many rules: those that most pairs support.
const RULES_PER_ENDING: usize = 40;
/// A rule keeps at most this many changes of the translation: the most frequent ones.
const CHANGES_PER_RULE: usize = 8;
/// A rule that fewer pairs support is an accident.
const LEAST_SUPPORT: f32 = 2.0;
/// Smoothing: this many pairs with unrelated translations are counted against every rule.
const UNSEEN_PAIRS: f32 = 2.0;
/// With a stem of this many bytes, a form is trusted as much as its rule.
const FULL_STEM_BYTES: f32 = 6.0;
/// A longer stem raises the trust, but counts as at most this many times [`FULL_STEM_BYTES`].
const GREATEST_STEM_RATIO: f32 = 1.2;
/// A form with less [trust](OtherForm::trust) would weigh next to nothing. Most forms have less, and are
/// left out.
const LEAST_TRUST: f32 = 0.1;
/// This many of a form's best translations are inflected.
const TRANSLATIONS_INFLECTED: usize = 3;
/// A translation that stays as it is gets this weight, in addition to any share that the rule's changes give
/// it.
const UNCHANGED_WEIGHT: f32 = 0.05;
/// This is added to the total by which the weights of a translation's variants are divided. It stands for the
/// changes that the table does not show.
const UNSEEN_CHANGE_WEIGHT: f32 = 0.1;
/// A word gets at most this many translations from its other forms.
const TRANSLATIONS_KEPT: usize = 8;

/// The source language's rules of inflection, with their effects on translations.
pub struct Inflections {
    /// Maps a word's ending to the endings of its other forms. Each item is a rule, and its weight is the
    /// rule's reliability: the smoothed share of the pairs with these two endings whose translations are
    /// related.
    rules: WeightedListMap,
    /// For each rule, the shares of the changes to the other form's translation. A change is written as the
    /// letters removed from its end, a space, and the letters added. Either part may be empty.
    changes: WeightedLists,
}

// The closure checks a loaded value: each rule must have its list of changes.
stored!(Inflections { rules, changes }, |learned| learned.rules.lists.text_count() == learned.changes.len());

/// Another form of a word, as one rule gives it. The form need not exist.
pub struct OtherForm<'a> {
    pub word: CompactString,
    /// The length of the start that the form shares with the word.
    stem_bytes: usize,
    /// The rule's reliability, from 0 to 1.
    reliability: f32,
    /// The rule's changes to this form's translations, with their shares.
    changes: WeightedList<'a>,
}

/// What a word's other forms suggest for it.
#[derive(Clone)]
pub struct FormTranslations {
    /// The translations with their rough probabilities, best first.
    pub translations: WeightedTexts,
    /// The highest [trust](OtherForm::trust) of the forms that were used, or 0 if there were none.
    pub trust: f32,
}

impl Inflections {
    pub fn learn(word_table: &WordTable) -> Self {
        let step = word_table.len() / MOST_WORDS + 1;
        let mut pairs = collect_in_parallel(word_table.len().div_ceil(step), |index, pairs| {
            add_pairs(word_table, index * step, pairs);
        });
        pairs.par_sort_unstable();

        let mut by_ending = BTreeMap::<&str, Vec<Rule<'_>>>::new();
        for alike in pairs.chunk_by(|one, other| one.source == other.source) {
            if let Some(rule) = Rule::of(alike) {
                by_ending.entry(alike[0].source.of_word).or_default().push(rule);
            }
        }
        for rules in by_ending.values_mut() {
            sort::best_first(rules, |rule| rule.support);
            rules.truncate(RULES_PER_ENDING);
        }

        let reliabilities = |rules: &[Rule<'_>]| {
            WeightedTexts(rules.iter().map(|rule| (rule.other_ending.into(), rule.reliability)).collect())
        };
        Self {
            rules: WeightedListMap::new(
                by_ending.iter().map(|(ending, rules)| (ending, reliabilities(rules))),
            ),
            changes: WeightedLists::new(by_ending.values().flatten().map(|rule| &rule.changes)),
        }
    }

    /// Applies the rules that fit a folded word, and gives the forms that have at least [`LEAST_TRUST`].
    pub fn forms<'a>(&'a self, folded: &'a str) -> impl Iterator<Item = OtherForm<'a>> {
        self.forms_with_stems_up_to(folded, folded.len())
    }

    /// Gives those of the [forms](Self::forms) that the table has, with their entries.
    pub fn forms_in_table<'a>(
        &'a self,
        folded: &'a str,
        word_table: &'a WordTable,
    ) -> impl Iterator<Item = (OtherForm<'a>, WordEntry<'a>)> {
        // No word of the table starts with a longer stem, so most rules need not be tried.
        let forms = self.forms_with_stems_up_to(folded, word_table.longest_shared_start(folded));
        forms.filter_map(|form| word_table.get(&form.word).map(|entry| (form, entry)))
    }

    fn forms_with_stems_up_to<'a>(
        &'a self,
        folded: &'a str,
        stem_bytes: usize,
    ) -> impl Iterator<Item = OtherForm<'a>> {
        let offsets =
            letter_boundaries(folded).skip(SHORTEST_STEM).take_while(move |&offset| offset <= stem_bytes);
        let cuts = offsets.map(|offset| folded.split_at(offset));
        let short_endings = cuts.filter(|(_, ending)| ending.chars().nth(LONGEST_ENDING).is_none());
        let with_rules = short_endings.filter_map(|(stem, ending)| Some((stem, self.rules.get(ending)?)));
        with_rules.flat_map(move |(stem, rules)| {
            let is_trusted = move |reliability: f32| trust(reliability, stem.len()) >= LEAST_TRUST;
            // `changes` is in the order of all endings' rules.
            rules.where_weight(is_trusted).map(move |(rule, ending, reliability)| OtherForm {
                word: joined(stem, ending),
                stem_bytes: stem.len(),
                reliability,
                changes: self.changes.get(rule),
            })
        })
    }

    /// Translates a folded word by inflecting the translations of those of its forms that the table has.
    pub fn translate(&self, folded: &str, word_table: &WordTable, targets: &TargetWords) -> FormTranslations {
        let mut translations = WeightedTexts::default();
        let mut total_weight = 0.0_f32;
        let mut trust = 0.0_f32;
        for (form, entry) in self.forms_in_table(folded, word_table) {
            let weight = form.trust().powi(2);
            // `mix` adds the texts to the list, each with its weight multiplied by the last argument.
            translations.mix(form.inflect(entry.translations.iter(), targets).iter(), weight);
            total_weight += weight;
            trust = trust.max(form.trust());
        }

        // Each translation gets the weighted mean of its shares under the forms, times the highest trust,
        // which counts as at most 1.
        let scale = trust.min(1.0) / total_weight.max(1e-9);
        for (_, share) in &mut translations.0 {
            *share *= scale;
        }
        FormTranslations { translations: translations.best(TRANSLATIONS_KEPT), trust }
    }
}

fn trust(reliability: f32, stem_bytes: usize) -> f32 {
    let stem_ratio = (stem_bytes as f32 / FULL_STEM_BYTES).min(GREATEST_STEM_RATIO);
    reliability * stem_ratio.powi(2)
}

impl OtherForm<'_> {
    /// Estimates the chance that this really is a form of the word. It is the rule's reliability, lowered for
    /// a short stem, which is more often shared by chance, and raised for a long one. So it can exceed 1.
    pub fn trust(&self) -> f32 {
        trust(self.reliability, self.stem_bytes)
    }

    /// Changes the endings of the first few of this form's `translations`, which must be sorted best first,
    /// to suit the original word. Each one's share is divided among its changed versions and itself, and a
    /// little is set aside. A change counts only if `targets` has the last word of the changed translation.
    /// The returned list is not sorted.
    pub fn inflect<'a>(
        &self,
        translations: impl Iterator<Item = (&'a str, f32)>,
        targets: &TargetWords,
    ) -> WeightedTexts {
        let mut inflected = WeightedTexts::default();
        for (phrase, share) in translations.take(TRANSLATIONS_INFLECTED) {
            let mut variants = WeightedTexts(vec![(phrase.into(), UNCHANGED_WEIGHT)]);
            for (change, weight) in self.changes.iter() {
                let Some((removed, added)) = change.split_once(' ') else { continue };
                let Some(stem) = phrase.strip_suffix(removed) else { continue };
                let changed = joined(stem, added);
                if changed.rsplit(' ').next().is_some_and(|last_word| targets.score(last_word).is_some()) {
                    variants.add(&changed, weight);
                }
            }
            inflected.mix(variants.normalised(UNSEEN_CHANGE_WEIGHT).iter(), share);
        }
        inflected
    }
}

/// What is left of a word and of another form after their common stem.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct DifferingEndings<'a> {
    of_word: &'a str,
    of_other: &'a str,
}

impl<'a> DifferingEndings<'a> {
    /// Returns `None` if the common stem is too short or an ending too long.
    fn between(word: &'a str, other: &'a str, shortest_stem: usize) -> Option<Self> {
        let (stem, of_word) = word.split_at(common_prefix(word, other));
        let of_other = &other[stem.len()..];
        let is_short = |ending: &str| ending.chars().count() <= LONGEST_ENDING;
        let are_forms = stem.chars().count() >= shortest_stem && is_short(of_word) && is_short(of_other);
        are_forms.then_some(Self { of_word, of_other })
    }

    fn reversed(self) -> Self {
        Self { of_word: self.of_other, of_other: self.of_word }
    }
}

/// Two words of the table that differ only in their endings.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FormPair<'a> {
    source: DifferingEndings<'a>,
    /// The endings of the words' translations, or `None` if those are unrelated.
    target: Option<DifferingEndings<'a>>,
}

/// Pairs the word in `row` with each of its next few followers in the alphabet that differs from it only in
/// its ending. Each pair is added in both directions.
fn add_pairs<'a>(word_table: &'a WordTable, row: usize, pairs: &mut Vec<FormPair<'a>>) {
    let entry = word_table.entry(row);
    for other_row in (row + 1..word_table.len()).take(WORDS_COMPARED) {
        let other = word_table.entry(other_row);
        if common_prefix(entry.word, other.word) < SHORTEST_LEARNED_STEM {
            // The rows are sorted, so no later word shares a longer start with this one.
            break;
        }
        if let Some(source) = DifferingEndings::between(entry.word, other.word, SHORTEST_LEARNED_STEM) {
            let target = endings_of_translations(entry, other);
            pairs.push(FormPair { source, target });
            pairs
                .push(FormPair { source: source.reversed(), target: target.map(DifferingEndings::reversed) });
        }
    }
}

/// Looks among the two words' best translations for a one-word translation of each, such that these differ at
/// most in their endings. Returns the endings of the first such pair.
fn endings_of_translations<'a>(entry: WordEntry<'a>, other: WordEntry<'a>) -> Option<DifferingEndings<'a>> {
    let single_words = |entry: WordEntry<'a>| {
        let best = entry.translations.iter().take(TRANSLATIONS_COMPARED);
        best.map(|(phrase, _)| phrase).filter(|phrase| !phrase.contains(' '))
    };
    single_words(entry).find_map(|of_word| {
        single_words(other).find_map(|of_other| DifferingEndings::between(of_word, of_other, SHORTEST_STEM))
    })
}

/// A rule while it is being learned.
struct Rule<'a> {
    other_ending: &'a str,
    /// How many pairs with these endings have related translations.
    support: f32,
    reliability: f32,
    changes: WeightedTexts,
}

impl<'a> Rule<'a> {
    /// Sums up the sorted pairs that have the same source endings. Returns `None` if too few support a rule.
    fn of(pairs: &[FormPair<'a>]) -> Option<Self> {
        let support = pairs.iter().filter(|pair| pair.target.is_some()).count() as f32;
        if support < LEAST_SUPPORT {
            return None;
        }
        let mut changes = Vec::new();
        for alike in pairs.chunk_by(|one, other| one.target == other.target) {
            if let Some(DifferingEndings { of_word: added, of_other: removed }) = alike[0].target {
                // The 1 in the divisor is smoothing, for a change that the table does not show.
                changes.push((format!("{removed} {added}").into(), alike.len() as f32 / (support + 1.0)));
            }
        }
        Some(Self {
            other_ending: pairs[0].source.of_other,
            support,
            reliability: support / (pairs.len() as f32 + UNSEEN_PAIRS),
            changes: WeightedTexts(changes).best(CHANGES_PER_RULE),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::testing::vocabulary;

    #[test]
    fn two_pairs_make_a_rule_that_works_in_both_directions() {
        let pairs =
            "Zeitung=paper Zeitungen=papers Lösung=solution Lösungen=solutions Ladung=load Übungen=drills";
        let vocabulary = vocabulary(pairs, "loads drill");
        let word_table = WordTable::new(&vocabulary);
        let inflections = Inflections::learn(&word_table);
        let translate = |word| inflections.translate(word, &word_table, &vocabulary.targets);

        // The rule holds in both of its pairs, so with 2 `UNSEEN_PAIRS` its reliability is 2 / 4. The stem
        // "ladung" has just `FULL_STEM_BYTES`, so the trust equals that.
        assert_eq!(translate("ladungen").trust, 0.5);
        assert_eq!(translate("ladungen").translations.0[0].0, "loads");
        assert_eq!(translate("übung").translations.0[0].0, "drill");
        assert!(translate("ladungs").translations.0.is_empty());
    }
}
