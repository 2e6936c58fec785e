//! What several sources, the ranker's features and the guards all draw on.

mod affixes;
mod glossary;
mod inflections;
mod kin;
mod leads;
mod letters;
mod marks;
mod name_prefixes;
mod name_vectors;
mod names;
mod patterns;
mod query;
mod split;

use std::sync::{Arc, OnceLock};

pub use self::affixes::{Affixes, Cut, SLOT};
pub use self::glossary::{Gloss, Glossary};
pub use self::inflections::{Form, Inflections};
pub use self::kin::{Kin, around, kinship};
pub use self::marks::{Charge, Marks};
use self::name_prefixes::NamePrefixes;
use self::name_vectors::NameVectors;
pub use self::names::Names;
pub use self::patterns::{FIRST, LAST, Patterns};
pub use self::query::{Neighbours, Query};
pub use self::split::{Part, Split};
use crate::induction::Inducer;
use crate::learn::shares::Shares;
use crate::learn::spelling::{Endings, Respeller, SpellingIndex};
use crate::lexicon::vocabulary::{SystemVocabulary, TargetWords};
use crate::support::array::Array;
use crate::support::error::Result;
use crate::support::linalg::{normalise, sigmoid};
use crate::support::store::{Sections, Store, Stored, stored};
use crate::support::text::{fold, is_capitalised};

pub struct Shared {
    pub vocabulary: Arc<SystemVocabulary>,
    pub inducer: Option<Arc<Inducer>>,
    learned: Learned,
    /// Few texts need these, so they are learned when first asked for.
    name_prefixes: OnceLock<NamePrefixes>,
}

pub struct Learned {
    pub glossary: Glossary,
    pub inflections: Inflections,
    pub patterns: Patterns,
    pub respeller: Respeller,
    pub spellings: SpellingIndex,
    pub endings: Endings,
    pub names: Names,
    name_vectors: NameVectors,
    pub affixes: Affixes,
    pub marks: Marks,
    pub kin: Kin,
    /// For each row of the glossary.
    leads: Array<f32>,
}

stored!(
    Learned {
        glossary,
        inflections,
        patterns,
        respeller,
        spellings,
        endings,
        names,
        name_vectors,
        affixes,
        marks,
        kin,
        leads
    },
    |learned| { learned.leads.len() == learned.glossary.len() }
);

impl std::ops::Deref for Shared {
    type Target = Learned;

    fn deref(&self) -> &Learned {
        &self.learned
    }
}

impl Shared {
    pub fn learn(vocabulary: Arc<SystemVocabulary>, inducer: Option<Arc<Inducer>>) -> Result<Self> {
        let (pairs, targets) = (vocabulary.best_pairs(), &vocabulary.targets);
        let from_glossary = || {
            let glossary = Glossary::new(&vocabulary);
            (rayon::join(|| Inflections::learn(&glossary), || Patterns::learn(&glossary, targets)), glossary)
        };
        let from_pairs = || (Respeller::learn(&pairs), Endings::learn(&pairs), Names::learn(&vocabulary));
        let (((inflections, patterns), glossary), (respeller, endings, names)) =
            rayon::join(from_glossary, from_pairs);
        let spellings = SpellingIndex::new(targets.words());
        let name_vectors = inducer.as_ref().map(|inducer| NameVectors::learn(inducer.space(), &vocabulary));
        let name_vectors = name_vectors.transpose()?.unwrap_or_default();
        let vectors = inducer.as_ref().map(|inducer| &inducer.space().source.words);
        let (kin, (affixes, leads)) = rayon::join(
            || Kin::learn(&glossary, targets, vectors),
            || (Affixes::learn(&glossary), leads::learn(&glossary, targets)),
        );
        let marks = Marks::learn(&glossary, targets);
        let learned = Learned {
            glossary,
            inflections,
            patterns,
            respeller,
            spellings,
            endings,
            names,
            name_vectors,
            affixes,
            marks,
            kin,
            leads,
        };
        Ok(Self { vocabulary, inducer, learned, name_prefixes: OnceLock::new() })
    }

