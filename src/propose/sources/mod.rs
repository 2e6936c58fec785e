//! The candidate sources: the ways of proposing translations for a word.
//!
//! Each source is one file with one [`Source`]. It takes a word's [`WordQuery`] and the [`Resources`],
//! and adds raw candidates, each with a prior and with features for the ranker. Sources that propose
//! the same target add to the same raw candidate. The copy is not a source, and is always present.
//!
//! | Source | It proposes |
//! |---|---|
//! | `neighbour.rs` | the vector model's translations |
//! | `variant.rs` | the table's translations of the word in another case, spelling or inflection |
//! | `compound.rs` | translations of a compound, put together from those of its parts |
//! | `cognate.rs` | target words that are spelled like the word |
//! | `transliteration.rs` | a name in the target's script |
//! | `number.rs` | a number in the target's format |
//! | `affix.rs` | a translation of the word's base, with what its affix adds |
//! | `relative.rs` | the translations of words that start like the word |
//!
//! `source.rs` defines a source, `evidence.rs` the kinds of evidence, and `raw_candidates.rs` the list that
//! collects the votes. `copy.rs` gives the copy its prior.
//!
//! To add a source, write a file like `example.rs`, and list it in [`ALL_SOURCES`].

mod affix;
mod cognate;
mod compound;
mod copy;
mod evidence;
#[cfg(test)]
mod example;
mod neighbour;
mod number;
mod raw_candidates;
mod relative;
mod source;
mod transliteration;
mod variant;

pub use self::evidence::EvidenceKind;
pub use self::raw_candidates::{RawCandidate, RawCandidates, Vote};
pub use self::source::Source;
use super::Policy;
use super::query::{PerGapKind, VectorTranslations, WordQuery};
use super::resources::{NumberFormats, Resources, Vectors};
use crate::error::Result;
use crate::lexicon::Gap;
use crate::parallel;
use crate::store::{Sections, Store, Stored};

/// Every candidate source. A candidate's origin is the source of its strongest vote. In a tie, the one that
/// is earlier here wins.
static ALL_SOURCES: &[&Source] = &[
    &neighbour::SOURCE,
    &variant::SOURCE,
    &compound::SOURCE,
    &cognate::SOURCE,
    &transliteration::SOURCE,
    &number::SOURCE,
    &affix::SOURCE,
    &relative::SOURCE,
];

/// A model file of format version 1 does not list its sources. Its ranker was fitted with these.
const FORMAT_1_SOURCES: [&str; 6] =
    ["neighbour", "variant", "compound", "cognate", "transliteration", "number"];
/// The vectors give each word this many translations, or more if the [`Policy`] asks for more options for a
/// gap.
const VECTOR_TRANSLATIONS: usize = 12;

/// Lists each candidate source's name, with a description of what it proposes.
pub fn source_names() -> impl Iterator<Item = (&'static str, &'static str)> {
    ALL_SOURCES.iter().map(|source| (source.name, source.description))
}

/// The candidate sources of one model, with the resources that they draw on.
pub struct Sources {
    pub resources: Resources,
    /// The sources that the model's ranker was fitted with. An older model lacks the newer sources.
    pub enabled: Vec<&'static Source>,
}

impl Sources {
    pub fn all(resources: Resources) -> Self {
        Self { resources, enabled: ALL_SOURCES.to_vec() }
    }

