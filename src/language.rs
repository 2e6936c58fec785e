//! Identifies languages, and gives each its stop words, stemmer and rules of casing.
//!
//! A [`Language`] comes from a code that the user states ("pt-BR"), from a label in a file ("German
//! (Austria)"), or from a guess by a text's stop words. Languages are optional everywhere: they pick the
//! columns of a multilingual dictionary or termbase, and they refine the treatment of words.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use frostem::Stemmer;
use serde::{Deserialize, Serialize};

use crate::store::words::Words;
use crate::text::{fold, fold_turkic, tokens};

/// The codes that `isolang` does not map to a two-letter code, as "code=two-letter code": those in which ISO
/// 639-2/B, which libraries use, differs from ISO 639-3, two withdrawn ones, and Mandarin's.
const OTHER_CODES: &str = "alb=sq arm=hy baq=eu bur=my chi=zh cze=cs dut=nl fre=fr geo=ka ger=de gre=el ice=is \
    mac=mk mao=mi may=ms per=fa rum=ro slo=sk tib=bo wel=cy iw=he in=id cmn=zh";
/// Common names of languages that `isolang` lacks, such as the French for German, as "name=two-letter code".
const OTHER_NAMES: &str = "allemand=de alemán=de englisch=en anglais=en inglés=en spanisch=es espagnol=es \
    französisch=fr francés=fr italienisch=it italien=it greek=el";
/// A language is guessed only if at least one in this many tokens of a text is one of its stop words.
const MAX_TOKENS_PER_STOP_WORD: usize = 8;
/// A guess from a ranked list of words looks at this many of its first words.
const RANKS_FOR_GUESS: usize = 2000;
/// A guess from a ranked list imagines a text in which the word of rank [`RANKS_FOR_GUESS`] occurs this
/// often. The value only keeps the estimated counts from being rounded too coarsely.
const COUNT_OF_LAST_RANK: usize = 100;

/// A system's two languages, as far as they are stated.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Languages {
    /// The source language's ISO 639 code, which chooses stop words, casing, a stemmer and a dictionary's
    /// column.
    pub source_lang: Option<Language>,
    /// The target language's ISO 639 code, which chooses the same for the target side.
    pub target_lang: Option<Language>,
}

impl Languages {
    /// Takes each language that is missing here from `fallback`.
    pub(crate) fn or(&self, fallback: &Self) -> Self {
        Self {
            source_lang: self.source_lang.clone().or_else(|| fallback.source_lang.clone()),
            target_lang: self.target_lang.clone().or_else(|| fallback.target_lang.clone()),
        }
    }

    /// Swaps the source and the target.
    pub(crate) fn reversed(&self) -> Self {
        Self { source_lang: self.target_lang.clone(), target_lang: self.source_lang.clone() }
    }

    /// Guesses both languages from their lists of words, each with the most frequent word first.
    pub(crate) fn guess_from_ranked(sources: &Words, targets: &Words) -> Self {
        Self {
            source_lang: Language::guess_from_ranked(sources),
            target_lang: Language::guess_from_ranked(targets),
        }
    }

    /// The source language and the target language, in this order.
    pub(crate) fn sides(&self) -> [Option<&Language>; 2] {
        [self.source_lang.as_ref(), self.target_lang.as_ref()]
    }
}

/// The languages that a dictionary, termbase or other file should be for.
#[derive(Clone, Default)]
pub struct ExpectedLanguages {
    /// The languages that the user or the model states. A file for other languages is refused.
    pub stated: Languages,
    /// The languages guessed from the system's words. They choose among a file's languages, but never
    /// cause it to be refused.
    pub guessed: Languages,
}

impl ExpectedLanguages {
    /// Expects the stated languages, without any guess.
    pub(crate) fn stated(languages: &Languages) -> Self {
        Self { stated: languages.clone(), ..Self::default() }
    }

    /// Swaps the source and the target.
    pub(crate) fn reversed(&self) -> Self {
        Self { stated: self.stated.reversed(), guessed: self.guessed.reversed() }
    }

    /// The stated languages, with a guess in place of one that is not stated.
    pub(crate) fn likeliest(&self) -> Languages {
        self.stated.or(&self.guessed)
    }

