//! A learned ranker over the candidates of every signal at hand.

mod fit;

pub use fit::Fitting;
use foldhash::HashSet;
use rayon::prelude::*;

use super::Guess;
use super::links::Links;
use super::signals::{Auxiliaries, Entry, Forms, Frequency, Query, Relatives, Signal, Spelling, Vectors};
use super::space::{Found, Space};
use super::vector_model::Effort;
use crate::error::Result;
use crate::learn::ranker::{Features, Ranker};
use crate::learn::spelling::{Endings, Respeller, SpellingIndex};
use crate::store::words::Words;
use crate::store::{Sections, Store, Stored, stored};
use crate::text::fold;

pub struct Ensemble {
    ranker: Ranker,
    evidence: Evidence,
    lessons: Lessons,
    pub(super) bpr: Option<Space>,
}

/// What the signals draw on, beside the seeds.
pub struct Evidence {
    pub spellings: SpellingIndex,
    pub links: Option<Links>,
    pub images: Vec<Space>,
}

/// A word's candidates, and the features of "none of these is right".
struct CandidateList {
    entries: Vec<Entry>,
    none: Features,
}

/// What the signals learn from the seeds and the source words.
pub struct Lessons {
    respeller: Respeller,
    endings: Endings,
    relatives: Relatives,
    forms: Forms,
}

stored!(Lessons { respeller, endings, relatives, forms });

impl Lessons {
    /// `seeds` are rows of the two lists of words.
    pub fn learn(seeds: impl Iterator<Item = (usize, usize)>, sources: &Words, targets: &Words) -> Self {
        let folded: Vec<_> =
            seeds.map(|(source, target)| (fold(sources.get(source)), fold(targets.get(target)))).collect();
        let pairs: Vec<(&str, &str)> = folded.iter().map(|(source, target)| (&**source, &**target)).collect();
        let (respeller, endings) = rayon::join(|| Respeller::learn(&pairs), || Endings::learn(&pairs));
        Self { respeller, endings, relatives: Relatives::learn(&pairs), forms: Forms::learn(sources) }
    }
}

impl Evidence {
    /// Makes a word's slate, with its frequency taken from `sources`; `None` for a word without a vector.
    fn slates<'a>(
        &'a self,
        space: &'a Space,
        bpr: Option<&'a Space>,
        lessons: &'a Lessons,
        sources: &'a Words,
    ) -> impl Fn(&str, Option<Found>) -> Result<Option<CandidateList>> + Sync {
        let Lessons { respeller, endings, relatives, forms } = lessons;
        move |word, found| {
            let Some(found) = found else { return Ok(None) };
            let (spelling, auxiliaries) =
                (Spelling { index: &self.spellings, endings }, Auxiliaries { bpr, images: &self.images });
            let links = self.links.as_ref();
            let mut signals: Vec<&dyn Signal> =
                vec![&Vectors, &spelling, relatives, forms, &Frequency, &auxiliaries];
            signals.extend(links.as_ref().map(|links| links as &dyn Signal));
            let row = sources.find(word);
            let word = row.map_or(word, |row| sources.get(row));
            let query = Query {
                word,
                respellings: respeller.respell(word),
                rank: row.unwrap_or(sources.len()),
                found: &found,
                space,
            };
            CandidateList::gather(&query, &signals).map(Some)
        }
    }
}

impl CandidateList {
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
        slate.none.flag("none", true);
        signals.iter().try_for_each(|signal| signal.describe(query, &mut slate.entries, &mut slate.none))?;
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
        words: &[&str],
        k: usize,
        Effort { shortlist, targets, is_explained }: Effort,
    ) -> Result<Vec<Vec<Guess>>> {
        let slate_of = self.evidence.slates(space, self.bpr.as_ref(), &self.lessons, &space.source.words);
        let ranked = |(word, found): (&&str, Option<Found>)| {
            let Some(slate) = slate_of(word, found)? else { return Ok(self.by_links_alone(word, space, k)) };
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
            Ok(ranked.iter().take(k).map(guess).collect())
        };
        words.par_iter().zip(space.search_among(words, shortlist, targets)?).map(ranked).collect()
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
        self.evidence.spellings.save("ensemble.spellings", sections);
        self.lessons.save("ensemble.lessons", sections);
        self.evidence.links.iter().for_each(|links| links.save(sections));
        self.bpr.iter().try_for_each(|space| space.save("ensemble.bpr", sections))?;
        self.evidence
            .images
            .iter()
            .enumerate()
            .try_for_each(|(nth, space)| space.save(&format!("ensemble.images.{nth}"), sections))
    }

    /// A model of format 1 lacks the lessons, so they are learned now.
    pub fn load(store: &Store, space: &Space, seeds: &[[u32; 2]]) -> Result<Self> {
        let (ranker, targets) = (store.json("ensemble")?, space.target.words.len());
        let seeds = seeds.iter().map(|&[source, target]| (source as usize, target as usize));
        let lessons = store
            .optional("ensemble.lessons")?
            .unwrap_or_else(|| Lessons::learn(seeds, &space.source.words, &space.target.words));
        let optional = |name: String| store.has(&format!("{name}.signal")).then(|| Space::load(&name, store));
        let images =
            (0..).map_while(|nth| optional(format!("ensemble.images.{nth}"))).collect::<Result<_>>()?;
        let spellings: SpellingIndex = store.load("ensemble.spellings")?;
        store.ensure(spellings.signatures.len() == targets)?;
        let evidence = Evidence { spellings, links: Links::load(store, targets)?, images };
        Ok(Self { ranker, evidence, lessons, bpr: optional("ensemble.bpr".into()).transpose()? })
    }
}
