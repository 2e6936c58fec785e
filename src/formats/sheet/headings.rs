//! What a single heading says about its column.
//!
//! Tools write "Source term", "sourceString", "translation_de", "Term [en]" or "en_description". A
//! heading is cut into words, of which one may name a language and the others what the column holds.

use crate::language::Language;
use crate::text::{fold, tokens};

pub(super) const SOURCE: &str = "source src word words term terms token keyword headword lemma from quelle wort begriff benennung origen palabra término mot terme";
pub(super) const TARGET: &str = "target tgt trg translation translations correction equivalent entsprechung to ziel übersetzung destino traducción cible traduction";
/// The columns of a lexicon beside its pair.
pub(super) const OTHER: &str =
    "probability prob score weight confidence inverse signal count class note comment status";
/// What may stand beside a language in the heading of its words.
const FILLERS: &str = "source src target tgt trg word words term terms text phrase string language translation \
    benennung begriff término terme approved";
/// These head a column about the words of a row, or of the language that is named with them.
const ATTRIBUTES: &str = "def definition description desc explanation meaning info example note notes comment comments remark \
    remarks status usage pos speech gender number context domain subject category tags type url created modified \
    forbidden preferred translatable sensitive casesensitive id key beschreibung erklärung erläuterung bedeutung kommentar bemerkung \
    anmerkung kontext descripción comentario commentaire";

const HEAD_WORDS: &str = "begriff benennung wort sprache language term";

pub(super) struct Heading {
    /// In lower case. "Source word", "source_text" and "Source (de)" are all "source".
    pub name: String,
    /// The words of the heading, without its language.
    pub words: Vec<String>,
    pub language: Option<Language>,
    /// Whether the column is about terms, and holds none.
    pub is_attribute: bool,
}

impl Heading {
    pub fn of(cell: &str) -> Self {
        let all = words(cell.trim_start_matches("# "));
        let is_attribute = all.iter().any(|word| is_among(word, ATTRIBUTES));
        // "id" is also the code of Indonesian.
        let is_own =
            |word: &&String| !is_among(word, FILLERS) && (!is_among(word, ATTRIBUTES) || all.len() == 1);
        let own: Vec<&str> = all.iter().filter(is_own).map(String::as_str).collect();
        let language = match own[..] {
            [] => None,
            _ if own.len() == all.len() => Language::named(cell.trim_start_matches("# ")),
            _ => Language::named(&own.join("-")),
        };

        let name = match all.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [word] | [word, "word" | "words" | "term" | "text" | "phrase" | "string"] => word.to_owned(),
            [word @ ("source" | "target"), "language" | "lang" | "locale"] => format!("{word}_language"),
            [word @ ("source" | "target"), ..] if language.is_some() && !is_attribute => word.to_owned(),
            _ => fold(cell).into_owned(),
        };
        let words =
            all.iter().filter(|word| language.is_none() || !own.contains(&word.as_str())).cloned().collect();
        Self { name, words, is_attribute: is_attribute && (language.is_none() || all.len() > 1), language }
    }

    /// The word for a term or a language that ends one of its words, as in "Fachbegriff".
    pub fn head_word(&self) -> Option<&'static str> {
        tokens(HEAD_WORDS).find(|head| self.words.iter().any(|word| word.ends_with(head)))
    }

    pub fn is(&self, names: &str) -> bool {
        is_among(&self.name, names)
    }
}

/// In lower case. A capital after a small letter starts a word, as in "sourceLang".
fn words(cell: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in cell.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    let folded = fold(&spaced);
    folded
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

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
            ("stringID", "stringid", "", true),
        ] {
            let heading = Heading::of(cell);
            let found = heading.language.map(String::from).unwrap_or_default();
            assert_eq!(
                (heading.name.as_str(), found.as_str(), heading.is_attribute),
                (name, language, is_attribute)
            );
        }
    }
}
