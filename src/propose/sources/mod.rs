//! What proposes candidates, beside the copy. Each source is a file, and learns what it can from
//! the system's own table.

mod drafts;

use std::sync::Arc;

use rayon::prelude::*;

pub use self::drafts::{Draft, Drafts};
use super::Policy;
use super::shared::{Neighbours, Query, Shared};
use crate::induction::Inducer;
use crate::lexicon::{Gap, Status};
use crate::support::error::Result;
use crate::support::store::{Sections, Store, Stored};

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

    fn learn(shared: &Shared) -> Self
    where
        Self: Sized;

    /// The words whose neighbours it needs. Those of all gaps are searched in one batch.
    fn lookups(&self, _query: &Query<'_>, _shared: &Shared) -> Vec<String> {
        Vec::new()
    }

    fn propose(&self, query: &Query<'_>, shared: &Shared, found: &Neighbours, drafts: &mut Drafts);
}

struct Kind {
    about: fn() -> (&'static str, &'static str),
    learn: fn(&Shared) -> Box<dyn Source>,
    load: fn(&str, &Store) -> Result<Box<dyn Source>>,
}

impl Kind {
    const fn of<T: Source + 'static>() -> Self {
        Self {
            about: T::about,
            learn: |shared| Box::new(T::learn(shared)),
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
    pub shared: Shared,
    sources: Vec<(&'static Kind, Box<dyn Source>)>,
}

impl Sources {
    pub fn learn(shared: Shared) -> Self {
        Self { sources: KINDS.iter().map(|kind| (kind, (kind.learn)(&shared))).collect(), shared }
    }

    /// Each gap's drafts go to `finish` at once, so that they take no room together.
    pub fn draft<T: Send>(
        &self,
        gaps: &[&Gap],
        policy: &Policy,
        finish: impl Fn(&Query<'_>, Drafts) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let named = self.sources.iter().map(|(kind, source)| (kind.name(), source));
        let asked: Vec<_> =
            named.filter(|(name, _)| policy.without.iter().all(|left_out| left_out != name)).collect();
        let shared = &self.shared;
        let queries: Vec<Query<'_>> =
            gaps.par_iter().map(|gap| Query::new(gap, shared)).collect::<Result<_>>()?;
        let lookups = [false, true].map(|are_known| {
            let queries = queries.par_iter().filter(|query| (query.status == Status::Rare) == are_known);
            queries
                .flat_map_iter(|query| asked.iter().flat_map(|(_, source)| source.lookups(query, shared)))
                .collect()
        });
        let found = Neighbours::search(lookups, NEIGHBOURS.max(policy.options), shared)?;
        let drafted = |query: Query<'_>| {
            let (mut drafts, found) = (
                Drafts::new(&query.word, shared.belief_in_copy(&query)),
                &found[usize::from(query.status == Status::Rare)],
            );
            asked
                .iter()
                .for_each(|(name, source)| source.propose(&query, shared, found, drafts.crediting(name)));
            finish(&query, drafts)
        };
        // Words differ so much in cost that long runs would leave a thread idle.
        queries.into_par_iter().with_max_len(16).map(drafted).collect()
    }

    pub fn save<'a>(&'a self, sections: &mut Sections<'a>) {
        self.shared.save(sections);
        sections.add_json("sources", &self.sources.iter().map(|(kind, _)| kind.name()).collect::<Vec<_>>());
        self.sources.iter().for_each(|(kind, source)| source.save(&kind.section(), sections));
    }

    /// Only the sources that the model's ranker was fitted with. Those of format 1 learn now.
    pub fn load(store: &Store, inducer: Option<Arc<Inducer>>) -> Result<Self> {
        let shared = Shared::load(store, inducer)?;
        if !store.has("sources") {
            let kinds = KINDS.iter().filter(|kind| OF_FORMAT_1.contains(&kind.name()));
            return Ok(Self { sources: kinds.map(|kind| (kind, (kind.learn)(&shared))).collect(), shared });
        }
        let names: Vec<String> = store.json("sources")?;
        let kinds = KINDS.iter().filter(|kind| names.iter().any(|name| name == kind.name()));
        Ok(Self {
            sources: kinds
                .map(|kind| Ok((kind, (kind.load)(&kind.section(), store)?)))
                .collect::<Result<_>>()?,
            shared,
        })
    }
}