    pub fn targets(&self) -> &TargetWords {
        &self.vocabulary.targets
    }

    /// Of a source word, at unit length.
    pub fn direction(&self, word: &str) -> Result<Option<Vec<f32>>> {
        let mut vector =
            self.inducer.as_ref().map(|inducer| inducer.space().vector(word)).transpose()?.flatten();
        vector.iter_mut().for_each(|vector| normalise(vector));
        Ok(vector)
    }

    pub fn target_direction(&self, phrase: &str) -> Result<Option<Vec<f32>>> {
        Ok(self.inducer.as_ref().map(|inducer| inducer.space().direction(phrase)).transpose()?.flatten())
    }

    /// How frequent a word is among the vectors, from 0.
    pub fn vector_rank(&self, word: &str) -> Option<usize> {
        self.inducer.as_ref()?.space().source.words.find(word)
    }

    /// The table's translations of a folded word, or else of its other forms.
    pub fn meanings(&self, folded: &str) -> Shares {
        let own = |gloss: Gloss<'_>| gloss.translations.iter().collect();
        self.glossary
            .get(folded)
            .map_or_else(|| self.inflections.translate(folded, &self.glossary, self.targets()).0, own)
    }

    /// How likely a word with a capital after this one is a name, as it is after a title or a first name.
    pub fn lead(&self, word: &str) -> f32 {
        let unknown = || {
            if is_capitalised(word) { self.names.copy_probability(word, self.targets()).powi(2) } else { 0.0 }
        };
        self.glossary.row(&fold(word)).map_or_else(unknown, |row| self.leads[row])
    }

    /// Whether a word with a capital inside starts as names do that the table transliterates.
    pub fn starts_like_name(&self, word: &str) -> bool {
        self.name_prefixes.get_or_init(|| NamePrefixes::learn(&self.vocabulary)).start(word)
    }

    /// The log-odds that a word is copied, by its vector.
    pub fn name_logit(&self, query: &Query<'_>) -> Option<f32> {
        query.vector.as_ref().map(|vector| self.name_vectors.logit(vector))
    }

    /// The copy's rough probability, by the word's letters and by its vector.
    pub fn belief_in_copy(&self, query: &Query<'_>) -> f32 {
        /// A reader of the target cannot read the copy.
        const IN_OTHER_SCRIPT: f32 = 0.01;
        /// The other sources' beliefs add up, so the copy's is raised to match.
        const FAVOUR: f32 = 2.0;
        let by_letters = self.names.copy_probability(&query.word, self.targets());
        match self.name_logit(query) {
            _ if query.is_word && self.respeller.needs_other_script(&query.word) => IN_OTHER_SCRIPT,
            Some(logit) => FAVOUR * (by_letters * sigmoid(logit)).sqrt(),
            None => FAVOUR * by_letters,
        }
    }

    pub fn save<'a>(&'a self, sections: &mut Sections<'a>) {
        self.vocabulary.save("system", sections);
        self.learned.save("learned", sections);
    }

    /// A model of format 1 has only the vocabulary, so the rest is learned now.
    pub fn load(store: &Store, inducer: Option<Arc<Inducer>>) -> Result<Self> {
        let vocabulary = Arc::new(store.load::<SystemVocabulary>("system")?);
        let Some(learned) = store.optional::<Learned>("learned")? else {
            return Self::learn(vocabulary, inducer);
        };
        store.ensure(learned.spellings.signatures.len() == vocabulary.targets.words().len())?;
        store.ensure(
            learned.kin.fits(inducer.as_ref().map_or(0, |inducer| inducer.space().source.words.len())),
        )?;
        store.ensure(
            learned.name_vectors.dimension()
                == inducer.as_ref().map_or(0, |inducer| inducer.space().dimension()),
        )?;
        Ok(Self { vocabulary, inducer, learned, name_prefixes: OnceLock::new() })
    }
}
