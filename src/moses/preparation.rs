//! Notices a text that was not prepared as the system's training data was.
//!
//! If a text is not tokenised, "Haus," is an unknown word, but the cure is the tokeniser and not a new
//! option. Each of the [`SYMPTOMS`] tests the unknown words for one such mistake. A symptom that explains
//! enough of the text's tokens gives a note. It is *conclusive* if it is also one that properly prepared
//! texts never show, and affects at least [`CONCLUSIVE_TOKENS`] tokens. It then gives an error instead,
//! unless the user has accepted the text with `--as-is`.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::counts::WordCounts;
use crate::error::{Error, Result, quoted};
use crate::lexicon::Gap;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::progress::Progress;
use crate::store::words::Words;
use crate::text::{is_capitalised, is_invisible, is_unspaced, percent};

/// A symptom in fewer tokens than this may be an accident of a short text, and only earns a note.
const CONCLUSIVE_TOKENS: usize = 20;
/// A text shorter than this many tokens may be mostly unknown by chance.
const MIN_TOKENS_FOR_MOSTLY_UNKNOWN: usize = 100;
/// A message quotes up to this many unknown words.
const EXAMPLES_SHOWN: usize = 3;
/// In a script without spaces, a token with more letters than this is hardly one word.
const MAX_UNSPACED_LETTERS: usize = 8;

/// Which text is checked. That decides how messages name it, and which side of the table it is compared
/// with.
#[derive(Clone, Copy)]
pub enum TextRole<'a> {
    Input,
    DevSource(&'a Path),
    /// A reference is compared with the system's target words.
    DevReference(&'a Path),
    DomainSource,
    /// So is a domain's target text.
    DomainTarget,
}

impl TextRole<'_> {
    fn name(self) -> String {
        match self {
            Self::Input => "the text".to_owned(),
            Self::DevSource(path) => format!("the dev source {}", path.display()),
            Self::DevReference(path) => format!("the dev reference {}", path.display()),
            Self::DomainSource => "the source text".to_owned(),
            Self::DomainTarget => "the target text".to_owned(),
        }
    }
}

/// A mistake in preparing a text, and how to recognise it among the unknown words.
struct Symptom {
    /// What is wrong. It completes a sentence that starts with "the text".
    cause: &'static str,
    /// The advice in the error. With `None` the symptom only earns a note, because prepared texts can show
    /// it too.
    cure: Option<&'static str>,
    /// The symptom is reported if it shows in at least this percentage of the text's tokens.
    min_percent: f64,
    /// Tells whether the mistake would explain an unknown word. The gap's `token` is as the text spells it,
    /// and its `word` is plain.
    shows_in: fn(&Gap, &Conventions<'_>) -> bool,
}

/// How the table and the text are cased and split into tokens.
struct Conventions<'a> {
    /// The system's words in the text's language, most frequent first.
    words: &'a Words,
    /// Whether the system has hyphens split off as `@-@`, in either language.
    splits_hyphens: bool,
    is_table_lower_case: bool,
    /// Whether none of the text's unknown words has a capital.
    is_text_lower_case: bool,
    has_table_subwords: bool,
    has_text_subwords: bool,
}

impl Conventions<'_> {
    fn has(&self, word: &str) -> bool {
        self.words.exact(word).is_some()
    }

    fn has_in_any_case(&self, word: &str) -> bool {
        self.words.commonest(word).is_some()
    }
}