    /// Whether `language` [is like](Language::is_like) the likeliest source or target language.
    pub(crate) fn has(&self, language: &Language) -> bool {
        self.likeliest().sides().into_iter().flatten().any(|side| side.is_like(language))
    }
}

/// A language, parsed from its code: "pt-BR", "PT" and "por" are all "pt".
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Language {
    /// The ISO 639 code in lower case, with two letters if the language has such a code.
    code: String,
    /// What followed the code or the name, in lower case: "br" for "pt-BR", and "austria" for "German
    /// (Austria)". It is often empty.
    region: String,
}

/// Equality ignores the region, which matters only where a file has several regions of one language.
impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        self.code == other.code
    }
}

impl Language {
    fn without_region(code: &str) -> Self {
        Self { code: code.to_owned(), region: String::new() }
    }

    pub(crate) fn english() -> Self {
        Self::without_region("en")
    }

    pub(crate) fn code(&self) -> &str {
        &self.code
    }

    pub(crate) fn region(&self) -> &str {
        &self.region
    }

    /// The language that a file means by a label such as "de", "de-AT", "deu", "German (Austria)" or
    /// "Deutsch". Thousands of small languages have codes and names that are ordinary words, so only
    /// languages with a two-letter code are recognised.
    pub(crate) fn named(label: &str) -> Option<Self> {
        let label = fold(label);
        // "German (Austria)" is a language, but "German shepherd" is not.
        if label.contains(' ') && !label.contains('(') {
            return None;
        }

        let mut words = label.split(['-', '_', '(', ' ']);
        let name = words.next()?;
        let code = two_letter_code(name)
            .or_else(|| look_up(OTHER_NAMES, name))
            .or_else(|| CODES_BY_NAME.get(name).copied())?;
        let region_words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        Some(Self { code: code.to_owned(), region: region_words.join("-").replace(')', "") })
    }

    /// Guesses a text's language: the one whose stop words cover most of it, if they cover enough.
    /// `count_of` tells how often a word occurs in the text, which has `token_count` tokens.
    pub(crate) fn guess(count_of: impl Fn(&str) -> usize, token_count: usize) -> Option<Self> {
        guess_by_stop_words(&count_of, token_count)
    }

    /// Guesses the language of a list with the most frequent word first. The list has no counts, so they
    /// are estimated from the ranks by Zipf's law.
    pub(crate) fn guess_from_ranked(words: &Words) -> Option<Self> {
        let count_at = |row: usize| {
            if row < RANKS_FOR_GUESS { COUNT_OF_LAST_RANK * RANKS_FOR_GUESS / (row + 1) } else { 0 }
        };
        let token_count = (0..words.len().min(RANKS_FOR_GUESS)).map(count_at).sum();
        Self::guess(|word| words.exact(word).map_or(0, count_at), token_count)
    }

    /// NLTK's stop words for the language. The list is empty if NLTK has none.
    pub(crate) fn stop_words(&self) -> StopWords {
        let words = stop_words::lookup(self.macrolanguage()).unwrap_or_default();
        StopWords { words: words.iter().copied().collect(), casing: self.casing() }
    }

    /// The language's Snowball stemmer, if it has one. It expects lower case. Snowball has two for Dutch, and
    /// this takes the one that NLTK uses.
    pub(crate) fn stemmer(&self) -> Option<Stemmer> {
        Stemmer::try_from_name(if self.code == "nl" { "dutch_porter" } else { self.macrolanguage() }).ok()
    }

    pub(crate) fn casing(&self) -> Casing {
        if ["tr", "az"].contains(&self.code()) { Casing::Turkic } else { Casing::Usual }
    }

    /// Whether the two codes may stand for one language, as "nb" and "no" do.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.macrolanguage() == other.macrolanguage()
    }

    /// The code under which stop words and stemmers are kept. Bokmål and Nynorsk both count as Norwegian.
    fn macrolanguage(&self) -> &str {
        if ["nb", "nn"].contains(&self.code()) { "no" } else { &self.code }
    }
}

