//! What proposes candidates, beside the copy. Each source is a file, and learns what it can from
//! the system's own table.

mod raw_candidates;

use std::sync::Arc;

use rayon::prelude::*;

pub use self::raw_candidates::{RawCandidate, RawCandidates};
use super::Policy;
use crate::error::Result;
use crate::induction::VectorModel;
use crate::lexicon::{Gap, GapKind};
use crate::propose::query::{Neighbours, Query};
use crate::propose::resources::Resources;
use crate::store::{Sections, Store, Stored};

macro_rules! sources {
    ($($file:ident :: $source:ident),* $(,)?) => {
        $(mod $file;)*
        const KINDS: &[Kind] = &[$(Kind::of::<$file::$source>()),*];
    };
}

// Of sources that believe equally in a candidate, the first gets the credit.
sources![
    neighbour::Neighbour,
    variant::Variant,
    compound::Compound,
    cognate::Cognate,
    transliteration::Transliteration,
    number::Number,
    affix::Affix,
    relative::Relative,
];

const OF_FORMAT_1: [&str; 6] = ["neighbour", "variant", "compound", "cognate", "transliteration", "number"];
/// How many neighbours a word gets, unless more options are asked for.
const NEIGHBOURS: usize = 12;

pub trait Source: Stored + Send + Sync {
    /// Its signal, and what it proposes.
    fn about() -> (&'static str, &'static str)
    where
        Self: Sized;

    fn learn(resources: &Resources) -> Self
    where
        Self: Sized;

    /// The words whose neighbours it needs. Those of all gaps are searched in one batch.
    fn lookups(&self, _query: &Query<'_>, _shared: &Resources) -> Vec<String> {
        Vec::new()
    }

    fn propose(
        &self,
        query: &Query<'_>,
        resources: &Resources,
        found: &Neighbours,
        drafts: &mut RawCandidates,
    );
}

struct Kind {
    about: fn() -> (&'static str, &'static str),
    learn: fn(&Resources) -> Box<dyn Source>,
    load: fn(&str, &Store) -> Result<Box<dyn Source>>,
}

impl Kind {
    const fn of<T: Source + 'static>() -> Self {
        Self {
            about: T::about,
            learn: |resources| Box::new(T::learn(resources)),
            load: |name, store| Ok(Box::new(T::load(name, store)?)),
        }
    }

    fn name(&self) -> &'static str {
        (self.about)().0
    }

    fn section(&self) -> String {
        format!("source.{}", self.name())
    }
}

/// Each source of options, by its name and with what it proposes.
pub fn source_names() -> impl Iterator<Item = (&'static str, &'static str)> {
    KINDS.iter().map(|kind| (kind.about)())
}

pub struct Sources {
    pub resources: Resources,
    sources: Vec<(&'static Kind, Box<dyn Source>)>,
}

impl Sources {
    pub fn learn(resources: Resources) -> Self {
        Self { sources: KINDS.iter().map(|kind| (kind, (kind.learn)(&resources))).collect(), resources }
    }

    /// Each gap's drafts go to `finish` at once, so that they take no room together.
    pub fn draft<T: Send>(
        &self,
        gaps: &[&Gap],
        policy: &Policy,
        finish: impl Fn(&Query<'_>, RawCandidates) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let named = self.sources.iter().map(|(kind, source)| (kind.name(), source));
        let asked: Vec<_> =
            named.filter(|(name, _)| policy.without.iter().all(|left_out| left_out != name)).collect();
        let resources = &self.resources;
        let queries: Vec<Query<'_>> =
            gaps.par_iter().map(|gap| Query::new(gap, resources)).collect::<Result<_>>()?;
        let lookups = [false, true].map(|are_known| {
            let queries = queries.par_iter().filter(|query| (query.kind == GapKind::Rare) == are_known);
            queries
                .flat_map_iter(|query| asked.iter().flat_map(|(_, source)| source.lookups(query, resources)))
                .collect()
        });
        let found = Neighbours::search(lookups, NEIGHBOURS.max(policy.options), resources)?;
        let drafted = |query: Query<'_>| {
            let (mut drafts, found) = (
                RawCandidates::new(&query.word, resources.prior_of_copy(&query)),
                &found[usize::from(query.kind == GapKind::Rare)],
            );
            asked
                .iter()
                .for_each(|(name, source)| source.propose(&query, resources, found, drafts.crediting(name)));
            finish(&query, drafts)
        };
        // Words differ so much in cost that long runs would leave a thread idle.
        queries.into_par_iter().with_max_len(16).map(drafted).collect()
    }

    pub fn save<'a>(&'a self, sections: &mut Sections<'a>) {
        self.resources.save(sections);
        sections.add_json("sources", &self.sources.iter().map(|(kind, _)| kind.name()).collect::<Vec<_>>());
        self.sources.iter().for_each(|(kind, source)| source.save(&kind.section(), sections));
    }

    /// Only the sources that the model's ranker was fitted with. Those of format 1 learn now.
    pub fn load(store: &Store, vector_model: Option<Arc<VectorModel>>) -> Result<Self> {
        let resources = Resources::load(store, vector_model)?;
        if !store.has("sources") {
            let kinds = KINDS.iter().filter(|kind| OF_FORMAT_1.contains(&kind.name()));
            return Ok(Self {
                sources: kinds.map(|kind| (kind, (kind.learn)(&resources))).collect(),
                resources,
            });
        }
        let names: Vec<String> = store.json("sources")?;
        let kinds = KINDS.iter().filter(|kind| names.iter().any(|name| name == kind.name()));
        Ok(Self {
            sources: kinds
                .map(|kind| Ok((kind, (kind.load)(&kind.section(), store)?)))
                .collect::<Result<_>>()?,
            resources,
        })
    }
}