/// The symptoms, in the order in which they are reported.
const SYMPTOMS: &[Symptom] = &[
    Symptom {
        cause: "is a lattice",
        cure: Some("give plain text"),
        min_percent: 10.0,
        // Moses' lattice format has tokens such as `((('Haus',1.0,1),),)`.
        shows_in: |unknown, _| unknown.word.contains("('") && unknown.word.contains("',"),
    },
    Symptom {
        cause: "is cut into subwords, but the table has whole words",
        cure: Some("give the text from before BPE or SentencePiece"),
        min_percent: 1.0,
        shows_in: |unknown, conventions| !conventions.has_table_subwords && is_subword(&unknown.word),
    },
    Symptom {
        cause: "has whole words, but the table has subwords",
        cure: Some("apply the system's BPE or SentencePiece model to it"),
        min_percent: 1.0,
        shows_in: |_, conventions| conventions.has_table_subwords && !conventions.has_text_subwords,
    },
    Symptom {
        cause: "is not tokenised",
        cure: Some("run Moses' tokenizer.perl on it"),
        min_percent: 2.0,
        shows_in: |unknown, conventions| {
            // A word of one or two letters with punctuation is likely to be an abbreviation, and does not
            // count.
            let bare = unknown.word.trim_matches(|mark| ".,;:!?\"()„“”«»¿¡،؟।".contains(mark));
            bare.len() < unknown.word.len() && bare.chars().count() > 2 && conventions.has_in_any_case(bare)
        },
    },
    Symptom {
        cause: "is not segmented into words",
        cure: Some("run the system's word segmenter on it"),
        min_percent: 10.0,
        shows_in: |unknown, _| {
            unknown.word.chars().filter(|&letter| is_unspaced(letter)).count() > MAX_UNSPACED_LETTERS
        },
    },
    Symptom {
        cause: "is not escaped as the table is",
        cure: Some(
            "run Moses' escape-special-chars.perl, or deescape-special-chars.perl for a table with raw quotes",
        ),
        min_percent: 0.2,
        shows_in: |unknown, conventions| {
            // The plain word is known although its token is not, so only the escapes can differ.
            unknown.word.contains(['&', '\'', '"', '<', '>', '[', ']']) && conventions.has(&unknown.word)
        },
    },
    Symptom {
        cause: "has capitals, but the table has none",
        cure: Some("run Moses' lowercase.perl on it"),
        min_percent: 2.0,
        shows_in: |unknown, conventions| {
            conventions.is_table_lower_case && unknown.word.contains(char::is_uppercase)
        },
    },
    Symptom {
        cause: "is in lower case, but the table is cased",
        cure: Some("truecase the original text instead"),
        min_percent: 2.0,
        shows_in: |unknown, conventions| {
            conventions.is_text_lower_case
                && !conventions.has(&unknown.word)
                && conventions.has_in_any_case(&unknown.word)
        },
    },
    Symptom {
        cause: "is not truecased",
        cure: None,
        min_percent: 0.8,
        shows_in: |Gap { word, usage, .. }, conventions| {
            !conventions.is_table_lower_case
                && is_capitalised(word)
                && usage.is_always_first() // in its sentence
                && conventions.has(&word.to_lowercase())
        },
    },
    Symptom {
        cause: "has whole hyphenated words, but the table has them split by @-@, as tokenizer.perl -a does",
        cure: None,
        min_percent: 0.1,
        shows_in: |unknown, conventions| {
            conventions.splits_hyphens && unknown.word.trim_matches('-').contains('-')
        },
    },
    Symptom {
        cause: "has its hyphens split off as @-@, but the table does not",
        cure: None,
        min_percent: 0.0,
        shows_in: |unknown, _| unknown.word == "@-@",
    },
    Symptom {
        cause: "is tokenised otherwise than the table, at apostrophes, quotes or brackets",
        cure: None,
        min_percent: 0.4,
        shows_in: |Gap { word, .. }, conventions| {
            // The system knows a piece of the word that has an apostrophe, if the word is cut just before or
            // after its last one: "'s" of "it's", or "l'" of "l'eau".
            let is_cut_elsewhere = |apostrophe: usize| {
                [&word[..apostrophe], &word[apostrophe..], &word[..=apostrophe]]
                    .iter()
                    .any(|part| part.contains('\'') && conventions.has(part))
            };
            // These are tokens of the Penn Treebank's tokeniser.
            ["``", "''", "-LRB-", "-RRB-", "n't"].contains(&word.as_str())
                || word.rfind('\'').is_some_and(is_cut_elsewhere)
                || (word.contains('’') && conventions.has(&word.replace('’', "'")))
        },
    },
    Symptom {
        cause: "has tags, which Moses reads only with -xml-input",
        cure: None,
        min_percent: 0.2,
        shows_in: |Gap { token, .. }, _| token.len() > 2 && (token.starts_with('<') || token.ends_with('>')),
    },
    Symptom {
        cause: "has accents in another Unicode form than the table",
        cure: None,
        min_percent: 0.1,
        shows_in: |unknown, conventions| {
            let forms: [String; 3] =
                [unknown.word.nfc().collect(), unknown.word.nfd().collect(), unknown.word.nfkc().collect()];
            forms.iter().any(|form| *form != unknown.word && conventions.has(form))
        },
    },
    Symptom {
        cause: "is UTF-8 that was once read as Latin-1",
        cure: None,
        min_percent: 0.2,
        shows_in: |Gap { word, .. }, conventions| {
            let (bytes, _, is_lossy) = encoding_rs::WINDOWS_1252.encode(word);
            !word.is_ascii()
                && !is_lossy
                && str::from_utf8(&bytes).is_ok_and(|mended| conventions.has(mended))
        },
    },
    Symptom {
        cause: "has a bare CR or a no-break space between words, where Moses does not part them",
        cure: None,
        min_percent: 0.1,
        shows_in: |unknown, _| unknown.word.contains(char::is_whitespace),
    },
    Symptom {
        cause: "has invisible characters, such as soft hyphens, which Moses takes for letters",
        cure: None,
        min_percent: 0.0,
        shows_in: |unknown, _| unknown.word.contains(is_invisible),
    },
];

