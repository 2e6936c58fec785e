//! Languages, with their names, casing, function words and stemmers.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use frostem::Stemmer;
use serde::{Deserialize, Serialize};

use crate::store::words::Words;
use crate::text::{fold, fold_turkic, tokens};

/// The codes in which ISO 639-2/B, which libraries use, differs from ISO 639-3, and three withdrawn ones.
const OTHER_CODES: &str = "alb=sq arm=hy baq=eu bur=my chi=zh cze=cs dut=nl fre=fr geo=ka ger=de gre=el ice=is \
    mac=mk mao=mi may=ms per=fa rum=ro slo=sk tib=bo wel=cy iw=he in=id cmn=zh";
/// Names in a third language, which ISO does not list.
const OTHER_NAMES: &str = "allemand=de alemán=de englisch=en anglais=en inglés=en spanisch=es espagnol=es \
    französisch=fr francés=fr italienisch=it italien=it greek=el";

/// A system's two languages, as far as they are stated.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Languages {
    /// The source language's ISO 639 code, which chooses stop words, casing and a dictionary's column.
    pub source_lang: Option<Language>,
    /// The target language's ISO 639 code, which chooses a stemmer too.
    pub target_lang: Option<Language>,
}

impl Languages {
    /// Fills the gaps from `fallback`.
    pub(crate) fn or(&self, fallback: &Self) -> Self {
        Self {
            source_lang: self.source_lang.clone().or_else(|| fallback.source_lang.clone()),
            target_lang: self.target_lang.clone().or_else(|| fallback.target_lang.clone()),
        }
    }

    pub(crate) fn reversed(&self) -> Self {
        Self { source_lang: self.target_lang.clone(), target_lang: self.source_lang.clone() }
    }

    /// A guess from two lists with the most frequent word first.
    pub(crate) fn of_ranked(sources: &Words, targets: &Words) -> Self {
        Self { source_lang: Language::of_ranked(sources), target_lang: Language::of_ranked(targets) }
    }

    pub(crate) fn sides(&self) -> [Option<&Language>; 2] {
        [self.source_lang.as_ref(), self.target_lang.as_ref()]
    }
}

/// The languages that a file should be for. A guess chooses among its languages, but never refuses it.
#[derive(Clone, Default)]
pub struct Expected {
    pub stated: Languages,
    pub guessed: Languages,
}

impl Expected {
    pub(crate) fn stated(languages: &Languages) -> Self {
        Self { stated: languages.clone(), ..Self::default() }
    }

    pub(crate) fn reversed(&self) -> Self {
        Self { stated: self.stated.reversed(), guessed: self.guessed.reversed() }
    }

    pub(crate) fn likeliest(&self) -> Languages {
        self.stated.or(&self.guessed)
    }

    pub(crate) fn has(&self, language: &Language) -> bool {
        self.likeliest().sides().into_iter().flatten().any(|side| side.is_like(language))
    }
}

/// A language, parsed from its code: "pt-BR", "PT" and "por" are all "pt".
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Language(String, String);

/// The region counts only where a file has several.
impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl From<Language> for String {
    fn from(Language(code, region): Language) -> Self {
        if region.is_empty() { code } else { format!("{code}-{region}") }
    }
}

/// Two-letter codes by their languages' folded names, in English and in the language itself.
static BY_NAME: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
    let codes =
        ('a'..='z').flat_map(|first| ('a'..='z').map(move |second| String::from_iter([first, second])));
    let mut by_name = HashMap::default();
    for language in codes.filter_map(|code| isolang::Language::from_639_1(&code)) {
        for name in [language.to_name()].into_iter().chain(language.to_autonym()) {
            by_name.entry(fold(name).into_owned()).or_insert(language.to_639_1().unwrap_or_default());
        }
    }
    by_name
});

impl Language {
    pub(crate) fn code(&self) -> &str {
        &self.0
    }

    pub(crate) fn english() -> Self {
        Self("en".into(), String::new())
    }

    /// What follows the code, in lower case; often nothing.
    pub(crate) fn region(&self) -> &str {
        &self.1
    }

    /// The language that a file means by "de", "de-AT", "deu", "German (Austria)" or "Deutsch".
    /// Thousands of small languages have codes and names that are ordinary words, so only those
    /// with a two-letter code count.
    pub(crate) fn named(label: &str) -> Option<Self> {
        let label = fold(label);
        let mut words = label.split(['-', '_', '(', ' ']);
        let name = words.next()?;
        // "en-US" is a language and "Deutsch Kurs" is not.
        let is_plain = !label.contains(' ') || label.contains('(');
        let by_name = || BY_NAME.get(name).copied();
        let code = two_letter_code(name).or_else(|| listed(OTHER_NAMES, name)).or_else(by_name);
        code.filter(|_| is_plain).map(|code| {
            Self(
                code.into(),
                words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").replace(')', ""),
            )
        })
    }

    /// The language whose function words cover most of a text, if they cover enough of it.
    /// `count` tells how often a word occurs among the text's `tokens`.
    pub(crate) fn guess(count: impl Fn(&str) -> usize, tokens: usize) -> Option<Self> {
        let languages = stop_words::available_languages()
            .iter()
            .filter(|code| code.len() == 2)
            .map(|&code| Self(code.to_owned(), String::new()));
        let covered = languages.map(|language| {
            (language.stop_words().0.iter().map(|word| count(word)).sum::<usize>(), language)
        });
        let best = covered.max_by_key(|(covered, language)| (*covered, language.0 == "en"));
        best.filter(|&(covered, _)| 8 * covered >= tokens.max(1)).map(|(_, language)| language)
    }