    /// Collects each gap's raw candidates, the copy first, and returns what `finish` makes of them, in the
    /// order of `gaps`. All enabled sources take part, except those that the `policy` leaves out. `finish`
    /// gets each list as soon as it is complete, so that the lists need not all be in memory at once.
    pub fn propose<T: Send>(
        &self,
        gaps: &[&Gap],
        policy: &Policy,
        finish: impl Fn(&WordQuery<'_>, Vec<RawCandidate>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let resources = &self.resources;
        let mut sources = self.enabled.clone();
        sources.retain(|source| policy.without.iter().all(|name| name != source.name));

        let queries = prepare_queries(gaps, resources)?;
        let count = VECTOR_TRANSLATIONS.max(policy.options);
        let vector_translations = search_vectors(&sources, &queries, count, resources)?;
        let finished = parallel::map(queries, |query| {
            finish(&query, raw_candidates(&sources, &query, resources, vector_translations.get(query.kind)))
        });
        finished.into_iter().collect()
    }

    /// Adds the resources, apart from the vectors, and the names of the enabled sources to a model file.
    pub fn save<'a>(&'a self, sections: &mut Sections<'a>) {
        self.resources.save(sections);
        sections.add_json("sources", &self.enabled.iter().map(|source| source.name).collect::<Vec<_>>());
        // `Resources::save` leaves the number formats out.
        self.resources.number_formats.save(NumberFormats::SECTION, sections);
    }

    pub fn load(store: &Store, vectors: Vectors) -> Result<Self> {
        let mut sources = Self::all(Resources::load(store, vectors)?);
        if store.has("sources") {
            let names: Vec<String> = store.json("sources")?;
            sources.enabled.retain(|source| names.iter().any(|name| name == source.name));
        } else {
            sources.enabled.retain(|source| FORMAT_1_SOURCES.contains(&source.name));
        }
        Ok(sources)
    }
}

fn prepare_queries<'a>(gaps: &[&'a Gap], resources: &'a Resources) -> Result<Vec<WordQuery<'a>>> {
    parallel::map(gaps, |&gap| WordQuery::new(gap, resources)).into_iter().collect()
}

/// Asks the sources which words they need translated by the vectors, and finds `count` translations for each
/// in one batch. `PerGapKind` holds one value for rare words and one for all other kinds of gap. The two are
/// kept apart because the lookups for rare words search fewer targets.
fn search_vectors(
    sources: &[&Source],
    queries: &[WordQuery<'_>],
    count: usize,
    resources: &Resources,
) -> Result<PerGapKind<VectorTranslations>> {
    let words_by_query = parallel::map(queries, |query| {
        let lookups = sources.iter().filter_map(|source| source.vector_lookups);
        lookups.flat_map(|lookups| lookups(query, resources)).collect::<Vec<_>>()
    });
    let mut words = PerGapKind::<Vec<String>>::default();
    for (query, of_query) in queries.iter().zip(words_by_query) {
        words.get_mut(query.kind).extend(of_query);
    }
    VectorTranslations::search(&words, count, &resources.vectors, resources.targets())
}

/// Starts a word's list with its copy, and lets each source add to it in turn.
fn raw_candidates(
    sources: &[&Source],
    query: &WordQuery<'_>,
    resources: &Resources,
    vector_translations: &VectorTranslations,
) -> Vec<RawCandidate> {
    let mut candidates = RawCandidates::new(&query.word, copy::prior(query, resources));
    for source in sources {
        candidates.begin_source(source.name, source.evidence);
        (source.propose)(query, resources, vector_translations, &mut candidates);
    }
    candidates.into_vec()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::testing::{resources, unknown};

    #[test]
    fn a_source_can_be_left_out_and_the_copy_stays() {
        let sources = Sources::all(resources("Haus=building", ""));
        let origins = |without: &[&str]| {
            let policy =
                Policy { without: without.iter().map(|&name| name.into()).collect(), ..Policy::default() };
            let lists = sources.propose(&[&unknown("HAUS")], &policy, |_, candidates| Ok(candidates));
            lists.unwrap()[0].iter().map(RawCandidate::origin).collect::<Vec<_>>()
        };
        // Both "variant" and "relative" propose "building", and the vote of "variant" is the stronger.
        assert_eq!(origins(&[]), ["copy", "variant"]);
        assert_eq!(origins(&["variant"]), ["copy", "relative"]);
        assert_eq!(origins(&["variant", "relative"]), ["copy"]);
    }
}