/// This symptom is tested only if the text shows no symptom that has a cure, if it has at least
/// [`MIN_TOKENS_FOR_MOSTLY_UNKNOWN`] tokens, and if the system's words could be read.
const MOSTLY_UNKNOWN: Symptom = Symptom {
    cause: "is in another language, or prepared otherwise than the table",
    cure: None,
    min_percent: 50.0,
    shows_in: |_, _| true,
};

/// Whether a token has the mark of BPE, WordPiece, SentencePiece or OpenNMT's tokeniser.
fn is_subword(token: &str) -> bool {
    let is_piece = |rest: &str| rest.contains(char::is_alphanumeric);
    token.strip_suffix("@@").or(token.strip_prefix("##")).is_some_and(is_piece) || token.contains(['▁', '￭'])
}

/// Whether more than one in fifty of a system's frequent words is a subword.
fn has_subwords(words: &Words) -> bool {
    const FREQUENT_WORDS: usize = 2000;
    const WORDS_PER_SUBWORD: usize = 50;
    let subwords = words.iter().take(FREQUENT_WORDS).filter(|word| is_subword(word)).count();
    WORDS_PER_SUBWORD * subwords > words.len().min(FREQUENT_WORDS)
}

/// Notes each symptom that a text shows, and fails at the first conclusive one unless `is_accepted`, which
/// stands for `--as-is`. `unknowns` are the text's words that the system lacks, `known` has its other words,
/// and `tokens` is its length in tokens.
pub fn check_preparation(
    role: TextRole<'_>,
    unknowns: &[Gap],
    known: &WordCounts,
    tokens: usize,
    table: &SystemVocabulary,
    is_accepted: bool,
    progress: &dyn Progress,
) -> Result<()> {
    let is_target = matches!(role, TextRole::DevReference(_) | TextRole::DomainTarget);
    let system_words = if is_target { table.targets.words() } else { &table.sources };
    let mut text_words = unknowns.iter().map(|unknown| &unknown.word).chain(known.0.keys());
    let conventions = Conventions {
        words: system_words,
        splits_hyphens: table.splits_hyphens(),
        is_table_lower_case: if is_target {
            table.targets.is_lower_case()
        } else {
            table.is_source_lower_case()
        },
        is_text_lower_case: !unknowns.iter().any(|unknown| unknown.word.contains(char::is_uppercase)),
        has_table_subwords: has_subwords(system_words),
        has_text_subwords: text_words.any(|word| is_subword(word)),
    };

    // Notes the symptom or fails, if the text shows it. Returns whether there was a note.
    let report = |symptom: &Symptom| {
        let affected: Vec<&Gap> =
            unknowns.iter().filter(|unknown| (symptom.shows_in)(unknown, &conventions)).collect();
        let count = affected.iter().map(|unknown| unknown.usage.count).sum();
        if count == 0 || percent(count, tokens) < symptom.min_percent {
            return Ok(false);
        }
        let examples: Vec<String> =
            affected.iter().take(EXAMPLES_SHOWN).map(|unknown| quoted(&unknown.token)).collect();
        let problem = format!(
            "{} {}: {count} of its {tokens} tokens are unknown for that reason, such as {}",
            role.name(),
            symptom.cause,
            examples.join(", ")
        );
        if let Some(cure) = symptom.cure
            && count >= CONCLUSIVE_TOKENS
            && !is_accepted
        {
            let verb = if is_target { "writes" } else { "gets" };
            let help = format!("{cure}; or give --as-is if Moses really {verb} it like this");
            return Err(Error::job(problem, help));
        }
        progress.note(&format!("it seems that {problem}"));
        Ok(true)
    };

    let mut is_explained = false;
    for symptom in SYMPTOMS {
        let is_shown = report(symptom)?;
        is_explained |= is_shown && symptom.cure.is_some();
    }
    if !is_explained && tokens >= MIN_TOKENS_FOR_MOSTLY_UNKNOWN && !system_words.is_empty() {
        report(&MOSTLY_UNKNOWN)?;
    }
    Ok(())
}