    /// Of a list with the most frequent word first, by Zipf's law.
    pub(crate) fn of_ranked(words: &Words) -> Option<Self> {
        const RANKS: usize = 2000;
        let count = |row: usize| if row < RANKS { 100 * RANKS / (row + 1) } else { 0 };
        Self::guess(|word| words.exact(word).map_or(0, count), (0..words.len().min(RANKS)).map(count).sum())
    }

    /// NLTK's list; empty for a language without one.
    pub(crate) fn stop_words(&self) -> StopWords {
        StopWords(
            stop_words::lookup(self.parent()).unwrap_or_default().iter().copied().collect(),
            self.casing(),
        )
    }

    /// The Snowball stemmer, which expects lower case. Of the two for Dutch, this is NLTK's.
    pub(crate) fn stemmer(&self) -> Option<Stemmer> {
        Stemmer::try_from_name(if self.0 == "nl" { "dutch_porter" } else { self.parent() }).ok()
    }

    pub(crate) fn casing(&self) -> Casing {
        if ["tr", "az"].contains(&self.code()) { Casing::Turkic } else { Casing::Usual }
    }

    /// Whether the two codes may stand for one language.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.parent() == other.parent()
    }

    /// Lists are kept for Norwegian as a whole.
    fn parent(&self) -> &str {
        if ["nb", "nn"].contains(&self.code()) { "no" } else { &self.0 }
    }
}

fn two_letter_code(code: &str) -> Option<&'static str> {
    let language = isolang::Language::from_639_1(code).or_else(|| isolang::Language::from_639_3(code));
    language.and_then(|language| language.to_639_1()).or_else(|| listed(OTHER_CODES, code))
}

fn listed(pairs: &'static str, key: &str) -> Option<&'static str> {
    tokens(pairs).find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='))
}

impl FromStr for Language {
    type Err = String;

    fn from_str(given: &str) -> Result<Self, String> {
        let code = given.split(['-', '_']).next().unwrap_or_default().to_ascii_lowercase();
        let is_code = (2..=3).contains(&code.len()) && code.bytes().all(|byte| byte.is_ascii_lowercase());
        if is_code {
            let region = given.get(code.len() + 1..).unwrap_or_default().to_lowercase().replace('_', "-");
            Ok(Self(two_letter_code(&code).map_or(code, str::to_owned), region))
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

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Unicode's case folding has one tailoring: in Turkic languages, I and İ are different letters.
#[derive(Clone, Copy, Default)]
pub enum Casing {
    #[default]
    Usual,
    Turkic,
}

impl Casing {
    pub(crate) fn of(language: Option<&Language>) -> Self {
        language.map_or(Self::Usual, Language::casing)
    }

    pub(crate) fn fold(self, word: &str) -> Cow<'_, str> {
        match self {
            Self::Usual => fold(word),
            Self::Turkic => fold_turkic(word).into(),
        }
    }
}

#[derive(Default)]
pub struct StopWords(HashSet<&'static str>, Casing);

impl StopWords {
    /// An acronym such as "US" or "WHO" is none.
    pub(crate) fn contains(&self, word: &str) -> bool {
        !word.chars().skip(1).any(char::is_uppercase) && self.0.contains(&*self.1.fold(word))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn language(code: &str) -> Language {
        code.parse().unwrap()
    }

    #[test]
    fn a_text_shows_its_language() {
        let guess =
            |text: &str| Language::guess(|word| text.split(' ').filter(|token| *token == word).count(), 8);
        assert_eq!(guess("der Hund und die Katze sind nicht hier").unwrap().code(), "de");
        assert_eq!(guess("mbwa paka hapa"), None);
    }

    #[test]
    fn a_language_has_many_labels() {
        for label in
            ["de", "DE-at", "de_CH", "deu", "ger", "German", "German (Austria)", "Deutsch", "allemand"]
        {
            assert_eq!(Language::named(label), Some(language("de")), "{label}");
        }
        assert_eq!(["Haus", "dog", "German shepherd", ""].map(Language::named), [None, None, None, None]);
        assert!(language("deu").stop_words().contains("zwischen"));
    }

    #[test]
    fn each_code_gets_its_own_stemmer() {
        let stem = |code: &str, word| language(code).stemmer().unwrap().stem(word).into_owned();
        assert_eq!(
            [stem("en", "running"), stem("de", "häusern"), stem("es", "canciones"), stem("tr", "kitaplar")],
            ["run", "haus", "cancion", "kitap"]
        );
        // As Snowball's own Python build has it.
        assert_eq!(stem("el", "ανεύρετε"), "ανετ");
    }

    #[test]
    fn turkish_keeps_its_two_letters_i_apart() {
        assert_eq!(
            ["İlaç", "IŞIK", "I\u{307}z"].map(|word| language("tr").casing().fold(word)),
            ["ilaç", "ışık", "iz"]
        );
        assert_eq!(language("de").casing().fold("Igel"), "igel");
    }
}
