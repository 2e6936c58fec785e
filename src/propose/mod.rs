//! What to offer for an unknown word. Each source of candidates has a file, and learns what it
//! can from the system's own table; one ranker then weighs all their candidates.

mod cognates;
mod compounds;
mod copy;
mod describe;
mod drafts;
mod examples;
pub mod gaps;
mod glossary;
mod neighbours;
mod numbers;
mod scale;
mod transliterations;
mod variants;

use rayon::prelude::*;

use self::compounds::{Patterns, Split};
use self::copy::NameVectors;
use self::drafts::Drafts;
pub use self::drafts::{Source, is_offered};
pub use self::examples::DevSet;
use self::glossary::Glossary;
use self::neighbours::Neighbours;
use self::numbers::NumberFormats;
pub use self::scale::{prune, scale};
use self::variants::Inflections;
use crate::induction::Inducer;
use crate::learn::ranker::{Example, Features, Ranker};
use crate::learn::spelling::{Endings, LONGEST_WORD, Respeller, SpellingIndex, plain};
use crate::lexicon::vocabulary::{SystemVocabulary, TargetWords};
use crate::lexicon::{COPY, Candidate};
use crate::propose::gaps::{Names, Usage};
use crate::support::error::Result;
use crate::support::progress::Progress;
use crate::support::text::fold;

/// How many neighbours a word gets, unless more options are asked for.
const NEIGHBOURS: usize = 12;
const WORDS_PER_BATCH: usize = 4096;

/// A candidate, and what each signal added to its score.
pub type Explained = (Candidate, Vec<(&'static str, f32)>);

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub word: &'a str,
    /// Where the word stands in a text, if it comes from one.
    pub usage: Option<&'a Usage>,
}

/// What to propose, where that is not everything.
#[derive(Clone, Copy, Default)]
pub struct Scope<'a> {
    pub without: &'a [Source],
    /// How many options the caller wants at least.
    pub options: usize,
}

/// All that the sources have learned. It is quick to learn, so a model does not store it.
pub struct Knowledge<'a> {
    vocabulary: &'a SystemVocabulary,
    inducer: Option<&'a Inducer>,
    glossary: Glossary,
    inflections: Inflections,
    patterns: Patterns,
    respeller: Respeller,
    spellings: SpellingIndex,
    endings: Endings,
    numbers: NumberFormats,
    names: Names<'a>,
    name_vectors: Option<NameVectors>,
}

/// A word with what several sources need to know of it.
struct Query<'a> {
    word: &'a str,
    usage: Option<&'a Usage>,
    folded: String,
    plain: String,
    respellings: Vec<(String, f32)>,
    splits: Vec<Split>,
    vector: Option<Vec<f32>>,
}

struct Unranked {
    drafts: Drafts,
    /// The features of "none of these is right".
    none: Features,
}

impl<'a> Knowledge<'a> {
    pub fn learn(vocabulary: &'a SystemVocabulary, inducer: Option<&'a Inducer>) -> Result<Self> {
        let from_glossary = || {
            let glossary = Glossary::new(vocabulary);
            let (inflections, patterns) = rayon::join(
                || Inflections::learn(&glossary),
                || Patterns::learn(&glossary, &vocabulary.targets),
            );
            (glossary, inflections, patterns)
        };
        let pairs = vocabulary.best_pairs();
        let from_pairs = || {
            (
                Respeller::learn(&pairs),
                Endings::learn(&pairs),
                Names::learn(vocabulary),
                NumberFormats::learn(vocabulary),
            )
        };
        let ((glossary, inflections, patterns), (respeller, endings, names, numbers)) =
            rayon::join(from_glossary, from_pairs);
        let spellings = SpellingIndex::new(vocabulary.targets.words());
        let name_vectors =
            inducer.map(|inducer| NameVectors::learn(inducer.space(), vocabulary)).transpose()?;
        Ok(Self {
            vocabulary,
            inducer,
            glossary,
            inflections,
            patterns,
            respeller,
            spellings,
            endings,
            numbers,
            names,
            name_vectors,
        })
    }

    /// Beside a dev set, the table's words count less: their translations are only alignments.
    pub fn fit_ranker(&self, dev: Option<&DevSet>, seed: u64, progress: &dyn Progress) -> Result<Ranker> {
        progress.begin("learning to choose options", 0);
        let mut examples = dev.map(|dev| examples::from_dev_set(self, dev)).transpose()?.unwrap_or_default();
        let table_weight = if examples.len() >= 100 { 0.5 } else { 1.0 };
        examples.extend(examples::from_table(self.vocabulary, self.inducer, table_weight)?);
        Ok(Ranker::fit(&examples, &describe::PRIOR, seed))
    }

    /// A ranker that trusts the sources' own beliefs.
    pub fn unfitted_ranker() -> Ranker {
        Ranker::fit(&[], &describe::PRIOR, 0)
    }

