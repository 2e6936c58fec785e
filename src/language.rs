//! Languages, with their function words and stemmers.

use std::str::FromStr;

use foldhash::HashSet;
use rust_stemmers::{Algorithm, Stemmer};
use serde::{Deserialize, Serialize};

use crate::text::fold;

#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Languages {
    /// The source language's ISO 639-1 code, which chooses stop words
    #[arg(long, value_name = "CODE")]
    pub source_lang: Option<Language>,
    /// The target language's ISO 639-1 code, which chooses stop words and a stemmer
    #[arg(long, value_name = "CODE")]
    pub target_lang: Option<Language>,
}

impl Languages {
    /// Fills the gaps from `fallback`.
    pub fn or(&self, fallback: &Self) -> Self {
        Self {
            source_lang: self.source_lang.clone().or_else(|| fallback.source_lang.clone()),
            target_lang: self.target_lang.clone().or_else(|| fallback.target_lang.clone()),
        }
    }
}

/// "pt-BR" and "PT" are both "pt".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Language(String);

impl Language {
    pub fn code(&self) -> &str {
        &self.0
    }

    pub fn english() -> Self {
        Self("en".into())
    }

    /// The language whose function words cover most of a text, if they cover enough of it.
    /// `count` tells how often a word occurs among the text's `tokens`.
    pub fn guess(count: impl Fn(&str) -> usize, tokens: usize) -> Option<Self> {
        let languages = stop_words::available_languages()
            .iter()
            .filter(|code| code.len() == 2)
            .map(|&code| Self(code.to_owned()));
        let covered = languages.map(|language| {
            (language.stop_words().0.iter().map(|word| count(word)).sum::<usize>(), language)
        });
        let best = covered.max_by_key(|(covered, language)| (*covered, language.0 == "en"));
        best.filter(|&(covered, _)| 8 * covered >= tokens.max(1)).map(|(_, language)| language)
    }

    /// NLTK's list; empty for a language without one.
    pub fn stop_words(&self) -> StopWords {
        StopWords(stop_words::lookup(&self.0).unwrap_or_default().iter().copied().collect())
    }

    /// The Snowball stemmer, which expects lower case.
    pub fn stemmer(&self) -> Option<Stemmer> {
        use Algorithm::*;
        let codes = "ar da nl en fi fr de el hu it no pt ro ru es sv ta tr";
        let algorithms = [
            Arabic, Danish, Dutch, English, Finnish, French, German, Greek, Hungarian, Italian, Norwegian,
            Portuguese, Romanian, Russian, Spanish, Swedish, Tamil, Turkish,
        ];
        codes
            .split(' ')
            .zip(algorithms)
            .find(|(code, _)| *code == self.0)
            .map(|(_, algorithm)| Stemmer::create(algorithm))
    }
}

impl FromStr for Language {
    type Err = String;

    fn from_str(given: &str) -> Result<Self, String> {
        let code = given.split(['-', '_']).next().unwrap_or_default().to_ascii_lowercase();
        let is_code = (2..=3).contains(&code.len()) && code.bytes().all(|byte| byte.is_ascii_lowercase());
        if is_code {
            Ok(Self(code))
        } else {
            Err(format!("{given:?} is not a language code such as de or en"))
        }
    }
}

impl TryFrom<String> for Language {
    type Error = String;

    fn try_from(given: String) -> Result<Self, String> {
        given.parse()
    }
}

#[derive(Default)]
pub struct StopWords(HashSet<&'static str>);

impl StopWords {
    /// An acronym such as "US" or "WHO" is none.
    pub fn contains(&self, word: &str) -> bool {
        !word.chars().skip(1).any(char::is_uppercase) && self.0.contains(&*fold(word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_shows_its_language() {
        let guess =
            |text: &str| Language::guess(|word| text.split(' ').filter(|token| *token == word).count(), 8);
        assert_eq!(guess("der Hund und die Katze sind nicht hier").unwrap().code(), "de");
        assert_eq!(guess("mbwa paka hapa"), None);
    }

    #[test]
    fn each_code_gets_its_own_stemmer() {
        let stem =
            |code: &str, word| code.parse::<Language>().unwrap().stemmer().unwrap().stem(word).into_owned();
        assert_eq!(
            [stem("en", "running"), stem("de", "häusern"), stem("es", "canciones"), stem("tr", "kitaplar")],
            ["run", "haus", "cancion", "kitap"]
        );
    }
}
