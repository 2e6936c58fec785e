//! A learned ranker over the candidates of every signal at hand.

mod fit;

pub use fit::Fitting;
use foldhash::HashSet;
use rayon::prelude::*;

use super::Guess;
use super::links::Links;
use super::signals::{
    Auxiliaries, Entry, Forms, Frequency, Query, Relatives, SHORTLIST, Signal, Spelling, Vectors,
};
use super::space::Space;
use crate::learn::ranker::{Features, Ranker};
use crate::learn::spelling::SpellingIndex;
use crate::support::error::Result;
use crate::support::store::{Sections, Store};
use crate::support::text::fold;
use crate::support::words::Words;

pub struct Ensemble {
    ranker: Ranker,
    evidence: Evidence,
    pub(super) bpr: Option<Space>,
}

/// What the signals draw on, beside the seeds.
pub struct Evidence {
    pub spellings: SpellingIndex,
    pub links: Option<Links>,
    pub images: Vec<Space>,
}

/// A word's candidates, and the features of "none of these is right".
struct Slate {
    entries: Vec<Entry>,
    none: Features,
}

/// Seed pairs in lower case.
pub struct SeedWords(Vec<(String, String)>);

impl SeedWords {
    pub fn new<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        Self(pairs.map(|(source, target)| (fold(source).into_owned(), fold(target).into_owned())).collect())
    }
}

impl Evidence {
    /// Each word's slate, with its frequency taken from `sources`; `None` for a word without a vector.
    fn slates(
        &self,
        space: &Space,
        bpr: Option<&Space>,
        seeds: &SeedWords,
        sources: &Words,
        words: &[&str],
        k: usize,
    ) -> Result<Vec<Option<Slate>>> {
        let pairs: Vec<(&str, &str)> =
            seeds.0.iter().map(|(source, target)| (source.as_str(), target.as_str())).collect();
        let (spelling, relatives) = (Spelling::learn(&self.spellings, &pairs), Relatives::learn(&pairs));
        let (auxiliaries, links) = (Auxiliaries { bpr, images: &self.images }, self.links.as_ref());
        let forms = Forms::learn(sources);
        let mut signals: Vec<&dyn Signal> =
            vec![&Vectors, &spelling, &relatives, &forms, &Frequency, &auxiliaries];
        signals.extend(links.as_ref().map(|links| links as &dyn Signal));
        let slate = |(&word, found): (&&str, Option<super::space::Found>)| {
            let Some(found) = found else { return Ok(None) };
            let row = sources.find(word);
            let query = Query {
                word: row.map_or(word, |row| sources.get(row)),
                rank: row.unwrap_or(sources.len()),
                found: &found,
                space,
            };
            Slate::gather(&query, &signals).map(Some)
        };
        words.par_iter().zip(space.search(words, SHORTLIST.max(k))?).map(slate).collect()
    }
}

impl Slate {
    fn gather(query: &Query<'_>, signals: &[&dyn Signal]) -> Result<Self> {
        let (targets, mut seen) = (&query.space.target.words, HashSet::default());
        let mut slate = Self { entries: Vec::new(), none: Features::default() };
        for signal in signals {
            for (row, signal) in signal.propose(query)? {
                let commonest = targets.commonest(targets.get(row)).unwrap_or(row);
                slate.entries.extend(seen.insert(commonest).then(|| Entry {
                    row,
                    commonest,
                    signal,
                    features: Features::default(),
                }));
            }
        }
        signals.iter().try_for_each(|signal| {
            signal.describe(query, &mut slate.entries, slate.none.flag("none", true))
        })?;
        Ok(slate)
    }

    fn features(&self) -> impl Iterator<Item = &Features> {
        self.entries.iter().map(|entry| &entry.features).chain([&self.none])
    }
}

impl Ensemble {
    /// Each word's candidates, best first: at least `k` if there are so many, in one spelling each.
    pub fn rank(
        &self,
        space: &Space,
        seeds: &SeedWords,
        words: &[&str],
        k: usize,
        is_explained: bool,
    ) -> Result<Vec<Vec<Guess>>> {
        let slates = self.evidence.slates(
            space,
            self.bpr.as_ref(),
            seeds,
            &space.source.words,
            words,
            k.saturating_mul(2),
        )?;
        let ranked = |(word, slate): (&&str, Option<Slate>)| {
            let Some(slate) = slate else { return self.by_links_alone(word, space, k) };
            let mut ranked: Vec<(&Entry, f32)> =
                slate.entries.iter().zip(self.ranker.probabilities(slate.features())).collect();
            ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
            let guess = |&(entry, probability): &(&Entry, f32)| Guess {
                target: space.target.words.get(entry.commonest).to_owned(),
                probability,
                signal: ["titles", "third"]
                    .into_iter()
                    .find(|link| entry.features.get(link).is_some())
                    .unwrap_or(entry.signal)
                    .to_owned(),
                contributions: if is_explained {
                    self.ranker.contributions(&entry.features)
                } else {
                    Vec::new()
                },
            };
            ranked.iter().take(k).map(guess).collect()
        };
        Ok(words.par_iter().zip(slates).map(ranked).collect())
    }

    /// A lone link is right about half the time.
    fn by_links_alone(&self, word: &str, space: &Space, k: usize) -> Vec<Guess> {
        let ties = self.evidence.links.iter().flat_map(|links| links.strongest(word, k));
        ties.map(|(tie, share)| {
            Guess::new(space.target.words.get(tie.target as usize), 0.5 * share, tie.signal())
        })
        .collect()
    }

    pub fn save<'a>(&'a self, sections: &mut Sections<'a>) -> Result<()> {
        sections.add_json("ensemble", &self.ranker);
        sections.add("ensemble.spellings", 1, &self.evidence.spellings.signatures);
        self.evidence.links.iter().for_each(|links| links.save(sections));
        self.bpr.iter().try_for_each(|space| space.save("ensemble.bpr", sections))?;
        self.evidence
            .images
            .iter()
            .enumerate()
            .try_for_each(|(nth, space)| space.save(&format!("ensemble.images.{nth}"), sections))
    }

    pub fn load(store: &Store, targets: usize) -> Result<Self> {
        let ranker = store.json("ensemble")?;
        let optional = |name: String| store.has(&format!("{name}.signal")).then(|| Space::load(&name, store));
        let images =
            (0..).map_while(|nth| optional(format!("ensemble.images.{nth}"))).collect::<Result<_>>()?;
        let spellings = SpellingIndex { signatures: store.vec("ensemble.spellings")? };
        store.ensure(spellings.signatures.len() == targets)?;
        let evidence = Evidence { spellings, links: Links::load(store, targets)?, images };
        Ok(Self { ranker, evidence, bpr: optional("ensemble.bpr".into()).transpose()? })
    }
}
