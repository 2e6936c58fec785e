//! Known forms of the same word. The table shows which endings alternate, and what each change
//! does to the translation: "-ung" to "-ungen" adds an "s".

use std::collections::BTreeMap;

use compact_str::CompactString;
use rayon::prelude::*;

use super::{WordEntry, WordTable};
use crate::learn::lists::{WeightedList, WeightedListMap, WeightedLists};
use crate::learn::spelling::common_prefix;
use crate::learn::weighted_texts::WeightedTexts;
use crate::ngrams::TargetWords;
use crate::store::stored;

const SHORTEST_STEM: usize = 3;
const LONGEST_ENDING: usize = 5;
/// Forms of one word lie this close together in the alphabet.
const NEIGHBOURHOOD: usize = 24;
/// Of more words than this, a sample shows the endings as well, in bounded memory.
const AMPLE_WORDS: usize = 120_000;
const RULES_PER_ENDING: usize = 40;
const CHANGES_PER_RULE: usize = 8;
/// A rule seen once is an accident; as many sightings are counted against every rule.
const LEAST_COUNT: f32 = 2.0;
/// A stem of this many bytes is fully trusted, and a longer one up to so much more.
const SURE_STEM: (f32, f32) = (6.0, 1.2);
/// The weight of a translation that stays as it is, and of all changes unseen.
const UNCHANGED: f32 = 0.05;
const DOUBT: f32 = 0.1;

pub struct Inflections {
    /// From the ending of the word in hand to those of known words, each with how often two words
    /// so related have related translations.
    rules: WeightedListMap,
    /// For each rule, what the known word's translation loses and gains, with a space between.
    changes: WeightedLists,
}

stored!(Inflections { rules, changes }, |learned| learned.rules.lists.items() == learned.changes.len());

/// Another form of a word, which may or may not exist.
pub struct Form<'a> {
    pub word: CompactString,
    stem_bytes: usize,
    reliability: f32,
    changes: WeightedList<'a>,
}

type Endings<'a> = (&'a str, &'a str);
/// The endings of two source words, and those of their translations if these are related.
type Sighting<'a> = (Endings<'a>, Option<Endings<'a>>);

struct Rule<'a> {
    known_ending: &'a str,
    count: f32,
    reliability: f32,
    changes: WeightedTexts,
}

impl Inflections {
    pub fn learn(word_table: &WordTable) -> Self {
        let sightings = |at: usize| {
            (at + 1..word_table.len())
                .take(NEIGHBOURHOOD)
                .map_while(move |other| relate(word_table, at, other))
                .flatten()
        };
        fn both_ways((source, target): Sighting<'_>) -> [Sighting<'_>; 2] {
            [(source, target), ((source.1, source.0), target.map(|(one, other)| (other, one)))]
        }
        let mut seen: Vec<Sighting<'_>> = (0..word_table.len())
            .into_par_iter()
            .step_by(word_table.len() / AMPLE_WORDS + 1)
            .flat_map_iter(|at| sightings(at).flat_map(both_ways))
            .collect();
        seen.par_sort_unstable();
        let mut by_ending = BTreeMap::<&str, Vec<Rule<'_>>>::new();
        for same in seen.chunk_by(|a, b| a.0 == b.0) {
            Rule::of(same).into_iter().for_each(|rule| by_ending.entry(same[0].0.0).or_default().push(rule));
        }
        for rules in by_ending.values_mut() {
            rules.sort_by(|a, b| b.count.total_cmp(&a.count));
            rules.truncate(RULES_PER_ENDING);
        }
        let listed = |rules: &[Rule<'_>]| {
            WeightedTexts(rules.iter().map(|rule| (rule.known_ending.into(), rule.reliability)).collect())
        };
        Self {
            rules: WeightedListMap::new(by_ending.iter().map(|(ending, rules)| (ending, listed(rules)))),
            changes: WeightedLists::new(by_ending.values().flatten().map(|rule| &rule.changes)),
        }
    }

    /// The forms that the rules give a word in lower case.
    pub fn forms<'a>(&'a self, word: &'a str) -> impl Iterator<Item = Form<'a>> {
        let cuts = word.char_indices().map(|(at, _)| at).chain([word.len()]).skip(SHORTEST_STEM);
        cuts.filter_map(|cut| Some((cut, self.rules.get(&word[cut..])?))).flat_map(move |(cut, rules)| {
            rules.iter().zip(rules.start..).map(move |((ending, reliability), rule)| Form {
                word: CompactString::from_iter([&word[..cut], ending]),
                stem_bytes: cut,
                reliability,
                changes: self.changes.get(rule),
            })
        })
    }

