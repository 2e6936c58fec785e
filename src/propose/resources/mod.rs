//! Holds what the candidate sources, the ranker's features and the guards know of a system.
//!
//! [`Resources::learn`] takes the system's vocabulary and, if there is one, a vector model. It runs
//! the learners of `morphology/`, `learn/spelling/` and `names/` on them. The results are stored in the
//! model file, so that later jobs start at once.

mod number_formats;
mod vectors;

use std::sync::{Arc, OnceLock};

use compact_str::CompactString;
use quick_cache::sync::Cache;

pub use self::number_formats::{NumberFormats, digit_runs, usual_decimal_mark};
pub use self::vectors::Vectors;
use super::names::{NameClassifier, NamePrefixes, NameVectors, learn_name_cues};
use crate::error::Result;
use crate::learn::spelling::{EndingPairs, Respeller, SpellingIndex};
use crate::learn::weighted_texts::WeightedTexts;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::morphology::{
    Affixes, Analyser, CompoundPatterns, FormTranslations, Inflections, NegationAffixes, RelatedWords,
    Splitter, WordTable,
};
use crate::ngrams::TargetWords;
use crate::parallel;
use crate::store::array::Array;
use crate::store::{Sections, Store, Stored};
use crate::text::{fold, is_capitalised};

/// The cache for [`Resources::translate_by_forms`] holds this many words.
const CACHED_WORDS: usize = 8192;

/// A system's vocabulary, the vectors, and all that was learned from them.
///
/// A function that needs only a few of these parts takes just those. A new part must be loaded with
/// [`Store::optional`], so that older models still open.
pub struct Resources {
    pub vocabulary: Arc<SystemVocabulary>,
    pub vectors: Vectors,

    /// The table's one-word entries, by folded source word.
    pub word_table: WordTable,
    pub inflections: Inflections,
    pub compound_patterns: CompoundPatterns,
    pub affixes: Affixes,
    /// Estimates a source word's negation rate from its affixes, and tells which target words are marked.
    pub negation: NegationAffixes,
    /// Finds source words by their translations, and by their first letters.
    pub related_words: RelatedWords,

    pub respeller: Respeller,
    /// Finds the words of [`Self::targets`] that are spelled like a given one, by one bit signature for each
    /// word.
    pub target_spellings: SpellingIndex,
    /// Knows which target endings go with which source endings.
    pub endings: EndingPairs,
    pub number_formats: NumberFormats,

    /// Estimates, mainly from a word's letters, whether it is a name, and so is copied in translation.
    pub names: NameClassifier,
    /// Estimates the same from a word's vector.
    pub name_vectors: NameVectors,
    /// The [name cue](Self::name_cue) of each row of the word table.
    name_cues: Array<f32>,
    /// The beginnings such as "Mc" that mark names. Few texts need these, so they are learned when first
    /// asked for, and are not stored.
    name_prefixes: OnceLock<NamePrefixes>,
    /// Several sources and guards ask about the same bases and parts, so the latest answers are kept.
    translated_by_forms: Cache<CompactString, FormTranslations>,
}

impl Resources {
    pub fn learn(vocabulary: Arc<SystemVocabulary>, vectors: Vectors) -> Result<Self> {
        let targets = &vocabulary.targets;
        // Each source word is paired with its best translation.
        let pairs = vocabulary.best_pairs();

        let learn_word_forms = || {
            let word_table = WordTable::new(&vocabulary);
            let (inflections, compound_patterns) = parallel::join(
                || Inflections::learn(&word_table),
                || CompoundPatterns::learn(&word_table, targets),
            );
            (word_table, inflections, compound_patterns)
        };
        let learn_letters =
            || (Respeller::learn(&pairs), EndingPairs::learn(&pairs), NameClassifier::learn(&vocabulary));
        let (word_forms, letters) = parallel::join(learn_word_forms, learn_letters);
        let (word_table, inflections, compound_patterns) = word_forms;
        let (respeller, endings, names) = letters;

        let (related_words, (affixes, name_cues)) = parallel::join(
            || RelatedWords::learn(&word_table, targets, vectors.source_words()),
            || (Affixes::learn(&word_table), learn_name_cues(&word_table, targets)),
        );
        let name_vectors = match vectors.model() {
            Some(model) => NameVectors::learn(model.space(), &vocabulary)?,
            None => NameVectors::default(),
        };
        Ok(Self {
            negation: NegationAffixes::learn(&word_table, targets),
            target_spellings: SpellingIndex::new(targets.words()),
            number_formats: NumberFormats::learn(&vocabulary),
            name_prefixes: OnceLock::new(),
            translated_by_forms: Cache::new(CACHED_WORDS),
            vocabulary,
            vectors,
            word_table,
            inflections,
            compound_patterns,
            affixes,
            related_words,
            respeller,
            endings,
            names,
            name_vectors,
            name_cues,
        })
    }

    pub fn targets(&self) -> &TargetWords {
        &self.vocabulary.targets
    }

    /// Replaces the target words. The function words stay, and so does what was learned with the old words'
    /// help.
    pub fn replace_targets(&mut self, targets: TargetWords) {
        let targets = targets.with_function_words(self.targets().function_words().into_iter());
        self.target_spellings = SpellingIndex::new(targets.words());
        self.translated_by_forms.clear();
        self.vocabulary = Arc::new(SystemVocabulary { targets, ..SystemVocabulary::clone(&self.vocabulary) });
    }