/// The body of [`Language::guess`]. It is not generic, so that it is compiled once for all callers. If
/// English is among the languages that tie for the lead, it wins.
fn guess_by_stop_words(count_of: &dyn Fn(&str) -> usize, token_count: usize) -> Option<Language> {
    let codes = stop_words::available_languages().iter().filter(|code| code.len() == 2);
    let with_coverage = codes.map(|code| {
        let language = Language::without_region(code);
        let covered_tokens: usize = language.stop_words().words.iter().map(|word| count_of(word)).sum();
        (language, covered_tokens)
    });
    let (language, covered_tokens) =
        with_coverage.max_by_key(|(language, covered_tokens)| (*covered_tokens, language.code == "en"))?;
    (MAX_TOKENS_PER_STOP_WORD * covered_tokens >= token_count.max(1)).then_some(language)
}

/// Two-letter codes by their languages' folded names, in English and in the language itself.
static CODES_BY_NAME: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
    let mut codes_by_name = HashMap::default();
    for first in 'a'..='z' {
        for second in 'a'..='z' {
            let Some(language) = isolang::Language::from_639_1(&format!("{first}{second}")) else { continue };
            let code = language.to_639_1().unwrap_or_default();
            for name in [language.to_name()].into_iter().chain(language.to_autonym()) {
                codes_by_name.entry(fold(name).into_owned()).or_insert(code);
            }
        }
    }
    codes_by_name
});

/// The ISO 639-1 code for a code of two or three letters, if the language has one.
fn two_letter_code(code: &str) -> Option<&'static str> {
    let language = isolang::Language::from_639_1(code).or_else(|| isolang::Language::from_639_3(code));
    language.and_then(|language| language.to_639_1()).or_else(|| look_up(OTHER_CODES, code))
}

/// Finds a key's value in a list of the form "key=value key=value".
fn look_up(pairs: &'static str, key: &str) -> Option<&'static str> {
    tokens(pairs).find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='))
}

/// Any code of two or three letters is accepted, so that a user can state a language that ISO lacks. A region
/// may follow after "-" or "_".
impl FromStr for Language {
    type Err = String;

    fn from_str(given: &str) -> Result<Self, String> {
        let code = given.split(['-', '_']).next().unwrap_or_default().to_ascii_lowercase();
        let is_code = (2..=3).contains(&code.len()) && code.bytes().all(|byte| byte.is_ascii_lowercase());
        if !is_code {
            return Err(format!("{given:?} is not a language code such as de or en"));
        }
        let region = given.get(code.len() + 1..).unwrap_or_default().to_lowercase().replace('_', "-");
        Ok(Self { code: two_letter_code(&code).map_or(code, str::to_owned), region })
    }
}

impl TryFrom<String> for Language {
    type Error = String;

    fn try_from(given: String) -> Result<Self, String> {
        given.parse()
    }
}

impl From<Language> for String {
    fn from(Language { code, region }: Language) -> Self {
        if region.is_empty() { code } else { format!("{code}-{region}") }
    }
}

/// Prints only the code. The conversion to a `String`, by which a language is stored, has the region too.
impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.code)
    }
}

/// The rules by which a language's words are folded to lower case.
#[derive(Clone, Copy, Default)]
pub enum Casing {
    #[default]
    Usual,
    /// "I" and "İ" are different letters, which fold to "ı" and "i". This is the one exception that Unicode's
    /// case folding knows.
    Turkic,
}

impl Casing {
    /// The rules of a language, or the usual ones if the language is unknown.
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

/// A language's function words, such as "the" and "of".
#[derive(Default)]
pub struct StopWords {
    words: HashSet<&'static str>,
    casing: Casing,
}

impl StopWords {
    /// Whether a word is a stop word, capitalised or not. A word with a capital after its first letter, such
    /// as the acronym "US" or "WHO", is not.
    pub(crate) fn contains(&self, word: &str) -> bool {
        let has_inner_capital = word.chars().skip(1).any(char::is_uppercase);
        !has_inner_capital && self.words.contains(&*self.casing.fold(word))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.words.is_empty()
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
        // This is Swahili, for which there are no stop words.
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
        // This odd stem is also what Snowball's own Python package gives.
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