    /// Each word's candidates, best first, the copy among them. What their probabilities leave
    /// over is the chance that none is right.
    pub fn propose(
        &self,
        ranker: &Ranker,
        requests: &[Request<'_>],
        scope: Scope<'_>,
    ) -> Result<Vec<Vec<Candidate>>> {
        let proposals = self.explain(ranker, requests, scope, false)?.into_iter();
        Ok(proposals.map(|rows| rows.into_iter().map(|(candidate, _)| candidate).collect()).collect())
    }

    /// Like [`Self::propose`], with each signal's contribution if `is_explained`.
    pub fn explain(
        &self,
        ranker: &Ranker,
        requests: &[Request<'_>],
        scope: Scope<'_>,
        is_explained: bool,
    ) -> Result<Vec<Vec<Explained>>> {
        let mut proposals = Vec::new();
        for batch in requests.chunks(WORDS_PER_BATCH) {
            proposals.par_extend(
                self.draft(batch, scope)?.into_par_iter().map(|list| list.ranked(ranker, is_explained)),
            );
        }
        Ok(proposals)
    }

    pub fn names(&self) -> &Names<'a> {
        &self.names
    }

    fn targets(&self) -> &TargetWords {
        &self.vocabulary.targets
    }

    fn draft_all(&self, requests: &[Request<'_>]) -> Result<Vec<Unranked>> {
        self.draft(requests, Scope::default())
    }

    fn draft(&self, requests: &[Request<'_>], scope: Scope<'_>) -> Result<Vec<Unranked>> {
        let queries: Vec<Query<'_>> =
            requests.par_iter().map(|request| self.query(*request)).collect::<Result<_>>()?;
        let stand_ins: Vec<String> =
            queries.par_iter().filter_map(|query| Some(self.stand_in(&query.folded)?.word)).collect();
        let words = queries.iter().map(|query| query.word).chain(stand_ins.iter().map(String::as_str));
        let words = words.chain(queries.iter().flat_map(|query| self.rare_parts(&query.splits)));
        let neighbours = self.find_neighbours(words.collect(), NEIGHBOURS.max(scope.options))?;
        queries.par_iter().map(|query| self.draft_word(query, &neighbours, scope.without)).collect()
    }

    fn query<'q>(&self, Request { word, usage }: Request<'q>) -> Result<Query<'q>> {
        let is_word = word.chars().count() <= LONGEST_WORD && word.contains(char::is_alphabetic);
        Ok(Query {
            word,
            usage,
            folded: fold(word).into_owned(),
            plain: plain(word).replace('-', ""),
            respellings: if is_word { self.respeller.respell(word) } else { Vec::new() },
            splits: if is_word { self.splits(word) } else { Vec::new() },
            vector: self.inducer.map(|inducer| inducer.space().vector(word)).transpose()?.flatten(),
        })
    }

    fn draft_word(&self, query: &Query<'_>, neighbours: &Neighbours, without: &[Source]) -> Result<Unranked> {
        let mut drafts = Drafts::new(query.word, self.belief_in_copy(query));
        let is_word = !query.respellings.is_empty();
        for source in
            <Source as clap::ValueEnum>::value_variants().iter().filter(|source| !without.contains(source))
        {
            match source {
                Source::Number => self.numbers.add(query.word, &mut drafts),
                _ if !is_word => {}
                Source::Neighbour => self.add_neighbours(query, neighbours, &mut drafts),
                Source::Variant => self.add_variants(query, &mut drafts),
                Source::Compound => self.add_compounds(query, neighbours, &mut drafts),
                Source::Cognate => self.add_cognates(query, &mut drafts),
                Source::Transliteration => self.add_transliterations(query, &mut drafts),
            }
        }
        Ok(Unranked { none: self.describe(query, &mut drafts)?, drafts })
    }
}

impl Unranked {
    fn features(&self) -> impl Iterator<Item = &Features> {
        self.drafts.0.iter().map(|draft| &draft.features).chain([&self.none])
    }

    fn example(&self, rewards: Vec<f32>, weight: f32) -> Example {
        Example { items: self.features().cloned().collect(), rewards, weight }
    }

    fn ranked(self, ranker: &Ranker, is_explained: bool) -> Vec<Explained> {
        let probabilities = ranker.probabilities(self.features());
        let row = |(draft, probability): (drafts::Draft, f32)| {
            let contributions = if is_explained { ranker.contributions(&draft.features) } else { Vec::new() };
            (
                Candidate::new(
                    draft.target,
                    probability,
                    draft.origin.map_or(COPY, |(source, _)| source.name()),
                ),
                contributions,
            )
        };
        let mut rows: Vec<Explained> = self.drafts.0.into_iter().zip(probabilities).map(row).collect();
        rows.sort_by(|a, b| b.0.probability.total_cmp(&a.0.probability));
        rows
    }
}