    /// Returns an analyser for source words, which knows the table's affixes and compounds, but has no
    /// stemmer (`language_rules`).
    pub fn source_analyser(&self) -> Analyser<'_> {
        let splitter = Splitter {
            word_table: &self.word_table,
            inflections: &self.inflections,
            patterns: &self.compound_patterns,
            vector_words: self.vectors.source_words(),
        };
        Analyser { language_rules: None, affixes: Some(&self.affixes), splitter: Some(splitter) }
    }

    /// Returns the table's translations of a folded word or, if it has none, those that its other forms
    /// suggest.
    pub fn translations_of_any_form(&self, folded: &str) -> WeightedTexts {
        match self.word_table.get(folded) {
            Some(entry) => entry.translations.iter().collect(),
            None => self.translate_by_forms(folded).translations,
        }
    }

    /// Translates a folded word by inflecting the translations of its other forms.
    pub fn translate_by_forms(&self, folded: &str) -> FormTranslations {
        self.translated_by_forms.get(folded).unwrap_or_else(|| {
            let translated = self.inflections.translate(folded, &self.word_table, self.targets());
            self.translated_by_forms.insert(folded.into(), translated.clone());
            translated
        })
    }

    /// Returns the name cue of a source `word`: the chance that a capitalised word after it is a name. It is
    /// high for titles and first names.
    pub fn name_cue(&self, word: &str) -> f32 {
        match self.word_table.row(&fold(word)) {
            Some(row) => self.name_cues[row],
            // An unknown word that looks like a name may be a first name. Squaring the probability keeps a
            // doubtful one low.
            None if is_capitalised(word) => self.names.copy_probability(word, self.targets()).powi(2),
            None => 0.0,
        }
    }

    pub fn name_prefixes(&self) -> &NamePrefixes {
        self.name_prefixes.get_or_init(|| NamePrefixes::learn(&self.vocabulary))
    }

    /// Adds the parts to a model file, except the name prefixes, which are never stored, the vectors, which
    /// the [`Model`](super::Model) saves, and the number formats, which `Sources::save` in
    /// `propose/sources/mod.rs` saves. Some sections' names differ from their fields', and must stay as
    /// stored models have them.
    pub fn save<'a>(&'a self, sections: &mut Sections<'a>) {
        self.vocabulary.save("system", sections);
        self.word_table.save("learned.glossary", sections);
        self.inflections.save("learned.inflections", sections);
        self.compound_patterns.save("learned.patterns", sections);
        self.respeller.save("learned.respeller", sections);
        self.target_spellings.save("learned.spellings", sections);
        self.endings.save("learned.endings", sections);
        self.names.save("learned.names", sections);
        self.name_vectors.save("learned.name_vectors", sections);
        self.affixes.save("learned.affixes", sections);
        self.negation.save("learned.marks", sections);
        self.related_words.save("learned.kin", sections);
        self.name_cues.save("learned.leads", sections);
    }

    /// Reads the stored parts from a model file, the number formats too. A file of format version 1 has only
    /// the vocabulary, so the rest is learned from that.
    pub fn load(store: &Store, vectors: Vectors) -> Result<Self> {
        let vocabulary = Arc::new(store.load::<SystemVocabulary>("system")?);
        if !store.has_below("learned") {
            return Self::learn(vocabulary, vectors);
        }
        let resources = Self {
            word_table: store.load("learned.glossary")?,
            inflections: store.load("learned.inflections")?,
            compound_patterns: store.load("learned.patterns")?,
            respeller: store.load("learned.respeller")?,
            target_spellings: store.load("learned.spellings")?,
            endings: store.load("learned.endings")?,
            names: store.load("learned.names")?,
            name_vectors: store.load("learned.name_vectors")?,
            affixes: store.load("learned.affixes")?,
            negation: store.load("learned.marks")?,
            related_words: store.load("learned.kin")?,
            name_cues: store.load("learned.leads")?,
            number_formats: store.load(NumberFormats::SECTION)?,
            name_prefixes: OnceLock::new(),
            translated_by_forms: Cache::new(CACHED_WORDS),
            vocabulary,
            vectors,
        };
        store.ensure(resources.is_consistent())?;
        Ok(resources)
    }

    /// Checks that the parts that index one another have matching sizes, which a damaged file may not.
    fn is_consistent(&self) -> bool {
        let vector_count = self.vectors.source_words().map_or(0, |words| words.len());
        let dimension = self.vectors.model().map_or(0, |model| model.space().dimension());
        self.name_cues.len() == self.word_table.len()
            && self.target_spellings.signatures.len() == self.targets().words().len()
            && self.related_words.is_built_for(vector_count)
            && self.name_vectors.dimension() == dimension
    }
}

#[cfg(test)]
mod tests {
    use crate::propose::testing::resources;

    #[test]
    fn other_forms_translate_only_a_word_that_the_table_lacks() {
        let pairs = "Zeitung=paper Zeitungen=papers Lösung=solution Lösungen=solutions Wohnung=flat";
        let resources = resources(pairs, "flats");
        // "zeitung" has an entry, so it gets only "paper", and nothing from "Zeitungen".
        assert_eq!(resources.translations_of_any_form("zeitung").0.len(), 1);
        // The table shows that "-en" adds "s", and the language model was given the word "flats".
        assert_eq!(resources.translations_of_any_form("wohnungen").0[0].0, "flats");
    }
}