    /// What the table's other forms of a word suggest for it, and how far the best form is trusted.
    pub fn translate(
        &self,
        folded: &str,
        word_table: &WordTable,
        targets: &TargetWords,
    ) -> (WeightedTexts, f32) {
        const KEPT: usize = 8;
        /// Most forms are trusted less, and would weigh next to nothing.
        const LEAST_TRUST: f32 = 0.1;
        let (mut translations, mut total, mut best) = (WeightedTexts::default(), 0.0_f32, 0.0_f32);
        let forms = self.forms(folded).filter(|form| form.trust() >= LEAST_TRUST);
        for (form, entry) in forms.filter_map(|form| word_table.get(&form.word).map(|entry| (form, entry))) {
            let weight = form.trust().powi(2);
            translations.mix(form.inflect(entry.translations.iter(), targets).iter(), weight);
            (total, best) = (total + weight, best.max(form.trust()));
        }
        let scale = best.min(1.0) / total.max(1e-9);
        translations.0.iter_mut().for_each(|(_, share)| *share *= scale);
        (translations.best(KEPT), best)
    }
}

impl<'a> Rule<'a> {
    /// From all sightings of one pair of endings.
    fn of(same: &[Sighting<'a>]) -> Option<Self> {
        let count = same.iter().filter(|(_, change)| change.is_some()).count() as f32;
        let change = |run: &[Sighting<'_>]| {
            run[0]
                .1
                .map(|(gained, lost)| (format!("{lost} {gained}").into(), run.len() as f32 / (count + 1.0)))
        };
        (count >= LEAST_COUNT).then(|| Self {
            known_ending: same[0].0.1,
            count,
            reliability: count / (same.len() as f32 + LEAST_COUNT),
            changes: WeightedTexts(same.chunk_by(|a, b| a.1 == b.1).filter_map(change).collect())
                .best(CHANGES_PER_RULE),
        })
    }
}

impl Form<'_> {
    /// A short stem is more often shared by chance.
    pub fn trust(&self) -> f32 {
        self.reliability * (self.stem_bytes as f32 / SURE_STEM.0).min(SURE_STEM.1).powi(2)
    }

    /// This form's best `translations`, changed to suit the word in hand where the target has the result.
    pub fn inflect<'a>(
        &self,
        translations: impl Iterator<Item = (&'a str, f32)>,
        targets: &TargetWords,
    ) -> WeightedTexts {
        let exists = |changed: &CompactString| {
            changed.rsplit(' ').next().is_some_and(|last| targets.score(last).is_some())
        };
        let mut inflected = WeightedTexts::default();
        for (phrase, share) in translations.take(3) {
            let mut own = WeightedTexts(vec![(phrase.into(), UNCHANGED)]);
            for (change, weight) in self.changes.iter() {
                let changed = change.split_once(' ').and_then(|(lost, gained)| {
                    Some(CompactString::from_iter([phrase.strip_suffix(lost)?, gained]))
                });
                changed.filter(exists).inspect(|changed| own.add(changed, weight));
            }
            inflected.mix(own.normalised(DOUBT).iter(), share);
        }
        inflected
    }
}

/// `None` once two words share no stem, as no later one does then; the inner `None` if their endings are too long.
fn relate(word_table: &WordTable, one: usize, other: usize) -> Option<Option<Sighting<'_>>> {
    fn best(entry: WordEntry<'_>) -> impl Iterator<Item = &str> {
        entry.translations.iter().take(2).map(|(phrase, _)| phrase).filter(|phrase| !phrase.contains(' '))
    }
    let (one, other) = (word_table.nth(one), word_table.nth(other));
    let mut pairs = best(one).flat_map(|own| best(other).map(move |others| (own, others)));
    let sighting =
        |endings| (endings, pairs.find_map(|(own, others)| differing_endings(own, others, SHORTEST_STEM)));
    (common_prefix(one.word, other.word) > SHORTEST_STEM)
        .then(|| differing_endings(one.word, other.word, SHORTEST_STEM + 1).map(sighting))
}

fn differing_endings<'a>(one: &'a str, other: &'a str, shortest_stem: usize) -> Option<Endings<'a>> {
    let stem = common_prefix(one, other);
    let is_short = |word: &str| word[stem..].chars().count() <= LONGEST_ENDING;
    (one[..stem].chars().count() >= shortest_stem && is_short(one) && is_short(other))
        .then(|| (&one[stem..], &other[stem..]))
}
