//! Known forms of the same word. The table shows which endings alternate, and what each change
//! does to the translation: "-ung" to "-ungen" adds an "s".

use foldhash::HashMap;
use rayon::prelude::*;

use super::drafts::{Drafts, Source};
use super::glossary::{Gloss, Glossary};
use super::{Knowledge, Query};
use crate::learn::shares::Shares;
use crate::learn::spelling::common_prefix;
use crate::lexicon::vocabulary::TargetWords;

const SHORTEST_STEM: usize = 3;
const LONGEST_ENDING: usize = 5;
/// Forms of one word lie this close together in the alphabet.
const NEIGHBOURHOOD: usize = 24;
const RULES_PER_ENDING: usize = 40;

/// From the ending of the word in hand to that of a known word.
struct Rule {
    known_ending: String,
    /// How often two words so related have related translations.
    reliability: f32,
    count: f32,
    /// What the known word's translation loses and gains, with each change's share.
    changes: Vec<(String, String, f32)>,
}

pub struct Inflections {
    by_ending: HashMap<String, Vec<Rule>>,
}

/// Another form of a word, which may or may not exist.
pub struct Form<'a> {
    pub word: String,
    rule: &'a Rule,
}

type Endings<'a> = (&'a str, &'a str);

impl Inflections {
    pub fn learn(glossary: &Glossary) -> Self {
        let glosses = glossary.all();
        let pairs_from = |at: usize| {
            glosses[at + 1..].iter().take(NEIGHBOURHOOD).filter_map(move |other| relate(&glosses[at], other))
        };
        let mut seen: Vec<(Endings<'_>, Option<Endings<'_>>)> =
            (0..glosses.len()).into_par_iter().flat_map_iter(pairs_from).collect();
        let swap = |(one, other)| (other, one);
        seen.extend(seen.clone().into_iter().map(|(source, target)| (swap(source), target.map(swap))));
        seen.par_sort_unstable();

        let mut by_ending = HashMap::<String, Vec<Rule>>::default();
        for same in seen.chunk_by(|a, b| a.0 == b.0) {
            let count = same.iter().filter(|(_, change)| change.is_some()).count() as f32;
            let change = |run: &[(_, Option<Endings<'_>>)]| {
                run[0].1.map(|(gained, lost)| {
                    (lost.to_owned(), gained.to_owned(), run.len() as f32 / (count + 1.0))
                })
            };
            if count >= 2.0 {
                let mut changes: Vec<_> = same.chunk_by(|a, b| a.1 == b.1).filter_map(change).collect();
                changes.sort_by(|a, b| b.2.total_cmp(&a.2));
                changes.truncate(8);
                let rule = Rule {
                    known_ending: same[0].0.1.to_owned(),
                    reliability: count / (same.len() as f32 + 2.0),
                    count,
                    changes,
                };
                by_ending.entry(same[0].0.0.to_owned()).or_default().push(rule);
            }
        }
        for rules in by_ending.values_mut() {
            rules.sort_by(|a, b| b.count.total_cmp(&a.count));
            rules.truncate(RULES_PER_ENDING);
        }
        Self { by_ending }
    }

    /// The forms that the rules give a word in lower case.
    pub fn forms<'a>(&'a self, word: &'a str) -> impl Iterator<Item = Form<'a>> {
        let cuts = word.char_indices().map(|(at, _)| at).chain([word.len()]).skip(SHORTEST_STEM);
        cuts.flat_map(move |cut| {
            let rules = self.by_ending.get(&word[cut..]).into_iter().flatten();
            rules.map(move |rule| Form { word: format!("{}{}", &word[..cut], rule.known_ending), rule })
        })
    }
}

impl Form<'_> {
    /// A short stem is more often shared by chance.
    pub fn trust(&self) -> f32 {
        let stem = (self.word.len() - self.rule.known_ending.len()) as f32;
        self.rule.reliability * (stem / 6.0).min(1.2).powi(2)
    }

    /// This form's `translations`, changed to suit the word in hand where the target has the result.
    pub fn inflect(&self, translations: &Shares, targets: &TargetWords) -> Shares {
        let mut inflected = Shares::default();
        for (phrase, share) in translations.iter().take(3) {
            let mut own = Shares::default();
            own.add(phrase, 0.05);
            for (lost, gained, weight) in &self.rule.changes {
                let changed = phrase.strip_suffix(lost).map(|stem| format!("{stem}{gained}"));
                let exists = |changed: &String| {
                    changed.rsplit(' ').next().is_some_and(|last| targets.score(last).is_some())
                };
                changed.filter(exists).inspect(|changed| own.add(changed, *weight));
            }
            inflected.mix(&own.normalised(0.1), share);
        }
        inflected
    }
}

/// The endings that tell two words apart, and those of their translations if these are related.
fn relate<'a>(one: &'a Gloss, other: &'a Gloss) -> Option<(Endings<'a>, Option<Endings<'a>>)> {
    let endings = differing_endings(&one.word, &other.word, SHORTEST_STEM + 1)?;
    let best = |gloss: &'a Gloss| {
        gloss.translations.iter().take(2).map(|(phrase, _)| phrase).filter(|phrase| !phrase.contains(' '))
    };
    let mut pairs = best(one).flat_map(|own| best(other).map(move |others| (own, others)));
    Some((endings, pairs.find_map(|(own, others)| differing_endings(own, others, SHORTEST_STEM))))
}

fn differing_endings<'a>(one: &'a str, other: &'a str, shortest_stem: usize) -> Option<Endings<'a>> {
    let stem = common_prefix(one, other);
    let is_short = |word: &str| word[stem..].chars().count() <= LONGEST_ENDING;
    (one[..stem].chars().count() >= shortest_stem && is_short(one) && is_short(other))
        .then(|| (&one[stem..], &other[stem..]))
}

impl Knowledge<'_> {
    /// What the table's other forms of a word suggest for it, and how far the best form is trusted.
    pub(super) fn by_other_forms(&self, folded: &str) -> (Shares, f32) {
        let (mut translations, mut total, mut best) = (Shares::default(), 0.0, 0.0_f32);
        for (form, gloss) in self
            .inflections
            .forms(folded)
            .filter_map(|form| self.glossary.get(&form.word).map(|gloss| (form, gloss)))
        {
            let weight = form.trust().powi(2);
            translations.mix(&form.inflect(&gloss.translations, self.targets()), weight);
            (total, best) = (total + weight, best.max(form.trust()));
        }
        let mut scaled = Shares::default();
        scaled.mix(&translations, best.min(1.0) / total.max(1e-9));
        (scaled.best(8), best)
    }

    pub(super) fn add_variants(&self, query: &Query<'_>, drafts: &mut Drafts) {
        let same_word = [
            ("variant.case", self.glossary.get(&query.folded)),
            ("variant.accents", self.glossary.respelled(&query.folded)),
        ];
        for (kind, gloss) in same_word.into_iter().filter_map(|(kind, gloss)| Some((kind, gloss?))) {
            for (phrase, share) in gloss.translations.iter() {
                if let Some(features) = drafts.add(Source::Variant, phrase, share) {
                    features
                        .flag(kind, true)
                        .set("variant.same_share", share.sqrt())
                        .set("variant.count", gloss.count.ln());
                }
            }
        }
        let (translations, trust) = self.by_other_forms(&query.folded);
        for (rank, (phrase, share)) in translations.iter().enumerate() {
            if let Some(features) = drafts.add(Source::Variant, phrase, share) {
                features
                    .set("variant.share", share.sqrt())
                    .set("variant.trust", trust)
                    .set("variant.rank", (rank as f32).ln_1p());
            }
        }
    }
}
