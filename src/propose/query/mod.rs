//! Works out, once for each gap, what the candidate sources, the ranker and the guards need to know of
//! its word.
//!
//! A [`WordQuery`] holds the word's spellings, its morphological analysis and its vector. Its vector's
//! translations are found later, for a whole batch at once: see [`VectorTranslations`].

mod vector_translations;

use std::borrow::Cow;

use compact_str::CompactString;

pub use self::vector_translations::{PerGapKind, VectorTranslations};
use super::resources::{Resources, Vectors};
use crate::error::Result;
use crate::learn::spelling::{LONGEST_WORD, romanise};
use crate::learn::weighted_texts::WeightedTexts;
use crate::lexicon::{Class, Gap, GapKind, Usage};
use crate::morphology::{RelatedWords, WordAnalysis};
use crate::text::{fold, visible};

/// A word with a smaller [prefix overlap](crate::morphology::prefix_overlap), which measures from 0 to 1 how
/// alike two words start, is more often unrelated than not.
const LEAST_PREFIX_OVERLAP: f32 = 0.45;

/// A gap's word, prepared for finding and judging its candidates.
pub struct WordQuery<'a> {
    /// The plain word, without invisible characters.
    pub word: Cow<'a, str>,
    /// Why the word is a gap, such as that it is unknown or rare.
    pub kind: GapKind,
    pub class: Class,
    /// How often the text uses the word, and between which neighbours.
    pub usage: &'a Usage,
    /// Whether `word` has a letter and is short enough to be taken apart. If not, it has no respellings, an
    /// empty analysis and no relative.
    pub is_word: bool,
    pub folded: String,
    /// The word in lower-case ASCII, without its hyphens.
    pub romanised: CompactString,
    /// The word's likeliest spellings in the target language, best first.
    pub respellings: WeightedTexts,
    pub analysis: WordAnalysis<'a>,
    /// The word's vector, at unit length. It may be that of another casing, or be built from fastText's
    /// character n-grams.
    pub vector: Option<Vec<f32>>,
    /// A similar word to borrow a vector from. This is set only if `vector` is `None`, and some word reaches
    /// [`LEAST_PREFIX_OVERLAP`].
    pub relative: Option<RelativeWithVector>,
}

/// The word that starts most like the gap's word, among the vectors' source words that are near it in
/// alphabetical order.
pub struct RelativeWithVector {
    pub word: String,
    pub prefix_overlap: f32,
    pub vector: Vec<f32>,
}

impl<'a> WordQuery<'a> {
    pub fn new(gap: &'a Gap, resources: &'a Resources) -> Result<Self> {
        let word = visible(&gap.word);
        let mut query = Self {
            kind: gap.kind,
            class: gap.class,
            usage: &gap.usage,
            is_word: word.chars().count() <= LONGEST_WORD && word.contains(char::is_alphabetic),
            folded: fold(&word).into_owned(),
            romanised: romanise(&word).split('-').collect(),
            respellings: WeightedTexts::default(),
            analysis: WordAnalysis::default(),
            vector: resources.vectors.of_source_word(&word)?,
            relative: None,
            word,
        };
        if query.is_word {
            query.respellings = resources.respeller.respell(&query.word);
            query.analysis = resources.source_analyser().analyse(&query.word);
            if query.vector.is_none() {
                query.relative =
                    RelativeWithVector::find(&query.folded, &resources.related_words, &resources.vectors)?;
            }
        }
        Ok(query)
    }

    /// Returns the vector that a word without one borrows from its relative.
    pub fn borrowed_vector(&self) -> Option<&[f32]> {
        self.relative.as_ref().map(|relative| relative.vector.as_slice())
    }
}

impl RelativeWithVector {
    fn find(folded: &str, related_words: &RelatedWords, vectors: &Vectors) -> Result<Option<Self>> {
        let most_alike =
            vectors.source_words().and_then(|words| related_words.most_alike_with_vector(folded, words));
        match most_alike {
            Some((word, prefix_overlap)) if prefix_overlap >= LEAST_PREFIX_OVERLAP => {
                let vector = vectors.of_source_word(word)?;
                Ok(vector.map(|vector| Self { word: word.to_owned(), prefix_overlap, vector }))
            }
            _ => Ok(None),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::propose::testing::{query, resources, unknown};

    #[test]
    fn only_a_word_is_taken_apart() {
        let resources = resources("Tür=door Haus=house", "");
        let gap = unknown("Haus-Tür");
        let word = query(&gap, &resources);
        assert_eq!((word.folded.as_str(), word.romanised.as_str()), ("haus-tür", "haustur"));
        assert_eq!(word.analysis.splits[0].parts.len(), 2);

        let gap = unknown("1914-1918");
        let number = query(&gap, &resources);
        assert!(!number.is_word && number.analysis.splits.is_empty() && number.respellings.0.is_empty());
    }
}
