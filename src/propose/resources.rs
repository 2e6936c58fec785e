//! What several sources, the ranker's features and the guards all draw on.

use std::sync::{Arc, OnceLock};

use super::names::{NameClassifier, NamePrefixes, NameVectors, cues};
use super::query::Query;
use crate::error::Result;
use crate::induction::VectorModel;
use crate::learn::spelling::{Endings, Respeller, SpellingIndex};
use crate::learn::weighted_texts::WeightedTexts;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::linalg::{normalise, sigmoid};
use crate::morphology::{
    Affixes, CompoundPatterns, Inflections, NegationAffixes, RelatedWords, WordEntry, WordTable,
};
use crate::ngrams::TargetWords;
use crate::store::array::Array;
use crate::store::{Sections, Store, Stored, stored};
use crate::text::{fold, is_capitalised};

pub struct Resources {
    pub vocabulary: Arc<SystemVocabulary>,
    pub vector_model: Option<Arc<VectorModel>>,
    learned: Learned,
    /// Few texts need these, so they are learned when first asked for.
    name_prefixes: OnceLock<NamePrefixes>,
}

pub struct Learned {
    pub word_table: WordTable,
    pub inflections: Inflections,
    pub compound_patterns: CompoundPatterns,
    pub respeller: Respeller,
    pub spellings: SpellingIndex,
    pub endings: Endings,
    pub names: NameClassifier,
    name_vectors: NameVectors,
    pub affixes: Affixes,
    pub negation: NegationAffixes,
    pub related_words: RelatedWords,
    /// For each row of the glossary.
    name_cues: Array<f32>,
}

stored!(
    Learned {
        word_table as "glossary",
        inflections,
        compound_patterns as "patterns",
        respeller,
        spellings,
        endings,
        names,
        name_vectors,
        affixes,
        negation as "marks",
        related_words as "kin",
        name_cues as "leads"
    },
    |learned| { learned.name_cues.len() == learned.word_table.len() }
);

impl std::ops::Deref for Resources {
    type Target = Learned;

    fn deref(&self) -> &Learned {
        &self.learned
    }
}

impl Resources {
    pub fn learn(vocabulary: Arc<SystemVocabulary>, vector_model: Option<Arc<VectorModel>>) -> Result<Self> {
        let (pairs, targets) = (vocabulary.best_pairs(), &vocabulary.targets);
        let from_glossary = || {
            let word_table = WordTable::new(&vocabulary);
            (
                rayon::join(
                    || Inflections::learn(&word_table),
                    || CompoundPatterns::learn(&word_table, targets),
                ),
                word_table,
            )
        };
        let from_pairs =
            || (Respeller::learn(&pairs), Endings::learn(&pairs), NameClassifier::learn(&vocabulary));
        let (((inflections, compound_patterns), word_table), (respeller, endings, names)) =
            rayon::join(from_glossary, from_pairs);
        let spellings = SpellingIndex::new(targets.words());
        let name_vectors =
            vector_model.as_ref().map(|vector_model| NameVectors::learn(vector_model.space(), &vocabulary));
        let name_vectors = name_vectors.transpose()?.unwrap_or_default();
        let vectors = vector_model.as_ref().map(|vector_model| &vector_model.space().source.words);
        let (related_words, (affixes, name_cues)) = rayon::join(
            || RelatedWords::learn(&word_table, targets, vectors),
            || (Affixes::learn(&word_table), cues::learn(&word_table, targets)),
        );
        let negation = NegationAffixes::learn(&word_table, targets);
        let learned = Learned {
            word_table,
            inflections,
            compound_patterns,
            respeller,
            spellings,
            endings,
            names,
            name_vectors,
            affixes,
            negation,
            related_words,
            name_cues,
        };
        Ok(Self { vocabulary, vector_model, learned, name_prefixes: OnceLock::new() })
    }

    pub fn targets(&self) -> &TargetWords {
        &self.vocabulary.targets
    }

    /// Of a source word, at unit length.
    pub fn direction(&self, word: &str) -> Result<Option<Vec<f32>>> {
        let mut vector = self
            .vector_model
            .as_ref()
            .map(|vector_model| vector_model.space().vector(word))
            .transpose()?
            .flatten();
        vector.iter_mut().for_each(|vector| normalise(vector));
        Ok(vector)
    }

    pub fn target_direction(&self, phrase: &str) -> Result<Option<Vec<f32>>> {
        Ok(self
            .vector_model
            .as_ref()
            .map(|vector_model| vector_model.space().direction(phrase))
            .transpose()?
            .flatten())
    }

    /// How frequent a word is among the vectors, from 0.
    pub fn vector_rank(&self, word: &str) -> Option<usize> {
        self.vector_model.as_ref()?.space().source.words.find(word)
    }

    /// The table's translations of a folded word, or else of its other forms.
    pub fn meanings(&self, folded: &str) -> WeightedTexts {
        let own = |entry: WordEntry<'_>| entry.translations.iter().collect();
        self.word_table
            .get(folded)
            .map_or_else(|| self.inflections.translate(folded, &self.word_table, self.targets()).0, own)
    }

    /// How likely a word with a capital after this one is a name, as it is after a title or a first name.
    pub fn name_cue(&self, word: &str) -> f32 {
        let unknown = || {
            if is_capitalised(word) { self.names.copy_probability(word, self.targets()).powi(2) } else { 0.0 }
        };
        self.word_table.row(&fold(word)).map_or_else(unknown, |row| self.name_cues[row])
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
    pub fn prior_of_copy(&self, query: &Query<'_>) -> f32 {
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
    pub fn load(store: &Store, vector_model: Option<Arc<VectorModel>>) -> Result<Self> {
        let vocabulary = Arc::new(store.load::<SystemVocabulary>("system")?);
        let Some(learned) = store.optional::<Learned>("learned")? else {
            return Self::learn(vocabulary, vector_model);
        };
        store.ensure(learned.spellings.signatures.len() == vocabulary.targets.words().len())?;
        store.ensure(
            learned.related_words.fits(
                vector_model.as_ref().map_or(0, |vector_model| vector_model.space().source.words.len()),
            ),
        )?;
        store.ensure(
            learned.name_vectors.dimension()
                == vector_model.as_ref().map_or(0, |vector_model| vector_model.space().dimension()),
        )?;
        Ok(Self { vocabulary, vector_model, learned, name_prefixes: OnceLock::new() })
    }
}
