//! Works out what one heading, a cell of a header, says about its column.
//!
//! Tools write "Source term", "sourceString", "translation_de", "Term [en]" or "en_description". A
//! heading is cut into words. Some may name a language, and the others tell what the column holds:
//! terms, or an attribute of terms, such as their definition or status.
//!
//! Each list of names in this file is one string with spaces between the names.

use crate::language::Language;
use crate::text::{fold, tokens};

/// The names of a column of source words.
pub(super) const SOURCE_NAMES: &str = "source src word words term terms token keyword headword lemma from quelle \
    wort begriff benennung origen palabra término mot terme";
/// The names of a column of translations.
pub(super) const TARGET_NAMES: &str = "target tgt trg translation translations correction equivalent entsprechung \
    to ziel übersetzung destino traducción cible traduction";
/// The names of the further columns that a lexicon or a word list may have. Such a name must be a heading's
/// whole [`Heading::name`], whereas one of the [`ATTRIBUTE_WORDS`] may be any of its words. A heading such as
/// "note" is in both lists.
pub(super) const EXTRA_COLUMN_NAMES: &str =
    "probability prob score weight confidence inverse signal count class note comment status";
/// Words that may stand beside a language in the heading of a column of terms, as in "German term". They are
/// ignored when the language is looked up.
const FILLER_WORDS: &str = "source src target tgt trg word words term terms text phrase string language translation \
    benennung begriff término terme approved";
/// A heading with one of these words stands above an attribute, as in "German definition". The exception is a
/// heading of one word that is also a language's code, such as "id".
const ATTRIBUTE_WORDS: &str = "def definition description desc explanation meaning info example note notes comment \
    comments remark remarks status usage pos speech gender number context domain subject category tags type url \
    created modified forbidden preferred translatable sensitive casesensitive id key beschreibung erklärung \
    erläuterung bedeutung kommentar bemerkung anmerkung kontext descripción comentario commentaire";
/// Nouns for "term" and "language" that may end a compound in a heading, as in "Fachbegriff".
const COMPOUND_HEADS: &str = "begriff benennung wort sprache language term";

/// What a heading says about its column.
pub(super) struct Heading {
    /// The heading as it is compared with the lists of names. It is the whole folded cell, except that:
    ///
    /// - one word loses the punctuation around it, and a following "word", "words", "term", "text", "phrase"
    ///   or "string": "Source word" and "source_text" are "source", and "German term" is "german";
    /// - "source" or "target" with "language", "lang" or "locale" is "source_language" or "target_language";
    /// - "source" or "target" with a language and no attribute word loses the rest: "Source (de)" is
    ///   "source".
    pub name: String,
    /// The folded words of the heading, without those that name its language and region.
    pub words: Vec<String>,
    pub language: Option<Language>,
    /// Whether the column holds an attribute of terms, such as their definition, and not the terms
    /// themselves.
    pub is_attribute: bool,
}

impl Heading {
    pub fn parse(cell: &str) -> Self {
        // A header may be written as a comment line: "# source".
        let text = cell.trim_start_matches("# ");
        let all_words = folded_words(text);
        let all_words: Vec<&str> = all_words.iter().map(String::as_str).collect();
        let is_single_word = all_words.len() == 1;
        let has_attribute_word = all_words.iter().any(|word| is_among(word, ATTRIBUTE_WORDS));

        // A lone attribute word may still be a language: "id" is also the code of Indonesian.
        let may_name_language = |word: &&str| {
            !is_among(word, FILLER_WORDS) && (is_single_word || !is_among(word, ATTRIBUTE_WORDS))
        };
        let language_words: Vec<&str> = all_words.iter().copied().filter(may_name_language).collect();
        // If the whole heading may be a language, it is looked up with its punctuation: "English (UK)".
        // `named` reads the first word as a language's code or name, and takes any further words for its
        // region.
        let language = if language_words.is_empty() {
            None
        } else if language_words.len() == all_words.len() {
            Language::named(text)
        } else {
            Language::named(&language_words.join("-"))
        };

        let name = match all_words[..] {
            [word] | [word, "word" | "words" | "term" | "text" | "phrase" | "string"] => word.to_owned(),
            [word @ ("source" | "target"), "language" | "lang" | "locale"] => format!("{word}_language"),
            [word @ ("source" | "target"), ..] if language.is_some() && !has_attribute_word => {
                word.to_owned()
            }
            _ => fold(cell).into_owned(),
        };
        let other_words =
            all_words.iter().filter(|word| language.is_none() || !language_words.contains(word));
        Self {
            name,
            words: other_words.map(|&word| word.to_owned()).collect(),
            is_attribute: has_attribute_word && !(language.is_some() && is_single_word),
            language,
        }
    }

    /// Returns the first of [`COMPOUND_HEADS`] that is or ends one of the `words`: "begriff" for
    /// "Fachbegriff".
    pub fn compound_head(&self) -> Option<&'static str> {
        tokens(COMPOUND_HEADS).find(|head| self.words.iter().any(|word| word.ends_with(head)))
    }

    /// Whether the heading's name is one of the space-separated `names`.
    pub fn is_one_of(&self, names: &str) -> bool {
        is_among(&self.name, names)
    }
}

/// Cuts a heading into folded words at each character that is neither a letter nor a digit. A capital after a
/// small letter also starts a word, as in "sourceLang".
fn folded_words(heading: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in heading.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    fold(&spaced)
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// Whether `word` is one of the space-separated `names`.
pub(super) fn is_among(word: &str, names: &str) -> bool {
    tokens(names).any(|name| name == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_names_a_role_a_language_or_an_attribute() {
        for (cell, name, language, is_attribute) in [
            ("sourceString", "source", "", false),
            ("targetLang", "target_language", "", false),
            ("translation_pt_BR", "translation_pt_br", "pt-br", false),
            ("Term [en]", "term [en]", "en", false),
            ("English (UK)", "english (uk)", "en-uk", false),
            ("en_description", "en_description", "en", true),
            ("Chinese_PRC_Def", "chinese_prc_def", "zh-prc", true),
            // Beside another word, "id" is an attribute and not Indonesian.
            ("stringID", "stringid", "", true),
        ] {
            let heading = Heading::parse(cell);
            let found = heading.language.map(String::from).unwrap_or_default();
            assert_eq!(
                (heading.name.as_str(), found.as_str(), heading.is_attribute),
                (name, language, is_attribute)
            );
        }
    }
}
